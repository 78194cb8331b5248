package controller

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// objects are trimmed objects that bear one application's name.
type objects struct {
	deployments []*appsv1.Deployment
	pods        []*corev1.Pod
	services    []*corev1.Service
	ingresses   []*networkingv1.Ingress
	revisions   []*appsv1.ControllerRevision
	records     []*corev1.ConfigMap
	accessories []object
}

func ownerOf(object metav1.Object) types.UID { return types.UID(object.GetLabels()[workload.LabelUID]) }

func clusterOf(object metav1.Object) string { return object.GetLabels()[workload.LabelCluster] }

func colourOf(object metav1.Object) v1beta1.Colour {
	return v1beta1.Colour(object.GetLabels()[workload.LabelColour])
}

func isUnclaimed(object metav1.Object) bool { return object.GetLabels()[markUnclaimed] != "" }

func roleOf(object metav1.Object) workload.Role {
	return workload.Role(object.GetLabels()[workload.LabelRole])
}

// split separates an application's objects, in the order of their names, from those of its deleted namesakes.
// An object with no owner is someone else's and in neither, unless it is a pod of a Flink cluster.
func (o objects) split(uid types.UID) (own, namesakes objects) {
	o = o.where(hasOwnName).withAccessories().sorted()
	labelled := func(object metav1.Object) bool { return uid != "" && ownerOf(object) == uid }
	// A pod of Lyft's operator names its cluster alone.
	clusters := clusterIDs(o.where(labelled))
	owned := func(object metav1.Object) bool {
		_, isPod := object.(*corev1.Pod)
		return labelled(object) || (isPod && ownerOf(object) == "" && slices.Contains(clusters, clusterOf(object)))
	}
	left := func(object metav1.Object) bool {
		_, isPod := object.(*corev1.Pod)
		return !owned(object) && (ownerOf(object) != "" || (isPod && clusterOf(object) != ""))
	}
	return o.where(owned), o.where(left)
}

// hasOwnName is false for a user's copy of an object, such as the Service to which kubectl expose gives the same labels.
func hasOwnName(object metav1.Object) bool {
	app, cluster := object.GetLabels()[workload.LabelApp], clusterOf(object)
	if isAccessory(object) {
		return object.GetName() == app || object.GetName() == workload.UIName(app, colourOf(object))
	}
	switch object.(type) {
	case *corev1.Service, *networkingv1.Ingress:
		return (cluster == "" && object.GetName() == workload.RouteName(app, colourOf(object))) || object.GetName() == workload.ClusterName(app, cluster)
	case *appsv1.Deployment:
		return strings.HasPrefix(object.GetName(), workload.ClusterName(app, cluster)+"-")
	}
	return true
}

func (o objects) where(keep func(metav1.Object) bool) objects {
	return objects{
		deployments: filtered(o.deployments, keep), pods: filtered(o.pods, keep), services: filtered(o.services, keep),
		ingresses: filtered(o.ingresses, keep), revisions: filtered(o.revisions, keep), records: filtered(o.records, keep),
		accessories: filtered(o.accessories, keep),
	}
}

func filtered[T metav1.Object](all []T, keep func(metav1.Object) bool) []T {
	var kept []T
	for _, object := range all {
		if keep(object) {
			kept = append(kept, object)
		}
	}
	return kept
}

func (o objects) sorted() objects {
	return objects{
		deployments: byName(o.deployments), pods: byName(o.pods), services: byName(o.services),
		ingresses: byName(o.ingresses), revisions: byName(o.revisions), records: byName(o.records), accessories: byName(o.accessories),
	}
}

func byName[T metav1.Object](all []T) []T {
	slices.SortFunc(all, func(a, b T) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return all
}

func (o objects) ofCluster(id string) objects {
	return o.where(func(object metav1.Object) bool { return clusterOf(object) == id })
}

// ofRoute returns the Service and the Ingress that follow the job of a colour.
func (o objects) ofRoute(colour v1beta1.Colour) objects {
	return o.where(func(object metav1.Object) bool { return clusterOf(object) == "" && colourOf(object) == colour })
}

// deployment returns nil if there is none.
func (o objects) deployment(cluster string, role workload.Role) *appsv1.Deployment {
	for _, deployment := range o.deployments {
		if clusterOf(deployment) == cluster && roleOf(deployment) == role {
			return deployment
		}
	}
	return nil
}

// aim gives a rendered Service the selector of a cluster's live JobManagers, which may not be of this operator's making.
func (o objects) aim(service *corev1.Service, cluster string) *corev1.Service {
	if live := o.deployment(cluster, workload.JobManager); live != nil {
		service.Spec.Selector = workload.SelectorOf(live)
	}
	return service
}

func (o objects) leadsTo(service *corev1.Service, cluster string) bool {
	if live := o.deployment(cluster, workload.JobManager); live != nil {
		return workload.Selects(service, live)
	}
	return workload.LeadsTo(service, cluster)
}

// unclaimed returns what Lyft's operator has made, and what is older than the record. A foreground deletion would take those before the savepoint.
func (o objects) unclaimed() []object {
	exposed := func(object metav1.Object) bool {
		return isUnclaimed(object) ||
			(len(o.records) > 0 && object.GetDeletionTimestamp() == nil && !strings.Contains(object.GetLabels()[markRecords], string(o.records[0].UID)+","))
	}
	return slices.Concat(asObjects(filtered(o.deployments, exposed)), asObjects(filtered(o.services, exposed)))
}

// service returns a cluster's own Service, or nil.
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
