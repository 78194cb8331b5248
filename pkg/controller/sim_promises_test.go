package controller

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// The rules, as a failure names them.
const (
	oneWriter     = "promise 1, one writer"
	noLoss        = "promise 2, no silent loss of state"
	checkedFirst  = "promise 3, pre-flight before the stop"
	neverStuck    = "promise 4, never stuck"
	intentFirst   = "promise 5, intent before effect"
	onlyBySpec    = "promise 6, only the spec restarts a job"
	oneOperator   = "one operator at a time"
	keepsItsMode  = "a deploy keeps to its mode"
	failsForCause = "a spec fails only for cause"
)

func (s *simulation) checkOneWriter(job *flinktest.Job) {
	for _, other := range s.flink.Writers() {
		if other != job && !s.mayRunTogether(job, other) {
			s.fail(oneWriter, "job %s is at work while job %s can write", short(job.ID), short(other.ID))
		}
	}
}

// checkRestorePoint is for a job that has just been submitted: does it go on from what the one before had counted?
func (s *simulation) checkRestorePoint(job *flinktest.Job) {
	life, truth := s.clusterOf(job).life, s.truthOf(job)
	line, newest, options := truth.line, truth.line.newest[0], truth.options
	givenUp := options.SavepointDisabled || options.FallbackWithoutState
	resumes := truth.resumes()
	switch {
	case s.rewoundAsAsked(job):
	case truth.first && job.RestorePath == options.SavepointPath && (!resumes || (options.SavepointPath != "" && !slices.Contains(life.spentPaths, options.SavepointPath))):
	case truth.first && slices.ContainsFunc(life.alternatives, func(line *simLine) bool { return slices.Contains(line.newest, job.Restored) }):
	case truth.first && s.untraceable(line, job):
		line.newest, line.counting = []*flinktest.Snapshot{job.Restored}, nil
	case s.countIsLost(line) && !s.forgoneBySpec(line.counting, givenUp) && !s.justStopped(line.counting, job.Restored):
		s.fail(noLoss, "job %s starts from %s, but job %s had counted to %d", short(job.ID), pathOf(job.Restored), short(line.counting.ID), line.counting.Records())
	case slices.Contains(line.newest, job.Restored):
	// A job in another Kubernetes cluster has gone on since this line parted from it.
	case newest != nil && s.clusterOf(newest.Job).disasters < s.disasters && job.Restored == newest.Job.Committed():
		line.newest = []*flinktest.Snapshot{job.Restored}
	// A job that the spec had start empty has left nothing, and storage does not tell that it counted.
	case newest == nil && s.disasters > 0 && slices.ContainsFunc(s.lives, func(life *simLife) bool { return life.holder.forgottenFor(job.Restored) }):
		line.newest = []*flinktest.Snapshot{job.Restored}
	// savepointDisabled asks for an update to start empty, and for its rollback too if the old job has left nothing.
	case job.Restored == nil && options.SavepointDisabled && truth.replaces != nil && (*truth.replaces != s.designOf(job) || truth.replacesReconstructed || s.lacksState(line, &options) || truth.followsUntold):
	case job.Restored == nil && options.SavepointDisabled && line.origin != nil:
	case job.Restored == nil && options.FallbackWithoutState && (s.lacksState(line, &options) || truth.followsUntold || life.gaveStateUp):
	// It also forgets a job whose state is gone, and of whose confirmation storage does not tell.
	case options.FallbackWithoutState && newest != nil && !s.exists(newest) && s.truthOf(newest.Job).forgottenFor(job.Restored),
		options.FallbackWithoutState && s.countIsLost(line) && line.counting.forgottenFor(job.Restored):
		line.newest = []*flinktest.Snapshot{job.Restored}
	// So it does one that was never confirmed, and whose checkpoints storage has refused to show.
	case options.FallbackWithoutState && newest != nil && s.deniedToSearch(newest) && s.truthOf(newest.Job).forgottenFor(job.Restored):
		line.newest = []*flinktest.Snapshot{job.Restored}
	// And it accepts the savepoint of a job that went on to its end, as the stall for that job advises.
	case options.FallbackWithoutState && newest != nil && s.truthOf(newest.Job).ranOut && job.Restored != nil && job.Restored.Job == newest.Job && !s.exists(newest):
		line.newest = []*flinktest.Snapshot{job.Restored}
	case newest != nil && (s.vanishedUnseen(newest, givenUp) || (s.unnamedByLyft(newest.Job) && s.forgoneBySpec(s.truthOf(newest.Job), givenUp))) && slices.Contains(s.truthOf(newest.Job).predecessors, job.Restored):
		line.newest = []*flinktest.Snapshot{job.Restored}
	case newest != nil && s.unrecordedByLyft(newest, givenUp) && job.Restored != nil && job.Restored == s.truthOf(newest.Job).lastCheckpoint:
		line.newest = []*flinktest.Snapshot{job.Restored}
	default:
		s.fail(noLoss, "job %s starts from %s, but the newest state is %s", short(job.ID), pathOf(job.Restored), pathOf(newest))
	}
	if !s.countIsLost(line) {
		line.counting = nil
	}
}

// forgottenFor reports whether storage still names a state that was there before the job, which may be nil.
func (j *simJob) forgottenFor(state *flinktest.Snapshot) bool {
	return j != nil && !j.confirmedInStorage && slices.Contains(j.predecessors, state)
}

// deniedToSearch is true of a checkpoint of which status has never heard, if storage has refused the search for it.
func (s *simulation) deniedToSearch(state *flinktest.Snapshot) bool {
	job := s.truthOf(state.Job)
	return !job.told && !job.held && slices.ContainsFunc(s.deniedSearches, func(directory string) bool { return strings.HasSuffix(directory, "/"+job.ID) })
}

// trialRun is the longest that a job with no checkpoints runs before it counts, and may still be rolled back.
const trialRun = 4 * time.Minute

// countIsLost reports whether a job has counted further than any snapshot, and was not meant to run again.
func (s *simulation) countIsLost(line *simLine) bool {
	switch job := line.counting; {
	case job == nil || job.Job == nil || job.startedAt.IsZero():
		return false
	case job.ranOut:
		return !s.beganWithNothing(job.Job) && (job.archived || (job.held && !job.untoldAtDisaster))
	default:
		return s.designOf(job.Job).Code != batchMode && (job.held || cmp.Or(job.endedAt, s.clock.Now()).Sub(job.startedAt) > trialRun)
	}
}

// justStopped is true of the savepoint of a stop that was half done, after which Flink itself has restarted the job for a moment.
func (s *simulation) justStopped(job *simJob, state *flinktest.Snapshot) bool {
	return state != nil && state == job.Committed() && !job.ranOut && cmp.Or(job.endedAt, s.clock.Now()).Sub(state.At) < trialRun
}

// forgoneBySpec reports whether the spec has given a job's count up, now or when its application was deleted.
func (s *simulation) forgoneBySpec(job *simJob, givenUp bool) bool {
	life := s.clusterOf(job.Job).life
	return givenUp || slices.ContainsFunc(life.appliedSince(job.startedAt), func(manifest simManifest) bool {
		return (life != s.life() || !job.CanWrite()) && (manifest.options.SavepointDisabled || manifest.options.FallbackWithoutState)
	})
}

// checkDiscard is for a checkpoint that Flink has deleted with its job. The operator must not have brought that about.
func (s *simulation) checkDiscard(state *flinktest.Snapshot) {
	cluster, truth := s.clusterOf(state.Job), s.truthOf(state.Job)
	life, ending := cluster.life, state.Job.State()
	byOperator := (ending == flink.Canceled && !truth.cancelledByHand && life.intents[simIntent{"fence", state.Job.ID, ""}]) || (!ending.Terminal() && !s.harmed(cluster))
	if truth.line == nil || truth.line.newest[0] != state || !byOperator || life.unattended || truth.line.tornDown || truth.superseded {
		return
	}
	recently := s.clock.Now().Add(-3 * time.Minute)
	asked := slices.ContainsFunc(life.appliedSince(state.Job.SubmittedAt), func(manifest simManifest) bool {
		return manifest.options.SavepointDisabled || (manifest.options.Preflight != "" && s.designOf(state.Job).Code != "" && !truth.told)
	})
	// A JobManager that cannot be reached cannot be halted, and one of Lyft's operator has to be asked what its job's code sets.
	blind := (!ending.Terminal() && s.blindSince(recently)) || (truth.lyfts && s.designOf(state.Job).Code != "" && !truth.told)
	if !asked && !blind {
		s.fail(noLoss, "the operator has made Flink delete %s, the newest state", state.Path)
	}
}

// checkJar is for a job that has just been submitted. A revision that runs again is the same program.
func (s *simulation) checkJar(job *flinktest.Job) {
	truth := s.truthOf(job)
	if old := truth.line.holder; old != nil && old.Job != nil && s.clusterOf(old.Job).life.uid == s.life().uid && s.disasters == 0 &&
		s.designOf(old.Job) == s.designOf(job) && truth.replaces != nil && *truth.replaces == s.designOf(job) && old.JarSHA256() != job.JarSHA256() {
		s.fail(onlyBySpec, "job %s runs another jar than job %s, whose revision it has", short(job.ID), short(old.ID))
	}
}

// lacksState reports whether the newest state is gone, or older than the spec allows.
func (s *simulation) lacksState(line *simLine, options *v1beta1.FlinkApplicationSpec) bool {
	return s.countIsLost(line) || slices.ContainsFunc(line.newest, func(state *flinktest.Snapshot) bool {
		limit := options.MaxCheckpointRestoreAgeSeconds
		// Status keeps whole seconds.
		return !s.exists(state) || (limit != nil && !state.Savepoint && s.clock.Now().Sub(state.At) >= time.Duration(*limit-1)*time.Second)
	})
}

// statisticsLag is how long a checkpoint may take to show in Flink's statistics.
const statisticsLag = 5 * time.Second

// vanishedUnseen is true of the checkpoint of a job of which the operator had heard of none, and cannot find out.
// Someone has erased it, or the spec has turned off the check that tells where it is and whether it lasts, or gives it up.
func (s *simulation) vanishedUnseen(state *flinktest.Snapshot, givenUp bool) bool {
	job := state.Job
	truth, life := s.truthOf(job), s.clusterOf(job).life
	unchecked := s.designOf(job).Code != "" && (truth.lyfts || truth.options.Preflight != "" || truth.submittedBlind)
	forgone := s.forgoneBySpec(truth, givenUp) || slices.ContainsFunc(life.appliedSince(job.SubmittedAt), func(manifest simManifest) bool { return manifest.options.RestoreFrom != nil })
	switch {
	// What status was told is lost with it.
	case truth.told && (truth.heldInStorage || (!life.unattended && !life.restored)):
		return false
	case s.exists(state):
		return unchecked && s.designOf(job).Code == ownDirectory
	case truth.erased && !truth.endedAt.IsZero() && truth.endedAt.Sub(state.At) < statisticsLag:
		return true
	}
	return s.uncounted(state) && (truth.erased || (truth.ranOut && !truth.archived) || (!job.RetainsCheckpoints() && (unchecked || forgone)))
}

// uncounted is true of state that is deleted, and of which no JobManager can tell any more.
func (s *simulation) uncounted(state *flinktest.Snapshot) bool {
	return !s.exists(state) && (s.harmed(s.clusterOf(state.Job)) || s.clusterOf(state.Job).life.unattended || s.truthOf(state.Job).removedUnseen || s.clock.Now().Sub(state.At) > time.Hour)
}

// unrecordedByLyft is a savepoint of Lyft's operator whose path only a JobManager knew, which has since been lost or has forgotten.
// If that was so at the adoption, only the spec can give it up.
func (s *simulation) unrecordedByLyft(state *flinktest.Snapshot, givenUp bool) bool {
	cluster, truth := s.clusterOf(state.Job), s.truthOf(state.Job)
	return state.Savepoint && truth.lyfts && (!truth.downAtAdoption || s.forgoneBySpec(truth, givenUp)) && !strings.Contains(state.Path, state.Job.ID) && !slices.Contains(cluster.life.legacy.recorded, state.Path) &&
		(s.harmed(cluster) || cluster.life.unattended || s.clock.Now().Sub(state.At) > time.Hour)
}

// unnamedByLyft is a job of Lyft's operator that the adoption has not found, since its cluster was lost before that.
func (s *simulation) unnamedByLyft(job *flinktest.Job) bool {
	cluster := s.clusterOf(job)
	return s.truthOf(job).lyfts && (s.harmed(cluster) || cluster.life.unattended) && !cluster.life.intents[simIntent{"submit", job.ID, job.RestorePath}]
}

func (s *simulation) checkIntent(intent simIntent) {
	if !slices.ContainsFunc(s.lives, func(life *simLife) bool { return life.intents[intent] }) {
		s.fail(intentFirst, "status has never held %+v", intent)
	}
}

// checkRemoval is for a Deployment that the operator is about to delete.
func (s *simulation) checkRemoval(deployment kube.Object) {
	for _, job := range s.flink.Writers() {
		if cluster := s.clusterOf(job); strings.HasPrefix(deployment.GetName(), cluster.Config().Name) && !cluster.life.unattended && !s.givenUpByLyft(job) {
			s.checkIntent(simIntent{"fence", job.ID, ""})
		}
	}
}

// checkRestart is for a write of status. It looks for the decision to end a job with which nothing is wrong.
func (s *simulation) checkRestart(before, app *v1beta1.FlinkApplication) {
	life := s.life()
	if app.DeletionTimestamp != nil || s.server.Terminating() || app.Spec.Suspend {
		return
	}
	for _, run := range runsOf(&app.Status) {
		truth := life.job(run.JobID)
		if truth.Job == nil || truth != truth.line.holder || (run.Fence == nil && run.Stops == 0) {
			continue
		}
		old := life.currentOf(truth.line, &before.Status)
		if old != nil && old.JobID == run.JobID && old.Fence == nil && old.Stops == 0 && truth.CanWrite() && !truth.State().Terminal() && !s.harmed(s.clusterOf(truth.Job)) && !truth.line.tornDown {
			s.checkStop(old, &app.Status)
		}
	}
}

func (s *simulation) checkStop(old *v1beta1.Run, status *v1beta1.FlinkApplicationStatus) {
	life, next := s.life(), status.Next
	job := life.job(old.JobID).Job
	// A job that was rebuilt from Lyft's Deployments is only like the spec's.
	asked := life.manifest().simDesign == s.designOf(job) && (old.Adopted != nil || !life.isReconstructed(old))
	if next == nil || (asked && next.Rewind == nil && !s.leavesCordonedNode(old)) || s.truthOf(job).line == life.established {
		s.fail(onlyBySpec, "job %s is ended though the spec asks for it", short(job.ID))
		return
	}

	successor := life.revisions[next.Revision]
	applied := life.appliedSince(life.deployingSince)
	checked := !slices.ContainsFunc(applied, func(manifest simManifest) bool { return manifest.options.Preflight != "" })
	if !next.Created || next.Cluster == old.Cluster {
		// The old cluster can try only what it could run itself, and only if the old job would survive that.
		running := s.designOf(job)
		running.Nonce, running.Defect, running.UID, running.Parallelism = successor.Nonce, successor.Defect, successor.UID, successor.Parallelism
		running.Records, running.MainDelay = successor.Records, successor.MainDelay
		checked = checked && running == successor && old.Checkpointing == v1beta1.CheckpointingRetained && !life.isReconstructed(old) && successor.Defect != missingImage
	}
	excused := s.felt(storageDenied, life.deployingSince) > 0 || slices.ContainsFunc(applied, func(manifest simManifest) bool {
		return manifest.options.SavepointDisabled || manifest.options.AllowNonRestoredState
	})
	checkpoint := life.job(job.ID).lastCheckpoint
	switch {
	case (successor.Defect == missingImage && next.Created) || successor.Defect == invalidSpec,
		checked && slices.Contains([]simDefect{missingJar, crashInMain, exitInMain}, successor.Defect):
		s.fail(checkedFirst, "job %s is stopped for one with the defect %q", short(job.ID), successor.Defect)
	case checked && !excused && next.Rewind == nil && successor.UID != s.designOf(job).UID && old.LastCheckpoint != nil && s.exists(checkpoint) && !life.job(job.ID).erased:
		s.fail(checkedFirst, "job %s is stopped for one that cannot restore its state", short(job.ID))
	}
}
