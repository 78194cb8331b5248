// Package flink holds what Flink reports and what it can be asked, as plain types.
package flink

import "time"

// JobState is Flink's state of a job.
type JobState string

// The job states that the operator tells apart.
const (
	Running    JobState = "RUNNING"
	Restarting JobState = "RESTARTING"
	Failing    JobState = "FAILING"
	Failed     JobState = "FAILED"
	Cancelling JobState = "CANCELLING"
	Canceled   JobState = "CANCELED"
	Finished   JobState = "FINISHED"
)

// Terminal reports whether the job has ended for good. SUSPENDED has not: another JobManager may resume it.
func (s JobState) Terminal() bool { return s == Failed || s == Canceled || s == Finished }

// Overview describes a cluster.
type Overview struct {
	Version        string
	TaskManagers   int32
	Slots          int32
	AvailableSlots int32
	// These are zero without TLS. They are about the certificate that expires first in the JobManager's chain.
	CertifiedFrom, CertifiedUntil time.Time
}

// SlotsAreFree reports whether no job holds any.
func (o Overview) SlotsAreFree() bool { return o.AvailableSlots == o.Slots }

// Heaps are the most bytes that the JVMs may use. Each is zero while it is not known.
type Heaps struct{ JobManager, TaskManager int64 }

// Job is an entry in a JobManager's list of jobs.
type Job struct {
	ID        string
	State     JobState
	StartedAt time.Time
	// ChangedAt is the last change of the job's or a task's state.
	ChangedAt     time.Time
	Tasks         int32
	RunningTasks  int32
	FinishedTasks int32
	// LaterTasks have not been scheduled yet, as is so for the later stages of a batch job.
	LaterTasks int32
}

// AllTasksRun reports whether the job is at work. RUNNING alone does not say that any task is.
func (j *Job) AllTasksRun() bool {
	return j.State == Running && j.RunningTasks > 0 && j.RunningTasks+j.FinishedTasks+j.LaterTasks == j.Tasks
}

// Ending is the state in which a job has ended, and when storage noted that.
type Ending struct {
	State JobState
	At    time.Time
	// LastCheckpoint is the id of the last that the job completed, savepoints aside, or zero.
	LastCheckpoint int64
}

// Checkpoint is a completed checkpoint or savepoint.
type Checkpoint struct {
	// ID rises through a job's checkpoints and savepoints alike, and on into the job that restores one.
	ID int64
	// Path is empty for a checkpoint that lives in the JobManager's memory.
	Path      string
	At        time.Time
	Savepoint bool
	// Size and Duration are zero where they are not known.
	Size     int64
	Duration time.Duration
	// Damaged names the metadata file of a snapshot that was passed over in a search, and may have been newer.
	Damaged string
}

// Checkpoints are a job's checkpoint statistics. Flink caches them for some seconds.
type Checkpoints struct {
	Completed int32
	Failed    int32
	// FailedInARow counts the failures since the last success.
	FailedInARow int32
	FailureCause string
	Restores     int32
	Latest       *Checkpoint
	// Savepoint is the newest savepoint. Stop is the same, if the job was stopped with it.
	Savepoint *Checkpoint
	Stop      *Checkpoint
	Restored  *Checkpoint
}

// FinalSavepoint returns the savepoint of a stop, or nil if there is none or the job has gone on to another checkpoint. The statistics may be nil.
func (c *Checkpoints) FinalSavepoint() *Checkpoint {
	if c == nil || c.Stop == nil || (c.Latest != nil && c.Latest.ID > c.Stop.ID) {
		return nil
	}
	return c.Stop
}

// CheckpointConfig is a job's own checkpoint configuration, which its code may have set.
type CheckpointConfig struct {
	Periodic bool
	Retained bool
	// Interval is the longer of the interval and the least pause, or zero.
	Interval time.Duration
	Backend  Backend
	Batch    bool
	// Unaligned says that a checkpoint may hold records in flight, or count some twice. It then cannot stand in for a savepoint.
	Unaligned bool
}

// Failures are the most recent failures of a job.
type Failures struct {
	// Count stops rising at MaxFailures.
	Count int
	// At, Cause and Crash are those of the newest.
	At    time.Time
	Cause string
	Crash Crash
}

// MaxFailures is the most failures that are asked for.
const MaxFailures = 3

// StopState is the state of a stop with a savepoint.
type StopState string

// The states of a stop.
const (
	// StopUnknown means that Flink was never asked, or has forgotten.
	StopUnknown    StopState = "Unknown"
	StopInProgress StopState = "InProgress"
	StopCompleted  StopState = "Completed"
	StopFailed     StopState = "Failed"
)

// StopStatus is Flink's answer about one trigger id.
type StopStatus struct {
	TriggerID string
	State     StopState
	Path      string
	Cause     string
}
