//go:build integration && slow

package integ

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestFailureRestartAndCompletion(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(harness.Patch{"cleanupAfter": "0s", "flinkConfig": harness.Patch{"restart-strategy.type": "none"}})
	before := app.Get()
	app.SetFault(harness.FailTask)
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "asked to fail")
	app.ClearFault(harness.FailTask)
	app.AwaitPods(map[string]int{})
	assert.Equal(t, before.Status.RunCount, app.AwaitPhase(v1beta1.PhaseFailed).Status.RunCount)

	app.Patch(harness.Patch{"restartPolicy": "OnFailure"})
	before = app.AwaitNewJob(before)
	assert.Equal(t, v1beta1.SourceCheckpoint, before.Status.Current.RestorePoint.Source)
	app.CancelByHand(before.Status.Current.JobID)
	app.AwaitCondition(v1beta1.ConditionReconciling, metav1.ConditionTrue, "not by the operator. It starts again at")
	assert.EqualValues(t, 2, app.AwaitNewJob(before).Status.Current.Restarts)
	app.AssertStateKept(checkpointReplay)

	// One record ends before any poll can see it run.
	app.Patch(harness.Patch{"programArgs": app.Args("--records", "1"), "restoreFrom": harness.Patch{"nonce": "1", "empty": true}})
	runs := app.AwaitPhase(v1beta1.PhaseCompleted).Status.RunCount
	app.AwaitPods(map[string]int{})
	app.WhileOperatorIsDown(func() { app.Patch(harness.Patch{"restoreFrom": nil}) })
	assert.Equal(t, runs, app.AwaitPhase(v1beta1.PhaseCompleted).Status.RunCount)
	starts := app.Ledger().Starts()
	require.Len(t, starts, 4)
	assert.Zero(t, starts.Last().Count)
}

func TestBatchJobIsConfirmedInItsFirstStage(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	// Unlike the default for batch jobs, this scheduler lists the tasks of later stages from the start.
	app.Deploy(harness.Patch{"programArgs": app.Args("--records", "500"), "flinkConfig": harness.Patch{"execution.runtime-mode": "BATCH", "jobmanager.scheduler": "Default"}})
	job := app.Get().Status.JobStatus
	assert.Less(t, job.RunningTasks, job.TotalTasks)
	assert.EqualValues(t, 1, app.AwaitPhase(v1beta1.PhaseCompleted).Status.RunCount)
	assert.Equal(t, 500, app.Ledger().Last().Count)
}

func TestCheckpointingStrangersAndRecreation(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	spec := harness.Patch{"flinkConfig": harness.Patch{"execution.checkpointing.tolerable-failed-checkpoints": 1000}}
	app.Deploy(spec)
	app.SetDelay(harness.SlowSnapshot, 80*time.Second)
	assert.EqualValues(t, v1beta1.ReasonCheckpointsOverdue, app.AwaitCondition(v1beta1.ConditionCheckpointing, metav1.ConditionFalse, "every 2s").Reason)
	app.ClearFault(harness.SlowSnapshot)
	app.AwaitCondition(v1beta1.ConditionCheckpointing, metav1.ConditionTrue, "")
	app.SetFault(harness.FailSnapshot)
	assert.EqualValues(t, v1beta1.ReasonCheckpointsFailing, app.AwaitCondition(v1beta1.ConditionCheckpointing, metav1.ConditionFalse, "keep failing").Reason)
	app.ClearFault(harness.FailSnapshot)
	app.AwaitCondition(v1beta1.ConditionCheckpointing, metav1.ConditionTrue, "")

	own := app.Get().Status.Current
	var stranger struct {
		ID string `json:"jobid"`
	}
	require.NoError(t, app.Flink("POST", "/jars/ledger.jar/run", harness.Patch{"entryClass": "ledger.Ledger", "programArgsList": strings.Fields(app.In("stranger").Args())}, &stranger))
	app.AwaitEvent("runs job " + stranger.ID)
	status := app.Get().Status
	assert.Equal(t, []v1beta1.Stranger{{JobID: stranger.ID, Cluster: own.Cluster}}, status.Strangers)
	assert.Equal(t, own.JobID, status.JobStatus.JobID)

	app.Delete()
	app.AwaitGone()
	assert.Equal(t, "Warning", app.AwaitEvent("Job "+stranger.ID+", which the operator did not submit, ends").Type)
	left, reached := app.RestorePoint()["path"], app.Ledger().Last().Count

	// A namesake that never runs a job leaves the restore point for the next.
	spec["image"] = "missing:1"
	app.Apply(spec)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "missing:1")
	app.Delete()
	app.AwaitGone()

	delete(spec, "image")
	app.Deploy(spec)
	point := app.Get().Status.Current.RestorePoint
	assert.Equal(t, []any{left, v1beta1.SourceNamesake}, []any{point.Path, point.Source})
	assert.Equal(t, reached, app.Ledger().Starts().Last().Count)
}
