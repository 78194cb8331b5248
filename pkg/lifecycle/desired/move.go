package desired

import (
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// movePause follows a move that was given up before the job was stopped, and so has cost no downtime.
const movePause = 5 * time.Minute

// HostHasMoved reports whether the current job runs on a cluster that its session cluster has replaced.
func (s Steps) HostHasMoved() bool {
	run := s.Current()
	seat := s.ClusterOf(run).Seat
	if seat == nil || seat.OpenCluster == "" || seat.OpenCluster == seat.Cluster {
		return false
	}
	failed := run.Host.FailedMove
	return failed == nil || failed.Cluster != seat.OpenCluster || (failed.RetryAt != nil && s.Reached(failed.RetryAt.Time))
}

// RefuseMove gives the move in progress up. The fault may lie with the session cluster, so the spec is not blamed.
func (s Steps) RefuseMove(failure v1beta1.Failure) {
	old, next := s.Current(), s.Next()
	failed := &v1beta1.FailedMove{Message: failure.Message}
	if host := s.Observed.Related[old.Host.Name]; host != nil {
		failed.Cluster = host.Status.OpenCluster()
	}
	if next.Created {
		failed.Cluster = next.Host.Cluster
	}
	// The job's main() may be what ends the new JobManager, and with that the jobs that have moved.
	if old.Fence == nil && failure.Reason != v1beta1.ReasonJobLost {
		failed.RetryAt = model.StoredTime(s.Now.Add(movePause))
	}
	old.Host.FailedMove = failed
	s.Warn(string(v1beta1.ReasonMoveFailed), "The job cannot move to the new cluster of session cluster %s: %s", old.Host.Name, failure.Message)
}
