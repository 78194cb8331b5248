package preflight

import (
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// A guest's jars or its main() may end a shared JobManager, and would do so at each attempt.
// Status has to count these losses, since the outcome of a call goes with its JobManager.

// noteChecker goes with each wait for the next run's jars, or for a verdict on its program.
func (s Steps) noteChecker() {
	if next := s.Next(); next.Host != nil {
		next.Host.CheckedBy = s.ClusterOf(next).JobManagers.Running
	}
}

// spareNeighbours is part of FetchJars, which precedes each of those waits. It fails the run if a JobManager was lost during the last.
// A standby that has started meanwhile is no loss.
func (s Steps) spareNeighbours() model.Outcome {
	host := s.Next().Host
	if host == nil || host.CheckedBy == "" {
		return model.Done()
	}
	running := strings.Split(s.ClusterOf(s.Next()).JobManagers.Running, ",")
	for process := range strings.SplitSeq(host.CheckedBy, ",") {
		if !slices.Contains(running, process) {
			return model.Retry(v1beta1.ReasonJobLost, "The JobManager of session cluster %s was lost while it checked the job", host.Name)
		}
	}
	host.CheckedBy = ""
	return model.Done()
}
