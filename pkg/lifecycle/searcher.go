package lifecycle

import (
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// searcherFor returns the cluster that is to search a run's directories. Its own has the right volumes and credentials.
func (p *pass) searcherFor(run *v1beta1.Run) string {
	for _, candidate := range []*v1beta1.Run{run, p.status.Next, p.status.Current} {
		if candidate != nil && p.keeps(candidate) && (p.cluster(candidate).answers() || p.unpolled(candidate)) && p.seesDisksOf(candidate, run) {
			return candidate.Cluster
		}
	}
	return ""
}

// seesDisksOf is false where a search would take a volume that is not mounted for an empty one. Remote storage gives an error instead.
func (p *pass) seesDisksOf(searcher, run *v1beta1.Run) bool {
	directory := run.CheckpointDirectory
	if searcher.Revision == run.Revision || !strings.HasPrefix(directory, "file:") {
		return true
	}
	own, other := p.specOf(run), p.specOf(searcher)
	return own != nil && other != nil && equality.Semantic.DeepEqual(volumeAt(own, directory), volumeAt(other, directory))
}

// volumeAt returns the mounts, and their volumes, on which a file URL lies.
func volumeAt(spec *v1beta1.FlinkApplicationSpec, url string) (parts []any) {
	file := path.Clean(strings.TrimPrefix(url, "file:")) + "/"
	for _, mount := range spec.VolumeMounts {
		volume := slices.IndexFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name })
		if volume >= 0 && strings.HasPrefix(file, path.Clean(mount.MountPath)+"/") {
			parts = append(parts, mount, spec.Volumes[volume])
		}
	}
	return parts
}
