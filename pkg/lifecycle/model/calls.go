package model

import (
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// NoAnswer is the cause that is given for a call that never got one.
const NoAnswer = "the JobManager does not answer"

// Call is a request to a cluster's JobManager. Its outcome shows in the cluster's View, under Key.
type Call struct {
	Cluster string
	Key     string
	Request flink.Call
}

// LastCall returns the state of a call without making it.
func (s *Scope) LastCall(cluster, key string) flink.Outcome {
	return s.Observed.Clusters[cluster].Flink.Calls[key]
}

// Call makes a call, or makes it again once its backoff has passed.
func (s *Scope) Call(cluster, key string, request flink.Call) {
	last := s.LastCall(cluster, key)
	made := slices.ContainsFunc(s.decision.Calls, func(call Call) bool { return call.Cluster == cluster && call.Key == key })
	if made || !s.Observed.Clusters[cluster].Reachable() || last.InFlight || (last.Attempts > 0 && !s.Reached(last.EndedAt.Add(s.Policy.Backoff(last.Attempts)))) {
		return
	}
	s.decision.Calls = append(s.decision.Calls, Call{Cluster: cluster, Key: key, Request: request})
}

// Ask makes a call until Flink answers it, with a result or a refusal, and reports whether it has.
func (s *Scope) Ask(cluster, key string, request flink.Call) (flink.Outcome, bool) {
	last := s.LastCall(cluster, key)
	if last.Succeeded() || last.Refused() {
		return last, true
	}
	s.Call(cluster, key, request)
	return last, false
}

// TryStorage is Ask for a check of storage that may stay inconclusive. It reports whether the check is over.
func (s *Scope) TryStorage(cluster, key string, request flink.Call) (flink.Outcome, bool) {
	if last := s.LastCall(cluster, key); last.Attempts >= StorageAttempts {
		return last, true
	}
	last, answered := s.Ask(cluster, key, request)
	return last, answered || (last.InFlight && s.Expired(s.PhaseSince(), StorageLimit))
}

// SubmitKey is the key of the call that submits a run's job.
func SubmitKey(run *v1beta1.Run) string { return "submit " + run.JobID }

// SubmissionRefused reports whether Flink has said no to a run's job. It is false after a restart of the operator.
func (s *Scope) SubmissionRefused(run *v1beta1.Run) bool {
	return s.LastCall(run.Cluster, SubmitKey(run)).Refused()
}

// JobView returns what is known of a run's job, or the zero View if its cluster was last asked about another job.
func (s *Scope) JobView(run *v1beta1.Run) flink.View {
	if view := s.ClusterOf(run).Flink; view.JobID == run.JobID {
		return view
	}
	return flink.View{}
}

// IsUnlisted reports whether a run's JobManager answers, and leaves its job out. That is either being recovered or lost, and package fence bounds the doubt.
func (s *Scope) IsUnlisted(run *v1beta1.Run) bool {
	view := s.JobView(run)
	return view.Answers() && view.Job == nil
}

// AwaitingReport is the wait for a JobManager to list a run's job.
func AwaitingReport(run *v1beta1.Run) Outcome {
	return Wait(v1beta1.ReasonWaitingForTasks, "Waiting for the JobManager of cluster %s to report on job %s", run.Cluster, run.JobID)
}

// AwaitsFirstPoll reports whether the first answer about a run is still to come, as it is after the operator's start.
func (s *Scope) AwaitsFirstPoll(run *v1beta1.Run) bool {
	cluster := s.ClusterOf(run)
	asked := !cluster.Flink.AskedAt.IsZero() && (run.Submission == nil || cluster.Flink.JobID == run.JobID)
	return cluster.Reachable() && !asked && cluster.Flink.Error == ""
}

// PolledAfter reports whether a run's job was polled later than a moment. If not, it asks for another decision soon after.
func (s *Scope) PolledAfter(run *v1beta1.Run, moment time.Time) bool {
	if view := s.JobView(run); view.Answers() && view.AskedAt.After(moment) {
		return true
	}
	// A poll that finds nothing new starts no reconcile.
	s.WakeAt(Later(moment, s.Now).Add(time.Second / 2))
	return false
}
