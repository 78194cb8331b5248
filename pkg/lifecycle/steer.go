package lifecycle

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// confirmationGrace is how long a newer spec waits for a job that has shown no fault. Once that job is
// confirmed it is replaced with seconds of downtime; fencing it at once would cost a cluster's start.
const confirmationGrace = 30 * time.Second

// reviewSpec keeps status.failure true of the live spec.
func (p *pass) reviewSpec() {
	status, review := p.status, p.observed.Review
	p.invalid = review.objection != ""
	if status.Failure != nil && status.FailedDeployHash != review.attempt {
		status.Failure, status.FailedDeployHash = nil, ""
	}
	switch {
	case p.app.DeletionTimestamp != nil:
	case p.invalid:
		p.refuseSpec(v1beta1.ReasonInvalidSpec, review.objection)
		// A spec that is refused does not get to drop the state of a handover that goes on.
		p.spec.SavepointDisabled, p.spec.FallbackWithoutState = false, false
	case status.Failure != nil && status.Failure.Reason == v1beta1.ReasonInvalidSpec:
		// A newer operator accepts what an older one refused.
		status.Failure, status.FailedDeployHash = nil, ""
	}
}

func (p *pass) refuseSpec(reason v1beta1.Reason, message string) {
	status, failure := p.status, v1beta1.Failure{Reason: reason, Message: message}
	if status.Failure == nil || *status.Failure != failure {
		p.warn("DeployFailed", "%s: %s", reason, message)
	}
	status.Failure, status.FailedDeployHash, status.RollbackHash = &failure, p.observed.Review.attempt, status.DeployHash
}

// steer keeps the handover aimed at the revision that should run, and begins or ends one as needed.
func (p *pass) steer() {
	status := p.status
	if p.app.DeletionTimestamp != nil {
		if status.Phase != v1beta1.PhaseDeleting {
			p.beginDeletion()
		}
		return
	}
	switch live := status.Current != nil && status.Current.Revision == p.hash; {
	case p.invalid:
	case live:
		status.Failure, status.FailedDeployHash = nil, ""
	case p.spec.ForceRollback && status.Failure == nil:
		p.refuseSpec(v1beta1.ReasonForceRollback, "spec.forceRollback is set, so the spec is not deployed; clear it to deploy")
	}

	next := status.Next
	switch {
	case next == nil:
		p.aimAt(p.wanted())
	case status.Handover.Stop != nil:
		// Until the stop is resolved, nobody knows whether the old job still runs.
	case next.Revision != p.wanted() && !p.outlastsInvalidSpec(next) && !p.nearlyConfirmed(next):
		p.aimAt(p.wanted())
	case next.Created && next.Submission == nil && !p.cluster(next).deployed():
		p.retry(v1beta1.ReasonJobLost, "A Deployment of cluster %s was removed", next.Cluster)
	}
}

// wanted returns the revision that should run, or nothing if none can.
func (p *pass) wanted() string {
	switch {
	case p.status.Failure == nil:
		return p.hash
	case p.status.Current != nil:
		return p.status.Current.Revision
	}
	return ""
}

// outlastsInvalidSpec keeps a typo from undoing a handover. A first deploy has none to undo, and its savepointPath is no longer known.
func (p *pass) outlastsInvalidSpec(next *v1beta1.Run) bool {
	return p.invalid && !p.spec.ForceRollback && (p.status.Current != nil || next.Submission != nil)
}

func (p *pass) nearlyConfirmed(next *v1beta1.Run) bool {
	if next.Submission == nil || next.Fence != nil {
		return false
	}
	if p.unpolled(next) {
		// It may have been confirmed while the operator was down.
		return true
	}
	goingBack := p.status.Failure != nil || (p.status.Current != nil && p.status.Current.Revision == p.hash)
	failures := p.jobView(next).Failures
	return !goingBack && (failures == nil || failures.Count == 0) && !p.reached(next.Submission.At.Add(confirmationGrace))
}

// aimAt replaces the handover by one towards a revision, or by rest if that needs no new job.
func (p *pass) aimAt(hash string) {
	status, current, before := p.status, p.status.Current, p.status.Handover
	p.dropNext()
	if hash == "" || (current != nil && current.Revision == hash && !p.needsRecovery(current)) {
		status.Handover = nil
		if phase := p.restingPhase(); phase != status.Phase {
			p.enter(phase)
		}
		return
	}
	cause := v1beta1.CauseRecovery
	switch {
	case current == nil:
		cause = v1beta1.CauseFirstDeploy
	case current.Revision != hash:
		cause = v1beta1.CauseUpdate
	case before != nil && before.Cause == v1beta1.CauseUpdate:
		cause = v1beta1.CauseRollback
	}
	status.Handover = &v1beta1.Handover{Cause: cause}
	p.beginRun(hash)
}

func (p *pass) needsRecovery(run *v1beta1.Run) bool {
	return run.Fence != nil && run.Ended == nil && !p.endUnexplained(run)
}

func (p *pass) restingPhase() v1beta1.Phase {
	switch current := p.status.Current; {
	case p.status.Failure != nil:
		return v1beta1.PhaseDeployFailed
	case current.Ended == nil:
		return v1beta1.PhaseRunning
	case current.Ended.Reason == v1beta1.ReasonJobCompleted:
		return v1beta1.PhaseCompleted
	}
	return v1beta1.PhaseFailed
}

// dropNext gives up the next run. One that was submitted has to be fenced and searched for checkpoints.
func (p *pass) dropNext() {
	next := p.status.Next
	if next == nil {
		return
	}
	if next.Submission != nil {
		p.beginFence(next)
		p.status.Abandoned = next
	}
	p.status.Next, p.moved = nil, true
}

func (p *pass) beginRun(hash string) {
	status := p.status
	status.RunCount++
	run := &v1beta1.Run{Revision: hash, Cluster: p.newID("cluster", 0)[:8], JobID: p.newID("job", 0), Metadata: p.observed.Metadata}
	status.Next = run
	if status.Handover.Cause != v1beta1.CauseRollback {
		p.enter(v1beta1.PhaseUpdating)
	} else {
		p.enter(v1beta1.PhaseRollingBackJob)
		if old := status.Current; p.canRunAgain(old) {
			run.Cluster, run.Created = old.Cluster, true
			return
		}
	}
	p.note("CreatingCluster", "Creating cluster %s for revision %s (%s)", run.Cluster, hash, status.Handover.Cause)
}

// canRunAgain reports whether a fenced run's cluster can take another job, which spares a rollback a cluster's start.
// With high availability it cannot: a new leader might revive the old job beside the new one.
func (p *pass) canRunAgain(run *v1beta1.Run) bool {
	return run.IsFenced() && !run.Submission.HighAvailability && p.hostIntact(run) && !p.endUnexplained(run) && p.status.Handover.FailedRuns == 0 &&
		(p.status.Abandoned == nil || p.status.Abandoned.Cluster != run.Cluster)
}

// newID returns 32 hexadecimal digits that no other run, attempt or application has.
func (p *pass) newID(kind string, attempt int32) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d/%s/%d", p.app.UID, p.status.RunCount, kind, attempt))
	return hex.EncodeToString(sum[:16])
}
