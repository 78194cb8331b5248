package model

import (
	"cmp"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// ClusterOf returns what is observed of a run's cluster.
func (s *Scope) ClusterOf(run *v1beta1.Run) Cluster { return s.Observed.Clusters[run.Cluster] }

// Predecessor is the run whose state the next one gets, or nil on a first deploy.
func (s *Scope) Predecessor() *v1beta1.Run {
	if s.Forking() {
		return s.Established().Current
	}
	return s.Current()
}

// NewestSubmitted returns the last run of this version that was given a job, or nil.
func (s *Scope) NewestSubmitted() (newest *v1beta1.Run) {
	for _, run := range s.Runs() {
		if run.Submission != nil {
			newest = run
		}
	}
	return newest
}

// ShownRun is the run that status.clusterStatus, status.jobStatus and the application's Service are about, or nil.
func (s *Scope) ShownRun() *v1beta1.Run {
	if next := s.Next(); next != nil && (next.Submission != nil || s.Current() == nil) {
		return next
	}
	return s.Current()
}

// IsSession reports whether the newest run is that of a session cluster.
func (s *Scope) IsSession() bool {
	run := cmp.Or(s.Next(), s.Current())
	return run != nil && run.Session
}

// CanGoBack reports whether giving up the next run leads to another revision, to other state, or to the cluster before a move.
func (s *Scope) CanGoBack() bool {
	old := s.Predecessor()
	return old != nil && (old.Revision != s.Next().Revision || s.Next().Rewind != nil || s.Moving())
}

// SharesCluster reports whether the next run is to start on the current run's cluster.
func (s *Scope) SharesCluster() bool {
	current, next := s.Current(), s.Next()
	return current != nil && next != nil && current.Cluster == next.Cluster
}

// ChecksOnOldCluster reports whether the next run has no cluster of its own while the old job runs.
func (s *Scope) ChecksOnOldCluster() bool { return !s.Next().Created || s.SharesCluster() }

// PreflightCluster is the cluster that runs the checks before the old job is stopped.
func (s *Scope) PreflightCluster() string {
	if s.ChecksOnOldCluster() {
		return s.Current().Cluster
	}
	return s.Next().Cluster
}

// BeingRemoved reports whether a cluster is to go. Two runs may share it, and either can decide that.
func (s *Scope) BeingRemoved(cluster string) bool {
	return slices.ContainsFunc(s.Runs(), func(run *v1beta1.Run) bool { return run.Cluster == cluster && !run.KeepsCluster() })
}

// InUse reports whether some run needs a cluster.
func (s *Scope) InUse(cluster string) bool {
	return slices.ContainsFunc(s.AllRuns(), func(run *v1beta1.Run) bool { return run.Cluster == cluster }) &&
		!slices.ContainsFunc(s.Versions(), func(version *Scope) bool { return version.BeingRemoved(cluster) })
}

// StandbyCluster returns the id of the idle cluster of spec.standby, or nothing.
func (s *Scope) StandbyCluster() string { return cmp.Or(s.status.Standby, &v1beta1.Standby{}).Cluster }

// Suspending reports whether the handover is that of a suspension.
func (s *Scope) Suspending() bool {
	return s.Handover() != nil && s.Handover().Cause == v1beta1.CauseSuspend
}

// Stopping reports whether the stop in flight is that of the run. Only the newest job is ever stopped.
func (s *Scope) Stopping(run *v1beta1.Run) bool {
	return s.Handover() != nil && s.Handover().Stop != nil && run == s.NewestSubmitted()
}

// SavepointInProgress returns the periodic or requested savepoint that a run's job is taking, or nil.
func (s *Scope) SavepointInProgress(run *v1beta1.Run) *v1beta1.PendingSavepoint {
	if pending := s.Newest().status.Savepointing.InFlight; pending != nil && pending.JobID == run.JobID && run.Fence == nil {
		return pending
	}
	return nil
}

// Paused reports whether the handover is waiting to try again.
func (s *Scope) Paused() bool {
	retryAt := s.Handover().RetryAt
	return retryAt != nil && !s.Reached(retryAt.Time)
}

// OutOfDeleteTime reports whether a deletion has used up its time. A job that was stopped late, after a long savepoint, still gets the time to end. The run may be nil.
func (s *Scope) OutOfDeleteTime(run *v1beta1.Run) bool {
	reserve := s.Policy.DeleteReserve()
	return s.Expired(s.PhaseSince(), s.Policy.DeleteTimeout-reserve/5) && (run == nil || run.Fence == nil || s.Reached(run.Fence.Since.Add(reserve)))
}

// AwaitNextAttempt is done unless the handover pauses after runs that have failed.
func (s *Scope) AwaitNextAttempt() Outcome {
	switch handover := s.Handover(); {
	case handover.FailedRuns == 0 || !s.Paused():
	case handover.FailedRuns > QuickRetries:
		return StallPatiently(handover.LastFailure.Reason, "%s", handover.LastFailure.Message)
	case handover.LastFailure.Reason == v1beta1.ReasonJobLost:
		return WaitPatiently(handover.LastFailure.Reason, "%s. Trying again", handover.LastFailure.Message)
	}
	return Done()
}
