package lifecycle

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const foreignRemedy = "The job is left as it is. To remove it all the same, set spec.deleteMode to None and delete the resource"

// leftAlone handles a status that this operator did not write. Acting on it could start a second job, or an empty one.
func (p *pass) leftAlone() bool {
	status := p.status
	var cause string
	writable := false
	switch {
	case p.app.StatusError != "":
		cause = "The status cannot be decoded: " + flink.Shorten(p.app.StatusError)
	case status.Phase != v1beta1.PhaseNew && status.PhaseSince == nil:
		cause, writable = "Another operator wrote the status", true
	case status.RunCount == 0 && len(p.observed.Clusters) > 0:
		cause, writable = "The application has a cluster, but its status does not name it", true
	case !isCoherent(status) || (status.Phase == v1beta1.PhaseDeleting && p.app.DeletionTimestamp == nil):
		cause = "The status was edited, or written by a newer operator"
	default:
		return false
	}

	if p.app.DeletionTimestamp != nil && (p.app.Spec.DeleteMode == v1beta1.DeleteModeNone || !p.podsRemain()) {
		p.act(Release{Clear: p.clearing()})
		return true
	}
	p.stall(v1beta1.ReasonForeignStatus, "%s. %s", cause, foreignRemedy)
	if !writable {
		p.warn(string(p.waiting.reason), "%s", p.waiting.message)
		return true
	}
	// status.reason is the other operator's.
	reason := status.Reason
	if ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady); ready != nil {
		status.Reason = ready.Reason
	}
	p.reportConditions()
	status.Reason, p.decision.Status = reason, status
	return true
}

// Panicked returns the status, or nil if it has to stay, and the event that tell of a panic over an application.
func Panicked(app *v1beta1.FlinkApplication, cause any, now time.Time) (*v1beta1.FlinkApplicationStatus, Event) {
	p := &pass{app: app, status: app.Status.DeepCopy(), now: now}
	p.stall(v1beta1.ReasonInternalError, "The operator has a bug, and leaves this application as it is; report it with the log: %s", flink.Shorten(fmt.Sprint(cause)))
	event := Event{Warning: true, Reason: string(p.waiting.reason), Message: p.waiting.message}
	if app.StatusError != "" {
		return nil, event
	}
	p.reportConditions()
	return p.status, event
}

// isCoherent reports whether a status has the shape that the phases rely on.
func isCoherent(status *v1beta1.FlinkApplicationStatus) bool {
	for _, run := range []*v1beta1.Run{status.Current, status.Abandoned, status.Next} {
		if run != nil && ((run.Submission == nil && run != status.Next) || (run.Submission != nil && run.RestorePoint == nil)) {
			return false
		}
	}
	switch status.Phase {
	case v1beta1.PhaseNew, v1beta1.PhaseDeployFailed:
		return status.Next == nil && status.Handover == nil
	case v1beta1.PhaseRunning, v1beta1.PhaseCompleted, v1beta1.PhaseFailed:
		return status.Next == nil && status.Handover == nil && status.Current != nil
	case v1beta1.PhaseDeleting:
		return status.Handover != nil
	case v1beta1.PhaseSavepointing, v1beta1.PhaseCancelling, v1beta1.PhaseRecovering, v1beta1.PhaseRollingBackJob:
		return status.Next != nil && status.Handover != nil && status.Current != nil
	}
	return phaseNamed(status.Phase) != nil && status.Next != nil && status.Handover != nil
}
