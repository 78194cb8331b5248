package lifecycle

import (
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// resubmitLimit is within the hour for which a JobManager remembers a job that has ended, and refuses its id.
const resubmitLimit = 50 * time.Minute

func submitKey(run *v1beta1.Run) string { return "submit " + run.JobID }

// submit starts the next run's job, and reports whether Flink has listed it.
func (p *pass) submit() bool {
	next := p.status.Next
	if next.Submission == nil {
		if !p.clusterReady() || !p.jarFetched(next.Cluster) || !p.planned() || !p.chooseState() || p.moved || !p.announced() {
			return false
		}
		if handover := p.status.Handover; handover.FailedRuns > quickRetries && p.paused() {
			return p.stall(handover.LastFailure.Reason, "%s", handover.LastFailure.Message)
		}
		p.recordSubmission(next)
		return p.sendSubmission(next)
	}

	switch fence := next.Fence; {
	case p.restarts(next) && p.predecessor() == nil:
		return p.retry(next.Ended.Reason, "%s", next.Ended.Message)
	case next.Ended != nil:
		return p.giveUp(next.Ended.Reason, "%s", next.Ended.Message)
	case fence != nil:
		return p.retry(v1beta1.ReasonJobLost, "Job %s was lost before its first checkpoint", next.JobID)
	case next.Seen:
		return true
	}

	// Only a poll that began after the last attempt shows what that attempt did.
	outcome, view := p.cluster(next).Flink.Calls[submitKey(next)], p.jobView(next)
	if view.Answers() && !p.sameJobManager(next) {
		// lossOf bounds this.
		return p.waitPatiently(v1beta1.ReasonSubmittingJob, "Waiting for the new JobManager of cluster %s to show whether it has job %s", next.Cluster, next.JobID)
	}
	if outcome.InFlight || !view.Answers() || view.AskedAt.Before(outcome.EndedAt) {
		return p.wait(v1beta1.ReasonSubmittingJob, "Submitting job %s", next.JobID)
	}
	switch {
	case isRefusal(outcome.Err):
		next.Fence = &v1beta1.Fence{Since: p.stamp(), NoCheckpoint: true}
		return p.giveUp(v1beta1.ReasonProgramFailed, "The job cannot start: %s", explainProgram(outcome.Err.Error()))
	case succeeded(outcome):
		return p.retry(v1beta1.ReasonSubmissionFailed, "Flink accepted job %s but does not list it", next.JobID)
	case errors.Is(outcome.Err, flink.ErrOtherProcess):
		return p.retry(v1beta1.ReasonJobLost, "The JobManager restarted while job %s was being submitted", next.JobID)
	case outcome.Attempts > p.policy.MaxRetries || p.now.After(next.Submission.At.Add(resubmitLimit)):
		return p.retry(v1beta1.ReasonSubmissionFailed, "The submission of job %s got no answer", next.JobID)
	case p.specOf(next) == nil:
		return p.revisionMissing()
	}
	return p.sendSubmission(next)
}

// bind notes all that is needed to fence a job and find its state, should this be the last that is heard of it.
func (p *pass) bind(run *v1beta1.Run) {
	jobManagers, settings := p.cluster(run).JobManagers, p.settingsOf(run)
	run.Submission = &v1beta1.Submission{
		At: p.stamp(), JobManager: jobManagers.Running, AllowNonRestoredState: p.spec.AllowNonRestoredState,
		HighAvailability: settings.HighAvailability, HeartbeatTimeout: metav1.Duration{Duration: settings.HeartbeatTimeout},
		Checkpointing: v1beta1.CheckpointingNotRetained, ArchiveDirectory: settings.ArchiveDirectory,
	}
	switch {
	case !settings.Retains:
	case run.Adopted != nil && !settings.HasInterval:
		run.Submission.Checkpointing = v1beta1.CheckpointingOff
	default:
		run.Submission.Checkpointing = v1beta1.CheckpointingRetained
	}
	if jobManagers.Wanted == 1 {
		run.Submission.Process = settings.Process
	}
	run.SavepointDirectory = p.savepointDirectory(run)
	run.CheckpointDirectory, run.StopDirectory = below(settings.CheckpointDirectory, run.JobID), p.stopDirectory(settings, run)
}

func (p *pass) recordSubmission(run *v1beta1.Run) {
	if p.predecessor() == nil {
		run.InheritedNonces = p.usedNonces()
		p.mentionUnusedState(run.RestorePoint)
	}
	checkpoints := p.checkpointDirectoryOf(run)
	interval, directory := p.checkpointDefaults(run)
	p.bind(run)
	run.CheckpointDirectory, run.Submission.DefaultInterval, run.Submission.DefaultDirectory = checkpoints, interval, directory
	if plan := run.Plan; plan != nil && plan.Checkpointing != "" {
		run.Submission.Checkpointing, run.Batch = plan.Checkpointing, plan.Batch
	}
	run.Submission.BorrowsState = run.RestorePoint.Path != "" && p.mustBorrow(run)
	p.status.Handover.RetryAt = nil

	if run.Revision == p.hash {
		p.checkVersion(p.cluster(run).Flink.Overview)
	}
	switch point, old := run.RestorePoint, p.predecessor(); {
	case point.Source == v1beta1.SourceFallbackWithoutState:
		p.warn("RestoringWithoutExternalizedCheckpoint", "No usable state was found, so the job starts with none, as spec.fallbackWithoutState asks")
	case old != nil && old.Checkpointing == v1beta1.CheckpointingOff && point.Path == old.RestorePoint.Path && point.Source == old.RestorePoint.Source && !p.dropsState():
		p.warn("RestoringWithoutExternalizedCheckpoint", "Job %s took no checkpoints, so its successor starts as it did, %s", old.JobID, describe(point))
	case point.Source == v1beta1.SourceCheckpoint:
		p.note("RestoringExternalizedCheckpoint", "Restoring the checkpoint %s", point.Path)
	}
}

func (p *pass) sendSubmission(run *v1beta1.Run) bool {
	p.call(run.Cluster, submitKey(run), flink.Submit{
		JobID: run.JobID, Program: p.programOf(run), RestorePath: run.RestorePoint.Path, Process: run.Submission.Process,
	})
	return p.wait(v1beta1.ReasonSubmittingJob, "Submitting job %s", run.JobID)
}
