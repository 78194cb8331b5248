package savepoints

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// Forever is the number of retries for a savepoint that is required.
const Forever = math.MaxInt32

// Stop tries to stop a job with a savepoint. It is done once the job has ended, or the retries have.
func (s Steps) Stop(run *v1beta1.Run, retries int32) model.Outcome {
	handover := s.Handover()
	if handover.Stop == nil {
		if run.Fence != nil {
			return model.Done()
		}
		if due, outcome := s.attemptDue(run, retries); !due {
			return outcome
		}
		run.Stops++
		run.UnresolvedStops++
		handover.Stop = new(s.newAttempt(run, s.NewID("stop", run.Stops), lastStopDirectory(run)))
		run.DownSince = handover.Stop.Began
		s.Note("SavepointingJob", "Stopping job %s with a savepoint in %s", run.JobID, handover.Stop.Directory)
	}
	if stop := handover.Stop; run.Fence == nil && unheardOf(s.statusOf(run, stop)) {
		s.Ask(run.Cluster, keyOf(stop), s.request(run, stop))
	}
	return model.WaitPatiently(v1beta1.ReasonTakingSavepoint, "Stopping job %s with a savepoint", run.JobID)
}

// lastStopDirectory is recorded before the request, so that the savepoint is found even if Flink forgets the result.
//
//safety:remove directory-of-each-stop
func lastStopDirectory(run *v1beta1.Run) string {
	return model.Below(run.StopDirectory, model.LastStopName(run))
}

// attemptDue reports whether to try for a savepoint now. If not, the outcome is a wait, or is done if the retries are over.
func (s Steps) attemptDue(run *v1beta1.Run, retries int32) (bool, model.Outcome) {
	switch handover := s.Handover(); {
	case handover.FailedStops > retries, handover.FailedStops > 0 && retries < Forever && s.attemptsEndanger(run):
		return false, s.awaitStatistics(run)
	case s.Paused():
		return false, model.Trouble(v1beta1.ReasonSavepointFailed, "%s. Trying again", handover.LastFailure.Message)
	case run.SavepointDirectory != s.Spec.Savepoints.Directory && !s.awaitStatistics(run).IsDone():
		// An edit of the directory applies only after that, and may be what lets the next attempt succeed.
		return false, s.awaitStatistics(run)
	//safety:remove wait-for-a-savepoint-in-progress
	case s.takesAnotherSavepoint(run):
		return false, model.WaitPatiently(v1beta1.ReasonTakingSavepoint, "Waiting for the savepoint of job %s that is in progress", run.JobID)
	case s.IsUnlisted(run):
		// An attempt could only fail, and cost the update.
		return false, model.AwaitingReport(run).Patiently()
	case run.StopDirectory == "":
		s.failAttempt(run, noDirectory, true)
		return s.attemptDue(run, retries)
	case s.isStarting(run):
		return false, model.WaitPatiently(v1beta1.ReasonTakingSavepoint, "Waiting for the tasks of job %s to start, so that it can take a savepoint", run.JobID)
	case !s.findable(run):
		return false, model.WaitPatiently(v1beta1.ReasonTakingSavepoint, "Recording the savepoint's location in storage before job %s is stopped", run.JobID)
	}
	return true, model.Done()
}

// awaitStatistics is done once Flink's cached statistics would show a savepoint that the last attempt completed before it failed.
func (s Steps) awaitStatistics(run *v1beta1.Run) model.Outcome {
	if run.Stops == run.OutlivedStops || run.UnresolvedStops > 0 || s.Handover().RetryAt == nil || !s.JobView(run).Answers() || s.StatisticsCover(run, s.lastFailedAt()) {
		return model.Done()
	}
	return model.WaitPatiently(v1beta1.ReasonLookingForState, "Finding out whether the failed stop of job %s has left a savepoint", run.JobID)
}

// lastFailedAt is when the last attempt failed. Once its phase is over, it is the start of the present one.
func (s Steps) lastFailedAt() time.Time {
	if handover := s.Handover(); handover != nil && handover.FailedStops > 0 && handover.RetryAt != nil {
		return handover.RetryAt.Add(-s.Policy.SavepointBackoff(handover.FailedStops))
	}
	return s.PhaseSince()
}

// isStarting is true, for a short while, of a job that has never failed and whose tasks do not all run yet. Flink would refuse it a savepoint.
func (s Steps) isStarting(run *v1beta1.Run) bool {
	view := s.JobView(run)
	return view.Job != nil && !view.Job.AllTasksRun() && !view.HasFailed() && !s.Expired(s.PhaseSince(), model.BlipLimit)
}

// attemptsEndanger reports whether a savepoint has failed the tasks of a job that retains no checkpoints.
// Another could use up its restarts, and Flink deletes the checkpoint of a job that has failed for good.
func (s Steps) attemptsEndanger(run *v1beta1.Run) bool {
	job := s.JobView(run).Job
	return run.ExpectedCheckpointing() == v1beta1.CheckpointingNotRetained && run.CheckpointDirectory != "" && job != nil && job.ChangedAt.After(s.PhaseSince())
}

// takesAnotherSavepoint is false of one that cannot be followed, since the JobManager is silent.
func (s Steps) takesAnotherSavepoint(run *v1beta1.Run) bool {
	pending := s.SavepointInProgress(run)
	if pending == nil {
		return false
	}
	cause, _ := s.whyNoResult(run, &pending.Stop)
	return cause != model.NoAnswer
}

// TrackStop brings what a submitted run knows of its stops up to date.
func (s Steps) TrackStop(run *v1beta1.Run) {
	if s.Stopping(run) {
		s.resolveStop(run)
	}
	s.noteOutlivedStops(run)
	s.noteHalfDoneStop(run)
	s.followDirectory(run)
}

// noteHalfDoneStop keeps what the statistics show of a failed stop's savepoint, since they go with the JobManager.
func (s Steps) noteHalfDoneStop(run *v1beta1.Run) {
	switch view := s.JobView(run); {
	case run.Stops == run.OutlivedStops, view.Job != nil && view.Job.State == flink.Finished:
		run.HalfDoneStop = false
	case run.FinalState != nil || view.Job == nil || (s.Stopping(run) && run.Fence == nil):
		// The statistics may show a stop that succeeds.
	case view.Checkpoints != nil && view.Checkpoints.Stop != nil:
		run.HalfDoneStop = view.Checkpoints.FinalSavepoint() != nil
	}
}

// followDirectory applies an edit of spec.savepoints.directory to the current run, unless an attempt or a pre-flight relies on the old one.
func (s Steps) followDirectory(run *v1beta1.Run) {
	reported, phase := s.ClusterOf(run).Flink.Settings != nil, s.Phase()
	if s.SpecInvalid() || run != s.Current() || run.SavepointDirectory == s.Spec.Savepoints.Directory || !reported || run.Fence != nil || run.MayHaveStopSavepoint() ||
		phase == v1beta1.PhaseSavepointing || phase == v1beta1.PhaseRecovering {
		return
	}
	if run.Stops > run.OutlivedStops && !s.StatisticsReadAfter(run, s.lastFailedAt()) {
		// A stop that has just failed may have left its savepoint in the old one.
		return
	}
	run.SavepointDirectory = s.Spec.Savepoints.Directory
	run.StopDirectory = s.StopDirectory(s.SettingsOf(run), run)
	if next := s.Next(); next != nil && next.Submission == nil {
		// The pointer in storage names the old directory.
		next.Announced = false
	}
}

// BorrowDirectory gives an old job that has no savepoint directory that of the new spec. The update may be the one that names a directory.
func (s Steps) BorrowDirectory() {
	old := s.Predecessor()
	if s.ClusterOf(old).Flink.Settings != nil && old.Stops == 0 && s.StopDirectory(s.SettingsOf(old), old) == "" {
		old.StopDirectory = s.StopDirectory(s.SettingsOf(s.Next()), old)
	}
}

// resolveStop ends the stop in flight once its result is known, or never will be.
func (s Steps) resolveStop(run *v1beta1.Run) {
	handover, job := s.Handover(), s.JobView(run).Job
	switch status := s.statusOf(run, handover.Stop); {
	case status.State == flink.StopCompleted:
		handover.Stop, handover.RetryAt = nil, nil
		run.FinalState = &v1beta1.RestorePoint{Path: status.Path, Source: v1beta1.SourceSavepoint, TakenAt: new(s.Stamp())}
		run.Fence = cmp.Or(run.Fence, &v1beta1.Fence{Since: s.Stamp()})
		s.NoteStop(run)
	case status.State == flink.StopFailed:
		// Flink ends a job once the savepoint of its stop has completed. After a failover, what failed is only the repeated request.
		goesOn := job != nil && (job.State == flink.Running || job.State == flink.Restarting)
		if goesOn && handover.Stop.JobManager == s.ClusterOf(run).JobManagers.Running {
			run.UnresolvedStops--
		}
		s.failAttempt(run, s.withJobFailure(run, status.Cause), false)
	case run.Fence != nil:
		if !s.AwaitsExplanation(run) {
			handover.Stop = nil
		}
	default:
		s.boundAttempt(run, handover.Stop)
	}
}

// withJobFailure adds why a job is restarting. Of a savepoint that meets a restart, Flink says only that the tasks do not run.
func (s Steps) withJobFailure(run *v1beta1.Run, cause string) string {
	view := s.JobView(run)
	if view.Job == nil || !view.HasFailed() || strings.Contains(cause, view.Failures.Cause) || (view.Job.AllTasksRun() && view.Failures.At.Before(s.PhaseSince())) {
		return cause
	}
	return strings.TrimSuffix(cause, ".") + ". The job's last failure is " + model.ExplainTaskFailure(view.Failures.Cause)
}

// noteOutlivedStops is for a job that was left running. A stop that failed may have completed its savepoint all the same, and that is then out of date.
func (s Steps) noteOutlivedStops(run *v1beta1.Run) {
	job, last := s.JobView(run).Job, run.LastCheckpoint
	if run.Fence != nil || s.Handover() != nil || job == nil || !job.AllTasksRun() {
		return
	}
	if run.Checkpointing == v1beta1.CheckpointingOff || (last != nil && last.Source == v1beta1.SourceCheckpoint && last.TakenAt != nil && last.TakenAt.After(s.PhaseSince())) {
		run.OutlivedStops = run.Stops
	}
}

// boundAttempt fails a handover's attempt that has no result and will get none.
func (s Steps) boundAttempt(run *v1beta1.Run, attempt *v1beta1.Stop) {
	if cause, hopeless := s.whyNoResult(run, attempt); cause != "" {
		s.failAttempt(run, cause, hopeless)
	}
}

func (s Steps) failAttempt(run *v1beta1.Run, cause string, hopeless bool) {
	handover := s.Handover()
	if handover.Stop, handover.Savepoint = nil, nil; run.Fence == nil {
		run.DownSince = nil
	}
	handover.FailedStops++
	if hopeless {
		handover.FailedStops = max(handover.FailedStops, s.Policy.MaxSavepointRetries+1)
	}
	handover.RetryAt = model.StoredTime(s.Now.Add(s.Policy.SavepointBackoff(handover.FailedStops)))
	handover.LastFailure = &v1beta1.Failure{Reason: v1beta1.ReasonSavepointFailed, Message: "The savepoint of job " + run.JobID + " failed: " + cause}
	s.Warn(string(v1beta1.ReasonSavepointFailed), "%s", handover.LastFailure.Message)
}
