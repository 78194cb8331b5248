//go:build integration && slow

// Package nodes tests what the operator does when a node stops answering, or filters its traffic. It has a kind cluster of its own.
package nodes

import (
	"log"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

var env *harness.Env

func TestMain(m *testing.M) {
	if err := os.Setenv("INTEG_CLUSTER", cluster.TwoNodes); err != nil {
		log.Fatal(err)
	}
	os.Exit(harness.Main(m, &env))
}

const (
	heartbeatTimeout = 20 * time.Second
	recordsPerSecond = 20
	// checkpointReplay is ten seconds of the job, which takes a checkpoint every two.
	checkpointReplay = 10 * recordsPerSecond
	// orphanReplay adds the time for which tasks go on, committing nothing, once they cannot reach their JobManager.
	orphanReplay = checkpointReplay + int(heartbeatTimeout/time.Second)*recordsPerSecond
)

// deployOnWorker runs the job with those roles on the worker, and any other beside the operator.
func deployOnWorker(t *testing.T, roles ...harness.Role) (*harness.App, cluster.Worker) {
	app := env.NewApp(t, harness.Flink1)
	worker := env.Worker(t)
	spec := harness.Patch{"flinkConfig": harness.Patch{"heartbeat.timeout": heartbeatTimeout.Milliseconds(), "heartbeat.interval": 2000}}
	configs := map[harness.Role]string{harness.JobManager: "jobManagerConfig", harness.TaskManager: "taskManagerConfig"}
	for _, role := range roles {
		spec[configs[role]] = harness.PreferWorker()
	}
	app.Deploy(spec)
	for role := range configs {
		require.Equal(t, slices.Contains(roles, role), app.CurrentPods(role)[0].Spec.NodeName == worker.Name, "the %s is on the wrong node", role)
	}
	return app, worker
}

// awaitFence returns once status names the pod that may still write, and the remedy.
func awaitFence(t *testing.T, app *harness.App, taskManager string) {
	t.Helper()
	ready := app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "Waiting for pod "+taskManager+" to go")
	assert.Contains(t, ready.Message, "delete the node")
}

func TestJobThatRunsOnBehindACutIsNotDoubled(t *testing.T) {
	app, worker := deployOnWorker(t, harness.JobManager, harness.TaskManager)
	before, taskManager := app.Get(), app.PodNames(harness.TaskManager)[0]
	require.NoError(t, worker.CutOff(t.Context()))
	awaitFence(t, app, taskManager)

	// Where only the JobManager is known to be gone, the operator waits for the heartbeat timeout and 30 s. Here it must wait on.
	app.AwaitRecords(int((heartbeatTimeout + 40*time.Second).Seconds()) * recordsPerSecond)
	awaitFence(t, app, taskManager)
	require.Len(t, app.Ledger().Starts(), 1)
	committedBehindTheCut := app.Commits().Last().Count

	require.NoError(t, worker.Reconnect(t.Context()))
	after := app.AwaitNewJob(before)
	assert.Equal(t, v1beta1.SourceCheckpoint, after.Status.Current.RestorePoint.Source)
	assert.GreaterOrEqual(t, app.Ledger().Starts().Last().Count, committedBehindTheCut)
	app.AssertStateKept(orphanReplay)
}

func TestTaskManagerBehindACutIsReplaced(t *testing.T) {
	app, worker := deployOnWorker(t, harness.TaskManager)
	require.NoError(t, worker.CutOff(t.Context()))
	app.AwaitRecords(5 * recordsPerSecond)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "of TaskManager with id")
	app.AwaitStarts(2)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionTrue, "")
	assert.NotEqual(t, worker.Name, app.CurrentPods(harness.TaskManager)[0].Spec.NodeName)

	require.NoError(t, worker.Reconnect(t.Context()))
	app.AwaitPods(map[string]int{app.Get().Status.DeployHash: 2})
	app.AssertStateKept(orphanReplay)
}

func TestAJobThatFlinkCallsCancelledBehindACutIsNotDoubled(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	worker := env.Worker(t)
	// Flink gives up on the cancel well before the TaskManager gives up on its JobManager.
	app.Deploy(harness.Patch{"taskManagerConfig": harness.PreferWorker(), "flinkConfig": harness.Patch{"heartbeat.timeout": 70_000, "pekko.ask.timeout": "2 s"}})
	require.Equal(t, worker.Name, app.CurrentPods(harness.TaskManager)[0].Spec.NodeName)
	before := app.Get()

	require.NoError(t, worker.CutOff(t.Context()))
	app.CancelByHand(before.Status.Current.JobID)
	app.AwaitPhase(v1beta1.PhaseFailed)
	app.AwaitRecords(recordsPerSecond)
	app.Patch(harness.Patch{"restartNonce": "2", "taskManagerConfig": harness.Patch{"podTemplate": nil}})
	app.AwaitEvent("but a TaskManager has not confirmed that")
	app.AwaitNewJob(before)
	app.AssertStateKept(checkpointReplay + 80*recordsPerSecond)
}

func TestLostNodeIsWaitedForUntilItIsDeleted(t *testing.T) {
	app, worker := deployOnWorker(t, harness.JobManager, harness.TaskManager)
	before, taskManager := app.Get(), app.PodNames(harness.TaskManager)[0]
	require.NoError(t, worker.PowerOff(t.Context()))
	awaitFence(t, app, taskManager)
	require.Len(t, app.Ledger().Starts(), 1)

	app.Kubectl("delete", "node", worker.Name)
	after := app.AwaitNewJob(before)
	assert.Equal(t, v1beta1.SourceCheckpoint, after.Status.Current.RestorePoint.Source)
	app.Await("the keyed state to be verified", func() bool { return app.VerifiedMB() == 1 })
	app.AssertStateKept(checkpointReplay)
}
