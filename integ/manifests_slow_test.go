//go:build integration && slow

package integ

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// One manifest carries all that years of copying leave in one, since starting clusters is most of the cost.
func TestAManifestWithAHistory(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	spec := harness.Patch{
		"flinkVersion":  "1.8",
		"savepointPath": "file://" + app.Dir + "/savepoints",
		"flinkConfig": harness.Patch{
			"taskmanager.heap.size":           256,
			"taskmanager.memory.process.size": "2g",
			"state.backend.fs.checkpointdir":  "file://" + app.Dir + "/retired",
			"test":                            harness.Patch{"nested": harness.Patch{"key": 10_000_000_000}},
		},
	}
	apply := func(annotations string) {
		t.Helper()
		manifest := strings.Replace(app.Manifest(spec), `"metadata":{`, `"metadata":{"annotations":`+annotations+",", 1)
		require.Contains(t, manifest, annotations)
		_, err := env.Kubectl(t.Context(), manifest, "--namespace", app.Namespace, "apply", "-f", "-")
		require.NoError(t, err)
	}

	app.Shell(`mkdir -p -m 777 "$1" "$1"/savepoint-{1,2}; touch "$1"/savepoint-{1,2}/_metadata`, app.Dir+"/savepoints")
	apply("null")
	assert.Contains(t, app.AwaitPhase(v1beta1.PhaseDeployFailed).Status.Failure.Message, "one savepoint")
	assert.Empty(t, app.Ledger().Starts(), "it started without the state")

	delete(spec, "savepointPath")
	apply(`{"prometheus.io/scrape":"true"}`)
	first := app.AwaitPhase(v1beta1.PhaseRunning)
	app.AwaitEvent(`spec.flinkVersion is "1.8", but the image holds Flink ` + harness.Flink1)
	app.AwaitEvent("taskmanager.heap.size: (left out), taskmanager.memory.process.size: 1064960k")
	app.AwaitEvent("[taskmanager.memory.process.size] is more than the container's 1300Mi")
	var entries []struct{ Key, Value string }
	require.NoError(t, app.Flink(http.MethodGet, "/jobmanager/config", nil, &entries))
	assert.Subset(t, entries, []struct{ Key, Value string }{
		{"test.nested.key", "10000000000"}, {"state.backend.fs.checkpointdir", "file://" + app.Dir + "/retired"},
	})
	assert.Contains(t, first.Status.Current.CheckpointDirectory, app.Dir+"/checkpoints/")
	assert.NotEmpty(t, app.Checkpoints())
	app.Await("the failed cluster to go", func() bool { return len(app.Pods(harness.TaskManager)) == 1 })
	annotations := app.Pods(harness.TaskManager)[0].Annotations
	assert.Equal(t, "true", annotations["prometheus.io/scrape"])
	assert.NotContains(t, annotations, corev1.LastAppliedConfigAnnotation)

	assertRefused(t, app, harness.Patch{"image": "acme/orders:{sha}"}, v1beta1.ReasonInvalidSpec, "spec.image")
	spec["savepointPath"] = "file://" + app.Dir + "/savepoints/savepoint-1"
	spec["flinkConfig"].(harness.Patch)["taskmanager.heap.size"] = "256"
	apply("null")
	assert.Equal(t, first.Status.Current.JobID, app.AwaitPhase(v1beta1.PhaseRunning).Status.Current.JobID)

	spec["restartNonce"] = "again"
	apply("null")
	assert.Equal(t, v1beta1.SourceSavepoint, app.AwaitNewJob(first).Status.Current.RestorePoint.Source)
	app.AssertStateKept(0)
	assert.Len(t, app.Ledger().Starts(), 2)
}

func TestStateOnThePodsOwnDiskAndArgumentsOnFlink2(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	ownDisk := harness.Patch{"state.checkpoints.dir": "file:///tmp/checkpoints", "state.savepoints.dir": "file:///tmp/savepoints"}
	app.Deploy(harness.Patch{"flinkConfig": ownDisk, "programArgs": app.Args("--tag", `'say "two  words"'`)})
	assert.Equal(t, []string{"--dir", app.Dir, "--tag", "say two  words"}, app.MainArgs()[len(app.MainArgs())-1])
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionTrue, "")
	assert.Equal(t, "Warning", app.AwaitEvent("[state.savepoints.dir] is on each pod's own disk").Type)

	// Pre-flight runs main() before it refuses the update.
	list := []string{"--dir", app.Dir, "--tag", `say "two  words"`}
	assertRefused(t, app, harness.Patch{"flinkConfig": ownDisk, "programArgs": nil, "programArgsList": list}, v1beta1.ReasonStateUnreadable, "cannot read")
	assert.Contains(t, app.MainArgs(), list)
}
