package scaling

import (
	"cmp"
	"fmt"
	"maps"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// planLimit is how long a job may take to run, and to show how it would look at the new parallelism. After that a new job takes over.
const planLimit = time.Minute

// SuitsSpec reports whether the live spec is one that the current job might be rescaled to. It goes by status alone, which outlasts a restart of the operator.
func SuitsSpec(s *model.Scope) bool {
	run, spec := s.Current(), s.Spec
	if run == nil || run.Revision == s.Review.Hash || s.Handover() != nil || s.Established() != nil || s.Abandoned() != nil || (run.Scaling != nil && run.Scaling.Declined == s.Review.Hash) {
		return false
	}
	// Finding the new parallelism of each vertex runs the job's main() in its JobManager, which the job has to survive.
	canPlan := spec.Preflight == v1beta1.PreflightFull && run.Checkpointing == v1beta1.CheckpointingRetained
	asksForNewJob := spec.ScaleMode == v1beta1.ScaleModeNewCluster || spec.DeploymentMode == v1beta1.DeploymentModeBlueGreen || s.WrittenSpec.SavepointDisabled
	return canPlan && !asksForNewJob && run.Fence == nil && run.Ended == nil && run.Adopted == nil && spec.UsesAdaptiveScheduler() && s.OnlyParallelismDiffers(run)
}

// takeRevision rescales the job to a new spec.parallelism. Each vertex gets what it would get in a new job.
func (j job) takeRevision(revision string) model.Outcome {
	if j.Rescale == nil {
		j.Rescale = &v1beta1.Rescale{Cause: v1beta1.RescaleForParallelism, Revision: revision, Since: j.Stamp()}
	}
	if j.Rescale.To == nil {
		if outcome := j.plan(); !outcome.IsDone() {
			return outcome
		}
	}
	if !j.IsStored(revision) {
		// A recovery needs it from the moment that the run has this revision.
		storing := model.StoreRevision{Hash: revision, Number: j.RunCount(), Spec: j.WrittenSpec}
		if j.Act(storing); j.Expired(j.Rescale.Since.Time, j.Policy.MaxErrDuration) {
			refusal, _ := j.Refusal(storing)
			return j.fail(v1beta1.ReasonCreateClusterFailed, "its revision cannot be stored: "+refusal.Message)
		}
		return j.rescaling()
	}
	if !j.learn() {
		return j.awaitGraphInTime()
	}
	if to := j.wanted(j.Spec.VertexParallelism, nil, j.Rescale.Base); j.Rescale.AppliedAt == nil && !maps.Equal(to, j.Rescale.To) {
		// An edit of spec.vertexParallelism makes no other revision.
		j.Rescale.To, j.Rescale.Since = to, j.Stamp()
	}
	return j.rescale()
}

// plan is done once it is known that the job has the same vertices at the new parallelism, and what each then gets.
func (j job) plan() model.Outcome {
	if !j.learn() || !j.tasksRun() {
		return j.awaitGraphInTime()
	}
	program := j.ProgramOf(j.run)
	program.Parallelism = j.Spec.Parallelism
	check := flink.Check{Program: program, Directories: j.run.StateDirectories()}
	last, answered := j.Ask(j.run.Cluster, fmt.Sprint("plan ", j.Rescale.Revision, j.Rescale.Since.Unix()), check)
	graph, verdict := j.view.Graph, last.Result.Verdict
	switch {
	case !answered && j.Expired(j.Rescale.Since.Time, j.Policy.MaxErrDuration):
		return j.decline("its main() has not returned")
	case !answered:
		return j.rescaling()
	case verdict.Misfit != "":
		return j.fail(v1beta1.ReasonStateIncompatible, verdict.Misfit)
	case verdict.Parallelism == nil:
		return j.decline("its main() does not show its vertices: " + last.CauseOr(cmp.Or(verdict.Broken, verdict.Inconclusive, "it has too many")))
	case !graph.HasVerticesOf(verdict.Parallelism):
		return j.decline("Flink chains its operators in another way at the new parallelism")
	}
	for _, node := range graph {
		if verdict.Parallelism[node.ID] > node.KeyGroups {
			return j.decline(fmt.Sprintf("a vertex would exceed its maximum parallelism of %d", node.KeyGroups))
		}
	}
	j.Rescale.Base, j.Rescale.To = verdict.Parallelism, j.wanted(j.Spec.VertexParallelism, nil, verdict.Parallelism)
	j.announce()
	return model.Done()
}

func (j job) awaitGraphInTime() model.Outcome {
	switch obstacle := j.obstacle(); {
	case obstacle != "":
		return j.decline(obstacle)
	case j.Rescale.To == nil && j.Expired(j.Rescale.Since.Time, planLimit):
		return j.decline("its tasks do not run")
	case j.Expired(j.Rescale.Since.Time, j.Policy.MaxErrDuration+j.applyLimit()):
		return j.decline("its JobManager does not answer")
	}
	return j.rescaling()
}

// decline leaves the revision to a handover.
func (j job) decline(because string) model.Outcome {
	j.Note("NotRescalingLive", "Job %s cannot be rescaled while it runs, so a new job takes over: %s", j.run.JobID, because)
	j.Declined, j.Rescale = j.Rescale.Revision, nil
	j.MarkChanged()
	return model.NoNews()
}
