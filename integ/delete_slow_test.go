//go:build integration && slow

package integ

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestSavepointRequiredWaitsUntilTheModeChanges(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(harness.Patch{"deleteMode": "SavepointRequired"})
	app.SetFault(harness.FailTask)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "asked to")
	app.Delete()
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "set it to Savepoint")

	app.Patch(harness.Patch{"deleteMode": "ForceCancel"})
	app.AwaitGone()
	assert.Empty(t, app.Savepoints())
	assert.Equal(t, []string{onNode(app.RestorePoint()["path"])}, app.Checkpoints())
}

func TestNamesakeWaitsForItsPredecessor(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"deleteMode": "None"})
	// A pod that stays, as one on a silent node does.
	old := app.CurrentPods(harness.TaskManager)[0]
	app.Signal(old, "STOP")
	app.Kubectl("delete", "pod", old.Name, "--grace-period=600", "--wait=false")
	app.Kubectl("delete", "flinkapplication", harness.AppName)
	assert.Empty(t, app.Savepoints())

	app.Apply(nil)
	app.AwaitCondition(v1beta1.ConditionReconciling, metav1.ConditionTrue, old.Name)
	app.Signal(old, "KILL")
	app.AwaitStarts(2)
	assert.NoError(t, app.Ledger().CheckOneWriter())
}

func TestTerminatingNamespaceNeverHangs(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(harness.Patch{"deleteMode": "SavepointRequired"})
	app.SetFault(harness.FailSnapshot)
	app.Kubectl("delete", "namespace", app.Namespace, "--wait=false")
	app.Await("the namespace to go", func() bool {
		_, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), app.Namespace, metav1.GetOptions{})
		return apierrors.IsNotFound(err)
	})
	assert.NotEmpty(t, app.Checkpoints())
}

func TestDeletionResolvesAStopInFlight(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(nil)
	app.SetDelay(harness.SlowSnapshot, 4*time.Second)
	app.Patch(harness.Patch{"restartNonce": "2"})
	app.AwaitPhase(v1beta1.PhaseSavepointing)
	app.Delete()
	app.AwaitGone()
	require.Equal(t, []string{onNode(app.RestorePoint()["path"])}, app.Savepoints())
	assert.Len(t, app.Ledger().Starts(), 1)
}
