package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// Effect is what a spec does to an application's job.
type Effect string

// The effects.
const (
	EffectNone        Effect = "None"
	EffectRefused     Effect = "Refused"
	EffectFirstDeploy Effect = "FirstDeploy"
	EffectRescale     Effect = "Rescale"
	EffectRestart     Effect = "Restart"
	EffectSuspend     Effect = "Suspend"
	EffectLoseState   Effect = "LoseState"
)

// Forecast is what Step will make of a spec if nothing goes wrong.
type Forecast struct {
	Effect Effect `json:"effect"`
	// Summary completes a sentence that begins with the application's name.
	Summary string `json:"summary"`
	// Baseline is the spec of the job that it was compared with, or nil.
	Baseline *v1beta1.FlinkApplicationSpec `json:"-"`
}

// Foresee takes an application with the spec in question and its live status. Of what is observed it needs Revisions and LeftRecord.
func Foresee(app *v1beta1.FlinkApplication, observed Observed) Forecast {
	p := &pass{app: app, status: app.Status.DeepCopy(), observed: observed, decision: &Decision{}}
	p.readSpec()
	switch {
	case app.DeletionTimestamp != nil:
		return foresee(EffectRefused, "is being deleted, so only spec.deleteMode still counts")
	case app.StatusError != "" || Inherited(p.status) || !isCoherent(p.status):
		return foresee(EffectRefused, "has a status that this operator has not written or not adopted yet, so nothing can be told")
	}
	p.reviewSpec()
	p.heedForceRollback()
	forecast := p.withCaveats(p.forecast())
	if last := p.predecessor(); last != nil {
		forecast.Baseline = p.storedSpec(last)
	}
	return forecast
}

func foresee(effect Effect, format string, args ...any) Forecast {
	return Forecast{Effect: effect, Summary: fmt.Sprintf(format, args...)}
}

// wantsForState are the reasons of a stall that spec.fallbackWithoutState ends.
var wantsForState = []v1beta1.Reason{v1beta1.ReasonNoRestorePoint, v1beta1.ReasonSavepointFailed, v1beta1.ReasonStateUnreadable}

func (p *pass) withCaveats(forecast Forecast) Forecast {
	keepsState := forecast.Effect == EffectRestart || forecast.Effect == EffectRescale || forecast.Effect == EffectSuspend
	switch {
	case p.invalid && forecast.Effect == EffectNone:
		return foresee(EffectRefused, "is refused, and its job left alone: %s", p.observed.Review.objection)
	case p.invalid:
		// spec.suspend counts even then.
		return foresee(forecast.Effect, "%s. The rest of the spec is refused: %s", forecast.Summary, p.observed.Review.objection)
	case !keepsState:
		return forecast
	case p.spec.FallbackWithoutState && slices.Contains(wantsForState, v1beta1.Reason(p.app.Status.Reason)):
		return foresee(EffectLoseState, "loses state: none can be had (%s), so spec.fallbackWithoutState lets it go on without", p.app.Status.Reason)
	case p.spec.FallbackWithoutState:
		forecast.Summary += ". spec.fallbackWithoutState lets it go on without state if none can be had"
	}
	if p.spec.AllowNonRestoredState && forecast.Effect != EffectSuspend {
		forecast.Summary += ". spec.allowNonRestoredState drops the state of any operator that the new job lacks"
	}
	return forecast
}

func (p *pass) forecast() Forecast {
	status, last := p.status, p.predecessor()
	// Unlike held, this leaves out a teardown in progress, which only puts an update off.
	asleep, refused := status.Phase == v1beta1.PhaseSuspended, status.Failure != nil || status.TeardownHash != ""
	switch {
	case p.namesVersion():
		return foresee(EffectLoseState, "loses state: version %s is torn down with no savepoint", p.spec.TearDownVersionHash)
	case p.suspended() && (asleep || last == nil):
		return foresee(EffectNone, "stays suspended; any edit takes effect when it resumes")
	case p.suspended() && last.Session:
		return foresee(EffectSuspend, "loses its pods, once no job runs on them")
	case p.suspended():
		return foresee(EffectSuspend, "stops with a savepoint, and its pods are removed")
	case last == nil && !refused:
		return p.forecastFirstDeploy()
	case !refused && !p.runsSpec(last):
		return p.forecastUpdate(last)
	case last != nil && asleep && last.Ended == nil:
		return foresee(EffectRestart, "resumes with its state")
	case p.invalid:
	case last != nil && (p.restarts(last) || (last.Ended == nil && (last.Fence != nil || p.stopping(last)))):
		return foresee(EffectRestart, "starts again with its state, as the revision that last ran")
	case status.Failure != nil:
		return foresee(EffectNone, "changes nothing, since this spec is not deployed: %s", status.Failure.Message)
	case status.TeardownHash != "":
		return foresee(EffectNone, "changes nothing, since the version with this spec was torn down")
	case status.Next != nil:
		return foresee(EffectNone, "gives up the update in progress, and keeps its job")
	}
	return foresee(EffectNone, "changes nothing about its job")
}

func (p *pass) forecastFirstDeploy() Forecast {
	origin, left := p.firstRestorePath(), p.observed.LeftRecord
	switch {
	case p.spec.IsSession():
		return foresee(EffectFirstDeploy, "starts a session cluster")
	case p.rewindAsked():
		origin = p.spec.RestoreFrom.Path
	case left != nil && p.spec.Resumes() && (origin == "" || hasSpent(*left, origin)):
		origin = "the state of its deleted namesake"
	case left != nil && left.Path != "" && origin == "":
		return foresee(EffectLoseState, "loses state: it starts empty, though a deleted namesake left %s. With spec.resumeOnRecreate it would go on from that", left.Path)
	case origin == "" && p.spec.Resumes():
		origin = "no state, unless its storage holds that of an earlier application of this name"
	}
	return foresee(EffectFirstDeploy, "starts its first job, from %s", cmp.Or(origin, "no state"))
}

func (p *pass) forecastUpdate(last *v1beta1.Run) Forecast {
	switch {
	case last.Session && p.written.SavepointDisabled:
		return foresee(EffectLoseState, "loses state: the jobs on its cluster end with no savepoint, since spec.savepointDisabled is set")
	case last.Session:
		return foresee(EffectRestart, "gets a new cluster, once no job runs on the old one")
	case p.rewindAsked() && p.spec.RestoreFrom.Empty:
		return foresee(EffectLoseState, "loses state: the new job starts empty, as spec.restoreFrom asks")
	case p.rewindAsked():
		return foresee(EffectLoseState, "loses state: the new job goes back to %s, as spec.restoreFrom asks", p.spec.RestoreFrom.Path)
	case p.spec.SavepointDisabled:
		return foresee(EffectLoseState, "loses state: the new job starts empty, since spec.savepointDisabled is set")
	case p.finishedWithState(last) && !p.spec.FallbackWithoutState:
		return foresee(EffectRefused, "stalls, since its last job has finished and left no state. spec.restoreFrom names what to go on from, such as %s", p.newestSavepoint(last))
	case last.Ended != nil && last.Ended.Reason == v1beta1.ReasonJobCompleted:
		return foresee(EffectLoseState, "runs again from no state, since its last job has finished")
	case p.forks() || p.forking() || (p.tearingDown() && p.spec.DeploymentMode == v1beta1.DeploymentModeBlueGreen):
		return foresee(EffectRestart, "starts a second version with its state, beside the job that runs")
	case last.Fence == nil && p.onlyParallelismDiffers(last):
		return foresee(EffectRescale, "rescales from %d to %d with its state", p.specOf(last).Parallelism, p.spec.Parallelism)
	}
	return foresee(EffectRestart, "restarts with its state")
}
