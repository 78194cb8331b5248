package restore

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// freshFor is how long after a fence the state that it left is trusted to exist, which spares the downtime a search.
const freshFor = time.Minute

// fromCurrentJob returns what the current job, which is fenced, has left.
func (s Steps) fromCurrentJob() (*v1beta1.RestorePoint, model.Outcome) {
	run := s.Current()
	lack, outcome := s.findFinalState(run)
	switch {
	case !outcome.IsDone():
		return nil, outcome
	//safety:remove stall-after-a-finished-job
	case run.FinishedWithState():
		lack = fmt.Sprintf("Job %s has finished, which left no state. Its newest savepoint is %s", run.JobID, s.NewestSavepoint(run))
	case run.FinalState != nil:
		if lack, outcome = s.checkStillThere(run); !outcome.IsDone() {
			return nil, outcome
		}
		if lack = cmp.Or(lack, s.tooOld(run.FinalState)); lack == "" {
			return run.FinalState.DeepCopy(), model.Done()
		}
	}
	switch {
	case s.Spec.FallbackWithoutState:
		return empty(v1beta1.SourceFallbackWithoutState)
	case s.Spec.SavepointDisabled && s.Handover().Cause == v1beta1.CauseRollback:
		return empty(v1beta1.SourceSavepointDisabled)
	}
	return nil, stallForLoss(lack)
}

// findFinalState has the next run's cluster search for a fenced run's state, unless that is known. If none will do, it says why.
func (s Steps) findFinalState(run *v1beta1.Run) (lack string, _ model.Outcome) {
	if run.FinalState != nil {
		return "", model.Done()
	}
	if outcome := s.AwaitEndKnown(run); !outcome.IsDone() {
		return "", outcome
	}
	searcher, key := s.Next().Cluster, "look for "+run.JobID
	found, outcome := s.search(run, searcher, key)
	if outcome.IsDone() && found == nil {
		found, outcome = s.searchWhereCodeSays(run)
	}
	switch {
	case !outcome.IsDone():
		return "", outcome
	case s.Changed():
		return "", model.NoNews()
	}
	if run.FinalState, lack = s.newestOf(run, found); run.FinalState == nil {
		// Someone may put it back.
		s.searchAgain(run, searcher, key)
	} else {
		s.noteDamage(found)
	}
	return lack, model.Done()
}

// checkStillThere says so if a run's final state has been deleted. It looks only if that state is old, or a job has failed to start from it.
func (s Steps) checkStillThere(run *v1beta1.Run) (lack string, _ model.Outcome) {
	state, cluster, handover := run.FinalState.Path, s.Next().Cluster, s.Handover()
	// An update may follow a recovery that had stalled for want of that very state.
	stale := handover.Cause == v1beta1.CauseUpdate && (reflect.DeepEqual(run.FinalState, run.RestorePoint) || s.Now.Sub(run.Fence.Since.Time) > freshFor)
	if state == "" || (!stale && handover.Cause != v1beta1.CauseResume && run.Ended == nil && handover.FailedRuns == 0) {
		return "", model.Done()
	}
	key, request := "verify "+state, flink.Look{Directories: []string{state}}
	switch look, answered := s.Ask(cluster, key, request); {
	case !answered:
		return "", model.Wait(v1beta1.ReasonLookingForState, "Checking that %s still exists", state)
	case look.Err != nil || look.Result.Newest != nil:
		return "", model.Done()
	}
	s.Call(cluster, key, request)
	return fmt.Sprintf("The newest state of job %s, %s, is gone", run.JobID, state), model.Done()
}

// newestOf returns the newer of what a search has found, which may be nil, and the run's own restore point. If neither will do, it says why.
func (s Steps) newestOf(run *v1beta1.Run, found *flink.Checkpoint) (*v1beta1.RestorePoint, string) {
	switch seen := run.LastCheckpoint; {
	case found != nil && run.ExpectedCheckpointing() == v1beta1.CheckpointingOff && isOutlived(found, run.OutlivedStops) && !s.MayRunAgain(run):
		return nil, fmt.Sprintf("Job %s took no checkpoints, and went on after its newest savepoint, %s", run.JobID, found.Path)
	case found != nil && (seen == nil || found.ID >= seen.CheckpointID):
		return model.RestorePointOf(found), ""
	case found != nil && found.Damaged != "":
		return nil, fmt.Sprintf("Job %s completed checkpoint %d, but %s is damaged. To go back to %s, name that in spec.restoreFrom", run.JobID, seen.CheckpointID, found.Damaged, found.Path)
	case model.SeenFinished(run):
		return nil, fmt.Sprintf("Job %s finished, and no savepoint of it was found", run.JobID)
	case seen == nil:
		if lack := s.whyNotStartAsBefore(run); lack != "" {
			return nil, lack
		}
		return run.RestorePoint.DeepCopy(), ""
	case seen.Path == "":
		return nil, fmt.Sprintf("Job %s has its checkpoints in the JobManager's memory only, since state.checkpoints.dir is not set", run.JobID)
	default:
		return nil, fmt.Sprintf("Job %s completed checkpoint %d, but %s holds neither that nor a newer one", run.JobID, seen.CheckpointID, run.CheckpointDirectory)
	}
}

// whyNotStartAsBefore is for a job of which no checkpoint was seen or found. It returns nothing if its own restore point is the newest state.
func (s Steps) whyNotStartAsBefore(run *v1beta1.Run) string {
	savepoint := cmp.Or(s.NewestSavepoint(run), "none")
	switch {
	case run.Adopted != nil && (run.Adopted.Savepoint != "" || run.Adopted.SavepointUnknown):
		return fmt.Sprintf("Lyft's operator asked for a savepoint of job %s, and neither that nor a checkpoint was found", run.JobID)
	case run.OriginUnknown() && !s.KeepsNoState(run):
		return fmt.Sprintf("Job %s left no checkpoint, and it is not known what state Lyft's operator had started it from", run.JobID)
	case s.MayRunAgain(run):
	//safety:remove stall-of-a-job-with-no-checkpoints
	case run.ExpectedCheckpointing() == v1beta1.CheckpointingOff:
		return fmt.Sprintf("Job %s took no checkpoints, and its newest savepoint is %s", run.JobID, savepoint)
	case run.MayHaveDeletedCheckpoint():
		return fmt.Sprintf("Job %s retains no checkpoints, and it is not known whether it had one. Its newest savepoint is %s", run.JobID, savepoint)
	case run.AdoptedUnseen():
		return fmt.Sprintf("Job %s left no checkpoint, and it is not known whether it took any. Its newest savepoint is %s", run.JobID, savepoint)
	}
	return ""
}

// FindForRecord sets the final state of a fenced run that gets no successor. It is done once as much is known as can be.
func (s Steps) FindForRecord(run *v1beta1.Run) model.Outcome {
	found, outcome := s.search(run, s.searcherFor(run), "look for "+run.JobID)
	// The record of an adopted job of which nothing is known keeps its restore point, so that spec.fallbackWithoutState can go on from that.
	if outcome.IsDone() && run.FinalState == nil && (found != nil || !run.AdoptedUnseen()) {
		var lack string
		if run.FinalState, lack = s.newestOf(run, found); run.FinalState == nil {
			run.FinalState = &v1beta1.RestorePoint{Source: v1beta1.SourceLost}
			s.Warn(string(v1beta1.ReasonNoRestorePoint), "%s. It had started %s", lack, run.RestorePoint.Describe())
		}
	}
	return outcome
}
