package job

import (
	"fmt"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// wrongState says what a job started from, if Flink shows that it was not its restore point. The job's code can choose another.
func wrongState(run *v1beta1.Run, statistics *flink.Checkpoints) string {
	asked, restored := run.RestorePoint.Path, statistics.Restored
	switch {
	case restored == nil && statistics.Latest != nil && asked != "":
		return "with no state"
	case restored == nil || restored.Path == "" || statistics.Restores > 1:
		return ""
	case strings.Contains(restored.Path, run.JobID), model.IsSavepointOf(restored.Path, run.JobID):
		// A new leader shows only the job's own state that it has restored.
		return ""
	case asked != "" && model.SameSnapshot(restored.Path, asked):
		return ""
	}
	return "from " + flink.Shorten(restored.Path)
}

func explainWrongState(run *v1beta1.Run) string {
	return fmt.Sprintf("Job %s was to start %s, but Flink says that it started %s. Remove %s from the job's code",
		run.JobID, run.RestorePoint.Describe(), run.WrongState, v1beta1.RestorePathKeys[0])
}
