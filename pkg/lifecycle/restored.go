package lifecycle

import (
	"fmt"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// wrongState says what a job started from, if Flink shows that it was not its restore point. The job's code can choose another.
func wrongState(run *v1beta1.Run, statistics *flink.Checkpoints) string {
	asked, restored := run.RestorePoint.Path, statistics.Restored
	switch {
	case restored == nil && statistics.Latest != nil && asked != "":
		return "with no state"
	case restored == nil || restored.Path == "" || statistics.Restores > 1:
		return ""
	case strings.Contains(restored.Path, run.JobID), strings.HasPrefix(snapshotName(restored.Path), fmt.Sprintf("savepoint-%.6s-", run.JobID)):
		// A new leader shows only what the job has restored of its own.
		return ""
	case asked != "" && sameSnapshot(restored.Path, asked):
		return ""
	}
	return "from " + flink.Shorten(restored.Path)
}

// sameSnapshot allows for the spellings of a scheme. Only the job's id tells one chk-N from another.
func sameSnapshot(a, b string) bool {
	name := snapshotName(a)
	parent := func(snapshot string) string {
		return snapshotName(snapshot[:max(strings.LastIndex(snapshot, name), 0)])
	}
	return name == snapshotName(b) && (!strings.HasPrefix(name, "chk-") || parent(a) == parent(b))
}

func explainWrongState(run *v1beta1.Run) string {
	return fmt.Sprintf("Job %s was to start %s, but Flink says that it started %s. Remove %s from the job's code",
		run.JobID, describe(run.RestorePoint), run.WrongState, v1beta1.RestorePathKeys[0])
}
