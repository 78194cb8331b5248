package lifecycle

import (
	"cmp"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	// cancelLimit is how long a job has to end by itself before its cluster is removed.
	cancelLimit = 15 * time.Second
	// jobManagerLimit is how long a JobManager with no TaskManagers is given to finish a checkpoint, which deletes the one before.
	jobManagerLimit = 10 * time.Second
	// heartbeatMargin allows for tasks that are slow to notice their cancellation.
	heartbeatMargin = 30 * time.Second
)

// fence ends a run's job for good, and reports whether it can no longer write.
func (p *pass) fence(run *v1beta1.Run) bool {
	p.beginFence(run)
	if p.boundConfirmation(run); cannotWrite(run) {
		return true
	}
	if run.IsFenced() {
		return p.waitPatiently(v1beta1.ReasonFencingJob, "Waiting for the TaskManagers of cluster %s to confirm that job %s has ended", run.Cluster, run.JobID)
	}
	cluster := p.cluster(run)
	if pods := slices.Concat(cluster.TaskManagers.Remaining, cluster.JobManagers.Remaining); run.Fence.RemovingCluster && len(pods) > 0 {
		return p.waitPatiently(v1beta1.ReasonFencingJob,
			"Waiting for pod %s to go, since job %s may still write. If its node is down for good, delete the node", pods[0], run.JobID)
	}
	return p.waitPatiently(v1beta1.ReasonFencingJob, "Waiting for job %s to end", run.JobID)
}

func (p *pass) beginFence(run *v1beta1.Run) {
	if run.Fence != nil {
		return
	}
	run.Fence, p.moved = &v1beta1.Fence{Since: p.stamp()}, true
	run.DownSince = cmp.Or(run.DownSince, p.instant())
	if run.Seen {
		p.note("CancellingJob", "Cancelling job %s", run.JobID)
	}
}

// fenceByRemoval is for a job that cannot be seen to end. Its cluster never returns.
func (p *pass) fenceByRemoval(run *v1beta1.Run) {
	if run.Fence == nil {
		run.Fence = &v1beta1.Fence{Since: p.stamp()}
	}
	for _, other := range p.runs() {
		if other.Cluster == run.Cluster && other.Fence != nil {
			other.Fence.RemovingCluster = true
		}
	}
}

// condemned reports whether a cluster is being removed. Two runs may share it.
func (p *pass) condemned(cluster string) bool {
	return slices.ContainsFunc(p.runs(), func(run *v1beta1.Run) bool { return run.Cluster == cluster && !p.keeps(run) })
}

// preventRevival removes the cluster of an ended job when it changes leader. Flink shows a job as ended before it has
// stored that fact for high availability, so a new leader can run the job again.
func (p *pass) preventRevival(run *v1beta1.Run) {
	fence, cluster := run.Fence, p.cluster(run)
	if !run.Submission.HighAvailability || !run.IsFenced() || fence.RemovingCluster || !cluster.deployed() {
		return
	}
	job := p.jobView(run).Job
	revived := job != nil && !job.State.Terminal()
	if !revived && cluster.JobManagers.Running == fence.JobManager {
		return
	}
	fence.Done, fence.TasksUnconfirmed, fence.RemovingCluster = false, false, true
	if revived && run.Ended == nil && run == p.newestSubmitted() {
		run.FinalState = nil
	}
}

func (p *pass) advanceFence(run *v1beta1.Run) {
	fence := run.Fence
	if fence == nil || fence.Done {
		return
	}
	if !fence.RemovingCluster {
		// A submission that has shown no job may yet start one, so there is nothing to cancel.
		cancellable := run.Seen && !p.sparesCheckpoint(run)
		if cancellable && !p.expired(fence.Since.Time, cancelLimit) {
			if run.FinalState == nil {
				p.ask(run.Cluster, "cancel "+run.JobID, flink.Cancel{JobID: run.JobID})
			}
			return
		}
		if cancellable {
			p.warn("CancelFailed", "Job %s has not ended within %s; removing cluster %s", run.JobID, cancelLimit, run.Cluster)
		}
		if view := p.jobView(run); view.Answers() && p.sameJobManager(run) {
			neverRan := (view.Job == nil && !run.Seen) || (view.Job != nil && view.Job.Tasks == 0)
			fence.NoCheckpoint = fence.NoCheckpoint || neverRan
		}
		p.fenceByRemoval(run)
	}

	p.noteHalt(run)
	cluster := p.cluster(run)
	switch {
	case cluster.JobManagers.Deployment == Live || cluster.TaskManagers.Deployment == Live:
	case cluster.TaskManagers.gone():
		if fence.TaskManagersGoneAt == nil && !cluster.JobManagers.gone() {
			fence.TaskManagersGoneAt = new(p.stamp())
		}
		fence.Done = cluster.JobManagers.gone() || p.reached(fence.TaskManagersGoneAt.Add(jobManagerLimit))
	case cluster.JobManagers.gone() && run.Submission.HeartbeatTimeout.Duration > 0:
		if fence.JobManagerGoneAt == nil {
			fence.JobManagerGoneAt = new(p.stamp())
		}
		fence.Done = p.reached(fence.JobManagerGoneAt.Add(run.Submission.HeartbeatTimeout.Duration + heartbeatMargin))
	}
}
