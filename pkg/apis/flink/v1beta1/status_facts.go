package v1beta1

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// These methods answer questions that follow from a status alone.

// Runs returns the runs of the newest version, oldest first.
func (s *FlinkApplicationStatus) Runs() []*Run { return existing(s.Current, s.Abandoned, s.Next) }

// AllRuns returns the runs of both BlueGreen versions, those of the established one first.
func (s *FlinkApplicationStatus) AllRuns() []*Run {
	if older := s.Established; older != nil {
		return existing(older.Current, older.Abandoned, older.Next, s.Current, s.Abandoned, s.Next)
	}
	return s.Runs()
}

func existing(runs ...*Run) []*Run {
	return slices.DeleteFunc(runs, func(run *Run) bool { return run == nil })
}

// WrittenByLyft reports whether Lyft's operator was the last to write the status.
func (s *FlinkApplicationStatus) WrittenByLyft() bool {
	return s.Phase != PhaseNew && s.PhaseSince == nil
}

// SetAsideCurrent makes the current run the established BlueGreen version.
func (s *FlinkApplicationStatus) SetAsideCurrent(now metav1.Time) {
	s.Established, s.Current = &Version{Phase: PhaseRunning, PhaseSince: &now, Current: s.Current}, nil
}

// IsFenced reports whether the job has ended for good.
func (r *Run) IsFenced() bool { return r.Fence != nil && r.Fence.Done }

// CannotWrite reports whether the job has ended for good, and its TaskManagers have confirmed that.
func (r *Run) CannotWrite() bool { return r.IsFenced() && !r.Fence.TasksUnconfirmed }

// KeepsCluster is false once the run's cluster is to be removed.
func (r *Run) KeepsCluster() bool { return r.Fence == nil || !r.Fence.RemovingCluster }

// EndedCleanly reports whether the job was stopped with a savepoint, or has run out of input.
func (r *Run) EndedCleanly() bool {
	return r.FinalState != nil && (r.FinalState.Source == SourceSavepoint || r.FinalState.Source == SourceJobCompleted)
}

// FinishedWithState reports whether a streaming job had restored state, and has then run out of input.
func (r *Run) FinishedWithState() bool {
	return r.FinalState != nil && r.FinalState.Source == SourceJobCompleted && r.RestorePoint.Path != "" && !r.Batch
}

// ExpectedCheckpointing is what Flink has reported of a submitted job or, until then, what its settings suggest.
func (r *Run) ExpectedCheckpointing() Checkpointing {
	return cmp.Or(r.Checkpointing, r.Submission.Checkpointing)
}

// CheckpointingUnknown reports whether neither pre-flight nor Flink has shown what the job's code does about checkpoints.
func (r *Run) CheckpointingUnknown() bool {
	return r.Checkpointing == "" && (r.Plan == nil || r.Plan.Checkpointing == "")
}

// MayHaveDeletedCheckpoint reports whether the job's end may have deleted a checkpoint that nobody saw.
func (r *Run) MayHaveDeletedCheckpoint() bool {
	fence := cmp.Or(r.Fence, &Fence{})
	// With high availability, Flink keeps the checkpoint of a job that has not ended.
	spared := fence.Halted || (r.Submission.HighAvailability && fence.JobState == "")
	return r.ExpectedCheckpointing() == CheckpointingNotRetained && !fence.NoCheckpoint && !spared
}

// HasStateDirectory reports whether the job has anywhere to write checkpoints or savepoints.
func (r *Run) HasStateDirectory() bool { return r.CheckpointDirectory != "" || r.StopDirectory != "" }

// MayHaveStopSavepoint reports whether the job's newest state may be in its StopDirectory.
func (r *Run) MayHaveStopSavepoint() bool { return r.UnresolvedStops > 0 || r.HalfDoneStop }

// StateDirectories returns the directories in which the job may have left state.
func (r *Run) StateDirectories() (directories []string) {
	if r.CheckpointDirectory != "" {
		directories = append(directories, r.CheckpointDirectory)
	}
	// Savepoints may be failing because access to their directory is denied, and then a search there would fail too.
	if r.MayHaveStopSavepoint() {
		directories = append(directories, r.StopDirectory)
	}
	//safety:remove search-for-lyfts-savepoint
	if r.AdoptedSavepoint() != "" {
		directories = append(directories, r.AdoptedSavepoint())
	}
	return directories
}

// BorrowsState reports whether the job's checkpoints may go on referring to the files of its restore point.
func (r *Run) BorrowsState() bool { return r.Submission != nil && r.Submission.BorrowsState }

// RewindDirectory returns the directory of the state that the run is to be rewound to, or nothing.
func (r *Run) RewindDirectory() string {
	if r.Rewind == nil {
		return ""
	}
	return strings.TrimRight(strings.TrimSuffix(r.Rewind.Path, "/_metadata"), "/")
}

// VersionHash names the run's BlueGreen version in status, and to spec.tearDownVersionHash. The run may be nil.
func (r *Run) VersionHash() string {
	switch {
	case r == nil:
		return ""
	case r.Adopted != nil:
		return cmp.Or(r.Adopted.Hash, r.Cluster)
	}
	return r.Cluster
}

// WasDownAtAdoption is true of an adopted job that did not run. Its cluster is left as it is until the spec asks for another job.
func (r *Run) WasDownAtAdoption() bool { return r.Ended != nil && r.Fence == nil }

// OriginUnknown is true of an adopted job if nothing tells what state it started from.
func (r *Run) OriginUnknown() bool { return r.Adopted != nil && r.Adopted.OriginUnknown }

// AdoptedUnseen is true of an adopted job of which Flink has shown neither a checkpoint nor whether it takes any.
func (r *Run) AdoptedUnseen() bool {
	return r.Adopted != nil && r.LastCheckpoint == nil && r.Checkpointing == ""
}

// MayHideCheckpoints is true of an adopted job until one of its checkpoints has shown whether its code sets their directory.
func (r *Run) MayHideCheckpoints() bool {
	return r.Adopted != nil && r.LastCheckpoint == nil && r.FinalState == nil
}

// AdoptedSavepoint returns the savepoint that Lyft's operator took of the job, or nothing.
func (r *Run) AdoptedSavepoint() string {
	if r.Adopted == nil {
		return ""
	}
	return r.Adopted.Savepoint
}

// Describe completes a sentence such as "The job started".
func (p *RestorePoint) Describe() string {
	if p.Path == "" {
		return fmt.Sprintf("with no state (%s)", p.Source)
	}
	return fmt.Sprintf("from %s (%s)", p.Path, p.Source)
}

// IsInherited reports whether it is the state of an earlier application of the same name.
func (p *RestorePoint) IsInherited() bool {
	return p.Path != "" && (p.Source == SourceNamesake || p.Source == SourceStorage)
}

// JobSavepoints returns, by job id, the savepoints with which a deletion has stopped a session cluster's jobs. The handover may be nil.
func (h *Handover) JobSavepoints() (paths map[string]string) {
	for _, stop := range cmp.Or(h, &Handover{}).JobStops {
		if stop.Path == "" {
			continue
		}
		if paths == nil {
			paths = map[string]string{}
		}
		paths[stop.JobID] = stop.Path
	}
	return paths
}
