package job

import (
	"cmp"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// unwatchedAfter is how long the operator may have been down, or a JobManager silent, without missing a job's confirmation.
const unwatchedAfter = 30 * time.Second

// Learn copies into a run what a recovery will need once the JobManager is no longer there to ask.
func (s Steps) Learn(run *v1beta1.Run) {
	view := s.JobView(run)
	if view.Job == nil {
		return
	}
	if !run.Seen {
		run.Seen = true
		s.Note("JobSubmitted", "Job %s was submitted to %s, %s", run.JobID, run.Place(), run.RestorePoint.Describe())
	}
	if config := view.CheckpointConfig; config != nil {
		run.Checkpointing, run.Batch = checkpointingIn(config), run.Batch || config.Batch
		run.Changelog, run.NativeOnly = config.Backend.Changelog, config.Backend.NativeOnly()
	}
	if run.LastCheckpoint == nil && run != s.Current() && run.Adopted == nil && view.Checkpoints != nil {
		run.WrongState = cmp.Or(run.WrongState, wrongState(run, view.Checkpoints))
	}
	latest := latestCheckpoint(run, view.Checkpoints)
	if latest == nil {
		// A confirmed job with no checkpoint may have been taking none, and then the count proves nothing.
		countable := run != s.Current() || run.Checkpointing != ""
		if run.Fence != nil && run.LastCheckpoint == nil && countable && s.AwaitsCheckpointCount(run) {
			// Statistics take some seconds to be final, and Flink may have forgotten the job by the operator's next look.
			neverBegan := view.Job.Tasks == 0 && s.SubmissionRefused(run)
			run.Fence.NoCheckpoint = neverBegan || (view.Checkpoints != nil && s.StatisticsFinal(run))
		}
		return
	}
	if run.LastCheckpoint == nil || latest.ID > run.LastCheckpoint.CheckpointID {
		run.LastCheckpoint = model.RestorePointOf(latest)
	}
	// A job's code can choose another directory than its cluster's.
	if at := strings.LastIndex(latest.Path, "/chk-"); at > 0 {
		run.CheckpointDirectory = latest.Path[:at]
	}
}

func checkpointingIn(config *flink.CheckpointConfig) v1beta1.Checkpointing {
	switch {
	case !config.Periodic:
		return v1beta1.CheckpointingOff
	case config.Retained:
		return v1beta1.CheckpointingRetained
	}
	return v1beta1.CheckpointingNotRetained
}

// latestCheckpoint allows for a new leader, which counts from zero and shows an earlier checkpoint only as what it has restored.
func latestCheckpoint(run *v1beta1.Run, statistics *flink.Checkpoints) *flink.Checkpoint {
	if statistics == nil {
		return nil
	}
	if restored := statistics.Restored; statistics.Latest == nil && restored != nil && strings.Contains(restored.Path, "/"+run.JobID+"/chk-") {
		return &flink.Checkpoint{ID: restored.ID, Path: restored.Path}
	}
	return statistics.Latest
}

// NoteUnwatched marks an unconfirmed job that may have run for long while the operator was down, or could not reach it.
// It clears the mark if Flink shows that the job failed at once, or never started.
func (s Steps) NoteUnwatched(run *v1beta1.Run) {
	view, started := s.JobView(run), s.Policy.Started
	if fence := run.Fence; fence != nil && fence.RemovingCluster && fence.JobState == "" {
		// A job that had not started when its removal was decided may have started since.
		mayHaveStarted := (started.After(fence.Since.Time) && s.ClusterOf(run).Deployed()) || (view.Job != nil && view.Job.AllTasksRun())
		fence.NoCheckpoint = fence.NoCheckpoint && !mayHaveStarted
	}
	switch job := view.Job; {
	case run == s.Current():
	case job != nil && job.State.Terminal() && job.ChangedAt.Sub(job.StartedAt) < unwatchedAfter,
		job != nil && !job.State.Terminal() && view.HasFailed(),
		job == nil && !run.Seen && view.Answers() && s.SameJobManager(run) && s.Now.Sub(run.Submission.At.Time) < s.resubmitLimit(run),
		s.SubmissionRefused(run):
		run.Unwatched = false
	case run.Fence == nil && started.Sub(submittedAt(run, job)) > unwatchedAfter, s.mayRunOutOfReach(run):
		run.Unwatched = true
	// The operator may have died between its decision to end the job and the request.
	case run.Fence != nil && !run.IsFenced() && started.Sub(run.Fence.Since.Time) > unwatchedAfter:
		ranOn := job != nil && job.Tasks > 0 && (job.AllTasksRun() || job.ChangedAt.Sub(run.Fence.Since.Time) > unwatchedAfter)
		run.Unwatched = run.Unwatched || ranOn || (run.Seen && !run.Fence.RemovingCluster && !s.SameJobManager(run))
	}
}

// submittedAt takes the job as Flink lists it, or nil. The submission of an adopted run has the time of its adoption.
func submittedAt(run *v1beta1.Run, job *flink.Job) time.Time {
	if run.Adopted == nil || job == nil || job.StartedAt.IsZero() {
		return run.Submission.At.Time
	}
	// A job that waits for its slots has got nowhere, however long ago Lyft's operator submitted it.
	if job.State == flink.Running && job.RunningTasks+job.FinishedTasks == 0 {
		return run.Submission.At.Time
	}
	return job.StartedAt
}

// mayRunOutOfReach reports whether a job's JobManager has long been silent, or its pods have long outlasted their removal.
func (s Steps) mayRunOutOfReach(run *v1beta1.Run) bool {
	cluster := s.ClusterOf(run)
	if run.Fence == nil {
		return cluster.Flink.Error != "" && s.Reached(model.Later(run.Submission.At.Time, cluster.Flink.FailingSince).Add(unwatchedAfter))
	}
	return !run.IsFenced() && !run.Fence.NoCheckpoint && run.Fence.JobState == "" && !cluster.JobManagers.Gone() && !cluster.TaskManagers.Gone() &&
		s.Reached(run.Fence.Since.Add(model.FailoverLimit))
}

// LearnJar asks for the digest of the current job's jar, if that was not recorded. Only the JobManager that fetched the jar still has it.
func (s Steps) LearnJar() {
	run := s.Current()
	if run == nil || run.JarSHA256 != "" || run.Submission == nil || run.Fence != nil || run.Adopted != nil || !s.SameJobManager(run) || !s.ClusterOf(run).Answers() {
		return
	}
	if spec := s.SpecOf(run); spec != nil && spec.JarURI != "" {
		fetched, _ := s.Ask(run.Cluster, "digest of the jar of "+run.JobID, flink.Fetch{Jar: s.ProgramOf(run).Jar})
		run.JarSHA256 = fetched.Result.Verdict.SHA256
	}
}

// CarryOver gives a new run what is known from an earlier job of the same revision.
func (s Steps) CarryOver(run, earlier *v1beta1.Run) {
	run.JarSHA256, run.Plan = earlier.JarSHA256, earlier.Plan.DeepCopy()
	// The earlier job's retained checkpoints show what pre-flight was not asked.
	directory, isOwn := strings.CutSuffix(earlier.CheckpointDirectory, "/"+earlier.JobID)
	shown := earlier.Checkpointing == v1beta1.CheckpointingRetained && earlier.LastCheckpoint != nil && isOwn && earlier.Adopted == nil && earlier.Submission.DefaultDirectory == ""
	if shown && run.Rewind == nil && run.CheckpointingUnknown() {
		run.Plan = &v1beta1.Plan{Checkpointing: earlier.Checkpointing, Directory: directory}
	}
}
