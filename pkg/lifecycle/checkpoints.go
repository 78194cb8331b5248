package lifecycle

import (
	"cmp"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// How a job takes checkpoints, and what follows where it leaves none.

const (
	// defaultInterval is for a job that has somewhere to keep state, and no interval.
	defaultInterval = time.Minute
	// unwatchedAfter is how long the operator may have been down without missing a job's confirmation.
	unwatchedAfter = 30 * time.Second
)

// checkpointDefaults returns what a run's job needs in order to take checkpoints that can be recovered from.
// They go with the submission, since only the JobManager knows what the image sets.
func (p *pass) checkpointDefaults(run *v1beta1.Run) (interval bool, directory string) {
	if run.Submission != nil {
		return run.Submission.DefaultInterval, run.Submission.DefaultDirectory
	}
	settings, overview, last := p.settingsOf(run), p.cluster(run).Flink.Overview, p.predecessor()
	// Checkpoints may be what the update failed for.
	goesBack := p.status.Handover.Cause == v1beta1.CauseRollback && last != nil && last.Checkpointing == v1beta1.CheckpointingOff
	if goesBack || (overview != nil && flink.OlderThan(overview.Version, flink.OldestVersion)) {
		return false, ""
	}
	// A savepoint directory that refuses the pointer would fail each checkpoint too.
	if settings.CheckpointDirectory == "" && p.root().Lineage.Error == "" {
		directory = below(cmp.Or(p.savepointDirectory(run), settings.SavepointDirectory), "checkpoints")
	}
	return !settings.HasInterval && !p.written.SavepointDisabled && cmp.Or(settings.CheckpointDirectory, directory) != "", directory
}

// checkpointDirectoryOf is where a run's job that has not been submitted yet will have its checkpoints.
func (p *pass) checkpointDirectoryOf(run *v1beta1.Run) string {
	_, given := p.checkpointDefaults(run)
	return below(cmp.Or(cmp.Or(run.Plan, &v1beta1.Plan{}).Directory, p.settingsOf(run).CheckpointDirectory, given), run.JobID)
}

// planned reports whether the next run's program has been asked how it takes checkpoints. Its job may be lost before Flink has told that.
func (p *pass) planned() bool {
	next := p.status.Next
	if next.Plan != nil || p.spec.Preflight != v1beta1.PreflightFull {
		return true
	}
	// A main() that ends its JobManager never answers. The submission will tell of that.
	key := "plan " + next.JobID
	outcome := p.cluster(next).Flink.Calls[key]
	if outcome.Attempts < markAttempts && !succeeded(outcome) && !isRefusal(outcome.Err) {
		p.call(next.Cluster, key, flink.Check{Program: p.programToCheck(next)})
		return p.wait(v1beta1.ReasonRunningPreflight, "Checking on cluster %s where job %s keeps its checkpoints", next.Cluster, next.JobID)
	}
	assumed := p.successor(p.checkpointDirectoryOf(next))
	next.Plan, next.Changelog = &outcome.Result.Verdict.Plan, next.Changelog || outcome.Result.Verdict.Changelog
	// A rescale in place announces its job before it can ask.
	next.Announced = next.Announced && assumed == p.successor(p.checkpointDirectoryOf(next))
	return true
}

// programToCheck leaves the default directory out, which the plan would report as the job's own.
func (p *pass) programToCheck(run *v1beta1.Run) flink.Program {
	program := p.programOf(run)
	program.CheckpointDirectory = ""
	return program
}

// checkpointingOf goes by what was expected of a job until Flink has told.
func checkpointingOf(run *v1beta1.Run) v1beta1.Checkpointing {
	return cmp.Or(run.Checkpointing, run.Submission.Checkpointing)
}

// checkpointingUntold reports whether neither pre-flight nor Flink has told what a job's code does about checkpoints.
func checkpointingUntold(run *v1beta1.Run) bool {
	return run.Checkpointing == "" && (run.Plan == nil || run.Plan.Checkpointing == "")
}

// planShownBy returns what a job's retained checkpoints say of another job of its revision, or nil.
func planShownBy(run *v1beta1.Run) *v1beta1.Plan {
	directory, isOwn := strings.CutSuffix(run.CheckpointDirectory, "/"+run.JobID)
	if run.Checkpointing != v1beta1.CheckpointingRetained || run.LastCheckpoint == nil || !isOwn || run.Adopted != nil || run.Submission.DefaultDirectory != "" {
		return nil
	}
	return &v1beta1.Plan{Checkpointing: run.Checkpointing, Directory: directory}
}

func hasStateDirectory(run *v1beta1.Run) bool {
	return run.CheckpointDirectory != "" || run.StopDirectory != ""
}

// mayRunAgain reports whether a job that has left no state may be started as it was before.
func (p *pass) mayRunAgain(run *v1beta1.Run) bool {
	return run.Batch || !hasStateDirectory(run) || p.givesStateUp()
}

func (p *pass) givesStateUp() bool {
	return !p.invalid && (p.written.SavepointDisabled || p.written.FallbackWithoutState)
}

// mayHaveDeletedCheckpoint reports whether a job's end may have taken a checkpoint with it that nobody saw.
func mayHaveDeletedCheckpoint(run *v1beta1.Run) bool {
	fence := cmp.Or(run.Fence, &v1beta1.Fence{})
	// With high availability, Flink keeps the checkpoint of a job that has not ended.
	spared := fence.Halted || (run.Submission.HighAvailability && fence.JobState == "")
	return checkpointingOf(run) == v1beta1.CheckpointingNotRetained && !fence.NoCheckpoint && !spared
}

// mayHaveGoneOn reports whether a job that was never confirmed, and has left nothing, may have got further than its restore point.
func (p *pass) mayHaveGoneOn(run *v1beta1.Run) bool {
	ranUnseen := run.Unwatched && (checkpointingOf(run) == v1beta1.CheckpointingOff || checkpointingUntold(run))
	return (mayHaveDeletedCheckpoint(run) || ranUnseen) && !p.mayRunAgain(run)
}

// finishedWithState is true of a job that had restored state, and has run out of input. Its successor does not start empty unasked.
func (p *pass) finishedWithState(run *v1beta1.Run) bool {
	return run.FinalState != nil && run.FinalState.Source == v1beta1.SourceJobCompleted && run.RestorePoint.Path != "" && !run.Batch
}

// newestSavepoint is for people to choose: it may have committed nothing, or be far behind. It may be empty.
func (p *pass) newestSavepoint(run *v1beta1.Run) string {
	if history := p.root().Savepoints; len(history) > 0 && refersTo(history[0].Path, p.stopDirectoryName(run)) {
		return history[0].Path
	}
	return run.RestorePoint.Path
}

// noteUnwatched is for a job that may have counted for long while the operator was down. One that Flink shows to have failed at once, or never to have started, has not.
func (p *pass) noteUnwatched(run *v1beta1.Run) {
	view := p.jobView(run)
	if fence := run.Fence; fence != nil && fence.RemovingCluster && fence.JobState == "" && p.policy.Started.After(fence.Since.Time) && p.cluster(run).deployed() {
		// A job that had not started when its removal was decided has had time since.
		fence.NoCheckpoint = false
	}
	switch job := view.Job; {
	case run == p.status.Current:
	case job != nil && job.State.Terminal() && job.ChangedAt.Sub(job.StartedAt) < unwatchedAfter,
		job != nil && !job.State.Terminal() && view.Failures != nil && view.Failures.Count > 0,
		job == nil && !run.Seen && view.Answers() && p.sameJobManager(run) && p.now.Sub(run.Submission.At.Time) < resubmitLimit,
		isRefusal(p.cluster(run).Flink.Calls[submitKey(run)].Err):
		run.Unwatched = false
	case run.Fence == nil && p.policy.Started.Sub(run.Submission.At.Time) > unwatchedAfter:
		run.Unwatched = true
	// The operator may have died between its decision to end the job and the request.
	case run.Fence != nil && !run.IsFenced() && p.policy.Started.Sub(run.Fence.Since.Time) > unwatchedAfter:
		ranOn := job != nil && job.Tasks > 0 && (job.AllTasksRun() || job.ChangedAt.Sub(run.Fence.Since.Time) > unwatchedAfter)
		run.Unwatched = run.Unwatched || ranOn || (run.Seen && !run.Fence.RemovingCluster && !p.sameJobManager(run))
	}
}
