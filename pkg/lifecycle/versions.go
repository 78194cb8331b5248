package lifecycle

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// mentionVersions adds to the conditions of a job that runs what there is to say of the other version.
func (p *pass) mentionVersions() {
	switch older := p.older; {
	case !p.waiting.ready && p.waiting.reason != "":
	case older != nil && !older.waiting.ready && older.waiting.reason != "":
		p.waiting = older.waiting
		p.waiting.message = fmt.Sprintf("Version %s: %s", older.versionHash(), older.waiting.message)
	case older != nil && older.waiting.reason == "":
		// Unknown is no news.
		if p.app.Status.Phase == p.status.Phase {
			p.waiting = waiting{}
			return
		}
		fallthrough
	case older != nil:
		p.waiting.message += fmt.Sprintf(". To remove a version, set spec.tearDownVersionHash to %s (the older) or %s (the newer)", older.versionHash(), p.versionHash())
	case p.status.TeardownHash != "":
		p.waiting.message += ". The version that ran the spec was torn down; change spec.restartNonce to deploy it again"
	}
}

// reportVersions keeps the fields in which Lyft's operator showed clusters, jobs and colours.
func (p *pass) reportVersions() {
	status, shown, first := p.status, p, p
	if next := status.Next; p.forking() && (next == nil || next.Submission == nil) {
		shown = p.older
	}
	described := shown.describeVersion(v1beta1.FlinkApplicationVersionStatus{ClusterStatus: status.ClusterStatus, JobStatus: status.JobStatus})
	status.ClusterStatus, status.JobStatus = described.ClusterStatus, described.JobStatus

	if status.Selector = ""; shown.shownRun() != nil {
		status.Selector = labels.Set(p.cluster(shown.shownRun()).TaskManagers.Selector).String()
	}

	beside := p.older != nil && !p.tearingDown()
	if beside {
		first = p.older
	}
	if status.DeployHash, status.DeployVersion = "", ""; first.status.Current != nil {
		status.DeployHash, status.DeployVersion = first.versionHash(), first.status.Current.Colour
	}
	switch newest := cmp.Or(status.Next, status.Current); {
	case newest != nil && (beside || status.Current == nil || newest.Colour != status.Current.Colour):
		status.UpdatingVersion = newest.Colour
	case status.UpdatingVersion != status.DeployVersion:
		status.UpdatingVersion = ""
	}

	before := status.VersionStatuses
	status.UpdatingHash, status.VersionStatuses = "", nil
	if !slices.ContainsFunc(p.allRuns(), func(run *v1beta1.Run) bool { return run.Colour != "" }) {
		return
	}
	describe := func(version *pass) v1beta1.FlinkApplicationVersionStatus {
		if version == shown {
			return described
		}
		var earlier v1beta1.FlinkApplicationVersionStatus
		for _, entry := range before {
			if entry.VersionHash == version.versionHash() {
				earlier = entry
			}
		}
		return version.describeVersion(earlier)
	}
	status.VersionStatuses = []v1beta1.FlinkApplicationVersionStatus{describe(first), {}}
	if beside {
		status.UpdatingHash, status.VersionStatuses[1] = p.versionHash(), describe(p)
	}
}
