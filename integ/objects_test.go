//go:build integration && slow

package integ

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestObjectStore(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	bucket := app.StartBucket(image.Hadoop)
	bucket.WithdrawAccess(bucket.URL + "/savepoints")
	app.Deploy(bucket.SpecWithEntropy(nil))
	assert.Equal(t, "Warning", app.AwaitEvent("Savepoints will fail").Type)
	status := app.Get()
	restoredFrom := func(source v1beta1.RestoreSource) {
		t.Helper()
		status = app.AwaitNewJob(status)
		point := status.Status.Current.RestorePoint
		assert.Equal(t, source, point.Source)
		assert.True(t, strings.HasPrefix(point.Path, bucket.URL), point.Path)
	}

	app.Patch(harness.Patch{"flinkConfig": harness.Patch{"state.savepoints.dir": bucket.URL + "/allowed"}})
	restoredFrom(v1beta1.SourceCheckpoint)
	app.Patch(harness.Patch{"restartNonce": "2"})
	restoredFrom(v1beta1.SourceSavepoint)

	// With access withdrawn, the newest state is unknown: the recovery has to wait, and not start empty.
	bucket.WithdrawAccess(bucket.URL)
	app.Patch(harness.Patch{"fallbackWithoutState": true})
	app.Kubectl("delete", "pod", app.CurrentPods(harness.JobManager)[0].Name, "--wait=false")
	app.AwaitEvent("cannot read the state")
	assert.Nil(t, app.Get().Status.Next.Submission)
	bucket.RestoreAccess()
	restoredFrom(v1beta1.SourceCheckpoint)
	app.AssertStateKept(checkpointReplay)

	bucket.WithdrawAccess(bucket.URL + "/allowed")
	app.Delete()
	app.AwaitGone()
	record := app.RestorePoint()
	assert.Contains(t, record["path"], status.Status.Current.JobID+"/chk-")
	app.AwaitEvent("State kept: " + record["path"])
}

func TestNoJobIsStoppedForStateThatFlinkCouldNotRestore(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	bucket := app.StartBucket(image.Presto)
	app.Deploy(bucket.Spec(harness.Patch{"flinkConfig": harness.Patch{"s3.endpoint": bucket.OwnEndpoint}}))
	assert.Contains(t, app.AwaitEvent("Savepoints will fail").Message, "use flink-s3-fs-hadoop")
	before := app.Get()

	app.Patch(harness.Patch{"restartNonce": "2"})
	after := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, after.Failure.Message, "use flink-s3-fs-hadoop")
	assert.Equal(t, before.Status.Current.JobID, after.Current.JobID)
	app.AwaitRecords(20)
	assert.Len(t, app.Ledger().Starts(), 1)
}
