package flinktest

import (
	"fmt"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	snapshotDuration = 100 * time.Millisecond
	snapshotSize     = 1 << 20
	// Flink's defaults.
	snapshotTimeout  = 10 * time.Minute
	stopResultMemory = 5 * time.Minute
)

const failedSnapshot = "IOException: asked to fail the snapshot"

type trigger struct{ jobID, triggerID string }

// snapshot calls done when the tasks have written their state, or with the cause. It is not called if they end first.
func (j *Job) snapshot(done func(cause string)) {
	duration := snapshotDuration + j.Cluster.faults.SnapshotDelay
	j.after(min(duration, snapshotTimeout), func() {
		switch {
		case j.state != flink.Running || j.lostHost():
		case duration > snapshotTimeout:
			done("CheckpointException: Checkpoint expired before completing.")
		case j.Cluster.faults.FailSnapshot:
			done(failedSnapshot)
		default:
			done("")
		}
	})
}

// commit completes a snapshot. One with no path lives in the JobManager's memory.
func (j *Job) commit(path string, savepoint bool) *Snapshot {
	j.lastID++
	j.checkpoints.Completed++
	j.committed = &Snapshot{Checkpoint: flink.Checkpoint{ID: j.lastID, Path: path, At: j.world.now, Savepoint: savepoint, Size: snapshotSize}, Job: j, Records: j.Records()}
	if j.Program.BorrowState && j.Restored != nil && !savepoint {
		j.committed.Borrowed = j.Restored
	}
	if path != "" {
		j.Cluster.volume.snapshots = append(j.Cluster.volume.snapshots, j.committed)
	}
	j.world.emit(StateCommitted, j.Cluster, j)
	return j.committed
}

func (j *Job) checkpointPeriodically() {
	if interval := j.program.checkpointInterval; interval > 0 {
		j.after(max(interval-snapshotDuration, 0), func() { j.takeCheckpoint(j.checkpointPeriodically) })
	}
}

// takeCheckpoint calls next if it succeeds. No failure is tolerated, as by default in Flink.
func (j *Job) takeCheckpoint(next func()) {
	j.snapshot(func(cause string) {
		if attempt := j.attempt; j.stopping == "" && j.endCheckpoint(cause) == "" && j.attempt == attempt {
			next()
		}
	})
}

// endCheckpoint takes the cause for which the tasks could not write their state, if any, and returns why the checkpoint has failed.
func (j *Job) endCheckpoint(cause string) string {
	if path := j.nextCheckpointPath(); cause == "" && path != "" {
		cause = j.Cluster.inaccessible(path)
	}
	if j.Restored != nil && j.checkpoint == nil && j.Cluster.reported.Backend.Changelog && !j.Program.BorrowState {
		cause = "IllegalStateException: Configured state backend does not support enforcing a full snapshot."
	}
	if cause != "" {
		j.checkpoints.Failed++
		j.fail(cause)
		return cause
	}
	if j.commitCheckpoint(); j.canRescale() {
		j.rescale()
	}
	return ""
}

func (j *Job) nextCheckpointPath() string {
	directory := j.program.checkpointDirectory
	if directory == "" {
		return ""
	}
	return canonical(fmt.Sprintf("%s/%s/chk-%d", canonical(directory), j.ID, j.lastID+1))
}

func (j *Job) commitCheckpoint() {
	checkpoint := j.commit(j.nextCheckpointPath(), false)
	j.discardCheckpoint()
	j.checkpoint, j.checkpoints.Latest = checkpoint, new(checkpoint.Checkpoint)
	j.checkpoints.Latest.Duration = snapshotDuration + j.Cluster.faults.SnapshotDelay
}

func (j *Job) discardCheckpoint() {
	j.Cluster.volume.snapshots = without(j.Cluster.volume.snapshots, j.checkpoint)
}

func (j *Job) discardLastCheckpoint() {
	if slices.Contains(j.Cluster.volume.snapshots, j.checkpoint) {
		j.discardCheckpoint()
		j.world.announce(Event{Kind: CheckpointDiscarded, Cluster: j.Cluster, Job: j, Snapshot: j.checkpoint})
	}
}

// stop returns the cause if the stop cannot even begin. A stop during another fails both, and the tasks.
func (j *Job) stop(triggerID, directory string) (cause string) {
	return j.endWithSavepoint(triggerID, directory, func(savepoint *flink.Checkpoint) {
		j.checkpoints.Stop = savepoint
		j.finishStop(savepoint.Path)
	})
}

// cancelWithSavepoint leaves a savepoint that the statistics do not tell from any other.
func (j *Job) cancelWithSavepoint(triggerID, directory string) (cause string) {
	return j.endWithSavepoint(triggerID, directory, func(savepoint *flink.Checkpoint) {
		j.resolveStop(flink.StopStatus{State: flink.StopCompleted, Path: savepoint.Path})
		j.cancel()
	})
}

func (j *Job) endWithSavepoint(triggerID, directory string, end func(savepoint *flink.Checkpoint)) (cause string) {
	switch {
	case j.stopping != "":
		cause = "CheckpointException: Checkpoint Coordinator is suspending."
		j.fail(cause)
		return cause
	case j.state != flink.Running || !j.running:
		return "CheckpointException: Not all required tasks are currently running."
	}
	// An object store has no directory to create beforehand, so it refuses only when the tasks write.
	if cause := j.Cluster.inaccessible(directory); cause != "" && !objectScheme.MatchString(directory) {
		return cause
	}
	j.stopping = triggerID
	j.snapshot(func(cause string) {
		if cause == "" {
			cause = j.Cluster.inaccessible(directory)
		}
		if cause != "" {
			j.checkpoints.Failed++
			j.fail(cause)
			return
		}
		j.checkpoints.Savepoint = new(j.commit(j.savepointPath(directory), true).Checkpoint)
		end(j.checkpoints.Savepoint)
	})
	return ""
}

func (j *Job) savepointPath(directory string) string {
	return fmt.Sprintf("%s/savepoint-%.6s-%012x", canonical(directory), j.ID, j.world.now.UnixMilli())
}

// savepoint commits nothing, and leaves the job running. It returns the cause if it cannot even begin.
func (j *Job) savepoint(triggerID, directory string) (cause string) {
	if j.state != flink.Running || !j.running || j.stopping != "" {
		return "CheckpointException: Not all required tasks are currently running."
	}
	if cause := j.Cluster.inaccessible(directory); cause != "" && !objectScheme.MatchString(directory) {
		return cause
	}
	j.saving = append(j.saving, triggerID)
	j.snapshot(func(cause string) {
		if cause == "" {
			cause = j.Cluster.inaccessible(directory)
		}
		if cause != "" {
			j.checkpoints.Failed++
			j.fail(cause)
			return
		}
		j.lastID++
		j.checkpoints.Completed++
		taken := flink.Checkpoint{ID: j.lastID, Path: j.savepointPath(directory), At: j.world.now, Savepoint: true, Size: snapshotSize}
		snapshot := &Snapshot{Checkpoint: taken, Job: j, Records: j.Records()}
		j.Cluster.volume.snapshots = append(j.Cluster.volume.snapshots, snapshot)
		j.world.announce(Event{Kind: SavepointTaken, Cluster: j.Cluster, Job: j, Snapshot: snapshot})
		j.checkpoints.Savepoint, j.checkpoints.Stop, j.saving = &taken, nil, without(j.saving, triggerID)
		j.jobManager.resolve(trigger{j.ID, triggerID}, flink.StopStatus{State: flink.StopCompleted, Path: taken.Path})
	})
	return ""
}

func (j *Job) finishStop(path string) {
	const cause = "IOException: asked to fail the commit"
	switch j.Cluster.faults.AfterSavepoint {
	case JobFails:
		j.noteFailure(cause)
		j.failStop(cause)
		j.end(flink.Failed)
	case JobRestarts:
		j.fail(cause)
	case JobFinishes:
		j.failStop("TimeoutException: the stop was not confirmed in time")
		j.end(flink.Finished)
	case JobManagerDies:
		j.jobManager.die()
	default:
		j.resolveStop(flink.StopStatus{State: flink.StopCompleted, Path: path})
		j.end(flink.Finished)
	}
}

func (j *Job) failStop(cause string) {
	failed := flink.StopStatus{State: flink.StopFailed, Cause: cause}
	j.resolveStop(failed)
	for _, triggerID := range j.saving {
		j.jobManager.resolve(trigger{j.ID, triggerID}, failed)
	}
	j.saving = nil
}

func (j *Job) resolveStop(status flink.StopStatus) {
	if j.stopping != "" {
		j.jobManager.resolve(trigger{j.ID, j.stopping}, status)
		j.stopping = ""
	}
}

func (m *JobManager) resolve(key trigger, status flink.StopStatus) {
	m.stops[key] = status
	m.cluster.world.after(stopResultMemory, func() { delete(m.stops, key) })
}
