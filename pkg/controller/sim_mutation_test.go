package controller

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/mutants"
)

// sharedSeedsOnly stands in place of a history for a rule that matters only on a shared cluster.
const sharedSeedsOnly = "shared"

// safetyRules says which promise each marked rule keeps. A rule that matters in too few seeds names a history that was written for it.
var safetyRules = map[string]struct{ keeps, history string }{
	"the-fence":                          {keeps: oneWriter},
	"wait-for-the-pods":                  {keeps: oneWriter},
	"fence-of-a-deleted-application":     {keeps: oneWriter},
	"doubt-about-another-cluster":        {keeps: oneWriter},
	"taskmanagers-confirm-the-end":       {oneWriter, "TestSimulationOfACancelBehindACut"},
	"intent-before-effect":               {keeps: intentFirst},
	"fence-of-a-torn-down-version":       {keeps: intentFirst},
	"second-look-before-a-rollback":      {keeps: noLoss},
	"search-for-lyfts-savepoint":         {keeps: noLoss},
	"memory-of-rewinds":                  {keeps: noLoss},
	"resume-by-default":                  {keeps: noLoss},
	"stall-of-a-job-with-no-checkpoints": {keeps: noLoss},
	"stall-after-a-finished-job":         {keeps: noLoss},
	"halt-in-place-of-a-cancel":          {keeps: noLoss},
	"pointer-in-storage":                 {keeps: noLoss},
	"directory-of-each-stop":             {keeps: noLoss},
	"archive-of-a-finished-job":          {noLoss, "TestSimulationOfAJobThatFinishesUnseen"},
	"checkpoint-directory-in-the-code":   {noLoss, "TestSimulationOfAJobThatIsLostUnseen"},
	"keep-what-is-borrowed":              {keeps: deletesSafely},
	"keep-what-is-needed":                {keeps: deletesSafely},
	"wait-for-room-in-single":            {keeps: keepsItsMode},
	"fence-before-taskmanagers-go":       {keeps: onlyBySpec},
	"digest-of-the-jar":                  {onlyBySpec, "TestSimulationOfAJarThatIsReplaced"},
	"wait-for-a-savepoint-in-progress":   {oneAtATime, "TestSimulationOfAStopDuringASavepoint"},
	"keeping-off-for-another-operator":   {keeps: oneOperator},
	"replace-a-frozen-jobmanager":        {keeps: neverStuck},
	"wait-for-a-sessions-jobs":           {keeps: sparesJobs},
	"wait-for-the-guests":                {sparesNeighbours, sharedSeedsOnly},
	"slots-kept-for-each-guest":          {sparesNeighbours, sharedSeedsOnly},
	"use-up-the-job-id":                  {oneWriter, sharedSeedsOnly},
	"tasks-of-an-evicted-job":            {oneWriter, sharedSeedsOnly},
	"removal-of-a-lost-shared-cluster":   {neverStuck, sharedSeedsOnly},
}

// TestMutationsAreCaught turns one safety rule off at a time, and expects the simulation to find the promise broken.
func TestMutationsAreCaught(t *testing.T) {
	folder := t.TempDir()
	overlay, marked, err := mutants.WriteOverlay("..", folder)
	require.NoError(t, err)
	require.ElementsMatch(t, slices.Collect(maps.Keys(safetyRules)), marked, "Each rule needs one mark in the source, and one row here")
	binary := filepath.Join(folder, "mutant.test")
	output, err := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-c", "-o", binary, ".").CombinedOutput()
	require.NoError(t, err, "%s", output)

	for _, name := range marked {
		t.Run(name, func(t *testing.T) {
			rule, step := safetyRules[name], 1
			if rule.history == sharedSeedsOnly {
				rule.history, step = "", sharedSeeds
			}
			test := exec.CommandContext(t.Context(), binary, "-test.run", "^"+cmp.Or(rule.history, "TestSimulation")+"$")
			test.Env = append(os.Environ(), mutants.Variable+"="+name, "SIM_UNTIL="+rule.keeps, "SIM_SEED=", "SIM_SEEDS=", "SIM_FIRST=", "SIM_EXTRA_MOVES=", "SIM_RECORDING=", fmt.Sprint("SIM_STEP=", step))
			output, _ := test.CombinedOutput()
			caught := regexp.MustCompile(`SIM_SEED=\d+ breaks ` + regexp.QuoteMeta(rule.keeps) + `.*`).Find(output)
			require.NotEmpty(t, caught, "No seed breaks %s:\n%s", rule.keeps, output)
			t.Logf("%s", caught)
		})
	}
}
