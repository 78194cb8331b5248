package cluster

import (
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// electionLimit is how long a JobManager that replies may have no leader before that is put down to high availability.
const electionLimit = 90 * time.Second

const highAvailabilityRemedy = "High availability needs a ServiceAccount with a Role that lets it edit ConfigMaps, as in deploy/high-availability.yaml, or a ZooKeeper that answers"

// Ready is done once the next run's cluster has the slots for its job.
func (s Steps) Ready() model.Outcome {
	next := s.Next()
	cluster, spec := s.ClusterOf(next), s.SpecOf(next)
	if spec == nil {
		return s.RevisionMissing()
	}
	view, problem, slots := cluster.Flink, cluster.Problem(), max(spec.Parallelism, next.ScaledSlots())
	if next.Session {
		slots = s.SessionSize(next) * *spec.TaskManagerConfig.TaskSlots
	}
	switch fault, overTLS := view.TLSFault(); {
	case cluster.Answers() && s.slotsFor(next) >= slots:
		return model.Sequence(s.awaitOneJobManager, func() model.Outcome { return s.awaitSurplusGone(spec) })
	case problem != nil:
		return outcomeOf(problem, s.UsesHighAvailability(next))
	case cluster.Answers() && cluster.TaskManagers.Unstarted != "":
		return waitForPod(cluster.TaskManagers.Unstarted)
	case cluster.Answers():
		return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for TaskManagers: cluster %s has %d of %d slots", next.Cluster, s.slotsFor(next), slots)
	case cluster.JobManagers.Running == "" && len(cluster.JobManagers.Remaining) > 0:
		return waitForPod(cluster.JobManagers.Remaining[0])
	case overTLS:
		return model.TLSTrouble(next, fault)
	// Any JobManager has no leader while it starts, which takes long on a busy node.
	case view.Leaderless() && s.UsesHighAvailability(next) && s.Expired(view.ErrorSince, electionLimit):
		return model.Trouble(v1beta1.ReasonHighAvailabilityFailed, "Cluster %s has elected no leader for %s. %s", next.Cluster, electionLimit, highAvailabilityRemedy)
	// Only polls that fail after the kubelet's have succeeded point to the network.
	case cluster.JobManagers.Ready > 0 && view.Silent() && s.Expired(model.Later(view.FailingSince, cluster.JobManagers.ReadySince), model.SilenceLimit):
		return model.Trouble(v1beta1.ReasonJobManagerUnreachable,
			"The JobManager of cluster %s is ready but the operator cannot reach it (%s); check network policies", next.Cluster, view.Error)
	}
	return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for the JobManager of cluster %s to answer", next.Cluster)
}

// awaitOneJobManager is for a cluster without high availability. A JobManager that is terminating still answers beside its replacement, and each could start the job.
func (s Steps) awaitOneJobManager() model.Outcome {
	next := s.Next()
	switch pods := s.ClusterOf(next).JobManagers; {
	case pods.DeletedAt.IsZero() || s.UsesHighAvailability(next) || next.Session || next.Host != nil:
		return model.Done()
	case s.Expired(pods.DeletedAt, model.SilenceLimit):
		return model.Retry(v1beta1.ReasonJobLost, "A JobManager pod of cluster %s was deleted, and does not go", next.Cluster)
	}
	return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for a JobManager pod of cluster %s to go, which was deleted", next.Cluster)
}

// waitForPod names the pod, so that the plugin can look up its events.
func waitForPod(name string) model.Outcome {
	return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for pod %s to start. If this takes long, kubectl flink status shows what holds it up", name)
}

func outcomeOf(problem *model.Problem, highAvailability bool) model.Outcome {
	noAccount := problem.Reason == v1beta1.ReasonPodsRefused && strings.Contains(problem.Message, "serviceaccount")
	switch {
	case problem.Permanent:
		return model.Fail(problem.Reason, "%s", problem.Message)
	case highAvailability && (noAccount || problem.InHighAvailability):
		return model.Trouble(v1beta1.ReasonHighAvailabilityFailed, "%s. %s", problem.Message, highAvailabilityRemedy)
	}
	return model.Trouble(problem.Reason, "%s", problem.Message)
}

// slotsFor counts the slots of a cluster that answers, including those that the old job is yet to free.
func (s Steps) slotsFor(next *v1beta1.Run) int32 {
	overview := s.ClusterOf(next).Flink.Overview
	// A session cluster gives a seat only for slots that it keeps.
	if next.Session || next.Host != nil || (s.SharesCluster() && !s.Current().CannotWrite()) {
		return overview.Slots
	}
	return overview.AvailableSlots
}
