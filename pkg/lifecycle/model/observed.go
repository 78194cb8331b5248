package model

import (
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/autoscaler"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// Observed is what the caches hold about one application.
type Observed struct {
	// Review may be out of date, or zero.
	Review Review
	// Defaults is what the operator's configuration now has for the application, as JSON.
	Defaults string
	// SpecSeenAt is when this operator first saw the resource's generation. A deletion begins one too.
	SpecSeenAt time.Time
	// Clusters holds, by id, each cluster of which an object is left.
	Clusters map[string]Cluster
	// Revisions holds the stored specs, oldest first.
	Revisions []Revision
	// Routes has an entry for each Service that follows the job, with the cluster that it leads to, if any.
	Routes    map[v1beta1.Colour]string
	Ingresses map[v1beta1.Colour]Ingress
	// Accessories holds the digest of each by its id.
	Accessories map[string]string
	// Unclaimed says that a Deployment or Service is still as Lyft's operator made it, or lacks the record as its second owner.
	Unclaimed bool
	// Record is nil while the restore point record does not exist.
	Record *workload.Record
	// LeftRecord is that of the last deleted application of the same name that ran a job, or nil.
	LeftRecord *workload.Record
	// IdleDeleted holds the deleted applications of the same name of which no job has got anywhere.
	IdleDeleted []types.UID
	// Isolating holds the pod selectors of other people's network policies in the namespace.
	Isolating []metav1.LabelSelector
	// Nodes is zero unless the application has asked for them.
	Nodes Nodes
	// Related holds, by name, the session clusters that the application uses or has a seat on, and the applications that use it.
	Related map[string]*v1beta1.FlinkApplication
	// Unseen holds the guests that may still exist although their status cannot be read.
	Unseen map[types.UID]bool
	// Leftover names a Deployment, a pod or a job on a shared cluster that a deleted application of the same name has left.
	Leftover string
	// Metadata is a digest of the resource's labels and annotations.
	Metadata string
	// Failed holds, why the last attempt at an action failed.
	Failed map[ActionKey]ActionError
	// Tried holds, the actions that are still asked for and that Kubernetes has found valid.
	Tried map[ActionKey]bool
	// Autoscaler is what the last decision has left.
	Autoscaler autoscaler.Memory
	// Denied holds the permits of which none is free.
	Denied [Permits]bool
}

// Nodes is what is known of the Kubernetes cluster's nodes.
type Nodes struct {
	// Cordoned is nil until the nodes have been listed.
	Cordoned map[string]bool
	// Forbidden says that the operator may not see them.
	Forbidden bool
}

// Ingress is what an Ingress leads from and to.
type Ingress struct {
	Host    string
	Port    int32
	OverTLS bool
	// Inherited says that Lyft's operator made it. That operator never updated an Ingress, so people have edited them by hand.
	Inherited bool
}

// Revision is a stored spec.
type Revision struct {
	Hash string
	// Spec decodes it, or returns nil.
	Spec func() *v1beta1.FlinkApplicationSpec
}

// ActionError is Kubernetes' refusal of an action.
type ActionError struct {
	Message  string
	Attempts int32
	// Permanent says that the same request can never succeed.
	Permanent            bool
	NamespaceTerminating bool
	// Exists says that the object is there, though the caches do not show it.
	Exists bool
}

// Cluster is one Flink session cluster. The zero Cluster does not exist.
type Cluster struct {
	HasService   bool
	JobManagers  Pods
	TaskManagers Pods
	Flink        flink.View
	// Seat is set if the pods are those of a shared cluster.
	Seat *Seat

	// Hash and Colour are the labels of its Deployments.
	Hash   string
	Colour v1beta1.Colour
	// Claimed says that this operator has created or adopted it, and Inherited that it has pods of Lyft's operator.
	Claimed, Inherited bool
	// Inspection is nil until an Inspect action has succeeded.
	Inspection *Inspection
}

// Inspection is what a cluster's whole Deployments show.
type Inspection struct {
	// Spec is what they run, or nil if that cannot be told.
	Spec *v1beta1.FlinkApplicationSpec
}

// Presence says whether a Deployment exists.
type Presence int

// The presences.
const (
	Absent Presence = iota
	Terminating
	Live
)

// Pods is a Deployment and its pods.
type Pods struct {
	Deployment Presence
	Wanted     int32
	Ready      int32
	// Selector is the Deployment's.
	Selector map[string]string
	// Remaining names the pods that may have a process, terminating ones included.
	Remaining []string
	// Members holds those of them that are not terminating.
	Members []Pod
	// Unstarted names one of those that is still pending.
	Unstarted string
	// DeletedAt is when the Deployment or a pod was last marked as deleted.
	DeletedAt time.Time
	// Running gives the UID and restart count of each pod that runs Flink and is not terminating.
	Running string
	// StartedAt is when the last of those processes began.
	StartedAt time.Time
	// Labels are those of one of them.
	Labels map[string]string
	// Processes holds the address of each pod in which Flink runs, terminating ones included.
	Processes []string
	// Halted is what Running gave for a process that the probe has halted.
	Halted string
	// UnreadySince is zero unless Flink runs in some pods, and fails the readiness probe in all of them.
	UnreadySince time.Time
	// ReadySince is when the last of the pods that are ready became so.
	ReadySince time.Time
	Problem    *Problem
	// OutOfMemory is the last such end of one of the pods' containers, or nil.
	OutOfMemory *v1beta1.OutOfMemory
}

// AllAmong reports whether each process is one of the TaskManagers that are registered.
// A count does not show that, since one that was killed stays registered for a while, and would stand in for one that is cut off.
func (p Pods) AllAmong(registered []string) bool {
	unmatched := map[string]int{}
	for _, address := range registered {
		unmatched[address]++
	}
	isRegistered := func(address string) bool { return unmatched[address] > 0 }
	if len(p.Processes) > 0 && !slices.ContainsFunc(p.Processes, isRegistered) && !slices.ContainsFunc(p.Members, func(pod Pod) bool { return isRegistered(pod.IP) }) {
		// An image's own entry point may give them other names than their pods' addresses. A pod with no process may replace one that is still registered.
		return len(registered) >= max(len(p.Processes), len(p.Members))
	}
	return !slices.ContainsFunc(p.Processes, func(address string) bool {
		unmatched[address]--
		return unmatched[address] < 0
	})
}

// Pod is one of a Deployment's.
type Pod struct {
	Name, IP, Node string
	// Doomed says that a MarkPod action has asked for it to go first.
	Ready, Doomed bool
}

// Problem is what keeps a pod from running.
type Problem struct {
	Reason  v1beta1.Reason
	Message string
	// Permanent says that only another spec can end it.
	Permanent bool
	// InHighAvailability says that Flink has crashed in the code for high availability. That code also runs, and can fail, when it is off.
	InHighAvailability bool
}

// ClusterIDs returns the keys of Clusters, in order.
func (o Observed) ClusterIDs() []string { return slices.Sorted(maps.Keys(o.Clusters)) }

// HasDrainBudget reports whether an application's evictions are refused for spec.drain.
func (o Observed) HasDrainBudget(app string) bool {
	return o.Accessories[workload.DrainBudgetID(app)] != ""
}

// PodsRemain reports whether any cluster of the application's own still has a Deployment or a pod.
func (o Observed) PodsRemain() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(o.Clusters)), func(cluster Cluster) bool { return !cluster.Gone() && cluster.Seat == nil })
}

// AnyClaimed reports whether this operator has created or adopted any of the clusters.
func (o Observed) AnyClaimed() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(o.Clusters)), func(cluster Cluster) bool { return cluster.Claimed })
}

// Deployed reports whether both Deployments exist.
func (c Cluster) Deployed() bool {
	return c.JobManagers.Deployment == Live && c.TaskManagers.Deployment == Live
}

// PartlyDeployed reports whether at least one Deployment exists.
func (c Cluster) PartlyDeployed() bool {
	return c.JobManagers.Deployment == Live || c.TaskManagers.Deployment == Live
}

// Gone reports whether no Deployment and no pod is left.
func (c Cluster) Gone() bool { return c.JobManagers.Gone() && c.TaskManagers.Gone() }

// Gone reports whether the Deployment and all its pods have been removed.
func (p Pods) Gone() bool { return p.Deployment == Absent && len(p.Remaining) == 0 }

// Reachable reports whether there is anything to ask. Asking earlier would leave a miss in the DNS cache.
func (c Cluster) Reachable() bool { return c.HasService && c.JobManagers.Running != "" }

// Answers reports whether the last poll of the JobManager succeeded.
func (c Cluster) Answers() bool { return c.Reachable() && c.Flink.Answers() }

// JobMemory is how long the JobManager can be trusted to list a job that has ended. It is never more than Flink's default.
func (c Cluster) JobMemory() time.Duration {
	if settings := c.Flink.Settings; settings != nil && settings.JobExpiry > 0 {
		return min(settings.JobExpiry, time.Hour)
	}
	return time.Hour
}

// Problem returns the worst thing that keeps a pod from running, or nil.
func (c Cluster) Problem() *Problem {
	if c.JobManagers.Problem != nil && (c.JobManagers.Problem.Permanent || c.TaskManagers.Problem == nil || !c.TaskManagers.Problem.Permanent) {
		return c.JobManagers.Problem
	}
	return c.TaskManagers.Problem
}
