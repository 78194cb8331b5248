package lifecycle

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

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
