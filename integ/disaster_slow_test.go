//go:build integration && slow

package integ

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func vouch(app *harness.App, stoppedBefore time.Time) {
	app.Kubectl("annotate", "--overwrite", "flinkapplication", harness.AppName, v1beta1.AnnotationStoppedBefore+"="+stoppedBefore.Format(time.RFC3339))
}

// wipe leaves nothing of the application but its storage. The operator is down.
func wipe(app *harness.App) {
	app.Kubectl("patch", "flinkapplication", harness.AppName, "--type=merge", `--patch={"metadata":{"finalizers":null}}`)
	app.Kubectl("delete", "flinkapplications,deployments,services,controllerrevisions,networkpolicies,configmaps", "--selector=flink-app", "--wait=false")
	app.Kubectl("delete", "flinkapplication", harness.AppName, "--ignore-not-found")
	app.AwaitGone()
}

func TestARestoreFromAnOldBackupFindsTheNewestState(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	backup := app.Get()
	app.Patch(harness.Patch{"restartNonce": "2"})
	newest := app.AwaitNewJob(backup).Status.Current
	app.AwaitRecords(100)

	app.WhileOperatorIsDown(func() {
		wipe(app)
		app.Apply(nil)
		status, err := json.Marshal(harness.Patch{"status": backup.Status})
		require.NoError(t, err)
		app.Kubectl("patch", "flinkapplication", harness.AppName, "--subresource=status", "--type=merge", "--patch", string(status))
	})
	stalled := app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, newest.JobID+"/chk-")
	assert.EqualValues(t, v1beta1.ReasonStateInUse, stalled.Reason)
	vouch(app, app.Ledger().Last().Time.Add(time.Second))
	assert.Equal(t, v1beta1.SourceStorage, app.AwaitNewJob(backup).Status.Current.RestorePoint.Source)
	app.AssertStateKept(checkpointReplay)
}

// The second namespace stands for another Kubernetes cluster: it sees none of the first's objects, and a link gives it the same pointer.
func TestAJobMovesToAnotherClusterOnlyOnceItHasStopped(t *testing.T) {
	here := env.NewApp(t, harness.Flink2)
	there := env.NewApp(t, harness.Flink2)
	here.Deploy(nil)
	here.Shell(`ln -s "$2" "$1/checkpoints/flinkoperator/$3"`, here.Dir, here.Namespace, there.Namespace)
	manifest := here.Manifest(nil)
	_, err := env.Kubectl(t.Context(), manifest, "--namespace", there.Namespace, "apply", "-f", "-")
	require.NoError(t, err)

	there.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "may still run in another Kubernetes cluster")
	vouch(there, time.Now().Add(-2*time.Minute))
	there.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "has gone on after the time")
	require.Len(t, here.Ledger().Starts(), 1)

	here.Patch(harness.Patch{"suspend": true})
	assert.Equal(t, v1beta1.SourceStorage, there.AwaitPhase(v1beta1.PhaseRunning).Status.Current.RestorePoint.Source)
	here.Patch(harness.Patch{"suspend": false})
	here.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "may still run in another Kubernetes cluster")
	there.Delete()
	here.AwaitStarts(3)
	here.AssertStateKept(0)
}
