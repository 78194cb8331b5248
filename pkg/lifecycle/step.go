// Package lifecycle is the state machine of a FlinkApplication. It is pure: no I/O, no clock and no logger.
//
// First deploy, update, recovery, rollback, rewind, suspension and deletion are one routine, the handover: prepare a cluster,
// stop the old job, fence it, choose state, submit and confirm. Each step is written once, as a method
// that reports whether it is done and otherwise says what it waits for. The phases are lists of steps.
package lifecycle

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// maxRounds is far more phases than one Step can pass through.
const maxRounds = 16

// Step decides what follows from an application and what is observed of it. It changes neither.
func Step(app *v1beta1.FlinkApplication, observed Observed, policy Policy, now time.Time) Decision {
	p := &pass{app: app, status: app.Status.DeepCopy(), observed: observed, policy: policy, now: now, decision: &Decision{}}
	p.readSpec()
	if p.yieldsToRival() || p.leftAlone() || !p.reviewAdoption() {
		return *p.decision
	}
	p.reviewSpec()
	for round := 0; round == 0 || p.moved; round++ {
		if round == maxRounds {
			panic(fmt.Sprintf("the state machine does not settle in phase %q", p.status.Phase))
		}
		p.moved, p.waiting, p.decision.Calls, p.decision.Actions = false, waiting{}, nil, nil
		p.resolveSavepoint()
		p.advanceEstablished()
		p.advance()
	}
	p.beginSavepoint()
	p.measureSavepoints()
	p.retain()
	p.tendStorage()
	p.noteStrangers()
	p.noteOutOfMemory()
	p.upkeep()
	p.noteTurns()
	p.decision.JobIsDown = slices.ContainsFunc(p.versions(), (*pass).jobIsDown)
	p.report()
	return *p.decision
}

func (p *pass) advance() {
	p.track()
	p.steer()
	// A session cluster's suspension waits in the phase that it has.
	if !p.moved && p.waiting.reason != v1beta1.ReasonWaitingForJobs {
		p.runPhase()
	}
	for _, run := range p.runs() {
		p.rememberStop(run)
	}
}

// pass is one Step in progress.
type pass struct {
	app      *v1beta1.FlinkApplication
	observed Observed
	policy   Policy
	now      time.Time

	// spec is the live spec with its defaults. Options are read from it; a run's job and cluster come from specOf.
	spec *v1beta1.FlinkApplicationSpec
	// written is the same without defaults.
	written *v1beta1.FlinkApplicationSpec
	hash    string
	invalid bool

	status   *v1beta1.FlinkApplicationStatus
	decision *Decision
	waiting  waiting
	// moved asks for another round, since the phase or a run has changed.
	moved bool

	// With two BlueGreen versions there is a pass for each. Each points to the other, and has the other pointer nil.
	older, newer *pass
	// woundUp says that a deletion has nothing more to do for this version's job.
	woundUp bool
}

// waiting is what the conditions will say. The zero value leaves them as they are.
type waiting struct {
	reason  v1beta1.Reason
	message string
	ready   bool
	// trouble is something wrong, as opposed to an ordinary wait.
	trouble bool
	// patient is a wait that no other revision would be spared, so that the phase's deadline only stalls it.
	patient bool
	// queued is a patient wait for a turn. Those who have one are bounded, so it needs no deadline of its own.
	queued  bool
	stalled bool
}

// wait, trouble and stall return false, so that a step can end with them.
func (p *pass) wait(reason v1beta1.Reason, format string, args ...any) bool {
	p.waiting = waiting{reason: reason, message: fmt.Sprintf(format, args...)}
	return false
}

func (p *pass) waitPatiently(reason v1beta1.Reason, format string, args ...any) bool {
	p.waiting = waiting{reason: reason, message: fmt.Sprintf(format, args...), patient: true}
	return false
}

func (p *pass) trouble(reason v1beta1.Reason, format string, args ...any) bool {
	p.waiting = waiting{reason: reason, message: fmt.Sprintf(format, args...), trouble: true}
	return false
}

func (p *pass) stall(reason v1beta1.Reason, format string, args ...any) bool {
	p.waiting = waiting{reason: reason, message: fmt.Sprintf(format, args...), trouble: true, stalled: true}
	return false
}

func (p *pass) enter(phase v1beta1.Phase) {
	p.status.Phase, p.status.PhaseSince, p.moved = phase, new(p.stamp()), true
}

// stamp is the present as status will store it.
func (p *pass) stamp() metav1.Time { return *stored(p.now) }

// reached reports whether a moment has come, and otherwise asks to be woken at it.
func (p *pass) reached(moment time.Time) bool {
	if !p.now.Before(moment) {
		return true
	}
	if wake := &p.decision.WakeAt; wake.IsZero() || moment.Before(*wake) {
		*wake = moment
	}
	return false
}

// expired reports whether a wait has used up its time. An outage of the operator does not count.
func (p *pass) expired(since time.Time, limit time.Duration) bool {
	return p.reached(later(since, p.policy.Started).Add(limit))
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func (p *pass) act(action Action) {
	if !slices.ContainsFunc(p.decision.Actions, func(other Action) bool { return other.Key() == action.Key() }) {
		p.decision.Actions = append(p.decision.Actions, action)
	}
}

// note and warn emit an event. They go with a change of status, which keeps them from repeating.
func (p *pass) note(reason, format string, args ...any) {
	p.decision.Events = append(p.decision.Events, Event{Reason: reason, Message: fmt.Sprintf(format, args...) + p.versionSuffix()})
}

func (p *pass) warn(reason, format string, args ...any) {
	p.decision.Events = append(p.decision.Events, Event{Warning: true, Reason: reason, Message: fmt.Sprintf(format, args...) + p.versionSuffix()})
}

func (p *pass) cluster(run *v1beta1.Run) Cluster { return p.observed.Clusters[run.Cluster] }

// runs returns the runs in status, oldest first.
func (p *pass) runs() []*v1beta1.Run {
	runs := []*v1beta1.Run{p.status.Current, p.status.Abandoned, p.status.Next}
	return slices.DeleteFunc(runs, func(run *v1beta1.Run) bool { return run == nil })
}

// specOf returns the spec that a run was made from, with its defaults, or nil if it is no longer stored.
func (p *pass) specOf(run *v1beta1.Run) *v1beta1.FlinkApplicationSpec {
	if run.Revision == p.hash && !p.invalid {
		return p.spec
	}
	if spec := p.storedSpec(run); spec != nil {
		return spec.WithDefaults()
	}
	return nil
}

func (p *pass) storedSpec(run *v1beta1.Run) *v1beta1.FlinkApplicationSpec {
	for _, stored := range p.observed.Revisions {
		if stored.Hash == run.Revision {
			return stored.Spec()
		}
	}
	return nil
}
