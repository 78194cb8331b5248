//go:build integration && slow

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// applyFlinksExample runs one of the jars that Flink ships, from the place that it has in the official image.
func applyFlinksExample(t *testing.T, version, name string, args func(*harness.App) []string) *harness.App {
	const folder = "/opt/flink/examples/streaming"
	jar, err := host.MavenJar(t.Context(), host.Artifact{Group: "org.apache.flink", Name: "flink-examples-streaming", Version: version, Classifier: name})
	require.NoError(t, err)
	app := env.NewApp(t, version)
	app.Kubectl("create", "configmap", "examples", "--from-file="+name+".jar="+jar)
	app.Apply(harness.Patch{
		"jarName": nil, "entryClass": nil, "programArgs": nil, "jarURI": "local://" + folder + "/" + name + ".jar", "programArgsList": args(app),
		"jobManagerConfig": harness.Patch{"podTemplate": harness.Patch{"spec": harness.Patch{
			"volumes":    []harness.Patch{{"name": "examples", "configMap": harness.Patch{"name": "examples"}}},
			"containers": []harness.Patch{{"name": "jobmanager", "volumeMounts": []harness.Patch{{"name": "examples", "mountPath": folder}}}},
		}}},
	})
	return app
}

func TestFlinksStatefulExampleIsUpdated(t *testing.T) {
	t.Parallel()
	app := applyFlinksExample(t, harness.Flink23, "TopSpeedWindowing", func(*harness.App) []string { return nil })
	first := app.AwaitPhase(v1beta1.PhaseRunning)
	app.Patch(harness.Patch{"restartNonce": "1"})
	second := app.AwaitNewJob(first).Status
	require.Equal(t, v1beta1.PhaseRunning, second.Phase)

	type restored struct {
		Path        string `json:"external_path"`
		IsSavepoint bool   `json:"is_savepoint"`
	}
	var checkpoints struct{ Latest struct{ Restored restored } }
	require.NoError(t, flinkJob{app: app, id: second.Current.JobID}.get("/checkpoints", &checkpoints))
	assert.True(t, checkpoints.Latest.Restored.IsSavepoint)
	assert.Equal(t, []string{onNode(checkpoints.Latest.Restored.Path)}, app.Savepoints())
}

func TestFlinksBoundedExampleCompletes(t *testing.T) {
	t.Parallel()
	app := applyFlinksExample(t, harness.Flink118, "WordCount", func(app *harness.App) []string {
		app.Shell(`echo 'to be or not to be' >"$1/input"`, app.Dir)
		return []string{"--input", app.Dir + "/input", "--output", app.Dir + "/output"}
	})
	assert.EqualValues(t, 1, app.AwaitPhase(v1beta1.PhaseCompleted).Status.RunCount)
	assert.Equal(t, "(be,1)\n(be,2)\n(not,1)\n(or,1)\n(to,1)\n(to,2)\n", app.Shell(`sort "$1"/output/*/part-*`, app.Dir))
}

func TestBeamPipelineInJavaKeepsItsState(t *testing.T) {
	t.Parallel()
	archive, err := image.Beam(t.Context(), env.FlinkSource(), harness.Flink1)
	require.NoError(t, err)
	require.NoError(t, env.Load(t.Context(), archive))
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(harness.Patch{
		"image": archive.Name, "jarName": nil, "entryClass": nil, "jarURI": "local://" + image.BeamJar, "flinkConfig": harness.Patch{"web.upload.dir": nil},
		// Attached, Beam's main() would ask for the job's result, and throw because there is none yet.
		"programArgs": "--runner=FlinkRunner --attachedMode=false --checkpointingInterval=2000 --dir=" + app.Dir,
	})
	first := app.Get()
	app.Patch(harness.Patch{"restartNonce": "1"})
	second := app.AwaitNewJob(first).Status
	require.Equal(t, v1beta1.PhaseRunning, second.Phase)
	assert.Equal(t, v1beta1.SourceSavepoint, second.Current.RestorePoint.Source)
	app.AwaitRecords(20)
	entries := app.Ledger()
	assert.NotEqual(t, entries[0].Instance, entries.Last().Instance)
	assert.Equal(t, len(entries), entries.Last().Count, "each record is counted once, by one job and then the other")
}
