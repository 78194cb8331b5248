package lifecycle

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// relearnLimit is the time that a new operator has to find the cause of a stall again.
const relearnLimit = time.Minute

// keepStalled carries a stall over a restart of the operator, whose deadlines begin anew and which has yet to ask Flink.
func (p *pass) keepStalled() {
	before := &p.app.Status
	stalled := meta.FindStatusCondition(before.Conditions, v1beta1.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue || stalled.LastTransitionTime.After(p.policy.Started) || stalled.ObservedGeneration != p.app.Generation ||
		p.waiting.reason == "" || p.waiting.ready || p.waiting.stalled || p.hasProgressed() {
		return
	}
	switch {
	case string(p.waiting.reason) == stalled.Reason, !p.waiting.trouble && !p.expired(p.policy.Started, relearnLimit):
		p.waiting = waiting{}
	case !p.expired(p.policy.Started, max(p.policy.MaxErrDuration, p.policy.TaskTimeout)):
		p.waiting.stalled = true
	}
}

// hasProgressed reports whether this Step has changed a phase, or brought a run any further.
func (p *pass) hasProgressed() bool {
	before := &pass{status: &p.app.Status}
	alike := func(a, b *v1beta1.Run) bool {
		return a.JobID == b.JobID && a.Created == b.Created && a.Seen == b.Seen && (a.Submission == nil) == (b.Submission == nil) && a.IsFenced() == b.IsFenced()
	}
	return p.status.Phase != before.status.Phase || !p.status.PhaseSince.Equal(before.status.PhaseSince) || !slices.EqualFunc(before.allRuns(), p.allRuns(), alike)
}
