package workload

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

const (
	flinkHome = "/opt/flink"
	confDir   = flinkHome + "/conf"

	writableVolume  = "flink-writable"
	logConfigVolume = "flink-log-config"

	// copyScript takes the directories as arguments. The copy is for all, since the entry point may change to another user.
	copyScript = `for dir; do mkdir -p "/writable$dir" && { [ ! -d "$dir" ] || cp -RL "$dir/." "/writable$dir"; } && chmod -R a+rwX "/writable$dir" || exit; done`
)

// addWritableCopies lets Flink run on a read-only root. The entry point writes its settings into conf, and the probe is uploaded beside the job's jar.
func (c Cluster) addWritableCopies(pod *corev1.PodSpec) {
	flink := &pod.Containers[0]
	if security := flink.SecurityContext; security == nil || security.ReadOnlyRootFilesystem == nil || !*security.ReadOnlyRootFilesystem {
		return
	}
	// The image, or a Secret, may be what asks the entry point for plugins.
	wanted := []string{"/tmp", confDir, flinkHome + "/log", flinkHome + "/plugins"}
	if upload := c.spec.FlinkConfig.Settings()["web.upload.dir"]; path.IsAbs(upload) && !strings.Contains(upload, "$") {
		wanted = append(wanted, path.Join(upload, "flink-web-upload"))
	}

	copier := corev1.Container{
		Name: writableVolume, Image: flink.Image, ImagePullPolicy: flink.ImagePullPolicy, Command: []string{"sh", "-c", copyScript, "sh"},
		// A quota or a Pod Security level asks the same of an init container.
		Resources: flink.Resources, SecurityContext: flink.SecurityContext,
		VolumeMounts: []corev1.VolumeMount{{Name: writableVolume, MountPath: "/writable"}}, TerminationMessagePolicy: flink.TerminationMessagePolicy,
	}
	for _, directory := range wanted {
		if !slices.ContainsFunc(flink.VolumeMounts, func(mount corev1.VolumeMount) bool { return liesOn(directory, mount) }) {
			copier.Args = append(copier.Args, directory)
			flink.VolumeMounts = append(flink.VolumeMounts, corev1.VolumeMount{Name: writableVolume, MountPath: directory, SubPath: directory[1:]})
		}
	}
	if len(copier.Args) > 0 {
		pod.InitContainers = slices.Insert(pod.InitContainers, 0, copier)
		pod.Volumes = append(pod.Volumes, corev1.Volume{Name: writableVolume, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
	}
}

func liesOn(file string, mount corev1.VolumeMount) bool {
	return strings.HasPrefix(path.Clean(file)+"/", strings.TrimSuffix(path.Join("/", mount.MountPath), "/")+"/")
}

// addLogConfig carries the files in the pod's own annotations, so that each cluster has those of its revision, and no object more.
func (c Cluster) addLogConfig(pod *corev1.PodTemplateSpec) {
	if len(c.spec.LogConfig) == 0 {
		return
	}
	flink, files := &pod.Spec.Containers[0], &corev1.DownwardAPIVolumeSource{}
	for i, name := range slices.Sorted(maps.Keys(c.spec.LogConfig)) {
		files.Items = append(files.Items, annotationFile(pod, fmt.Sprint("flink.k8s.io/log-config-", i), name, c.spec.LogConfig[name]))
		flink.VolumeMounts = append(flink.VolumeMounts, corev1.VolumeMount{Name: logConfigVolume, MountPath: confDir + "/" + name, SubPath: name, ReadOnly: true})
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: logConfigVolume, VolumeSource: corev1.VolumeSource{DownwardAPI: files}})
}

// annotationFile puts a text into an annotation of the pod, and returns the file that shows it.
func annotationFile(pod *corev1.PodTemplateSpec, key, name, text string) corev1.DownwardAPIVolumeFile {
	pod.Annotations[key] = text
	return corev1.DownwardAPIVolumeFile{Path: name, FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + key + "']"}}
}
