// Package session looks after the jobs that others submit: those of a session cluster, and any that turn up beside the operator's own.
package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// idleProof is how old the list of jobs may be on which a cluster is given up.
const idleProof = 2 * time.Second

// Steps changes the runs and the handover, and status.strangers, which lists those jobs.
type Steps struct {
	*model.Scope
	jobs *[]v1beta1.Stranger
}

// New returns the steps for a version.
func New(scope *model.Scope, jobs *[]v1beta1.Stranger) Steps { return Steps{scope, jobs} }

// Remove has a session cluster removed.
func (s Steps) Remove(run *v1beta1.Run) {
	run.Fence = &v1beta1.Fence{Since: s.Stamp(), RemovingCluster: true, Done: true}
	s.MarkChanged()
}

// Track notices a session cluster that is lost, and jobs that have left its list without being seen to end.
func (s Steps) Track() {
	run := s.Current()
	if run == nil || !run.Session || !run.KeepsCluster() {
		return
	}
	if s.ClusterOf(run).JobManagers.Deployment != model.Live && !s.Deleting() {
		s.Warn(string(v1beta1.ReasonJobLost), "The JobManager's Deployment of cluster %s was removed. A new cluster is started, without the old one's jobs", run.Cluster)
		s.Remove(run)
		return
	}
	if s.Frozen(run) && s.MayReplaceFrozenSession() && !s.hasGuestsOn(run.Cluster) && !s.Deleting() {
		s.Warn(string(v1beta1.ReasonJobLost), "The JobManager of cluster %s %s. A new cluster is started, without any job that was submitted by hand since it last answered", run.Cluster, model.FrozenCause)
		s.Remove(run)
		return
	}
	unlisted := s.unlistedJobs(run.Cluster)
	if len(unlisted) == 0 {
		run.JobsUnlistedSince = nil
		return
	}
	if run.JobsUnlistedSince = cmp.Or(run.JobsUnlistedSince, new(s.Stamp())); s.Expired(run.JobsUnlistedSince.Time, model.FailoverLimit) {
		*s.jobs = slices.DeleteFunc(*s.jobs, func(known v1beta1.Stranger) bool { return slices.Contains(unlisted, known) })
		run.JobsUnlistedSince = nil
	}
}

// hasGuestsOn is true of a cluster that package seats looks after.
func (s Steps) hasGuestsOn(cluster string) bool {
	return slices.ContainsFunc(s.Seats(), func(seat v1beta1.Seat) bool { return seat.Cluster == cluster })
}

// unlistedJobs returns the known jobs that a session cluster leaves out of its list, as it does while it recovers them.
func (s Steps) unlistedJobs(cluster string) []v1beta1.Stranger {
	view := s.Observed.Clusters[cluster].Flink
	if !view.Answers() || view.Jobs == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(*s.jobs), func(known v1beta1.Stranger) bool {
		return known.Cluster != cluster || slices.ContainsFunc(view.Jobs, func(job flink.Job) bool { return job.ID == known.JobID })
	})
}

// AwaitIdle is done once a session cluster runs no job, or if the spec gives its jobs up. The subject begins the message.
func (s Steps) AwaitIdle(run *v1beta1.Run, subject string) model.Outcome {
	switch view := s.ClusterOf(run).Flink; {
	// Nobody has asked for a move just now, so it neither ends jobs nor waits for them.
	case s.MovingOwnCluster() && len(view.Others) > 0:
		return model.Fail(v1beta1.ReasonWaitingForJobs, "A new cluster would end the jobs that were submitted by hand: %s. Stop them, and change spec.restartNonce", strings.Join(view.Others, ", "))
	case s.MovingOwnCluster() && view.Error != "" && s.Reached(view.FailingSince.Add(model.SilenceLimit)):
		return model.Fail(v1beta1.ReasonWaitingForJobs, "Cluster %s does not say whether it runs jobs (%s)", run.Cluster, view.Error)
	case s.WrittenSpec.SavepointDisabled && !s.SpecInvalid() && !s.MovingOwnCluster():
		return model.Done()
	}
	return s.awaitNoJobs(run, subject)
}

// awaitNoJobs needs the cluster's own word. Not knowing of any job is not enough.
//
//safety:remove wait-for-a-sessions-jobs
func (s Steps) awaitNoJobs(run *v1beta1.Run, subject string) model.Outcome {
	wait := func(format string, args ...any) model.Outcome {
		return model.WaitPatiently(v1beta1.ReasonWaitingForJobs, "%s waits for %s", subject, fmt.Sprintf(format, args...))
	}
	cluster := s.ClusterOf(run)
	switch view, unlisted := cluster.Flink, s.unlistedJobs(run.Cluster); {
	case !run.KeepsCluster(), cluster.JobManagers.Deployment != model.Live:
	case cluster.JobManagers.Running == "" && !s.SettingsOf(run).HighAvailability && cmp.Or(s.SpecOf(run), s.Spec).HighAvailability == nil:
		// Its jobs have ended with their JobManager.
	case !cluster.Answers() || view.Jobs == nil:
		return wait("cluster %s to say whether it runs jobs. If its JobManager hangs, delete its pod. Or set spec.savepointDisabled to end any job with no savepoint", run.Cluster)
	case len(view.Others) > 0:
		return wait("the jobs on cluster %s, which it would end: %s. Stop them, or set spec.savepointDisabled to end them with no savepoint", run.Cluster, strings.Join(view.Others, ", "))
	case len(unlisted) > 0:
		return wait("cluster %s to show whether it still has job %s", run.Cluster, unlisted[0].JobID)
	case !s.isRecent(view):
		// A poll that finds nothing new starts no reconcile.
		s.WakeAt(s.Now.Add(idleProof / 4))
		return wait("cluster %s to confirm that it runs no job", run.Cluster)
	}
	return model.Done()
}

// isRecent reports whether a list of jobs has all that were submitted before the spec was edited, and is no older than a moment.
func (s Steps) isRecent(view flink.View) bool {
	return s.Now.Sub(view.AskedAt) <= idleProof && !view.AskedAt.Before(s.Observed.SpecSeenAt)
}

// Health tells whether the current session cluster takes jobs.
func (s Steps) Health() model.Outcome {
	run := s.Current()
	cluster, size := s.ClusterOf(run), s.SessionSize(run)
	if !s.JobView(run).Answers() {
		return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for the JobManager of cluster %s to answer", run.Cluster)
	}
	if size < cluster.TaskManagers.Wanted {
		if outcome := s.AwaitIdle(run, "The removal of TaskManagers"); !outcome.IsDone() {
			return outcome
		}
		// A job that was submitted now could lose its TaskManagers.
		return model.Wait(v1beta1.ReasonWaitingForCluster, "Removing TaskManagers from cluster %s", run.Cluster)
	}
	switch registered, problem := cluster.Flink.Overview.TaskManagers, cluster.Problem(); {
	case (registered < size || cluster.JobManagers.Ready == 0) && problem != nil:
		return model.Trouble(problem.Reason, "%s", problem.Message)
	case registered < size:
		return model.Wait(v1beta1.ReasonWaitingForCluster, "Cluster %s has %d of %d TaskManagers", run.Cluster, registered, size)
	case cluster.JobManagers.Ready == 0:
		// The operator reaches it sooner than users do, whose Service leads only to ready pods.
		return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for the JobManager of cluster %s to pass its readiness probe", run.Cluster)
	}
	return model.Ready(v1beta1.ReasonSessionRunning, "Cluster %s takes jobs at %s:%d", run.Cluster, s.App.Name, *cmp.Or(s.SpecOf(run), s.Spec).UIPort)
}
