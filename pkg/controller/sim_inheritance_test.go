package controller

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// Each of these histories needs a moment that one seed in thousands has.

func deployed(t *testing.T, manifest simManifest) *simulation {
	s := newSimulation(1, false)
	t.Cleanup(s.close)
	t.Cleanup(func() { assert.Empty(t, s.failure) })
	s.apply(manifest)
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Current != nil }))
	return s
}

// reasonAfterVouching returns the reason at which the application comes to rest.
func (s *simulation) reasonAfterVouching() v1beta1.Reason {
	s.run(25 * time.Minute)
	s.vouch()
	s.run(3 * time.Minute)
	return v1beta1.Reason(s.app().Status.Reason)
}

func withoutCheckpoints() simManifest {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Interval = -1
	return manifest
}

const pointersDirectory = "s3://bucket/checkpoints/flinkoperator"

// denyToNewClusters also reaches those that run already once applyAilments is called.
func (s *simulation) denyToNewClusters(directory string) {
	s.faults.ailments = []*simAilment{{apply: func(f *flinktest.Faults) { f.Denied = []string{directory} }}}
}

func failingFreshStart() simManifest {
	manifest := simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{ResumeOnRecreate: new(false)}}
	manifest.Defect = crashInTask
	return manifest
}

// replaceAtOnceAndHeal deletes the application with no search for its state, and applies a plain one whose cluster has no ailment.
func (s *simulation) replaceAtOnceAndHeal() {
	s.deleteApp(v1beta1.DeleteModeNone, false)
	s.run(time.Minute)
	s.faults.ailments = nil
	s.apply(simManifest{simDesign: plainDesign})
}

func TestAFirstJobWithoutCheckpointsIsNotForgotten(t *testing.T) {
	s := deployed(t, withoutCheckpoints())
	s.replaceCluster(s.life().manifest(), nil, false, false)
	assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
}

func TestAFirstJobThatNeverStartedHoldsUpNoNamesake(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	broken := withoutCheckpoints()
	broken.Defect = crashInTask
	s.apply(broken)
	require.True(t, s.runUntil(5*time.Minute, s.atRest))
	s.deleteApp("", false)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.app() == nil }))
	s.apply(withoutCheckpoints())
	assert.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	assert.Empty(t, s.failure)
}

func TestAStopIsFoundThoughThePointerOnlyAnnouncesItsJob(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeSingle}})
	s.crash(time.Second)
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.Denied = []string{pointersDirectory} }}}
	s.applyAilments()
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Current.FinalState != nil }))
	stopped := s.app().Status.Current
	require.False(t, s.life().job(stopped.JobID).heldInStorage)
	s.replaceCluster(s.life().manifest(), nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Equal(t, stopped.FinalState.Path, s.app().Status.Current.RestorePoint.Path)
}

func TestThePointerIsWrittenThoughAHandoverFollowsAtOnce(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.crash(time.Second)
	s.update(func(manifest *simManifest) { manifest.Defect = missingImage })
	s.run(10 * time.Second)
	require.NotNil(t, s.app().Status.Handover)
	assert.True(t, s.life().holder.heldInStorage)
}

func TestDeletingARestoredCopyDoesNotEndTheOriginal(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.takeBackup()
	s.replaceCluster(s.backup.manifest, s.backup, true, true)
	s.deleteApp("", false)
	s.recreate()
	require.True(t, s.runUntil(5*time.Minute, s.atRest))
	assert.Equal(t, string(v1beta1.ReasonStateInUse), s.app().Status.Reason)
}

func TestSuspendingARestoredCopyDoesNotEndTheOriginal(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.takeBackup()
	s.replaceCluster(s.backup.manifest, s.backup, true, true)
	s.edit(func(manifest *simManifest) { manifest.options.Suspend = true })
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.app().Status.Phase == v1beta1.PhaseSuspended }))
	s.edit(func(manifest *simManifest) { manifest.options.Suspend = false })
	require.True(t, s.runUntil(5*time.Minute, s.atRest))
	assert.Equal(t, string(v1beta1.ReasonStateInUse), s.app().Status.Reason)
}

func TestABackupLeadsToThePointerInItsOwnStorage(t *testing.T) {
	for _, withStatus := range []bool{false, true} {
		s := deployed(t, simManifest{simDesign: plainDesign})
		s.run(10 * time.Second)
		s.takeBackup()
		s.update(func(*simManifest) {})
		s.run(2 * time.Minute)
		newest := s.app().Status.Current.JobID
		s.replaceCluster(s.backup.manifest, s.backup, withStatus, false)
		s.update(func(manifest *simManifest) { manifest.Storage = "file:///data" })
		s.run(2 * time.Minute)
		s.vouch()
		require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), "with status: %t", withStatus)
		assert.Contains(t, s.app().Status.Current.RestorePoint.Path, newest)
	}
}

func TestTheSavepointOfAStopThatTheJobOutlivedIsNotItsState(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.Retention = flinktest.NoRetention
	s := deployed(t, manifest)
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.AfterSavepoint = flinktest.JobRestarts }}}
	s.faults.spells = append(s.faults.spells, simSpell{stopHalfDone, s.clock.Now(), s.clock.Now().Add(time.Minute)})
	s.update(func(*simManifest) {})
	s.run(5 * time.Minute)
	require.Equal(t, v1beta1.PhaseDeployFailed, s.app().Status.Phase)
	s.life().unattended = true
	s.server.TerminateNamespace()
	s.recreate()
	assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
}

func TestAVersionThatTheSpecTearsDownIsNotResumed(t *testing.T) {
	for name, lose := range map[string]func(*simulation){
		"with its namespace": func(s *simulation) {
			s.life().unattended, s.life().lostNamespace = true, true
			s.server.TerminateNamespace()
		},
		"by a deletion": func(s *simulation) { s.deleteApp("", false) },
	} {
		t.Run(name, func(t *testing.T) {
			s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeBlueGreen}})
			s.update(func(*simManifest) {})
			s.run(time.Minute)
			status := s.app().Status
			require.Equal(t, v1beta1.PhaseDualRunning, status.Phase)
			s.crash(time.Second)
			s.edit(func(manifest *simManifest) { manifest.options.TearDownVersionHash = status.DeployHash })
			manifest := s.life().manifest()
			lose(s)
			require.True(t, s.runUntil(15*time.Minute, func() bool { return s.app() == nil && !s.server.Terminating() }))
			s.apply(manifest)
			require.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
			assert.Contains(t, meta.FindStatusCondition(s.app().Status.Conditions, v1beta1.ConditionReady).Message, status.Current.JobID)

			s.edit(func(manifest *simManifest) { manifest.options.TearDownVersionHash = "" })
			require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
			assert.Contains(t, s.app().Status.Current.RestorePoint.Path, status.Established.Current.JobID)
		})
	}
}

func TestTheStorageOfASecondVersionLeadsToTheFirst(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeBlueGreen}})
	s.update(func(manifest *simManifest) { manifest.Storage = "s3://other" })
	s.run(time.Minute)
	require.Equal(t, v1beta1.PhaseDualRunning, s.app().Status.Phase)
	established := s.app().Status.Established.Current.JobID
	s.replaceCluster(s.life().manifest(), nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, established)
}

func TestStorageHearsOfASecondVersionsRewindWhileTheFirstIsOutOfReach(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeBlueGreen}})
	established := s.app().Status.Current.JobID
	s.update(func(manifest *simManifest) {
		manifest.options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Empty: true}
	})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
	s.faults.ailments = []*simAilment{{s.clusters[0], func(f *flinktest.Faults) { f.Unreachable = true }}}
	s.applyAilments()
	s.run(time.Minute)
	s.faults.ailments = nil
	s.replaceCluster(s.life().manifest(), nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, established)
}

func TestObjectsThatAreOlderThanTheRecordGetItAsAnOwner(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.must(s.server.Delete(kubesim.List[*corev1.ConfigMap](&s.server.Store)[0], false))
	s.run(time.Minute)
	deployments := kubesim.List[*appsv1.Deployment](&s.server.Store)
	require.Len(t, deployments, 2)
	for _, deployment := range deployments {
		assert.True(t, slices.ContainsFunc(deployment.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == s.recordOf(s.life()).UID }))
	}
}

// moveStorage returns the job that runs in the new storage.
func (s *simulation) moveStorage(t *testing.T, storage string) string {
	s.update(func(manifest *simManifest) { manifest.Storage = storage })
	s.run(2 * time.Minute)
	require.True(t, s.runsPlainly())
	require.Contains(t, s.app().Status.Current.CheckpointDirectory, storage)
	return s.app().Status.Current.JobID
}

func TestABackupFromBeforeAMoveLeadsToTheNewStorage(t *testing.T) {
	for _, withStatus := range []bool{false, true} {
		s := deployed(t, simManifest{simDesign: plainDesign})
		s.run(10 * time.Second)
		s.takeBackup()
		newest := s.moveStorage(t, "s3://other")
		s.replaceCluster(s.backup.manifest, s.backup, withStatus, false)
		require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching(), "with status: %t", withStatus)
		assert.Contains(t, s.app().Status.Current.RestorePoint.Path, newest)
	}
}

func TestAMoveGoesOnAndWarnsIfTheOldStorageHangs(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	s.faults.hangingHome = s.app().Status.Lineage.Home
	s.moveStorage(t, "s3://other")
	assert.True(t, s.reached["event PointerUnwritable"])
}

func TestAMoveOutlastsWritesToTheOldStorageThatGetNoAnswer(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	outdated := s.life().manifest()
	s.faults.hangingHome = s.app().Status.Lineage.Home
	s.later(40*time.Second, func() { s.faults.hangingHome = "" })
	newest := s.moveStorage(t, "s3://other")
	assert.False(t, s.reached["event PointerUnwritable"])
	s.replaceCluster(outdated, nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, newest)
}

func TestARewindInAReplicatedBucketDoesNotNeedTheOriginalsPointer(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.update(func(*simManifest) {})
	s.run(time.Minute)
	status, jobManager := s.app().Status, s.resolve(s.clusters[1].Config().Name)
	text, err := jobManager.Pointer(t.Context(), status.Lineage.Home)
	require.NoError(t, err)
	require.NoError(t, jobManager.Point(t.Context(), flink.Point{Home: strings.Replace(status.Lineage.Home, "bucket", "replica", 1), Text: text}))

	rewound := s.life().manifest()
	rewound.Storage, rewound.options.RestoreFrom = "s3://replica", &v1beta1.RestoreFrom{Nonce: "1", Path: status.Current.RestorePoint.Path}
	s.denyToNewClusters(status.Lineage.Home)
	s.replaceCluster(rewound, nil, false, false)
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	assert.Equal(t, v1beta1.SourceRestoreFrom, s.app().Status.Current.RestorePoint.Source)
}

func TestStorageThatWasUsedTwiceLeadsToTheNewestState(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.moveStorage(t, "s3://other")
	outdated := s.life().manifest()
	newest := s.moveStorage(t, plainDesign.Storage)
	s.replaceCluster(outdated, nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, newest)
}

func TestAnOldManifestDoesNotStartBesideAJobThatHasMoved(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	outdated := s.life().manifest()
	s.moveStorage(t, "s3://other")
	s.replaceCluster(outdated, nil, false, true)
	require.True(t, s.runUntil(time.Minute, s.atRest))
	assert.Equal(t, string(v1beta1.ReasonStateInUse), s.app().Status.Reason)
}

func (s *simulation) deleteAndWait(t *testing.T) {
	s.deleteApp("", false)
	require.True(t, s.runUntil(15*time.Minute, func() bool { return s.app() == nil }))
}

func TestAMistypedSavepointDirectoryHoldsUpNoNamesake(t *testing.T) {
	mistyped := simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{FlinkConfig: v1beta1.FlinkConfig{savepointsKey: json.RawMessage(`"oops://typo/savepoints"`)}}}
	mistyped.Defect = crashInTask
	for _, hadState := range []bool{false, true} {
		s := newSimulation(1, false)
		t.Cleanup(s.close)
		if hadState {
			s.apply(simManifest{simDesign: plainDesign})
			s.run(time.Minute)
			s.deleteAndWait(t)
		}
		s.apply(mistyped)
		s.run(5 * time.Minute)
		s.deleteAndWait(t)
		s.apply(simManifest{simDesign: plainDesign})
		require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), "had state: %t", hadState)
		assert.Equal(t, hadState, s.app().Status.Current.RestorePoint.Path != "")
		assert.Empty(t, s.failure)
	}
}

func TestAFailedFreshStartHidesNoStateThatStorageTellsOf(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	stateful := s.app().Status.Current.JobID
	anew := failingFreshStart()
	home := s.app().Status.Lineage.Home
	s.denyToNewClusters(home)
	s.replaceCluster(anew, nil, false, false)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	s.replaceAtOnceAndHeal()
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, stateful)

	// The record of the failed start is still there when a backup is restored.
	s.takeBackup()
	s.update(func(*simManifest) {})
	s.run(2 * time.Minute)
	newest := s.app().Status.Current.JobID
	s.replaceCluster(s.backup.manifest, s.backup, true, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, newest)
}

func TestAFailedFreshStartAfterADeletionHidesNoState(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	stateful, home := s.app().Status.Current.JobID, s.app().Status.Lineage.Home
	s.deleteAndWait(t)
	anew := failingFreshStart()
	s.denyToNewClusters(home)
	s.apply(anew)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	s.replaceAtOnceAndHeal()
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, stateful)
}

func TestAFailedFreshStartOfARestoredCopyHidesNoStateOfTheOriginal(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	s.takeBackup()
	original := s.app().Status.Current.JobID
	s.denyToNewClusters(pointersDirectory)
	s.replaceCluster(s.backup.manifest, s.backup, true, true)
	s.update(func(manifest *simManifest) { manifest.Defect, manifest.options.SavepointDisabled = crashInTask, true })
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	s.replaceAtOnceAndHeal()
	require.True(t, s.runUntil(time.Minute, s.atRest))
	assert.Equal(t, string(v1beta1.ReasonStateInUse), s.app().Status.Reason)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, original)
}

func TestAFirstJobThatStorageNeverHeardOfIsFoundByItsRecord(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	broken := simManifest{simDesign: plainDesign}
	broken.Defect = crashInTask
	s.apply(broken)
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 1 }))
	s.update(func(*simManifest) {})
	require.True(t, s.runUntil(2*time.Minute, func() bool {
		return len(s.clusters) == 2 && s.app().Status.Abandoned == nil && s.app().Status.Next.RestorePoint != nil
	}))
	s.denyToNewClusters(pointersDirectory)
	s.applyAilments()
	job := s.life().job(s.app().Status.Next.JobID)
	require.True(t, s.runUntil(time.Minute, func() bool { return job.lastCheckpoint != nil }))
	require.False(t, job.pointedAt)
	s.replaceAtOnceAndHeal()
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), s.failure)
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, job.ID)
}

func TestAFailedFreshStartDoesNotLeadToAPointerThatIsOutOfDate(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	s.denyToNewClusters(pointersDirectory)
	s.applyAilments()
	s.update(func(*simManifest) {})
	s.run(2 * time.Minute)
	s.deleteAndWait(t)
	anew := failingFreshStart()
	s.apply(anew)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 3 }))
	s.replaceAtOnceAndHeal()
	assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
}

func TestAnAnnouncementIsNotMadeUpForOverAPointerThatWasNeverRead(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	stateful := s.app().Status.Current.JobID
	s.denyToNewClusters(pointersDirectory)
	s.replaceCluster(failingFreshStart(), nil, false, false)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 }))
	s.faults.ailments = nil
	s.applyAilments()
	s.run(10 * time.Second)
	s.replaceAtOnceAndHeal()
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, stateful)
}

func TestAnAnnouncementThatFailedIsMadeUpFor(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	s.update(func(*simManifest) {})
	s.denyToNewClusters(pointersDirectory)
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Phase == v1beta1.PhaseSavepointing }))
	next := s.life().job(s.app().Status.Next.JobID)
	require.False(t, next.pointedAt)
	s.faults.ailments = nil
	s.applyAilments()
	require.True(t, s.runUntil(time.Minute, func() bool { return next.lastCheckpoint != nil }))
	assert.True(t, next.pointedAt)
}

func TestAnApplicationThatAnnouncedNoJobLeavesNoRecord(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	broken := simManifest{simDesign: plainDesign}
	broken.Defect = missingImage
	s.apply(broken)
	s.run(time.Minute)
	s.deleteAndWait(t)
	s.run(2 * time.Minute)
	assert.Empty(t, kubesim.List[*corev1.ConfigMap](&s.server.Store))
}

func TestARescaleInPlaceAnnouncesWhatTheJobsCodeSets(t *testing.T) {
	ownsDirectory := simManifest{simDesign: plainDesign}
	ownsDirectory.Code = ownDirectory
	for want, manifest := range map[v1beta1.Reason]simManifest{v1beta1.ReasonNoRestorePoint: withoutCheckpoints(), v1beta1.ReasonJobRunning: ownsDirectory} {
		manifest.options.ScaleMode = v1beta1.ScaleModeInPlace
		s := deployed(t, manifest)
		s.run(10 * time.Second)
		s.edit(func(manifest *simManifest) { manifest.Parallelism++ })
		require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
		s.crash(2 * time.Minute)
		s.run(time.Minute)
		s.replaceCluster(s.life().manifest(), nil, false, false)
		assert.Equal(t, want, s.reasonAfterVouching())
	}
}

func TestARewindWhoseJobHasLeftNothingIsNotRepeatedInANewCluster(t *testing.T) {
	finishing := simManifest{simDesign: plainDesign}
	finishing.Records = 1000
	for _, rewound := range []simManifest{withoutCheckpoints(), finishing} {
		s := deployed(t, simManifest{simDesign: plainDesign})
		s.update(func(*simManifest) {})
		s.run(30 * time.Second)
		rewound.options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Path: s.app().Status.Current.RestorePoint.Path}
		s.apply(rewound)
		require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 3 }))
		s.crash(10 * time.Minute)
		s.run(9 * time.Minute)
		s.replaceCluster(rewound, nil, false, false)
		assert.Equal(t, v1beta1.ReasonNoRestorePoint, s.reasonAfterVouching())
	}
}

func TestABackupLeadsToThePointerThatTellsOfARewind(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(10 * time.Second)
	s.takeBackup()
	s.edit(func(manifest *simManifest) {
		manifest.options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Empty: true}
	})
	s.run(2 * time.Minute)
	rewound, moved := s.app().Status.Current.JobID, s.life().manifest()
	moved.Storage = "s3://other"
	s.replaceCluster(moved, s.backup, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, rewound)
}

func TestATeardownMovesThePointerThoughAHandoverBeginsWithIt(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeBlueGreen}})
	s.update(func(*simManifest) {})
	s.run(time.Minute)
	status := s.app().Status
	s.edit(func(manifest *simManifest) {
		manifest.options.Suspend, manifest.options.TearDownVersionHash = true, status.DeployHash
	})
	require.True(t, s.runUntil(time.Minute, func() bool { return !s.life().job(status.Established.Current.JobID).CanWrite() }))
	assert.True(t, s.life().job(status.Current.JobID).heldInStorage)
}

func TestTheRecordOfAnUnconfirmedRewindNamesTheStateBeforeIt(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.update(func(*simManifest) {})
	s.run(time.Minute)
	older := s.app().Status.Current.RestorePoint.Path
	s.edit(func(manifest *simManifest) {
		manifest.options.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Path: older}
	})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 3 }))
	stop := s.app().Status.Current.FinalState.Path
	s.deleteApp(v1beta1.DeleteModeNone, false)
	s.run(time.Minute)
	assert.Equal(t, stop, s.recordOf(s.life()).Path)
}

func TestACopyInOtherStorageLeavesTheOriginalsPointerAlone(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.deleteAndWait(t)
	record := s.recordOf(s.life())
	copied := simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{RestoreFrom: &v1beta1.RestoreFrom{Nonce: "1", Path: record.Path}}}
	copied.Storage = "s3://other"
	s.apply(copied)
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	s.run(time.Minute)
	text, err := s.resolve(s.clusters[1].Config().Name).Pointer(t.Context(), record.Home)
	require.NoError(t, err)
	assert.Contains(t, text, record.Path)
	assert.NotContains(t, text, "s3://other")
}

func TestAStopWaitsUntilThePointerNamesItsDirectory(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{DeploymentMode: v1beta1.DeploymentModeSingle}})
	s.run(10 * time.Second)
	s.faults.hangingHome = s.app().Status.Lineage.Home
	s.later(5*time.Second, func() { s.faults.hangingHome = "" })
	s.update(func(manifest *simManifest) { manifest.options.Savepoints.Directory = "s3://bucket/moved" })
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Current.FinalState != nil }))
	stop := s.app().Status.Current.FinalState.Path
	s.replaceCluster(s.life().manifest(), nil, false, false)
	require.Equal(t, v1beta1.ReasonJobRunning, s.reasonAfterVouching())
	assert.Equal(t, stop, s.app().Status.Current.RestorePoint.Path)
}

func (s *simulation) storedPointer(t *testing.T, home string) *workload.Pointer {
	reader := s.flink.NewCluster(flinktest.Config{Name: "reader"}).StartJobManager()
	text, err := reader.Pointer(t.Context(), home)
	require.NoError(t, err)
	pointer, err := workload.ReadPointer(text)
	require.NoError(t, err)
	return pointer
}

func TestThePointerFollowsAnEditThatIsTakenBack(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	for _, directory := range []string{"", "s3://typo", ""} {
		s.edit(func(manifest *simManifest) { manifest.options.Savepoints.Directory = directory })
		s.run(10 * time.Second)
		status := s.app().Status
		assert.Equal(t, status.Current.StopDirectory, s.storedPointer(t, status.Lineage.Home).SavepointDirectory)
	}
}

func TestDeletingAFailedApplicationLeavesItsSuccessorsPointerAlone(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	job, jobManager := s.life().holder, s.resolve(s.clusters[0].Config().Name)
	job.cancelledByHand = true
	require.NoError(t, jobManager.Cancel(t.Context(), job.ID))
	s.run(time.Minute)
	home := s.app().Status.Lineage.Home
	successor := s.storedPointer(t, home)
	require.True(t, successor.Ended)
	successor.Writer, successor.Serial, successor.Ended = "elsewhere", successor.Serial+1, false
	require.NoError(t, jobManager.Point(t.Context(), flink.Point{Home: home, Text: successor.Text()}))
	s.deleteAndWait(t)
	assert.Equal(t, successor, s.storedPointer(t, home))
}

func TestAJarThatWasMissingHoldsUpNoNamesake(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.deleteAndWait(t)
	broken := simManifest{simDesign: plainDesign}
	broken.Defect = missingJar
	s.apply(broken)
	s.run(time.Minute)
	s.deleteAndWait(t)
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	assert.Equal(t, v1beta1.SourceNamesake, s.app().Status.Current.RestorePoint.Source)
}

func TestARewindDoesNotTurnResumingOn(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{SavepointDisabled: true, RestoreFrom: &v1beta1.RestoreFrom{Nonce: "1", Empty: true}}}
	s := deployed(t, manifest)
	s.deleteAndWait(t)
	s.apply(manifest)
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly))
	assert.Equal(t, &v1beta1.RestorePoint{Source: v1beta1.SourceRestoreFrom}, s.app().Status.Current.RestorePoint)
}

func TestAJobWithoutCheckpointsCountsThoughTheAPIServerWasDown(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.apply(withoutCheckpoints())
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 2 }))
	s.faults.serverDown++
	s.update(func(*simManifest) {})
	s.run(5 * time.Minute)
	s.faults.serverDown--
	s.run(5 * time.Minute)
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, s.flink.Jobs()[1].ID)
}

func TestStateThatWasGivenUpForAJobThatNeverWorkedIsResumed(t *testing.T) {
	s := deployed(t, simManifest{simDesign: plainDesign})
	s.run(time.Minute)
	stateful := s.app().Status.Current.JobID
	s.denyToNewClusters("s3://bucket/checkpoints")
	s.update(func(manifest *simManifest) {
		manifest.Defect, manifest.options.SavepointDisabled, manifest.options.Preflight = crashInTask, true, v1beta1.PreflightNone
	})
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.app().Status.Abandoned != nil }))
	s.deleteApp("", false)
	require.True(t, s.runUntil(10*time.Minute, func() bool { return s.app() == nil }))
	s.faults.ailments = nil
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(5*time.Minute, s.runsPlainly), s.app().Status.Reason)
	assert.Contains(t, s.app().Status.Current.RestorePoint.Path, stateful)
}

func TestTheCheckpointsOfAJobFromABackupAreNotCleanedAway(t *testing.T) {
	manifest := simManifest{simDesign: plainDesign}
	manifest.options.Savepoints.CleanCheckpoints = true
	s := deployed(t, manifest)
	s.run(10 * time.Second)
	s.takeBackup()
	elsewhere := s.life().holder.Job
	manifest.Nonce, manifest.options.SavepointDisabled = 1, true
	s.replaceCluster(s.backup.manifest, s.backup, true, true)
	s.apply(manifest)
	require.True(t, s.runUntil(5*time.Minute, func() bool { return s.submitted == 2 && s.runsPlainly() }))
	assert.Empty(t, s.app().Status.Savepointing.OldCheckpoints)
	assert.True(t, s.exists(elsewhere.Committed()))
}
