package controller

import (
	"cmp"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle"
)

const (
	defaultSeeds = 2700
	// mostFailures ends a run early.
	mostFailures = 10
)

// These are the periods of the seeds that play a session cluster, one that applications share, and SQL jobs.
const sessionSeeds, sharedSeeds, sqlSeeds = 25, 13, 11

// extraMoves makes each history longer. Most faults need three or four moves to meet, so they then show far sooner.
var extraMoves int

func simulate(seed int, traced bool) (s *simulation, trace string) {
	s = newSimulation(seed, traced)
	defer s.close()
	switch s.sql = seed%sqlSeeds == 0; {
	case seed%sessionSeeds == 0:
		s.playSession()
	case seed%sharedSeeds == 0:
		s.playShared()
	case seed%drainSeeds == 0:
		s.enableDrains()
		s.playScenario()
	default:
		s.playScenario()
	}
	if traced {
		trace = s.trace.String()
	}
	return s, trace
}

func numberIn(t *testing.T, variable string, fallback int) int {
	number, err := strconv.Atoi(cmp.Or(os.Getenv(variable), strconv.Itoa(fallback)))
	require.NoError(t, err, variable)
	return number
}

// inParallel calls work with 1, 2 and so on up to count, on all cores, until it returns false.
func inParallel(count int, work func(int) bool) {
	// The heap is small and short-lived, so the default would collect it hundreds of times a second.
	defer debug.SetGCPercent(debug.SetGCPercent(1600))
	var (
		mu      sync.Mutex
		last    int
		workers sync.WaitGroup
	)
	next := func(goOn bool) (int, bool) {
		mu.Lock()
		defer mu.Unlock()
		if last++; !goOn {
			count = 0
		}
		return last, last <= count
	}
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n, more := next(true); more; {
				n, more = next(work(n))
			}
		})
	}
	workers.Wait()
}

func TestSimulation(t *testing.T) {
	extraMoves = numberIn(t, "SIM_EXTRA_MOVES", 0)
	if seed := numberIn(t, "SIM_SEED", 0); seed != 0 {
		s, trace := simulate(seed, true)
		t.Logf("The trace of seed %d:\n%s", seed, trace)
		require.Empty(t, s.failure)
		return
	}

	var mu sync.Mutex
	seeds, failures, reached := numberIn(t, "SIM_SEEDS", defaultSeeds), 0, map[string]bool{}
	skipped, recording := numberIn(t, "SIM_FIRST", 1)-1, simRecording{}
	// With SIM_STEP=13, all seeds play a shared cluster.
	step := numberIn(t, "SIM_STEP", 1)
	// The check of the safety rules ends at the first seed that breaks one promise.
	sought := os.Getenv("SIM_UNTIL")
	inParallel(seeds, func(seed int) bool {
		seed = (seed + skipped) * step
		s, trace := simulate(seed, recordingFile != "")
		digest := digestOf(trace)
		mu.Lock()
		defer mu.Unlock()
		recording[seed] = digest
		maps.Copy(reached, s.reached)
		if s.failure != "" {
			failures++
			t.Errorf("SIM_EXTRA_MOVES=%d SIM_SEED=%d breaks %s", extraMoves, seed, s.failure)
		}
		if sought != "" {
			return !strings.HasPrefix(s.failure, sought)
		}
		return failures < mostFailures
	})
	if recordingFile != "" {
		recording.writeOrCompare(t)
	}
	if !t.Failed() && seeds >= defaultSeeds && step == 1 {
		assert.Empty(t, slices.DeleteFunc(mustBeReached(), func(name string) bool { return reached[name] }), "No seed has come across these")
	}
}

func mustBeReached() []string {
	names := []string{
		"write conflict", "stale cache", "namesake", "bounded job", "stalled deletion", "a fault fails a deploy",
		"event RollbackSucceeded", "event RollbackImpossible", "event CancelFailed", "event DeletedWithoutSavepoint",
		"Single", "rescale in place", "TaskManagers removed", "version torn down", "teardown of the newer version", "new version discarded", "disaster with two versions",
		"waiting for a turn in Updating", "waiting for a turn in ClusterStarting",
		"SQL job", "shared cluster", "guest moved", "guest NotEnoughSlots", "event MoveFailed", "event UsingStandby", "event CheckpointNotUsed", "move off a cordoned node",
		"session job saved", "adoption", "rivals", "stranger found", "savepoint deleted", "checkpoints deleted",
		"savepoint Periodic", "savepoint OnDemand", "savepoint Update", "savepoint Rewind", "savepoint Suspend", "savepoint Deletion",
	}
	names = append(names, slices.DeleteFunc(lifecycle.Arrows(), func(arrow string) bool { return arrow == backFromSubmission })...)
	for _, past := range lyftPasts {
		names = append(names, past.name)
	}
	for _, phase := range []v1beta1.Phase{
		v1beta1.PhaseUpdating, v1beta1.PhaseClusterStarting, v1beta1.PhaseRescaling, v1beta1.PhaseSavepointing, v1beta1.PhaseRecovering,
		v1beta1.PhaseSubmittingJob, v1beta1.PhaseRollingBackJob, v1beta1.PhaseRunning, v1beta1.PhaseDualRunning, v1beta1.PhaseDeployFailed,
	} {
		names = append(names, "Lyft's phase "+string(phase))
	}
	for _, move := range simMoves {
		names = append(names, move.name)
	}
	for _, accident := range simAccidents {
		names = append(names, string(accident))
	}
	for _, phase := range []v1beta1.Phase{
		v1beta1.PhaseUpdating, v1beta1.PhaseClusterStarting, v1beta1.PhaseSavepointing, v1beta1.PhaseCancelling, v1beta1.PhaseRecovering,
		v1beta1.PhaseSubmittingJob, v1beta1.PhaseRollingBackJob, v1beta1.PhaseRunning, v1beta1.PhaseDeployFailed,
		v1beta1.PhaseCompleted, v1beta1.PhaseFailed, v1beta1.PhaseDeleting, v1beta1.PhaseRescaling, v1beta1.PhaseDualRunning, v1beta1.PhaseSuspended,
	} {
		names = append(names, "phase "+string(phase))
	}
	for _, source := range []v1beta1.RestoreSource{
		v1beta1.SourceSavepoint, v1beta1.SourceCheckpoint, v1beta1.SourceSavepointPath, v1beta1.SourceFirstDeploy,
		v1beta1.SourceSavepointDisabled, v1beta1.SourceFallbackWithoutState, v1beta1.SourceJobCompleted, v1beta1.SourceAdopted,
		v1beta1.SourceRestoreFrom, v1beta1.SourceNamesake, v1beta1.SourceStorage,
	} {
		names = append(names, "restore from "+string(source))
	}
	return names
}

func TestASeedReplays(t *testing.T) {
	for seed := 1; seed <= 20; seed++ {
		_, first := simulate(seed, true)
		traced, second := simulate(seed, true)
		silent, _ := simulate(seed, false)
		require.Equal(t, first, second, "seed %d", seed)
		require.Equal(t, []any{traced.steps, traced.clock.Now()}, []any{silent.steps, silent.clock.Now()}, "seed %d, with and without a trace", seed)
	}
}
