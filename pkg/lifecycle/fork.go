package lifecycle

import (
	"fmt"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// forks reports whether an update that begins now leaves the current job running.
func (p *pass) forks() bool {
	status, current := p.status, p.status.Current
	return p.spec.DeploymentMode == v1beta1.DeploymentModeBlueGreen && !p.invalid && status.Established == nil && status.Abandoned == nil &&
		current != nil && current.Fence == nil && current.Ended == nil
}

// forking reports whether a new version is on its way, and has yet to be confirmed.
func (p *pass) forking() bool { return p.status.Established != nil && p.status.Current == nil }

func (p *pass) beginFork() {
	status := p.status
	status.Established = &v1beta1.Version{Phase: v1beta1.PhaseRunning, PhaseSince: new(p.stamp()), Current: status.Current}
	status.Current = nil
}

// abandonFork goes back to the established version alone, once the new job is fenced.
func (p *pass) abandonFork() {
	switch status := p.status; {
	case status.Abandoned == nil:
		p.rejoin()
	case status.Phase != v1beta1.PhaseRollingBackJob:
		status.Handover = &v1beta1.Handover{Cause: v1beta1.CauseRollback}
		p.enter(v1beta1.PhaseRollingBackJob)
	}
}

// downForGood reports whether a version's job has ended, or is lost and does not come back. The new spec may be the remedy.
func (p *pass) downForGood() bool {
	return p.status.Current.Ended != nil || (p.status.Current.Fence != nil && p.waiting.stalled)
}

func (p *pass) rejoin() {
	setVersion(p.status, p.status.Established)
	p.status.Established, p.moved = nil, true
}

// forkBySavepoint takes the state of the established job, and leaves that running.
func (p *pass) forkBySavepoint() {
	source, handover := p.predecessor(), p.status.Handover
	if source.Fence != nil {
		handover.Savepoint = nil
		p.enter(v1beta1.PhaseClusterStarting)
		return
	}
	if handover.Savepoint == nil {
		if due, over := p.attemptDue(source, p.policy.MaxSavepointRetries); !due {
			if over {
				p.enter(v1beta1.PhaseRecovering)
			}
			return
		}
		// The probe does not search a directory of this name, so the established job never returns from a savepoint that committed nothing.
		directory := below(source.StopDirectory, fmt.Sprint("fork-", p.status.RunCount))
		handover.Savepoint = new(p.newAttempt(source, p.newID("fork", handover.FailedStops), directory))
		p.note("SavepointingJob", "Taking a savepoint of job %s in %s", source.JobID, directory)
	}

	attempt := handover.Savepoint
	switch status := p.stopStatus(source, attempt); status.State {
	case flink.StopCompleted:
		handover.Savepoint, handover.RetryAt = nil, nil
		handover.Fork = &v1beta1.RestorePoint{Path: status.Path, Source: v1beta1.SourceSavepoint, TakenAt: new(p.stamp())}
		p.remember(v1beta1.Savepoint{Path: status.Path, TakenAt: p.stamp(), Duration: took(attempt.Began, p.now), Cause: v1beta1.SavepointUpdate, Revision: source.Revision})
		p.note("SavepointCompleted", "Job %s has left the savepoint %s, and runs on", source.JobID, status.Path)
		p.enter(v1beta1.PhaseSubmittingJob)
		return
	case flink.StopFailed:
		p.failStop(source, status.Cause, false)
	default:
		p.boundAttempt(source, attempt)
		if unheardOf(status) {
			p.ask(source.Cluster, stopKey(attempt), p.savepointCall(source, attempt))
		}
	}
	p.moved = handover.Savepoint == nil
	p.waitPatiently(v1beta1.ReasonTakingSavepoint, "Taking a savepoint of job %s", source.JobID)
}

// forkByCheckpoint follows stateSurvives. If the established job replaces that checkpoint too soon, the update fails and nothing is lost.
func (p *pass) forkByCheckpoint() {
	source, handover := p.predecessor(), p.status.Handover
	if source.Fence != nil {
		p.enter(v1beta1.PhaseClusterStarting)
		return
	}
	if !p.dropsState() {
		point, _ := p.stateAmong(source, nil)
		if found, _ := p.look(source, p.examiner(), p.surveyKey()); found != nil {
			point = restorePointOf(found)
			p.noteDamage(found)
		}
		if point == nil || p.tooOld(point) != "" {
			point = &v1beta1.RestorePoint{Source: v1beta1.SourceFallbackWithoutState}
		}
		handover.Fork = point
	}
	p.enter(v1beta1.PhaseSubmittingJob)
}

// forkPoint returns what the new version starts from, or nil if an edit of the options has left that open again.
func (p *pass) forkPoint() *v1beta1.RestorePoint {
	point := p.status.Handover.Fork
	switch {
	case p.dropsState():
		return &v1beta1.RestorePoint{Source: v1beta1.SourceSavepointDisabled}
	case point == nil:
		p.enter(v1beta1.PhaseClusterStarting)
	case point.Source == v1beta1.SourceFallbackWithoutState && !p.spec.FallbackWithoutState && p.predecessor().RestorePoint.Source != point.Source:
		p.giveUp(v1beta1.ReasonNoRestorePoint, "Job %s has left no state that will do. %s", p.predecessor().JobID, lossRemedy)
	case point.Source == v1beta1.SourceCheckpoint && p.mustBorrow(p.status.Next):
		p.giveUp(v1beta1.ReasonSavepointFailed, "No savepoint of job %s could be had, and with the changelog backend a second version cannot start from a checkpoint "+
			"whose files that job goes on deleting. Correct the savepoints, or use another deploymentMode", p.predecessor().JobID)
	default:
		return point.DeepCopy()
	}
	return nil
}
