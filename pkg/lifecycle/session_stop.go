package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	// stopsAtOnce keeps within the calls whose outcome a monitor remembers.
	stopsAtOnce = 10
	// mostJobStops bounds what a JobManager can put into status.
	mostJobStops = 500
)

// stopSessionJobs stops each job on a session cluster with a savepoint, and reports whether the attempts are over.
func (p *pass) stopSessionJobs() bool {
	run, handover := p.status.Current, p.status.Handover
	if run == nil || !p.keeps(run) || p.app.Status.Reason == string(v1beta1.ReasonRemovingCluster) || p.app.Status.Reason == string(v1beta1.ReasonDeleted) {
		return true
	}
	view, waiting := p.cluster(run).Flink, p.waiting
	if len(handover.JobStops) == 0 && p.sessionIdle(run, "") {
		return true
	}
	p.waiting = waiting
	listLimit := p.policy.DeleteTimeout - 2*p.windUp()
	if !p.cluster(run).answers() || view.Jobs == nil || len(p.unlistedJobs(run.Cluster)) > 0 {
		lastNews := p.status.PhaseSince.Time
		if view.Error != "" {
			lastNews = later(lastNews, view.FailingSince)
		}
		if !p.expired(lastNews, listLimit) {
			return p.wait(v1beta1.ReasonWaitingForJobs, "Waiting for cluster %s to say which jobs it runs", run.Cluster)
		}
		if !p.cluster(run).answers() {
			p.warn("DeletedWithoutSavepoint", "Cluster %s does not answer, so any job on it ends with no savepoint", run.Cluster)
			return true
		}
	}

	for _, job := range view.Jobs {
		listed := slices.ContainsFunc(handover.JobStops, func(stop v1beta1.JobStop) bool { return stop.JobID == flink.Shorten(job.ID) })
		if !listed && !job.State.Terminal() && len(handover.JobStops) < mostJobStops {
			handover.JobStops = append(handover.JobStops, v1beta1.JobStop{JobID: flink.Shorten(job.ID)})
		}
	}
	open := 0
	for i := range handover.JobStops {
		if stop := &handover.JobStops[i]; open < stopsAtOnce && !p.jobStopOver(run, stop) {
			open++
		}
	}
	switch {
	case open > 0:
		return p.wait(v1beta1.ReasonTakingSavepoint, "Stopping the jobs on cluster %s with savepoints", run.Cluster)
	case len(handover.JobStops) == 0 && !p.expired(p.status.PhaseSince.Time, listLimit):
		// The list of jobs is too old to show that there are none.
		return p.wait(v1beta1.ReasonWaitingForJobs, "Waiting for cluster %s to say which jobs it runs", run.Cluster)
	}
	return true
}

// jobStopOver brings one stop forward, and reports whether it has a savepoint or has been given up.
func (p *pass) jobStopOver(run *v1beta1.Run, stop *v1beta1.JobStop) bool {
	if stop.Path != "" || stop.Failures > p.policy.MaxSavepointRetries {
		return true
	}
	if stop.TriggerID == "" {
		if stop.Failures > 0 && !p.reached(stop.At.Add(doubled(stopPause, stop.Failures-1, max(p.policy.MaxBackoff, stopPause)))) {
			return false
		}
		stop.TriggerID, stop.At = p.newID("stop of "+stop.JobID, stop.Failures), p.stamp()
	}
	settings := p.settingsOf(run)
	directory := below(cmp.Or(p.savepointDirectory(run), settings.SavepointDirectory, settings.CheckpointDirectory), p.app.Name+"-"+stop.JobID)
	outcome, cause := p.cluster(run).Flink.Calls["stop "+stop.TriggerID], ""
	switch status := outcome.Result.Stop; {
	case directory == "":
		stop.Failures, cause = p.policy.MaxSavepointRetries, "no directory is set for it"
	case status.State == flink.StopCompleted:
		stop.Path, stop.TriggerID = status.Path, ""
		p.note("SavepointCompleted", "Job %s was stopped with the savepoint %s", stop.JobID, stop.Path)
		return true
	case status.State == flink.StopFailed, isRefusal(outcome.Err):
		cause = cmp.Or(status.Cause, errorText(outcome.Err))
	case p.expired(stop.At.Time, p.policy.SavepointTimeout):
		stop.Failures, cause = p.policy.MaxSavepointRetries, fmt.Sprintf("it has not finished within operator.savepointTimeout (%s)", p.policy.SavepointTimeout)
	default:
		p.call(run.Cluster, "stop "+stop.TriggerID, flink.FollowStop{JobID: stop.JobID, TriggerID: stop.TriggerID, Directory: directory, Native: p.native(run)})
		return false
	}
	stop.TriggerID, stop.At, stop.Failures = "", p.stamp(), stop.Failures+1
	if stop.Failures <= p.policy.MaxSavepointRetries {
		return p.jobStopOver(run, stop)
	}
	p.warn("DeletedWithoutSavepoint", "Job %s ends with its cluster, since its savepoint failed: %s", stop.JobID, cause)
	return true
}

// jobSavepoints returns, by job id, what a deletion has stopped the jobs with.
func (p *pass) jobSavepoints() (paths map[string]string) {
	for _, stop := range cmp.Or(p.status.Handover, &v1beta1.Handover{}).JobStops {
		if stop.Path == "" {
			continue
		}
		if paths == nil {
			paths = map[string]string{}
		}
		paths[stop.JobID] = stop.Path
	}
	return paths
}
