package kube

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// These labels exist in the caches alone. No real label can have such a name.
const (
	// markUnclaimed is on an object that has no label with its application's UID.
	markUnclaimed = "(unclaimed)"
	// markHash holds a Deployment's own cluster label, where that differs from its pods'.
	markHash = "(hash)"
	// markDoomed is on a pod that has the DoomedCost.
	markDoomed = "(doomed)"
	// markRecords lists the UIDs of the ConfigMaps that own an object, each before a comma.
	markRecords = "(records)"
)

// Trim returns what the caches keep of an object. Trimming twice is the same as once.
func Trim(object any) any {
	switch object := object.(type) {
	case *v1beta1.FlinkApplication:
		object.ManagedFields = nil
		// It is part of the hash of Lyft's operator.
		if !object.Status.WrittenByLyft() {
			delete(object.Annotations, corev1.LastAppliedConfigAnnotation)
		}
	case *appsv1.Deployment:
		return trimDeployment(object)
	case *networkingv1.Ingress:
		return trimIngress(object)
	case *corev1.Pod:
		return trimPod(object)
	case *corev1.Service:
		return &corev1.Service{ObjectMeta: trimMeta(object), Spec: corev1.ServiceSpec{Selector: object.Spec.Selector, Ports: restPort(object)}}
	case *policyv1.PodDisruptionBudget:
		return &policyv1.PodDisruptionBudget{ObjectMeta: trimMeta(object)}
	case *networkingv1.NetworkPolicy:
		trimmed := &networkingv1.NetworkPolicy{ObjectMeta: trimMeta(object)}
		if !isAccessory(object) {
			trimmed.Spec = networkingv1.NetworkPolicySpec{PodSelector: object.Spec.PodSelector, PolicyTypes: object.Spec.PolicyTypes}
		}
		return trimmed
	case *appsv1.ControllerRevision:
		object.ObjectMeta = trimMeta(object)
	case *corev1.ConfigMap:
		created := object.CreationTimestamp
		object.ObjectMeta = trimMeta(object)
		object.CreationTimestamp = created
	}
	return object
}

func restPort(service *corev1.Service) []corev1.ServicePort {
	for _, port := range service.Spec.Ports {
		if port.Name == workload.RESTPortName {
			return []corev1.ServicePort{{Name: workload.RESTPortName, Port: port.Port, AppProtocol: port.AppProtocol}}
		}
	}
	return nil
}

func trimMeta(object metav1.Object) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name: object.GetName(), Namespace: object.GetNamespace(), UID: object.GetUID(), ResourceVersion: object.GetResourceVersion(),
		DeletionTimestamp: object.GetDeletionTimestamp(), Labels: map[string]string{},
	}
	for _, key := range []string{workload.LabelApp, workload.LabelCluster, workload.LabelRole, workload.LabelColour, workload.LabelRevision, workload.LabelUID, workload.LabelStandalone, workload.LabelDigest, markUnclaimed, markHash, markRecords} {
		if value, set := object.GetLabels()[key]; set {
			meta.Labels[key] = value
		}
	}
	if keys := object.GetAnnotations()[workload.AnnotationOwnKeys]; keys != "" {
		meta.Annotations = map[string]string{workload.AnnotationOwnKeys: keys}
	}
	for _, owner := range object.GetOwnerReferences() {
		if owner.Kind == "ConfigMap" {
			meta.Labels[markRecords] += string(owner.UID) + ","
		}
	}
	// Objects of Lyft's operator name their application in an owner reference alone.
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil && owner.Kind == v1beta1.Kind && meta.Labels[workload.LabelUID] == "" {
		meta.Labels[workload.LabelUID], meta.Labels[markUnclaimed] = string(owner.UID), "true"
	}
	return meta
}

// trimDeployment takes the cluster's id from the pods, which a rescale in place by Lyft's operator does not relabel.
func trimDeployment(deployment *appsv1.Deployment) *appsv1.Deployment {
	trimmed := &appsv1.Deployment{ObjectMeta: trimMeta(deployment), Spec: appsv1.DeploymentSpec{
		Replicas: deployment.Spec.Replicas, Selector: &metav1.LabelSelector{MatchLabels: workload.SelectorOf(deployment)},
	}}
	trimmed.Generation = deployment.Generation
	pods := &deployment.Spec.Template
	if cluster := cmp.Or(pods.Annotations[workload.LabelCluster], ClusterOf(pods)); cluster != "" && cluster != ClusterOf(deployment) {
		trimmed.Labels[workload.LabelCluster], trimmed.Labels[markHash] = cluster, ClusterOf(deployment)
	}
	for _, condition := range deployment.Status.Conditions {
		if condition.Type == appsv1.DeploymentReplicaFailure {
			trimmed.Status.Conditions = append(trimmed.Status.Conditions, condition)
		}
	}
	return trimmed
}

// trimIngress labels an Ingress of Lyft's operator with the colour that only its name tells.
func trimIngress(ingress *networkingv1.Ingress) *networkingv1.Ingress {
	trimmed := &networkingv1.Ingress{ObjectMeta: trimMeta(ingress), Spec: networkingv1.IngressSpec{Rules: ingress.Spec.Rules}}
	if workload.LeadsOverTLS(ingress) {
		metav1.SetMetaDataAnnotation(&trimmed.ObjectMeta, workload.AnnotationBackendProtocol, ingress.Annotations[workload.AnnotationBackendProtocol])
	}
	for _, colour := range []v1beta1.Colour{v1beta1.ColourGreen, v1beta1.ColourBlue} {
		if ingress.Name == workload.RouteName(ingress.Labels[workload.LabelApp], colour) {
			trimmed.Labels[workload.LabelColour] = string(colour)
		}
	}
	return trimmed
}
