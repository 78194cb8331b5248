package adopt

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// longestCancel is above the three minutes after which Flink kills a TaskManager whose task does not end.
const longestCancel = 5 * time.Minute

// runOf makes a run of what was found on a cluster, or returns nil if nothing was.
func (s Steps) runOf(found *finding, origin *specOrigin) *v1beta1.Run {
	if found == nil {
		return nil
	}
	cluster := s.Observed.Clusters[found.cluster]
	run := &v1beta1.Run{
		Cluster: found.cluster, Colour: cluster.Colour, JobID: found.jobID, Metadata: s.Observed.Metadata, Created: true, Seen: true,
		Adopted: &v1beta1.AdoptedRun{}, RestorePoint: &v1beta1.RestorePoint{Source: v1beta1.SourceAdopted}, Unwatched: !found.deployed && found.job == nil,
	}
	if cluster.Hash != found.cluster {
		run.Adopted.Hash = cluster.Hash
	}
	// The path is <directory>/<job id>/chk-<id>.
	directory, checkpoint, _ := strings.Cut(found.recorded.LastCheckpoint, "/chk-")
	if run.JobID == "" && checkpoint != "" {
		run.JobID = path.Base(directory)
	}
	run.JobID = cmp.Or(run.JobID, s.NewID("job of "+found.cluster, 0))
	s.findRevision(run, found, origin)
	if s.Job.RecordJobManager(run); run.CheckpointDirectory == "" && s.SpecOf(run) == nil {
		// An edit seldom moves the checkpoints, and the job's id keeps a wrong guess from finding another's.
		run.CheckpointDirectory = model.Below(model.SettingsIn(s.Spec).CheckpointDirectory, run.JobID)
	}
	if id, err := strconv.ParseInt(checkpoint, 10, 64); err == nil && path.Base(directory) == run.JobID {
		run.CheckpointDirectory = directory
		run.LastCheckpoint = &v1beta1.RestorePoint{
			Path: found.recorded.LastCheckpoint, Source: v1beta1.SourceCheckpoint, CheckpointID: id, TakenAt: found.recorded.LastCheckpointTime,
		}
	}
	if isPlaceholder(found.recorded.LastCheckpoint) {
		run.LastCheckpoint = &v1beta1.RestorePoint{Source: v1beta1.SourceCheckpoint, TakenAt: found.recorded.LastCheckpointTime}
	}
	run.RestorePoint.Path = s.restorePathOf(found, s.JobView(run))
	run.Adopted.OriginUnknown = run.RestorePoint.Path == "" && (found.deployed || s.lyft().Phase == v1beta1.PhaseDualRunning) && s.JobView(run).Checkpoints == nil
	if found.deployed && !found.active() {
		s.noteStopped(run, found)
	}
	return run
}

// noteStopped is for a deployed job that no longer runs. Lyft's operator may have been in the middle of ending it.
func (s Steps) noteStopped(run *v1beta1.Run, found *finding) {
	lyft := s.lyft()
	switch {
	case s.isRollback(found):
		// The savepoint in status is where it began, and it may have gone far since.
		run.Adopted.OriginUnknown = false
	case s.endedBySavepoint(run) && (run.Colour == "" || lyft.Phase == v1beta1.PhaseDeleting):
		// These may be left from an earlier deploy, so they are no more than places to look.
		run.Adopted.Savepoint = cmp.Or(found.savepoint.Path, lyft.SavepointPath)
		// Lyft's operator records a trigger id only after its request.
		asked := lyft.SavepointTriggerID != "" || (lyft.Phase == v1beta1.PhaseSavepointing && found.job == nil)
		run.Adopted.SavepointUnknown = run.Adopted.Savepoint == "" && asked && found.savepoint.State != flink.StopFailed
	}
	// In a deletion, its own cluster is the only one that can search for its state.
	clusterNeeded := found.job != nil && (found.job.State == flink.Finished || (found.job.State.Terminal() && s.Deleting()))
	if slices.Contains(stoppingPhases, lyft.Phase) && run.Colour == "" && !clusterNeeded {
		// The handover is completed on a new cluster, since a submission to this one may still be on its way.
		s.Job.Learn(run)
		s.Learn(run)
		run.Fence = &v1beta1.Fence{Since: s.Stamp(), RemovingCluster: true}
	}
}

// isRollback recognises a job with which Lyft's operator was rolling back, and which it has not recorded. Flink's name for the savepoint in status shows that another job took it.
func (s Steps) isRollback(found *finding) bool {
	savepoint := s.lyft().SavepointPath
	return s.lyft().Phase == v1beta1.PhaseRollingBackJob && found.job != nil && found.job.ID != s.lyft().JobStatus.JobID &&
		strings.HasPrefix(model.SnapshotName(savepoint), "savepoint-") && !model.IsSavepointOf(savepoint, found.job.ID)
}

// restorePathOf returns the path that a job was started from, or nothing.
func (s Steps) restorePathOf(found *finding, view flink.View) string {
	switch lyft, recorded := s.lyft(), found.recorded; {
	case view.Checkpoints != nil && view.Checkpoints.Restored != nil:
		return view.Checkpoints.Restored.Path
	case lyft.DeployHash == "":
		return cmp.Or(lyft.SavepointPath, s.Review.FirstRestorePath)
	case !found.deployed && lyft.Phase != v1beta1.PhaseDualRunning, s.isRollback(found):
		return lyft.SavepointPath
	// Lyft's operator never clears restorePath, so it may be an earlier job's.
	case view.Checkpoints != nil && view.Job != nil && view.Job.AllTasksRun() && s.Now.Sub(view.Job.ChangedAt) > model.StatisticsLag,
		recorded.RestoreTime.Before(recorded.StartTime), isPlaceholder(recorded.RestorePath):
		return ""
	default:
		return recorded.RestorePath
	}
}

// isPlaceholder recognises what Flink gives as the path of a checkpoint in the JobManager's memory.
func isPlaceholder(checkpoint string) bool { return strings.HasPrefix(checkpoint, "<") }

// Learn takes from an adopted job's statistics what Lyft's operator did not record.
func (s Steps) Learn(run *v1beta1.Run) {
	view := s.JobView(run)
	if run.Adopted == nil || view.Job == nil || view.Checkpoints == nil {
		return
	}
	if restored := view.Checkpoints.Restored; run.Adopted.OriginUnknown && restored != nil {
		run.RestorePoint.Path = restored.Path
	}
	run.Adopted.OriginUnknown = false
	switch savepoint := view.Checkpoints.Savepoint; {
	case savepoint == nil:
	case s.TakenByOperator(savepoint.Path, run):
		// The job went on after any that Lyft's operator took.
		run.Adopted.Savepoint = ""
	case view.Job.State == flink.Canceled && s.endedBySavepoint(run) && s.mayHaveEnded(run, view.Job, savepoint):
		run.Adopted.Savepoint = savepoint.Path
	}
}

// mayHaveEnded is false of a savepoint after which a job went on until someone cancelled it.
func (s Steps) mayHaveEnded(run *v1beta1.Run, job *flink.Job, savepoint *flink.Checkpoint) bool {
	if run.Colour != "" {
		return !savepoint.At.Add(model.ClockSkew).Before(s.App.DeletionTimestamp.Time)
	}
	// Where there are checkpoints, the newest snapshot wins anyway.
	return run.ExpectedCheckpointing() != v1beta1.CheckpointingOff || job.ChangedAt.Sub(savepoint.At) <= longestCancel
}

// endedBySavepoint reports whether Lyft's operator may have ended a job by a savepoint and a cancel. With BlueGreen it does so in a deletion only.
func (s Steps) endedBySavepoint(run *v1beta1.Run) bool {
	return run.Colour == "" || (s.Deleting() && s.Spec.DeleteMode != v1beta1.DeleteModeForceCancel)
}

// StaysDown reports whether a job that was down at its adoption still is. High availability may bring it back.
func (s Steps) StaysDown(run *v1beta1.Run) bool {
	if job := s.JobView(run).Job; run.WasDownAtAdoption() && job != nil && !job.State.Terminal() {
		run.Ended = nil
		s.Job.RecordJobManager(run)
	}
	return run.WasDownAtAdoption()
}
