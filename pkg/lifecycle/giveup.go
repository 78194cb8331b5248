package lifecycle

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const (
	// quickRetries is how many runs are replaced without a pause, and before an update is given up.
	quickRetries = 2
	retryPause   = 10 * time.Second
)

// giveUpEvents holds the reasons under which Lyft's operator tells of a phase that it gives up.
var giveUpEvents = map[v1beta1.Phase]string{
	v1beta1.PhaseUpdating:        "ClusterCreationFailed",
	v1beta1.PhaseClusterStarting: "ClusterCreationFailed",
	v1beta1.PhaseRescaling:       "ClusterScaleUpFailed",
	v1beta1.PhaseRecovering:      "RecoveryFailed",
	v1beta1.PhaseSubmittingJob:   "JobSubmissionFailed",
}

// canGoBack reports whether giving up the next run leads to another revision, or to other state.
func (p *pass) canGoBack() bool {
	return p.predecessor() != nil && (p.predecessor().Revision != p.status.Next.Revision || p.status.Next.Rewind != nil)
}

// giveUpOrStall handles a fault that may heal by itself.
func (p *pass) giveUpOrStall(reason v1beta1.Reason, format string, args ...any) {
	if p.canGoBack() {
		p.giveUp(reason, format, args...)
	} else {
		p.stall(reason, format, args...)
	}
}

// giveUp handles a fault that only another spec can end. The revision that last ran is never given up.
// Like retry, it returns false.
func (p *pass) giveUp(reason v1beta1.Reason, format string, args ...any) bool {
	next := p.status.Next
	switch {
	case next.Submission != nil && !next.Submission.AllowNonRestoredState && p.spec.AllowNonRestoredState && p.status.Handover.FailedRuns < quickRetries:
		// That edit may be the remedy, and has not been tried.
		return p.retry(reason, format, args...)
	case p.status.Current == nil || p.canGoBack():
		if next.Revision == p.hash && !p.invalid && (p.held() || p.isWanted(next)) {
			if event := giveUpEvents[p.status.Phase]; event != "" {
				p.warn(event, format, args...)
			}
			p.refuseSpec(reason, fmt.Sprintf(format, args...))
		}
		p.aimAt(p.wanted())
		return false
	case next.Submission != nil:
		return p.retry(reason, format, args...)
	}
	return p.stall(reason, format, args...)
}

// retry replaces the next run, which has come to grief, by another of the same revision.
func (p *pass) retry(reason v1beta1.Reason, format string, args ...any) bool {
	handover, failed := p.status.Handover, p.status.Next
	if handover.FailedRuns >= quickRetries && p.canGoBack() {
		return p.giveUp(reason, format, args...)
	}
	handover.FailedRuns++
	handover.LastFailure = &v1beta1.Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
	if beyond := handover.FailedRuns - quickRetries; beyond > 0 {
		handover.RetryAt = p.after(doubled(retryPause, beyond, p.policy.MaxErrDuration))
	}
	event := "JobSubmissionFailed"
	if handover.Cause == v1beta1.CauseRollback {
		event = "RollbackFailed"
	}
	p.warn(event, "%s. Trying again on a new cluster", handover.LastFailure.Message)
	p.dropNext()
	p.beginRun(failed.Revision, failed.Rewind)
	p.status.Next.Changelog = failed.Changelog
	return false
}

func (p *pass) after(pause time.Duration) *metav1.Time {
	return stored(p.now.Add(pause))
}

// paused reports whether the handover is waiting to try again.
func (p *pass) paused() bool {
	retryAt := p.status.Handover.RetryAt
	return retryAt != nil && !p.reached(retryAt.Time)
}
