package lifecycle

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// scalesInPlace reports whether the handover that begins can keep the current run's cluster.
func (p *pass) scalesInPlace() bool {
	status, current := p.status, p.status.Current
	if p.spec.ScaleMode != v1beta1.ScaleModeInPlace || p.spec.DeploymentMode == v1beta1.DeploymentModeBlueGreen || current == nil ||
		status.Handover.Cause != v1beta1.CauseUpdate || status.Handover.FailedRuns > 0 || status.Next.Revision != p.hash {
		return false
	}
	if old := p.specOf(current); old == nil || old.Parallelism == p.spec.Parallelism {
		return false
	}
	switch {
	case !p.onlyParallelismDiffers(current):
		p.warn("NotScalingInPlace", "More than spec.parallelism has changed, so the job moves to a new cluster")
	case status.Established != nil || status.Abandoned != nil || (current.Fence != nil && (!p.hostIntact(current) || p.listsGoneTaskManagers(current))):
		p.warn("NotScalingInPlace", "Cluster %s cannot be kept, so the job moves to a new one", current.Cluster)
	default:
		return true
	}
	return false
}

func (p *pass) onlyParallelismDiffers(run *v1beta1.Run) bool {
	return p.differsOnly(run, func(live, old *v1beta1.FlinkApplicationSpec) { live.Parallelism = old.Parallelism })
}

// sharesCluster reports whether the next run is to start on the current run's cluster.
func (p *pass) sharesCluster() bool {
	current, next := p.status.Current, p.status.Next
	return current != nil && next != nil && current.Cluster == next.Cluster
}

// listsGoneTaskManagers is true for a while after an earlier rescale has removed some. Flink would give them tasks.
func (p *pass) listsGoneTaskManagers(run *v1beta1.Run) bool {
	cluster := p.cluster(run)
	return cluster.Flink.Overview != nil && cluster.Flink.Overview.TaskManagers > cluster.TaskManagers.Wanted
}

// slotsFor counts the slots of a cluster that answers, those that the old job is yet to free included.
func (p *pass) slotsFor(next *v1beta1.Run) int32 {
	overview := p.cluster(next).Flink.Overview
	if next.Session || (p.sharesCluster() && p.status.Current.Fence == nil) {
		return overview.Slots
	}
	return overview.AvailableSlots
}

// betweenJobs is the one moment at which a rescale can remove TaskManagers: Kubernetes chooses which, and may take busy ones.
func (p *pass) betweenJobs() bool {
	status := p.status
	return p.sharesCluster() && status.Handover.Cause == v1beta1.CauseUpdate && status.Current.Fence != nil && status.Next.Submission == nil
}

// shedding reports whether the next job could be given a TaskManager that is about to go.
func (p *pass) shedding(spec *v1beta1.FlinkApplicationSpec) bool {
	if !p.betweenJobs() {
		return false
	}
	cluster := p.cluster(p.status.Next)
	return max(cluster.TaskManagers.Wanted, cluster.TaskManagers.Ready, cluster.Flink.Overview.TaskManagers) > workload.TaskManagers(spec)
}

// resize keeps the number of TaskManagers right on a cluster that is rescaled in place.
func (p *pass) resize() {
	current, next := p.status.Current, p.status.Next
	switch {
	case p.session():
		p.resizeSession()
	case p.betweenJobs() && cannotWrite(current):
		p.scale(next, func(needed int32, _ Pods) int32 { return needed })
	case p.sharesCluster() && current.IsFenced():
		p.grow(next)
	case !p.sharesCluster() && current != nil && current.Fence == nil && p.spec.ScaleMode == v1beta1.ScaleModeInPlace:
		// Of what a failed rescale has added, only pods that never started are sure to be idle. Kubernetes removes those first.
		p.scale(current, func(needed int32, pods Pods) int32 { return max(needed, min(pods.Wanted, pods.Ready)) })
	}
}

func (p *pass) grow(run *v1beta1.Run) {
	p.scale(run, func(needed int32, pods Pods) int32 { return max(needed, pods.Wanted) })
}

func (p *pass) scale(run *v1beta1.Run, target func(needed int32, pods Pods) int32) {
	pods, spec := p.cluster(run).TaskManagers, p.specOf(run)
	if spec == nil || pods.Deployment != Live || p.condemned(run.Cluster) {
		return
	}
	if wanted := target(workload.TaskManagers(spec), pods); wanted != pods.Wanted {
		p.act(Scale{Cluster: run.Cluster, TaskManagers: wanted})
	}
}
