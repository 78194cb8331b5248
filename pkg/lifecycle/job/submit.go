// Package job submits a run's job, confirms it, follows it while it runs, and finds out how it ended.
package job

import (
	"errors"
	"regexp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// Steps changes the runs and the handover, and status.lastUpdateDowntime.
type Steps struct {
	*model.Scope
	downtime **metav1.Duration
}

// New returns the steps for a version.
func New(scope *model.Scope, downtime **metav1.Duration) Steps { return Steps{scope, downtime} }

// Submit records the submission of the next run, whose restore point has been chosen, and sends it.
func (s Steps) Submit() model.Outcome {
	run := s.Next()
	checkpoints := s.CheckpointDirectoryOf(run)
	interval, directory := s.CheckpointDefaults(run)
	s.RecordJobManager(run)
	run.CheckpointDirectory, run.Submission.DefaultInterval, run.Submission.DefaultDirectory = checkpoints, interval, directory
	if plan := run.Plan; plan != nil && plan.Checkpointing != "" {
		run.Submission.Checkpointing, run.Batch = plan.Checkpointing, plan.Batch
	}
	run.Submission.BorrowsState = run.RestorePoint.Path != "" && (s.MustBorrow(run) || s.PrefersToBorrow(run))
	s.Handover().RetryAt = nil

	s.checkVersion(run)
	s.noteRestorePoint(run.RestorePoint)
	return s.send(run)
}

// RecordJobManager notes all that is needed to fence a job and to find its state, should this be the last that is heard of it.
func (s Steps) RecordJobManager(run *v1beta1.Run) {
	jobManagers, settings := s.ClusterOf(run).JobManagers, s.SettingsOf(run)
	run.Submission = &v1beta1.Submission{
		At: s.Stamp(), JobManager: jobManagers.Running, AllowNonRestoredState: s.Spec.AllowNonRestoredState,
		HighAvailability: settings.HighAvailability, HeartbeatTimeout: metav1.Duration{Duration: settings.HeartbeatTimeout},
		Checkpointing: v1beta1.CheckpointingNotRetained, ArchiveDirectory: settings.ArchiveDirectory,
	}
	switch {
	case !settings.Retains:
	case run.Adopted != nil && !settings.HasInterval:
		// Only a job that this operator submits gets a default interval.
		run.Submission.Checkpointing = v1beta1.CheckpointingOff
	default:
		run.Submission.Checkpointing = v1beta1.CheckpointingRetained
	}
	if jobManagers.Wanted == 1 {
		run.Submission.Process = settings.Process
	}
	run.SavepointDirectory = s.SavepointDirectory(run)
	run.CheckpointDirectory, run.StopDirectory = model.Below(settings.CheckpointDirectory, run.JobID), s.StopDirectory(settings, run)
}

var minorVersion = regexp.MustCompile(`\d+\.\d+`)

func (s Steps) checkVersion(run *v1beta1.Run) {
	stated, actual := s.Spec.FlinkVersion, s.ClusterOf(run).Flink.Overview.Version
	if run.Revision == s.Review.Hash && stated != "" && minorVersion.FindString(stated) != minorVersion.FindString(actual) {
		s.Warn("FlinkVersionMismatch", "spec.flinkVersion is %q, but the image holds Flink %s", flink.Shorten(stated), actual)
	}
}

func (s Steps) noteRestorePoint(point *v1beta1.RestorePoint) {
	switch old := s.Predecessor(); {
	case point.Source == v1beta1.SourceFallbackWithoutState:
		s.Warn("RestoringWithoutExternalizedCheckpoint", "No usable state was found, so the job starts with none, as spec.fallbackWithoutState asks")
	case old != nil && old.Checkpointing == v1beta1.CheckpointingOff && point.Path == old.RestorePoint.Path && point.Source == old.RestorePoint.Source && !s.DropsState():
		s.Warn("RestoringWithoutExternalizedCheckpoint", "Job %s took no checkpoints, so the new job starts where that one had started, %s", old.JobID, point.Describe())
	case point.Source == v1beta1.SourceCheckpoint:
		s.Note("RestoringExternalizedCheckpoint", "Restoring the checkpoint %s", point.Path)
	}
}

// AwaitSubmission is done once Flink has listed the next run's job. It repeats a request that got no answer.
func (s Steps) AwaitSubmission() model.Outcome {
	next := s.Next()
	switch {
	case s.Restarts(next) && s.Predecessor() == nil:
		return model.Retry(next.Ended.Reason, "%s", next.Ended.Message)
	case next.Ended != nil:
		return model.Fail(next.Ended.Reason, "%s", next.Ended.Message)
	case next.Fence != nil:
		return model.Retry(v1beta1.ReasonJobLost, "Job %s was lost before its first checkpoint", next.JobID)
	case next.Seen:
		return model.Done()
	}

	switch last, view := s.LastCall(next.Cluster, model.SubmitKey(next)), s.JobView(next); {
	case view.Answers() && !s.SameJobManager(next):
		// Package fence bounds this wait.
		return model.WaitPatiently(v1beta1.ReasonSubmittingJob, "Waiting for the new JobManager of cluster %s to show whether it has job %s", next.Cluster, next.JobID)
	// Only a poll that began after the last attempt shows what that attempt did.
	case last.InFlight || !view.Answers() || view.AskedAt.Before(last.EndedAt):
		return submitting(next)
	case last.Refused():
		next.Fence = &v1beta1.Fence{Since: s.Stamp(), NoCheckpoint: true}
		return model.FailProgram("The job", last.Err.Error())
	case last.Succeeded():
		return model.Retry(v1beta1.ReasonSubmissionFailed, "Flink accepted job %s but does not list it", next.JobID)
	case errors.Is(last.Err, flink.ErrOtherProcess):
		return model.Retry(v1beta1.ReasonJobLost, "The JobManager restarted while job %s was being submitted", next.JobID)
	case last.Attempts > s.Policy.MaxRetries || s.Now.After(next.Submission.At.Add(s.resubmitLimit(next))):
		return model.Retry(v1beta1.ReasonSubmissionFailed, "The submission of job %s got no answer", next.JobID)
	case s.SpecOf(next) == nil:
		return s.RevisionMissing()
	}
	return s.send(next)
}

// resubmitLimit is within the time for which a JobManager refuses the id of a job that has ended.
func (s Steps) resubmitLimit(run *v1beta1.Run) time.Duration {
	return s.ClusterOf(run).JobMemory() * 5 / 6
}

func (s Steps) send(run *v1beta1.Run) model.Outcome {
	s.Call(run.Cluster, model.SubmitKey(run), flink.Submit{
		JobID: run.JobID, Program: s.ProgramOf(run), RestorePath: run.RestorePoint.Path, Process: run.Submission.Process,
	})
	return submitting(run)
}

func submitting(run *v1beta1.Run) model.Outcome {
	return model.Wait(v1beta1.ReasonSubmittingJob, "Submitting job %s", run.JobID)
}
