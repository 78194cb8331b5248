package fence

import (
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// Flink counts a task as ended when it cannot reach its TaskManager, where the task goes on. So the TaskManagers have to confirm a job's end.

// confirmationLimit is how long they have for that before their cluster is removed.
const confirmationLimit = 10 * time.Second

// tasksConfirmed is for a job that Flink shows as ended. Every TaskManager has to be registered, and to have given its slots back.
//
// Each task of a finished job has reported that itself, so its slots matter only after a failover, and with high availability.
// There they come back once Flink has stored the job's end, after which no standby revives it.
func (s Steps) tasksConfirmed(run *v1beta1.Run) bool {
	pods, view := s.ClusterOf(run).TaskManagers, s.JobView(run)
	switch {
	case pods.Gone():
		return true
	case !view.Answers() || view.Job == nil || !view.Job.State.Terminal() || !pods.AllAmong(view.TaskManagers):
		return false
	case view.Job.State == flink.Finished && !run.Submission.HighAvailability && !s.failedOverLately(run):
		return true
	case run.Host != nil:
		return s.TasksGaveSlotsBack(run.Cluster, view.Job, run.Fence.Since.Time)
	// The slots were counted by a JobManager that has just replaced the one that lists the TaskManagers.
	case int(view.Overview.TaskManagers) < len(view.TaskManagers):
		return false
	}
	return view.Overview.SlotsAreFree() && (view.Job.State == flink.Finished || !run.Submission.HighAvailability || s.PolledAfter(run, run.Fence.Since.Add(model.ResultLag)))
}

// failedOverLately reports whether tasks from before a failover may still run on a TaskManager that is cut off, and that Flink has yet to miss.
func (s Steps) failedOverLately(run *v1beta1.Run) bool {
	view := s.JobView(run)
	if view.Failures == nil {
		// An operator that has started since the stop has not asked.
		return true
	}
	last := view.InterruptedAt
	if view.HasFailed() {
		last = model.Later(last, view.Failures.At)
	}
	return s.Now.Before(last.Add(run.Submission.HeartbeatTimeout.Duration + model.HeartbeatMargin))
}

func (s Steps) confirmTasks(run *v1beta1.Run) {
	switch fence := run.Fence; {
	case fence == nil || !fence.TasksUnconfirmed:
	case s.tasksConfirmed(run):
		fence.TasksUnconfirmed = false
	case fence.RemovingCluster:
		fence.Done, fence.TasksUnconfirmed = false, false
	case run == s.Abandoned():
		s.boundConfirmation(run)
	}
}

// boundConfirmation is for a run that something waits for. The cluster of a job that has merely failed stays, with its logs.
func (s Steps) boundConfirmation(run *v1beta1.Run) {
	if fence := run.Fence; fence.TasksUnconfirmed && !fence.RemovingCluster && s.Expired(fence.Since.Time, confirmationLimit) {
		s.Warn("CancelFailed", "Flink shows job %s as ended, but a TaskManager has not confirmed that within %s; %s", run.JobID, confirmationLimit, lastResort(run))
		s.RemoveCluster(run)
		fence.Done, fence.TasksUnconfirmed = false, false
		s.MarkChanged()
	}
}
