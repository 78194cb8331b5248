package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// Histories in which Lyft's operator is replaced at a moment that one seed in thousands has.

func TestAnOldSavepointIsNotTheLastStateOfAnAdoptedJobThatIsCancelledByHand(t *testing.T) {
	for _, mode := range []v1beta1.DeploymentMode{v1beta1.DeploymentModeDual, v1beta1.DeploymentModeBlueGreen} {
		s := newSimulation(1, false)
		t.Cleanup(s.close)
		manifest := withoutCheckpoints()
		manifest.options.DeploymentMode = mode
		lyft := s.deployByLyft(manifest, 0)
		jobManager, job := lyft.jobManager(lyft.old), lyft.old.job
		require.NoError(t, jobManager.Savepoint(t.Context(), flink.Savepoint{JobID: job.ID, TriggerID: lyft.newID()}))
		s.life().legacy.applied = 1
		s.startOperator()
		s.run(time.Hour)
		s.truthOf(job).cancelledByHand = true
		require.NoError(t, jobManager.Cancel(t.Context(), job.ID))
		s.run(time.Second)
		s.deleteAndWait(t)
		s.apply(manifest)
		s.run(5 * time.Minute)
		assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason, mode)
		assert.Empty(t, s.failure, mode)
	}
}

func TestLyftsLastSavepointIsFoundThoughAStopFollowsItsCancel(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	lyft := s.deployByLyft(simManifest{simDesign: plainDesign}, 0)
	s.life().legacy.applied = 1
	s.startOperator()
	s.run(time.Minute)
	require.NoError(t, lyft.jobManager(lyft.old).CancelWithSavepoint(t.Context(), lyft.old.job.ID, lyft.newID()))
	s.run(300 * time.Millisecond)
	s.edit(func(manifest *simManifest) { manifest.options.Suspend = true })
	s.run(time.Minute)
	require.EqualValues(t, 1, s.app().Status.Current.Stops)
	s.deleteAndWait(t)
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), s.failure)
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, "/savepoints/savepoint-")
}

func TestAJobThatLyftHasJustSubmittedIsFoundAfterAnEdit(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	lyft := s.deployByLyft(simManifest{simDesign: plainDesign}, 0)
	lyft.begin("")
	lyft.savepoint()
	lyft.submit()
	s.run(time.Minute)
	for !s.clusters[len(s.clusters)-1].hurt {
		hit(true, sigkill)(s)
	}
	s.annotate()
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	s.run(10 * time.Minute)
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, "/checkpoints/"+lyft.fresh.job.ID)
	assert.Empty(t, s.failure)
}

func TestAnAdoptionKeepsTheOlderVersionWhoseJobManagerIsLost(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	lyft := s.deployByLyft(simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeBlueGreen}}, 0)
	lyft.begin("")
	lyft.savepoint()
	lyft.submit()
	s.life().robbed[lyft.old.hash] = true
	for _, deployment := range kubesim.List[*appsv1.Deployment](&s.server.Store) {
		if kube.ClusterOf(deployment) == lyft.old.hash && kube.RoleOf(deployment) == workload.JobManager {
			s.must(s.server.Delete(deployment, false))
		}
	}
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	s.run(5 * time.Minute)
	require.Empty(t, s.failure)
	assert.Equal(t, lyft.old.job.ID, s.app().Status.Established.Current.JobID)
	assert.Equal(t, lyft.fresh.job.ID, s.app().Status.Current.JobID)

	s.replaceCluster(s.life().manifest(), nil, false, false)
	s.run(10 * time.Minute)
	assert.Equal(t, string(v1beta1.ReasonStateInUse), s.app().Status.Reason)
}

func TestThePointerLearnsOfAnAdoptedJobsOwnDirectoryDuringAHandover(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	manifest := simManifest{simDesign: plainDesign}
	manifest.Code, manifest.Interval = ownDirectory, time.Minute
	job := s.deployByLyft(manifest, 0).old.job
	s.life().legacy.applied = 1
	s.startOperator()
	s.run(5 * time.Second)
	require.Nil(t, job.Committed())
	s.update(func(manifest *simManifest) { manifest.Defect = missingImage })
	require.True(t, s.runUntil(time.Minute, func() bool { return job.Committed() != nil }))
	s.run(20 * time.Second)
	require.NotNil(t, s.app().Status.Handover)
	s.replaceCluster(manifest, nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Equal(t, job.Committed().Path, s.app().Status.Current.RestorePoint.Path)
	assert.Empty(t, s.failure)
}

// adoptAfterLosing kills the JobManager of one of the clusters of Lyft's operator, and then starts this operator.
func (s *simulation) adoptAfterLosing(version lyftVersion) {
	for !s.cluster(workload.ClusterName(simKey.Name, version.hash)).hurt {
		hit(true, sigkill)(s)
	}
	s.run(time.Minute)
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	s.run(10 * time.Minute)
}

func TestStateThatLyftDidNotRecordIsGivenUpOnlyIfTheSpecAsks(t *testing.T) {
	for name, leave := range map[string]func(*simLyft) lyftVersion{
		"a savepoint": func(lyft *simLyft) lyftVersion {
			lyft.triggerSavepoint()
			return lyft.old
		},
		"a job": func(lyft *simLyft) lyftVersion {
			lyft.savepoint()
			lyft.enter(v1beta1.PhaseSubmittingJob)
			lyft.route(lyft.fresh)
			lyft.start(lyft.fresh)
			return lyft.fresh
		},
	} {
		s := newSimulation(1, false)
		t.Cleanup(s.close)
		lyft := s.deployByLyft(simManifest{simDesign: plainDesign}, 0)
		s.run(time.Minute)
		lyft.begin("")
		lost := leave(lyft)
		s.run(time.Minute)
		s.adoptAfterLosing(lost)
		assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason, name)

		s.deleteAndWait(t)
		s.apply(simManifest{simDesign: plainDesign})
		s.run(5 * time.Minute)
		assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason, name)

		s.edit(func(manifest *simManifest) { manifest.options.FallbackWithoutState = true })
		require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), name)
		assert.Contains(t, s.app().Status.Current.RestorePoint.Path, short(lyft.old.job.ID), name)
		assert.Empty(t, s.failure, name)
	}
}

func TestAnUpdateThatLyftHadYetToSubmitIsCompleted(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	lyft := s.deployByLyft(simManifest{simDesign: plainDesign}, 0)
	lyft.begin("")
	lyft.savepoint()
	lyft.enter(v1beta1.PhaseSubmittingJob)
	lyft.route(lyft.fresh)
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	assert.Equal(t, lyft.status.SavepointPath, s.app().Status.Current.RestorePoint.Path)
}

func TestTheFirstCheckpointOfAnAdoptedJobIsFoundThoughItComesJustBeforeTheCancel(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	design := plainDesign
	design.Code, design.Interval = ownDirectory, time.Minute
	job := s.deployByLyft(simManifest{simDesign: design}, 0).old.job
	s.life().legacy.applied = 1
	// Flink then answers from a cache that the adoption has filled.
	s.run(job.SubmittedAt.Add(design.Interval).Sub(s.clock.Now()))
	s.startOperator()
	require.Nil(t, job.Committed())
	require.True(t, s.runUntil(2*time.Minute, func() bool { return job.Committed() != nil }))
	s.deleteApp(v1beta1.DeleteModeForceCancel, false)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.app() == nil }))
	assert.Equal(t, job.Committed().Path, s.recordOf(s.life()).Path)
}

func TestTheCodeOfTheNextJobShowsWhereALostAdoptedJobHasItsCheckpoints(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	manifest := simManifest{simDesign: plainDesign}
	manifest.Code = ownDirectory
	lyft := s.deployByLyft(manifest, 0)
	s.run(time.Minute)
	s.faults.statisticsDown++
	s.life().legacy.applied = 1
	s.startOperator()
	s.run(time.Minute)
	killFirstJobManager(s)
	s.faults.statisticsDown--
	require.True(t, s.runUntil(10*time.Minute, func() bool { return s.submitted == 2 && s.runsPlainly() }))
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, "/own/"+lyft.old.job.ID)
}

func TestAnAdoptionBetweenLyftsSavepointAndItsCancelKeepsThatSavepoint(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	lyft := s.deployByLyft(simManifest{simDesign: plainDesign}, 0)
	lyft.begin("")
	lyft.triggerSavepoint()
	lyft.enter(v1beta1.PhaseRollingBackJob)
	lyft.giveUp()
	job := lyft.old.job
	require.True(t, s.runUntil(time.Second, func() bool { return job.Committed() != nil && job.Committed().Savepoint }))
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Adoption != nil }))
	assert.Equal(t, job.Committed().Path, s.app().Status.Current.Adopted.Savepoint)
}

func TestTheJobOfLyftsRollbackIsNotRewoundToTheSavepointThatItBeganWith(t *testing.T) {
	for name, adoptedAfter := range map[string]time.Duration{"listed": 0, "forgotten": 2 * time.Hour} {
		t.Run(name, func(t *testing.T) {
			s := newSimulation(1, false)
			defer s.close()
			lyft := s.deployByLyft(withoutCheckpoints(), 0)
			lyft.begin(missingJar)
			lyft.savepoint()
			lyft.submit()
			lyft.enter(v1beta1.PhaseRollingBackJob)
			lyft.route(lyft.old)
			job := lyft.start(lyft.old)
			s.run(10 * time.Minute)
			s.truthOf(job).cancelledByHand = true
			require.NoError(t, lyft.jobManager(lyft.old).Cancel(t.Context(), job.ID))
			s.run(adoptedAfter)
			s.life().legacy.applied = len(s.life().applied)
			s.startOperator()
			s.run(time.Minute)
			s.update(func(*simManifest) {})
			s.run(10 * time.Minute)
			assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
			assert.Empty(t, s.failure)
		})
	}
}

// adoptWithOwnDirectory returns a job of Lyft's whose first checkpoint, which would show its directory, has not reached the pointer.
func (s *simulation) adoptWithOwnDirectory(t *testing.T) *simJob {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Code = ownDirectory
	lyft := s.deployByLyft(manifest, 0)
	lyft.begin("")
	lyft.savepoint()
	lyft.step(func() { lyft.fresh.job = lyft.start(lyft.fresh) })
	lyft.record(func() { lyft.status.JobStatus.JobID = lyft.fresh.job.ID })
	s.run(4 * time.Second)
	lyft.succeed()
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	job := s.truthOf(lyft.fresh.job)
	require.True(t, s.runUntil(time.Minute, func() bool { return job.lastCheckpoint != nil }))
	require.True(t, job.pointedAt && !job.ownDirectoryInStorage)
	return job
}

func TestTheCheckpointsOfAnAdoptedJobAreFoundWhereItsCodeSaysAfterADisaster(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	job := s.adoptWithOwnDirectory(t)
	s.replaceCluster(s.life().manifest(), nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Equal(t, job.lastCheckpoint.Path, s.app().Status.Current.RestorePoint.Path)
}

func TestTheDirectoryOfAnAdoptedJobsCodeIsSearchedAgainOnceTheUserHasVouched(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	job := s.adoptWithOwnDirectory(t)
	s.replaceCluster(s.life().manifest(), nil, false, true)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Equal(t, job.lastCheckpoint.Path, s.app().Status.Current.RestorePoint.Path)
}

func TestAJobThatHasRunForLongAtItsAdoptionIsNotGivenUpAsUnconfirmed(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	lyft := s.deployByLyft(withoutCheckpoints(), 0)
	lyft.begin("")
	lyft.savepoint()
	lyft.submit()
	s.run(10 * time.Minute)
	s.edit(func(manifest *simManifest) { manifest.options.ForceRollback = true })
	s.life().legacy.applied = len(s.life().applied)
	s.startOperator()
	s.run(5 * time.Minute)
	assert.Equal(t, lyft.fresh.job.ID, s.app().Status.Current.JobID)
	assert.Equal(t, []*flinktest.Job{lyft.fresh.job}, s.flink.Writers())
	assert.Empty(t, s.failure)
}
