//go:build integration && slow

package integ

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestASecondInstallationKeepsOff(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	before := app.Get()
	otherLog := env.Operator.RunBeside(t, "operator: {}")
	app.AwaitEvent("The operator flink-operator/flinkoperator writes this application, so the operator default/flinkoperator keeps off")

	app.Patch(harness.Patch{"restartNonce": "2"})
	after := app.AwaitNewJob(before).Status
	assert.Equal(t, []any{v1beta1.PhaseRunning, before.Status.RunCount + 1}, []any{after.Phase, after.RunCount})
	assert.NotContains(t, otherLog(), after.Current.JobID)
	app.AssertStateKept(0)
}

func TestASpecWithNoRoomForAStatusIsRefusedAndCanBeDeleted(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	create := func(bytes int) error {
		manifest := app.Manifest(harness.Patch{"logConfig": harness.Patch{"log4j-console.properties": strings.Repeat("#", bytes)}})
		_, err := env.Kubectl(t.Context(), manifest, "--namespace", app.Namespace, "create", "-f", "-")
		return err
	}
	// This finds the largest resource that etcd takes, to a hundred bytes.
	fits, tooLarge := 1<<20, 2<<20
	for tooLarge-fits > 100 {
		if middle := (fits + tooLarge) / 2; create(middle) == nil {
			fits = middle
			app.Kubectl("delete", "flinkapplication", harness.AppName, "--timeout=30s")
		} else {
			tooLarge = middle
		}
	}
	require.NoError(t, create(fits))
	app.Await("an event about this very resource", func() bool {
		return app.Kubectl("get", "events", "--output=name", "--field-selector=reason=InvalidSpec,involvedObject.uid="+string(app.Get().UID)) != ""
	})
	app.AwaitEvent("spec: Forbidden: it takes more than 768 KiB")
	assert.Empty(t, app.Get().Finalizers)
	app.Kubectl("delete", "flinkapplication", harness.AppName, "--timeout=30s")
}
