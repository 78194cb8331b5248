//go:build integration

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestRecoveryTakesTheNewestCheckpoint(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	before := app.Get()
	// Killed, the JobManager leaves its TaskManagers writing. The checkpoint that status knows is deleted by then.
	app.WhileOperatorIsDown(func() {
		app.AwaitRecords(100)
		app.Signal(app.CurrentPods(harness.JobManager)[0], "KILL")
	})
	after := app.AwaitNewJob(before)
	assert.Equal(t, v1beta1.SourceCheckpoint, after.Status.Current.RestorePoint.Source)
	assert.Greater(t, after.Status.Current.RestorePoint.CheckpointID, before.Status.Current.LastCheckpoint.CheckpointID)
	assert.NotEqual(t, before.Status.DeployHash, after.Status.DeployHash)
	app.AssertStateKept(orphanReplay)
}

func TestRollbackOfAJobThatKeepsFailing(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(nil)
	before := app.Get()
	app.Patch(harness.Patch{"programArgs": app.Args("--crash", "task")})
	after := app.AwaitPhase(v1beta1.PhaseDeployFailed)
	assert.Equal(t, v1beta1.ReasonJobFailing, after.Status.Failure.Reason)
	assert.Contains(t, after.Status.Failure.Message, "asked to")
	assert.Contains(t, app.Phases(), v1beta1.PhaseRollingBackJob)
	assert.Equal(t, before.Status.DeployHash, after.Status.DeployHash, "the old cluster was not used again")
	assert.Equal(t, before.Status.Current.Revision, after.Status.Current.Revision)
	app.AwaitRecords(20)
	app.AssertStateKept(1)
	t.Logf("downtime %s", app.Ledger().Downtime())
}
