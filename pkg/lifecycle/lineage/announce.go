package lineage

import (
	"cmp"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const (
	// readValidFor is the age at which the pointer is read again before a job is announced, since another job may have taken its state.
	readValidFor = 20 * time.Second
	// newerKept is the most unconfirmed jobs that the pointer lists. That many in a row do not each leave a checkpoint.
	newerKept = 5
)

// Announce is done once the pointer names the next run, as it has to before that run's job can leave any state.
func (s Steps) Announce() model.Outcome {
	next := s.Next()
	switch {
	case next.Announced:
		return model.Done()
	case !s.KeepsPointer():
		return s.leadToEstablished()
	}
	for _, home := range append(s.formerHomes(), s.homeOf(next)) {
		if read := s.LastCall(next.Cluster, readKey(next, home)); read.Attempts > 0 && s.Now.Sub(read.EndedAt) > readValidFor {
			s.Call(next.Cluster, readKey(next, home), flink.ReadPointer{Home: home})
			return model.WaitPatiently(v1beta1.ReasonLookingForState, "Checking that no other application has started from this state")
		}
	}
	if home := s.homeOf(next); home != "" {
		key, request := s.writeCall(home, s.announcement())
		if s.Current() == nil && s.lineage.Home == "" {
			// A deletion has to know that a job may have been announced.
			s.lineage.Home = home
		}
		written, answered := s.write(next.Cluster, key, request)
		if !answered {
			return model.Wait(v1beta1.ReasonRunningPreflight, "Recording where job %s will keep its state, in %s", next.JobID, home)
		}
		s.noteWrite(key, request, written)
	}
	next.Announced = true
	return model.Done()
}

// announcementFailed is true of a handover that has gone on without its announcement.
func (s Steps) announcementFailed() bool {
	return s.Next() != nil && s.Next().Announced && s.lineage.Error != "" && s.KeepsPointer() && s.homeOf(s.Next()) != "" && !s.Deleting()
}

// announceAgain makes up for that, since the job may leave state long before it is confirmed. Nothing waits for it.
func (s Steps) announceAgain() {
	next := s.Next()
	cluster, home := next.Cluster, s.homeOf(next)
	// A pointer that could not be read may be all that leads to another application's state, so only a confirmed job replaces it.
	own := s.Current() != nil && !s.Current().Suspended && s.Inherited() == nil && !s.restoredFromBackup()
	if known := own || s.LastCall(cluster, readKey(next, home)).Succeeded(); !known || !s.ClusterOf(next).Answers() {
		return
	}
	key, request := s.writeCall(home, s.announcement())
	if written, answered := s.write(cluster, key, request); answered {
		if s.noteWrite(key, request, written); written.Err != nil {
			s.Call(cluster, key, request)
		}
	}
}

// leadToEstablished copies the established version's pointer to the storage of the newer version, which is all that the manifest names.
func (s Steps) leadToEstablished() model.Outcome {
	if s.Older() == nil {
		return model.Done()
	}
	next, older := s.Next(), s.of(s.Older())
	home, original := s.homeOf(next), cmp.Or(s.lineage.Home, older.homeOf(older.Current()))
	if home == "" || original == "" || home == original {
		return model.Done()
	}
	pointer := older.pointerTo(older.recordOf(older.Current()))
	// The original has to outrank it.
	pointer.RunCount = 0
	_, request := s.writeCall(original, pointer)
	request.Home = home
	written, answered := s.Ask(next.Cluster, "copy the pointer for "+next.JobID, request)
	switch {
	case !answered:
		return model.Wait(v1beta1.ReasonRunningPreflight, "Recording in %s where the established version keeps its state", home)
	case !written.Succeeded():
		s.warnUnwritable(home, written.CauseOr(model.NoAnswer))
	}
	return model.Done()
}

func (s Steps) announcement() workload.Pointer {
	current := s.Current()
	pointer := s.pointerTo(s.recordOf(current))
	switch inherited := s.Inherited(); {
	case inherited != nil:
		pointer.Record, pointer.Newer = inherited.Record, inherited.Newer
		if pointer.Records = append(pointer.Records, uidOf(s.Observed.LeftRecord)...); !inherited.Ended {
			// Its job may run where nobody here can see it.
			pointer.Records = nil
		}
	case current != nil && current.FinalState != nil:
		pointer.Record = s.lastRecordOf(current)
	}
	pointer.Lineage, pointer.Serial = s.placeOf(s.Next())
	if job := s.NextJob(); job.CheckpointDirectory != "" {
		pointer.Newer = slices.Concat([]workload.Successor{job}, pointer.Newer[:min(len(pointer.Newer), newerKept-1)])
	}
	return pointer
}

// NextJob returns what an announcement says of the next run.
func (s Steps) NextJob() workload.Successor {
	next := s.Next()
	settings, plan := s.SettingsOf(next), cmp.Or(next.Plan, &v1beta1.Plan{})
	job := workload.Successor{
		CheckpointDirectory: s.CheckpointDirectoryOf(next), SavepointDirectory: s.StopDirectory(settings, next), ArchiveDirectory: settings.ArchiveDirectory,
		Writer: s.App.UID, Fleeting: plan.Checkpointing != v1beta1.CheckpointingRetained && !plan.Batch && !s.GivesStateUp(),
	}
	if next.Rewind != nil {
		job.Nonce = next.Rewind.Nonce
	}
	if named := s.Review.FirstRestorePath; named != "" {
		job.SpentPath = model.Digest(named)
	}
	return job
}
