//go:build integration && slow

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/ledger"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// Flink 1.18 has the older file, which cannot hold every value.
func TestSettingsReachTheOldestFlinkWhole(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink118)
	spec, want := settingsUnderAnyUID(app)
	app.Deploy(spec)
	assert.Equal(t, want, app.ShownSettings()[:len(want)])
}

func TestAClusterThatWillNotDoIsRefusedByName(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	for key, value := range map[string]any{"web.submit.enable": false, "rest.bind-port": 8080, "execution.state-recovery.claim-mode": "CLAIM"} {
		assertRefused(t, app, harness.Patch{"flinkConfig": harness.Patch{key: value}}, v1beta1.ReasonInvalidSpec, "spec.flinkConfig["+key+"]")
	}
	assertRefused(t, app, mountConfiguration(app, "conf", "web.submit.enable: false"), v1beta1.ReasonSettingRefused, "web.submit.enable")
	// That Flink was not made for the image's Java.
	opened := harness.Patch{"env.java.opts.all": "--add-exports=java.base/sun.net.util=ALL-UNNAMED --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED"}
	assertRefused(t, app, harness.Patch{"image": env.LedgerImage(t, harness.FlinkTooOld), "flinkConfig": opened}, v1beta1.ReasonFlinkTooOld, "holds Flink "+harness.FlinkTooOld)

	forgetful := harness.Patch{"name": "flink", "command": []string{"env", "-u", "BASH_ENV", "/docker-entrypoint.sh"}}
	assertRefused(t, app, harness.Patch{
		"flinkConfig": harness.Patch{"orders.title": "two words"},
		"podTemplate": harness.Patch{"spec": harness.Patch{"containers": []harness.Patch{forgetful}}},
	}, v1beta1.ReasonSettingsLost, "given: orders.title.")
}

func TestOnlyTheOperatorChoosesTheState(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	app.Patch(harness.Patch{"savepoints": harness.Patch{"nonce": "1"}})
	app.Await("a savepoint", func() bool { return len(app.Get().Status.Savepoints) > 0 })
	before := app.Get()
	old := before.Status.Savepoints[0].Path
	inCode := app.Args("--set", "execution.state-recovery.path="+old)
	assertRefused(t, app, harness.Patch{"programArgs": inCode}, v1beta1.ReasonStateIncompatible, "its code sets execution.state-recovery.path")

	app.Apply(harness.Patch{"flinkConfig": harness.Patch{"execution.savepoint.path": old}, "restoreFrom": harness.Patch{"nonce": "1", "empty": true}})
	app.AwaitNewJob(before)
	assert.Equal(t, ledger.Start, app.Ledger().Starts().Last().Event, "asked to start empty, it restored the savepoint")

	// Whether the job is rolled back or has completed a checkpoint first, it must not be called ready.
	app.Apply(harness.Patch{"programArgs": inCode, "preflight": "None"})
	stalled := app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "Flink says that it started from "+old)
	assert.EqualValues(t, v1beta1.ReasonWrongStateRestored, stalled.Reason)
}
