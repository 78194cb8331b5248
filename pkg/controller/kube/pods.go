package kube

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// DoomedCost is the deletion cost of a pod that is to go first. It is the lowest that Kubernetes takes.
const DoomedCost = "-2147483647"

func observePods(cluster Objects, role workload.Role, explain Explain) model.Pods {
	var pods model.Pods
	for _, deployment := range cluster.Deployments {
		if RoleOf(deployment) != role {
			continue
		}
		pods.Deployment, pods.Wanted = model.Live, *cmp.Or(deployment.Spec.Replicas, new(int32(1)))
		pods.Selector = workload.SelectorOf(deployment)
		if deployment.DeletionTimestamp != nil {
			pods.Deployment, pods.DeletedAt = model.Terminating, deployment.DeletionTimestamp.Time
		}
		for _, failure := range deployment.Status.Conditions {
			if failure.Status == corev1.ConditionTrue {
				pods.Problem = problem(v1beta1.ReasonPodsRefused, "Kubernetes refuses the pods of %s: %s", deployment.Name, generatedName.ReplaceAllString(failure.Message, ""))
			}
		}
	}

	var running []string
	for _, pod := range cluster.Pods {
		if RoleOf(pod) != role || !MayHaveProcess(pod) {
			continue
		}
		pods.Remaining = append(pods.Remaining, pod.Name)
		pods.Labels = pod.Labels
		observeProcess(pod, &pods)
		if deleted := pod.DeletionTimestamp; deleted != nil {
			if deleted.After(pods.DeletedAt) {
				pods.DeletedAt = deleted.Time
			}
			continue
		}
		if pod.Status.Phase == corev1.PodPending {
			pods.Unstarted = cmp.Or(pods.Unstarted, pod.Name)
		}
		ready := pods.Ready
		for _, container := range pod.Status.ContainerStatuses {
			if exit := lastExit(container); outOfMemory(exit) && (pods.OutOfMemory == nil || exit.FinishedAt.After(pods.OutOfMemory.At.Time)) {
				pods.OutOfMemory = &v1beta1.OutOfMemory{At: exit.FinishedAt, Message: explainKill(pod, container, role)}
			}
			if container.Name == pod.Spec.Containers[0].Name && container.State.Running != nil {
				running = append(running, fmt.Sprintf("%s/%d", pod.UID, container.RestartCount))
				if container.Ready {
					pods.Ready++
					pods.ReadySince = latest(pods.ReadySince, readinessChangedAt(pod))
				}
				pods.StartedAt = latest(pods.StartedAt, container.State.Running.StartedAt.Time)
				pods.UnreadySince = latest(pods.UnreadySince, pods.StartedAt, readinessChangedAt(pod))
			}
		}
		pods.Members = append(pods.Members, model.Pod{Name: pod.Name, IP: pod.Status.PodIP, Node: pod.Spec.NodeName, Ready: pods.Ready > ready, Doomed: pod.Labels[markDoomed] != ""})
		if pods.Problem == nil {
			pods.Problem = podProblem(pod, role, explain)
		}
	}
	if pods.Running = strings.Join(running, ","); pods.Ready > 0 {
		pods.UnreadySince = time.Time{}
	}
	return pods
}

// observeProcess is also for a pod that is terminating.
func observeProcess(pod *corev1.Pod, pods *model.Pods) {
	for _, container := range pod.Status.ContainerStatuses {
		if container.Name != pod.Spec.Containers[0].Name {
			continue
		}
		if container.State.Running != nil {
			pods.Processes = append(pods.Processes, pod.Status.PodIP)
		}
		if halted(lastExit(container)) {
			// The count rises when the container starts again.
			restarts := container.RestartCount
			if container.State.Running != nil {
				restarts--
			}
			pods.Halted = fmt.Sprintf("%s/%d", pod.UID, restarts)
		}
	}
}

func halted(exit *corev1.ContainerStateTerminated) bool {
	return exit != nil && exit.ExitCode == flink.HaltExitCode
}

func readinessChangedAt(pod *corev1.Pod) time.Time {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.ContainersReady {
			return condition.LastTransitionTime.Time
		}
	}
	return time.Time{}
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// Each try at a pod has another name, which would change the message and with it status.
var generatedName = regexp.MustCompile(`^pods "[^"]*" is forbidden: `)

// MayHaveProcess is false once all containers of a pod have ended for good.
func MayHaveProcess(pod *corev1.Pod) bool {
	return pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded
}

func problem(reason v1beta1.Reason, format string, args ...any) *model.Problem {
	return &model.Problem{Reason: reason, Message: flink.Shorten(fmt.Sprintf(format, args...))}
}

func podProblem(pod *corev1.Pod, role workload.Role, explain Explain) *model.Problem {
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodScheduled {
			return problem(v1beta1.ReasonUnschedulable, "Pod %s cannot be scheduled: %s", pod.Name, condition.Message)
		}
	}
	for _, container := range pod.Status.ContainerStatuses {
		if found := containerProblem(pod, container, role, explain); found != nil {
			return found
		}
	}
	return nil
}

func lastExit(container corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(container.State.Terminated, container.LastTerminationState.Terminated)
}

func outOfMemory(exit *corev1.ContainerStateTerminated) bool {
	return exit != nil && exit.Reason == "OOMKilled"
}

func explainKill(pod *corev1.Pod, container corev1.ContainerStatus, role workload.Role) string {
	remedy := "raise its resources.limits.memory in the pod template"
	if container.Name == pod.Spec.Containers[0].Name {
		// More memory alone also makes Flink larger.
		remedy = fmt.Sprintf("raise the memory in %s.resources together with %[1]s.systemMemoryFraction, the share that Flink leaves free", role.ConfigField())
	}
	return fmt.Sprintf("Container %s of pod %s was killed for want of memory; %s", container.Name, pod.Name, remedy)
}

func containerProblem(pod *corev1.Pod, container corev1.ContainerStatus, role workload.Role, explain Explain) *model.Problem {
	if waiting := container.State.Waiting; waiting != nil {
		switch waiting.Reason {
		case "ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName":
			found := problem(v1beta1.ReasonImagePullFailed, "Container %s of pod %s cannot get its image; check its name and spec.imagePullSecrets: %s", container.Name, pod.Name, waiting.Message)
			found.Permanent = waiting.Reason == "InvalidImageName"
			return found
		case "CreateContainerConfigError", "CreateContainerError", "RunContainerError":
			return problem(v1beta1.ReasonContainerFailed, "Container %s of pod %s cannot start: %s", container.Name, pod.Name, waiting.Message)
		}
	}

	exit := lastExit(container)
	if exit == nil || exit.ExitCode == 0 || halted(exit) || container.Ready {
		return nil
	}
	if outOfMemory(exit) {
		return problem(v1beta1.ReasonContainerFailed, "%s", explainKill(pod, container, role))
	}
	return crashProblem(pod, container, role, explain)
}

// trimPod keeps all that this file reads of a pod, and nothing else: a field that is not copied here is empty above.
// Of the containers the spec keeps Flink's alone, and the status keeps the condition PodScheduled only while it is false.
func trimPod(pod *corev1.Pod) *corev1.Pod {
	trimmed := &corev1.Pod{ObjectMeta: trimMeta(pod), Status: corev1.PodStatus{Phase: pod.Status.Phase, PodIP: pod.Status.PodIP}}
	// Network policies select pods by any label.
	maps.Copy(trimmed.Labels, pod.Labels)
	if cluster := pod.Annotations[workload.LabelCluster]; cluster != "" {
		trimmed.Labels[workload.LabelCluster] = cluster
	}
	if pod.Annotations[corev1.PodDeletionCost] == DoomedCost {
		trimmed.Labels[markDoomed] = "true"
	}
	trimmed.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, Containers: []corev1.Container{{Name: workload.MainContainer(pod)}}}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.ContainersReady || (condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse) {
			trimmed.Status.Conditions = append(trimmed.Status.Conditions, condition)
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		kept := corev1.ContainerStatus{Name: status.Name, State: status.State, Ready: status.Ready, RestartCount: status.RestartCount}
		if last := status.LastTerminationState.Terminated; !status.Ready || outOfMemory(last) || halted(last) {
			kept.LastTerminationState = status.LastTerminationState
		}
		trimmed.Status.ContainerStatuses = append(trimmed.Status.ContainerStatuses, kept)
	}
	return trimmed
}
