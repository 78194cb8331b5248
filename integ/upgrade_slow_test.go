//go:build integration && slow

package integ

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// rollBackMissingJar deploys a jar that does not exist, with no pre-flight to refuse it, and returns what the old job restored.
func rollBackMissingJar(t *testing.T, app *harness.App) *v1beta1.RestorePoint {
	t.Helper()
	before := app.Get().Status
	app.Patch(harness.Patch{"jarName": "missing.jar", "preflight": "None"})
	after := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, after.Failure.Message, "missing.jar")
	assert.NotEqual(t, before.JobStatus.JobID, after.JobStatus.JobID)
	assert.Equal(t, before.DeployHash, after.DeployHash)
	assert.Equal(t, "ledger.jar", after.JobStatus.JarName)
	app.AwaitJobState(harness.AppName, after.JobStatus.JobID, "RUNNING")
	app.AwaitEventReasons("DeployFailed", "RollbackSucceeded")
	return after.Current.RestorePoint
}

func TestFailedUpdatesRollBackAndAFixRollsForward(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	assert.Equal(t, []string{onNode(rollBackMissingJar(t, app).Path)}, app.Savepoints())
	before := app.Get()

	app.Patch(harness.Patch{"jarName": "ledger.jar", "preflight": nil, "image": "absent:1", "imagePullPolicy": "Never"})
	app.AwaitPhase(v1beta1.PhaseClusterStarting)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "absent:1")
	app.Patch(harness.Patch{"forceRollback": true})
	status := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Equal(t, v1beta1.ReasonForceRollback, status.Failure.Reason)
	assert.Equal(t, before.Status.JobStatus.JobID, status.JobStatus.JobID)
	app.AwaitPods(map[string]int{before.Status.DeployHash: 2})
	app.AwaitRecords(5)
	assert.Len(t, app.Ledger().Starts(), 2, "the old job was disturbed")

	app.Patch(harness.Patch{"forceRollback": nil, "image": env.LedgerImage(t, harness.Flink2), "flinkVersion": "2.2", "deleteMode": "ForceCancel"})
	status = app.AwaitNewJob(before).Status
	assert.Equal(t, v1beta1.PhaseRunning, status.Phase)
	assert.Equal(t, v1beta1.SourceSavepoint, status.Current.RestorePoint.Source)
	var overview map[string]any
	require.NoError(t, app.Flink(http.MethodGet, "/overview", nil, &overview))
	assert.Equal(t, harness.Flink2, overview["flink-version"])
	app.AssertStateKept(0)

	savepoints := app.Savepoints()
	deleteBesideAnotherFinalizer(t, app, "CANCELED")
	assert.Equal(t, savepoints, app.Savepoints())
	app.AwaitEventReasons("ForceCanceling")
}

func TestUpdatesDropStateOnlyWhenAsked(t *testing.T) {
	env.Operator.Configure(t, "operator: {maxSavepointRetries: 0, resyncPeriod: 1s}")
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"programArgs": app.Args("--tag", "old")})
	before := app.Get()
	app.SetFault(harness.FailTask.For("old"))
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "asked to")
	app.Shell(`rm -r "$1"/chk-*`, onNode(before.Status.Current.CheckpointDirectory))

	app.Patch(harness.Patch{"programArgs": app.Args()})
	status := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, status.Failure.Message, "fallbackWithoutState")
	assert.Equal(t, before.Status.JobStatus.JobID, status.JobStatus.JobID)

	startsEmpty := func(spec harness.Patch, source v1beta1.RestoreSource) {
		t.Helper()
		app.Patch(spec)
		before = app.AwaitNewJob(before)
		assert.Equal(t, v1beta1.PhaseRunning, before.Status.Phase)
		assert.Equal(t, &v1beta1.RestorePoint{Source: source}, before.Status.Current.RestorePoint)
		assert.Empty(t, before.Status.SavepointPath)
		start := app.Ledger().Starts().Last()
		assert.Contains(t, start.Instance, before.Status.Current.JobID)
		assert.Zero(t, start.Count)
	}
	startsEmpty(harness.Patch{"fallbackWithoutState": true}, v1beta1.SourceFallbackWithoutState)
	app.AwaitEventReasons("SavepointFailed", "RestoringWithoutExternalizedCheckpoint")

	app.CancelByHand(before.Status.Current.JobID)
	assert.Equal(t, v1beta1.Red, app.AwaitPhase(v1beta1.PhaseFailed).Status.JobStatus.Health)
	startsEmpty(harness.Patch{"fallbackWithoutState": nil, "savepointDisabled": true, "restartNonce": "2"}, v1beta1.SourceSavepointDisabled)

	// savepointDisabled is about the new job. The old one gets its own state back.
	app.AwaitRecords(60)
	assert.Contains(t, rollBackMissingJar(t, app).Path, before.Status.Current.JobID+"/chk-")
	assert.Positive(t, app.Ledger().Starts().Last().Count)
	assert.Empty(t, app.Savepoints())
	assert.NoError(t, app.Ledger().CheckOneWriter())
}
