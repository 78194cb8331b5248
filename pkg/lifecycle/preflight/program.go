package preflight

import (
	"fmt"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// LearnPlan is done once the next run's program has been asked how it takes checkpoints. Its job may be lost before Flink has shown that.
func (s Steps) LearnPlan() model.Outcome {
	next := s.Next()
	if next.Plan != nil || s.Spec.Preflight != v1beta1.PreflightFull {
		return model.Done()
	}
	// A main() that ends its JobManager never answers, so the attempts are bounded. The submission will then fail, and say why.
	// A new job on a shared cluster is not submitted unchecked, since the plan shows whether it retains its checkpoints.
	key := "plan " + next.JobID
	last := s.LastCall(next.Cluster, key)
	mustAnswer := next.Host != nil && (s.Predecessor() == nil || s.Predecessor().Revision != next.Revision)
	if broken := last.Result.Verdict.Broken; mustAnswer && broken != "" {
		return model.FailProgram("The job", broken)
	}
	if (mustAnswer || last.Attempts < model.StorageAttempts) && !last.Succeeded() && !last.Refused() {
		s.Call(next.Cluster, key, flink.Check{Program: s.programToCheck()})
		s.noteChecker()
		return model.Wait(v1beta1.ReasonRunningPreflight, "Checking on cluster %s where job %s keeps its checkpoints", next.Cluster, next.JobID)
	}
	next.Plan, next.Changelog = &last.Result.Verdict.Plan, next.Changelog || last.Result.Verdict.Changelog
	return model.Done()
}

// programToCheck leaves the default directory out, which the plan would report as the job's own.
func (s Steps) programToCheck() flink.Program {
	program := s.ProgramOf(s.Next())
	program.CheckpointDirectory = ""
	return program
}

// checkProgram runs the new job's main() without submitting it, and reports whether the verdict is known.
func (s Steps) checkProgram() (flink.Verdict, bool) {
	if s.Spec.Preflight != v1beta1.PreflightFull || s.Suspending() {
		return flink.Verdict{}, true
	}
	if !s.CanTryProgram() {
		return flink.Verdict{Inconclusive: "no cluster can try the new job before the old one has stopped"}, true
	}
	next := s.Next()
	check := flink.Check{Program: s.programToCheck(), Directories: s.stateToFit()}
	// An edit of these options, or the old job's first checkpoint, calls for a new verdict from the same cluster.
	key := fmt.Sprint("check ", next.JobID, check.Program.AllowNonRestoredState, check.Program.AllowChangedState, s.Spec.SavepointDisabled, s.Predecessor().LastCheckpoint == nil)
	last, answered := s.Ask(s.PreflightCluster(), key, check)
	if !answered {
		s.noteChecker()
	}
	if answered && last.Err != nil {
		return flink.Verdict{Inconclusive: last.Err.Error()}, true
	}
	next.Changelog = next.Changelog || last.Result.Verdict.Changelog
	// The old cluster's settings may differ from those that the job will get.
	if answered && s.PreflightCluster() == next.Cluster {
		next.Plan = &last.Result.Verdict.Plan
	}
	return last.Result.Verdict, answered
}

// stateToFit returns the directories of the state that the next run will get.
func (s Steps) stateToFit() []string {
	switch next := s.Next(); {
	case next.RewindDirectory() != "":
		return []string{next.RewindDirectory()}
	case next.Rewind != nil, s.Spec.SavepointDisabled:
		return nil
	}
	return s.Predecessor().StateDirectories()
}

// CanTryProgram reports whether some cluster can run the new job's main() before the old job is stopped.
// The old cluster can if only the program differs, and if the old job would survive a main() that ends its JobManager.
func (s Steps) CanTryProgram() bool {
	switch old := s.Current(); {
	case s.Suspending():
		return false
	case s.ChecksOnOldCluster():
		return old.Checkpointing == v1beta1.CheckpointingRetained && s.DiffersOnlyIn(old, (*v1beta1.FlinkApplicationSpec).CopyProgram)
	}
	return true
}
