package controller

import (
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// drainSeeds is the period of the seeds whose application has spec.drain.
const drainSeeds = 9

// simDrains is the truth about cordons.
type simDrains struct {
	cordoned map[string]bool
	// touched holds the clusters that have had a pod on a cordoned node.
	touched map[string]bool
}

func (s *simulation) enableDrains() {
	s.drains, s.server.OpenNode = &simDrains{cordoned: map[string]bool{}, touched: map[string]bool{}}, "node-0"
}

func (s *simulation) addDrain(spec *v1beta1.FlinkApplicationSpec) {
	if s.drains != nil && spec.DeploymentMode != v1beta1.DeploymentModeSingle {
		spec.Drain = &v1beta1.DrainPolicy{MaxWait: "3m"}
	}
}

// maybeCordon closes the node that has the newest pods, and sometimes opens it again.
func (s *simulation) maybeCordon() {
	if s.drains == nil || s.chance(0.5) {
		return
	}
	s.awaitMoment()
	node := s.server.OpenNode
	s.server.OpenNode = fmt.Sprint("node-", len(s.drains.cordoned)+1)
	for _, pod := range kubesim.List[*corev1.Pod](&s.server.Store) {
		if pod.Spec.NodeName == node {
			s.drains.touched[pod.Annotations[workload.LabelCluster]] = true
		}
	}
	if s.setCordon(node, true); s.chance(0.2) {
		s.later(s.between(time.Second, time.Minute), func() { s.setCordon(node, false) })
	}
}

func (s *simulation) setCordon(node string, cordoned bool) {
	s.log("user", "sets the cordon of %s to %t", node, cordoned)
	s.drains.cordoned = maps.Clone(s.drains.cordoned)
	s.drains.cordoned[node] = cordoned
	for _, operator := range []*simOperator{s.operator, s.rival} {
		if operator != nil {
			operator.enqueueAll()
		}
	}
}

func (s *simulation) nodesFor(cache.ObjectName) model.Nodes {
	return model.Nodes{Cordoned: s.drains.cordoned}
}

// leavesCordonedNode reports whether spec.drain asks for a run's job to be stopped.
func (s *simulation) leavesCordonedNode(run *v1beta1.Run) bool {
	leaves := s.drains != nil && s.drains.touched[run.Cluster] && s.app().Spec.Drain != nil
	s.reached["move off a cordoned node"] = s.reached["move off a cordoned node"] || leaves
	return leaves
}

// holdsDrainUp is for an application that has settled.
func (s *simulation) holdsDrainUp() bool {
	return s.drains != nil && len(kubesim.List[*policyv1.PodDisruptionBudget](&s.server.Store)) > 0 &&
		slices.ContainsFunc(kubesim.List[*corev1.Pod](&s.server.Store), func(pod *corev1.Pod) bool {
			standby := s.app().Status.Standby
			// No budget refuses the eviction of a pod that has failed.
			return s.drains.cordoned[pod.Spec.NodeName] && pod.Status.Phase != corev1.PodFailed && (standby == nil || standby.Cluster != pod.Annotations[workload.LabelCluster])
		})
}
