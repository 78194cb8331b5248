package controller

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// objects are trimmed objects that bear one application's name.
type objects struct {
	deployments []*appsv1.Deployment
	pods        []*corev1.Pod
	services    []*corev1.Service
	revisions   []*appsv1.ControllerRevision
	records     []*corev1.ConfigMap
}

func ownerOf(object metav1.Object) types.UID { return types.UID(object.GetLabels()[workload.LabelUID]) }

func clusterOf(object metav1.Object) string { return object.GetLabels()[workload.LabelCluster] }

func roleOf(object metav1.Object) workload.Role {
	return workload.Role(object.GetLabels()[workload.LabelRole])
}

// split separates an application's objects, in the order of their names, from those of its deleted namesakes.
// An object with no owner is someone else's and in neither, unless it is a pod of a Flink cluster.
func (o objects) split(uid types.UID) (own, namesakes objects) {
	o = o.where(hasOwnName)
	owned := func(object metav1.Object) bool { return uid != "" && ownerOf(object) == uid }
	left := func(object metav1.Object) bool {
		_, isPod := object.(*corev1.Pod)
		return !owned(object) && (ownerOf(object) != "" || (isPod && clusterOf(object) != ""))
	}
	return o.where(owned), o.where(left)
}

// hasOwnName is false for a user's copy of an object, such as the Service to which kubectl expose gives the same labels.
func hasOwnName(object metav1.Object) bool {
	app, cluster := object.GetLabels()[workload.LabelApp], clusterOf(object)
	switch object.(type) {
	case *corev1.Service:
		return (cluster == "" && object.GetName() == app) || object.GetName() == workload.ClusterName(app, cluster)
	case *appsv1.Deployment:
		return strings.HasPrefix(object.GetName(), workload.ClusterName(app, cluster)+"-")
	}
	return true
}

func (o objects) where(keep func(metav1.Object) bool) objects {
	return objects{
		deployments: sorted(o.deployments, keep), pods: sorted(o.pods, keep), services: sorted(o.services, keep),
		revisions: sorted(o.revisions, keep), records: sorted(o.records, keep),
	}
}

func sorted[T metav1.Object](all []T, keep func(metav1.Object) bool) []T {
	var kept []T
	for _, object := range all {
		if keep(object) {
			kept = append(kept, object)
		}
	}
	slices.SortFunc(kept, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return kept
}

func (o objects) ofCluster(id string) objects {
	return o.where(func(object metav1.Object) bool { return clusterOf(object) == id })
}

// service returns a cluster's own Service, or for no cluster the application's. It is nil if there is none.
func (o objects) service(cluster string) *corev1.Service {
	for _, service := range o.services {
		if clusterOf(service) == cluster {
			return service
		}
	}
	return nil
}

// active names a Deployment or a pod that may have a process, or nothing.
func (o objects) active() string {
	for _, pod := range o.pods {
		if mayHaveProcess(pod) {
			return "pod " + pod.Name
		}
	}
	if len(o.deployments) > 0 {
		return "Deployment " + o.deployments[0].Name
	}
	return ""
}
