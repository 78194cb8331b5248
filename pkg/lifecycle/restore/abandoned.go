package restore

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// An abandoned job was submitted and then given up. If it completed a checkpoint after all, its sinks have committed, and no older state will do.

// SearchAbandoned looks for what such a job, which is fenced, has left.
// It reports whether the matter is settled, which it may be though the search keeps failing, and what it waits for.
func (s Steps) SearchAbandoned(run *v1beta1.Run) (settled bool, _ model.Outcome) {
	if run.FinalState != nil || run.LastCheckpoint != nil {
		return true, model.Done()
	}
	if s.OnlyJobManagerKnows(run) {
		return false, model.WaitPatiently(v1beta1.ReasonLookingForState,
			"Asking the JobManager of cluster %s whether job %s completed a checkpoint. If it hangs, delete its Deployment", run.Cluster, run.JobID)
	}
	switch outcome, next := s.findAbandonedState(run), s.Next(); {
	// Storage does not show a checkpoint that someone has deleted, and the statistics do.
	case outcome.IsDone() && run.FinalState == nil && s.AwaitsCheckpointCount(run) && s.JobView(run).Checkpoints == nil && !s.Expired(run.Fence.Since.Time, model.BlipLimit):
		return false, model.Wait(v1beta1.ReasonLookingForState, "Asking the JobManager of cluster %s whether job %s completed a checkpoint", run.Cluster, run.JobID)
	case outcome.IsDone() && run.FinalState == nil && s.MayHaveProgressed(run) && (next == nil || next.Rewind == nil):
		return false, stallForUnconfirmed(run.JobID, "It started "+run.RestorePoint.Describe())
	case !outcome.Trouble:
		return outcome.IsDone(), outcome
	default:
		// The directory may be the very mistake that the job failed for. An update that drops state waits too, since it may be rolled back.
		outcome.Message += ", or set spec.fallbackWithoutState to ignore that job, which was never confirmed, and start from the state that it had restored"
		return run.Fence.NoCheckpoint || (s.Spec.FallbackWithoutState && s.Expired(run.Fence.Since.Time, model.TroubleLimitWhileDown)), outcome
	}
}

func (s Steps) findAbandonedState(run *v1beta1.Run) model.Outcome {
	searcher := s.searcherFor(run)
	if next := s.Next(); searcher == "" && next != nil && !s.seesDisksOf(next, run) {
		return model.Trouble(v1beta1.ReasonStateUnreadable,
			"Job %s may have left a checkpoint on a volume that only revision %s mounts. Apply that spec with a new restartNonce", run.JobID, run.Revision)
	}
	found, outcome := s.search(run, searcher, "second look for "+run.JobID)
	if found != nil {
		run.FinalState = model.RestorePointOf(found)
		s.noteDamage(found)
	}
	return outcome
}

// OnlyJobManagerKnows reports whether a checkpoint may show in the statistics alone.
// It may have been deleted with its job, or lie in a directory that the job's code has chosen unseen.
func (s Steps) OnlyJobManagerKnows(run *v1beta1.Run) bool {
	directoryUnknown := (run.Plan == nil || run.Plan.Checkpointing == "") && run.Checkpointing != v1beta1.CheckpointingOff
	return (directoryUnknown || run.ExpectedCheckpointing() == v1beta1.CheckpointingNotRetained) && s.AwaitsCheckpointCount(run)
}

func stallForUnconfirmed(jobID, detail string) model.Outcome {
	return model.Stall(v1beta1.ReasonNoRestorePoint, "Job %s may have got further than its restore point, but has left no checkpoint to show how far. %s. "+
		"Name the state to start from in spec.restoreFrom, with a new nonce, or set spec.fallbackWithoutState to go on from the state before that job", jobID, detail)
}

func stallForOvertaken(jobID string) model.Outcome {
	if jobID != v1beta1.Unrecorded {
		return stallForUnconfirmed(jobID, "The rewind that was to replace it has not worked")
	}
	return model.Stall(v1beta1.ReasonNoRestorePoint, "Lyft's operator may have started a job or taken a savepoint before the adoption, on a JobManager that was lost or has forgotten it. "+
		"Look for the newest entry below state.checkpoints.dir and state.savepoints.dir, and name it in spec.restoreFrom with a new nonce. "+
		"Or set spec.fallbackWithoutState to go on from the last state that is known")
}
