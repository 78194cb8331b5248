package preflight

import (
	"cmp"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// spareNeighbours comes before each check of the next run's program, and fails the run if a shared JobManager was lost during one.
// The program may be the cause, and would then end it at each attempt. Status has to count these, since the outcome of a call goes with its JobManager.
func (s Steps) spareNeighbours() model.Outcome {
	next := s.Next()
	if next.Host == nil {
		return model.Done()
	}
	running := s.ClusterOf(next).JobManagers.Running
	if next.Host.CheckedBy = cmp.Or(next.Host.CheckedBy, running); next.Host.CheckedBy != running {
		return model.Retry(v1beta1.ReasonJobLost, "The JobManager of session cluster %s was lost while it tried the job's main()", next.Host.Name)
	}
	return model.Done()
}

// endCheck keeps a later loss of the JobManager from being put down to the check.
func (s Steps) endCheck() {
	if host := s.Next().Host; host != nil {
		host.CheckedBy = ""
	}
}
