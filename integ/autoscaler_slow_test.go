//go:build integration && slow

package integ

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/orders"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// startOrders deploys the job ledger.Orders with a rate of input. Its second vertex takes 100 records a second in each subtask, and its third 50.
func startOrders(t *testing.T, flinkVersion string, perSecond int, spec harness.Patch, arguments ...string) (*harness.App, orders.Schedule) {
	app := env.NewApp(t, flinkVersion)
	app.SetSchedule(nil)
	app.Apply(app.OrdersSpec(spec, arguments...))
	app.AwaitPhase(v1beta1.PhaseRunning)
	schedule := orders.Schedule{{From: time.Now(), PerSecond: perSecond}}
	app.SetSchedule(schedule)
	return app, schedule
}

func awaitAutoscaler(app *harness.App, reason v1beta1.AutoscalerReason) (status *v1beta1.AutoscalerStatus) {
	app.Await("the autoscaler to say "+string(reason), func() bool {
		status = app.Get().Status.Autoscaler
		return status != nil && status.Reason == reason
	})
	return status
}

func TestTheAutoscalerFollowsTheLoad(t *testing.T) {
	for _, version := range harness.FlinkVersions {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			app, schedule := startOrders(t, version, 200, harness.Patch{"autoscaler": harness.Patch{"maxParallelism": 8, "scaleDownDelay": "30s"}})
			first := app.Get()

			t.Log(awaitAutoscaler(app, v1beta1.AutoscalerGrowing).Message)
			app.AwaitEventReasons("AutoscalerGrowing", "Rescaled")
			app.AwaitPods(map[string]int{first.Status.DeployHash: 3})
			assert.Contains(t, app.Plugin().Succeeds("status", harness.AppName), "book -> receipts")

			schedule = append(schedule, orders.Step{From: time.Now(), PerSecond: 30})
			app.SetSchedule(schedule)
			t.Log(awaitAutoscaler(app, v1beta1.AutoscalerShrinking).Message)
			app.AwaitPods(map[string]int{first.Status.DeployHash: 2})

			due := schedule.Due(time.Now())
			require.NoError(t, harness.Poll(t.Context(), "each record to be committed once", func() error { return app.Receipts().CheckExactlyOnce(due) }))
			last := app.Get()
			assert.Equal(t, first.Status.Current.JobID, last.Status.Current.JobID)
			assert.Equal(t, first.Generation, last.Generation, "the spec is never written")
		})
	}
}

func TestTheAutoscalerNamesItsLimit(t *testing.T) {
	for reason, row := range map[v1beta1.AutoscalerReason]struct {
		most      int
		arguments []string
	}{
		v1beta1.LimitHotKey:         {most: 8, arguments: []string{"--hot-percent", "70"}},
		v1beta1.LimitSlowSink:       {most: 8, arguments: []string{"--sink-limit", "100"}},
		v1beta1.LimitMaxParallelism: {most: 2},
	} {
		t.Run(string(reason), func(t *testing.T) {
			t.Parallel()
			app, _ := startOrders(t, harness.Flink2, 250, harness.Patch{"autoscaler": harness.Patch{"maxParallelism": row.most}}, row.arguments...)
			awaitLimit(t, app, reason, 2)
		})
	}
}

// awaitLimit expects the job to end up on one TaskManager, with so many subtasks in its widest vertex.
func awaitLimit(t *testing.T, app *harness.App, reason v1beta1.AutoscalerReason, widest int32) {
	t.Log(awaitAutoscaler(app, reason).Message)
	app.AwaitEventReasons("Autoscaler" + string(reason))
	app.Await("the job to have the subtasks that are of use", func() bool {
		status := app.Get().Status
		return status.Current.LiveRescale() == nil && status.Current.Scaling.Parallelism.Widest() == widest && status.Autoscaler.Reason == reason
	})
	app.AwaitPods(map[string]int{app.Get().Status.DeployHash: 2})
}

func TestTheAutoscalerUsesWhatAQuotaAllows(t *testing.T) {
	t.Parallel()
	seen := history{env.StartPrometheus(t), time.Now()}
	app, _ := startOrders(t, harness.Flink2, 250, harness.Patch{"autoscaler": harness.Patch{"maxParallelism": 8}})
	app.Kubectl("create", "quota", "pods", "--hard=pods=2")
	awaitLimit(t, app, v1beta1.LimitQuota, 4)
	assert.Contains(t, app.Plugin().Run("", "doctor").Out, "The autoscaler has met a limit, Quota")
	seen.assertPanels(t, autoscalingRow)
}

func TestTheAutoscalerScalesTheKafkaPipeline(t *testing.T) {
	t.Parallel()
	t.Run("with a lag of many fetches", func(t *testing.T) {
		scaleKafkaPipeline(t, " --fetch-bytes 128", `"accounts.* is overloaded by an input of .* and a backlog of [1-9]\d\d`)
	})
	// Kafka's client then reports a small part of the lag, and one that falls most of the time.
	t.Run("with a lag within one fetch", func(t *testing.T) { scaleKafkaPipeline(t, "", `^"accounts`) })
}

func scaleKafkaPipeline(t *testing.T, arguments, decision string) {
	p := startPipeline(t, harness.Flink1, image.Hadoop)
	// One subtask then handles half of the twenty payments that arrive in a second.
	spec := p.spec("first")
	spec["programArgs"], spec["autoscaler"] = p.arguments("first")+" --slow 100 --poll 5"+arguments, harness.Patch{"maxParallelism": 6}
	p.app.Apply(spec)
	first := p.app.AwaitPhase(v1beta1.PhaseRunning)

	growth := awaitAutoscaler(p.app, v1beta1.AutoscalerGrowing).Message
	t.Log(growth)
	assert.Regexp(t, decision, growth)
	// A lag that Kafka understates takes several growths, of more than a minute each. The spec's bound ends the loop.
	slots, caughtUp := func() int32 { return p.app.Get().Status.Current.Scaling.Slots }, false
	for had := slots(); !caughtUp; had = slots() {
		p.app.Await("the lag to be gone, or another growth", func() bool {
			caughtUp = had > 2 && p.payments()-len(p.committed()) < 100
			return caughtUp || slots() > had
		})
	}
	status := p.app.Get().Status
	t.Log(status.Autoscaler.Message, status.Autoscaler.Vertices)
	assert.Equal(t, first.Status.Current.JobID, status.Current.JobID)

	committed, _ := p.drain()
	assert.NoError(t, committed.CheckComplete(p.payments()))
}

func TestTheAutoscalerCanOnlyAdvise(t *testing.T) {
	t.Parallel()
	app, _ := startOrders(t, harness.Flink1, 200, harness.Patch{"autoscaler": harness.Patch{"maxParallelism": 8, "mode": "Advise"}})
	status := awaitAutoscaler(app, v1beta1.AutoscalerAdvice)
	assert.Contains(t, status.Message, "but spec.autoscaler.mode is Advise")
	require.Len(t, status.Vertices, 3)
	assert.Greater(t, status.Vertices[2].Target, int32(4))
	app.AwaitSize(1, 2, 2)
	app.AwaitPods(map[string]int{app.Get().Status.DeployHash: 2})
}

func TestWrongBoundsAreRefusedAtApply(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	for remedy, spec := range map[string]harness.Patch{
		"spec.autoscaler.maxParallelism: Required":      {"autoscaler": harness.Patch{}},
		"it is above maxParallelism":                    {"autoscaler": harness.Patch{"minParallelism": 3, "maxParallelism": 2}},
		"the job starts with it":                        {"autoscaler": harness.Patch{"maxParallelism": 2}, "parallelism": 3},
		"spec.autoscaler.targetUtilizationPercent":      {"autoscaler": harness.Patch{"maxParallelism": 2, "targetUtilizationPercent": 100}},
		"spec.autoscaler.scaleDownDelay":                {"autoscaler": harness.Patch{"maxParallelism": 2, "scaleDownDelay": "10"}},
		"spec.vertexParallelism.blocks: Invalid value:": {"vertexParallelism": harness.Patch{"blocks": 0}},
	} {
		assert.ErrorContains(t, app.TryApply(spec), remedy)
	}
}
