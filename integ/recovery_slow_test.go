//go:build integration && slow

package integ

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestRecoveryFromLostObjects(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(nil)
	before := app.Get()
	app.Kubectl("delete", "services,controllerrevisions", "--all")
	app.Await("both Services and the revision to return", func() bool {
		return len(strings.Fields(app.Kubectl("get", "services,controllerrevisions", "--output=name"))) == 3
	})
	assert.Equal(t, before.Status.RunCount, app.Get().Status.RunCount)

	eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: app.CurrentPods(harness.JobManager)[0].Name}}
	require.NoError(t, env.Kube.PolicyV1().Evictions(app.Namespace).Evict(t.Context(), eviction))
	before = app.AwaitNewJob(before)

	app.Kubectl("delete", "deployment", harness.AppName+"-"+before.Status.DeployHash+"-tm")
	app.AwaitNewJob(before)
	app.AssertStateKept(checkpointReplay)
}

func TestLostStateIsNeverSilent(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	before := app.Get()
	app.WhileOperatorIsDown(func() {
		app.Kubectl("delete", "deployments", "--all", "--cascade=foreground")
		app.Shell(`mv "$1/checkpoints" "$1/elsewhere"`, app.Dir)
	})
	assert.Equal(t, string(v1beta1.ReasonNoRestorePoint), app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "holds neither").Reason)

	app.Patch(harness.Patch{"maxCheckpointRestoreAgeSeconds": 1})
	app.Shell(`mv "$1/elsewhere" "$1/checkpoints"`, app.Dir)
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "maxCheckpointRestoreAgeSeconds")
	assert.Len(t, app.Ledger().Starts(), 1)

	app.Patch(harness.Patch{"fallbackWithoutState": true})
	assert.Equal(t, v1beta1.SourceFallbackWithoutState, app.AwaitNewJob(before).Status.Current.RestorePoint.Source)
	assert.Zero(t, app.Ledger().Starts().Last().Count)
}

func TestFixLandsOnAJobThatCrashes(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"programArgs": app.Args("--tag", "old")})
	before := app.Get()
	app.SetFault(harness.FailTask.For("old"))
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "asked to")
	assert.Equal(t, v1beta1.Red, app.Get().Status.JobStatus.Health)

	app.Patch(harness.Patch{"programArgs": app.Args()})
	before = app.AwaitNewJob(before)
	assert.Equal(t, v1beta1.PhaseRunning, before.Status.Phase)
	assert.Equal(t, v1beta1.SourceCheckpoint, before.Status.Current.RestorePoint.Source)
	app.AwaitEventReasons("SavepointFailed", "RestoringExternalizedCheckpoint")
	app.AssertStateKept(checkpointReplay)

	app.Patch(harness.Patch{"savepointDisabled": true, "restartNonce": "empty"})
	assert.Equal(t, v1beta1.SourceSavepointDisabled, app.AwaitNewJob(before).Status.Current.RestorePoint.Source)
	assert.Contains(t, app.Phases(), v1beta1.PhaseCancelling)
	assert.Empty(t, app.Get().Status.SavepointPath)
	app.AwaitEventReasons("CancellingJob", "CanceledJob")
	assert.Zero(t, app.Ledger().Starts().Last().Count)
}

func TestRollbackOnRequestAndWithoutPreflight(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	revision := app.Get().Status.Current.Revision
	app.SetDelay(harness.SlowSnapshot.For("slow"), time.Hour)
	app.Patch(harness.Patch{"programArgs": app.Args("--tag", "slow")})
	app.AwaitCondition(v1beta1.ConditionReconciling, metav1.ConditionTrue, "finished its first checkpoint")
	app.Patch(harness.Patch{"forceRollback": true})
	status := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Equal(t, v1beta1.ReasonForceRollback, status.Failure.Reason)
	assert.Equal(t, revision, status.Current.Revision)

	app.Patch(harness.Patch{"forceRollback": nil, "preflight": "None", "programArgs": app.Args("--uid", "renamed")})
	status = app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, status.Failure.Message, "Cannot map checkpoint/savepoint state")
	assert.Equal(t, revision, status.Current.Revision)
	app.AwaitRecords(20)
	starts := app.Ledger().Starts()
	require.Len(t, starts, 4)
	assert.Equal(t, starts[1].Count, starts[2].Count, "the rollback did not start from the savepoint")
	assert.Greater(t, starts[3].Count, starts[2].Count)
	assert.NoError(t, app.Ledger().CheckOneWriter())
}

func TestStatelessJobAndBoundedJob(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"savepointDisabled": true, "flinkConfig": harness.Patch{intervalKey: nil}})
	before := app.Get()
	assert.Equal(t, v1beta1.CheckpointingOff, before.Status.Current.Checkpointing)

	loseJobManager(app)
	assert.Equal(t, before.Status.Current.RestorePoint, app.AwaitNewJob(before).Status.Current.RestorePoint)
	assert.Equal(t, "Warning", app.AwaitEvent("took no checkpoints").Type)

	app.Patch(harness.Patch{"programArgs": app.Args("--records", "10")})
	runs := app.AwaitPhase(v1beta1.PhaseCompleted).Status.RunCount
	app.Kubectl("delete", "pod", app.CurrentPods(harness.JobManager)[0].Name)
	app.Patch(harness.Patch{"deleteMode": "SavepointRequired"})
	assert.Equal(t, runs, app.AwaitPhase(v1beta1.PhaseCompleted).Status.RunCount)
	app.Delete()
	app.AwaitGone()
}
