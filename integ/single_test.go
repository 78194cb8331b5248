//go:build integration && slow

package integ

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestSingleFitsAQuotaForOneCluster(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Kubectl("create", "quota", "one-cluster", "--hard=pods=2,requests.memory=2400Mi")
	app.Kubectl("wait", "quota/one-cluster", "--for=jsonpath={.status.hard.pods}=2")
	clusters := app.WatchClusters()
	app.Deploy(harness.Patch{"deploymentMode": "Single"})
	first, firstDeploy := app.Get(), len(app.Phases())

	// The old cluster has the same jar, so it can try the new arguments.
	assertRefused(t, app, harness.Patch{"deploymentMode": "Single", "programArgs": app.Args("--uid", "renamed")}, v1beta1.ReasonStateIncompatible, "allowNonRestoredState")

	app.Patch(harness.Patch{"programArgs": app.Args(), "flinkConfig": harness.Patch{"test.setting": "new"}})
	updated := app.AwaitNewJob(first).Status
	require.Equal(t, v1beta1.PhaseRunning, updated.Phase)
	assert.Equal(t, v1beta1.SourceSavepoint, updated.Current.RestorePoint.Source)
	phases := app.Phases()[firstDeploy:]
	assert.Contains(t, phases[:slices.Index(phases, v1beta1.PhaseClusterStarting)], v1beta1.PhaseSavepointing)
	app.AwaitRecords(20)
	app.AssertStateKept(0)
	entries := app.Ledger()
	t.Logf("downtime of the update %s", entries.Downtime())

	app.Patch(harness.Patch{"programArgs": app.Args("--crash", "task"), "flinkConfig": harness.Patch{"test.setting": "crashing"}})
	rolledBack := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, rolledBack.Failure.Message, "asked to")
	assert.Equal(t, updated.Current.Revision, rolledBack.Current.Revision)
	assert.NotEqual(t, updated.DeployHash, rolledBack.DeployHash)
	assert.Equal(t, "new", app.FlinkSettings()["test.setting"])
	app.AwaitRecords(20)
	app.AssertStateKept(0)
	t.Logf("downtime of the rollback %s", app.Ledger()[len(entries)-1:].Downtime())

	require.NotEmpty(t, clusters())
	assert.Equal(t, 1, slices.Max(clusters()), "clusters that had pods at once")
}
