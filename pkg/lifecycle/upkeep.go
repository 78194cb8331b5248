package lifecycle

import (
	"maps"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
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

// record returns what is to outlive the application. It follows each checkpoint only once a deletion has begun.
func (p *pass) record() Record {
	run := p.status.Current
	if p.app.DeletionTimestamp != nil {
		run = p.newestSubmitted()
	}
	if run == nil {
		return Record{}
	}
	point := run.RestorePoint
	switch {
	case p.app.DeletionTimestamp == nil:
	case run.FinalState != nil:
		point = run.FinalState
	case run.LastCheckpoint != nil:
		point = run.LastCheckpoint
	}
	return Record{Path: point.Path, Source: point.Source, Final: point == run.FinalState, CheckpointDirectory: run.CheckpointDirectory}
}

func (p *pass) saveRecord() {
	if record := p.record(); p.observed.Record == nil || *p.observed.Record != record {
		p.act(SaveRecord{Record: record})
	}
}

// recordSettled reports whether objects can be created. The record is their second owner, unless it cannot be written.
func (p *pass) recordSettled() bool {
	_, failed := p.observed.Failed[SaveRecord{Record: p.record()}.Key()]
	return p.observed.Record != nil || failed
}

// watch says what to poll each cluster for. Where two runs share one, the newer has it.
func (p *pass) watch() {
	p.decision.Watches = map[string]flink.Watch{}
	for _, run := range p.runs() {
		if !p.cluster(run).reachable() || (run.IsFenced() && !p.keeps(run)) {
			continue
		}
		watch := flink.Watch{Pace: p.paceOf(run)}
		if run.Submission != nil {
			watch.JobID = run.JobID
		}
		if p.stopping(run) {
			watch.TriggerID = p.status.Handover.Stop.TriggerID
		}
		p.decision.Watches[run.Cluster] = watch
	}
}

func (p *pass) paceOf(run *v1beta1.Run) flink.Pace {
	switch {
	case p.stopping(run), run.Fence != nil && !run.Fence.Done:
		return flink.Urgent
	case run != p.status.Current, finishedUnexplained(run), p.status.Handover != nil && run.Fence == nil:
		return flink.Active
	case run.Fence == nil && !p.waiting.ready && p.status.Phase == v1beta1.PhaseRunning && p.waiting.reason != "":
		return flink.Active
	}
	return flink.AtRest
}
