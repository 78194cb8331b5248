package adopt

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

var jobProperties = regexp.MustCompile(`(?s)^jarName: (.*?)\nparallelism: (\d{1,9})\nentryClass:(.*?)\nprogramArgs:"(.*)"$`)

// SpecOf returns the spec that a cluster's Deployments run, from which an equivalent cluster can be built.
// It is nil if one of them is missing or is not Flink's.
//
// Deployments do not record an in-place rescale's parallelism, so it is then taken to fill all slots. The job knows better.
func SpecOf(jobManager, taskManager *appsv1.Deployment) *v1beta1.FlinkApplicationSpec {
	if jobManager == nil || taskManager == nil {
		return nil
	}
	master, worker := podOf(jobManager), podOf(taskManager)
	job := jobProperties.FindStringSubmatch(jobManager.Annotations[annotationJob])
	if master == nil || worker == nil || job == nil {
		return nil
	}
	parallelism, _ := strconv.ParseInt(job[2], 10, 32)
	spec := &v1beta1.FlinkApplicationSpec{
		Image:              master.flink.Image,
		ImagePullPolicy:    master.flink.ImagePullPolicy,
		ImagePullSecrets:   master.ImagePullSecrets,
		ServiceAccountName: master.ServiceAccountName,
		Volumes:            slices.DeleteFunc(slices.Clone(master.Volumes), master.isAddedVolume),
		VolumeMounts:       slices.DeleteFunc(slices.Clone(master.flink.VolumeMounts), isScriptMount),
		JobManagerConfig:   v1beta1.JobManagerConfig{RoleConfig: master.roleConfig(), Replicas: new(max(valueOr(jobManager.Spec.Replicas, 1), 1))},
		TaskManagerConfig:  v1beta1.TaskManagerConfig{RoleConfig: worker.roleConfig()},
		JarName:            job[1],
		Parallelism:        int32(parallelism),
		EntryClass:         job[3],
		ProgramArgs:        job[4],
		RestartNonce:       jobManager.Annotations[annotationNonce],
	}
	if !equality.Semantic.DeepEqual(master.SecurityContext, &corev1.PodSecurityContext{}) {
		spec.SecurityContext = master.SecurityContext
	}
	if jobManager.Labels[labelColour] != "" {
		spec.DeploymentMode = v1beta1.DeploymentModeBlueGreen
	}
	for _, port := range portsOf(spec) {
		if i := slices.IndexFunc(master.flink.Ports, func(p corev1.ContainerPort) bool { return p.Name == port.name }); i >= 0 {
			*port.field = new(v1beta1.Port(master.flink.Ports[i].ContainerPort))
		}
	}
	applySettings(spec, master.settings())

	workers := valueOr(taskManager.Spec.Replicas, 1)
	slots := valueOr(spec.TaskManagerConfig.TaskSlots, divideUp(spec.Parallelism, workers))
	spec.TaskManagerConfig.TaskSlots = &slots
	if rescaledInPlace(taskManager) && workers > divideUp(spec.Parallelism, slots) {
		spec.Parallelism = workers * slots
	}
	return spec.DeepCopy()
}

// rescaledInPlace reports whether a Deployment has been given another hash than its pods.
func rescaledInPlace(deployment *appsv1.Deployment) bool {
	template := deployment.Spec.Template
	return deployment.Labels[workload.LabelCluster] != cmp.Or(template.Annotations[workload.LabelCluster], template.Labels[workload.LabelCluster])
}

// livePod is a pod template, into which other containers may have been injected.
type livePod struct {
	corev1.PodSpec
	flink corev1.Container
	// own and users are the variables of Flink's container, by who set them.
	own, users []corev1.EnvVar
	// ours says that it is this operator's, and not Lyft's.
	ours bool
}

var operatorVariables = []string{
	"AWS_METADATA_SERVICE_TIMEOUT", "AWS_METADATA_SERVICE_NUM_ATTEMPTS", "APP_NAME", "HOST_NAME", "HOST_IP",
	variableFlatSettings, variableSettings, variableColour, variableRole, workload.SettingsVariable, workload.ArchiveVariable, "BASH_ENV",
}

func podOf(deployment *appsv1.Deployment) *livePod {
	template := deployment.Spec.Template
	for _, container := range template.Spec.Containers {
		last := slices.IndexFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == variableRole })
		if last < 0 {
			continue
		}
		pod := &livePod{PodSpec: template.Spec, flink: container, ours: template.Labels[workload.LabelUID] != ""}
		for i, variable := range container.Env {
			if i <= last && slices.Contains(operatorVariables, variable.Name) ||
				pod.ours && i == last+1 && strings.HasPrefix(variable.Name, "FLINK_ENV_JAVA_OPTS_") {
				pod.own = append(pod.own, variable)
			} else {
				pod.users = append(pod.users, variable)
			}
		}
		return pod
	}
	return nil
}

func (p *livePod) roleConfig() v1beta1.RoleConfig {
	return v1beta1.RoleConfig{
		Resources:    &p.flink.Resources,
		EnvConfig:    v1beta1.EnvironmentConfig{Env: slices.DeleteFunc(slices.Clone(p.users), holdsSettings), EnvFrom: p.flink.EnvFrom},
		NodeSelector: p.NodeSelector,
		Tolerations:  p.Tolerations,
		Affinity:     p.Affinity,
	}
}

func isScriptMount(mount corev1.VolumeMount) bool { return mount.Name == workload.ScriptVolume }

// isAddedVolume reports whether a volume is the operator's, or only injected containers mount it. It would be added again.
func (p *livePod) isAddedVolume(volume corev1.Volume) bool {
	mounts := func(container corev1.Container) bool {
		return slices.ContainsFunc(container.VolumeMounts, func(mount corev1.VolumeMount) bool { return mount.Name == volume.Name })
	}
	return volume.Name == workload.ScriptVolume || (!mounts(p.flink) && slices.ContainsFunc(slices.Concat(p.InitContainers, p.Containers), mounts))
}
