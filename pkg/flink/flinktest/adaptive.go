package flinktest

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// The ledger job's two vertices. The first has one subtask, and sends to the second by key.
const (
	CountVertex  = "count"
	BlocksVertex = "blocks"
)

const noAdaptiveScheduler = "UnsupportedOperationException: only the adaptive scheduler has resource requirements"

func (c *Cluster) isAdaptive() bool {
	return c.config.Settings[v1beta1.SchedulerKey] == v1beta1.AdaptiveScheduler
}

func (w *World) isFlink1() bool { return flink.OlderThan(w.Version, "2.0") }

// Parallelism returns the subtasks that the keyed vertex has, or had last.
func (j *Job) Parallelism() int32 {
	j.world.Advance()
	return j.parallelism
}

// Rescales counts the restarts of the job's tasks for another parallelism.
func (j *Job) Rescales() int {
	j.world.Advance()
	return j.rescales
}

// RunsOn reports whether a TaskManager has one of the job's subtasks.
func (j *Job) RunsOn(taskManager *TaskManager) bool { return slices.Contains(j.slots, taskManager) }

// canRescale reports whether the adaptive scheduler would give the job another parallelism than it has.
func (j *Job) canRescale() bool {
	if !j.Cluster.isAdaptive() || j.state != flink.Running || j.slots == nil || j.stopping != "" || j.lostHost() {
		return false
	}
	return min(j.required, j.parallelism+int32(len(j.jobManager.freeSlots()))) != j.parallelism
}

// rescale restarts the tasks from the last checkpoint. It counts as no failure.
func (j *Job) rescale() {
	held := j.slots
	j.rescales++
	j.failStop("CheckpointException: Checkpoint Coordinator is suspending.")
	j.endTasks()
	if j.required < int32(len(held)) {
		j.occupy(j.chooseAmong(held))
	}
	j.schedule()
}

// chooseAmong returns the slots that a job keeps when it shrinks. Flink 1.20.1 takes no care to leave a TaskManager empty.
func (j *Job) chooseAmong(held []*TaskManager) []*TaskManager {
	kept := make([]*TaskManager, j.required)
	for i := range kept {
		if kept[i] = held[i]; j.world.isFlink1() {
			kept[i] = held[i*len(held)/len(kept)]
		}
	}
	return kept
}

func (m *JobManager) reachAdaptiveJob(ctx context.Context, jobID string) (*Job, error) {
	job, err := m.reachJob(ctx, jobID)
	if err == nil && !job.Cluster.isAdaptive() {
		err = refusal(http.StatusInternalServerError, noAdaptiveScheduler)
	}
	return job, err
}

// Graph implements flink.API. Unlike Flink's, the answer is never old.
func (m *JobManager) Graph(ctx context.Context, jobID string) (flink.Graph, error) {
	job, err := m.reachAdaptiveJob(ctx, jobID)
	if err != nil {
		return nil, err
	}
	return flink.Graph{
		{ID: CountVertex, Name: countName, Parallelism: 1, Required: 1, KeyGroups: 1},
		{ID: BlocksVertex, Name: blocksName, Parallelism: job.parallelism, Required: job.required, KeyGroups: job.maxParallelism, Inputs: []flink.Edge{{Keyed: true}}},
	}, nil
}

// Require implements flink.API.
func (m *JobManager) Require(ctx context.Context, jobID string, parallelism v1beta1.Parallelism) error {
	job, err := m.reachAdaptiveJob(ctx, jobID)
	subtasks := parallelism[BlocksVertex]
	switch {
	case err != nil || job.state.Terminal():
		return errNoAnswer
	case !maps.Equal(parallelism, v1beta1.Parallelism{CountVertex: 1, BlocksVertex: subtasks}) || subtasks < 1 || subtasks > job.maxParallelism:
		return refusal(http.StatusBadRequest, "RestHandlerException: the requirements name other vertices, or exceed a maximum parallelism")
	}
	job.required = subtasks
	job.Cluster.settle()
	return nil
}

// Placement implements flink.API.
func (m *JobManager) Placement(ctx context.Context, jobID string) (flink.Placement, error) {
	job, err := m.reachAdaptiveJob(ctx, jobID)
	if err != nil {
		return flink.Placement{}, err
	}
	placement := flink.Placement{Subtasks: map[string]int32{}}
	for i, host := range job.slots {
		if placement.Subtasks[host.Address]++; i == 0 {
			// The counter shares the first slot.
			placement.Subtasks[host.Address]++
		}
	}
	return placement, nil
}

// TakeCheckpoint implements flink.API. A call cannot wait, so a checkpoint that would be slow gets no answer.
func (m *JobManager) TakeCheckpoint(ctx context.Context, jobID string) error {
	job, err := m.reachJob(ctx, jobID)
	switch {
	case err != nil:
		return err
	case !job.running || job.state != flink.Running || job.stopping != "" || job.failsAtNextRecord():
		return refusal(0, "CheckpointException: Not all required tasks are currently running.")
	case job.lostHost() || job.Cluster.faults.SnapshotDelay > 0:
		job.takeCheckpoint(func() {})
		return errNoAnswer
	}
	var cause string
	if job.Cluster.faults.FailSnapshot {
		cause = failedSnapshot
	}
	return refusal(0, job.endCheckpoint(cause))
}
