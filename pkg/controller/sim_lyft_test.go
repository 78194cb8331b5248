package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/adopt"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// simLyft leaves objects, jobs and a status as Lyft's operator does, its mistakes included. It is stopped between any two steps.
type simLyft struct {
	*simulation
	status v1beta1.FlinkApplicationStatus
	// risk is the chance of being stopped before a step.
	risk    float64
	stopped bool
	// old is the version that was deployed last, and fresh the one that is being deployed.
	old, fresh lyftVersion
}

type lyftVersion struct {
	hash   string
	colour v1beta1.Colour
	spec   v1beta1.FlinkApplicationSpec
	job    *flinktest.Job
}

// deployByLyft leaves this operator stopped.
func (s *simulation) deployByLyft(manifest simManifest, risk float64) *simLyft {
	s.stopOperator()
	manifest.ForLyft, manifest.Records, manifest.MainDelay = true, 0, 0
	if manifest.options.DeploymentMode == v1beta1.DeploymentModeSingle {
		manifest.options.DeploymentMode = ""
	}
	s.apply(manifest)
	s.life().legacy = &simLegacy{}
	l := &simLyft{simulation: s, risk: risk, status: v1beta1.FlinkApplicationStatus{DeploymentMode: string(manifest.options.DeploymentMode)}}
	l.prepare()
	l.submit()
	l.succeed()
	return l
}

// inherit gives the application a past under Lyft's operator.
func (s *simulation) inherit(manifest simManifest) {
	defer s.startOperator()
	l := s.deployByLyft(manifest, 0.015)
	if l.risk = oneOf(s, 0, 0.1, 0.1); !l.stopped {
		past := oneOf(s, weightedPasts(l.blueGreen())...)
		s.reached[past.name] = true
		s.log("move", "%s", past.name)
		past.play(l)
	}
	s.reached["Lyft's phase "+string(l.status.Phase)] = true
	s.run(s.between(time.Millisecond, 20*time.Second))
	s.life().legacy.applied = len(s.life().applied)
}

type lyftPast struct {
	name     string
	weight   int
	dualOnly bool
	play     func(*simLyft)
}

var lyftPasts = []lyftPast{
	{"Lyft: at rest", 1, false, func(*simLyft) {}},
	{"Lyft: an edit is pending", 1, false, func(l *simLyft) { l.update(func(*simManifest) {}) }},
	{"Lyft: the job is down", 1, false, (*simLyft).loseJob},
	{"Lyft: an update", 4, false, func(l *simLyft) {
		l.begin("")
		l.savepoint()
		l.submit()
		l.succeed()
	}},
	{"Lyft: a cluster that never starts", 1, false, func(l *simLyft) {
		l.begin(missingImage)
		l.giveUp()
	}},
	{"Lyft: a rollback", 3, false, func(l *simLyft) {
		l.begin(oneOf(l.simulation, missingJar, crashInTask))
		l.savepoint()
		l.submit()
		l.rollBack()
		l.giveUp()
	}},
	{"Lyft: a failed savepoint stays in status", 1, false, func(l *simLyft) {
		l.begin("")
		l.enter(v1beta1.PhaseSavepointing)
		l.record(func() { l.status.SavepointTriggerID = l.newID() })
		l.enter(v1beta1.PhaseRecovering)
		l.giveUp()
	}},
	{"Lyft: a rollback during the savepoint leaves no job", 1, true, func(l *simLyft) {
		l.begin("")
		l.triggerSavepoint()
		l.enter(v1beta1.PhaseRollingBackJob)
		l.giveUp()
		l.life().legacy.down = l.status.Phase == v1beta1.PhaseDeployFailed
	}},
	{"Lyft: a recovery leaves the old job running", 3, true, func(l *simLyft) {
		l.begin("")
		l.enter(v1beta1.PhaseRecovering)
		if checkpoint := l.old.job.Committed(); checkpoint != nil {
			l.record(func() { l.status.SavepointPath, l.status.JobStatus.JobID = checkpoint.Path, "" })
			l.submit()
			l.succeed()
		}
	}},
	{"Lyft: a rescale in place", 2, true, (*simLyft).rescaleInPlace},
}

func weightedPasts(blueGreen bool) (repeated []lyftPast) {
	for _, past := range lyftPasts {
		if !past.dualOnly || !blueGreen {
			repeated = append(repeated, slices.Repeat([]lyftPast{past}, past.weight)...)
		}
	}
	return repeated
}

func (l *simLyft) blueGreen() bool {
	return l.status.DeploymentMode == string(v1beta1.DeploymentModeBlueGreen)
}

func (l *simLyft) newID() string {
	return fmt.Sprintf("%016x%016x", l.random.Uint64(), l.random.Uint64())
}

func (l *simLyft) step(effect func()) {
	if l.stopped = l.stopped || l.chance(l.risk); !l.stopped {
		effect()
	}
}

func (l *simLyft) record(change func()) {
	l.step(func() {
		change()
		app := l.app().DeepCopy()
		app.Status = l.status
		app.Status.LastUpdatedAt = new(metav1.NewTime(l.clock.Now()))
		_, err := l.server.UpdateStatus(app)
		l.must(err)
	})
}

func (l *simLyft) enter(phase v1beta1.Phase) {
	l.record(func() {
		if l.status.Phase = phase; phase == v1beta1.PhaseRollingBackJob {
			l.life().legacy.failed = true
		}
	})
}

func (l *simLyft) jobManager(version lyftVersion) simJobManager {
	return l.resolve(workload.ClusterName(simKey.Name, version.hash))
}

func (l *simLyft) begin(defect simDefect) {
	l.run(l.between(time.Second, 20*time.Second))
	l.update(func(manifest *simManifest) { manifest.Defect = defect })
	l.prepare()
}

func (l *simLyft) nextVersion() {
	app := l.app()
	if l.fresh = (lyftVersion{spec: app.Spec}); l.blueGreen() {
		l.fresh.colour = map[v1beta1.Colour]v1beta1.Colour{"": v1beta1.ColourGreen, v1beta1.ColourGreen: v1beta1.ColourBlue}[l.old.colour]
	}
	l.fresh.hash = adopt.Hash(app, &app.Spec, l.fresh.colour, workload.Options{})
}

func (l *simLyft) prepare() {
	l.nextVersion()
	if l.old.job != nil {
		l.enter(v1beta1.PhaseUpdating)
	}
	l.step(func() {
		for _, object := range lyftObjects(l.app(), l.fresh, l.newID()) {
			// The application's own Service may exist.
			_ = l.server.Create(object)
		}
	})
	l.record(func() {
		if l.status.Phase, l.status.UpdatingVersion = v1beta1.PhaseClusterStarting, l.fresh.colour; l.blueGreen() && l.old.job == nil {
			l.status.DeployVersion, l.status.VersionStatuses = l.fresh.colour, make([]v1beta1.FlinkApplicationVersionStatus, 2)
		}
	})
	l.step(func() { l.run(6 * time.Second) })
}

// shown is the entry of versionStatuses that is about the fresh version.
func (l *simLyft) shown() *v1beta1.FlinkApplicationVersionStatus {
	if l.old.job == nil {
		return &l.status.VersionStatuses[0]
	}
	return &l.status.VersionStatuses[1]
}

func (l *simLyft) triggerSavepoint() {
	trigger := l.newID()
	l.enter(v1beta1.PhaseSavepointing)
	l.step(func() {
		if jobManager := l.jobManager(l.old); l.blueGreen() {
			l.must(jobManager.Savepoint(context.Background(), flink.Savepoint{JobID: l.old.job.ID, TriggerID: trigger, Directory: ""}))
		} else {
			l.must(jobManager.CancelWithSavepoint(context.Background(), l.old.job.ID, trigger))
		}
	})
	l.record(func() { l.status.SavepointTriggerID = trigger })
}

func (l *simLyft) savepoint() {
	l.triggerSavepoint()
	l.record(func() {
		l.run(time.Second)
		result, err := l.jobManager(l.old).StopStatus(context.Background(), l.old.job.ID, l.status.SavepointTriggerID)
		l.must(err)
		l.status.SavepointPath, l.status.JobStatus.JobID = result.Path, ""
		l.life().legacy.recorded = append(l.life().legacy.recorded, result.Path)
	})
}

// start returns nil if the program is refused.
func (l *simLyft) start(version lyftVersion) *flinktest.Job {
	life, id, spec := l.life(), l.newID(), version.spec
	truth := life.job(id)
	truth.lyfts, truth.line = true, life.simLine
	life.legacy.overlap = life.legacy.overlap || (len(l.flink.Writers()) > 0 && !l.blueGreen())
	_ = l.jobManager(version).Submit(context.Background(), id, flink.Program{
		JarName: spec.JarName, EntryClass: spec.EntryClass, Arguments: strings.Fields(spec.ProgramArgs), Parallelism: spec.Parallelism,
	}, l.status.SavepointPath)
	if truth.Job != nil && l.blueGreen() && l.old.job != nil {
		life.established, life.simLine = life.simLine, life.branch()
		life.offer(life.established, truth.Restored)
		truth.line = life.simLine
	}
	return truth.Job
}

func (l *simLyft) submit() {
	l.record(func() {
		if l.status.Phase = v1beta1.PhaseSubmittingJob; l.blueGreen() {
			l.status.UpdatingHash, l.shown().Version, l.shown().VersionHash = l.fresh.hash, l.fresh.colour, l.fresh.hash
		}
	})
	l.step(func() {
		l.route(l.fresh)
		_, err := kubesim.Patch(l.server, l.app(), func(app *v1beta1.FlinkApplication) bool {
			app.Finalizers = []string{v1beta1.Finalizer}
			return true
		})
		l.must(err)
		l.fresh.job = l.start(l.fresh)
	})
	if l.fresh.job != nil {
		l.record(func() {
			if l.status.JobStatus.JobID = l.fresh.job.ID; l.blueGreen() {
				l.shown().JobStatus.JobID = l.fresh.job.ID
			}
		})
	}
	l.step(func() { l.run(l.between(time.Second, 15*time.Second)) })
}

func (l *simLyft) succeed() {
	dualRunning := l.blueGreen() && l.old.job != nil
	l.record(func() {
		spec, job := l.fresh.spec, &l.status.JobStatus
		if l.blueGreen() {
			job = &l.shown().JobStatus
		}
		job.JarName, job.EntryClass, job.ProgramArgs, job.Parallelism = spec.JarName, spec.EntryClass, spec.ProgramArgs, spec.Parallelism
		job.State, job.Health = string(flink.Running), v1beta1.Green
		if l.status.Phase, l.status.SavepointPath, l.status.SavepointTriggerID = v1beta1.PhaseDualRunning, "", ""; !dualRunning {
			l.status.Phase, l.status.DeployHash = v1beta1.PhaseRunning, l.fresh.hash
			l.supersede(l.old)
		}
	})
	if !dualRunning {
		l.step(func() {
			l.removeCluster(l.old)
			l.old = l.fresh
		})
	}
}

// rollBack does not cancel the new job.
func (l *simLyft) rollBack() {
	l.enter(v1beta1.PhaseRollingBackJob)
	if l.blueGreen() {
		return
	}
	l.step(func() {
		l.route(l.old)
		l.old.job = l.start(l.old)
	})
	l.record(func() {
		l.status.JobStatus.JobID, l.status.SavepointPath, l.status.SavepointTriggerID = l.old.job.ID, "", ""
	})
}

// giveUp leaves savepointPath and savepointTriggerId as they are.
func (l *simLyft) giveUp() {
	l.record(func() {
		l.status.Phase, l.status.FailedDeployHash, l.status.RollbackHash = v1beta1.PhaseDeployFailed, l.fresh.hash, l.status.DeployHash
		l.life().legacy.failed = true
		l.supersede(l.fresh)
	})
	l.step(func() { l.removeCluster(l.fresh) })
}

func (l *simLyft) supersede(version lyftVersion) {
	if version.job != nil {
		l.truthOf(version.job).superseded = true
	}
}

// loseJob leaves a status that says RUNNING.
func (l *simLyft) loseJob() {
	l.run(l.between(time.Second, time.Minute))
	if l.life().legacy.down = true; l.life().manifest().JobManagers == 0 && l.chance(0.5) {
		hit(true, sigkill)(l.simulation)
		l.run(l.between(5*time.Second, 2*time.Minute))
		return
	}
	l.must(l.jobManager(l.old).Cancel(context.Background(), l.old.job.ID))
	l.run(time.Second)
}

// rescaleInPlace gives the Deployments another hash than their pods.
func (l *simLyft) rescaleInPlace() {
	l.edit(func(manifest *simManifest) {
		manifest.Parallelism++
		manifest.options.ScaleMode = v1beta1.ScaleModeInPlace
	})
	l.nextVersion()
	l.enter(v1beta1.PhaseRescaling)
	l.step(func() { l.relabel(l.old, l.fresh) })
	l.record(func() { l.status.InPlaceUpdatedFromHash = l.old.hash })
	l.step(func() { l.run(6 * time.Second) })
	l.savepoint()
	hash := l.fresh.hash
	l.fresh.hash = l.old.hash
	l.submit()
	l.fresh.hash, l.old.hash = hash, ""
	l.succeed()
}

func withEntries(base map[string]string, pairs ...string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			merged[pair[0]] = pair[1]
		}
	}
	return merged
}
