package preflight

import (
	"cmp"
	"fmt"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// storageVerdict has no field set if nothing speaks against a savepoint.
type storageVerdict struct {
	// futile says why no savepoint of the old job would reach the new cluster.
	futile string
	// unreadable says why the new cluster may see no state of the old job at all.
	unreadable string
}

// checkStorage has the old cluster leave a marker where its savepoint will go, and the new one look for it. It reports whether the verdict is known.
func (s Steps) checkStorage() (storageVerdict, bool) {
	old := s.Predecessor()
	switch {
	case s.Spec.Preflight == v1beta1.PreflightNone || s.Spec.SavepointDisabled || old.StopDirectory == "":
		return storageVerdict{}, true
	case s.AwaitsFirstPoll(old):
		return storageVerdict{}, false
	case !s.ClusterOf(old).Answers():
		return s.checkCheckpoints()
	}
	switch mark, done := s.markStopDirectory(); {
	case !done:
		return storageVerdict{}, false
	case mark.Denied():
		// On an object store the attempt would fail the job's tasks, and end a job that takes no checkpoints.
		return storageVerdict{futile: fmt.Sprintf("The old cluster cannot write its savepoint to %s: %s", old.StopDirectory, mark.Err)}, true
	case !mark.Succeeded():
		return s.checkCheckpoints()
	}
	found, answered := s.Ask(s.PreflightCluster(), "find the mark in "+old.StopDirectory+" for "+s.Next().JobID, flink.FindMark{Directory: old.StopDirectory})
	if !answered || found.Result.Marked {
		return storageVerdict{}, answered
	}
	return storageVerdict{futile: fmt.Sprintf("The new cluster cannot read %s, where the savepoint would go: %s",
		old.StopDirectory, found.CauseOr("it does not see what the old cluster writes there"))}, true
}

// checkCheckpoints looks for the old job's checkpoints where no marker could be left. A savepoint may succeed all the same.
func (s Steps) checkCheckpoints() (storageVerdict, bool) {
	old := s.Predecessor()
	if old.LastCheckpoint == nil || old.LastCheckpoint.Path == "" {
		return storageVerdict{}, true
	}
	look, answered := s.Ask(s.PreflightCluster(), "read for "+s.Next().JobID, flink.Look{Directories: []string{old.CheckpointDirectory}})
	if !answered || look.Result.Newest != nil {
		return storageVerdict{}, answered
	}
	if look.Err == nil && !s.PolledAfter(old, look.EndedAt) && !s.Expired(look.EndedAt, model.StorageLimit) {
		// The job may just have ended, and deleted them.
		return storageVerdict{}, false
	}
	if look.Err == nil && old.Fence == nil && !s.JobView(old).MissingSince.IsZero() {
		// So may one that a new leader does not list. It soon returns, or counts as lost.
		return storageVerdict{}, false
	}
	return storageVerdict{unreadable: fmt.Sprintf("The new cluster cannot read the checkpoints in %s: %s. Give it the old cluster's volumes and credentials",
		old.CheckpointDirectory, look.CauseOr("it sees none there"))}, true
}

// markStopDirectory has the old cluster write its marker. If that is denied and no checkpoint can stand in for the savepoint,
// the new cluster's directory is tried, since this update may be the one that corrects it.
func (s Steps) markStopDirectory() (flink.Outcome, bool) {
	old, next := s.Predecessor(), s.Next()
	mark := func(directory string) (flink.Outcome, bool) {
		return s.TryStorage(old.Cluster, "mark "+directory+" for "+next.JobID, flink.Mark{Directory: directory, Keep: true})
	}
	own, done := mark(old.StopDirectory)
	other := s.StopDirectory(s.SettingsOf(next), old)
	if !own.Denied() || other == "" || old.Checkpointing == v1beta1.CheckpointingRetained || old.MayHaveStopSavepoint() {
		return own, done
	}
	second, done := mark(other)
	if !second.Succeeded() {
		return own, done
	}
	old.StopDirectory = other
	return second, true
}

// DirectoryLostWithPods returns a directory of the current job's state that the next run would not see once the current cluster is gone, or nothing.
// It counts whatever spec.preflight says, since not even a rollback could read such state.
func (s Steps) DirectoryLostWithPods() string {
	old, reader := s.Current(), s.SpecOf(s.Next())
	writer := cmp.Or(s.SpecOf(old), reader)
	for _, directory := range []string{old.StopDirectory, old.CheckpointDirectory} {
		if !s.Spec.SavepointDisabled && !workload.OutlivesPods(directory, writer, reader) {
			return directory
		}
	}
	return ""
}
