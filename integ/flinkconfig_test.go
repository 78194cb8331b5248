//go:build integration

package integ

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv1 "k8s.io/api/autoscaling/v1"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/harness"
)

const awkwardSecret = `my p#ss: w0rd -x "*" $HOME`

// settingsUnderAnyUID are values that the official entry point spoils, under a uid that cannot write to /opt/flink, as on OpenShift.
func settingsUnderAnyUID(app *harness.App) (spec harness.Patch, want []string) {
	app.Kubectl("create", "secret", "generic", "db", "--from-literal=password="+awkwardSecret)
	password := harness.Patch{"name": "DB_PASSWORD", "valueFrom": harness.Patch{"secretKeyRef": harness.Patch{"name": "db", "key": "password"}}}
	return harness.Patch{
		"programArgs":     app.Args("--show", "orders.db.password,orders.glob,orders.query,orders.home"),
		"securityContext": harness.Patch{"runAsUser": 1000680000, "runAsGroup": 0},
		"podTemplate":     harness.Patch{"spec": harness.Patch{"containers": []harness.Patch{{"name": "flink", "env": []harness.Patch{password}}}}},
		"flinkConfig": harness.Patch{
			"orders.db.password": "$DB_PASSWORD", "orders.glob": "*", "orders.query": "select *\nfrom t", "orders.home": "${FLINK_HOME}/a  b",
			"taskmanager.memory.network.max": "100 mb",
		},
	}, []string{awkwardSecret, "*", "select *\nfrom t", "/opt/flink/a  b"}
}

// mountConfiguration puts a ConfigMap in the place of Flink's whole conf directory.
func mountConfiguration(app *harness.App, name string, lines ...string) harness.Patch {
	app.Kubectl("create", "configmap", name, "--from-literal=config.yaml="+strings.Join(append(lines,
		"jobmanager.memory.process.size: 3g", "taskmanager.memory.process.size: 3g", "env.java.opts.all: --add-opens=java.base/java.util=ALL-UNNAMED"), "\n"))
	return harness.Patch{
		"volumes":      []harness.Patch{{"name": "data", "hostPath": harness.Patch{"path": cluster.DataPath}}, {"name": "conf", "configMap": harness.Patch{"name": name}}},
		"volumeMounts": []harness.Patch{{"name": "data", "mountPath": "/data"}, {"name": "conf", "mountPath": "/opt/flink/conf"}},
	}
}

func TestSettingsReachFlinkWhole(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	spec, want := settingsUnderAnyUID(app)
	app.Deploy(spec)
	assert.Equal(t, slices.Repeat(want, 4), app.ShownSettings(), "for the check and the job")

	before := app.Get()
	app.Patch(mountConfiguration(app, "conf", "orders.glob: theirs"))
	app.AwaitNewJob(before)
	app.AssertStateKept(0)
	assert.Equal(t, slices.Repeat(want, 8), app.ShownSettings(), "for two checks and two jobs")
	assert.Equal(t, "838860k", app.FlinkSettings()["jobmanager.memory.process.size"])

	var scale autoscalingv1.Scale
	require.NoError(t, json.Unmarshal([]byte(app.Kubectl("get", "flinkapplication", harness.AppName, "--subresource=scale", "--output=json")), &scale))
	assert.Equal(t, app.CurrentPods(harness.TaskManager)[0].Name, app.Kubectl("get", "pods", "--selector", scale.Status.Selector, "--output=jsonpath={.items[*].metadata.name}"))
}
