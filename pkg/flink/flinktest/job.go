package flinktest

import (
	"cmp"
	"encoding/json"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Flink's defaults.
const (
	slotTimeout       = 5 * time.Minute
	firstRestartDelay = time.Second
	maxRestartDelay   = time.Minute
	// endedJobMemory holds whatever the settings say, so that simulations come across forgotten jobs.
	endedJobMemory = time.Hour
)

const (
	// cancelDuration is how long tasks go on after a cancel was accepted.
	cancelDuration = 100 * time.Millisecond
	// cancelTimeout is when Flink counts a task as cancelled whose TaskManager does not answer.
	cancelTimeout = 10 * time.Second
	// taskEndDelay is how much later than its JobManager a TaskManager may miss the heartbeat.
	taskEndDelay = 5 * time.Second
	// resultDelay is how long after a job's end high availability has stored that. Its slots come back then.
	resultDelay = 200 * time.Millisecond
)

// Job is the truth about one submission, whatever Flink reports. Its exported fields never change.
type Job struct {
	ID          string
	Cluster     *Cluster
	Program     flink.Program
	SubmittedAt time.Time
	// RestorePath is what the submission asked for. Restored is nil if that was nothing, or could not be restored.
	RestorePath string
	Restored    *Snapshot

	world          *World
	jobManager     *JobManager
	program        program
	maxParallelism int32

	state     flink.JobState
	changedAt time.Time
	// attempt rises whenever the tasks end, which voids their timers.
	attempt      int
	restarts     int32
	restartDelay time.Duration
	slots        []*TaskManager
	// slotsUntilStored are those that it keeps after its end, until high availability has stored that.
	slotsUntilStored []*TaskManager
	// required is the parallelism that the scheduler has been asked for. Only the adaptive one makes do with less.
	required, parallelism int32
	rescales              int
	work                  work
	// running is what the JobManager believes, and writing what is so.
	running, writing bool
	writingSince     time.Time
	records          int64
	// strays counts the tasks that go on in TaskManagers which are cut off.
	strays int

	lastID     int64
	checkpoint *Snapshot
	committed  *Snapshot
	// stopping and saving are the trigger ids of the stop and of the other savepoints in progress.
	stopping string
	saving   []string

	checkpoints       flink.Checkpoints
	failures          flink.Failures
	cachedCheckpoints cached[flink.Checkpoints]
	cachedFailures    cached[flink.Failures]
}

// State is the last state that a JobManager gave the job. A lost job keeps it.
func (j *Job) State() flink.JobState {
	j.world.Advance()
	return j.state
}

// Writing reports whether a task is at work now.
func (j *Job) Writing() bool {
	j.world.Advance()
	return j.writing || j.strays > 0
}

// Active reports whether a JobManager lists the job as not ended.
func (j *Job) Active() bool { return !j.State().Terminal() && !j.jobManager.dead }

// CanWrite reports whether a task is at work, or the cluster's live processes could yet start one.
func (j *Job) CanWrite() bool {
	return j.Writing() || (j.Active() && len(j.Cluster.taskManagers) > 0)
}

// Committed returns the job's newest checkpoint or stop savepoint, or nil. Sinks have committed all before it.
func (j *Job) Committed() *Snapshot {
	j.world.Advance()
	return j.committed
}

// SavepointsInProgress counts a stop too.
func (j *Job) SavepointsInProgress() int {
	j.world.Advance()
	return len(j.saving) + min(len(j.stopping), 1)
}

// Records returns the count that the job has reached. A restart sets it back.
func (j *Job) Records() int64 {
	if j.world.Advance(); j.writing {
		return j.records + int64(j.world.now.Sub(j.writingSince)/recordInterval)
	}
	return j.records
}

// TakesCheckpoints is false for a job in batch mode, and for one with no interval.
func (j *Job) TakesCheckpoints() bool { return j.program.checkpointInterval > 0 }

// RetainsCheckpoints reports whether they outlast a cancel.
func (j *Job) RetainsCheckpoints() bool { return j.program.retention == RetainOnCancellation }

// CheckpointDirectory holds its chk-N directories.
func (j *Job) CheckpointDirectory() string { return j.program.checkpointDirectory + "/" + j.ID }

// JarSHA256 is empty unless its jar was fetched.
func (j *Job) JarSHA256() string { return j.program.jar }

// RestoredRecords returns the count that the job began with.
func (j *Job) RestoredRecords() int64 { return j.recordsIn(j.Restored) }

func (j *Job) recordsIn(snapshot *Snapshot) int64 {
	if snapshot == nil || snapshot.Job.program.uid != j.program.uid {
		return 0
	}
	return snapshot.Records
}

// start returns the cause if the state cannot be restored. The job has then failed.
func (m *JobManager) start(id string, program program, restorePath string) (cause string) {
	cluster := m.cluster
	job := &Job{
		ID: id, Cluster: cluster, Program: program.Program, SubmittedAt: cluster.world.now, RestorePath: restorePath,
		world: cluster.world, jobManager: m, program: program,
		maxParallelism: cmp.Or(program.maxParallelism, defaultMaxParallelism), restartDelay: firstRestartDelay,
		required: program.Parallelism, parallelism: program.Parallelism,
	}
	m.jobs, job.world.jobs = append(m.jobs, job), append(job.world.jobs, job)
	if restorePath != "" {
		cause = job.restore()
	}
	if cause != "" {
		job.noteFailure(cause)
		job.end(flink.Failed)
		return cause
	}
	if cluster.config.HighAvailability {
		cluster.unfinished = append(cluster.unfinished, job)
	}
	job.schedule()
	job.world.emit(JobSubmitted, cluster, job)
	return ""
}

func (j *Job) restore() (cause string) {
	state, cause := j.Cluster.load(j.RestorePath)
	if cause == "" {
		_, cause = j.program.misfit(state)
	}
	if cause == "" {
		j.Restored, j.lastID, j.maxParallelism = state, state.ID, state.Job.maxParallelism
	}
	return cause
}

// after runs work unless the tasks or the JobManager end first.
func (j *Job) after(delay time.Duration, work func()) {
	attempt := j.attempt
	j.world.after(delay, func() {
		if j.attempt == attempt && !j.jobManager.dead {
			work()
		}
	})
}

func (j *Job) setState(state flink.JobState) { j.state, j.changedAt = state, j.world.now }

// schedule begins an attempt from the job's newest checkpoint. The job is RUNNING even before it has slots.
func (j *Job) schedule() {
	j.setState(flink.Running)
	from := cmp.Or(j.checkpoint, j.Restored)
	j.records = j.recordsIn(from)
	if from != nil {
		j.checkpoints.Restores++
		j.checkpoints.Restored = &flink.Checkpoint{ID: from.ID, Path: from.Path, At: j.world.now}
	}
	j.takeSlots()
	if j.slots == nil {
		j.after(slotTimeout, func() {
			if j.slots == nil {
				j.fail("NoResourceAvailableException: Could not acquire the minimum required resources.")
			}
		})
	}
}

func (j *Job) takeSlots() {
	if j.state != flink.Running || j.slots != nil {
		return
	}
	if free := j.jobManager.freeSlots(); len(free) >= int(j.required) || (len(free) > 0 && j.Cluster.isAdaptive()) {
		j.occupy(free[:min(len(free), int(j.required))])
	}
}

func (j *Job) occupy(slots []*TaskManager) {
	j.slots, j.parallelism = slots, int32(len(slots))
	for _, host := range slots {
		host.used++
	}
	j.after(j.Cluster.config.StartDelay, j.startTasks)
}

func (j *Job) lostHost() bool {
	return slices.ContainsFunc(j.slots, func(host *TaskManager) bool { return host.dead || host.cutOff })
}

func (j *Job) startTasks() {
	if j.state != flink.Running || j.lostHost() {
		return
	}
	if from := cmp.Or(j.checkpoint, j.Restored); from != nil && from.Path != "" {
		if _, cause := j.Cluster.load(from.Path); cause != "" {
			j.fail(cause)
			return
		}
	}
	j.world.flow()
	j.work = work{busy: make([]float64, j.parallelism)}
	j.running, j.writing, j.writingSince, j.changedAt = true, true, j.world.now, j.world.now
	j.world.emit(TasksStarted, j.Cluster, j)
	j.checkTask()
	j.checkpointPeriodically()
	if j.program.records > 0 {
		j.after(time.Duration(max(j.program.records-j.records, 0))*recordInterval, j.finish)
	}
}

func (j *Job) failsAtNextRecord() bool {
	return j.running && (j.program.crash == "task" || j.Cluster.faults.FailTask || j.parallelism < j.Cluster.faults.FailBelow)
}

// checkTask fails the next record, if that is asked for.
func (j *Job) checkTask() {
	if !j.failsAtNextRecord() {
		return
	}
	j.after(recordInterval, func() {
		if j.failsAtNextRecord() {
			j.fail("IllegalStateException: asked to fail the task")
		}
	})
}

// finish ends a bounded job. Its last checkpoint commits the rest, and is deleted with the others.
func (j *Job) finish() {
	if j.lostHost() {
		return
	}
	if j.program.checkpointInterval > 0 {
		j.commitCheckpoint()
	}
	j.end(flink.Finished)
}

func (j *Job) noteFailure(cause string) {
	j.failures = flink.Failures{Count: min(j.failures.Count+1, flink.MaxFailures), At: j.world.now, Cause: cause, Crash: flink.Crash{Causes: []string{cause}}}
}

// fail restarts a job that takes checkpoints, and ends any other.
func (j *Job) fail(cause string) {
	if j.state == flink.Cancelling {
		return
	}
	j.noteFailure(cause)
	j.failStop(cause)
	if j.program.checkpointInterval == 0 {
		j.end(flink.Failed)
		return
	}
	j.restarts++
	j.setState(flink.Restarting)
	j.endTasks()
	j.after(j.restartDelay, func() {
		if j.state == flink.Restarting {
			j.schedule()
		}
	})
	j.restartDelay = min(j.restartDelay*3/2, maxRestartDelay)
	j.Cluster.settle()
}

func (j *Job) cancel() {
	j.setState(flink.Cancelling)
	j.failStop("CheckpointException: Checkpoint Coordinator is suspending.")
	duration := cancelDuration
	if slices.ContainsFunc(j.slots, func(host *TaskManager) bool { return host.cutOff && !host.dead }) {
		duration = cancelTimeout
	}
	j.after(duration, func() { j.end(flink.Canceled) })
}

func (j *Job) end(state flink.JobState) {
	j.setState(state)
	j.failStop("CheckpointException: CheckpointCoordinator shutdown.")
	if j.Cluster.config.HighAvailability {
		j.storeResult()
	}
	j.endTasks()
	if archive := j.Cluster.config.ArchiveDirectory; archive != "" && j.Cluster.inaccessible(archive) == "" {
		end := flink.Ending{State: state, At: j.world.now, LastCheckpoint: cmp.Or(j.checkpoints.Latest, &flink.Checkpoint{}).ID}
		// Text, numbers and times can always be encoded.
		entry, _ := json.Marshal(end)
		j.Cluster.volume.files[canonical(archive)+"/"+j.ID] = string(entry)
	}
	retention := j.program.retention
	if state == flink.Finished || retention == NoRetention || (state == flink.Canceled && retention == DeleteOnCancellation) {
		j.discardLastCheckpoint()
	}
	j.world.after(endedJobMemory, func() {
		j.jobManager.jobs, j.jobManager.forgotten = without(j.jobManager.jobs, j), append(j.jobManager.forgotten, j.ID)
	})
	j.world.emit(JobEnded, j.Cluster, j)
	j.Cluster.settle()
}

// storeResult takes a moment. If the leader dies in it, the next one runs the job again.
func (j *Job) storeResult() {
	slots, leader := j.slots, j.jobManager
	j.slotsUntilStored = slots
	for _, host := range slots {
		host.used++
	}
	j.world.after(resultDelay, func() {
		if !leader.dead {
			j.Cluster.unfinished = without(j.Cluster.unfinished, j)
			if j.Cluster.config.Settings["job-result-store.delete-on-commit"] == "false" {
				j.Cluster.results = append(j.Cluster.results, j.ID)
			}
		}
		for _, host := range slots {
			host.used--
		}
		j.slotsUntilStored = nil
		j.Cluster.settle()
	})
}

func (j *Job) endTasks() {
	for _, host := range j.slots {
		// One that has missed the heartbeat has ended its tasks by itself.
		if host.cutOff && !host.dead && j.writing && !j.jobManager.dead && host.jobManager != nil {
			host.strays = append(host.strays, j)
			j.strays++
		} else {
			host.used--
		}
	}
	j.slots, j.running = nil, false
	j.attempt++
	j.stopWriting()
}

func (j *Job) stopWriting() {
	if j.writing {
		j.world.flow()
		j.records += int64(j.world.now.Sub(j.writingSince) / recordInterval)
		j.writing = false
		j.world.emit(TasksEnded, j.Cluster, j)
	}
}

// recoverOn hands the job to a new leader, whose statistics begin afresh.
func (j *Job) recoverOn(leader *JobManager) {
	j.endTasks()
	j.jobManager, leader.jobs = leader, append(leader.jobs, j)
	j.stopping, j.saving, j.checkpoints, j.failures = "", nil, flink.Checkpoints{}, flink.Failures{}
	j.cachedCheckpoints, j.cachedFailures = cached[flink.Checkpoints]{}, cached[flink.Failures]{}
	j.schedule()
}
