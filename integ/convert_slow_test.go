//go:build integration && slow

package integ

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// The other operators do not run here. Their kinds are served with no schema, and the test writes the statuses.
const foreignCRD = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[2]s.%[3]s, annotations: {api-approved.kubernetes.io: unapproved}}
spec:
  group: %[3]s
  scope: Namespaced
  names: {kind: %[1]s, plural: %[2]s}
  versions: [{name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
`

const flinkCluster = `
apiVersion: flinkoperator.k8s.io/v1beta1
kind: FlinkCluster
metadata: {name: ledger}
spec:
  flinkVersion: "1.20"
  image: {name: "flink-ledger:1.20.1", pullPolicy: IfNotPresent}
  flinkProperties: {state.checkpoints.dir: "file://DIR/checkpoints", execution.checkpointing.interval: 2s}
  jobManager: &pods
    volumes: [{name: data, hostPath: {path: /var/tmp/flinkoperator-data}}]
    volumeMounts: [{name: data, mountPath: /data}]
    livenessProbe: {periodSeconds: 5}
  taskManager: {<<: *pods, replicas: 1}
  envVars: [{name: FOLDER, value: DIR}]
  job: {jarFile: ./usrlib/ledger.jar, args: [--dir, $(FOLDER)], savepointsDir: "file://DIR/savepoints"}
status:
  components:
    job: {state: STATE, savepointLocation: "SAVEPOINT", finalSavepoint: true}
`

const flinkDeployment = `
apiVersion: flink.apache.org/v1beta1
kind: FlinkDeployment
metadata: {name: ledger}
spec:
  image: "flink-ledger:1.20.1"
  flinkVersion: v1_20
  flinkConfiguration: {state: {checkpoints.dir: "file://DIR/checkpoints"}, execution.checkpointing.interval: 2s}
  jobManager: {resource: {memory: 1024m, cpu: 0.5}}
  taskManager: {resource: {memory: 1g, cpu: 0.5}}
  podTemplate:
    apiVersion: v1
    kind: Pod
    spec:
      containers: [{name: flink-main-container, volumeMounts: [{name: data, mountPath: /data}]}]
      volumes: [{name: data, hostPath: {path: /var/tmp/flinkoperator-data}}]
  job: {jarURI: "local:///opt/flink/usrlib/ledger.jar", args: [--dir, DIR], parallelism: 1, upgradeMode: savepoint, state: STATE}
status:
  lifecycleState: SUSPENDED
  jobStatus: {state: FINISHED, upgradeSavepointPath: "SAVEPOINT"}
`

func TestConvertedManifestsRestoreASavepoint(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	for _, original := range []struct{ kind, group, manifest, running, stopped string }{
		{"FlinkCluster", "flinkoperator.k8s.io", flinkCluster, "Running", "Cancelled"},
		{"FlinkDeployment", "flink.apache.org", flinkDeployment, "running", "suspended"},
	} {
		plural := strings.ToLower(original.kind) + "s"
		app.ApplyText(fmt.Sprintf(foreignCRD, original.kind, plural, original.group))
		t.Cleanup(func() {
			_, err := env.Kubectl(context.Background(), "", "delete", "crd", plural+"."+original.group)
			assert.NoError(t, err)
		})
		app.Patch(harness.Patch{"suspend": true})
		savepoint := app.AwaitPhase(v1beta1.PhaseSuspended).Status.Current.FinalState.Path
		app.Delete()
		app.AwaitGone()
		convert := func(state string) string {
			app.ApplyText(strings.NewReplacer("DIR", app.Dir, "STATE", state, "SAVEPOINT", savepoint).Replace(original.manifest))
			return app.Plugin().Succeeds("convert", plural+"/"+harness.AppName)
		}

		app.ApplyText(convert(original.running))
		require.Nil(t, app.AwaitPhase(v1beta1.PhaseSuspended).Status.Current)
		app.ApplyText(convert(original.stopped))
		assert.Equal(t, savepoint, app.AwaitPhase(v1beta1.PhaseRunning).Status.Current.RestorePoint.Path)
		app.AwaitRecords(20)
	}
	assert.Len(t, app.Ledger().Starts(), 3)
	app.AssertStateKept(0)
}
