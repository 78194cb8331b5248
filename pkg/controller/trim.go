package controller

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// trim returns what the caches keep of an object. Trimming twice is the same as once.
func trim(object any) any {
	switch object := object.(type) {
	case *v1beta1.FlinkApplication:
		object.ManagedFields = nil
		delete(object.Annotations, corev1.LastAppliedConfigAnnotation)
	case *appsv1.Deployment:
		conditions := slices.DeleteFunc(object.Status.Conditions, func(c appsv1.DeploymentCondition) bool { return c.Type != appsv1.DeploymentReplicaFailure })
		return &appsv1.Deployment{
			ObjectMeta: trimMeta(object), Spec: appsv1.DeploymentSpec{Replicas: object.Spec.Replicas},
			Status: appsv1.DeploymentStatus{Conditions: append([]appsv1.DeploymentCondition(nil), conditions...)},
		}
	case *corev1.Pod:
		return trimPod(object)
	case *corev1.Service:
		return &corev1.Service{ObjectMeta: trimMeta(object), Spec: corev1.ServiceSpec{Selector: object.Spec.Selector, Ports: object.Spec.Ports}}
	case *appsv1.ControllerRevision:
		object.ObjectMeta = trimMeta(object)
	case *corev1.ConfigMap:
		object.ObjectMeta = trimMeta(object)
	}
	return object
}

func trimMeta(object metav1.Object) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Name: object.GetName(), Namespace: object.GetNamespace(), UID: object.GetUID(), ResourceVersion: object.GetResourceVersion(),
		DeletionTimestamp: object.GetDeletionTimestamp(), Labels: map[string]string{},
	}
	for _, key := range []string{workload.LabelApp, workload.LabelCluster, workload.LabelRole, workload.LabelRevision, workload.LabelUID} {
		if value, set := object.GetLabels()[key]; set {
			meta.Labels[key] = value
		}
	}
	// Objects of Lyft's operator name their application in an owner reference alone.
	if owner := metav1.GetControllerOfNoCopy(object); owner != nil && owner.Kind == v1beta1.Kind && meta.Labels[workload.LabelUID] == "" {
		meta.Labels[workload.LabelUID] = string(owner.UID)
	}
	return meta
}

// trimPod keeps Flink's container as the only one in the spec, and the cluster's id as a label.
func trimPod(pod *corev1.Pod) *corev1.Pod {
	trimmed := &corev1.Pod{ObjectMeta: trimMeta(pod), Status: corev1.PodStatus{Phase: pod.Status.Phase}}
	if cluster := pod.Annotations[workload.LabelCluster]; cluster != "" {
		trimmed.Labels[workload.LabelCluster] = cluster
	}
	trimmed.Spec.Containers = []corev1.Container{{Name: workload.MainContainer(pod)}}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			trimmed.Status.Conditions = append(trimmed.Status.Conditions, condition)
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		kept := corev1.ContainerStatus{Name: status.Name, State: status.State, Ready: status.Ready, RestartCount: status.RestartCount}
		if !status.Ready {
			kept.LastTerminationState = status.LastTerminationState
		}
		trimmed.Status.ContainerStatuses = append(trimmed.Status.ContainerStatuses, kept)
	}
	return trimmed
}
