package lifecycle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// confirmationGrace is how long a newer spec waits for a job that has shown no fault. Once that job is
// confirmed it is replaced with seconds of downtime; fencing it at once would cost a cluster's start.
const confirmationGrace = 30 * time.Second

// steer keeps the handover aimed at the revision that should run, and begins or ends one as needed.
func (p *pass) steer() {
	status := p.status
	if p.app.DeletionTimestamp != nil {
		if status.Phase != v1beta1.PhaseDeleting {
			p.beginDeletion()
		}
		return
	}
	if p.newer == nil {
		if p.beginTeardown() {
			return
		}
		p.heedForceRollback()
	}

	next := status.Next
	switch {
	case p.suspended() && status.Current != nil && status.Current.Session:
		p.suspendSession()
	case p.suspended():
		p.steerToSuspension()
	case next == nil:
		p.aimAt(p.wanted())
	case status.Handover.Stop != nil:
		// Until the stop is resolved, nobody knows whether the old job still runs.
	case p.suspending(), !p.isWanted(next) && !p.outlastsInvalidSpec(next) && !p.nearlyConfirmed(next), p.restartWithdrawn(next):
		p.aimAt(p.wanted())
	case next.Submission != nil:
	case next.Created && (!p.cluster(next).deployed() || p.condemned(next.Cluster)):
		p.retry(v1beta1.ReasonJobLost, "A Deployment of cluster %s was removed", next.Cluster)
	case (!p.sharesCluster() || status.Current.Fence != nil) && p.frozen(next):
		p.retry(v1beta1.ReasonJobLost, "The JobManager of cluster %s %s", next.Cluster, frozenCause)
	case p.forking() && status.Abandoned == nil && p.older != nil && p.older.downForGood():
		// There is no job left to run beside.
		p.rejoin()
	case status.Handover.Cause == v1beta1.CauseUpdate && p.forks():
		p.aimAt(next.Revision)
	}
}

func (p *pass) heedForceRollback() {
	switch status, last := p.status, p.predecessor(); {
	case p.invalid:
	case p.runsSpec(last):
		status.Failure, status.FailedDeployHash = nil, ""
	case p.spec.ForceRollback && status.Failure == nil && status.TeardownHash == "":
		p.refuseSpec(v1beta1.ReasonForceRollback, "spec.forceRollback is set, so the spec is not deployed; clear it to deploy")
	}
}

// wanted returns the revision that should run, or nothing if none can.
func (p *pass) wanted() string {
	status := p.status
	switch {
	case p.forking() && p.runsSpec(p.predecessor()):
	case !p.held():
		return p.hash
	case status.Current != nil:
		return status.Current.Revision
	}
	return ""
}

// held reports whether this version is not to follow the spec. An update waits for a teardown, so that it has a colour to take.
func (p *pass) held() bool {
	status := p.status
	return p.newer != nil || status.Failure != nil || status.TeardownHash != "" || (p.tearingDown() && status.Next == nil)
}

// outlastsInvalidSpec keeps a typo from undoing a handover. A first deploy has none to undo, and its savepointPath is no longer known.
func (p *pass) outlastsInvalidSpec(next *v1beta1.Run) bool {
	return p.invalid && !p.spec.ForceRollback && (p.predecessor() != nil || next.Submission != nil)
}

func (p *pass) nearlyConfirmed(next *v1beta1.Run) bool {
	if next.Submission == nil || next.Fence != nil {
		return false
	}
	if p.unpolled(next) {
		// It may have been confirmed while the operator was down.
		return true
	}
	goingBack := p.status.Failure != nil || (p.runsSpec(p.predecessor()) && p.canGoBack())
	failures := p.jobView(next).Failures
	return !goingBack && (failures == nil || failures.Count == 0) && !p.reached(next.Submission.At.Add(confirmationGrace))
}

// aimAt replaces the handover by one towards a revision, or by rest if that needs no new job.
func (p *pass) aimAt(hash string) {
	status, current, before := p.status, p.status.Current, p.status.Handover
	if p.suspending() {
		status.Handover = nil
	}
	rewind := p.wantedRewind()
	p.dropNext()
	if hash == "" && p.forking() {
		p.abandonFork()
		return
	}
	if hash == "" || (current != nil && current.Revision == hash && rewind == nil && !p.needsRecovery(current)) {
		status.Handover = nil
		if phase := p.restingPhase(); phase != status.Phase {
			p.enter(phase)
		}
		return
	}
	cause := v1beta1.CauseRecovery
	switch {
	case p.predecessor() == nil:
		cause = v1beta1.CauseFirstDeploy
	case current == nil || current.Revision != hash || rewind != nil:
		cause = v1beta1.CauseUpdate
	case status.Phase == v1beta1.PhaseSuspended:
		cause = v1beta1.CauseResume
	case before != nil && before.Cause == v1beta1.CauseUpdate:
		cause = v1beta1.CauseRollback
	}
	if cause == v1beta1.CauseUpdate && p.forks() {
		p.beginFork()
	}
	p.fenceDormant()
	status.Handover = &v1beta1.Handover{Cause: cause}
	p.beginRun(hash, rewind)
}

func (p *pass) needsRecovery(run *v1beta1.Run) bool {
	if p.restarts(run) {
		return p.reached(restartTime(run))
	}
	return run.Fence != nil && run.Ended == nil && !p.endUnexplained(run)
}

func (p *pass) restingPhase() v1beta1.Phase {
	switch current := p.status.Current; {
	case p.status.Failure != nil:
		return v1beta1.PhaseDeployFailed
	case current.Ended == nil && p.status.Established != nil:
		return v1beta1.PhaseDualRunning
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

func (p *pass) beginRun(hash string, rewind *v1beta1.RestoreFrom) {
	status := p.status
	status.RunCount++
	run := &v1beta1.Run{Revision: hash, Cluster: p.newID("cluster", 0)[:8], Colour: p.nextColour(), JobID: p.newID("job", 0), Metadata: p.observed.Metadata}
	if last := status.Current; (last == nil && p.spec.IsSession()) || (last != nil && last.Session) {
		run.Session, run.JobID = true, ""
	}
	status.Next, status.Handover.Savepoint, status.Handover.Fork, run.Rewind = run, nil, nil, rewind
	if old := status.Current; old != nil && old.Ended != nil && !p.canGoBack() {
		run.Restarts = restartsInARow(old) + 1
	}
	if last := p.predecessor(); last != nil && last.Revision == hash {
		run.JarSHA256, run.Plan = last.JarSHA256, last.Plan.DeepCopy()
		if rewind == nil && checkpointingUntold(run) {
			run.Plan = cmp.Or(planShownBy(last), run.Plan)
		}
	}
	shared := false
	switch {
	case p.suspending():
		p.enter(v1beta1.PhaseUpdating)
		p.note("Suspending", "Suspending job %s", status.Current.JobID)
		return
	case status.Handover.Cause == v1beta1.CauseFirstDeploy:
		p.enter(v1beta1.PhaseUpdating)
	case status.Handover.Cause == v1beta1.CauseRollback:
		p.enter(v1beta1.PhaseRollingBackJob)
		shared = p.canRunAgain(status.Current)
	case p.scalesInPlace():
		p.enter(v1beta1.PhaseRescaling)
		p.note("ClusterScaleUp", "Rescaling on cluster %s to a parallelism of %d", status.Current.Cluster, p.spec.Parallelism)
		shared = true
	default:
		p.enter(v1beta1.PhaseUpdating)
	}
	if old := status.Current; shared {
		run.Cluster, run.Colour, run.Metadata, run.Created = old.Cluster, old.Colour, old.Metadata, true
		return
	}
	p.note("CreatingCluster", "Creating cluster %s for revision %s (%s)", run.Cluster, hash, status.Handover.Cause)
}

// canRunAgain reports whether a fenced run's cluster can take another job, which spares a rollback a cluster's start.
// With high availability it cannot: a new leader might revive the old job beside the new one.
func (p *pass) canRunAgain(run *v1beta1.Run) bool {
	return cannotWrite(run) && p.keeps(run) && !run.Submission.HighAvailability && p.hostIntact(run) && !p.endUnexplained(run) && p.status.Handover.FailedRuns == 0 &&
		(p.status.Abandoned == nil || p.status.Abandoned.Cluster != run.Cluster)
}

// newID returns 32 hexadecimal digits that no other run, attempt or application has.
func (p *pass) newID(kind string, attempt int32) string {
	// The count of runs goes back with a restore of etcd, and at each adoption.
	sum := sha256.Sum256(fmt.Appendf(nil, "%s/%d/%s/%d/%d", p.app.UID, p.status.RunCount, kind, attempt, p.now.Unix()))
	return hex.EncodeToString(sum[:16])
}
