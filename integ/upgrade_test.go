//go:build integration

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestUpgradeAndDelete(t *testing.T) {
	onEachFlink(t, func(t *testing.T, app *harness.App) {
		app.Deploy(nil)
		firstDeploy := len(app.Phases())

		app.Patch(harness.Patch{"restartNonce": "2"})
		app.AwaitStarts(2)
		app.AwaitPhase(v1beta1.PhaseRunning)
		app.Await("the keyed state to be verified", func() bool { return app.VerifiedMB() == 1 })
		assert.Contains(t, app.Phases()[firstDeploy:], v1beta1.PhaseSavepointing)
		app.AssertStateKept(0)
		t.Logf("downtime %s", app.Ledger().Downtime())

		before := app.Savepoints()
		app.Delete()
		app.AwaitGone()
		assert.NotSubset(t, before, app.Savepoints(), "deletion took no savepoint")
	})
}
