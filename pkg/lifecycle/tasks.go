package lifecycle

import (
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Flink counts a task as ended when it cannot reach its TaskManager, where the task goes on. So a job's end needs the TaskManagers' word.

const (
	// confirmationLimit is how long they have to give it before their cluster is removed.
	confirmationLimit = 10 * time.Second
	// resultLag is the time for high availability to store the end of a job that was restarting, and so had no slots to give back.
	resultLag = 2 * time.Second
)

func cannotWrite(run *v1beta1.Run) bool { return run.IsFenced() && !run.Fence.TasksUnconfirmed }

// tasksConfirmed is for a job that Flink shows as ended. Every TaskManager has to be registered, and to have given its slots back.
//
// Each task of a finished job has reported that itself, so its slots count only with high availability:
// they come back once Flink has stored the job's end, after which no standby revives it.
func (p *pass) tasksConfirmed(run *v1beta1.Run) bool {
	pods, view := p.cluster(run).TaskManagers, p.jobView(run)
	switch {
	case pods.gone():
		return true
	case !view.Answers() || view.Job == nil || !view.Job.State.Terminal() || view.Overview.TaskManagers < pods.Processes:
		return false
	}
	freed := view.Overview.AvailableSlots == view.Overview.Slots
	if view.Job.State == flink.Finished {
		return freed || !run.Submission.HighAvailability
	}
	return freed && (!run.Submission.HighAvailability || p.polledAfter(run, run.Fence.Since.Add(resultLag)))
}

func (p *pass) confirmTasks(run *v1beta1.Run) {
	switch fence := run.Fence; {
	case fence == nil || !fence.TasksUnconfirmed:
	case p.tasksConfirmed(run):
		fence.TasksUnconfirmed = false
	case fence.RemovingCluster:
		fence.Done, fence.TasksUnconfirmed = false, false
	case run == p.status.Abandoned:
		p.boundConfirmation(run)
	}
}

// boundConfirmation is for a run that something waits for. The cluster of one that merely has failed stays, with its logs.
func (p *pass) boundConfirmation(run *v1beta1.Run) {
	if fence := run.Fence; fence.TasksUnconfirmed && !fence.RemovingCluster && p.expired(fence.Since.Time, confirmationLimit) {
		p.warn("CancelFailed", "Flink shows job %s as ended, but a TaskManager has not confirmed that within %s; removing cluster %s", run.JobID, confirmationLimit, run.Cluster)
		p.fenceByRemoval(run)
		fence.Done, fence.TasksUnconfirmed, p.moved = false, false, true
	}
}
