//go:build integration

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestDeleteWhenTheClusterIsGone(t *testing.T) {
	onEachFlink(t, func(t *testing.T, app *harness.App) {
		app.Deploy(nil)
		app.WhileOperatorIsDown(func() {
			app.Kubectl("delete", "deployments", "--all", "--cascade=foreground")
			app.Delete()
		})
		app.AwaitGone()
		directory := app.RestorePoint()["checkpointDirectory"]
		assert.Contains(t, app.Checkpoints()[0], onNode(directory)+"/chk-")
		assert.Equal(t, "Warning", app.AwaitEvent("a newer checkpoint may be in "+directory).Type)
	})
}

func TestDeleteWhenNoJobEverStarted(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	app.Apply(harness.Patch{"image": "absent:1", "imagePullPolicy": "Never", "deleteMode": "SavepointRequired"})
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "absent:1")
	app.Delete()
	app.AwaitGone()
	app.Await("the empty record to go", func() bool {
		return app.Kubectl("get", "configmaps,controllerrevisions", "--selector=flink-app", "--output=name") == ""
	})
}

func TestForegroundDeletionTakesItsSavepoint(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	// The garbage collector patches the stored revision, which must not respell any of these.
	app.Deploy(harness.Patch{"flinkConfig": harness.Patch{"test.text": "<é>&", "test.float": 1e-7, "test.large": 1e30}})
	// With the operator down, the garbage collector has all the time it needs to take the cluster.
	app.WhileOperatorIsDown(func() {
		app.Kubectl("delete", "flinkapplication", harness.AppName, "--cascade=foreground", "--wait=false")
		app.Await("the garbage collector to finish", func() bool { return len(app.Get().Finalizers) == 1 })
		app.AwaitRecords(20)
	})
	app.AwaitGone()
	record := app.RestorePoint()
	assert.Equal(t, []string{onNode(record["path"])}, app.Savepoints())
	assert.Equal(t, "true", record["final"])
	app.Await("all but the record to go, and that to have an expiry", func() bool {
		return app.Kubectl("get", "controllerrevisions", "--output=name") == "" && app.RestorePoint()["expiresAt"] != ""
	})
}
