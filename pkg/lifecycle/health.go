package lifecycle

import (
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// failureMemory is how long a job stays Red after a failure.
const failureMemory = time.Minute

// shownRun is the run that clusterStatus, jobStatus and the application's Service are about.
func (p *pass) shownRun() *v1beta1.Run {
	if next := p.status.Next; next != nil && (next.Submission != nil || p.status.Current == nil) {
		return next
	}
	return p.status.Current
}

func (p *pass) reportCluster() {
	run := p.shownRun()
	if run == nil {
		p.status.ClusterStatus = v1beta1.FlinkClusterStatus{}
		return
	}
	cluster := p.cluster(run)
	if p.outOfSightBriefly(run) {
		return
	}
	report := v1beta1.FlinkClusterStatus{Health: v1beta1.Red, NumberOfTaskManagers: cluster.TaskManagers.Ready}
	if overview := cluster.Flink.Overview; cluster.answers() {
		report.HealthyTaskManagers, report.NumberOfTaskSlots, report.AvailableTaskSlots = overview.TaskManagers, overview.Slots, overview.AvailableSlots
		report.Health = v1beta1.Yellow
		if overview.TaskManagers >= cluster.TaskManagers.Wanted {
			report.Health = v1beta1.Green
		}
	}
	p.status.ClusterStatus = report
}

func (p *pass) outOfSightBriefly(run *v1beta1.Run) bool {
	view := p.cluster(run).Flink
	return p.unpolled(run) || (view.Error != "" && !p.reached(view.FailingSince.Add(blipLimit)))
}

func (p *pass) reportJob() {
	run, report := p.shownRun(), &p.status.JobStatus
	switch {
	case run == nil || run.Submission == nil:
		*report = v1beta1.FlinkJobStatus{}
		return
	case run.IsFenced() && run.Ended == nil && p.status.Next != nil:
		// Between two jobs there is none to name.
		report.JobID, report.State, report.Health, report.RunningTasks = "", run.Fence.JobState, v1beta1.Yellow, 0
		return
	case report.JobID != run.JobID:
		*report = v1beta1.FlinkJobStatus{JobID: run.JobID, Health: v1beta1.Yellow, RestorePath: run.RestorePoint.Path}
		if spec := p.specOf(run); spec != nil {
			report.JarName, report.EntryClass, report.ProgramArgs = spec.JarName, spec.EntryClass, spec.ProgramArgs
			report.Parallelism, report.AllowNonRestoredState = spec.Parallelism, spec.AllowNonRestoredState
		}
	}

	view := p.jobView(run)
	switch {
	case view.Answers() && view.Job != nil:
		p.reportListedJob(view)
	case run.IsFenced():
		report.State, report.RunningTasks = run.Fence.JobState, 0
	case !p.outOfSightBriefly(run):
		report.Health = v1beta1.Yellow
		if view.Answers() {
			report.State, report.RunningTasks = "", 0
		}
	}
	if run.Ended != nil && run.Ended.Reason != v1beta1.ReasonJobCompleted {
		report.Health = v1beta1.Red
	}
}

func (p *pass) reportListedJob(view flink.View) {
	job, report := view.Job, &p.status.JobStatus
	report.State, report.StartTime, report.RunningTasks, report.TotalTasks = string(job.State), stored(job.StartedAt), job.RunningTasks, job.Tasks
	if checkpoints := view.Checkpoints; checkpoints != nil {
		report.CompletedCheckpointCount, report.FailedCheckpointCount, report.JobRestartCount = checkpoints.Completed, checkpoints.Failed, checkpoints.Restores
		if latest := checkpoints.Latest; latest != nil {
			report.LastCheckpoint, report.LastCheckpointTime = latest.Path, stored(latest.At)
		}
		if restored := checkpoints.Restored; restored != nil {
			report.RestorePath, report.RestoreTime = restored.Path, stored(restored.At)
		}
	}
	if failures := view.Failures; failures != nil && !failures.At.IsZero() {
		report.LastFailingTime = stored(failures.At)
	}
	switch {
	case job.State == flink.Failed, job.State == flink.Failing, report.LastFailingTime != nil && !p.reached(report.LastFailingTime.Add(failureMemory)):
		report.Health = v1beta1.Red
	case job.AllTasksRun(), job.State == flink.Finished:
		report.Health = v1beta1.Green
	default:
		report.Health = v1beta1.Yellow
	}
}
