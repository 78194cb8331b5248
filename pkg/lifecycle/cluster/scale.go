package cluster

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// Scale sets the number of a run's TaskManagers to what target makes of the number that its spec needs, and of those that there are.
func (s Steps) Scale(run *v1beta1.Run, target func(needed int32, pods model.Pods) int32) {
	pods, spec := s.ClusterOf(run).TaskManagers, s.SpecOf(run)
	if spec == nil || run.Host != nil || pods.Deployment != model.Live || s.BeingRemoved(run.Cluster) {
		return
	}
	if wanted := target(workload.TaskManagers(spec, run.ScaledSlots()), pods); wanted != pods.Wanted {
		s.Act(model.Scale{Cluster: run.Cluster, TaskManagers: wanted})
	}
}

// Grow adds the TaskManagers that a run lacks, and removes none.
func (s Steps) Grow(run *v1beta1.Run) {
	s.Scale(run, func(needed int32, pods model.Pods) int32 { return max(needed, pods.Wanted) })
}

// FitNext follows the slots of a next job whose vertices have sizes of their own, until it is submitted. A cluster that the old job shares is left to the strategy.
func (s Steps) FitNext() {
	next := s.Next()
	if next == nil || next.Scaling == nil || next.Submission != nil || next.Fence != nil || s.SharesCluster() || s.Deleting() {
		return
	}
	s.Scale(next, func(needed int32, pods model.Pods) int32 {
		if s.ClusterOf(next).JobManagers.Ready == 0 {
			return needed
		}
		// Pods that may have joined stay, since Flink would go on listing them.
		return max(needed, min(pods.Wanted, pods.Ready))
	})
}

// BetweenJobs reports whether an update on one cluster has stopped its old job, and has not submitted the new one.
// Only then can TaskManagers be removed, since Kubernetes chooses which, and may take busy ones.
func (s Steps) BetweenJobs() bool {
	return s.SharesCluster() && s.Handover().Cause == v1beta1.CauseUpdate && s.Current().Fence != nil && s.Next().Submission == nil
}

// awaitSurplusGone keeps the next job from being given a TaskManager that is about to go.
// None goes before the old job's end is confirmed, and it is for the fence to bound that wait.
func (s Steps) awaitSurplusGone(spec *v1beta1.FlinkApplicationSpec) model.Outcome {
	cluster := s.ClusterOf(s.Next())
	if s.BetweenJobs() && s.Current().CannotWrite() && max(cluster.TaskManagers.Wanted, cluster.TaskManagers.Ready, cluster.Flink.Overview.TaskManagers) > workload.TaskManagers(spec, s.Next().ScaledSlots()) {
		return model.Wait(v1beta1.ReasonWaitingForCluster, "Waiting for the surplus TaskManagers of cluster %s to leave", s.Next().Cluster)
	}
	return model.Done()
}
