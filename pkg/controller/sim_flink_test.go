package controller

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// simFlink implements flink.API behind a Service.
type simFlink struct {
	operator *simOperator
	service  string
}

type simJobManager = *flinktest.JobManager

// query reaches the process that was behind the Service when it was sent, or none.
func query[T any](ctx context.Context, f simFlink, name string, serve func(simJobManager, context.Context) (T, error)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	s := f.operator.sim
	jobManager, risk := s.resolve(f.service), s.faults.pollRisk
	if name != "" {
		name, risk = name+" on "+f.service, s.faults.callRisk
	}
	return send(f.operator, name, risk, func() (T, error) {
		if jobManager == nil {
			return none, errSimNoAnswer
		}
		// A request that has left arrives whether or not its sender still waits.
		return serve(jobManager, context.WithoutCancel(ctx))
	})
}

func (f simFlink) command(ctx context.Context, name string, serve func(simJobManager, context.Context) error) error {
	_, err := query(ctx, f, name, func(m simJobManager, ctx context.Context) (struct{}, error) { return struct{}{}, serve(m, ctx) })
	return err
}

func (f simFlink) Overview(ctx context.Context) (flink.Overview, error) {
	return query(ctx, f, "", simJobManager.Overview)
}

func (f simFlink) TaskManagers(ctx context.Context) ([]string, error) {
	return query(ctx, f, "", simJobManager.TaskManagers)
}

func (f simFlink) Settings(ctx context.Context) (flink.Settings, error) {
	return query(ctx, f, "", simJobManager.Settings)
}

func (f simFlink) Heaps(ctx context.Context) (flink.Heaps, error) {
	return query(ctx, f, "", simJobManager.Heaps)
}

func (f simFlink) Fetch(ctx context.Context, jar flink.Jar) (flink.Verdict, error) {
	return query(ctx, f, "fetch the jar", func(m simJobManager, ctx context.Context) (flink.Verdict, error) { return m.Fetch(ctx, jar) })
}

func (f simFlink) Bundle(ctx context.Context, program flink.Program) (flink.Verdict, error) {
	return query(ctx, f, "bundle the jars", func(m simJobManager, ctx context.Context) (flink.Verdict, error) { return m.Bundle(ctx, program) })
}

func (f simFlink) Jobs(ctx context.Context) ([]flink.Job, error) {
	return query(ctx, f, "", simJobManager.Jobs)
}

func (f simFlink) Checkpoints(ctx context.Context, jobID string) (flink.Checkpoints, error) {
	if f.operator.sim.faults.statisticsDown > 0 {
		return flink.Checkpoints{}, errSimNoAnswer
	}
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) (flink.Checkpoints, error) {
		return m.Checkpoints(ctx, jobID)
	})
}

func (f simFlink) CheckpointConfig(ctx context.Context, jobID string) (flink.CheckpointConfig, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) (flink.CheckpointConfig, error) {
		return m.CheckpointConfig(ctx, jobID)
	})
}

func (f simFlink) Failures(ctx context.Context, jobID string) (flink.Failures, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) (flink.Failures, error) { return m.Failures(ctx, jobID) })
}

func (f simFlink) StopStatus(ctx context.Context, jobID, triggerID string) (flink.StopStatus, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) (flink.StopStatus, error) {
		return m.StopStatus(ctx, jobID, triggerID)
	})
}

func (f simFlink) Restarts(ctx context.Context, jobID string) (int32, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) (int32, error) { return m.Restarts(ctx, jobID) })
}

func (f simFlink) Vertices(ctx context.Context, jobID string, earlier []flink.Vertex) ([]flink.Vertex, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) ([]flink.Vertex, error) {
		return m.Vertices(ctx, jobID, earlier)
	})
}

func (f simFlink) BusyTimes(ctx context.Context, jobID, vertexID string) ([]time.Duration, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) ([]time.Duration, error) {
		return m.BusyTimes(ctx, jobID, vertexID)
	})
}

func (f simFlink) Graph(ctx context.Context, jobID string) (flink.Graph, error) {
	return query(ctx, f, "", func(m simJobManager, ctx context.Context) (flink.Graph, error) { return m.Graph(ctx, jobID) })
}

func (f simFlink) Placement(ctx context.Context, jobID string) (flink.Placement, error) {
	if f.operator.sim.faults.placementRefused {
		return flink.Placement{}, &flink.Refusal{Cause: "TimeoutException"}
	}
	return query(ctx, f, "locate "+short(jobID), func(m simJobManager, ctx context.Context) (flink.Placement, error) { return m.Placement(ctx, jobID) })
}

func (f simFlink) Require(ctx context.Context, jobID string, parallelism v1beta1.Parallelism) error {
	subtasks := fmt.Sprint(parallelism[flinktest.BlocksVertex])
	f.checkIntent(ctx, simIntent{"rescale", jobID, subtasks})
	return f.command(ctx, "rescale "+short(jobID)+" to "+subtasks, func(m simJobManager, ctx context.Context) error { return m.Require(ctx, jobID, parallelism) })
}

func (f simFlink) TakeCheckpoint(ctx context.Context, jobID string) error {
	return f.command(ctx, "await a checkpoint of "+short(jobID), func(m simJobManager, ctx context.Context) error { return m.TakeCheckpoint(ctx, jobID) })
}

func (f simFlink) Submit(ctx context.Context, jobID string, program flink.Program, restorePath string) error {
	f.checkIntent(ctx, simIntent{"submit", jobID, restorePath})
	return f.command(ctx, "submit "+short(jobID), func(m simJobManager, ctx context.Context) error { return m.Submit(ctx, jobID, program, restorePath) })
}

func (f simFlink) Stop(ctx context.Context, request flink.Stop) error {
	f.checkIntent(ctx, simIntent{"stop", request.TriggerID, request.Directory})
	return f.command(ctx, "stop "+short(request.JobID), func(m simJobManager, ctx context.Context) error {
		defer f.operator.sim.checkOneSavepoint(request.JobID)
		return m.Stop(ctx, request)
	})
}

func (f simFlink) Savepoint(ctx context.Context, request flink.Savepoint) error {
	f.checkIntent(ctx, simIntent{"savepoint", request.TriggerID, request.Directory})
	return f.command(ctx, "savepoint "+short(request.JobID), func(m simJobManager, ctx context.Context) error {
		defer f.operator.sim.checkOneSavepoint(request.JobID)
		return m.Savepoint(ctx, request)
	})
}

func (f simFlink) Dispose(ctx context.Context, path string) error {
	return f.command(ctx, "dispose of "+path, func(m simJobManager, ctx context.Context) error {
		f.operator.sim.checkDisposal(path)
		return m.Dispose(ctx, path)
	})
}

func (f simFlink) Erase(ctx context.Context, directory string) error {
	return f.command(ctx, "erase "+directory, func(m simJobManager, ctx context.Context) error {
		f.operator.sim.checkDisposal(directory)
		return m.Erase(ctx, directory)
	})
}

func (f simFlink) Cancel(ctx context.Context, jobID string) error {
	f.checkIntent(ctx, simIntent{"fence", jobID, ""})
	return f.command(ctx, "cancel "+short(jobID), func(m simJobManager, ctx context.Context) error { return m.Cancel(ctx, jobID) })
}

func (f simFlink) checkIntent(ctx context.Context, intent simIntent) {
	if ctx.Err() == nil {
		f.operator.sim.checkIntent(intent)
	}
}

func (f simFlink) TriggerCheckpoint(ctx context.Context, jobID string) error {
	return f.command(ctx, "checkpoint "+short(jobID), func(m simJobManager, ctx context.Context) error { return m.TriggerCheckpoint(ctx, jobID) })
}

func (f simFlink) Newest(ctx context.Context, directories []string) (*flink.Checkpoint, error) {
	return query(ctx, f, "look for state", func(m simJobManager, ctx context.Context) (*flink.Checkpoint, error) {
		found, err := m.Newest(ctx, directories)
		if _, refused := errors.AsType[*flink.Refusal](err); refused {
			f.operator.sim.deniedSearches = append(f.operator.sim.deniedSearches, directories...)
		}
		return found, err
	})
}

func (f simFlink) Mark(ctx context.Context, directory string, keep bool) error {
	return f.command(ctx, "leave a mark", func(m simJobManager, ctx context.Context) error { return m.Mark(ctx, directory, keep) })
}

func (f simFlink) Marked(ctx context.Context, directory string) (bool, error) {
	return query(ctx, f, "find the mark", func(m simJobManager, ctx context.Context) (bool, error) { return m.Marked(ctx, directory) })
}

func (f simFlink) Pointer(ctx context.Context, home string) (string, error) {
	return query(ctx, f, "read the pointer", func(m simJobManager, ctx context.Context) (string, error) { return m.Pointer(ctx, home) })
}

func (f simFlink) Point(ctx context.Context, request flink.Point) error {
	return f.command(ctx, "write the pointer "+strings.ReplaceAll(request.Text, "\n", " "), func(m simJobManager, ctx context.Context) error {
		if request.Home == f.operator.sim.faults.hangingHome {
			return errSimNoAnswer
		}
		err := m.Point(ctx, request)
		pointer, _ := workload.ReadPointer(request.Text)
		if err == nil {
			f.operator.sim.announced = pointer.Newer
		}
		for id, job := range f.operator.sim.life().jobs {
			job.pointedAt = job.pointedAt || (err == nil && strings.Contains(request.Text, id))
			job.ownDirectoryInStorage = job.ownDirectoryInStorage || (err == nil && strings.Contains(request.Text, "bucket/own/"+id))
			if err == nil && path.Base(pointer.CheckpointDirectory) == id {
				f.operator.sim.noteHeld(job)
				job.confirmedInStorage = job.confirmedInStorage || !pointer.Unconfirmed
			}
		}
		return err
	})
}

func (f simFlink) Ending(ctx context.Context, archive, jobID string) (flink.Ending, error) {
	return query(ctx, f, "read the archive", func(m simJobManager, ctx context.Context) (flink.Ending, error) {
		return m.Ending(ctx, archive, jobID)
	})
}

func (f simFlink) Halt(ctx context.Context) error {
	for _, job := range f.operator.sim.flink.Writers() {
		if job.Cluster.Config().Name == f.service && !f.operator.sim.givenUpByLyft(job) {
			f.checkIntent(ctx, simIntent{"fence", job.ID, ""})
		}
	}
	return f.command(ctx, "halt", simJobManager.Halt)
}

func (f simFlink) Check(ctx context.Context, program flink.Program, directories []string) (flink.Verdict, error) {
	return query(ctx, f, "check the program", func(m simJobManager, ctx context.Context) (flink.Verdict, error) {
		return m.Check(ctx, program, directories)
	})
}

func (f simFlink) SlotsOf(ctx context.Context, jobID string) (flink.HeldSlots, error) {
	return query(ctx, f, "count the slots of "+short(jobID), func(m simJobManager, ctx context.Context) (flink.HeldSlots, error) { return m.SlotsOf(ctx, jobID) })
}

func (f simFlink) UseUp(ctx context.Context, jobID string) error {
	f.checkIntent(ctx, simIntent{"fence", jobID, ""})
	return f.command(ctx, "use up "+short(jobID), func(m simJobManager, ctx context.Context) error { return m.UseUp(ctx, jobID) })
}

func (f simFlink) Sweep(ctx context.Context, request flink.Sweep) error {
	return f.command(ctx, "sweep", func(m simJobManager, ctx context.Context) error { return m.Sweep(ctx, request) })
}

func (f simFlink) WarmUp(ctx context.Context, request flink.WarmUp) error {
	return f.command(ctx, "warm up", func(m simJobManager, ctx context.Context) error { return m.WarmUp(ctx, request) })
}
