package model

import (
	"cmp"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// These questions are about what a JobManager can still tell of a job that has ended.

const (
	// StatisticsLag is more than the time for which Flink, by default, caches a job's checkpoint statistics.
	StatisticsLag = 5 * time.Second
	// StatisticsLimit bounds the wait for those statistics, once they are due.
	StatisticsLimit = 25 * time.Second
	// frozenAfter is the least time for which a JobManager has to be silent before it is replaced.
	frozenAfter = time.Minute
	// FrozenCause completes a sentence about such a JobManager.
	FrozenCause = "answers neither the operator nor the kubelet"
)

// SameJobManager reports whether the process that was given a run's job still runs.
func (s *Scope) SameJobManager(run *v1beta1.Run) bool {
	return s.ClusterOf(run).JobManagers.Running == run.Submission.JobManager
}

// JobManagerIntact reports whether the JobManager that saw a fenced job end may still be there. After a failover it is not the first one.
func (s *Scope) JobManagerIntact(run *v1beta1.Run) bool {
	return !run.Fence.RemovingCluster && s.ClusterOf(run).Deployed() && (run.Submission.HighAvailability || s.SameJobManager(run))
}

// Frozen reports whether a run's JobManagers have been silent for so long that its tasks have stopped, or will.
// The kubelet has to agree, since a network policy may keep the operator from a healthy job.
func (s *Scope) Frozen(run *v1beta1.Run) bool {
	cluster, limit := s.ClusterOf(run), frozenAfter
	unready := cluster.JobManagers.UnreadySince
	switch submission := run.Submission; {
	case unready.IsZero() || cluster.Flink.Error == "":
		return false
	case submission != nil && submission.HighAvailability:
		limit = max(FailoverLimit, submission.HeartbeatTimeout.Duration)
	case submission != nil:
		limit = max(limit, submission.HeartbeatTimeout.Duration)
	case s.UsesHighAvailability(run) && (cmp.Or(cluster.Problem(), &Problem{}).InHighAvailability || cluster.Flink.Leaderless()):
		// Another cluster would fare no better, and the cause is known.
		return false
	case cluster.Flink.AskedAt.IsZero():
		// It may only be slow to start.
		limit = 2 * s.Policy.MaxErrDuration
	}
	return s.Reached(Later(unready, cluster.Flink.FailingSince).Add(limit))
}

// MayReplaceFrozenSession is false of a session cluster that may have jobs which nothing could restart on another.
// With high availability, Flink would also recover one that the operator has never seen.
func (s *Scope) MayReplaceFrozenSession() bool {
	run := s.Current()
	return !s.UsesHighAvailability(run) && !slices.ContainsFunc(s.status.Strangers, func(known v1beta1.Stranger) bool { return known.Cluster == run.Cluster })
}

// SeenFinished reports whether Flink has shown a job as finished. It does so after a stop with a savepoint too.
func SeenFinished(run *v1beta1.Run) bool {
	return run.Fence != nil && run.Fence.JobState == string(flink.Finished)
}

// FinishUnexplained reports whether it is still open if a finished job was stopped or ran out of input.
func FinishUnexplained(run *v1beta1.Run) bool {
	return run.IsFenced() && SeenFinished(run) && run.FinalState == nil && run.Ended == nil
}

// AwaitsExplanation reports whether the JobManager may yet show why a job has finished.
func (s *Scope) AwaitsExplanation(run *v1beta1.Run) bool {
	return FinishUnexplained(run) && s.mayExplain(run)
}

// AwaitsAdoptedState reports whether the JobManager may yet show state of an adopted job that no search would find. That is a savepoint
// with which Lyft's operator had the job cancelled, or a first checkpoint, whose directory the job's code may have chosen.
func (s *Scope) AwaitsAdoptedState(run *v1beta1.Run) bool {
	// This operator may have asked for a stop just after that cancel.
	byOthers := run.Ended != nil || (run.UnresolvedStops > 0 && run.FinalState == nil)
	savepoint := byOthers && run.Fence.JobState == string(flink.Canceled)
	checkpoint := run.Fence.JobState != "" && run.LastCheckpoint == nil && run.FinalState == nil && run.Checkpointing != v1beta1.CheckpointingOff
	return run.Adopted != nil && (savepoint || checkpoint) && s.mayExplain(run) && (!s.StatisticsFinal(run) || s.JobView(run).Checkpoints == nil)
}

// AwaitEndKnown is done once the JobManager has nothing more to tell of how a fenced job ended.
func (s *Scope) AwaitEndKnown(run *v1beta1.Run) Outcome {
	if s.AwaitsExplanation(run) || s.AwaitsAdoptedState(run) {
		return FindingOutEnd(run)
	}
	return Done()
}

// FindingOutEnd is the wait for that.
func FindingOutEnd(run *v1beta1.Run) Outcome {
	return Wait(v1beta1.ReasonLookingForState, "Job %s has ended. Finding out whether it left a savepoint", run.JobID)
}

// AwaitsCheckpointCount reports whether the JobManager may yet show if a job that has ended had completed a checkpoint.
func (s *Scope) AwaitsCheckpointCount(run *v1beta1.Run) bool {
	view := s.JobView(run)
	return !run.Fence.NoCheckpoint && run.Fence.JobState != "" && s.JobManagerIntact(run) && (!view.Answers() || view.Job != nil) && !s.Frozen(run)
}

// StatisticsFinal reports whether the statistics of a job that has ended date from after its end.
func (s *Scope) StatisticsFinal(run *v1beta1.Run) bool {
	return s.PolledAfter(run, run.Fence.Since.Add(s.statisticsLagOf(run)))
}

// StatisticsCover reports whether a job's statistics date from after a moment, or have been awaited for long enough.
func (s *Scope) StatisticsCover(run *v1beta1.Run, moment time.Time) bool {
	return s.PolledAfter(run, moment.Add(s.statisticsLagOf(run))) || s.Expired(moment, s.statisticsWaitOf(run))
}

// StatisticsReadAfter is StatisticsCover for what can wait without a limit.
func (s *Scope) StatisticsReadAfter(run *v1beta1.Run, moment time.Time) bool {
	fresh := moment.Add(s.statisticsLagOf(run))
	return s.PolledAfter(run, fresh) && s.JobView(run).DetailedAt.After(fresh)
}

func (s *Scope) mayExplain(run *v1beta1.Run) bool {
	return s.JobManagerIntact(run) && !s.Expired(run.Fence.Since.Time, s.statisticsWaitOf(run))
}

func (s *Scope) statisticsWaitOf(run *v1beta1.Run) time.Duration {
	return min(s.statisticsLagOf(run), s.Policy.MaxErrDuration) + StatisticsLimit
}

func (s *Scope) statisticsLagOf(run *v1beta1.Run) time.Duration {
	if settings := s.ClusterOf(run).Flink.Settings; settings != nil {
		return max(StatisticsLag, settings.CacheDuration+2*time.Second)
	}
	return StatisticsLag
}

// NoteEnd records that a job has ended without the operator's doing.
func (s *Scope) NoteEnd(run *v1beta1.Run, reason v1beta1.Reason, message string) {
	run.Ended = &v1beta1.Failure{Reason: reason, Message: message}
	if reason == v1beta1.ReasonJobCompleted {
		s.Note("JobFinished", "%s", message)
	}
}

// NoteStop tells that the operator has stopped a job with a savepoint.
func (s *Scope) NoteStop(run *v1beta1.Run) {
	// This is where users of Lyft's operator look for the path.
	s.Note("CanceledJob", "Job %s was stopped with the savepoint %s", run.JobID, run.FinalState.Path)
}
