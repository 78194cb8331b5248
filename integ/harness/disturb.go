package harness

import (
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

// Signal sends a signal to every process in a pod's containers. After KILL, the kubelet restarts them.
func (a *App) Signal(pod *corev1.Pod, signal string) {
	a.t.Helper()
	for _, container := range pod.Status.ContainerStatuses {
		if _, id, started := strings.Cut(container.ContainerID, "://"); started {
			// The container may have ended by itself.
			a.Shell(`kill -"$2" `+containerProcess+` || true`, id, signal)
		}
	}
}

// ClusterOf returns the id of a pod's Flink cluster.
func ClusterOf(pod *corev1.Pod) string { return pod.Annotations["flink-app-hash"] }

// CurrentPods returns the pods of a role in the cluster of the confirmed job.
func (a *App) CurrentPods(role Role) []*corev1.Pod {
	a.t.Helper()
	cluster := a.Get().Status.DeployHash
	var pods []*corev1.Pod
	for _, pod := range a.Pods(role) {
		if ClusterOf(&pod) == cluster && pod.DeletionTimestamp == nil {
			pods = append(pods, &pod)
		}
	}
	require.NotEmpty(a.t, pods, "cluster %s has no %s", cluster, role)
	return pods
}

// WhileOperatorIsDown kills the operator, does the work, and starts it again.
func (a *App) WhileOperatorIsDown(work func()) {
	a.t.Helper()
	mustRunAlone(a.t)
	require.NoError(a.t, a.env.Operator.Kill(a.t.Context()))
	defer func() { require.NoError(a.t, a.env.Operator.Start(a.t.Context())) }()
	work()
}
