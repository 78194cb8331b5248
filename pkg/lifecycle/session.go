package lifecycle

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// A session cluster's run is given no job, so its handover is the first step alone, and then a wait for the jobs of others to end.

// idleProof is how old the list of jobs may be on which a cluster is given up.
const idleProof = 2 * time.Second

// session reports whether the newest run is that of a session cluster.
func (p *pass) session() bool {
	run := cmp.Or(p.status.Next, p.status.Current)
	return run != nil && run.Session
}

// refuseOtherKind keeps one edit from stopping a job for a cluster that would not take its state, or the reverse.
func (p *pass) refuseOtherKind() {
	for _, run := range p.allRuns() {
		if !p.invalid && run.Session != p.spec.IsSession() && (run != p.status.Next || run.Submission != nil) {
			p.invalid, p.observed.Review.objection = true, "spec.taskManagerConfig.replicas: an application cannot change between a job and a session cluster; create another"
		}
	}
}

// retire has a session cluster removed.
func (p *pass) retire(run *v1beta1.Run) {
	run.Fence, p.moved = &v1beta1.Fence{Since: p.stamp(), RemovingCluster: true, Done: true}, true
}

// trackSession notices a cluster that is lost, and jobs that have left its list without being seen to end.
func (p *pass) trackSession() {
	run := p.status.Current
	if run == nil || !run.Session || !p.keeps(run) {
		return
	}
	if p.cluster(run).JobManagers.Deployment != Live && p.app.DeletionTimestamp == nil {
		p.warn(string(v1beta1.ReasonJobLost), "The JobManager's Deployment of cluster %s was removed. Its successor has none of its jobs", run.Cluster)
		p.retire(run)
		return
	}
	switch unlisted := p.unlistedJobs(run.Cluster); {
	case len(unlisted) == 0:
		run.JobsUnlistedSince = nil
	case run.JobsUnlistedSince == nil:
		run.JobsUnlistedSince = new(p.stamp())
		fallthrough
	default:
		if p.expired(run.JobsUnlistedSince.Time, failoverLimit) {
			p.status.Strangers = slices.DeleteFunc(p.status.Strangers, func(known v1beta1.Stranger) bool { return slices.Contains(unlisted, known) })
			run.JobsUnlistedSince = nil
		}
	}
}

// unlistedJobs returns the known jobs that a session cluster leaves out of its list, as it does while it recovers them.
func (p *pass) unlistedJobs(cluster string) []v1beta1.Stranger {
	view := p.observed.Clusters[cluster].Flink
	if !view.Answers() || view.Jobs == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.status.Strangers), func(known v1beta1.Stranger) bool {
		return known.Cluster != cluster || slices.ContainsFunc(view.Jobs, func(job flink.Job) bool { return job.ID == known.JobID })
	})
}

// idle reports whether a session cluster can go, since it runs no job or the spec gives them up.
func (p *pass) idle(run *v1beta1.Run, what string) bool {
	return (p.written.SavepointDisabled && !p.invalid) || p.sessionIdle(run, what)
}

// sessionIdle reports whether a session cluster can go without ending a job. Not knowing is not enough.
func (p *pass) sessionIdle(run *v1beta1.Run, what string) bool {
	const remedy = "Stop them, or set spec.savepointDisabled to end them with no savepoint"
	cluster := p.cluster(run)
	switch view := cluster.Flink; {
	case !p.keeps(run), cluster.JobManagers.Deployment != Live:
		return true
	case cluster.JobManagers.Running == "" && !p.settingsOf(run).HighAvailability && cmp.Or(p.specOf(run), p.spec).HighAvailability == nil:
		// Its jobs have ended with their JobManager.
		return true
	case !cluster.answers() || view.Jobs == nil:
		return p.waitPatiently(v1beta1.ReasonWaitingForJobs, "%s waits for cluster %s to say whether it runs jobs. spec.savepointDisabled ends any with no savepoint", what, run.Cluster)
	case len(view.Others) > 0:
		return p.waitPatiently(v1beta1.ReasonWaitingForJobs, "%s waits for the jobs on cluster %s, which it would end: %s. %s", what, run.Cluster, strings.Join(view.Others, ", "), remedy)
	case len(p.unlistedJobs(run.Cluster)) > 0:
		return p.waitPatiently(v1beta1.ReasonWaitingForJobs, "%s waits for cluster %s to show whether it still has job %s", what, run.Cluster, p.unlistedJobs(run.Cluster)[0].JobID)
	case p.now.Sub(view.AskedAt) > idleProof:
		// A poll that finds nothing new wakes nobody.
		p.reached(p.now.Add(idleProof / 4))
		return p.waitPatiently(v1beta1.ReasonWaitingForJobs, "%s waits for cluster %s to confirm that it runs no job", what, run.Cluster)
	}
	return true
}

// replaceSession looks for jobs before it creates the new cluster, which would stand empty meanwhile, and again before it gives up the old.
func (p *pass) replaceSession() {
	old, next := p.status.Current, p.status.Next
	mayGo := func() bool { return old == nil || p.idle(old, "The update") }
	switch {
	case !p.memoryFits() || (!p.cluster(next).HasService && !mayGo()):
	case p.stopsFirst():
		if p.storeRevision() && p.clusterPlausible() && mayGo() {
			p.retire(old)
		}
	case !p.createCluster():
	case p.status.Phase == v1beta1.PhaseUpdating:
		p.enter(v1beta1.PhaseClusterStarting)
	case p.clusterReady() && mayGo():
		p.status.Current, p.status.Next, p.status.Handover = next, nil, nil
		p.enter(p.restingPhase())
	}
}

func (p *pass) suspendSession() {
	status := p.status
	if p.dropNext(); status.Handover != nil {
		status.Handover = nil
		p.enter(v1beta1.PhaseRunning)
	}
	if p.keeps(status.Current) && p.idle(status.Current, "The suspension") {
		p.retire(status.Current)
	}
	if p.keeps(status.Current) {
		p.waiting.stalled = p.expired(p.unreadySince(), p.policy.MaxErrDuration)
	} else if status.Phase != v1beta1.PhaseSuspended {
		p.enter(v1beta1.PhaseSuspended)
	}
}

// sessionSize is the live spec's, unless that is refused.
func (p *pass) sessionSize(run *v1beta1.Run) int32 {
	if p.invalid || !p.spec.IsSession() {
		return p.cluster(run).TaskManagers.Wanted
	}
	return *p.spec.TaskManagerConfig.Replicas
}

// resizeSession removes TaskManagers only while no job runs: Kubernetes chooses which, and may take busy ones.
func (p *pass) resizeSession() {
	waiting := p.waiting
	for _, run := range p.runs() {
		// Unlike a job of the operator's, those of others would not be submitted to a new cluster.
		if spec := p.specOf(run); run == p.status.Current && p.keeps(run) && p.cluster(run).TaskManagers.Deployment == Absent && spec != nil {
			p.act(CreateCluster{p.blueprint(run, spec)})
		}
		p.scale(run, func(_ int32, pods Pods) int32 {
			if size := p.sessionSize(run); size >= pods.Wanted || run == p.status.Next || p.idle(run, "") {
				return size
			}
			return pods.Wanted
		})
	}
	p.waiting = waiting
}

// sessionRunning is for a session cluster whose JobManager answers.
func (p *pass) sessionRunning(run *v1beta1.Run) {
	cluster, size := p.cluster(run), p.sessionSize(run)
	switch registered, problem := cluster.Flink.Overview.TaskManagers, cluster.problem(); {
	case size < cluster.TaskManagers.Wanted && !p.idle(run, "The removal of TaskManagers"):
	case (registered < size || cluster.JobManagers.Ready == 0) && problem != nil:
		p.trouble(problem.Reason, "%s", problem.Message)
	case registered < size:
		p.wait(v1beta1.ReasonWaitingForCluster, "Cluster %s has %d of %d TaskManagers", run.Cluster, registered, size)
	case cluster.JobManagers.Ready == 0:
		// The operator reaches it sooner than users do, whose Service leads only to ready pods.
		p.wait(v1beta1.ReasonWaitingForCluster, "Waiting for the JobManager of cluster %s to pass its readiness probe", run.Cluster)
	default:
		p.wait(v1beta1.ReasonSessionRunning, "Cluster %s takes jobs at %s:%d", run.Cluster, p.app.Name, *cmp.Or(p.specOf(run), p.spec).UIPort)
		p.waiting.ready = true
	}
}
