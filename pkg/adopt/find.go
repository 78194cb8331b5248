package adopt

import (
	"cmp"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// finding is what a cluster of Lyft's operator turns out to hold.
type finding struct {
	cluster string
	// deployed says that status.deployHash stands for this cluster.
	deployed bool
	// recorded is what the status says of its job.
	recorded v1beta1.FlinkJobStatus
	// jobID is empty if nothing names a job, and job is nil if Flink does not list it.
	jobID string
	job   *flink.Job
	// savepoint is the result of the status's trigger id.
	savepoint flink.StopStatus
	// ending says that Lyft's operator has cancelled the job, which has yet to end.
	ending bool
}

func (f *finding) active() bool {
	return f != nil && f.job != nil && !f.job.State.Terminal() && !f.ending
}

// findJobs returns the job that Lyft's operator had deployed, and the one that was to follow it. Either may be nil.
func (s Steps) findJobs() (old, successor *finding, outcome model.Outcome) {
	lyft := s.lyft()
	if lyft.DeployHash != "" {
		if old, outcome = s.inspect(s.deployedCluster(), true); !outcome.IsDone() {
			return nil, nil, outcome
		}
	}
	// Lyft's operator deletes other clusters itself, unless it has come as far as a second job.
	expected := slices.Contains(submittingPhases, lyft.Phase) || lyft.Phase == v1beta1.PhaseDualRunning
	// A resting BlueGreen application can have a second version that its status has lost.
	coloured := old != nil && s.Observed.Clusters[old.cluster].Colour != "" && s.lyftRests()
	if expected || coloured || !old.active() {
		successor, outcome = s.inspectOthers(old)
	}
	switch {
	case !outcome.IsDone(), successor == nil:
	case !expected && (successor.active() || old == nil):
		outcome = model.Doubt("Cluster %s has the job %s, which the status does not name", successor.cluster, successor.jobID)
	case old.active() && successor.active() && s.Observed.Clusters[successor.cluster].Colour == s.Observed.Clusters[old.cluster].Colour:
		outcome = model.Doubt("Job %s runs on cluster %s, and job %s on cluster %s. Cancel one of them in Flink", old.jobID, old.cluster, successor.jobID, successor.cluster)
	case !expected || (old.active() && !successor.active() && lyft.Phase != v1beta1.PhaseDualRunning):
		successor = nil
	}
	return old, successor, outcome
}

func (s Steps) lyftRests() bool {
	return s.lyft().Phase == v1beta1.PhaseRunning || s.lyft().Phase == v1beta1.PhaseDeployFailed
}

// deployedCluster finds the cluster that status.deployHash stands for. A rescale in place relabels it before it succeeds.
func (s Steps) deployedCluster() string {
	lyft, relabelled := s.lyft(), ""
	for _, id := range s.Observed.ClusterIDs() {
		switch hash := s.Observed.Clusters[id].Hash; {
		case hash == lyft.DeployHash, hash != "" && id == lyft.DeployHash:
			return id
		case hash != "" && hash != id && lyft.InPlaceUpdatedFromHash == lyft.DeployHash:
			relabelled = id
		}
	}
	return cmp.Or(relabelled, lyft.DeployHash)
}

// inspectOthers returns what is found on the one other cluster that has or had a job, or nil.
func (s Steps) inspectOthers(old *finding) (successor *finding, outcome model.Outcome) {
	for _, id := range s.Observed.ClusterIDs() {
		givenUp := old.active() && id == s.lyft().FailedDeployHash && s.lyftRests()
		if (old != nil && id == old.cluster) || s.Observed.Clusters[id].Hash == "" || givenUp {
			continue
		}
		switch found, inspected := s.inspect(id, false); {
		case !inspected.IsDone():
			if inspected.Trouble || !outcome.Trouble {
				outcome = inspected
			}
		// A JobManager that has restarted no longer lists the job that it was given.
		case found.job == nil && (found.jobID == "" || (old != nil && found.jobID == old.jobID) || !s.wasSubmittedTo(id)):
		case successor.active() && found.active():
			return nil, model.Doubt("Jobs run on the clusters %s and %s. Cancel one of them in Flink", successor.cluster, id)
		case successor == nil || found.active():
			successor = found
		}
	}
	return successor, outcome
}

// wasSubmittedTo reports whether a cluster is the one for Lyft's newest job. Any edit changes the hash, but the Service is turned before the submission.
func (s Steps) wasSubmittedTo(id string) bool {
	lyft, colour := s.lyft(), s.Observed.Clusters[id].Colour
	return id == lyft.UpdatingHash || (lyft.Phase == v1beta1.PhaseSubmittingJob && (s.Observed.Routes[colour] == id || s.specWithHash(id, colour) != nil))
}

// mayHideJob reports whether Lyft's operator may have started a job that was not found, since the one JobManager that knew of it is lost or has forgotten it.
func (s Steps) mayHideJob(old, successor *finding) bool {
	lyft := s.lyft()
	// A second BlueGreen version does not hold the application's state.
	secondVersion := old != nil && len(lyft.VersionStatuses) > 0
	// Lyft's operator turns the Service to a cluster before it submits a job there.
	target := s.Observed.Routes[lyft.UpdatingVersion]
	switch {
	case !slices.Contains(submittingPhases, lyft.Phase) || old.active() || successor.active() || secondVersion,
		lyft.Phase == v1beta1.PhaseDeleting && (target == "" || (old != nil && target == old.cluster)),
		lyft.Phase != v1beta1.PhaseRollingBackJob && successor != nil:
		return false
	}
	cluster := s.Observed.Clusters[target]
	if pods := cluster.JobManagers; pods.Deployment != model.Live || pods.Running == "" || lyft.LastUpdatedAt == nil || pods.StartedAt.After(lyft.LastUpdatedAt.Time) {
		return true
	}
	// The job that ended last is the last to be forgotten.
	return len(cluster.Flink.Jobs) == 0 && s.Now.Sub(lyft.LastUpdatedAt.Time) >= cluster.JobMemory()
}
