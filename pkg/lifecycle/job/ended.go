package job

import (
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	// restartPause is doubled with each restart in a row, up to longestRestartPause.
	restartPause        = 10 * time.Second
	longestRestartPause = 5 * time.Minute
	// restartMemory is how long a job has to last for the count of restarts to begin anew.
	restartMemory = 10 * time.Minute
)

// ExplainFinish finds out whether a finished job ran out of input or was stopped with a savepoint, and by whom.
func (s Steps) ExplainFinish(run *v1beta1.Run) {
	if !model.FinishUnexplained(run) {
		return
	}
	view := s.JobView(run)
	stop := view.Checkpoints.FinalSavepoint()
	// Cached statistics may show the savepoint of an earlier attempt, which failed and did not end the job.
	lastAttempt := stop != nil && (run.Stops == 0 || (run.UnresolvedStops > 0 && strings.Contains(stop.Path, model.LastStopName(run)+"/")))
	switch {
	case lastAttempt, stop != nil && s.StatisticsFinal(run):
		run.FinalState = model.RestorePointOf(stop)
		if run.UnresolvedStops == 0 {
			s.NoteEnd(run, v1beta1.ReasonJobCancelled, "Job "+run.JobID+" was stopped, and not by the operator, with the savepoint "+run.FinalState.Path)
		} else {
			s.NoteStop(run)
		}
	// A new leader that only cleans up after the job lists it with no tasks and no statistics.
	case view.Job != nil && view.Job.Tasks > 0 && view.Checkpoints != nil && s.StatisticsFinal(run):
		run.FinalState = &v1beta1.RestorePoint{Source: v1beta1.SourceJobCompleted}
		s.NoteEnd(run, v1beta1.ReasonJobCompleted, "Job "+run.JobID+" has finished")
	case run.UnresolvedStops == 0 && !s.AwaitsExplanation(run):
		// Someone may have stopped it by hand, so its final state stays unknown.
		s.NoteEnd(run, v1beta1.ReasonJobCompleted, "Job "+run.JobID+" has finished")
	}
}

// Ended tells how the current job has ended, and what happens next.
func (s Steps) Ended() model.Outcome {
	run := s.Current()
	switch end := run.Ended; {
	case end.Reason == v1beta1.ReasonJobCompleted:
		return model.Ready(end.Reason, "%s", end.Message)
	case s.Restarts(run):
		return model.Trouble(end.Reason, "%s. It starts again at %s, as spec.restartPolicy asks", end.Message, RestartTime(run).UTC().Format(time.RFC3339))
	case s.Newer() != nil:
		return model.Stall(end.Reason, "%s. Name it in spec.tearDownVersionHash to remove it", end.Message)
	default:
		return model.Stall(end.Reason, "%s. To start it again from its newest state, change spec.restartNonce", end.Message)
	}
}

// CleanupDue reports whether spec.cleanupAfter asks for the cluster of the current job, which has ended, to be removed.
func (s Steps) CleanupDue() bool {
	run := s.Current()
	delay, set := s.Spec.CleanupAfter.Value()
	return set && !s.SpecInvalid() && run != nil && run.Ended != nil && s.Handover() == nil && run.KeepsCluster() && s.Reached(endedAt(run).Add(delay))
}

// RestartsInARow counts how often spec.restartPolicy has started a job again that did not last.
func RestartsInARow(run *v1beta1.Run) int32 {
	if endedAt(run).Sub(run.Submission.At.Time) >= restartMemory {
		return 0
	}
	return run.Restarts
}

// RestartTime is when spec.restartPolicy starts a job again.
func RestartTime(run *v1beta1.Run) time.Time {
	return endedAt(run).Add(model.Doubled(restartPause, RestartsInARow(run), longestRestartPause))
}

// endedAt returns when a job was seen to have ended. One that was down at its adoption has no fence.
func endedAt(run *v1beta1.Run) time.Time {
	if run.Fence == nil {
		return run.Submission.At.Time
	}
	return run.Fence.Since.Time
}
