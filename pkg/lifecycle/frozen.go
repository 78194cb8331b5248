package lifecycle

import (
	"cmp"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const (
	// frozenAfter is the least time for which a JobManager may be silent.
	frozenAfter = time.Minute
	frozenCause = "answers neither the operator nor the kubelet"
)

// frozen reports whether a run's JobManagers have been silent for so long that its tasks have stopped, or will.
// The operator's word alone is not enough: a network policy may keep it from a healthy job.
func (p *pass) frozen(run *v1beta1.Run) bool {
	cluster, limit := p.cluster(run), frozenAfter
	unready := cluster.JobManagers.UnreadySince
	switch submission := run.Submission; {
	case unready.IsZero() || cluster.Flink.Error == "":
		return false
	case submission != nil && submission.HighAvailability:
		limit = max(failoverLimit, submission.HeartbeatTimeout.Duration)
	case submission != nil:
		limit = max(limit, submission.HeartbeatTimeout.Duration)
	case cmp.Or(cluster.problem(), &Problem{}).Reason == v1beta1.ReasonHighAvailabilityFailed || strings.Contains(cluster.Flink.Error, "leader election"):
		// Another cluster would fare no better, and the cause is known.
		return false
	case cluster.Flink.AskedAt.IsZero():
		// It may only be slow to start.
		limit = 2 * p.policy.MaxErrDuration
	}
	return p.reached(later(unready, cluster.Flink.FailingSince).Add(limit))
}
