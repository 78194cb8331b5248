//go:build integration && slow

package integ

import (
	"maps"
	"path"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestScheduleSurvivesOperatorKills(t *testing.T) {
	const period = 20 * time.Second
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(harness.Patch{"savepoints": harness.Patch{"schedule": "@every 20s", "keep": 3}})
	started, slot := time.Now(), app.Get().Status.Savepointing.NextAt.Time
	taken := map[string]v1beta1.Savepoint{}
	followUntil := func(elapsed time.Duration) {
		for ; time.Since(started) < elapsed; time.Sleep(2 * time.Second) {
			for _, savepoint := range app.Get().Status.Savepoints {
				taken[savepoint.Path] = savepoint
			}
		}
	}

	// The first kill falls into a savepoint, and the second lasts for two firings.
	followUntil(time.Minute)
	app.SetDelay(harness.SlowSnapshot, 3*time.Second)
	app.Await("a savepoint in flight", func() bool { return app.Get().Status.Savepointing.InFlight != nil })
	app.WhileOperatorIsDown(func() { app.ClearFault(harness.SlowSnapshot) })
	followUntil(150 * time.Second)
	app.WhileOperatorIsDown(func() { time.Sleep(2 * period) })
	followUntil(5 * time.Minute)

	app.Await("exactly three savepoints", func() bool {
		stored := app.Savepoints()
		return len(stored) == 3 && slices.Equal(slices.Sorted(slices.Values(stored)), slices.Sorted(slices.Values(pathsOf(app.Get().Status.Savepoints))))
	})
	assert.Zero(t, app.Get().Status.Savepointing.NextAt.Sub(slot)%period, "the schedule has moved")
	history := slices.SortedFunc(maps.Values(taken), func(a, b v1beta1.Savepoint) int { return a.TakenAt.Compare(b.TakenAt.Time) })
	slots := map[time.Duration]bool{}
	for _, savepoint := range history {
		since := savepoint.TakenAt.Sub(slot) + period
		t.Logf("%s after its time, and it took %s", since%period, savepoint.Duration.Duration)
		assert.False(t, slots[since/period], "a second savepoint for one firing")
		slots[since/period] = true
	}
	assert.InDelta(t, 13, len(history), 3)
	assert.Len(t, app.Ledger().Starts(), 1)
}

func TestRetentionInAnObjectStore(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	bucket := app.StartBucket(image.Presto)
	app.Deploy(bucket.SpecWithEntropy(harness.Patch{"savepoints": harness.Patch{"cleanCheckpoints": true}}))
	first := app.Get()
	save := func(nonce string, policy harness.Patch) {
		policy["nonce"] = nonce
		app.Patch(harness.Patch{"savepoints": policy})
		app.Await("savepoint "+nonce, func() bool { return app.Get().Status.Savepointing.Answered.Nonce == nonce })
	}

	require.NoError(t, app.Flink("POST", "/jobs/"+first.Status.Current.JobID+"/savepoints", harness.Patch{"target-directory": bucket.URL + "/savepoints"}, nil))
	app.Await("the savepoint by hand", func() bool { return len(bucket.Savepoints()) == 1 })
	byHand := bucket.Savepoints()[0]

	bucket.WithdrawAccess(bucket.URL + "/denied")
	save("0", harness.Patch{"directory": bucket.URL + "/denied"})
	assert.Contains(t, app.Get().Status.Savepointing.Error, "cannot be written")
	save("1", harness.Patch{"directory": bucket.URL + "/locked"})
	save("2", harness.Patch{"directory": nil})
	save("3", harness.Patch{})
	history := awaitSavepoints(app, 3)
	require.Len(t, app.Ledger().Starts(), 1, "the job was restarted")

	bucket.WithdrawAccess(bucket.URL + "/locked")
	app.Patch(harness.Patch{"savepoints": harness.Patch{"maxAge": "1s"}})
	assert.Equal(t, "Warning", app.AwaitEvent("Cannot delete "+history[2].Path).Type)
	left := awaitSavepoints(app, 2)
	assert.Equal(t, []string{history[0].Path, history[2].Path}, []string{left[0].Path, left[1].Path})
	assert.Empty(t, bucket.Objects(path.Base(history[1].Path)))
	assert.Contains(t, bucket.Savepoints(), byHand)
	assert.Len(t, bucket.Savepoints(), 3)

	// A lost job leaves a checkpoint, whose files entropy injection has scattered.
	require.NotEmpty(t, bucket.Objects(first.Status.Current.JobID))
	app.Kubectl("delete", "pod", app.CurrentPods(harness.JobManager)[0].Name, "--wait=false")
	second := app.AwaitNewJob(first).Status.Current
	assert.Equal(t, v1beta1.SourceCheckpoint, second.RestorePoint.Source)
	app.Await("the old checkpoints to go", func() bool { return len(app.Get().Status.Savepointing.OldCheckpoints) == 0 })
	assert.Empty(t, bucket.Objects(bucket.URL+"/checkpoints/"+first.Status.Current.JobID))
	assert.Empty(t, bucket.Objects(first.Status.Current.JobID+"/"+path.Base(second.RestorePoint.Path)+"/"))
	assert.NotEmpty(t, bucket.Objects(second.JobID))
	app.AssertStateKept(checkpointReplay)
}
