//go:build integration && slow

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestMovingBetweenOperatorsRestartsNothing(t *testing.T) {
	// An operator that another test has run on this machine leaves its Lease behind.
	leases := env.Kube.CoordinationV1().Leases(metav1.NamespaceDefault)
	require.NoError(t, leases.DeleteCollection(t.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	env.Operator.Configure(t, "operator: {selector: team=a}")
	otherLog := env.Operator.RunBeside(t, "operator: {selector: team!=a}")
	app := env.NewApp(t, harness.Flink2)
	app.Labels = map[string]string{"team": "a"}
	app.Deploy(nil)
	first, pods := app.Get(), append(app.PodNames(harness.JobManager), app.PodNames(harness.TaskManager)...)
	assert.NotContains(t, otherLog(), app.Namespace)
	_, err := leases.Get(t.Context(), "flinkoperator", metav1.GetOptions{})
	require.Error(t, err, "an operator with a selector has taken the common Lease")

	app.Kubectl("label", "flinkapplication", harness.AppName, "team=b", "--overwrite")
	app.Patch(harness.Patch{"savepoints": harness.Patch{"nonce": "1"}})
	saved := awaitSavepoints(app, 1)[0].Path
	assert.Contains(t, otherLog(), saved)
	assert.NotContains(t, env.Operator.Logs(t.Context()), saved)
	assert.Equal(t, pods, append(app.PodNames(harness.JobManager), app.PodNames(harness.TaskManager)...))
	require.Len(t, app.Ledger().Starts(), 1, "the job was restarted")

	// It goes back in the middle of an update.
	app.Patch(harness.Patch{"restartNonce": "1"})
	app.AwaitPhase(v1beta1.PhaseClusterStarting)
	app.Kubectl("label", "flinkapplication", harness.AppName, "team=a", "--overwrite")
	assert.Equal(t, first.Status.RunCount+1, app.AwaitNewJob(first).Status.RunCount)
	app.AwaitStarts(2)
	app.AssertStateKept(0)
}
