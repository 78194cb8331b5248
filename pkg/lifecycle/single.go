package lifecycle

import (
	"maps"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const (
	// lastLookLimit bounds the time for which an abandoned run's cluster is kept, to search for that run's state.
	lastLookLimit = 30 * time.Second
	// lingerLimit is how long the pods of a removed cluster are waited for. By then a quota no longer counts them.
	lingerLimit = time.Minute
)

func (p *pass) single() bool {
	return p.spec.DeploymentMode == v1beta1.DeploymentModeSingle && p.status.Established == nil && p.newer == nil
}

// stopsFirst reports whether the old job has to end before the next run's cluster is created.
func (p *pass) stopsFirst() bool {
	current, next := p.status.Current, p.status.Next
	return (p.single() || p.suspending()) && current != nil && current.Fence == nil && !next.Created && !p.cluster(next).deployed()
}

// clusterPlausible is what can be checked of a cluster that does not exist yet.
func (p *pass) clusterPlausible() bool {
	current, next := p.status.Current, p.status.Next
	// This holds whatever spec.preflight says: with the old cluster gone, not even a rollback could read such state.
	for _, directory := range []string{current.StopDirectory, current.CheckpointDirectory} {
		switch {
		case p.spec.SavepointDisabled || p.outlivesCluster(directory, current, next):
		case p.suspending():
			return p.giveUp(v1beta1.ReasonStateUnreadable, "%s is not on a lasting volume, so the state would go with the pods. The job was left running; clear spec.suspend", directory)
		default:
			return p.giveUp(v1beta1.ReasonStateUnreadable,
				"%s is not on a lasting volume that both the old and the new spec mount, so the state would go with the old cluster. Use such a volume, or deploymentMode Dual", directory)
		}
	}
	trial := TryCluster{p.blueprint(next, p.specOf(next))}
	if p.observed.Denied[TurnToStop] && !p.suspending() {
		// A trial is remembered only while it is asked for.
		p.act(trial)
	}
	return p.suspending() || p.observed.Tried[trial.Key()] || p.create(trial)
}

// madeRoom removes all other clusters if there is no room for two, and reports whether they are gone.
func (p *pass) madeRoom() bool {
	current, next := p.status.Current, p.status.Next
	if !p.single() || (current != nil && current.Fence == nil) {
		return true
	}
	for _, run := range p.runs() {
		if run != next && !p.vacate(run) {
			return false
		}
	}
	for _, id := range slices.Sorted(maps.Keys(p.observed.Clusters)) {
		cluster := p.observed.Clusters[id]
		standing := cluster.JobManagers.Deployment == Live || cluster.TaskManagers.Deployment == Live
		since := later(p.status.PhaseSince.Time, later(cluster.JobManagers.DeletedAt, cluster.TaskManagers.DeletedAt))
		if id != next.Cluster && (standing || (!cluster.vacated() && !p.expired(since, lingerLimit))) {
			return p.waitPatiently(v1beta1.ReasonRemovingCluster, "Waiting for the pods of cluster %s to go, to make room for cluster %s", id, next.Cluster)
		}
	}
	if p.observed.Namesake != "" && !p.expired(p.status.PhaseSince.Time, lingerLimit) {
		return p.waitPatiently(v1beta1.ReasonRemovingCluster, "Waiting for %s to go, to make room for cluster %s", p.observed.Namesake, next.Cluster)
	}
	return true
}

// vacate removes a run's cluster once that has told all it knows, and reports whether it has come to that.
func (p *pass) vacate(run *v1beta1.Run) bool {
	switch abandoned := p.status.Abandoned; {
	case !p.keeps(run):
		return true
	case abandoned != nil && abandoned != run && abandoned.Cluster == run.Cluster && !p.vacate(abandoned):
		// The cluster has more to tell of the job that it ran last.
		return false
	case !p.fence(run):
		return false
	case p.endUnexplained(run), p.savepointUntold(run):
		return p.waitPatiently(v1beta1.ReasonLookingForState, "Finding out how job %s ended", run.JobID)
	case p.status.Next == nil && !p.pointerSettled():
		return p.waitPatiently(v1beta1.ReasonLookingForState, "Noting in storage that job %s has ended", run.JobID)
	case run == p.status.Abandoned && (p.onlyHostKnows(run) || !p.expired(run.Fence.Since.Time, lastLookLimit)):
		p.awaitAbandoned()
		return false
	}
	p.fenceByRemoval(run)
	// A standby could revive the job while its leader is being removed.
	run.Fence.Done = !run.Submission.HighAvailability
	return true
}
