package lineage

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// FindInheritance is done once status.lineage.inherited holds the state, if any, that the next run gets in place of its application's own.
func (s Steps) FindInheritance() model.Outcome {
	next, left, first := s.Next(), s.Observed.LeftRecord, s.Predecessor() == nil
	switch {
	// A job that ran when the pointer was last written has the newest state.
	case next.Announced && s.Inherited() == nil && !s.restoredFromBackup(), s.Forking():
		return model.Done()
	// The expiry is written last, so a record with none may be out of date.
	case first && left != nil && left.ExpiresAt.IsZero():
		return model.Wait(v1beta1.ReasonLookingForState, "Reading the restore point of the deleted application of this name")
	}
	stored, outcome := s.storedPointer()
	if !outcome.IsDone() {
		return outcome
	}
	best := s.knownWithoutStorage()
	if stored != nil && s.outranks(stored, best) {
		best = stored
		s.amendByRecords(best)
	}
	if best == nil {
		return model.Done()
	}

	s.lineage.Inherited = best.Text()
	if first && !s.Spec.Resumes() {
		return model.Done()
	}
	if outcome := s.learnUsed(best); !outcome.IsDone() {
		return outcome
	}
	s.lineage.Inherited = best.Text()
	*s.nonces, s.lineage.SpentPaths = model.Merged(best.Nonces, *s.nonces, model.NoncesKept), model.Merged(best.SpentPaths, s.lineage.SpentPaths, spentPathsKept)
	if next.Rewind != nil && slices.Contains(*s.nonces, next.Rewind.Nonce) {
		next.Rewind = nil
		s.MarkChanged()
	}
	return model.Done()
}

// knownWithoutStorage returns what status or a record says of an earlier application, or nil.
func (s Steps) knownWithoutStorage() *workload.Pointer {
	switch inherited, left, first := s.Inherited(), s.Observed.LeftRecord, s.Predecessor() == nil; {
	case inherited != nil:
		return inherited
	case first && left != nil:
		return &workload.Pointer{Record: *left, Ended: left.ShowsEnd()}
	case !first && s.KeepsPointer() && s.restoredFromBackup():
		backup := s.pointerTo(s.lastRecordOf(s.Current()))
		// A suspension after the restore finds the job's pods gone, and says nothing of the Kubernetes cluster in which it ran.
		stopped := s.Current().Suspended && s.Current().Fence != nil && s.Current().Fence.JobState != ""
		backup.Writer, backup.Home, backup.Records, backup.Ended = types.UID(s.lineage.Holder), s.lineage.Home, nil, stopped
		return &backup
	}
	return nil
}

// outranks reports whether the pointer in storage leads to newer state than status does, or than the best that is known, which may be nil.
//
//safety:remove pointer-in-storage
func (s Steps) outranks(stored, best *workload.Pointer) bool {
	switch own := s.lineage; {
	case stored.Writer == s.App.UID && (stored.Serial <= own.Serial || best != nil) && stored.RunCount <= s.Newest().RunCount():
		return false
	case best == nil:
		// Another lineage is that of an application which merely shares the directory.
		return s.Predecessor() == nil || own.ID == "" || (stored.Lineage == own.ID && stored.Serial >= own.Serial)
	case best.Lineage == "", defersTo(&best.Record, stored):
		return true
	case stored.Lineage != best.Lineage:
		return !best.Ended
	}
	// The record of an application that was deleted in this Kubernetes cluster is at least as new as its pointer, so it wins a tie.
	left := s.Observed.LeftRecord
	knownHere := best.Writer == "" && left != nil && left.Owner == stored.Writer && (left.Closed || !stored.Names(left.CheckpointDirectory))
	return stored.Serial > best.Serial || (stored.Serial == best.Serial && !knownHere)
}

// defersTo is true of the record of a job that has not worked, and of which storage may never have heard. It must not hide the state that storage names.
// That job was either the first, or was to replace one that runs in another Kubernetes cluster.
func defersTo(record *workload.Record, pointer *workload.Pointer) bool {
	replacesOriginal := record.Source == v1beta1.SourceCheckpoint && record.Lineage != pointer.Lineage && model.LiesIn(record.Path, pointer.CheckpointDirectory)
	return record.Unconfirmed && record.CheckpointDirectory != "" && (record.Source == v1beta1.SourceFirstDeploy || replacesOriginal)
}

// amendByRecords adds to a pointer what the deletions in this Kubernetes cluster have learnt since it was written.
// The savepoint directory of a job that was never stopped may be a typo, and a search there would fail.
func (s Steps) amendByRecords(pointer *workload.Pointer) {
	left := s.Observed.LeftRecord
	for i := range pointer.Newer {
		switch job := &pointer.Newer[i]; {
		case slices.Contains(s.Observed.IdleDeleted, job.Writer):
			job.Fleeting, job.SavepointDirectory = false, ""
		case left != nil && left.CheckpointDirectory == job.CheckpointDirectory && left.Unconfirmed:
			job.Fleeting, job.SavepointDirectory = job.Fleeting && left.Fleeting(), left.SavepointDirectory
		}
	}
	if left == nil {
		return
	}
	if s.Predecessor() == nil && defersTo(left, pointer) && !pointer.Names(left.CheckpointDirectory) {
		addUnannounced(pointer, left)
	}
	pointer.Ended = pointer.Ended || ranBeside(pointer, left)
}

// addUnannounced adds the job of a record to a pointer that does not name it, unless the pointer is the newer of the two.
func addUnannounced(pointer *workload.Pointer, record *workload.Record) {
	if ahead := record.Serial - pointer.Serial; record.Lineage == pointer.Lineage {
		if ahead < 0 || (ahead == 0 && record.Owner != pointer.Writer) {
			return
		}
		// A lineage is passed on only from a job that has ended. A gap in it is a job of which storage has never heard.
		pointer.Ended, pointer.Overtaken = pointer.Ended || ahead > 0, pointer.Overtaken || ahead > 1
	}
	pointer.Newer = slices.Insert(pointer.Newer, 0, workload.Successor{
		CheckpointDirectory: record.CheckpointDirectory, SavepointDirectory: record.SavepointDirectory, ArchiveDirectory: record.ArchiveDirectory,
		Writer: record.Owner, Fleeting: record.Fleeting(),
	})
}

// ranBeside reports whether a pointer's jobs ran in the Kubernetes cluster of a deleted application's record, where their end can be seen.
func ranBeside(pointer *workload.Pointer, record *workload.Record) bool {
	sameJob := record.Site == record.UID && pointer.Names(record.CheckpointDirectory)
	return slices.Contains(pointer.Records, record.UID) || (record.Owner == pointer.Writer && (record.Closed || sameJob))
}

// learnUsed finds out whether a job that was never confirmed has used up the rewind or the savepointPath that the spec names.
func (s Steps) learnUsed(left *workload.Pointer) model.Outcome {
	rewind, named := s.Next().Rewind, model.Digest(s.Review.FirstRestorePath)
	for _, job := range left.Newer {
		if job.SpentPath != named && (rewind == nil || job.Nonce != rewind.Nonce) {
			continue
		}
		look, answered := s.Ask(s.Next().Cluster, "look in "+job.CheckpointDirectory, job.Look())
		if !answered {
			return model.Wait(v1beta1.ReasonLookingForState, "Looking for the state of the earlier application of this name")
		}
		// In doubt it counts as used. The choice of state then repeats a search that failed, and stalls for a job that may have run without a trace.
		if look.Result.Newest == nil && look.Err == nil && !look.Result.Finished && !job.Fleeting {
			continue
		}
		if job.Nonce != "" {
			left.Nonces = model.Merged([]string{job.Nonce}, left.Nonces, model.NoncesKept)
		}
		if job.SpentPath != "" {
			left.SpentPaths = model.Merged([]string{job.SpentPath}, left.SpentPaths, spentPathsKept)
		}
	}
	return model.Done()
}
