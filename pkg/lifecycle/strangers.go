package lifecycle

import (
	"maps"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// noteStrangers reports the jobs that others have submitted to the application's clusters, and says so when one goes with its cluster.
func (p *pass) noteStrangers() {
	before := p.status.Strangers
	leaving := p.app.DeletionTimestamp != nil && (p.waiting.reason == v1beta1.ReasonRemovingCluster || p.waiting.reason == v1beta1.ReasonDeleted)
	wasLeaving := p.app.DeletionTimestamp != nil && (p.app.Status.Reason == string(v1beta1.ReasonRemovingCluster) || p.app.Status.Reason == string(v1beta1.ReasonDeleted))
	var known []v1beta1.Stranger
	for _, id := range slices.Sorted(maps.Keys(p.observed.Clusters)) {
		for _, stranger := range p.strangersOn(id, before) {
			switch {
			case leaving && (wasLeaving || p.jobSavepoints()[stranger.JobID] != ""):
			case leaving || !p.inUse(id):
				p.warn("StrangerCancelled", "Job %s, which the operator did not submit, ends with cluster %s. No savepoint is taken of it", stranger.JobID, id)
			case !slices.Contains(before, stranger) && !p.session():
				p.warn("StrangerFound", "Cluster %s runs job %s, which the operator did not submit. It will end with the cluster, at the next update", id, stranger.JobID)
				fallthrough
			default:
				known = append(known, stranger)
			}
		}
	}
	p.status.Strangers = known
}

// strangersOn goes by what was known before while a cluster does not list its jobs.
func (p *pass) strangersOn(id string, before []v1beta1.Stranger) (strangers []v1beta1.Stranger) {
	view := p.observed.Clusters[id].Flink
	if !view.Answers() || (view.JobID == "" && !p.session()) {
		return slices.DeleteFunc(slices.Clone(before), func(stranger v1beta1.Stranger) bool { return stranger.Cluster != id })
	}
	for _, job := range view.Others {
		if !slices.ContainsFunc(p.allRuns(), func(run *v1beta1.Run) bool { return run.JobID == job }) {
			strangers = append(strangers, v1beta1.Stranger{JobID: job, Cluster: id})
		}
	}
	if p.session() {
		return append(strangers, p.unlistedJobs(id)...)
	}
	return strangers
}
