//go:build integration

package integ

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

var awkwardSettings = harness.Patch{
	"env.java.opts.jobmanager":              "-Dfirst=1 -Dsecond=2",
	"env.java.opts.taskmanager":             "-Dthird=3 -Dfourth=4",
	"test.spaces":                           "a b  c # d: e",
	"test.number":                           42,
	"test.boolean":                          true,
	"restart-strategy":                      "fixed-delay",
	"restart-strategy.fixed-delay.attempts": 1000,
}

// One deployment serves all three parts, since starting it is most of the cost.
func TestSettingsArriveAndOnlyTheSpecRestarts(t *testing.T) {
	onEachFlink(t, func(t *testing.T, app *harness.App) {
		app.InjectSidecars()
		app.Kubectl("create", "configmap", "settings")
		spec := harness.Patch{
			"flinkConfig": awkwardSettings,
			"volumes": []harness.Patch{
				{"name": "data", "hostPath": harness.Patch{"path": cluster.DataPath}},
				{"name": "scratch"},
				{"name": "settings", "configMap": harness.Patch{"name": "settings"}},
			},
			"taskManagerConfig": harness.Patch{"envConfig": harness.Patch{"env": []harness.Patch{
				{"name": "NODE", "valueFrom": harness.Patch{"fieldRef": harness.Patch{"fieldPath": "spec.nodeName"}}},
			}}},
		}
		app.Deploy(spec)
		before, pods := app.Get(), app.PodNames(harness.JobManager)
		require.Equal(t, "sidecar", app.Pods(harness.JobManager)[0].Spec.Containers[0].Name)
		assertSettingsArrived(t, app)

		// These copies bear the operator's labels.
		app.Kubectl("expose", "deployment", harness.AppName+"-"+before.Status.DeployHash+"-jm", "--port=80", "--name=a-copy")
		app.Kubectl("expose", "service", harness.AppName, "--port=80", "--name=another-copy")
		app.Kubectl("annotate", "flinkapplication", harness.AppName, "fluxcd.io/sync-checksum=1f2e3d")
		app.AwaitEvent("Labels or annotations have changed")
		// The option's new value shows when the restarted operator has looked at the spec.
		app.WhileOperatorIsDown(func() { app.Patch(harness.Patch{"deleteMode": "Savepoint", "restartNonce": ""}) })
		after := app.AwaitPhase(v1beta1.PhaseRunning)
		assert.Equal(t, before.Status.RunCount, after.Status.RunCount)
		assert.Equal(t, pods, app.PodNames(harness.JobManager))
		assert.Len(t, app.Ledger().Starts(), 1)

		app.SetFault(harness.FailSnapshot)
		app.Delete()
		app.AwaitEvent("asked to fail the snapshot")
		app.AwaitEvent("State kept")
		assert.Equal(t, "80 80", app.Kubectl("get", "services", "a-copy", "another-copy", "--output=jsonpath={.items[*].spec.ports[*].port}"))
		app.Kubectl("delete", "services", "a-copy", "another-copy")
		app.AwaitGone()
		assert.Empty(t, app.Savepoints())
		kept := app.RestorePoint()["path"]
		assert.Equal(t, []string{onNode(kept)}, app.Checkpoints())
		assert.Equal(t, "Warning", app.AwaitEvent("left no savepoint. State kept: "+kept).Type)
	})
}

func assertSettingsArrived(t *testing.T, app *harness.App) {
	t.Helper()
	for role, options := range map[harness.Role][]string{harness.JobManager: {"-Dfirst=1", "-Dsecond=2"}, harness.TaskManager: {"-Dthird=3", "-Dfourth=4"}} {
		commands := app.Kubectl("exec", app.PodNames(role)[0], "--container", string(role), "--", "bash", "-c", "cat /proc/[0-9]*/cmdline || true")
		words := strings.Split(commands, "\x00")
		assert.Subset(t, words, options, role)
		assert.Contains(t, commands, "--add-opens", "%s has lost the image's own options", role)
		// Flink logs each setting as it loads it, the last one winning.
		log := app.Kubectl("logs", app.PodNames(role)[0], "--container", string(role))
		assert.Regexp(t, `configuration property: test\.spaces, a b  c # d: e\n`, log, role)
		assert.Regexp(t, `configuration property: restart-strategy\.fixed-delay\.attempts, 1000\n`, log, role)
	}
	var entries []struct{ Key, Value string }
	require.NoError(t, app.Flink(http.MethodGet, "/jobmanager/config", nil, &entries))
	effective := map[string]string{}
	for _, entry := range entries {
		effective[entry.Key] = entry.Value
	}
	assert.Subset(t, effective, map[string]string{
		"test.spaces": "a b  c # d: e", "test.number": "42", "test.boolean": "true",
		"restart-strategy": "fixed-delay", "restart-strategy.fixed-delay.attempts": "1000",
	})
}
