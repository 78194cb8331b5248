//go:build integration

package integ

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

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
		var overview struct {
			Jobs []struct{ Name, State string }
		}
		require.NoError(t, app.Flink(http.MethodGet, "/jobs/overview", nil, &overview))
		assert.ElementsMatch(t, []struct{ Name, State string }{{"flinkoperator warm-up", "FINISHED"}, {"ledger", "RUNNING"}}, overview.Jobs)
		t.Logf("downtime %s", app.Ledger().Downtime())

		before := app.Savepoints()
		app.Delete()
		app.AwaitGone()
		assert.NotSubset(t, before, app.Savepoints(), "deletion took no savepoint")
	})
}
