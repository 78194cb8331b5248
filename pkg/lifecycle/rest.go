package lifecycle

import (
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// blipLimit is how long polls may fail before status says so.
const blipLimit = 20 * time.Second

// running only reports. Flink restarts a failing job by itself, and steer replaces a lost one.
func (p *pass) running() {
	run := p.status.Current
	cluster, view := p.cluster(run), p.jobView(run)
	problem := cluster.problem()
	switch {
	case run.Fence != nil:
		p.wait(v1beta1.ReasonLookingForState, "Finding out how job %s ended", run.JobID)
	case run.WrongState != "":
		p.stall(v1beta1.ReasonWrongStateRestored, "%s, and name the state to go on from in spec.restoreFrom", explainWrongState(run))
		return
	case !cluster.reachable() && problem != nil:
		p.trouble(problem.Reason, "%s", problem.Message)
	case !cluster.reachable():
		p.trouble(v1beta1.ReasonJobManagerUnreachable, "Waiting for the JobManager of cluster %s to return", run.Cluster)
	case cluster.Flink.Error != "" && p.reached(cluster.Flink.FailingSince.Add(blipLimit)):
		p.trouble(v1beta1.ReasonJobManagerUnreachable,
			"The JobManager of cluster %s does not answer (%s). It is replaced if it fails its readiness probe too; otherwise check network policies", run.Cluster, cluster.Flink.Error)
	case !view.Answers() && (p.newer != nil || p.app.Status.Phase == p.status.Phase):
		// Unknown is no news.
		return
	case run.Session && !view.Answers():
		p.wait(v1beta1.ReasonWaitingForCluster, "Waiting for the JobManager of cluster %s to answer", run.Cluster)
	case run.Session:
		if p.sessionRunning(run); p.waiting.ready {
			return
		}
	case !view.Answers() || view.Job == nil:
		p.wait(v1beta1.ReasonWaitingForTasks, "Waiting for the JobManager of cluster %s to report on job %s", run.Cluster, run.JobID)
	case view.Job.AllTasksRun():
		p.wait(v1beta1.ReasonJobRunning, "Job %s runs on cluster %s. It started %s", run.JobID, run.Cluster, describe(run.RestorePoint))
		p.waiting.ready = true
		return
	case problem != nil:
		p.trouble(problem.Reason, "%s", problem.Message)
	case view.Failures != nil && view.Failures.Count > 0:
		p.trouble(v1beta1.ReasonJobFailing, "Job %s is restarting after a failure: %s", run.JobID, explainTask(view.Failures.Cause))
	default:
		p.wait(v1beta1.ReasonWaitingForTasks, "Waiting for the tasks of job %s to run", run.JobID)
	}
	p.waiting.stalled = p.expired(p.unreadySince(), p.policy.MaxErrDuration)
}

func (p *pass) deployFailed() {
	if p.invalid && p.status.Failure.Reason != v1beta1.ReasonInvalidSpec {
		p.stall(v1beta1.ReasonInvalidSpec, "%s", p.observed.Review.objection)
		return
	}
	p.stall(p.status.Failure.Reason, "%s", p.status.Failure.Message)
	// The warning went out when the spec was given up.
	p.waiting.trouble = false
}
