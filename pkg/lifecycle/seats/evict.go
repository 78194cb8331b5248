package seats

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const pollWait = time.Second / 2

// evict ends a seat's job for good, and reports whether it has. The guest and its run may be nil.
func (s Steps) evict(seat *v1beta1.Seat, guest *v1beta1.FlinkApplication, run *v1beta1.Run) bool {
	awaited := (run != nil && run.Submission != nil && !run.CannotWrite()) || (guest != nil && guest.UID != seat.UID)
	switch {
	case seat.LosesCluster():
		return s.Observed.Clusters[seat.Cluster].Gone()
	case s.hasEnded(seat, awaited || guest == nil || isReleased(guest)):
		return true
	}
	// The neighbours are restarted only for a job that something waits for.
	if (awaited || s.harmsNobody(seat.Cluster)) && seat.Eviction.EndedAt == nil && s.Expired(seat.Eviction.Since.Time, model.EvictionLimit) {
		s.removeCluster(seat.Cluster, fmt.Sprintf("job %s of application %s has not ended within %s", seat.JobID, seat.App, model.EvictionLimit))
	}
	return false
}

// harmsNobody is true of the removal of a cluster that has no job which is still wanted.
func (s Steps) harmsNobody(id string) bool {
	view := s.Observed.Clusters[id].Flink
	return view.Jobs != nil && len(view.Others) == 0 && !slices.ContainsFunc(*s.seats, func(seat v1beta1.Seat) bool { return seat.Cluster == id && seat.Eviction == nil })
}

// hasEnded is told whether the guest may have failed to confirm the end itself.
func (s Steps) hasEnded(seat *v1beta1.Seat, inDoubt bool) bool {
	cluster, eviction := s.Observed.Clusters[seat.Cluster], seat.Eviction
	view := cluster.Flink
	if !cluster.Answers() || view.Jobs == nil || !s.polledAfter(view, eviction.Since) {
		return false
	}
	var job *flink.Job
	if i := slices.IndexFunc(view.Jobs, func(job flink.Job) bool { return job.ID == seat.JobID }); i >= 0 {
		job = &view.Jobs[i]
	}
	switch {
	case job != nil && !job.State.Terminal():
		// A new leader may have brought it back.
		eviction.EndedAt = nil
		if job.State != flink.Cancelling {
			s.Call(seat.Cluster, "cancel "+seat.JobID, flink.Cancel{JobID: seat.JobID})
		}
		return false
	//safety:remove use-up-the-job-id
	case job == nil && eviction.EndedAt == nil && !s.idIsUsedUp(seat):
		return false
	}
	eviction.EndedAt = cmp.Or(eviction.EndedAt, new(s.Stamp()))
	// Each task of a finished job has reported its end itself, unless it dates from before a failover.
	finished := job != nil && job.State == flink.Finished && !view.Settings.HighAvailability && cluster.TaskManagers.AllAmong(view.TaskManagers)
	return (finished && !inDoubt) || !s.tasksMayRun(seat, job)
}

// idIsUsedUp is for a job that is not listed. Its submission may still be under way, and the cluster cannot be removed to stop that.
func (s Steps) idIsUsedUp(seat *v1beta1.Seat) bool {
	key := "use up " + seat.JobID
	last := s.LastCall(seat.Cluster, key)
	if !last.Succeeded() {
		s.Call(seat.Cluster, key, flink.UseUp{JobID: seat.JobID})
	}
	return last.Succeeded() && s.Observed.Clusters[seat.Cluster].Flink.AskedAt.After(last.EndedAt)
}

// tasksMayRun takes the job as it is listed, or nil. A TaskManager that does not confirm its end stops the tasks when it misses the job's heartbeat.
//
//safety:remove tasks-of-an-evicted-job
func (s Steps) tasksMayRun(seat *v1beta1.Seat, job *flink.Job) bool {
	cluster, ended := s.Observed.Clusters[seat.Cluster], seat.Eviction.EndedAt.Time
	wait := cluster.Flink.Settings.HeartbeatTimeout + model.HeartbeatMargin
	if job == nil && seat.JobManager == "" {
		wait = max(wait, model.FailoverLimit)
	}
	if job != nil && s.TasksGaveSlotsBack(seat.Cluster, job, ended) {
		return false
	}
	return cluster.Flink.Settings.HeartbeatTimeout == 0 || !s.Reached(ended.Add(wait)) || !s.polledAfter(cluster.Flink, metav1.NewTime(ended.Add(wait)))
}

// polledAfter asks for another decision if the answer is no, since a poll that finds nothing new starts none.
func (s Steps) polledAfter(view flink.View, moment metav1.Time) bool {
	if view.AskedAt.Before(moment.Time) {
		s.WakeAt(s.Now.Add(pollWait))
	}
	return !view.AskedAt.Before(moment.Time)
}

// removeLostClusters fences all the jobs of a JobManager at once. Their tasks would otherwise go on until the heartbeat timeout.
//
//safety:remove removal-of-a-lost-shared-cluster
func (s Steps) removeLostClusters() {
	for i := range *s.seats {
		if seat := &(*s.seats)[i]; seat.Cluster != "" && !seat.LosesCluster() {
			if cause := s.lossOf(seat); cause != "" {
				s.removeCluster(seat.Cluster, cause)
			}
		}
	}
}

func (s Steps) lossOf(seat *v1beta1.Seat) string {
	cluster := s.Observed.Clusters[seat.Cluster]
	settings := cmp.Or(cluster.Flink.Settings, &flink.Settings{})
	standIn := &v1beta1.Run{Cluster: seat.Cluster, Submission: &v1beta1.Submission{
		HighAvailability: seat.JobManager == "", HeartbeatTimeout: metav1.Duration{Duration: settings.HeartbeatTimeout},
	}}
	switch isCurrent := s.Current() != nil && s.Current().Cluster == seat.Cluster; {
	// Only the current cluster is repaired.
	case cluster.JobManagers.Deployment != model.Live, s.BeingRemoved(seat.Cluster), !isCurrent && (!cluster.Deployed() || !cluster.HasService):
		return "a part of it was removed"
	case seat.JobManager != "" && (seat.JobManager != cluster.JobManagers.Running || (settings.Process != "" && settings.Process != seat.Process)):
		return "its JobManager has ended, and high availability is off"
	case s.Frozen(standIn):
		return "its JobManager " + model.FrozenCause
	}
	return ""
}

func (s Steps) removeCluster(id, cause string) {
	s.Warn(string(v1beta1.ReasonJobLost), "Removing cluster %s, since %s. These applications restart from their newest checkpoints: %s", id, cause, model.Listed(s.guestsOn(id)))
	for i := range *s.seats {
		if seat := &(*s.seats)[i]; seat.Cluster == id {
			seat.Eviction = &v1beta1.Eviction{Since: s.Stamp(), RemovingCluster: true}
		}
	}
	s.MarkChanged()
}
