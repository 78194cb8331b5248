//go:build integration && slow

package integ

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

var plainSession = harness.Patch{"jarName": nil, "entryClass": nil, "programArgs": nil, "parallelism": nil, "taskManagerConfig": harness.Patch{"replicas": 1, "taskSlots": 2}}

func TestAFrozenSessionClusterWithNoJobsIsReplaced(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Apply(plainSession)
	frozen := app.AwaitPhase(v1beta1.PhaseRunning).Status.Current.Cluster
	app.Signal(app.CurrentPods(harness.JobManager)[0], "STOP")
	app.AwaitEvent("answers neither the operator nor the kubelet")
	app.Await("a new cluster", func() bool {
		status := app.Get().Status
		return status.Reason == string(v1beta1.ReasonSessionRunning) && status.Current.Cluster != frozen
	})
}

func TestDeletingASessionClusterStopsItsJobsWithSavepoints(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Apply(plainSession)
	app.AwaitPhase(v1beta1.PhaseRunning)
	jobs := map[string]*harness.App{}
	for _, folder := range []string{"one", "two"} {
		var job struct {
			ID string `json:"jobid"`
		}
		arguments := strings.Fields(app.In(folder).Args())
		require.NoError(t, app.Flink("POST", "/jars/ledger.jar/run", harness.Patch{"entryClass": "ledger.Ledger", "programArgsList": arguments}, &job))
		jobs[job.ID] = app.In(folder)
		jobs[job.ID].AwaitRecords(20)
	}

	app.Delete()
	app.AwaitGone()
	var savepoints map[string]string
	require.NoError(t, json.Unmarshal([]byte(app.RestorePoint()["jobSavepoints"]), &savepoints))
	require.ElementsMatch(t, slices.Collect(maps.Keys(jobs)), slices.Collect(maps.Keys(savepoints)))
	for id, job := range jobs {
		assert.Contains(t, app.Savepoints(), onNode(savepoints[id]))
		assert.Equal(t, job.Ledger().Last().Count, job.Commits().Last().Count, "the job went on after its savepoint")
	}
}
