package adopt

import (
	"cmp"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// lastRequestLimit is for what Lyft's operator asked of Flink just before it was stopped, and did not live to record.
const lastRequestLimit = 10 * time.Second

// inspect asks a cluster for its job. It is done once the answer is known.
func (s Steps) inspect(id string, deployed bool) (*finding, model.Outcome) {
	lyft, cluster := s.lyft(), s.Observed.Clusters[id]
	found := s.recordedOf(id, deployed)
	if cluster.JobManagers.Deployment != model.Live || cluster.JobManagers.Running == "" {
		return found, model.Done()
	}
	if !cluster.HasService {
		s.Act(model.CreateService{Blueprint: model.Blueprint{Cluster: id, Colour: cluster.Colour, Spec: s.Spec}})
		return nil, model.Wait(v1beta1.ReasonAdopting, "Putting back the Service of cluster %s", id)
	}

	view, picked := cluster.Flink, model.Done()
	listed := view.Answers() && view.Jobs != nil
	if listed {
		picked = s.pickJob(found, view.Jobs)
	}
	watch := flink.Watch{JobID: found.jobID, AllJobs: true, Pace: flink.Active}
	if deployed && found.jobID != "" {
		watch.TriggerID = lyft.SavepointTriggerID
	}
	s.Watch(id, watch)
	if view.Stop != nil {
		found.savepoint = *view.Stop
	}
	stopping := slices.Contains(stoppingPhases, lyft.Phase)
	found.ending = deployed && found.job != nil && found.job.State == flink.Cancelling && cluster.Colour == "" && stopping
	savepointUnwanted := s.Deleting() && s.Spec.DeleteMode == v1beta1.DeleteModeForceCancel
	cancelled := deployed && found.job != nil && found.job.State == flink.Canceled

	cancelFollows := found.savepoint.State == flink.StopCompleted && cluster.Colour == "" && found.active()
	switch settled := s.Policy.Started.Add(lastRequestLimit); {
	case view.Error != "" && s.Expired(view.FailingSince, model.SilenceLimit):
		return nil, model.Doubt("The JobManager of cluster %s does not answer (%s), so nobody knows what runs. If it hangs, delete its pod", id, view.Error)
	case !picked.IsDone():
		return nil, picked
	case !listed || view.JobID != found.jobID:
	case found.savepoint.State == flink.StopInProgress && !savepointUnwanted && !s.Expired(s.Policy.Started, s.Policy.SavepointTimeout):
		return nil, model.Wait(v1beta1.ReasonAdopting, "Waiting for the savepoint of job %s that Lyft's operator asked for", found.jobID)
	case cancelFollows && !s.Expired(s.Policy.Started, s.Policy.SavepointTimeout+model.SilenceLimit):
		// Taken for a job that runs, it would be recovered from the checkpoint before that savepoint.
	case cancelled && cmp.Or(found.savepoint.Path, lyft.SavepointPath) == "" && view.Checkpoints == nil && !s.Expired(s.Policy.Started, model.SilenceLimit):
		// Only its statistics may show the savepoint with which it was cancelled.
	case stopping && !view.AskedAt.After(settled):
		s.WakeAt(model.Later(settled, s.Now).Add(time.Second / 2))
	default:
		return found, model.Done()
	}
	return nil, model.Wait(v1beta1.ReasonAdopting, "Asking the JobManager of cluster %s what it runs", id)
}

// recordedOf returns what the status says of a cluster.
func (s Steps) recordedOf(id string, deployed bool) *finding {
	lyft, found := s.lyft(), &finding{cluster: id, deployed: deployed}
	if s.Observed.Clusters[id].Colour != "" || len(lyft.VersionStatuses) > 0 {
		for _, version := range lyft.VersionStatuses {
			if version.VersionHash == id {
				found.recorded, found.jobID = version.JobStatus, version.JobStatus.JobID
			}
		}
		return found
	}
	if deployed {
		found.recorded = lyft.JobStatus
	}
	// From the submission on, the id is the new job's, while all else is still the old one's.
	if submitted := lyft.Phase == v1beta1.PhaseSubmittingJob || lyft.Phase == v1beta1.PhaseRollingBackJob; deployed != submitted {
		found.jobID = lyft.JobStatus.JobID
	}
	return found
}

// pickJob finds the application's job among those of a cluster.
func (s Steps) pickJob(found *finding, jobs []flink.Job) model.Outcome {
	var named, newest *flink.Job
	var active []*flink.Job
	for i := range jobs {
		job := &jobs[i]
		if job.ID == cmp.Or(found.jobID, s.lyft().JobStatus.JobID) {
			named = job
		}
		if !job.State.Terminal() {
			active = append(active, job)
		}
		// On a cluster of this operator, the newest may be its warm-up.
		if !s.Observed.Clusters[found.cluster].Claimed && (newest == nil || job.StartedAt.After(newest.StartedAt)) {
			newest = job
		}
	}
	switch unrecorded := found.jobID == "" || !found.deployed || slices.Contains(submittingPhases, s.lyft().Phase); {
	case named != nil && !named.State.Terminal():
		found.job = named
	case len(active) == 1 && unrecorded:
		found.job = active[0]
	case len(active) > 0:
		return model.Doubt("Cluster %s runs job %s, which is not the one in status. Cancel it, or write its id to the status's jobID", found.cluster, active[0].ID)
	case unrecorded:
		found.job = cmp.Or(newest, named)
	default:
		found.job = named
	}
	if found.job != nil {
		found.jobID = found.job.ID
	}
	return model.Done()
}
