package lifecycle

import (
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// clusterSuits gives up a spec whose JobManager, once it answers, is not one that the operator can work with.
// The revision that last ran is not judged: recovering it is better than any refusal.
func (p *pass) clusterSuits() bool {
	next, last := p.status.Next, p.predecessor()
	cluster, spec := p.cluster(next), p.specOf(next)
	if !cluster.answers() || spec == nil || p.sharesCluster() || (last != nil && last.Revision == next.Revision) {
		return true
	}
	settings := cluster.Flink.Settings
	switch {
	case next.Session:
	case !p.versionSuits(cluster):
		return false
	case settings.Objection != "":
		return p.giveUp(v1beta1.ReasonSettingRefused, "The image, or a file that is mounted in it, sets %s", settings.Objection)
	}
	if p.spec.Preflight == v1beta1.PreflightNone {
		return true
	}
	if lost := p.workloadOf(next, spec).LostSettings(settings.Fingerprint); len(lost) > 0 {
		return p.giveUp(v1beta1.ReasonSettingsLost, "The JobManager does not report these settings as they were given: %s. "+
			"The image's entry point has to start bin/jobmanager.sh with the container's variables, and must not override them", flink.Shorten(strings.Join(lost, ", ")))
	}
	return true
}

// imageSuits spares a job a stop for a successor that has no cluster of its own yet, where the old one shows that the image will be refused.
func (p *pass) imageSuits() bool {
	old, next := p.status.Current, p.status.Next
	was, is := p.specOf(old), p.specOf(next)
	return old.Revision == next.Revision || was == nil || is == nil || was.Image != is.Image || !p.cluster(old).answers() || p.versionSuits(p.cluster(old))
}

func (p *pass) versionSuits(cluster Cluster) bool {
	version := cluster.Flink.Overview.Version
	return !flink.OlderThan(version, flink.OldestVersion) ||
		p.giveUp(v1beta1.ReasonFlinkTooOld, "spec.image holds Flink %s, and a new job needs %s or newer; build the job on a newer image", version, flink.OldestVersion)
}

func (p *pass) workloadOf(run *v1beta1.Run, spec *v1beta1.FlinkApplicationSpec) workload.Cluster {
	return workload.NewCluster(workload.Owner{App: p.app}, run.Cluster, spec, p.policy.Pods)
}
