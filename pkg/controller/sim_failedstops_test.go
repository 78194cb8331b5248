package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// updatedWithStopsThatRestart begins an update of a job that Flink restarts after each stop's savepoint.
func updatedWithStopsThatRestart(t *testing.T, manifest simManifest) *simulation {
	s := deployed(t, manifest)
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.AfterSavepoint = flinktest.JobRestarts }}}
	s.applyAilments()
	s.update(func(*simManifest) {})
	return s
}

func killFirstJobManager(s *simulation) {
	for !s.clusters[0].hurt {
		hit(true, sigkill)(s)
	}
}

func TestTheSavepointOfAStopThatFailedIsUsedIfItIsTheNewestState(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Interval = time.Hour
	s := updatedWithStopsThatRestart(t, manifest)
	job := s.life().holder
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	require.True(t, job.Committed().Savepoint)
	assert.Equal(t, job.Committed().Path, s.app().Status.Next.RestorePoint.Path)
}

func TestTheSavepointOfTheLastAttemptIsUsedThoughTheStatisticsLag(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Interval = time.Hour
	s := deployed(t, manifest)
	job, directory := s.life().holder, s.app().Status.Current.StopDirectory
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Phase == v1beta1.PhaseSavepointing }))
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.Denied = []string{directory} }}}
	s.disturb(storageDenied)
	s.applyAilments()
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.app().Status.Handover.FailedStops == 3 }))
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.AfterSavepoint = flinktest.JobRestarts }}}
	s.applyAilments()
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	require.True(t, job.Committed().Savepoint)
	assert.Equal(t, job.Committed().Path, s.app().Status.Next.RestorePoint.Path)
}

// unableToReadAFailedStop runs an update up to a phase while the new cluster cannot read the savepoints of the stops, which all fail. It then restores the access.
func unableToReadAFailedStop(t *testing.T, phase v1beta1.Phase) (*simulation, simManifest) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Interval = time.Hour
	s := updatedWithStopsThatRestart(t, manifest)
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Phase == v1beta1.PhaseSavepointing }))
	directory := s.app().Status.Current.StopDirectory
	s.faults.ailments = append(s.faults.ailments, &simAilment{s.clusters[1], func(f *flinktest.Faults) { f.Denied = []string{directory} }})
	s.disturb(storageDenied)
	s.applyAilments()
	require.True(t, s.runUntil(10*time.Minute, func() bool { return s.app().Status.Phase == phase }))
	s.faults.ailments = nil
	s.applyAilments()
	return s, manifest
}

func TestTheSavepointOfAFailedStopOutlivesItsJobManager(t *testing.T) {
	loseUnseen := func(s *simulation, _ simManifest) {
		s.crash(time.Minute)
		killFirstJobManager(s)
	}
	recreate := func(s *simulation, manifest simManifest) {
		s.deleteApp(v1beta1.DeleteModeNone, false)
		s.runUntil(5*time.Minute, func() bool { return s.app() == nil })
		s.newLife()
		s.apply(manifest)
	}
	for name, test := range map[string]struct {
		phase v1beta1.Phase
		end   func(*simulation, simManifest)
	}{
		"lost before the fence":   {v1beta1.PhaseRecovering, loseUnseen},
		"left running, then lost": {v1beta1.PhaseDeployFailed, loseUnseen},
		"deleted with no stop":    {v1beta1.PhaseDeployFailed, recreate},
	} {
		t.Run(name, func(t *testing.T) {
			s, manifest := unableToReadAFailedStop(t, test.phase)
			job := s.life().holder
			test.end(s, manifest)
			require.True(t, s.runUntil(10*time.Minute, func() bool { return s.submitted == 2 }))
			require.True(t, job.Committed().Savepoint)
			assert.Equal(t, job.Committed().Path, s.app().Status.Next.RestorePoint.Path)
		})
	}
}

func TestAJobIsLeftRunningIfTheSavepointOfItsFailedStopCannotBeRead(t *testing.T) {
	s, manifest := unableToReadAFailedStop(t, v1beta1.PhaseDeployFailed)
	job, directory := s.life().holder, s.app().Status.Current.StopDirectory
	assert.Equal(t, job.ID, s.app().Status.Current.JobID)
	assert.Nil(t, s.app().Status.Current.Fence)

	manifest.options.Savepoints.Directory = "s3://bucket/other"
	s.apply(manifest)
	s.run(time.Minute)
	assert.Equal(t, directory, s.app().Status.Current.StopDirectory, "the newest state is in the old directory")
	s.run(70 * time.Minute)
	assert.Contains(t, s.app().Status.Current.StopDirectory, "s3://bucket/other", "a checkpoint is newer")

	job.cancelledByHand = true
	require.NoError(t, s.resolve(job.Cluster.Config().Name).Cancel(t.Context(), job.ID))
	s.run(5 * time.Minute)
	assert.Equal(t, string(v1beta1.ReasonJobCancelled), s.app().Status.Reason)
	assert.Equal(t, 1, s.submitted)
}

func TestAnEditOfTheDirectoryDuringAStopThatFailsDoesNotHideItsSavepoint(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Interval = time.Hour
	s := updatedWithStopsThatRestart(t, manifest)
	job := s.life().holder
	require.True(t, s.runUntil(time.Minute, func() bool { return job.SavepointsInProgress() > 0 }))
	// The edit waits for the statistics, however late they are.
	s.faults.statisticsDown++
	s.disturbFor(statisticsDown, 40*time.Second, func() { s.faults.statisticsDown-- })
	manifest.options.Savepoints.Directory = "s3://bucket/other"
	s.apply(manifest)
	s.run(2 * time.Minute)
	killFirstJobManager(s)
	require.True(t, s.runUntil(10*time.Minute, func() bool { return s.submitted == 2 }))
	require.True(t, job.Committed().Savepoint)
	assert.Equal(t, job.Committed().Path, s.app().Status.Next.RestorePoint.Path)
}

func TestAnEditOfTheDirectoryLateInADeletionDoesNotHideTheSavepointOfAFailedStop(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Interval, manifest.options.DeleteMode = time.Hour, v1beta1.DeleteModeSavepointRequired
	s := deployed(t, manifest)
	job := s.life().holder
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.AfterSavepoint, f.SnapshotDelay = flinktest.JobRestarts, 10*time.Second }}}
	s.applyAilments()
	s.deleteApp(v1beta1.DeleteModeSavepointRequired, false)
	require.True(t, s.runUntil(time.Minute, func() bool { return job.SavepointsInProgress() > 0 }))
	manifest.options.Savepoints.Directory = "s3://bucket/other"
	s.apply(manifest)
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Current.HalfDoneStop }))
	assert.Contains(t, job.Committed().Path, s.app().Status.Current.StopDirectory)
}

func TestAJobThatIsLeftRunningAfterAFailedStopCompletesUnseen(t *testing.T) {
	for _, fallback := range []bool{false, true} {
		manifest := simManifest{simDesign: plainDesign}
		manifest.Records, manifest.Interval, manifest.options.FallbackWithoutState = 2000, time.Hour, fallback
		s := updatedWithStopsThatRestart(t, manifest)
		job := s.life().holder
		require.True(t, s.runUntil(time.Minute, func() bool { return job.SavepointsInProgress() > 0 }))
		s.apply(manifest)
		s.run(20 * time.Second)
		require.True(t, s.app().Status.Current.HalfDoneStop)
		s.crash(30 * time.Minute)
		require.True(t, s.runUntil(29*time.Minute, func() bool { return job.ranOut }))
		killFirstJobManager(s)
		s.run(45 * time.Minute)
		assert.Equal(t, v1beta1.PhaseCompleted, s.app().Status.Phase, "fallbackWithoutState: %v", fallback)
		assert.False(t, s.app().Status.Current.HalfDoneStop, "a later update would search for that savepoint")
		assert.Equal(t, 1, s.submitted)
	}
}

func TestAJobThatRunsOutUnseenAfterAFailedStopIsNotRunAgain(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Records, manifest.Interval = 2000, time.Hour
	s := updatedWithStopsThatRestart(t, manifest)
	job := s.life().holder
	require.True(t, s.runUntil(time.Minute, func() bool { return job.SavepointsInProgress() > 0 }))
	s.crash(10 * time.Minute)
	require.True(t, s.runUntil(9*time.Minute, func() bool { return job.ranOut }))
	killFirstJobManager(s)
	s.run(20 * time.Minute)
	assert.Equal(t, 1, s.submitted)
	assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), s.app().Status.Reason)
}

func TestTheSavepointOfAJobThatWentOnToItsEndIsNotItsState(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Records, manifest.Interval = 500, time.Second
	s := updatedWithStopsThatRestart(t, manifest)
	job := s.flink.Jobs()[0]
	require.True(t, s.runUntil(time.Minute, func() bool { return job.Committed().Savepoint }))
	s.crash(time.Minute)
	require.True(t, s.runUntil(25*time.Second, func() bool { return job.State() == flink.Finished }))
	s.replaceCluster(s.life().manifest(), nil, false, false)
	assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
}
