package report

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	// relearnLimit is the time that a new operator has to find the cause of a stall again.
	relearnLimit       = time.Minute
	foreignMessageLife = 5 * time.Second
)

// SetConditions turns the situation into the conditions Ready, Reconciling and Stalled, and warns of new trouble.
func (s Steps) SetConditions() {
	status, situation := s.status, s.Situation
	if situation.Reason == "" {
		for i := range status.Conditions {
			status.Conditions[i].ObservedGeneration = s.App.Generation
		}
		return
	}
	wasStalled := meta.IsStatusConditionTrue(status.Conditions, v1beta1.ConditionStalled)
	warned := status.Handover != nil && status.Handover.LastFailure != nil && status.Handover.LastFailure.Reason == situation.Reason
	if situation.Trouble && ((string(situation.Reason) != status.Reason && !warned) || (situation.Stalled && !wasStalled)) {
		s.Warn(string(situation.Reason), "%s", situation.Message)
	}
	status.Reason = string(situation.Reason)
	set := func(kind string, holds bool) {
		condition := s.newCondition(kind, situation.Reason)
		if holds {
			condition.Status = metav1.ConditionTrue
		}
		if holds || kind == v1beta1.ConditionReady {
			condition.Message = situation.Message
		}
		meta.SetStatusCondition(&status.Conditions, condition)
	}
	set(v1beta1.ConditionReady, situation.Ready)
	set(v1beta1.ConditionReconciling, !situation.Ready && !situation.Stalled)
	set(v1beta1.ConditionStalled, situation.Stalled)
}

// SetForeignConditions does the same for a status that is not this operator's, and reports whether it has.
// Such a status names no writer, so two operators that see different things would overwrite each other without end. The last message stands for a while.
func (s Steps) SetForeignConditions() bool {
	status, reason, said := s.status, s.status.Reason, ""
	if ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady); ready != nil {
		if ready.Message != s.Situation.Message && !s.Reached(ready.LastTransitionTime.Add(foreignMessageLife)) {
			return false
		}
		status.Reason, said = ready.Reason, ready.Message
	}
	s.SetConditions()
	if ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady); ready != nil && ready.Message != said {
		ready.LastTransitionTime = s.Stamp()
	}
	// status.reason stays the other operator's.
	status.Reason = reason
	return true
}

func (s Steps) newCondition(kind string, reason v1beta1.Reason) metav1.Condition {
	return metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: string(reason), ObservedGeneration: s.App.Generation, LastTransitionTime: s.Stamp()}
}

// keepStalled carries a stall over a restart of the operator, whose deadlines begin anew and which has yet to ask Flink.
func (s Steps) keepStalled() {
	stalled, now := meta.FindStatusCondition(s.App.Status.Conditions, v1beta1.ConditionStalled), &s.Situation
	if stalled == nil || stalled.Status != metav1.ConditionTrue || stalled.LastTransitionTime.After(s.Policy.Started) || stalled.ObservedGeneration != s.App.Generation ||
		now.Reason == "" || now.Ready || now.Stalled || hasProgressed(&s.App.Status, s.status) {
		return
	}
	switch {
	case string(now.Reason) == stalled.Reason, !now.Trouble && !s.Expired(s.Policy.Started, relearnLimit):
		*now = model.Situation{}
	case !s.Expired(s.Policy.Started, max(s.Policy.MaxErrDuration, s.Policy.TaskTimeout)):
		now.Stalled = true
	}
}

// hasProgressed reports whether the phase has changed, or a run has got any further.
func hasProgressed(before, after *v1beta1.FlinkApplicationStatus) bool {
	alike := func(a, b *v1beta1.Run) bool {
		return a.JobID == b.JobID && a.Created == b.Created && a.Seen == b.Seen && (a.Submission == nil) == (b.Submission == nil) && a.IsFenced() == b.IsFenced()
	}
	return after.Phase != before.Phase || !after.PhaseSince.Equal(before.PhaseSince) || !slices.EqualFunc(before.AllRuns(), after.AllRuns(), alike)
}

// Stalled returns an application's stored status with conditions that tell of a stall, and nothing else changed.
func Stalled(app *v1beta1.FlinkApplication, reason v1beta1.Reason, message string, now time.Time) *v1beta1.FlinkApplicationStatus {
	status := app.Status.DeepCopy()
	scope := model.NewScope(&model.Inputs{App: app, Now: now}, status, &model.Decision{})
	scope.Situation = model.Stall(reason, "%s", message).Situation
	New(scope, status).SetConditions()
	return status
}
