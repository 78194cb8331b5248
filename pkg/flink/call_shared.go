package flink

import "context"

// These calls are for a cluster that several applications share, and which therefore stays when one job has to end.

// HeldSlots is what the TaskManagers have told their JobManager about one job.
type HeldSlots struct {
	// Held counts the slots that they keep for it.
	Held int32
	// TaskManagers holds the addresses of those that are registered.
	TaskManagers []string
}

// CountSlots asks for a job's HeldSlots.
type CountSlots struct{ JobID string }

// Do implements Call.
func (c CountSlots) Do(ctx context.Context, api API) (Result, error) {
	slots, err := api.SlotsOf(ctx, c.JobID)
	return Result{Slots: slots}, err
}

// UseUp keeps a submission that is still under way from starting its job.
type UseUp struct{ JobID string }

// Do implements Call.
func (c UseUp) Do(ctx context.Context, api API) (Result, error) {
	return Result{}, api.UseUp(ctx, c.JobID)
}

// Sweep deletes the jars that were fetched for some jobs. It also deletes older ones that are for none of the jobs to keep.
type Sweep struct{ Ended, Keep []string }

// Do implements Call.
func (c Sweep) Do(ctx context.Context, api API) (Result, error) {
	return Result{}, api.Sweep(ctx, c)
}
