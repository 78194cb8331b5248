package metrics

import (
	"context"
	"errors"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// CountFlink wraps a JobManager's client. HTTP statuses would mislead, since the probe answers with a 400.
func (m *Metrics) CountFlink(api flink.API) flink.API { return countedFlink{api, m} }

type countedFlink struct {
	flink.API
	metrics *Metrics
}

func (c countedFlink) count(call string, began time.Time, err *error) {
	outcome := "success"
	if _, refused := errors.AsType[*flink.Refusal](*err); refused {
		outcome = "refused"
	} else if *err != nil {
		outcome = "error"
	}
	c.metrics.flinkCalls.WithLabelValues(call, outcome).Inc()
	c.metrics.flinkLatency.WithLabelValues(call).Observe(time.Since(began).Seconds())
}

func (c countedFlink) Overview(ctx context.Context) (_ flink.Overview, err error) {
	defer c.count("overview", time.Now(), &err)
	return c.API.Overview(ctx)
}

func (c countedFlink) Settings(ctx context.Context) (_ flink.Settings, err error) {
	defer c.count("settings", time.Now(), &err)
	return c.API.Settings(ctx)
}

func (c countedFlink) Heaps(ctx context.Context) (_ flink.Heaps, err error) {
	defer c.count("heaps", time.Now(), &err)
	return c.API.Heaps(ctx)
}

func (c countedFlink) Jobs(ctx context.Context) (_ []flink.Job, err error) {
	defer c.count("jobs", time.Now(), &err)
	return c.API.Jobs(ctx)
}

func (c countedFlink) Checkpoints(ctx context.Context, jobID string) (_ flink.Checkpoints, err error) {
	defer c.count("checkpoints", time.Now(), &err)
	return c.API.Checkpoints(ctx, jobID)
}

func (c countedFlink) CheckpointConfig(ctx context.Context, jobID string) (_ flink.CheckpointConfig, err error) {
	defer c.count("checkpoint_config", time.Now(), &err)
	return c.API.CheckpointConfig(ctx, jobID)
}

func (c countedFlink) Failures(ctx context.Context, jobID string) (_ flink.Failures, err error) {
	defer c.count("failures", time.Now(), &err)
	return c.API.Failures(ctx, jobID)
}

func (c countedFlink) StopStatus(ctx context.Context, jobID, triggerID string) (_ flink.StopStatus, err error) {
	defer c.count("stop_status", time.Now(), &err)
	return c.API.StopStatus(ctx, jobID, triggerID)
}

func (c countedFlink) Restarts(ctx context.Context, jobID string) (_ int32, err error) {
	defer c.count("restarts", time.Now(), &err)
	return c.API.Restarts(ctx, jobID)
}

func (c countedFlink) Vertices(ctx context.Context, jobID string, earlier []flink.Vertex) (_ []flink.Vertex, err error) {
	defer c.count("vertices", time.Now(), &err)
	return c.API.Vertices(ctx, jobID, earlier)
}

func (c countedFlink) BusyTimes(ctx context.Context, jobID, vertexID string) (_ []time.Duration, err error) {
	defer c.count("busy_times", time.Now(), &err)
	return c.API.BusyTimes(ctx, jobID, vertexID)
}

func (c countedFlink) Graph(ctx context.Context, jobID string) (_ flink.Graph, err error) {
	defer c.count("graph", time.Now(), &err)
	return c.API.Graph(ctx, jobID)
}

func (c countedFlink) Placement(ctx context.Context, jobID string) (_ flink.Placement, err error) {
	defer c.count("placement", time.Now(), &err)
	return c.API.Placement(ctx, jobID)
}

func (c countedFlink) Require(ctx context.Context, jobID string, parallelism v1beta1.Parallelism) (err error) {
	defer c.count("require", time.Now(), &err)
	return c.API.Require(ctx, jobID, parallelism)
}

func (c countedFlink) TakeCheckpoint(ctx context.Context, jobID string) (err error) {
	defer c.count("take_checkpoint", time.Now(), &err)
	return c.API.TakeCheckpoint(ctx, jobID)
}

func (c countedFlink) Submit(ctx context.Context, jobID string, program flink.Program, restorePath string) (err error) {
	defer c.count("submit", time.Now(), &err)
	return c.API.Submit(ctx, jobID, program, restorePath)
}

func (c countedFlink) Stop(ctx context.Context, request flink.Stop) (err error) {
	defer c.count("stop", time.Now(), &err)
	return c.API.Stop(ctx, request)
}

func (c countedFlink) Savepoint(ctx context.Context, request flink.Savepoint) (err error) {
	defer c.count("savepoint", time.Now(), &err)
	return c.API.Savepoint(ctx, request)
}

func (c countedFlink) Dispose(ctx context.Context, path string) (err error) {
	defer c.count("dispose", time.Now(), &err)
	return c.API.Dispose(ctx, path)
}

func (c countedFlink) Erase(ctx context.Context, directory string) (err error) {
	defer c.count("erase", time.Now(), &err)
	return c.API.Erase(ctx, directory)
}

func (c countedFlink) Cancel(ctx context.Context, jobID string) (err error) {
	defer c.count("cancel", time.Now(), &err)
	return c.API.Cancel(ctx, jobID)
}

func (c countedFlink) TriggerCheckpoint(ctx context.Context, jobID string) (err error) {
	defer c.count("trigger_checkpoint", time.Now(), &err)
	return c.API.TriggerCheckpoint(ctx, jobID)
}

func (c countedFlink) Newest(ctx context.Context, directories []string) (_ *flink.Checkpoint, err error) {
	defer c.count("newest", time.Now(), &err)
	return c.API.Newest(ctx, directories)
}

func (c countedFlink) Mark(ctx context.Context, directory string, keep bool) (err error) {
	defer c.count("mark", time.Now(), &err)
	return c.API.Mark(ctx, directory, keep)
}

func (c countedFlink) Marked(ctx context.Context, directory string) (_ bool, err error) {
	defer c.count("marked", time.Now(), &err)
	return c.API.Marked(ctx, directory)
}

func (c countedFlink) Pointer(ctx context.Context, home string) (_ string, err error) {
	defer c.count("pointer", time.Now(), &err)
	return c.API.Pointer(ctx, home)
}

func (c countedFlink) Point(ctx context.Context, request flink.Point) (err error) {
	defer c.count("point", time.Now(), &err)
	return c.API.Point(ctx, request)
}

func (c countedFlink) Ending(ctx context.Context, archiveDirectory, jobID string) (_ flink.Ending, err error) {
	defer c.count("ending", time.Now(), &err)
	return c.API.Ending(ctx, archiveDirectory, jobID)
}

func (c countedFlink) Halt(ctx context.Context) (err error) {
	defer c.count("halt", time.Now(), &err)
	return c.API.Halt(ctx)
}

func (c countedFlink) Bundle(ctx context.Context, program flink.Program) (_ flink.Verdict, err error) {
	defer c.count("bundle", time.Now(), &err)
	return c.API.Bundle(ctx, program)
}

func (c countedFlink) Fetch(ctx context.Context, jar flink.Jar) (_ flink.Verdict, err error) {
	defer c.count("fetch", time.Now(), &err)
	return c.API.Fetch(ctx, jar)
}

func (c countedFlink) Check(ctx context.Context, program flink.Program, directories []string) (_ flink.Verdict, err error) {
	defer c.count("check", time.Now(), &err)
	return c.API.Check(ctx, program, directories)
}

func (c countedFlink) TaskManagers(ctx context.Context) (_ []string, err error) {
	defer c.count("task_managers", time.Now(), &err)
	return c.API.TaskManagers(ctx)
}

func (c countedFlink) SlotsOf(ctx context.Context, jobID string) (_ flink.HeldSlots, err error) {
	defer c.count("slots_of", time.Now(), &err)
	return c.API.SlotsOf(ctx, jobID)
}

func (c countedFlink) UseUp(ctx context.Context, jobID string) (err error) {
	defer c.count("use_up", time.Now(), &err)
	return c.API.UseUp(ctx, jobID)
}

func (c countedFlink) Sweep(ctx context.Context, request flink.Sweep) (err error) {
	defer c.count("sweep", time.Now(), &err)
	return c.API.Sweep(ctx, request)
}

func (c countedFlink) WarmUp(ctx context.Context, request flink.WarmUp) (err error) {
	defer c.count("warm_up", time.Now(), &err)
	return c.API.WarmUp(ctx, request)
}
