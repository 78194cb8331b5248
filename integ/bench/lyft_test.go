//go:build bench

package bench

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/adopt"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// lyftApp is an application with one TaskManager, as Lyft's operator v0.7.0 leaves it in Running.
type lyftApp struct {
	*v1beta1.FlinkApplication
	hash, jobID string
}

// leaveRunning creates the resource, its objects, its pods and its job.
func leaveRunning(ctx context.Context, env *harness.Env, fake *jobManagers, manifest *v1beta1.FlinkApplication, jobID string) error {
	apps := env.Flink.FlinkV1beta1().FlinkApplications(namespace)
	manifest.Finalizers = []string{v1beta1.Finalizer}
	created, err := apps.Create(ctx, manifest, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	app := lyftApp{FlinkApplication: created, hash: adopt.Hash(created, &created.Spec, "", workload.Options{}), jobID: jobID}

	jobManager := app.deployment(workload.JobManager, "jm", app.Spec.JobManagerConfig.Resources)
	for _, deployment := range []*appsv1.Deployment{jobManager, app.deployment(workload.TaskManager, "tm", app.Spec.TaskManagerConfig.Resources)} {
		if _, err := env.Kube.AppsV1().Deployments(namespace).Create(ctx, deployment, metav1.CreateOptions{}); err != nil {
			return err
		}
		if err := (kubelet{env: env}).createPod(ctx, deployment); err != nil {
			return err
		}
	}
	for _, meta := range []metav1.ObjectMeta{app.meta(app.Name, nil), app.meta(app.cluster(), labels.Set{workload.LabelCluster: app.hash})} {
		service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone, Selector: jobManager.Spec.Selector.MatchLabels}}
		for _, port := range jobManager.Spec.Template.Spec.Containers[0].Ports {
			service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: port.Name, Port: port.ContainerPort})
		}
		if _, err := env.Kube.CoreV1().Services(namespace).Create(ctx, service, metav1.CreateOptions{}); err != nil {
			return err
		}
	}

	created.Status = app.status()
	if _, err := apps.UpdateStatus(ctx, created, metav1.UpdateOptions{}); err != nil {
		return err
	}
	fake.startProcess(app.Name, app.hash, workload.TaskManager, nil)
	cluster, _ := fake.startProcess(app.Name, app.hash, workload.JobManager, nil)
	// No operator runs yet, so nothing else uses this application's world.
	return cluster.Submit(ctx, jobID, flink.Program{JarName: app.Spec.JarName, EntryClass: app.Spec.EntryClass, Parallelism: app.Spec.Parallelism}, "")
}

func (a lyftApp) cluster() string { return a.Name + "-" + a.hash }

func (a lyftApp) slots() int32 { return *a.Spec.TaskManagerConfig.TaskSlots }

func (a lyftApp) meta(name string, own labels.Set) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Labels: labels.Merge(own, labels.Set{workload.LabelApp: a.Name}),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(a, v1beta1.SchemeGroupVersion.WithKind(v1beta1.Kind))},
	}
}

func (a lyftApp) deployment(role workload.Role, suffix string, resources *corev1.ResourceRequirements) *appsv1.Deployment {
	name := a.cluster() + "-" + suffix
	meta := a.meta(name, labels.Set{workload.LabelCluster: a.hash, workload.LabelRole: string(role)})
	meta.Annotations = map[string]string{"flink-job-properties": fmt.Sprintf("jarName: %s\nparallelism: %d\nentryClass:%s\nprogramArgs:\"%s\"",
		a.Spec.JarName, a.Spec.Parallelism, a.Spec.EntryClass, a.Spec.ProgramArgs)}
	selector := labels.Set{workload.LabelApp: a.Name, workload.LabelRole: string(role), "pod-deployment-selector": rand.String(8)}
	return &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
		Replicas: new(int32(1)), Selector: &metav1.LabelSelector{MatchLabels: selector},
		Strategy: appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType},
		Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Name: name + "-pod", Namespace: namespace, Labels: selector, Annotations: map[string]string{workload.LabelCluster: a.hash}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{a.container(role, resources)}, Volumes: a.Spec.Volumes},
		},
	}}
}

func (a lyftApp) container(role workload.Role, resources *corev1.ResourceRequirements) corev1.Container {
	field := func(path string) *corev1.EnvVarSource {
		return &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}
	}
	container := corev1.Container{
		Name: string(role), Image: a.Spec.Image, ImagePullPolicy: corev1.PullIfNotPresent, Args: []string{string(role)},
		Resources: *resources, VolumeMounts: a.Spec.VolumeMounts,
		Ports: []corev1.ContainerPort{
			{Name: "rpc", ContainerPort: 6123}, {Name: "blob", ContainerPort: 6125}, {Name: "query", ContainerPort: 6124}, {Name: "metrics", ContainerPort: 50101},
		},
		Env: []corev1.EnvVar{
			{Name: "AWS_METADATA_SERVICE_TIMEOUT", Value: "5"}, {Name: "AWS_METADATA_SERVICE_NUM_ATTEMPTS", Value: "20"}, {Name: "APP_NAME", Value: a.Name},
			{Name: "OPERATOR_FLINK_CONFIG", Value: a.properties(role)}, {Name: "FLINK_PROPERTIES", Value: a.properties(role)},
			{Name: "HOST_NAME", ValueFrom: field("metadata.name")}, {Name: "HOST_IP", ValueFrom: field("status.podIP")},
			{Name: "FLINK_DEPLOYMENT_TYPE", Value: string(role)},
		},
	}
	if role == workload.JobManager {
		container.Ports = slices.Insert(container.Ports, 3, corev1.ContainerPort{Name: "ui", ContainerPort: 8081})
		container.ReadinessProbe = &corev1.Probe{
			ProbeHandler:        corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/overview", Port: intstr.FromInt32(8081)}},
			InitialDelaySeconds: 10, PeriodSeconds: 5, TimeoutSeconds: 1, SuccessThreshold: 1, FailureThreshold: 2,
		}
	}
	return container
}

func (a lyftApp) properties(role workload.Role) string {
	size := func(resources *corev1.ResourceRequirements) string {
		return fmt.Sprintf("%dk", resources.Requests.Memory().Value()*4/5/1024)
	}
	settings := a.Spec.FlinkConfig.Settings()
	maps.Copy(settings, map[string]string{
		"taskmanager.numberOfTaskSlots": fmt.Sprint(a.slots()), "jobmanager.rpc.port": "6123", "jobmanager.web.port": "8081",
		"query.server.port": "6124", "blob.server.port": "6125", "metrics.internal.query-service.port": "50101",
		"jobmanager.memory.process.size": size(a.Spec.JobManagerConfig.Resources), "taskmanager.memory.process.size": size(a.Spec.TaskManagerConfig.Resources),
	})
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		lines = append(lines, key+": "+settings[key])
	}
	lines = append(lines, "", "jobmanager.rpc.address: "+a.cluster())
	if role == workload.TaskManager {
		lines = append(lines, "taskmanager.host: $HOST_IP")
	}
	return strings.Join(lines, "\n") + "\n"
}

func (a lyftApp) status() v1beta1.FlinkApplicationStatus {
	now, tasks := metav1.Now(), a.Spec.Parallelism+1
	return v1beta1.FlinkApplicationStatus{
		Phase: v1beta1.PhaseRunning, LastUpdatedAt: &now, DeployHash: a.hash,
		ClusterStatus: v1beta1.FlinkClusterStatus{
			Health: v1beta1.Green, NumberOfTaskManagers: 1, HealthyTaskManagers: 1, NumberOfTaskSlots: a.slots(), AvailableTaskSlots: a.slots() - a.Spec.Parallelism,
		},
		JobStatus: v1beta1.FlinkJobStatus{
			JobID: a.jobID, Health: v1beta1.Green, State: string(flink.Running), StartTime: &now, RunningTasks: tasks, TotalTasks: tasks,
			JarName: a.Spec.JarName, Parallelism: a.Spec.Parallelism, EntryClass: a.Spec.EntryClass, ProgramArgs: a.Spec.ProgramArgs,
		},
	}
}
