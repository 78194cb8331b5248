package lifecycle

import (
	"k8s.io/apimachinery/pkg/labels"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// Operators with different Leases do not see each other. So status names its writer, and works as a lease on one application.

// renewalPeriod is the longest time between two writes of status during a handover, which may otherwise wait in silence.
const renewalPeriod = rivalSilence / 2

// yieldsToRival reports whether another installation has written the status too recently to be taken for gone.
func (p *pass) yieldsToRival() bool {
	status := p.status
	if status.Operator == "" || status.Operator == p.policy.Installation || status.LastUpdatedAt == nil || p.reached(status.LastUpdatedAt.Add(rivalSilence)) {
		return false
	}
	if selector, err := labels.Parse(status.OperatorSelector); err == nil && !selector.Matches(labels.Set(p.app.Labels)) {
		return false
	}
	p.decision.Rival = status.Operator
	return true
}

// renewalDue reports whether status has to be written though nothing else in it has changed.
func (p *pass) renewalDue() bool {
	before := &p.app.Status
	busy := before.Handover != nil || (before.Established != nil && before.Established.Handover != nil)
	// Two operators may want different objects, and would undo each other's changes without end.
	if before.Operator != "" && before.Operator != p.policy.Installation && len(p.decision.Actions)+len(p.decision.Calls) > 0 {
		return true
	}
	if !busy || before.LastUpdatedAt == nil || p.waiting.reason == v1beta1.ReasonDeleted {
		return false
	}
	return before.Operator != p.policy.Installation || p.reached(before.LastUpdatedAt.Add(renewalPeriod))
}
