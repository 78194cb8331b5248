//go:build slow

package controller

import (
	"cmp"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// TestMutationsAreCaught removes one safety rule at a time from a copy of the source, and expects the simulation to fail.
func TestMutationsAreCaught(t *testing.T) {
	// These rules matter in too few seeds, so a history is written for each.
	directed := map[string]string{
		"the wait for a savepoint in progress":      "TestSimulationOfAStopDuringASavepoint",
		"the checkpoint directory in a job's code":  "TestSimulationOfAJobThatIsLostUnseen",
		"the archive of a job that finished unseen": "TestSimulationOfAJobThatFinishesUnseen",
		"the TaskManagers' word on a job's end":     "TestSimulationOfACancelBehindACut",
	}
	for name, mutation := range map[string]struct{ file, from, to, breaks string }{
		"the fence": {
			"../lifecycle/fence.go", "cannotWrite(run) {\n\t\treturn true", "true {\n\t\treturn true", oneWriter,
		},
		"the wait for the pods of a removed cluster": {
			"../lifecycle/fence.go", "case cluster.TaskManagers.gone():", "case true:", oneWriter,
		},
		"the fence of a namesake": {
			"../lifecycle/state.go", `case p.observed.Namesake != "":`, "case false:", oneWriter,
		},
		"intent before effect": {
			"reconcile.go", "actions := memory.due(",
			"for _, call := range decision.Calls { r.monitors.Call(key, call.Cluster, call.Key, call.Request) }; actions := memory.due(", intentFirst,
		},
		"the second look before a rollback": {
			"../lifecycle/abandoned.go", "settled := p.searchAbandoned(run)", "settled := true", noLoss,
		},
		"the savepoint that a changelog borrows from": {
			"../lifecycle/retention.go", " || borrows(run) || ", " || ", deletesSafely,
		},
		"the wait for room in Single": {
			"../lifecycle/prepare.go", " || !p.madeRoom()", "", keepsItsMode,
		},
		"the fence before TaskManagers are removed": {
			"../lifecycle/rescale.go", "case p.betweenJobs() && cannotWrite(current):", "case p.sharesCluster():", onlyBySpec,
		},
		"the fence of a version that is torn down": {
			"../lifecycle/bluegreen.go", "(run.Submission == nil || p.fence(run))", "run != nil", intentFirst,
		},
		"the search for a savepoint of Lyft's operator": {
			"../lifecycle/state.go", "directories = append(directories, run.Adopted.Savepoint)", "", noLoss,
		},
		"the check that a savepoint is not needed": {
			"../lifecycle/retention.go", " && !p.needed(savepoint.Path)", "", deletesSafely,
		},
		"the wait for a savepoint in progress": {
			"../lifecycle/stop.go", "case p.awaitsSavepoint(run):", "case false:", oneAtATime,
		},
		"the memory of rewinds": {
			"../lifecycle/rewind.go", " && !slices.Contains(p.usedNonces(), asked.Nonce)", "", noLoss,
		},
		"resuming by default": {
			"../apis/flink/v1beta1/defaults.go", "new(!s.SavepointDisabled)", "new(false)", noLoss,
		},
		"the stall of a job with no checkpoints": {
			"../lifecycle/state.go", "== v1beta1.CheckpointingOff && !p.mayRunAgain(run):", "== v1beta1.CheckpointingOff && false:", noLoss,
		},
		"the stall after a job that has finished": {
			"../lifecycle/state.go", "if p.finishedWithState(run) {", "if false {", noLoss,
		},
		"the halt in place of a cancel": {
			"../lifecycle/fence.go", " && !p.sparesCheckpoint(run)", "", noLoss,
		},
		"the pointer in storage": {
			"../lifecycle/inherit.go", "if stored != nil && p.outranks(stored, best) {", "if stored != nil && false {", noLoss,
		},
		"the doubt about a job in another cluster": {
			"../lifecycle/namesake.go", "case !left.Ended && (!vouched", "case false && (!vouched", oneWriter,
		},
		"the archive of a job that finished unseen": {
			"../lifecycle/state.go", "case outcome.Result.Finished:", "case false:", noLoss,
		},
		"the checkpoint directory in a job's code": {
			"../lifecycle/checkpoints.go", "cmp.Or(run.Plan, &v1beta1.Plan{}).Directory, ", "", noLoss,
		},
		"the TaskManagers' word on a job's end": {
			"../lifecycle/track.go", "!p.tasksConfirmed(run)", "false", oneWriter,
		},
		"keeping off for another operator": {
			"../lifecycle/step.go", "p.yieldsToRival() || ", "", oneOperator,
		},
		"the digest of the jar": {
			"../lifecycle/prepare.go", ", Pinned: run.JarSHA256", "", onlyBySpec,
		},
		"the replacement of a frozen JobManager": {
			"../lifecycle/track.go", "case p.frozen(run):", "case false:", neverStuck,
		},
		"the stop's own directory": {
			"../lifecycle/stop.go", "below(run.StopDirectory, attemptName(run))", `""`, noLoss,
		},
	} {
		t.Run(name, func(t *testing.T) {
			original, err := filepath.Abs(mutation.file)
			require.NoError(t, err)
			source, err := os.ReadFile(original)
			require.NoError(t, err)
			require.Equal(t, 1, strings.Count(string(source), mutation.from), "%s has changed: point this mutation at the rule again", mutation.file)

			mutant, overlay := filepath.Join(t.TempDir(), "mutant.go"), filepath.Join(t.TempDir(), "overlay.json")
			replacements, err := json.Marshal(fields{"Replace": fields{original: mutant}})
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(mutant, []byte(strings.Replace(string(source), mutation.from, mutation.to, 1)), 0o600))
			require.NoError(t, os.WriteFile(overlay, replacements, 0o600))

			// Only one runs, since the first test to fail ends the run, whatever it fails for.
			simulation := cmp.Or(directed[name], "TestSimulation")
			test := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-count=1", "-failfast", "-run", "^"+simulation+"$", ".")
			test.Env = append(os.Environ(), "SIM_SEED=", "SIM_SEEDS=")
			output, _ := test.CombinedOutput()
			caught := regexp.MustCompile(`SIM_SEED=\d+ breaks ` + regexp.QuoteMeta(mutation.breaks) + `.*`).Find(output)
			require.NotEmpty(t, caught, "No seed breaks %s:\n%s", mutation.breaks, output)
			t.Logf("%s", caught)
		})
	}
}
