package job

import (
	"fmt"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	// steadyRun confirms a job that takes no checkpoints.
	steadyRun = 10 * time.Second
	// failureGrace lets a job get over the burst of failures that one lost TaskManager can cause.
	failureGrace = 15 * time.Second
	// restartLimit is for a restart strategy that waits too long for failures to add up.
	restartLimit = 35 * time.Second
)

// Confirmed reports whether a submitted job has become the one that holds the application's state.
func (s Steps) Confirmed(run *v1beta1.Run) bool {
	view := s.JobView(run)
	running := view.Job != nil && view.Job.AllTasksRun()
	switch {
	case running && run.RunningSince == nil:
		run.RunningSince = new(s.Stamp())
		s.measureDowntime(view.Job)
	case !running && view.Answers() && !betweenStages(run, view):
		run.RunningSince = nil
	}
	switch {
	case run.LastCheckpoint != nil || run.FinalState != nil:
		return true
	case run.Fence != nil:
		return model.SeenFinished(run)
	case run.Checkpointing != v1beta1.CheckpointingOff || !running:
		return false
	}
	// The operator may have been down when the tasks began.
	longAgo := view.Answers() && view.AskedAt.Sub(model.Later(submittedAt(run, view.Job), view.Job.ChangedAt)) > unwatchedAfter
	return longAgo || s.PolledAfter(run, run.RunningSince.Add(steadyRun))
}

// betweenStages is true of a batch job whose next tasks are being deployed.
func betweenStages(run *v1beta1.Run, view flink.View) bool {
	job := view.Job
	return run.Checkpointing == v1beta1.CheckpointingOff && job != nil && job.State == flink.Running && job.FinishedTasks > 0 && !view.HasFailed()
}

// measureDowntime takes the start of the tasks from Flink, since the operator may look late.
func (s Steps) measureDowntime(job *flink.Job) {
	cause, old := s.Handover().Cause, s.Current()
	if old == nil || old.DownSince == nil || (cause != v1beta1.CauseUpdate && cause != v1beta1.CauseRollback) {
		return
	}
	started := job.ChangedAt
	if started.Before(old.DownSince.Time) || started.After(s.Now) {
		// The two clocks differ.
		started = s.Now
	}
	*s.downtime = new(model.Elapsed(old.DownSince, started))
}

// AwaitConfirmation triggers the next job's first checkpoint, and gives up a job that keeps failing before it. It is never done: Confirmed tells that.
func (s Steps) AwaitConfirmation() model.Outcome {
	next := s.Next()
	view, problem := s.JobView(next), s.ClusterOf(next).Problem()
	switch job := view.Job; {
	case !view.Answers() || job == nil:
		return model.AwaitingReport(next)
	case next.WrongState != "":
		return model.Fail(v1beta1.ReasonWrongStateRestored, "%s", explainWrongState(next))
	case next.Changelog && next.RestorePoint.Path != "" && !next.BorrowsState():
		// Its first checkpoint could never succeed.
		return model.Retry(v1beta1.ReasonJobFailing, "The code of job %s turns the changelog backend on, which needs its state restored in another way", next.JobID)
	case s.keepsFailing(next):
		return model.FailOrStall(v1beta1.ReasonJobFailing, "Job %s keeps failing before its first checkpoint: %s", next.JobID, s.CauseOfFailure(next))
	case !job.AllTasksRun() && problem != nil:
		return model.Wait(problem.Reason, "%s", problem.Message)
	case !job.AllTasksRun() && view.HasFailed():
		return model.Wait(v1beta1.ReasonWaitingForTasks, "Job %s is restarting after a failure: %s", next.JobID, model.ExplainTaskFailure(view.Failures.Cause))
	case !job.AllTasksRun():
		return model.Wait(v1beta1.ReasonWaitingForTasks, "Waiting for the tasks of job %s to run. If large state takes long to restore, raise operator.flinkJobVertexTimeout", next.JobID)
	case next.Checkpointing == v1beta1.CheckpointingOff:
		return model.WaitPatiently(v1beta1.ReasonWaitingForTasks, "Job %s is running. It takes no checkpoints, so the deploy is complete once it has run for %s", next.JobID, steadyRun)
	case next.Checkpointing != "":
		s.Ask(next.Cluster, fmt.Sprint("checkpoint ", next.JobID, job.ChangedAt.UnixMilli()), flink.TriggerCheckpoint{JobID: next.JobID})
	}
	return model.WaitPatiently(v1beta1.ReasonWaitingForCheckpoint, "Job %s is running. The deploy is complete once the job has finished its first checkpoint", next.JobID)
}

func (s Steps) keepsFailing(run *v1beta1.Run) bool {
	view := s.JobView(run)
	failures := view.Failures
	switch {
	case !view.HasFailed():
		return false
	case failures.Count < flink.MaxFailures:
		return view.Job.State == flink.Restarting && s.Reached(model.Later(run.Submission.At.Time, failures.At).Add(restartLimit))
	}
	recovered := run.RunningSince != nil && s.Reached(model.Later(run.RunningSince.Time, failures.At).Add(steadyRun/2))
	return !recovered && s.Reached(run.Submission.At.Add(failureGrace))
}
