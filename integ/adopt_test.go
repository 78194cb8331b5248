//go:build integration

package integ

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestAdoption(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	adopted := adoptUndisturbed(t, app)

	assertRollsBack(t, app, adopted, harness.Patch{"programArgs": app.Args("--crash", "task")})
	assertUpdatesAndDeletes(t, app)
}

// adoptUndisturbed deploys a job as Lyft's operator does, and has ours take it over.
func adoptUndisturbed(t *testing.T, app *harness.App) *v1beta1.FlinkApplication {
	t.Helper()
	app.DeployAsLyft("dual", nil)
	before := footprintOf(app)
	app.SwapOperator()
	adopted := awaitAdoption(t, app, v1beta1.PhaseRunning)
	assertUndisturbed(t, before, app)
	return adopted
}

// footprint is what a swap of operators must not change.
type footprint struct {
	// Containers has the id of each pod's container, which a restart changes.
	Containers map[string]string
	// Jobs has the job id of each cluster.
	Jobs map[string]string
}

func footprintOf(app *harness.App) footprint {
	found := footprint{Containers: map[string]string{}, Jobs: map[string]string{}}
	for _, pod := range slices.Concat(app.Pods(harness.JobManager), app.Pods(harness.TaskManager)) {
		found.Containers[pod.Name] = ""
		for _, container := range pod.Status.ContainerStatuses {
			found.Containers[pod.Name] += container.ContainerID
		}
	}
	for _, job := range harness.JobsOf(&app.Get().Status) {
		found.Jobs[job.VersionHash] = job.JobStatus.JobID
	}
	return found
}

func awaitAdoption(t *testing.T, app *harness.App, phase v1beta1.Phase) *v1beta1.FlinkApplication {
	t.Helper()
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionTrue, "")
	adopted := app.AwaitPhase(phase)
	require.NotNil(t, adopted.Status.Adoption)
	return adopted
}

// assertUndisturbed lets the job of each data folder count on, and checks that it is still in its first run.
func assertUndisturbed(t *testing.T, before footprint, folders ...*harness.App) {
	t.Helper()
	for _, folder := range folders {
		folder.AwaitRecords(100)
		entries := folder.Ledger()
		require.Len(t, entries.Starts(), 1)
		assert.Len(t, entries.Ticks(), entries.Last().Count-entries[0].Count, "the ledger has a gap")
	}
	assert.Len(t, before.Jobs, len(folders))
	assert.Equal(t, before, footprintOf(folders[0]))
}

// assertRollsBack makes an edit whose job crashes in its task.
func assertRollsBack(t *testing.T, app *harness.App, before *v1beta1.FlinkApplication, edit harness.Patch) {
	t.Helper()
	app.Patch(edit)
	status := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, status.Failure.Message, "asked to")
	assert.Equal(t, before.Status.Current.Revision, status.Current.Revision)
	assert.NotEqual(t, before.Status.Current.JobID, status.Current.JobID)
	app.AwaitRecords(20)
	app.AssertStateKept(0)
}

func assertUpdatesAndDeletes(t *testing.T, app *harness.App) {
	t.Helper()
	before := app.Get()
	app.Patch(harness.Patch{"programArgs": app.Args("--tag", "updated")})
	updated := app.AwaitNewJob(before)
	assert.Equal(t, v1beta1.SourceSavepoint, updated.Status.Current.RestorePoint.Source)
	app.AwaitRecords(20)
	app.AssertStateKept(0)
	assertDeletionKeepsState(t, app)
}

func assertDeletionKeepsState(t *testing.T, app *harness.App) {
	t.Helper()
	app.Delete()
	app.AwaitGone()
	record := app.RestorePoint()
	assert.Equal(t, "true", record["final"])
	assert.Equal(t, string(v1beta1.SourceSavepoint), record["source"])
	app.Shell(`test -e "$1/_metadata"`, onNode(record["path"]))
	assert.Equal(t, app.Ledger().Last().Count, app.Commits().Last().Count, "the last records are in no savepoint")
}
