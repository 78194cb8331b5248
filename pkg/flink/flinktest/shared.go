package flinktest

import (
	"context"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// SlotsOf implements flink.API. A TaskManager that is cut off keeps the slots of a job that has ended.
func (m *JobManager) SlotsOf(ctx context.Context, jobID string) (slots flink.HeldSlots, _ error) {
	leader, err := m.reach(ctx)
	if err != nil {
		return slots, err
	}
	for _, taskManager := range leader.taskManagers {
		slots.TaskManagers = append(slots.TaskManagers, taskManager.Address)
		for _, job := range m.cluster.world.jobs {
			if job.ID == jobID && (slices.Contains(job.slots, taskManager) || slices.Contains(job.slotsUntilStored, taskManager) || slices.Contains(taskManager.strays, job)) {
				slots.Held++
			}
		}
	}
	return slots, nil
}

// UseUp implements flink.API.
func (m *JobManager) UseUp(ctx context.Context, jobID string) error {
	leader, err := m.reach(ctx)
	if err == nil && !leader.knows(jobID) {
		leader.start(jobID, program{}, "file:///no-such-savepoint")
	}
	return err
}

// knows is true of a job id that the JobManager refuses. Without high availability it remembers more ids than it lists.
func (m *JobManager) knows(jobID string) bool {
	return m.find(jobID) != nil || slices.Contains(m.cluster.results, jobID) || (!m.cluster.config.HighAvailability && slices.Contains(m.forgotten, jobID))
}

// Sweep implements flink.API. The fake keeps no jars.
func (m *JobManager) Sweep(ctx context.Context, _ flink.Sweep) error {
	_, err := m.reach(ctx)
	return err
}
