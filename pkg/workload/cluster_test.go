package workload

import (
	"flag"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const clusterID = "0123abcd"

func readApplication(t *testing.T, name string) *v1beta1.FlinkApplication {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name + ".yaml")
	require.NoError(t, err)
	var app v1beta1.FlinkApplication
	require.NoError(t, yaml.Unmarshal(text, &app))
	require.Empty(t, app.Validate())
	return &app
}

func clusterOf(app *v1beta1.FlinkApplication, id string, options Options) Cluster {
	return NewCluster(Owner{App: app, RecordUID: "record-uid"}, id, &app.Spec, options)
}

// clusterWith lays YAML over the minimal spec.
func clusterWith(t *testing.T, spec string) Cluster {
	t.Helper()
	app := readApplication(t, "minimal")
	require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &app.Spec))
	require.Empty(t, app.Validate())
	return clusterOf(app, clusterID, Options{})
}

func containerOf(cluster Cluster, role Role) corev1.Container {
	return cluster.Deployment(role).Spec.Template.Spec.Containers[0]
}

func TestGoldenManifests(t *testing.T) {
	for name, options := range map[string]Options{"minimal": {}, "full": {ContainerNameFormat: "flink-%s", SchedulerName: "batch"}} {
		t.Run(name, func(t *testing.T) {
			app := readApplication(t, name)
			cluster := clusterOf(app, clusterID, options)
			jobManagers, taskManagers := cluster.Deployment(JobManager), cluster.Deployment(TaskManager)
			// The script has tests of its own.
			jobManagers.Spec.Template.Annotations[scriptAnnotation], taskManagers.Spec.Template.Annotations[scriptAnnotation] = "...", "..."
			got, err := yaml.Marshal([]any{jobManagers, taskManagers, cluster.Service(), cluster.StableService()})
			require.NoError(t, err)
			path := "testdata/" + name + ".golden.yaml"
			if *update {
				require.NoError(t, os.WriteFile(path, got, 0o644))
			}
			want, err := os.ReadFile(path)
			require.NoError(t, err)
			assert.Equal(t, string(want), string(got), "if this is meant, run go test ./pkg/workload -update")
			assert.Equal(t, readApplication(t, name), app, "rendering changed the resource")
		})
	}
}

// Users' dashboards, network policies and entry points rest on these, so -update does not reach them.
func TestNamesLabelsAndVariablesAreLyfts(t *testing.T) {
	cluster := clusterWith(t, "{programArgs: --a b, restartNonce: '7'}")
	assert.Equal(t, "orders-0123abcd", cluster.Service().Name)
	assert.Equal(t, "orders", cluster.StableService().Name)
	for role, want := range map[Role]struct {
		word, name string
		ports      []string
	}{
		JobManager:  {"jobmanager", "orders-0123abcd-jm", []string{"rpc", "blob", "query", "ui", "metrics"}},
		TaskManager: {"taskmanager", "orders-0123abcd-tm", []string{"rpc", "blob", "query", "metrics"}},
	} {
		deployment, container := cluster.Deployment(role), containerOf(cluster, role)
		assert.Equal(t, want.name, deployment.Name)
		assert.Subset(t, deployment.Labels, map[string]string{"flink-app": "orders", "flink-app-hash": clusterID, "flink-deployment-type": want.word})
		assert.Equal(t, map[string]string{
			"restart-nonce":        "7",
			"flink-job-properties": "jarName: orders.jar\nparallelism: 1\nentryClass:shop.Orders\nprogramArgs:\"--a b\"",
		}, deployment.Annotations)
		pod := deployment.Spec.Template
		assert.Subset(t, pod.Labels, map[string]string{"flink-app": "orders", "flink-deployment-type": want.word})
		assert.Regexp(t, "^[a-z0-9]{8}$", pod.Labels["pod-deployment-selector"])
		assert.Equal(t, map[string]string{"flink-app-hash": clusterID, scriptAnnotation: settingsScript}, pod.Annotations)

		assert.Equal(t, want.word, container.Name)
		assert.Empty(t, container.Command)
		assert.Equal(t, []string{want.word}, container.Args)
		var ports, variables []string
		for _, port := range container.Ports {
			ports = append(ports, port.Name)
		}
		for _, variable := range container.Env {
			variables = append(variables, variable.Name)
		}
		assert.Equal(t, want.ports, ports)
		assert.Equal(t, []string{"BASH_ENV", "AWS_METADATA_SERVICE_TIMEOUT", "AWS_METADATA_SERVICE_NUM_ATTEMPTS", "APP_NAME",
			"OPERATOR_FLINK_CONFIG", "FLINK_PROPERTIES", "OPERATOR_FLINK_SETTINGS", "HOST_NAME", "HOST_IP", "FLINK_DEPLOYMENT_TYPE"}, variables)
	}
}

func TestSelectorsFindOnlyTheirOwnPods(t *testing.T) {
	app := readApplication(t, "minimal")
	app.Labels = map[string]string{LabelApp: "x", LabelRole: "x", LabelUID: "x", LabelCluster: "x", "pod-deployment-selector": "x"}
	own, other := clusterOf(app, clusterID, Options{}), clusterOf(app, "ffffffff", Options{})
	for _, selector := range []map[string]string{own.Deployment(JobManager).Spec.Selector.MatchLabels, own.Service().Spec.Selector, own.StableService().Spec.Selector} {
		selects := func(cluster Cluster, role Role) bool {
			return labels.SelectorFromSet(selector).Matches(labels.Set(cluster.Deployment(role).Spec.Template.Labels))
		}
		assert.True(t, selects(own, JobManager))
		assert.False(t, selects(own, TaskManager))
		assert.False(t, selects(other, JobManager))
	}
	deployment := own.Deployment(JobManager)
	assert.Subset(t, deployment.Labels, map[string]string{LabelApp: "orders", LabelRole: "jobmanager", LabelUID: "app-uid", LabelCluster: clusterID})
	assert.Equal(t, "app-uid", deployment.Spec.Template.Labels[LabelUID])
	assert.True(t, LeadsTo(own.StableService(), clusterID))
	assert.False(t, LeadsTo(other.StableService(), clusterID))
}

func TestTaskManagersCoverTheParallelism(t *testing.T) {
	for spec, want := range map[string]int32{
		"parallelism: 16": 1,
		"parallelism: 17": 2,
		"{parallelism: 6, taskManagerConfig: {taskSlots: 2}}":          3,
		"{parallelism: 6, taskManagerConfig: {taskSlots: 2147483647}}": 1,
	} {
		assert.Equal(t, want, *clusterWith(t, spec).Deployment(TaskManager).Spec.Replicas, spec)
	}
}

func TestMainContainerAmongSidecars(t *testing.T) {
	flink := containerOf(clusterOf(readApplication(t, "minimal"), clusterID, Options{ContainerNameFormat: "flink-%s"}), TaskManager)
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "proxy"}, flink, {Name: "logs"}}}}
	assert.Equal(t, "flink-taskmanager", MainContainer(pod))
}
