//go:build integration && slow

package integ

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/ledger"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestAdoptionOfBlueGreen(t *testing.T) {
	green := env.NewApp(t, harness.Flink1)
	blue := green.In("blue")
	green.DeployAsLyft("blue-green",
		harness.Patch{"deploymentMode": "BlueGreen"},
		harness.Patch{"deploymentMode": "BlueGreen", "programArgs": blue.Args()})
	before := footprintOf(green)
	green.SwapOperator()
	status := awaitAdoption(t, green, v1beta1.PhaseDualRunning).Status
	assertUndisturbed(t, before, green, blue)
	assert.Equal(t, v1beta1.ColourGreen, status.DeployVersion)
	assert.Equal(t, v1beta1.ColourBlue, status.UpdatingVersion)

	tearDownOlder := func() {
		t.Helper()
		green.Patch(harness.Patch{"tearDownVersionHash": green.Get().Status.DeployHash})
		green.AwaitPhase(v1beta1.PhaseRunning)
		green.Await("one cluster to be left", func() bool { return len(footprintOf(green).Containers) == 2 })
	}
	tearDownOlder()
	left := footprintOf(green)
	assert.Equal(t, map[string]string{status.UpdatingHash: before.Jobs[status.UpdatingHash]}, left.Jobs)
	assert.Subset(t, before.Containers, left.Containers)

	// A version that fails is discarded, and the adopted one never notices.
	green.Patch(harness.Patch{"programArgs": green.In("crashing").Args("--crash", "task")})
	assert.Contains(t, green.AwaitPhase(v1beta1.PhaseDeployFailed).Status.Failure.Message, "asked to")
	green.Await("its cluster to go", func() bool { return len(footprintOf(green).Containers) == 2 })
	assertUndisturbed(t, left, blue)

	third, counted := green.In("third"), blue.Ledger().Last().Count
	green.Patch(harness.Patch{"programArgs": third.Args()})
	green.AwaitPhase(v1beta1.PhaseDualRunning)
	third.AwaitRecords(20)
	assert.Equal(t, ledger.Restore, third.Ledger()[0].Event)
	assert.GreaterOrEqual(t, third.Ledger()[0].Count, counted)
	tearDownOlder()
	assertDeletionKeepsState(t, third)
}

// The spec that ran is known from the Deployments alone, and Single leaves no cluster to return to.
func TestAdoptionWithAFailingEditPending(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.DeployAsLyft("dual", nil)
	lyfts := app.Get().Status.DeployHash
	edit := harness.Patch{"deploymentMode": "Single", "programArgs": app.Args("--crash", "task"), "flinkConfig": harness.Patch{"test.edited": "yes"}}
	// Lyft's CRD does not know this mode.
	app.Kubectl("apply", "-f", env.Root+"/deploy/crd.yaml")
	app.Await("the mode to be admitted", func() bool { return app.TryApply(edit) == nil })
	app.SwapOperator()

	status := app.AwaitPhase(v1beta1.PhaseDeployFailed).Status
	assert.Contains(t, status.Failure.Message, "asked to")
	assert.NotEqual(t, lyfts, status.DeployHash)
	app.AwaitRecords(20)
	app.AssertStateKept(0)
	calls := app.MainArgs()
	assert.Equal(t, calls[0], calls[len(calls)-1])
	assert.NotContains(t, app.FlinkSettings(), "test.edited")
}

func TestTwoOperatorsAreReported(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.DeployAsLyft("dual", nil)
	before := footprintOf(app)
	lyfts := app.Kubectl("get", "flinkapplication", harness.AppName, "--output=jsonpath={.status}")
	app.SwapOperator()
	awaitAdoption(t, app, v1beta1.PhaseRunning)

	stopPeer := func() {}
	if harness.PeerBinary() != "" {
		stopPeer = app.StartPeer()
	} else {
		// Lyft's operator stamps each write.
		app.Kubectl("patch", "flinkapplication", harness.AppName, "--subresource=status", "--type=json", "--patch", fmt.Sprintf(
			`[{"op":"replace","path":"/status","value":%s},{"op":"replace","path":"/status/lastUpdatedAt","value":%q}]`,
			lyfts, time.Now().UTC().Format(time.RFC3339)))
	}
	app.Await("a warning", func() bool {
		for _, event := range app.Events() {
			if event.Reason == string(v1beta1.ReasonTwoOperators) {
				return assert.Equal(t, "Warning", event.Type)
			}
		}
		return false
	})
	stopPeer()
	require.Nil(t, app.Get().Status.Current, "the application was taken back at once")

	awaitAdoption(t, app, v1beta1.PhaseRunning)
	assertUndisturbed(t, before, app)
}

// Before 1.15, Flink takes no trigger id and no savepoint format.
func TestAdoptionOfAJobOnAnOldFlink(t *testing.T) {
	app := env.NewApp(t, harness.Flink114)
	adopted := adoptUndisturbed(t, app)

	app.Patch(harness.Patch{"restartNonce": "1"})
	assert.Equal(t, v1beta1.ReasonFlinkTooOld, app.AwaitPhase(v1beta1.PhaseDeployFailed).Status.Failure.Reason)
	assert.Len(t, app.Ledger().Starts(), 1)

	app.Patch(harness.Patch{"image": env.LedgerImage(t, harness.Flink1)})
	assert.Equal(t, v1beta1.SourceSavepoint, app.AwaitNewJob(adopted).Status.Current.RestorePoint.Source)
	app.AwaitRecords(20)
	// That Flink is cancelled after its savepoint, and counts on for a moment between the two.
	app.AssertStateKept(20)
}
