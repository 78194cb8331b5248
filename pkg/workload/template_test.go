package workload

import (
	"maps"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func namesOf(containers []corev1.Container) (names []string) {
	for _, container := range containers {
		names = append(names, container.Name)
	}
	return names
}

func TestTemplatesMergeByName(t *testing.T) {
	cluster := clusterWith(t, `
volumes: [{name: data, emptyDir: {}}]
volumeMounts: [{name: data, mountPath: /data, readOnly: true}]
podTemplate:
  metadata: {labels: {team: a, tier: b}}
  spec:
    priorityClassName: high
    containers:
      - {name: agent, image: "agent:1", args: [a]}
      - {name: flink, env: [{name: SHARED, value: $(HOST_IP)}, {name: HOST_NAME, value: fixed}]}
      - {name: jobmanager, readinessProbe: {tcpSocket: {port: rpc}, failureThreshold: 9}}
taskManagerConfig:
  podTemplate:
    metadata: {labels: {tier: c}}
    spec:
      volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      containers:
        - {name: agent, args: [b]}
        - name: flink-main-container
          resources: {limits: {nvidia.com/gpu: 1}}
          ports: [{name: prometheus, containerPort: 9249}]
          volumeMounts: [{name: data, mountPath: /data}]
`)
	cluster.options.ContainerNameFormat = "flink-%s"
	jobManager, taskManager := cluster.Deployment(JobManager).Spec.Template, cluster.Deployment(TaskManager).Spec.Template
	assert.Equal(t, []string{"flink-jobmanager", "agent"}, namesOf(jobManager.Spec.Containers))
	assert.Equal(t, []string{"flink-taskmanager", "agent"}, namesOf(taskManager.Spec.Containers))
	assert.Subset(t, taskManager.Labels, map[string]string{"team": "a", "tier": "c", LabelApp: "orders"})
	assert.Equal(t, "high", taskManager.Spec.PriorityClassName)
	assert.Equal(t, corev1.Container{Name: "agent", Image: "agent:1", Args: []string{"b"}}, taskManager.Spec.Containers[1])

	probe := jobManager.Spec.Containers[0].ReadinessProbe
	assert.Nil(t, probe.HTTPGet)
	assert.Equal(t, []any{"rpc", int32(9), int32(3)}, []any{probe.TCPSocket.Port.StrVal, probe.FailureThreshold, probe.PeriodSeconds})
	flink := taskManager.Spec.Containers[0]
	assert.Nil(t, flink.ReadinessProbe)
	assert.Equal(t, "SHARED", flink.Env[len(flink.Env)-1].Name, "a variable can refer to earlier ones only")
	assert.Contains(t, flink.Env, corev1.EnvVar{Name: "HOST_NAME", Value: "fixed"})
	assert.ElementsMatch(t, []corev1.ResourceName{"cpu", "memory", "nvidia.com/gpu"}, slices.Collect(maps.Keys(flink.Resources.Limits)))
	assert.Len(t, flink.Ports, 5)
	assert.False(t, flink.VolumeMounts[0].ReadOnly)
	assert.Nil(t, taskManager.Spec.Volumes[0].EmptyDir)
	assert.NotNil(t, jobManager.Spec.Volumes[0].EmptyDir)
}

func TestAnEmptyTemplateChangesNothing(t *testing.T) {
	app := readApplication(t, "full")
	want, err := yaml.Marshal(clusterOf(app, clusterID, Options{}).Deployment(JobManager))
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal([]byte("podTemplate: {kind: Pod, metadata: {name: a, labels: null}, spec: {containers: [{name: flink, env: null}]}}"), &app.Spec))
	got, err := yaml.Marshal(clusterOf(app, clusterID, Options{}).Deployment(JobManager))
	require.NoError(t, err)
	assert.Equal(t, string(want), string(got))
}

func TestNoTemplateCanChangeWhatTheOperatorSets(t *testing.T) {
	app := readApplication(t, "minimal")
	pod := clusterOf(app, clusterID, Options{}).WithColour("green").Deployment(JobManager).Spec.Template
	var templates []string
	for key := range merge(pod.Labels, pod.Annotations, map[string]string{LabelDigest: ""}) {
		templates = append(templates, "{metadata: {labels: {"+key+": a}}}", "{metadata: {annotations: {"+key+": a}}}")
	}
	for _, port := range pod.Spec.Containers[0].Ports {
		templates = append(templates, "{spec: {containers: [{name: flink, ports: [{name: "+port.Name+", containerPort: 1}]}]}}")
	}
	for _, template := range templates {
		app.Spec.PodTemplate = nil
		require.NoError(t, yaml.Unmarshal([]byte(template), &app.Spec.PodTemplate))
		assert.Len(t, app.Validate(), 1, template)
	}
}

func TestALivenessProbeWaitsForTheStart(t *testing.T) {
	assert.Nil(t, containerOf(clusterWith(t, "{}"), JobManager).LivenessProbe)
	const probed = "podTemplate: {spec: {containers: [{name: flink, livenessProbe: {tcpSocket: {port: rpc}}"
	flink := containerOf(clusterWith(t, probed+"}]}}"), JobManager)
	assert.Equal(t, flink.LivenessProbe.ProbeHandler, flink.StartupProbe.ProbeHandler)
	assert.EqualValues(t, math.MaxInt32, flink.StartupProbe.FailureThreshold)
	assert.EqualValues(t, 7, containerOf(clusterWith(t, probed+", startupProbe: {tcpSocket: {port: 1}, failureThreshold: 7}}]}}"), JobManager).StartupProbe.FailureThreshold)
}

func TestAReadOnlyRootGetsWritableCopies(t *testing.T) {
	pod := clusterWith(t, `
flinkConfig: {web.upload.dir: "/opt/a b"}
volumes: [{name: scratch}]
volumeMounts: [{name: scratch, mountPath: /tmp}]
podTemplate:
  spec:
    initContainers: [{name: own, image: a}]
    containers: [{name: flink, securityContext: {readOnlyRootFilesystem: true}}]
`).Deployment(JobManager).Spec.Template.Spec
	require.Equal(t, []string{writableVolume, "own"}, namesOf(pod.InitContainers))
	assert.Equal(t, []string{"/opt/flink/conf", "/opt/flink/log", "/opt/flink/plugins", "/opt/a b/flink-web-upload"}, pod.InitContainers[0].Args)
	assert.Equal(t, pod.Containers[0].SecurityContext, pod.InitContainers[0].SecurityContext)
	assert.Len(t, pod.Containers[0].VolumeMounts, 6)
}

func TestAdviceKnowsTheTemplates(t *testing.T) {
	cluster := clusterWith(t, `
flinkConfig: {state.checkpoints.dir: "file:///state"}
podTemplate:
  spec:
    volumes: [{name: state, nfs: {server: s, path: /}}]
    containers: [{name: flink, volumeMounts: [{name: state, mountPath: /state}]}]
`)
	assert.Empty(t, cluster.Advice())
}

func TestAnIngressHostForEachColour(t *testing.T) {
	app := readApplication(t, "minimal")
	for host, want := range map[string]string{"ui.example.com": "ui-blue.example.com", "ui": "ui-blue", "{{$jobCluster}}.example.com": "orders-blue.example.com"} {
		require.NoError(t, yaml.Unmarshal([]byte("ingress: {host: '"+host+"'}"), &app.Spec))
		assert.Equal(t, want, OwnIngressHost(app, "blue"))
	}
}

// emptyItems gives each list of objects in a struct two blank items.
func emptyItems(value reflect.Value) {
	for _, field := range value.Fields() {
		if field.Kind() == reflect.Slice && field.Type().Elem().Kind() == reflect.Struct {
			field.Set(reflect.MakeSlice(field.Type(), 2, 2))
			emptyItems(field.Index(0))
		}
	}
}

func TestItemsWithNoKeyMerge(t *testing.T) {
	var pod corev1.PodSpec
	emptyItems(reflect.ValueOf(&pod).Elem())
	assert.NotEmpty(t, mergePod(pod, pod).ImagePullSecrets)
}
