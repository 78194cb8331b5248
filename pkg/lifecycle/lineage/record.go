package lineage

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// unseenRecordAttempts take about a minute. A cache that lacks the record may also lack that of a deleted application of the same name.
const unseenRecordAttempts = 10

// SaveRecord reports whether the record is up to date, and otherwise asks for that.
func (s Steps) SaveRecord() bool {
	record := s.record()
	if s.Observed.Record != nil && maps.Equal(s.Observed.Record.Data(), record.Data()) {
		return true
	}
	s.Act(model.SaveRecord{Record: record})
	return false
}

// RecordRefusal returns why the record could not be written. It is zero if nothing has failed.
func (s Steps) RecordRefusal() model.ActionError {
	refusal, _ := s.Refusal(model.SaveRecord{Record: s.record()})
	return refusal
}

// RecordSettled reports whether objects can be created. The record is their second owner, unless it cannot be written.
func (s Steps) RecordSettled() bool { return s.Observed.Record != nil || s.recordRefused() }

func (s Steps) recordRefused() bool {
	refusal := s.RecordRefusal()
	return refusal.Attempts >= unseenRecordAttempts || (refusal.Attempts >= model.WriteAttempts && !refusal.Exists)
}

// RecordGivenUp is for the end of a deletion. The next application of the name needs the record, so a fault that may pass is waited out.
func (s Steps) RecordGivenUp() bool {
	refusal := s.RecordRefusal()
	hopeless := refusal.Permanent || refusal.NamespaceTerminating || !s.record().HasState()
	return s.recordRefused() && (hopeless || s.Spec.DeleteMode == v1beta1.DeleteModeNone || s.OutOfDeleteTime(nil))
}

// record returns what is to outlive the application.
func (s Steps) record() workload.Record {
	newest := s.of(s.Newest())
	if newest.Older() == nil || newest.TearingDown() {
		return newest.VersionRecord()
	}
	record := s.of(newest.Older()).VersionRecord()
	record.UpdatingPath = newest.VersionRecord().Path
	return record
}

// VersionRecord is the record of this version alone. It follows each checkpoint only once a deletion has begun.
func (s Steps) VersionRecord() workload.Record {
	switch {
	case s.IsSession():
		return workload.Record{JobSavepoints: s.Handover().JobSavepoints()}
	case !s.Deleting():
		return s.withSite(s.Current(), s.recordOf(s.Current()))
	}
	run := s.NewestSubmitted()
	if run == nil {
		record := s.recordOf(nil)
		record.Idle = s.lineage.Home != "" && !record.Overtaken
		return record
	}
	record := s.withSite(run, s.lastRecordOf(run))
	// The record of a job that was never confirmed and has left nothing stays open, since the pointer also knows what there was before that job.
	record.Closed = !s.RanElsewhere(run) && (run == s.Current() || run.FinalState != nil && run.FinalState.Path != "" || run.LastCheckpoint != nil)
	return record
}

// withSite adds to the record of a run, which may be nil, where its job has run and where its pointer is.
func (s Steps) withSite(run *v1beta1.Run, record workload.Record) workload.Record {
	if run == nil {
		return record
	}
	switch record.Home = s.lineage.Home; {
	case s.RanElsewhere(run):
		record.Site = types.UID(s.lineage.Holder)
	case s.Observed.Record != nil:
		record.Site = s.Observed.Record.UID
	}
	return record
}

// RanElsewhere is true of a run that status knows only from a backup.
func (s Steps) RanElsewhere(run *v1beta1.Run) bool {
	return run == s.Current() && s.KeepsPointer() && s.restoredFromBackup()
}

// recordOf says where the state of a run is for as long as its job goes on. The run may be nil.
func (s Steps) recordOf(run *v1beta1.Run) workload.Record {
	// No pointer was written for a job that Lyft's operator started.
	unannounced := slices.ContainsFunc(s.Runs(), func(other *v1beta1.Run) bool { return other != run && other.Adopted != nil })
	overtaken := run == s.Current() && (unannounced || s.lineage.OvertakenBy != "")
	switch {
	case run == nil && overtaken:
		return workload.Record{Source: v1beta1.SourceLost, Final: true, Overtaken: true}
	case run == nil:
		return workload.Record{}
	}
	id, serial := s.placeOf(run)
	startsAsBefore := run.HasStateDirectory() && run.ExpectedCheckpointing() == v1beta1.CheckpointingOff && s.MayRunAgain(run) && !run.OriginUnknown()
	version, otherState := s.versions()
	var archive string
	if run.Submission != nil && !s.MayRunAgain(run) {
		archive = run.Submission.ArchiveDirectory
	}
	return workload.Record{
		Version: version, OtherState: otherState, ArchiveDirectory: archive,
		Path: run.RestorePoint.Path, Source: run.RestorePoint.Source, Fallback: s.KeepsNoState(run) || startsAsBefore,
		CheckpointDirectory: run.CheckpointDirectory, SavepointDirectory: cmp.Or(run.AdoptedSavepoint(), run.StopDirectory), OutlivedStops: run.OutlivedStops,
		// Lyft's operator confirms no job.
		Unconfirmed: run.Adopted != nil && run.LastCheckpoint == nil && run.FinalState == nil && run.RestorePoint.Path != "",
		Nonces:      withNonce(s.UsedNonces(), run.Rewind), SpentPaths: s.spentPaths(), Lineage: id, Serial: serial, Overtaken: overtaken,
	}
}

// versions names the established version and the state of the newer one, so that a teardown which storage never hears of is noticed. It returns nothing unless there are two.
func (s Steps) versions() (established, otherState string) {
	if s.Newer() == nil || s.Newer().Current() == nil {
		return "", ""
	}
	other := s.Newer().Current()
	if other.FinalState != nil {
		return s.VersionHash(), other.FinalState.Path
	}
	return s.VersionHash(), other.CheckpointDirectory
}

// leftOnlyCheckpoints is true of a fenced run whose newest state is sure to be in its checkpoint directory.
func (s Steps) leftOnlyCheckpoints(run *v1beta1.Run) bool {
	return run.Checkpointing == v1beta1.CheckpointingRetained && run.Stops == 0 && run.AdoptedSavepoint() == "" && !s.RanElsewhere(run)
}

// leavesAllItsState reports whether an unconfirmed job got nowhere if no checkpoint of it is found.
// High availability spares a checkpoint that is not retained only until the job ends, which nobody watches after a deletion.
func (s Steps) leavesAllItsState(run *v1beta1.Run) bool {
	mayEndUnseen := run.Submission.HighAvailability && run.ExpectedCheckpointing() == v1beta1.CheckpointingNotRetained && (run.Fence == nil || !run.Fence.NoCheckpoint)
	return !s.MayHaveProgressed(run) && (!mayEndUnseen || s.MayRunAgain(run))
}

// lastRecordOf adds all that is known of a run's last state.
func (s Steps) lastRecordOf(run *v1beta1.Run) workload.Record {
	record := s.recordOf(run)
	if run == nil || !run.HasStateDirectory() {
		return record
	}
	point := run.RestorePoint
	switch old := s.Current(); {
	case run.FinalState != nil:
		point = run.FinalState
	case run.LastCheckpoint != nil:
		point = run.LastCheckpoint
	case (point.Path == "" || run.Rewind != nil) && old != nil && old != run:
		// A job that began empty or was rewound replaces the state before it only once it is confirmed.
		point = cmp.Or(old.FinalState, old.LastCheckpoint, old.RestorePoint)
		if point == old.LastCheckpoint && s.leftOnlyCheckpoints(old) {
			record.EarlierDirectory = old.CheckpointDirectory
		}
		record.Traceable, record.Unconfirmed = s.leavesAllItsState(run), true
		record.Fallback = record.Traceable && (point == old.FinalState || record.EarlierDirectory != "")
	case old != run:
		record.Fallback, record.Unconfirmed = s.leavesAllItsState(run), true
	}
	record.Path, record.Source, record.Final = point.Path, point.Source, point == run.FinalState
	if point.Source == v1beta1.SourceLost || run.FinishedWithState() {
		record.OlderPath = s.NewestSavepoint(run)
	}
	switch {
	case record.Final:
		record.Fallback, record.SavepointDirectory, record.OutlivedStops = false, "", 0
	case run.MayHaveStopSavepoint(), record.SavepointDirectory != run.StopDirectory, s.RanElsewhere(run):
	case run.Fence != nil || s.Spec.DeleteMode == v1beta1.DeleteModeNone:
		// No stop is to come, and a search would fail if access to the directory is denied.
		record.SavepointDirectory = ""
	}
	return record
}
