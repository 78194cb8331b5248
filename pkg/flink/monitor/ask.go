package monitor

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// ask polls a cluster once, and returns the View that follows the given one. A brief poll ends at a list of jobs that shows no change.
func ask(ctx context.Context, api flink.API, watch flink.Watch, before flink.View, now time.Time, brief bool) (flink.View, error) {
	view := flink.View{AskedAt: now, JobID: watch.JobID, Overview: before.Overview, Settings: before.Settings, Heaps: before.Heaps}
	if before.JobID == watch.JobID {
		view.Checkpoints, view.CheckpointConfig, view.Failures = before.Checkpoints, before.CheckpointConfig, before.Failures
		view.DetailedAt, view.Restarts, view.Loads, view.InterruptedAt = before.DetailedAt, before.Restarts, before.Loads, before.InterruptedAt
		view.Sample, view.Graph, view.GraphRefusal = before.Sample, before.Graph, before.GraphRefusal
	} else {
		before.Job, before.MissingSince = nil, time.Time{}
	}

	// The stop comes first, so that the job is seen no earlier than the stop's result.
	askStop := func() error {
		stop, err := api.StopStatus(ctx, watch.JobID, watch.TriggerID)
		view.Stop = &stop
		return err
	}
	if watch.TriggerID != "" {
		if err := askStop(); err != nil {
			return view, err
		}
	}
	if watch.JobID != "" || watch.AllJobs {
		jobs, err := api.Jobs(ctx)
		if err != nil {
			return view, err
		}
		if watch.AllJobs {
			view.Jobs = append([]flink.Job{}, jobs...)
		}
		view.Others = flink.OthersAmong(jobs, func(id string) bool { return id == watch.JobID })
		if i := slices.IndexFunc(jobs, func(job flink.Job) bool { return job.ID == watch.JobID }); i >= 0 {
			if view.Job = new(jobs[i]); interrupted(before.Job, view.Job) {
				view.InterruptedAt = now
			}
		} else if view.MissingSince = before.MissingSince; view.MissingSince.IsZero() || before.Error != "" {
			view.MissingSince = now
		}
	}
	// A job that has finished changes no more. Its end and the stop's result then take one write of status, not two.
	if view.Stop != nil && view.Stop.State == flink.StopInProgress && view.Job != nil && view.Job.State == flink.Finished {
		if err := askStop(); err != nil {
			return view, err
		}
	}
	if brief && steady(before, view) {
		return view, nil
	}
	// The slots of a job that has ended show whether its TaskManagers know that.
	if watch.Pace != flink.Urgent || view.Overview == nil || (view.Job != nil && view.Job.State.Terminal()) {
		overview, err := api.Overview(ctx)
		if err != nil {
			return view, err
		}
		view.Overview = &overview
	}
	if (view.Job != nil && view.Job.State.Terminal()) || slices.ContainsFunc(view.Jobs, func(job flink.Job) bool { return job.State.Terminal() }) {
		// This comes after the slots, which also seem free once their TaskManager is dropped. With no answer, none counts as registered.
		view.TaskManagers, _ = api.TaskManagers(ctx)
	}
	// A cluster with no job may be about to get one, which is recorded with the process that it goes to.
	// A missing job or a failed poll may mean that the process is another.
	if watch.JobID == "" || view.Settings == nil || before.Error != "" || (view.Job == nil && watch.Pace != flink.Urgent) {
		settings, err := api.Settings(ctx)
		if err != nil {
			return view, err
		}
		view.Settings = &settings
	}

	if view.Job != nil && view.Job.State.Terminal() {
		// Statistics from an earlier poll would be taken for those of the job's end.
		view.Checkpoints = nil
	}
	if view.Job != nil && !stopped(before, view) && (!watch.JobIsDown || !starting(view.Job, now)) && (watch.Pace != flink.Urgent || view.Job.State.Terminal()) {
		askDetails(ctx, api, watch, before.Job, &view)
	}
	if heapsDue(watch, view) {
		// They are for people, so a poll does not fail for them.
		view.Heaps, _ = api.Heaps(ctx)
	}
	return view, nil
}

// interrupted reports whether a job that was at work has changed since, other than by ending. The earlier may be nil.
func interrupted(before, after *flink.Job) bool {
	restarts := after.State == flink.Running || after.State == flink.Restarting
	return before != nil && before.AllTasksRun() && restarts && after.FinishedTasks == before.FinishedTasks && !after.ChangedAt.Equal(before.ChangedAt)
}

// heapsDue waits until the job, if there is to be one, is at work. The question then adds nothing to a downtime.
func heapsDue(watch flink.Watch, view flink.View) bool {
	unknown := view.Heaps.JobManager == 0 || (view.Heaps.TaskManager == 0 && view.Overview.TaskManagers > 0)
	settled := (view.Job != nil && view.Job.AllTasksRun()) || (watch.AllJobs && watch.JobID == "")
	return unknown && settled && watch.Pace != flink.Urgent
}

// stopped reports whether a stop has explained a job's end, or is about to. The details would add to the downtime.
func stopped(before, after flink.View) bool {
	justEnded := after.Job.State == flink.Finished && before.Job != nil && !before.Job.State.Terminal()
	return after.Stop != nil && (after.Stop.State == flink.StopCompleted || (after.Stop.State == flink.StopInProgress && justEnded))
}

// startTime is how long a new JobManager is spared questions whose classes it would have to load while it deploys tasks.
const startTime = 2 * time.Second

func starting(job *flink.Job, now time.Time) bool {
	return now.Sub(job.StartedAt).Abs() < startTime && !job.AllTasksRun() && !job.State.Terminal() && job.State != flink.Restarting
}

// steady reports whether the job has been at work from one poll to the next, with nothing wrong.
func steady(before, after flink.View) bool {
	return before.Error == "" && before.Job != nil && after.Job != nil && *before.Job == *after.Job && after.Job.AllTasksRun() &&
		after.Checkpoints != nil && after.Checkpoints.FailedInARow == 0
}

// askDetails leaves a detail as it was when it cannot be had: Flink refuses some while a job initialises.
func askDetails(ctx context.Context, api flink.API, watch flink.Watch, before *flink.Job, view *flink.View) {
	job, known := view.Job, view.Checkpoints
	if checkpoints, err := api.Checkpoints(ctx, job.ID); err == nil {
		if known != nil && known.Completed == checkpoints.Completed {
			// A checkpoint that cannot even be triggered has no id, and shows in the count alone.
			checkpoints.FailedInARow = max(checkpoints.FailedInARow, known.FailedInARow+checkpoints.Failed-known.Failed)
		}
		view.Checkpoints, view.DetailedAt = &checkpoints, view.AskedAt
	}
	// Flink's answer is cached, and says "no checkpoints" or names no backend if it dates from the job's initialisation. So that is asked again.
	doubtful := view.CheckpointConfig == nil || !view.CheckpointConfig.Periodic || view.CheckpointConfig.Backend.Kind == ""
	checkpointed := view.Checkpoints != nil && view.Checkpoints.Latest != nil
	if doubtful && (checkpointed || (job.AllTasksRun() && (view.CheckpointConfig == nil || watch.Pace != flink.AtRest))) {
		if config, err := api.CheckpointConfig(ctx, job.ID); err == nil {
			view.CheckpointConfig = &config
		}
	}
	if watch.Graph && !job.State.Terminal() {
		askGraph(ctx, api, view)
	}
	restored := known != nil && known.Restores != view.Checkpoints.Restores
	if watch.Pace != flink.AtRest || view.Failures == nil || before == nil || *before != *job || restored || !job.AllTasksRun() {
		if failures, err := api.Failures(ctx, job.ID); err == nil {
			// The list of a job with many subtasks is too long to be read past its newest failure.
			if known := view.Failures; known != nil && known.Count > 0 && failures.Count == 1 && !known.At.IsZero() {
				if failures.Count = known.Count; failures.At.After(known.At) {
					failures.Count = min(known.Count+1, flink.MaxFailures)
				}
			}
			view.Failures = &failures
		} else if troubled := job.State == flink.Restarting || job.State == flink.Failed; troubled && (view.Failures == nil || view.Failures.Count == 0) {
			// The job has failed, whether or not Flink can say why.
			view.Failures = &flink.Failures{Count: 1, Cause: flink.Shorten("the cause cannot be read from Flink (" + err.Error() + "); see the JobManager's log")}
		}
	}
}

func askGraph(ctx context.Context, api flink.API, view *flink.View) {
	graph, err := api.Graph(ctx, view.JobID)
	if err == nil {
		view.Graph, view.GraphRefusal = graph, ""
	} else if refusal, refused := errors.AsType[*flink.Refusal](err); refused && view.Job.AllTasksRun() {
		view.GraphRefusal = refusal.Cause
	}
}
