package model

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// stopPrefix begins the name of the directory of each attempt to stop a job.
const stopPrefix = "attempt-"

// SavepointDirectory is spec.savepoints.directory. While the spec is refused it is the last one, since the new one may be the mistake.
func (s *Scope) SavepointDirectory(run *v1beta1.Run) string {
	if s.SpecInvalid() {
		return cmp.Or(s.Predecessor(), run).SavepointDirectory
	}
	return s.Spec.Savepoints.Directory
}

// SavepointRoot is where the savepoints of a cluster with these settings go, or nothing if they name no storage.
func (s *Scope) SavepointRoot(settings *flink.Settings, run *v1beta1.Run) string {
	return cmp.Or(s.SavepointDirectory(run), settings.SavepointDirectory, settings.CheckpointDirectory)
}

// StopDirectory is the part of SavepointRoot that is for a run's job.
func (s *Scope) StopDirectory(settings *flink.Settings, run *v1beta1.Run) string {
	return Below(s.SavepointRoot(settings, run), s.StopDirectoryName(run.JobID))
}

// StopDirectoryName is the last part of StopDirectory.
func (s *Scope) StopDirectoryName(jobID string) string { return s.App.Name + "-" + jobID }

// TakenByOperator reports whether a path is that of a savepoint which this operator took of a run's job.
func (s *Scope) TakenByOperator(savepoint string, run *v1beta1.Run) bool {
	return LiesIn(savepoint, s.StopDirectoryName(run.JobID))
}

// LastStopName names the directory, in StopDirectory, of the last attempt to stop a run's job.
func LastStopName(run *v1beta1.Run) string { return fmt.Sprint(stopPrefix, run.Stops) }

// StopNumber returns which attempt to stop a job has left a savepoint, and reports whether any has.
func StopNumber(savepoint string) (int32, bool) {
	digits, isStop := strings.CutPrefix(path.Base(path.Dir(savepoint)), stopPrefix)
	number, err := strconv.ParseInt(digits, 10, 32)
	return int32(number), isStop && err == nil
}

// CheckpointDirectoryOf is where a run's job, which has not been submitted yet, will have its checkpoints.
func (s *Scope) CheckpointDirectoryOf(run *v1beta1.Run) string {
	_, given := s.CheckpointDefaults(run)
	directory := cmp.Or(s.SettingsOf(run).CheckpointDirectory, given)
	//safety:remove checkpoint-directory-in-the-code
	if run.Plan != nil {
		directory = cmp.Or(run.Plan.Directory, directory)
	}
	return Below(directory, run.JobID)
}

// Below returns the path of an entry in a directory, or nothing if there is no directory.
func Below(directory, name string) string {
	if directory == "" {
		return ""
	}
	return strings.TrimSuffix(directory, "/") + "/" + name
}

// LiesIn reports whether a path lies in a savepoint or in a job's own directory. Their names are unique, while the rest of a path has many spellings.
func LiesIn(reference, directory string) bool {
	return slices.Contains(strings.Split(reference, "/"), path.Base(directory))
}

// IsSavepointOf goes by the start of a job's id, which Flink puts into the name of its savepoints.
func IsSavepointOf(snapshot, jobID string) bool {
	return strings.HasPrefix(SnapshotName(snapshot), fmt.Sprintf("savepoint-%.6s-", jobID))
}

// SnapshotName is the last part of the directory of a savepoint or a checkpoint, however its path is spelt.
func SnapshotName(snapshot string) string {
	return path.Base(strings.TrimSuffix(path.Clean(snapshot), "/_metadata"))
}

// SameSnapshot allows for the spellings of a scheme. Only the job's id tells one chk-N from another.
func SameSnapshot(a, b string) bool {
	name := SnapshotName(a)
	parent := func(snapshot string) string {
		return SnapshotName(snapshot[:max(strings.LastIndex(snapshot, name), 0)])
	}
	return name == SnapshotName(b) && (!strings.HasPrefix(name, "chk-") || parent(a) == parent(b))
}

// RestorePointOf turns what Flink or the probe has found into what status stores.
func RestorePointOf(found *flink.Checkpoint) *v1beta1.RestorePoint {
	point := &v1beta1.RestorePoint{Path: found.Path, Source: v1beta1.SourceCheckpoint, CheckpointID: found.ID, TakenAt: StoredTime(found.At)}
	if found.Savepoint {
		point.Source = v1beta1.SourceSavepoint
	}
	return point
}
