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
	p.removeClusters(func(id string) bool {
		return slices.ContainsFunc(p.runs(), func(run *v1beta1.Run) bool { return run.Cluster == id && p.keeps(run) })
	})
	if !p.recordSettled() {
		return
	}
	for _, run := range p.runs() {
		p.repair(run)
	}
	if p.app.DeletionTimestamp == nil {
		p.route()
		p.pruneRevisions()
		p.noteMetadata()
	}
}

func (p *pass) keeps(run *v1beta1.Run) bool { return run.Fence == nil || !run.Fence.RemovingCluster }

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
	if !p.keeps(run) || !cluster.deployed() {
		return
	}
	if !cluster.HasService {
		if spec := p.specOf(run); spec != nil {
			p.act(CreateService{Cluster: run.Cluster, Spec: spec})
		}
	}
	if run.Revision == p.hash && !p.invalid && !p.isStored(run.Revision) {
		p.act(StoreRevision{Hash: run.Revision, Number: p.status.RunCount, Spec: &p.app.Spec})
	}
}

func (p *pass) route() {
	run := p.shownRun()
	if run == nil || !run.Created || p.observed.RoutedTo == run.Cluster || p.observed.Namesake != "" {
		return
	}
	if spec := p.specOf(run); spec != nil {
		p.act(Route{Cluster: run.Cluster, Spec: spec})
	}
}

func (p *pass) isStored(hash string) bool {
	return slices.ContainsFunc(p.observed.Revisions, func(stored Revision) bool { return stored.Hash == hash })
}

func (p *pass) pruneRevisions() {
	stored := p.observed.Revisions
	for _, old := range stored[:max(0, len(stored)-revisionsKept)] {
		if old.Hash != p.hash && !slices.ContainsFunc(p.runs(), func(run *v1beta1.Run) bool { return run.Revision == old.Hash }) {
			p.act(RemoveRevision{Hash: old.Hash})
		}
	}
}

func (p *pass) noteMetadata() {
	if run := p.status.Current; run != nil && p.status.Next == nil && run.Metadata != p.observed.Metadata {
		run.Metadata = p.observed.Metadata
		p.note("MetadataChanged", "Labels or annotations have changed. They reach the pods at the next deploy; change spec.restartNonce to start one")
	}
}
