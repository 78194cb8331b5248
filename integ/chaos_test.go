//go:build integration && slow

package integ

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const chaosUpdates = 30

// Each update meets one fault, a random moment after it has reached a random step.
func TestChaos(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	app := env.NewApp(t, harness.Flink2)
	// With the default, Flink would take most of a minute to notice each TaskManager that is killed.
	app.Deploy(harness.Patch{"flinkConfig": harness.Patch{"heartbeat.interval": "2s", "heartbeat.timeout": "12s"}})
	kill := func(role harness.Role) func() {
		return func() {
			var pods []corev1.Pod
			app.Await("a pod to kill", func() bool {
				pods = slices.DeleteFunc(app.Pods(role), func(pod corev1.Pod) bool {
					return pod.DeletionTimestamp != nil || len(pod.Status.ContainerStatuses) == 0 || pod.Status.ContainerStatuses[0].State.Running == nil
				})
				return len(pods) > 0
			})
			victim := &pods[random.IntN(len(pods))]
			app.Signal(victim, "KILL")
			app.Await("the container to end", func() bool {
				return !slices.ContainsFunc(app.Pods(role), func(pod corev1.Pod) bool {
					return pod.UID == victim.UID && pod.Status.ContainerStatuses[0].State.Running != nil &&
						pod.Status.ContainerStatuses[0].ContainerID == victim.Status.ContainerStatuses[0].ContainerID
				})
			})
		}
	}
	faults := []struct {
		victim string
		strike func()
	}{
		{"the operator", func() { app.WhileOperatorIsDown(func() {}) }},
		{"a JobManager", kill(harness.JobManager)},
		{"a TaskManager", kill(harness.TaskManager)},
	}
	steps := []struct {
		name    string
		reached func(status *v1beta1.FlinkApplicationStatus) bool
		within  time.Duration
	}{
		{"the cluster's start", func(*v1beta1.FlinkApplicationStatus) bool { return true }, 15 * time.Second},
		{"the stop", func(s *v1beta1.FlinkApplicationStatus) bool { return s.Phase != v1beta1.PhaseClusterStarting }, time.Second / 2},
		{"the submission", func(s *v1beta1.FlinkApplicationStatus) bool { return s.Next == nil || s.Next.Submission != nil }, 2 * time.Second},
	}

	// Snapshots that take a moment give faults the chance to meet one.
	app.SetDelay(harness.SlowSnapshot, 300*time.Millisecond)
	landed := 0
	for update := range chaosUpdates {
		fault, step := faults[random.IntN(len(faults))], steps[random.IntN(len(steps))]
		app.Patch(harness.Patch{"restartNonce": strconv.Itoa(update), "parallelism": 1 + update%2})
		app.AwaitPhase(v1beta1.PhaseClusterStarting)
		app.Await(step.name, func() bool { return step.reached(&app.Get().Status) })
		time.Sleep(time.Duration(random.Int64N(int64(step.within))))
		struck := app.Get().Status.Phase
		fault.strike()

		// Tasks that have lost their JobManager go on counting, but commit nothing.
		app.Await("the handover to end", func() bool { return app.Get().Status.Handover == nil })
		settled := time.Now()
		app.Await("a commit, with no handover", func() bool {
			return app.Commits().Last().Time.After(settled) && app.Get().Status.Handover == nil
		})
		status := app.Get().Status
		t.Logf("update %d: killed %s in %s, ended in %s", update, fault.victim, struck, status.Phase)
		if status.Phase == v1beta1.PhaseRunning {
			landed++
		}
		app.AssertStateKept(orphanReplay)
		require.False(t, t.Failed())
	}
	// A TaskManager that is killed before the first checkpoint can make a job look as if it kept failing.
	assert.Greater(t, landed, chaosUpdates*2/3, "updates that landed")
	t.Logf("%d updates landed, %d starts, %d MB of keyed state verified", landed, len(app.Ledger().Starts()), app.VerifiedMB())
}
