package flinktest

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

var _ flink.API = (*JobManager)(nil)

var errNoAnswer = errors.New("no answer")

// cacheDuration is how long Flink repeats an answer about a job's checkpoints or failures.
const cacheDuration = 3 * time.Second

type cached[T any] struct {
	value T
	until time.Time
}

func (c *cached[T]) get(now time.Time, fresh T) T {
	if !now.Before(c.until) {
		c.value, c.until = fresh, now.Add(cacheDuration)
	}
	return c.value
}

// reach returns the JobManager that serves a call to this one.
func (m *JobManager) reach(ctx context.Context) (*JobManager, error) {
	switch {
	case !m.Alive() || m.cluster.faults.Unreachable || ctx.Err() != nil:
		return nil, errNoAnswer
	case m.cluster.config.HighAvailability:
		return m.cluster.leader(), nil
	}
	return m, nil
}

func (m *JobManager) reachJob(ctx context.Context, jobID string) (*Job, error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return nil, err
	}
	if job := leader.find(jobID); job != nil {
		return job, nil
	}
	return nil, &flink.Refusal{Status: http.StatusNotFound, Cause: jobNotFound(jobID)}
}

func jobNotFound(jobID string) string { return "FlinkJobNotFoundException: no job " + jobID }

// refusal is nil if there is no cause.
func refusal(status int, cause string) error {
	if cause == "" {
		return nil
	}
	return &flink.Refusal{Status: status, Cause: cause}
}

// Overview implements flink.API.
func (m *JobManager) Overview(ctx context.Context) (flink.Overview, error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return flink.Overview{}, err
	}
	overview := flink.Overview{Version: m.cluster.world.Version}
	for _, taskManager := range leader.taskManagers {
		overview.TaskManagers++
		overview.Slots += taskManager.slots
		overview.AvailableSlots += taskManager.slots - taskManager.used
	}
	return overview, nil
}

// TaskManagers implements flink.API.
func (m *JobManager) TaskManagers(ctx context.Context) (addresses []string, _ error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return nil, err
	}
	for _, taskManager := range leader.taskManagers {
		addresses = append(addresses, taskManager.Address)
	}
	return addresses, nil
}

// Settings implements flink.API.
func (m *JobManager) Settings(ctx context.Context) (flink.Settings, error) {
	if _, err := m.reach(ctx); err != nil {
		return flink.Settings{}, err
	}
	config := m.cluster.config
	return flink.Settings{
		Process: m.process, CheckpointDirectory: config.CheckpointDirectory, SavepointDirectory: config.SavepointDirectory,
		HighAvailability: config.HighAvailability, HeartbeatTimeout: config.HeartbeatTimeout, CacheDuration: cacheDuration,
		KeepsResults: m.cluster.reported.KeepsResults, ArchiveDirectory: config.ArchiveDirectory, HasInterval: config.CheckpointInterval > 0, Retains: config.Retention == RetainOnCancellation,
		Backend: m.cluster.reported.Backend, OwnRestartStrategy: m.cluster.reported.OwnRestartStrategy, Fingerprint: m.cluster.reported.Fingerprint,
		JobExpiry: m.cluster.reported.JobExpiry,
	}, nil
}

// Heaps implements flink.API.
func (m *JobManager) Heaps(ctx context.Context) (flink.Heaps, error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return flink.Heaps{}, err
	}
	return flink.Heaps{JobManager: heapSize, TaskManager: heapSize * int64(min(len(leader.taskManagers), 1))}, nil
}

const heapSize = 256 << 20

// Jobs implements flink.API.
func (m *JobManager) Jobs(ctx context.Context) ([]flink.Job, error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return nil, err
	}
	jobs := make([]flink.Job, len(leader.jobs))
	for i, job := range leader.jobs {
		// The counter has one task, and the keyed operator the rest.
		tasks := 1 + job.parallelism
		jobs[i] = flink.Job{ID: job.ID, State: job.state, StartedAt: job.SubmittedAt, ChangedAt: job.changedAt, Tasks: tasks}
		switch {
		case job.state == flink.Running && job.running:
			jobs[i].RunningTasks = tasks
		case job.state == flink.Finished:
			jobs[i].FinishedTasks = tasks
		case job.RestorePath != "" && job.Restored == nil:
			// It has failed before Flink built its graph.
			jobs[i].Tasks = 0
		}
	}
	return append(jobs, leader.strangers...), nil
}

// AddStranger lists a job that someone else has submitted. It waits for slots, and so takes none and writes nothing.
func (m *JobManager) AddStranger(id string) {
	m.strangers = append(m.strangers, flink.Job{ID: id, State: flink.Running, StartedAt: m.cluster.world.now, Tasks: 1})
}

// Checkpoints implements flink.API.
func (m *JobManager) Checkpoints(ctx context.Context, jobID string) (flink.Checkpoints, error) {
	job, err := m.reachJob(ctx, jobID)
	if err != nil {
		return flink.Checkpoints{}, err
	}
	return job.cachedCheckpoints.get(job.world.now, job.checkpoints), nil
}

// CheckpointConfig implements flink.API.
func (m *JobManager) CheckpointConfig(ctx context.Context, jobID string) (flink.CheckpointConfig, error) {
	job, err := m.reachJob(ctx, jobID)
	if err != nil {
		return flink.CheckpointConfig{}, err
	}
	interval := job.program.checkpointInterval
	return flink.CheckpointConfig{
		Periodic: interval > 0, Retained: job.program.retention == RetainOnCancellation, Interval: interval, Backend: m.cluster.backend(),
		Batch: job.program.batch,
	}, nil
}

// Failures implements flink.API.
func (m *JobManager) Failures(ctx context.Context, jobID string) (flink.Failures, error) {
	job, err := m.reachJob(ctx, jobID)
	if err != nil {
		return flink.Failures{}, err
	}
	return job.cachedFailures.get(job.world.now, job.failures), nil
}

// StopStatus implements flink.API.
func (m *JobManager) StopStatus(ctx context.Context, jobID, triggerID string) (flink.StopStatus, error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return flink.StopStatus{}, err
	}
	status := leader.stops[trigger{jobID, triggerID}]
	status.TriggerID, status.State = triggerID, cmp.Or(status.State, flink.StopUnknown)
	return status, nil
}

// Submit implements flink.API. A call cannot wait, so one with --main-delay gets no answer, and its job starts later.
func (m *JobManager) Submit(ctx context.Context, jobID string, source flink.Program, restorePath string) error {
	leader, err := m.reach(ctx)
	if err != nil {
		return err
	}
	program := parseProgram(source, m.cluster.config)
	if source.Jar.URI == JarURI {
		if verdict, _ := m.Fetch(ctx, source.Jar); verdict.Broken != "" {
			return errNoAnswer
		}
		program.jar = m.jar
	}
	if program.mainDelay == 0 {
		return leader.runMain(jobID, program, restorePath)
	}
	m.cluster.world.after(program.mainDelay, func() {
		if !m.dead && !leader.dead {
			_ = leader.runMain(jobID, program, restorePath)
		}
	})
	return errNoAnswer
}

func (m *JobManager) runMain(jobID string, program program, restorePath string) error {
	if cause := cmp.Or(program.broken(), program.refusesState(m.cluster, restorePath)); cause != "" {
		return refusal(http.StatusBadRequest, cause)
	}
	if program.crash == "exit" {
		m.Terminate()
		return errNoAnswer
	}
	if m.knows(jobID) {
		return nil
	}
	cause := m.start(jobID, program, restorePath)
	if cause == "" && program.crash == "after-execute" {
		cause = "IllegalArgumentException: asked to crash after execute"
	}
	return refusal(http.StatusBadRequest, cause)
}

// Stop implements flink.API.
func (m *JobManager) Stop(ctx context.Context, request flink.Stop) error {
	return m.trigger(ctx, trigger{request.JobID, request.TriggerID}, request.Directory, (*Job).stop)
}

func (m *JobManager) trigger(ctx context.Context, key trigger, directory string, begin func(job *Job, triggerID, directory string) (cause string)) error {
	leader, err := m.reach(ctx)
	if err != nil {
		return err
	}
	if directory = cmp.Or(directory, m.cluster.config.SavepointDirectory); directory == "" {
		return refusal(http.StatusBadRequest, "RestHandlerException: the savepoint directory is not set")
	}
	if _, known := leader.stops[key]; known {
		return nil
	}
	leader.stops[key] = flink.StopStatus{State: flink.StopInProgress}
	cause := jobNotFound(key.jobID)
	if job := leader.find(key.jobID); job != nil && !job.state.Terminal() {
		cause = begin(job, key.triggerID, directory)
	}
	if cause != "" {
		leader.resolve(key, flink.StopStatus{State: flink.StopFailed, Cause: cause})
	}
	return nil
}

// Savepoint implements flink.API.
func (m *JobManager) Savepoint(ctx context.Context, request flink.Savepoint) error {
	return m.trigger(ctx, trigger{request.JobID, request.TriggerID}, request.Directory, (*Job).savepoint)
}

// Dispose implements flink.API.
func (m *JobManager) Dispose(ctx context.Context, path string) error {
	if _, err := m.reach(ctx); err != nil {
		return err
	}
	snapshot, cause := m.cluster.load(path)
	if cause == "" {
		m.cluster.Erase(snapshot.Path)
	}
	return refusal(0, cause)
}

// CancelWithSavepoint is how Lyft's operator ends a job. This operator never asks for it.
func (m *JobManager) CancelWithSavepoint(ctx context.Context, jobID, triggerID string) error {
	return m.trigger(ctx, trigger{jobID, triggerID}, "", (*Job).cancelWithSavepoint)
}

// Cancel implements flink.API.
func (m *JobManager) Cancel(ctx context.Context, jobID string) error {
	job, err := m.reachJob(ctx, jobID)
	switch {
	case err != nil:
		return err
	case job.state == flink.Finished || job.state == flink.Failed:
		return refusal(http.StatusConflict, "FlinkJobTerminatedWithoutCancellationException: the job is "+string(job.state))
	case job.state != flink.Canceled && job.state != flink.Cancelling:
		job.cancel()
	}
	return nil
}

// TriggerCheckpoint implements flink.API.
func (m *JobManager) TriggerCheckpoint(ctx context.Context, jobID string) error {
	leader, err := m.reach(ctx)
	if err != nil {
		return err
	}
	if job := leader.find(jobID); job != nil && job.running {
		job.takeCheckpoint(func() {})
	}
	return nil
}
