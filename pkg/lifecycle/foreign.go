package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	foreignRemedy = "The job is left as it is. To remove it all the same, set spec.deleteMode to None and delete the resource"
	// rivalSilence is four times the period at which Lyft's operator, by default, refreshes a status.
	rivalSilence = 2 * time.Minute
)

// leftAlone handles a status that this operator did not write, unless it can be adopted. Acting on it could start a second job, or an empty one.
func (p *pass) leftAlone() bool {
	status := p.status
	claimed := slices.ContainsFunc(slices.Collect(maps.Values(p.observed.Clusters)), func(cluster Cluster) bool { return cluster.Claimed })
	blank := status.Phase == v1beta1.PhaseNew && status.RunCount == 0 && len(p.observed.Clusters) > 0
	writable := true
	switch {
	case p.app.StatusError != "":
		writable = p.doubt("The status cannot be decoded: %s", flink.Shorten(p.app.StatusError))
	case blank && claimed:
		p.doubt("The application has a cluster, but its status does not name it")
	case blank || Inherited(status):
		if (!claimed || !p.contested()) && p.adopt() {
			return false
		}
	case !isCoherent(status) || (status.Phase == v1beta1.PhaseDeleting && p.app.DeletionTimestamp == nil):
		writable = p.doubt("The status was edited, or written by a newer operator")
	default:
		return false
	}

	switch {
	case p.app.DeletionTimestamp != nil && (p.app.Spec.DeleteMode == v1beta1.DeleteModeNone || !p.podsRemain()):
		p.decision.Actions = []Action{Release{Clear: p.clearing()}}
	case !writable:
		p.warn(string(p.waiting.reason), "%s", p.waiting.message)
	case p.waiting.trouble || p.reached(p.policy.Started.Add(blipLimit)):
		// status.reason is the other operator's.
		reason := status.Reason
		if ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady); ready != nil {
			status.Reason = ready.Reason
		}
		p.reportConditions()
		status.Reason, p.decision.Status = reason, status
	}
	return true
}

// Inherited reports whether Lyft's operator was the last to write a status.
func Inherited(status *v1beta1.FlinkApplicationStatus) bool {
	return status.Phase != v1beta1.PhaseNew && status.PhaseSince == nil
}

// doubt says why the application is left as it is, and returns false.
func (p *pass) doubt(format string, args ...any) bool {
	return p.stall(v1beta1.ReasonForeignStatus, "%s. %s", fmt.Sprintf(format, args...), foreignRemedy)
}

// contested is for an application that has been this operator's. It reports whether Lyft's may still be at work on it.
func (p *pass) contested() bool {
	written := p.status.LastUpdatedAt
	if written == nil || p.reached(written.Add(rivalSilence)) {
		return false
	}
	p.stall(v1beta1.ReasonTwoOperators,
		"Lyft's operator has overwritten the status, so this one keeps its hands off. Stop one of the two; this one goes on %s after the other's last write", rivalSilence)
	return true
}

// Panicked returns the status, or nil if it has to stay, and the event that tell of a panic over an application.
func Panicked(app *v1beta1.FlinkApplication, cause any, now time.Time) (*v1beta1.FlinkApplicationStatus, Event) {
	p := &pass{app: app, status: app.Status.DeepCopy(), now: now, decision: &Decision{}}
	p.stall(v1beta1.ReasonInternalError, "The operator has a bug, and leaves this application as it is; report it with the log: %s", flink.Shorten(fmt.Sprint(cause)))
	event := Event{Warning: true, Reason: string(p.waiting.reason), Message: p.waiting.message}
	if app.StatusError != "" {
		return nil, event
	}
	p.reportConditions()
	return p.status, event
}

// Refused returns the least status that tells why an application is not deployed.
func Refused(app *v1beta1.FlinkApplication, cause string, now time.Time) *v1beta1.FlinkApplicationStatus {
	p := &pass{app: app, status: app.Status.DeepCopy(), now: now, decision: &Decision{}}
	p.stall(v1beta1.ReasonInvalidSpec, "%s", cause)
	p.reportConditions()
	p.status.ObservedGeneration = app.Generation
	return p.status
}

// isCoherent reports whether a status has the shape that the phases rely on.
func isCoherent(status *v1beta1.FlinkApplicationStatus) bool {
	for _, run := range []*v1beta1.Run{status.Current, status.Abandoned, status.Next} {
		if run != nil && ((run.Submission == nil && run != status.Next && !run.Session) || (run.Submission != nil && run.RestorePoint == nil)) {
			return false
		}
	}
	older := status.Established
	if older != nil && (older.Current == nil || (!older.TearingDown && !isCoherent(statusOf(older)))) {
		return false
	}
	switch status.Phase {
	case v1beta1.PhaseNew, v1beta1.PhaseDeployFailed, v1beta1.PhaseSuspended:
		return status.Next == nil && status.Handover == nil
	case v1beta1.PhaseRunning, v1beta1.PhaseDualRunning, v1beta1.PhaseCompleted, v1beta1.PhaseFailed:
		return status.Next == nil && status.Handover == nil && status.Current != nil
	case v1beta1.PhaseDeleting:
		return status.Handover != nil
	case v1beta1.PhaseCancelling, v1beta1.PhaseRescaling:
		return status.Next != nil && status.Handover != nil && status.Current != nil
	case v1beta1.PhaseSavepointing, v1beta1.PhaseRecovering:
		return status.Next != nil && status.Handover != nil && (status.Current != nil || older != nil)
	case v1beta1.PhaseRollingBackJob:
		return status.Handover != nil && ((status.Next != nil && status.Current != nil) || (status.Current == nil && older != nil))
	}
	return phaseNamed(status.Phase) != nil && status.Next != nil && status.Handover != nil
}
