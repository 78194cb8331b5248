package lifecycle

import (
	"maps"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const revisionsKept = 10

// upkeep makes the application's objects and monitors match its runs. It does so in every phase.
func (p *pass) upkeep() {
	p.watch()
	if p.waiting.reason == v1beta1.ReasonDeleted {
		return
	}
	p.saveRecord()
	p.removeClusters(func(id string) bool { return p.inUse(id) || p.awaitsHalt(id) })
	if !p.recordSettled() {
		return
	}
	if p.observed.Unclaimed {
		p.act(Claim{})
	}
	for _, run := range p.allRuns() {
		p.repair(run)
	}
	if p.app.DeletionTimestamp == nil {
		p.resize()
		p.route()
		p.furnish()
		p.pruneRevisions()
		p.noteMetadata()
	}
}

func (p *pass) keeps(run *v1beta1.Run) bool { return run.Fence == nil || !run.Fence.RemovingCluster }

func (p *pass) inUse(cluster string) bool {
	return slices.ContainsFunc(p.allRuns(), func(run *v1beta1.Run) bool { return run.Cluster == cluster }) &&
		!slices.ContainsFunc(p.versions(), func(version *pass) bool { return version.condemned(cluster) })
}

func (p *pass) removeClusters(kept func(id string) bool) {
	for _, id := range slices.Sorted(maps.Keys(p.observed.Clusters)) {
		switch cluster := p.observed.Clusters[id]; {
		case kept(id):
		case cluster.JobManagers.Deployment == Live || cluster.TaskManagers.Deployment == Live:
			p.act(RemoveCluster{Cluster: id})
		case cluster.vacated() && cluster.HasService:
			p.act(RemoveService{Cluster: id})
		}
	}
}

// repair puts back what someone has deleted from under a cluster that is in use.
func (p *pass) repair(run *v1beta1.Run) {
	cluster := p.cluster(run)
	if !p.inUse(run.Cluster) || !cluster.deployed() {
		return
	}
	if !cluster.HasService {
		if spec := p.specOf(run); spec != nil {
			p.act(CreateService{p.blueprint(run, spec)})
		}
	}
	if run.Revision == p.hash && !p.invalid && !p.isStored(run.Revision) {
		p.act(StoreRevision{Hash: run.Revision, Number: p.status.RunCount, Spec: p.written})
	}
}

func (p *pass) isStored(hash string) bool {
	return slices.ContainsFunc(p.observed.Revisions, func(stored Revision) bool { return stored.Hash == hash })
}

func (p *pass) pruneRevisions() {
	stored := p.observed.Revisions
	for _, old := range stored[:max(0, len(stored)-revisionsKept)] {
		if old.Hash != p.hash && !p.isRun(old.Hash) {
			p.act(RemoveRevision{Hash: old.Hash})
		}
	}
}

func (p *pass) isRun(revision string) bool {
	return slices.ContainsFunc(p.allRuns(), func(run *v1beta1.Run) bool { return run.Revision == revision })
}

func (p *pass) noteMetadata() {
	if run := p.status.Current; run != nil && p.status.Next == nil && run.Metadata != p.observed.Metadata {
		run.Metadata = p.observed.Metadata
		p.note("MetadataChanged", "Labels or annotations have changed. They reach the pods at the next deploy; change spec.restartNonce to start one")
	}
}
