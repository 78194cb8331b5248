package adopt

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

func TestSpecOfRebuildsTheCluster(t *testing.T) {
	onEachRecording(t, func(t *testing.T, r *recorded) {
		app := r.Stored.DeepCopy()
		require.NotNil(t, r.live())
		app.Spec = *r.live()
		require.Empty(t, app.Validate())

		for i, ours := range r.rebuilt(&app.Spec).deployments() {
			lyfts := r.deployments()[i]
			assert.Equal(t, lyfts.Spec.Replicas, ours.Spec.Replicas)
			assert.Equal(t, lyfts.Annotations[annotationNonce], ours.Annotations[annotationNonce])
			// A heap size of the user's is left out beside a process size.
			assert.Subset(t, append(settingLines(ours), "taskmanager.heap.size: 1g"), settingLines(lyfts))
			assert.Equal(t, essentials(lyfts.Spec.Template.Spec), essentials(ours.Spec.Template.Spec))
		}
	})
}

// essentials returns the part of a pod that the spec decides.
func essentials(pod corev1.PodSpec) map[string]any {
	container := pod.Containers[0]
	last := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == variableRole })
	container.Env = slices.DeleteFunc(slices.Clone(container.Env[last:]), func(v corev1.EnvVar) bool {
		return holdsSettings(v) || v.Name == "FLINK_ENV_JAVA_OPTS_JM" || v.Name == "FLINK_ENV_JAVA_OPTS_TM"
	})
	container.VolumeMounts = slices.DeleteFunc(append([]corev1.VolumeMount{}, container.VolumeMounts...), isScriptMount)
	pod.Volumes = slices.DeleteFunc(append([]corev1.Volume{}, pod.Volumes...), func(v corev1.Volume) bool { return v.Name == workload.ScriptVolume })
	var ports []int32
	for _, port := range container.Ports {
		ports = append(ports, port.ContainerPort)
	}
	return treeOf(map[string]any{"all": []any{
		container.Image, container.ImagePullPolicy, container.Env, container.EnvFrom, container.Resources, container.VolumeMounts, ports,
		pod.Volumes, pod.ImagePullSecrets, pod.ServiceAccountName, valueOr(pod.SecurityContext, corev1.PodSecurityContext{}),
		pod.NodeSelector, pod.Tolerations, pod.Affinity,
	}})
}

func TestSpecOfReadsTheUsersOwnValues(t *testing.T) {
	r := load(t, "rich")
	written, live := r.Written.Spec, r.live()
	assert.Equal(t, []any{written.JarName, written.EntryClass, written.ProgramArgs, written.Parallelism, written.TaskManagerConfig.TaskSlots},
		[]any{live.JarName, live.EntryClass, live.ProgramArgs, live.Parallelism, live.TaskManagerConfig.TaskSlots})
	assert.Equal(t, new(0.35), live.JobManagerConfig.SystemMemoryFraction)
	assert.Equal(t, new(0.2), live.TaskManagerConfig.SystemMemoryFraction)
	settings := written.FlinkConfig.Settings()
	delete(settings, settingAddress)
	delete(settings, settingSlots)
	assert.Equal(t, settings, live.FlinkConfig.Settings())

	assert.Equal(t, v1beta1.DeploymentModeBlueGreen, load(t, "blue-green").live().DeploymentMode)
	assert.Equal(t, new(0.3), load(t, "heap").live().TaskManagerConfig.OffHeapMemoryFraction)
	assert.Equal(t, "mine", load(t, "high-availability").live().FlinkConfig.Settings()["high-availability.cluster-id"])
}

func TestSpecOfOurOwnDeployments(t *testing.T) {
	for _, name := range []string{"rich", "heap", "high-availability"} {
		r := load(t, name)
		first := r.rebuilt(r.live())
		second := r.rebuilt(first.live())
		assert.Equal(t, treeOf(first), treeOf(second), name)
		assert.NotContains(t, first.live().FlinkConfig, "kubernetes.cluster-id", name)
	}
}

func TestSpecOfSeesThroughSidecars(t *testing.T) {
	r := load(t, "rich")
	want := r.live()
	for _, deployment := range r.deployments() {
		pod := &deployment.Spec.Template.Spec
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: "mesh"})
		pod.Containers = slices.Insert(pod.Containers, 0, corev1.Container{
			Name: "proxy", Image: "proxy:1", VolumeMounts: []corev1.VolumeMount{{Name: "mesh"}, {Name: "scratch"}},
		})
	}
	assert.Equal(t, want, r.live())
}

func TestSpecOfUnknownDeployments(t *testing.T) {
	r := load(t, "rich")
	assert.Nil(t, SpecOf(nil, r.TaskManager))
	assert.Nil(t, SpecOf(r.JobManager, nil))
	bare := r.JobManager.DeepCopy()
	bare.Annotations = nil
	assert.Nil(t, SpecOf(bare, r.TaskManager))
	r.TaskManager.Spec.Template.Spec.Containers[0].Env = nil
	assert.Nil(t, r.live())
}

func TestScalingByHandIsNoEdit(t *testing.T) {
	r := load(t, "rich")
	want := r.live()
	r.JobManager.Spec.Replicas, r.TaskManager.Spec.Replicas = new(int32(0)), new(int32(9))
	assert.Equal(t, want, r.live())

	// v0.5.0 has the hash of a pod in a label.
	template := &r.TaskManager.Spec.Template
	template.Labels[workload.LabelCluster] = template.Annotations[workload.LabelCluster]
	delete(template.Annotations, workload.LabelCluster)
	assert.Equal(t, want, r.live())
}
