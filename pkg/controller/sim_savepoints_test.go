package controller

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

const (
	oneAtATime     = "never two savepoints at once"
	deletesSafely  = "retention deletes only what is ours and unneeded"
	savesWhenAsked = "savepoints are taken and kept as the spec asks"
)

var savepointMoves = []simMove{
	{"savepoint policy", 4, option((*simulation).chooseSavepointPolicy)},
	{"savepoint nonce", 3, option(func(s *simulation, o *v1beta1.FlinkApplicationSpec) { o.Savepoints.Nonce = s.newNonce() })},
	{"deletion during a savepoint", 1, (*simulation).deleteWhileSaving},
	{"suspend", 5, option(func(_ *simulation, o *v1beta1.FlinkApplicationSpec) { o.Suspend = !o.Suspend })},
	{"rewind", 5, option((*simulation).chooseRewind)},
	{"rewind withdrawn", 1, option(func(_ *simulation, o *v1beta1.FlinkApplicationSpec) { o.RestoreFrom = nil })},
	{"job policy", 2, option((*simulation).chooseJobPolicy)},
	{"stranger", 1, (*simulation).submitStranger},
}

func (s *simulation) newNonce() string { return fmt.Sprint(len(s.lives), "-", len(s.life().applied)) }

// deleteWhileSaving is the quickest way to a stop. By chance, one would hardly ever meet a savepoint.
func (s *simulation) deleteWhileSaving() {
	s.edit(func(manifest *simManifest) { manifest.options.Savepoints.Nonce = s.newNonce() })
	saving := func(job *flinktest.Job) bool { return job.SavepointsInProgress() > 0 }
	if s.runUntil(5*time.Second, func() bool { return slices.ContainsFunc(s.flink.Writers(), saving) }) && s.app() != nil {
		s.deleteApp("", false)
	}
}

// Faults excuse a second savepoint, and few seeds have none.
func TestSimulationOfAStopDuringASavepoint(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(time.Minute, s.atRest))
	s.deleteWhileSaving()
	gone := s.runUntil(time.Minute, func() bool { return s.app() == nil })
	require.Empty(t, s.failure, "SIM_SEED=1 breaks %s", s.failure)
	assert.True(t, gone)
	assert.True(t, s.reached["savepoint OnDemand"] && s.reached["savepoint Deletion"])
}

func (s *simulation) chooseSavepointPolicy(options *v1beta1.FlinkApplicationSpec) {
	options.Savepoints = v1beta1.SavepointPolicy{
		Schedule: oneOf(s, "", "@every 20s", "@every 20s", "CRON_TZ=Asia/Tokyo * * * * *"), Nonce: options.Savepoints.Nonce,
		Format: oneOf(s, "", v1beta1.FormatNative), Directory: oneOf(s, "", "", "s3://bucket/savepoints/own"),
		Keep: oneOf(s, nil, new(int32(1)), new(int32(2))), MaxAge: oneOf[v1beta1.Duration](s, "", "", "45s"), CleanCheckpoints: s.chance(0.5),
	}
}

func (s *simulation) chooseJobPolicy(options *v1beta1.FlinkApplicationSpec) {
	options.RestartPolicy, options.CleanupAfter = oneOf(s, "", v1beta1.RestartOnFailure), oneOf[v1beta1.Duration](s, "", "0s", "20s")
	options.ResumeOnRecreate = oneOf(s, nil, new(true), new(false))
}

func (s *simulation) chooseRewind(options *v1beta1.FlinkApplicationSpec) {
	paths := []string{"", "s3://bucket/gone"}
	for _, listed := range s.app().Status.Savepoints {
		paths = append(paths, listed.Path, listed.Path, listed.Path, path.Dir(listed.Path))
	}
	chosen := strings.Replace(oneOf(s, paths...), "s3:/b", "s3://b", 1)
	options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: s.newNonce(), Path: chosen, Empty: chosen == ""}
}

// submitStranger adds a job that waits for slots, so that it writes nothing.
func (s *simulation) submitStranger() {
	job := oneOf(s, s.flink.Writers()...)
	if job == nil || s.app() == nil || s.app().Status.PhaseSince == nil {
		return
	}
	if jobManager := s.resolve(job.Cluster.Config().Name); jobManager != nil {
		jobManager.AddStranger(fmt.Sprintf("%032x", s.random.Uint64()))
	}
}

// noteSavepointIntents is for a write of status.
func (s *simulation) noteSavepointIntents(before, status *v1beta1.FlinkApplicationStatus) {
	life := s.life()
	if pending := status.Savepointing.InFlight; pending != nil {
		life.intents[simIntent{"savepoint", pending.TriggerID, pending.Directory}] = true
	}
	for i, listed := range status.Savepoints {
		s.reached["savepoint "+string(listed.Cause)] = true
		if intent := (simIntent{"remove", "", listed.Path}); listed.Removal != nil && !life.intents[intent] {
			if life.intents[intent] = true; i == 0 {
				s.fail(deletesSafely, "%s is the newest savepoint", listed.Path)
			}
		}
	}
	for _, old := range status.Savepointing.OldCheckpoints {
		if old.Removal != nil {
			life.intents[simIntent{"remove", "", old.Directory}] = true
		}
	}
	if len(status.Strangers) > len(before.Strangers) {
		s.reached["stranger found"] = true
	}
}

// checkDisposal is for a request to delete a savepoint or a job's checkpoints, as it arrives.
func (s *simulation) checkDisposal(directory string) {
	if strings.HasPrefix(path.Base(directory), "chk-") {
		directory = directory[:strings.LastIndex(directory, "/")]
	}
	asked := func(life *simLife) bool {
		for intent := range life.intents {
			if intent.kind == "remove" && path.Base(intent.path) == path.Base(directory) {
				return true
			}
		}
		return false
	}
	if !slices.ContainsFunc(s.lives, asked) {
		s.fail(intentFirst, "status has never held the removal of %s", directory)
	}
	for _, snapshot := range s.clusters[0].Stored() {
		if !slices.Contains(strings.Split(snapshot.Path, "/"), path.Base(directory)) {
			continue
		}
		s.reached[map[bool]string{true: "savepoint deleted", false: "checkpoints deleted"}[snapshot.Savepoint]] = true
		life := s.clusterOf(snapshot.Job).life
		holds := func(line *simLine) bool {
			// After a job that has run out of input, its successor may have begun with nothing.
			begunAnew := slices.Contains(line.newest, nil) && line.holder != nil && line.holder.Job != nil && line.holder.Job != snapshot.Job && line.holder.Restored == nil
			return line.origin == nil && line.newest[0] == snapshot && !begunAnew
		}
		restartsFrom := func(job *flinktest.Job) bool { return job.Restored == snapshot && s.truthOf(job).lastCheckpoint == nil }
		borrows := func(line *simLine) bool {
			for state := line.newest[0]; state != nil; state = state.Borrowed {
				if state.Borrowed == snapshot {
					return true
				}
			}
			return false
		}
		switch {
		case slices.ContainsFunc(existing(life.simLine, life.established), borrows):
			s.fail(deletesSafely, "the newest state refers to the files of %s", snapshot.Path)
		case !strings.Contains(snapshot.Path, snapshot.Job.ID) || (s.truthOf(snapshot.Job).lyfts && !snapshot.Savepoint):
			s.fail(deletesSafely, "the operator did not take %s", snapshot.Path)
		case slices.ContainsFunc(existing(life.simLine, life.established), holds), slices.ContainsFunc(s.flink.Writers(), restartsFrom):
			s.fail(deletesSafely, "%s is still needed", snapshot.Path)
		}
	}
}

// checkOneSavepoint is for a savepoint or a stop that has just arrived. An attempt that the operator could not follow may still be under way.
func (s *simulation) checkOneSavepoint(jobID string) {
	// No savepoint lasts longer than Flink's timeout.
	begun := s.clock.Now().Add(-10 * time.Minute)
	blind := s.blindSince(begun) || s.felt(snapshotsSlow, begun) > 0
	for intent := range s.life().intents {
		// Nobody follows the savepoint of a BlueGreen update that was given up.
		blind = blind || strings.Contains(intent.path, jobID+"/fork-")
	}
	if job := s.life().job(jobID); job.Job != nil && job.SavepointsInProgress() > 1 && !blind && !job.lyfts {
		s.fail(oneAtATime, "job %s takes %d", short(jobID), job.SavepointsInProgress())
	}
}

// rewoundAsAsked is for a job that has just been submitted. Its nonce must not have acted before, unless its application is to know nothing of an earlier one.
func (s *simulation) rewoundAsAsked(job *flinktest.Job) bool {
	life, truth := s.clusterOf(job).life, s.truthOf(job)
	rewind, anew := truth.rewind, truth.first && !truth.resumes()
	written := func(manifest simManifest) bool {
		return manifest.options.RestoreFrom != nil && *manifest.options.RestoreFrom == *rewind
	}
	return rewind != nil && slices.ContainsFunc(life.applied, written) && job.RestorePath == rewind.Path && (anew || !slices.Contains(life.rewound, rewind.Nonce))
}

// explainsRewindFailure reports whether the state that a rewind names is no good.
func (s *simulation) explainsRewindFailure(reason v1beta1.Reason, app *v1beta1.FlinkApplication) bool {
	rewind := app.Spec.RestoreFrom
	if rewind == nil || rewind.Empty {
		return false
	}
	state := s.stored(rewind.Path)
	switch reason {
	case v1beta1.ReasonRestorePathUnusable:
		return state == nil || s.felt(storageDenied, s.life().deployingSince) > 0 || s.life().intents[simIntent{"remove", "", rewind.Path}]
	case v1beta1.ReasonStateIncompatible, v1beta1.ReasonJobFailed:
		return state != nil && !app.Spec.AllowNonRestoredState && s.designOf(state.Job).UID != s.life().manifest().UID
	}
	return false
}

// unsuspended objects to a suspension that has not freed every pod, unless faults or the spec have left no way to keep the state.
func (s *simulation) unsuspended(app *v1beta1.FlinkApplication) string {
	for _, version := range versionsOf(&app.Status) {
		if version.Phase != v1beta1.PhaseSuspended {
			if version.Handover == nil || version.Handover.Cause != v1beta1.CauseSuspend || version.Current.Fence != nil || (len(s.faults.spells) == 0 && !s.cannotRestart(version.Current)) {
				return fmt.Sprintf("it is %s (%s), and not suspended", version.Phase, app.Status.Reason)
			}
			return ""
		}
	}
	for _, node := range s.nodes.All() {
		if node.Process != nil {
			return "it is suspended with the pod " + node.Pod.Name
		}
	}
	return ""
}

// checkSavepointsKept is for an application that is Ready, with no fault left.
func (s *simulation) checkSavepointsKept() {
	// A slow one may have outlasted the faults.
	s.runUntil(settleLimit, func() bool { return s.app().Status.Savepointing.InFlight == nil })
	app := s.app()
	policy, since := app.Spec.Savepoints, s.clock.Now()
	running := func() bool { return s.app().Status.Reason == string(v1beta1.ReasonJobRunning) }
	objection := func() string {
		status := s.app().Status
		spare := slices.DeleteFunc(slices.Clone(status.Savepoints), func(listed v1beta1.Savepoint) bool {
			named := []string{status.Current.RestorePoint.Path, app.Spec.SavepointPath, cmp.Or(app.Spec.RestoreFrom, &v1beta1.RestoreFrom{}).Path}
			// A checkpoint of the changelog backend may refer to any savepoint before it.
			job := s.life().job(status.Current.JobID).Job
			borrowed := job != nil && job.Program.BorrowState && job.Restored != nil && !job.Restored.Savepoint && !listed.TakenAt.After(job.SubmittedAt)
			return borrowed || slices.Contains(named, listed.Path) || (listed.Removal != nil && listed.Removal.Error != "")
		})
		switch {
		case !running():
		case policy.Nonce != "" && status.Savepointing.Answered.Nonce != policy.Nonce:
			return "the nonce is not answered"
		case policy.Schedule != "" && (len(status.Savepoints) == 0 || status.Savepoints[0].TakenAt.Time.Before(since)):
			return "no periodic savepoint is taken: " + status.Savepointing.Error
		case policy.Keep != nil && len(spare) > int(*policy.Keep):
			return fmt.Sprintf("%d savepoints are kept", len(spare))
		}
		return ""
	}
	if !s.runUntil(70*time.Second, func() bool { return objection() == "" }) && s.failure == "" {
		s.fail(savesWhenAsked, "%s", objection())
	}
}
