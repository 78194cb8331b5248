package controller

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// Few seeds have these things happen where the operator cannot see them.

// loseUnseen applies a design, and kills the JobManager while the operator is away since the submission.
func (s *simulation) loseUnseen(t *testing.T, design simDesign) {
	t.Helper()
	submitted := s.submitted
	s.apply(simManifest{simDesign: design})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted > submitted }))
	s.crash(3 * time.Minute)
	s.run(2 * time.Minute)
	for newest := s.clusters[len(s.clusters)-1]; !newest.hurt; {
		hit(true, sigkill)(s)
	}
	s.run(10 * time.Minute)
	require.Empty(t, s.failure, "SIM_SEED=1 breaks %s", s.failure)
}

func TestSimulationOfAJobThatIsLostUnseen(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	design := plainDesign
	design.Code = ownDirectory
	s.loseUnseen(t, design)
	assert.True(t, s.atRest() && s.reached["restore from Checkpoint"])
}

func TestSimulationOfAJarThatIsReplaced(t *testing.T) {
	design := plainDesign
	// An odd nonce has the jar downloaded.
	design.Nonce = 1
	s := deployed(t, simManifest{simDesign: design})
	s.replaceJar()
	killFirstJobManager(s)
	s.run(10 * time.Minute)
	require.Empty(t, s.failure, "SIM_SEED=1 breaks %s", s.failure)
	assert.Equal(t, v1beta1.ReasonJarUnavailable, s.reasonAfterVouching())
}

func TestAJobThatWasNeverCheckedIsNotTakenToKeepCheckpoints(t *testing.T) {
	for _, disaster := range []bool{false, true} {
		s := deployed(t, simManifest{simDesign: plainDesign})
		s.update(func(manifest *simManifest) { manifest.Interval, manifest.options.Preflight = -1, v1beta1.PreflightNone })
		require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
		s.crash(10 * time.Minute)
		s.run(9 * time.Minute)
		if disaster {
			s.replaceCluster(s.life().manifest(), nil, false, false)
		}
		for !s.clusters[1].hurt {
			hit(true, sigkill)(s)
		}
		assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching(), "disaster: %t", disaster)
	}
}

func TestAJobWithoutCheckpointsCountsThoughItsJobManagerWasOutOfReach(t *testing.T) {
	s := deployed(t, withoutCheckpoints())
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
	s.faults.ailments = []*simAilment{{s.clusters[1], func(f *flinktest.Faults) { f.Unreachable = true }}}
	s.applyAilments()
	s.disturb(unreachable)
	s.run(2 * time.Minute)
	for !s.clusters[1].hurt {
		hit(true, sigkill)(s)
	}
	s.run(10 * time.Minute)
	assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
	assert.Equal(t, 2, s.submitted)
}

func TestAnUncheckedRecoveryIsTakenToKeepCheckpointsAsItsPredecessorDid(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{Preflight: v1beta1.PreflightNone}})
	hit(true, sigkill)(s)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	s.crash(2 * time.Minute)
	for !s.clusters[1].hurt {
		hit(true, sigkill)(s)
	}
	s.run(10 * time.Minute)
	assert.True(t, s.runsPlainly())
}

func TestAJobThatNeverStartedWhileTheOperatorWasDownHoldsUpNoFix(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.update(func(manifest *simManifest) {
		manifest.Defect, manifest.options.Preflight = missingJar, v1beta1.PreflightNone
	})
	require.True(t, s.runUntil(time.Minute, func() bool { next := s.app().Status.Next; return next != nil && next.Submission != nil }))
	s.crash(5 * time.Minute)
	s.update(func(*simManifest) {})
	s.run(10 * time.Minute)
	assert.True(t, s.runsPlainly())
}

func TestSimulationOfAJobThatFinishesUnseen(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(time.Minute, s.atRest))
	design := plainDesign
	design.Records = 400
	s.loseUnseen(t, design)
	assert.Equal(t, v1beta1.PhaseCompleted, s.app().Status.Phase)
	assert.Equal(t, 2, s.submitted)
}

func TestAnAnnouncementKeepsTheArchiveOfAJobThatFinishedUnseen(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.update(func(manifest *simManifest) { manifest.Records = 400 })
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
	s.crash(3 * time.Minute)
	s.run(2 * time.Minute)
	manifest := s.life().manifest()
	manifest.options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Empty: true}
	manifest.Defect = crashInTask
	s.replaceCluster(manifest, nil, false, false)
	require.True(t, s.runUntil(10*time.Minute, func() bool { return s.submitted == 3 }))
	s.update(func(manifest *simManifest) { manifest.Records, manifest.options.RestoreFrom = 0, nil })
	assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
}

// Flink calls the job cancelled once it has given the TaskManager up, whose tasks end later.
func TestSimulationOfACancelBehindACut(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(time.Minute, s.atRest))
	taskManager := processOn(s.victim(false))
	taskManager.cluster.hurt = true
	taskManager.cut(true)
	s.update(func(manifest *simManifest) { manifest.options.SavepointDisabled = true })
	s.run(10 * time.Minute)
	require.Empty(t, s.failure, "SIM_SEED=1 breaks %s", s.failure)
	assert.True(t, s.atRest())
	assert.Equal(t, 2, s.submitted)
}

// One that was killed stays registered beside its replacement, just when Flink drops the one that is cut off.
func TestSimulationOfACancelBehindACutBesideAKilledTaskManager(t *testing.T) {
	for delay := 4 * time.Second; delay < 30*time.Second; delay += 4 * time.Second {
		design := plainDesign
		design.Parallelism = 2
		s := deployed(t, simManifest{simDesign: design})
		nodes := slices.DeleteFunc(slices.Clone(s.nodes.All()), func(node *kubesim.Node) bool { return processOn(node).taskManager == nil })
		s.clusters[0].hurt = true
		processOn(nodes[0]).cut(true)
		s.run(20 * time.Second)
		sigkill(s, nodes[1])
		s.run(delay)
		s.update(func(manifest *simManifest) { manifest.options.SavepointDisabled = true })
		s.run(10 * time.Minute)
		require.Empty(t, s.failure, "after %s", delay)
		assert.Equal(t, 2, s.submitted)
	}
}

func TestSimulationOfAJobThatOutlivesTheDecisionToCancelIt(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	s.apply(withoutCheckpoints())
	require.True(t, s.runUntil(time.Minute, func() bool { return len(s.flink.Writers()) > 0 }))
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.Unreachable = true }}}
	s.applyAilments()
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Abandoned != nil }))
	s.crash(10 * time.Minute)
	s.faults.ailments = nil
	s.applyAilments()
	s.run(15 * time.Minute)
	assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
	assert.Empty(t, s.failure)
}

func TestSimulationOfAMistypedRewindAfterAJobThatRanUnseen(t *testing.T) {
	s := deployed(t, withoutCheckpoints())
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
	s.crash(10 * time.Minute)
	s.run(9 * time.Minute)
	for !s.clusters[1].hurt {
		hit(true, sigkill)(s)
	}
	s.run(10 * time.Minute)
	require.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
	s.edit(func(manifest *simManifest) {
		manifest.options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Path: "s3://bucket/typo"}
	})
	s.run(10 * time.Minute)
	assert.Equal(t, 2, s.submitted)
	assert.True(t, s.atRest())

	s.deleteAndWait(t)
	s.apply(withoutCheckpoints())
	s.run(10 * time.Minute)
	assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
}

func TestSimulationOfAJobThatIsCancelledAndForgottenUnseen(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.update(func(manifest *simManifest) { manifest.Retention = flinktest.NoRetention })
	require.True(t, s.runUntil(time.Minute, func() bool { next := s.app().Status.Next; return next != nil && next.Seen }))
	job := s.life().job(s.app().Status.Next.JobID)
	s.crash(70 * time.Minute)
	s.run(time.Minute)
	job.cancelledByHand = true
	require.NoError(t, s.resolve(job.Cluster.Config().Name).Cancel(t.Context(), job.ID))
	s.update(func(*simManifest) {})
	s.run(80 * time.Minute)
	assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
}

func TestAJobManagerWhoseServiceIsGoneIsStillHalted(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	design := plainDesign
	design.Retention = "NO_EXTERNALIZED_CHECKPOINTS"
	s.apply(simManifest{simDesign: design})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 1 }))
	s.crash(10 * time.Minute)
	for _, service := range kubesim.List[*corev1.Service](&s.server.Store) {
		require.NoError(t, s.server.Delete(service, false))
	}
	s.run(5 * time.Minute)
	s.update(func(*simManifest) {})
	s.run(10 * time.Minute)
	require.Empty(t, s.failure)
	assert.Equal(t, v1beta1.SourceCheckpoint, s.app().Status.Current.RestorePoint.Source)
}

func TestAJobThatIsDeletedAsItStartsKeepsACheckpointThatIsNotRetained(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Retention = flinktest.NoRetention
	s := deployed(t, manifest)
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(time.Minute, func() bool { next := s.app().Status.Next; return next != nil && next.Submission != nil }))
	s.deleteApp(v1beta1.DeleteModeForceCancel, false)
	assert.True(t, s.runUntil(time.Minute, func() bool {
		return s.app() != nil && s.app().Status.Abandoned != nil && s.app().Status.Abandoned.Fence.Halted
	}))
}

func TestAJobThatCouldNotRestoreHoldsUpNoFixAfterFlinkHasForgottenIt(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Retention = flinktest.NoRetention
	s := deployed(t, manifest)
	s.edit(func(manifest *simManifest) { manifest.options.Suspend = true })
	s.run(time.Minute)
	s.update(func(manifest *simManifest) { manifest.UID, manifest.options.Suspend = "other", false })
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Abandoned != nil }))
	s.crash(2 * time.Hour)
	s.run(2 * time.Hour)
	s.update(func(manifest *simManifest) { manifest.UID = plainDesign.UID })
	assert.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
}

func TestNoJobIsSubmittedWhileAReplacedJobManagerStillAnswers(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Phase == v1beta1.PhaseSubmittingJob }))
	node := s.victim(true)
	node.Silence()
	deletePod(s, node)
	s.disturb(jobManagerLost)
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), s.failure)
	assert.NotEqual(t, s.clusters[0].id, s.app().Status.Current.Cluster)
	assert.Equal(t, 1, s.submitted)
}

func TestAHighlyAvailableJobThatEndsAfterItsDeletionIsNotTakenToHaveHadNoCheckpoint(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.update(func(manifest *simManifest) {
		manifest.JobManagers, manifest.Retention = 1, flinktest.DeleteOnCancellation
	})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 && s.flink.Jobs()[len(s.flink.Jobs())-1].Committed() != nil }))
	job := s.flink.Writers()[0]
	jobManager := s.resolve(job.Cluster.Config().Name)
	s.nodes.Sluggish = 1
	s.deleteApp(v1beta1.DeleteModeNone, false)
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app() == nil }))
	s.truthOf(job).cancelledByHand = true
	require.NoError(t, jobManager.Cancel(t.Context(), job.ID))
	s.apply(simManifest{simDesign: plainDesign})
	assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
}
