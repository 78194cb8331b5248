package lifecycle

import (
	"hash/crc32"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// retryPause is doubled for each run that fails after the quick retries.
const retryPause = 10 * time.Second

// mostLossesOfANewGuest bounds how often a job that has never run can restart its neighbours on a shared cluster.
const mostLossesOfANewGuest = model.QuickRetries + 3

// staggerOf parts the guests that have lost a JobManager together, so that only the one which ends it goes on failing.
func staggerOf(run *v1beta1.Run) time.Duration {
	if run.Host == nil {
		return 0
	}
	return time.Duration(crc32.ChecksumIEEE([]byte(run.JobID))%60) * time.Second
}

// giveUpOrStall handles a fault that may heal by itself.
func (m *machine) giveUpOrStall(failure v1beta1.Failure) {
	if m.CanGoBack() {
		m.giveUp(failure)
	} else {
		m.stall(failure)
	}
}

// giveUp handles a fault that only another spec can end. The revision that last ran is never given up.
func (m *machine) giveUp(failure v1beta1.Failure) {
	switch next := m.Next(); {
	case next.Submission != nil && m.hasUntriedRemedy(next) && m.Handover().FailedRuns < model.QuickRetries:
		m.retry(failure)
	case m.LeavingNode():
		m.Drain.Refuse(failure.Message)
		m.moveTo(m.desired.Revision())
	case m.Renewing():
		m.Certificate.RefuseRenewal(failure.Message)
		m.moveTo(m.desired.Revision())
	case m.Moving():
		m.desired.RefuseMove(failure)
		m.moveTo(m.desired.Revision())
	case m.Current() == nil || m.CanGoBack():
		if next.Revision == m.Review.Hash && !m.SpecInvalid() && (m.desired.Held() || m.desired.IsWanted(next)) {
			if event := phaseNamed(m.Phase()).giveUpEvent; event != "" {
				m.Warn(event, "%s", failure.Message)
			}
			m.desired.Refuse(failure.Reason, failure.Message)
		}
		m.moveTo(m.desired.Revision())
	case next.Submission != nil:
		m.retry(failure)
	default:
		m.stall(failure)
	}
}

// hasUntriedRemedy reports whether an option that may end a job's failures was edited after its submission.
func (m *machine) hasUntriedRemedy(next *v1beta1.Run) bool {
	return (m.Spec.AllowNonRestoredState && !next.Submission.AllowNonRestoredState) || m.Scaling.HasUntriedSizes()
}

func (m *machine) stall(failure v1beta1.Failure) {
	m.apply(model.Stall(failure.Reason, "%s", failure.Message))
}

// retry replaces the next run, which has failed, by another of the same revision.
func (m *machine) retry(failure v1beta1.Failure) {
	progress, failed := m.Handover(), m.Next()
	if progress.FailedRuns >= model.QuickRetries && m.CanGoBack() {
		m.giveUp(failure)
		return
	}
	if failed.Host != nil && m.Current() == nil && failure.Reason == v1beta1.ReasonJobLost && progress.FailedRuns >= mostLossesOfANewGuest {
		failure.Message += ". That has happened at each attempt, so the job's main() may be what ends the JobManager"
		m.giveUp(failure)
		return
	}
	progress.FailedRuns++
	progress.LastFailure = &failure
	if beyond := progress.FailedRuns - model.QuickRetries; beyond > 0 {
		progress.RetryAt = model.StoredTime(m.Now.Add(model.Doubled(retryPause, beyond, m.Policy.MaxErrDuration) + staggerOf(failed)))
	} else if failed.Host != nil && failed.Host.CheckedBy != "" {
		progress.RetryAt = model.StoredTime(m.Now.Add(staggerOf(failed)))
	}
	event := "JobSubmissionFailed"
	if progress.Cause == v1beta1.CauseRollback {
		event = "RollbackFailed"
	}
	where := " on a new cluster"
	if failed.Host != nil {
		where = ""
	}
	m.Warn(event, "%s. Trying again%s", failure.Message, where)
	m.dropNext()
	m.beginRun(failed.Revision, failed.Rewind)
	m.Next().Changelog = failed.Changelog
}
