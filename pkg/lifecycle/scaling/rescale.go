package scaling

import (
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/autoscaler"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	// failureGrace lets a job that has failed once during a rescale reach its checkpoint all the same.
	failureGrace = 30 * time.Second
	// checkpointAttempts is how many checkpoints may fail before a rescale is given up.
	checkpointAttempts = 5
	// graphLag is how long the graph may go on showing the requirement that was replaced.
	graphLag = 10 * time.Second
	// rescaleKey begins the key of each call that asks for a size.
	rescaleKey = "rescale "
	// checkpointsOnFlink2 is the first release that waits for a checkpoint before it rescales.
	checkpointsOnFlink2 = "2.0"
)

func (j job) begin(cause v1beta1.RescaleCause, to v1beta1.Parallelism) {
	j.Rescale = &v1beta1.Rescale{Cause: cause, To: to, Since: j.Stamp()}
	if cause != v1beta1.RescaleForAutoscaler {
		j.announce()
	}
}

func (j job) announce() {
	j.Note("Rescaling", "Rescaling %s while job %s runs", autoscaler.Changes(j.view.Graph, j.Parallelism, j.Rescale.To), j.run.JobID)
}

// drop forgets the rescale in progress, if there is one. The job is then held to the parallelism that it had.
func (j job) drop() {
	if status := *j.autoscaler; status != nil && j.Rescale != nil && j.Rescale.Cause == v1beta1.RescaleForAutoscaler {
		status.Trial = nil
	}
	j.Rescale = nil
}

// rescaling is the wait of a rescale that goes well. The autoscaler's leaves the conditions alone, since the job is as its spec asks.
func (j job) rescaling() model.Outcome {
	switch {
	case j.Rescale.AppliedAt == nil && (j.Rescale.Cause == v1beta1.RescaleForAutoscaler || j.Situation.Trouble):
		return j.health()
	case j.Rescale.Cause == v1beta1.RescaleForAutoscaler:
		return model.NoNews()
	}
	return model.Wait(v1beta1.ReasonRescaling, "Rescaling job %s while it runs", j.run.JobID)
}

// rescale takes the one in progress a step further, and ends it once it is confirmed or has failed.
func (j job) rescale() model.Outcome {
	rescale := j.Rescale
	if rescale.AppliedAt == nil && !maps.Equal(rescale.To, j.Parallelism) {
		if outcome := j.awaitTurn(); !outcome.IsDone() || j.Rescale == nil {
			return outcome
		}
		rescale.AppliedAt = new(j.Stamp())
	}
	if rescale.AppliedAt != nil {
		if outcome := j.awaitCheckpoint(); !outcome.IsDone() || j.Rescale == nil {
			return outcome
		}
		j.Note("Rescaled", "Rescaled %s, and job %s has completed a checkpoint since", autoscaler.Changes(j.view.Graph, j.Parallelism, rescale.To), j.run.JobID)
	}
	if j.setParallelism(rescale.To); rescale.Cause == v1beta1.RescaleForParallelism {
		j.run.Revision, j.Base = rescale.Revision, rescale.Base
	}
	j.Rescale = nil
	j.MarkChanged()
	return model.NoNews()
}

// awaitTurn is done once the cluster has the slots, and nothing else is being done to the job.
func (j job) awaitTurn() model.Outcome {
	rescale := j.Rescale
	late, problem := j.Expired(rescale.Since.Time, j.Policy.MaxErrDuration), j.ClusterOf(j.run).TaskManagers.Problem
	switch hasSlots := j.addSlots(rescale.To); {
	case hasSlots && j.isOnlyPreparing():
		if late {
			j.drop()
		}
		return j.health()
	case hasSlots && (j.tasksRun() || j.mayCure()) && j.SavepointInProgress(j.run) == nil:
		return model.Done()
	case hasSlots && late && !j.tasksRun():
		return j.fail(v1beta1.ReasonRescaleFailed, "its tasks do not run")
	case hasSlots:
	// A node may be on its way for a pod that cannot be scheduled, while a quota stays.
	case problem != nil && (late || problem.Permanent || (problem.Reason == v1beta1.ReasonPodsRefused && j.Expired(rescale.Since.Time, failureGrace))):
		return j.fail(problem.Reason, problem.Message)
	case late:
		return j.fail(v1beta1.ReasonWaitingForCluster, fmt.Sprintf("its new TaskManagers have not joined within %s", j.Policy.MaxErrDuration))
	case problem != nil && rescale.Cause != v1beta1.RescaleForAutoscaler:
		return model.Trouble(problem.Reason, "%s", problem.Message)
	}
	return j.rescaling()
}

// mayCure reports whether the user gives another size to a job that keeps failing, maybe because of the size that it has.
func (j job) mayCure() bool {
	return j.Rescale.Cause == v1beta1.RescaleForVertexParallelism && j.view.HasFailed()
}

func (j job) applyLimit() time.Duration { return j.Policy.TaskTimeout + j.Policy.MaxErrDuration }

// awaitCheckpoint is done once the job has completed a checkpoint at the new parallelism.
func (j job) awaitCheckpoint() model.Outcome {
	rescale := j.Rescale
	last := j.require(rescale.To, j.tasksRun())
	if j.runsAt(rescale.To) {
		key := fmt.Sprint("confirm the rescale of ", j.run.JobID, j.view.Job.ChangedAt.UnixMilli())
		if last = j.LastCall(j.run.Cluster, key); last.Succeeded() || j.hasCheckpointed() {
			return model.Done()
		}
		j.Call(j.run.Cluster, key, flink.TakeCheckpoint{JobID: j.run.JobID})
	} else if refusal, refused := errors.AsType[*flink.Refusal](last.Err); refused && !maps.Equal(j.view.Graph.Required(), rescale.To) {
		if rescale.Cause == v1beta1.RescaleForParallelism {
			return j.decline("Flink refuses: " + refusal.Cause)
		}
		return j.fail(v1beta1.ReasonRescaleFailed, "Flink refuses: "+refusal.Cause)
	}
	hasFailed := j.view.HasFailed() && !j.view.Failures.At.Before(rescale.AppliedAt.Time)
	switch {
	case hasFailed && !j.tasksRun() && j.Expired(rescale.AppliedAt.Time, failureGrace):
		return j.fail(v1beta1.ReasonJobFailing, "it kept failing before its next checkpoint: "+j.CauseOfFailure(j.run))
	case last.Refused() && last.Attempts >= checkpointAttempts && j.Expired(rescale.AppliedAt.Time, failureGrace):
		return j.fail(v1beta1.ReasonRescaleFailed, "its checkpoints fail: "+last.Err.Error())
	case j.Expired(rescale.AppliedAt.Time, j.applyLimit()):
		return j.fail(v1beta1.ReasonRescaleFailed, fmt.Sprintf("it has not completed a checkpoint at that size within %s", j.applyLimit()))
	case hasFailed && !j.tasksRun():
		return j.health()
	}
	return j.rescaling()
}

// hasCheckpointed reports whether one of the job's own checkpoints has begun and ended since its tasks started. It may take longer than the operator waits for a call.
func (j job) hasCheckpointed() bool {
	stats := j.view.Checkpoints
	return stats != nil && stats.Latest != nil && stats.Latest.Duration > 0 && stats.Latest.At.Add(-stats.Latest.Duration).After(model.Later(j.view.Job.ChangedAt, j.Rescale.AppliedAt.Time))
}

// require has Flink give the job a parallelism, if the cluster has the slots. It returns the call on which that depends now.
func (j job) require(target v1beta1.Parallelism, afterCheckpoint bool) flink.Outcome {
	graph, cluster := j.view.Graph, j.run.Cluster
	goal := nextStep(graph.Actual(), target)
	onFlink1 := flink.OlderThan(j.view.Overview.Version, checkpointsOnFlink2)
	// A second attempt at the same parallelism is another call.
	key := fmt.Sprint(j.run.JobID, " to ", goal, " from ", j.attemptedAt())
	switch hasSlots := j.view.Overview.Slots >= graph.Slots(goal); {
	case !maps.Equal(graph.Required(), goal) && (hasSlots || graph.Slots(goal) <= graph.Slots(graph.Required())):
		key = rescaleKey + key
		if last := j.LastCall(cluster, key); !last.Succeeded() || j.Reached(last.EndedAt.Add(graphLag)) {
			j.Call(cluster, key, flink.Rescale{JobID: j.run.JobID, To: goal, AfterCheckpoint: afterCheckpoint && onFlink1})
		}
	case hasSlots && !onFlink1 && j.tasksRun() && j.view.Job.Tasks != goal.Tasks():
		key = "checkpoint to rescale " + key
		j.Call(cluster, key, flink.TakeCheckpoint{JobID: j.run.JobID})
	}
	return j.LastCall(cluster, key)
}

func (j job) attemptedAt() int64 {
	switch {
	case j.Rescale != nil:
		return j.Rescale.Since.Unix()
	case j.view.Job != nil:
		return j.view.Job.ChangedAt.Unix()
	}
	return 0
}

// nextStep goes by way of a larger parallelism to one with as many tasks as there are, which Flink 1 would not rescale to.
func nextStep(actual, target v1beta1.Parallelism) v1beta1.Parallelism {
	if actual.Tasks() != target.Tasks() {
		return target
	}
	larger := maps.Clone(target)
	for id, subtasks := range actual {
		larger[id] = max(larger[id], subtasks)
	}
	return larger
}

// fail ends a rescale. The cause completes a sentence about the job.
func (j job) fail(reason v1beta1.Reason, cause string) model.Outcome {
	rescale := j.Rescale
	j.drop()
	j.MarkChanged()
	what := "is given up"
	if rescale.AppliedAt != nil {
		what = "is undone"
	}
	message := fmt.Sprintf("The rescale of job %s %s, and the job keeps its parallelism: %s", j.run.JobID, what, strings.TrimSuffix(cause, "."))
	if reason.IsOrdinaryWait() {
		reason = v1beta1.ReasonRescaleFailed
	}
	switch rescale.Cause {
	case v1beta1.RescaleForParallelism:
		return model.Fail(reason, "%s", message)
	case v1beta1.RescaleForVertexParallelism:
		j.Failure, j.FailedGeneration = &v1beta1.Failure{Reason: reason, Message: message + ". Any edit of the spec gives spec.vertexParallelism another try"}, j.App.Generation
		if rescale.AppliedAt == nil {
			j.RetryAt = model.StoredTime(j.Now.Add(j.Policy.MaxErrDuration))
		}
	case v1beta1.RescaleForAutoscaler:
		j.limitAfterFailure(rescale, reason, message)
	}
	return model.NoNews()
}

// hold keeps the job at the parallelism in status, and is done while it has that.
func (j job) hold() model.Outcome {
	j.addSlots(j.Parallelism)
	if j.require(j.Parallelism, false); j.runsAt(j.Parallelism) {
		return model.Done()
	}
	outcome := model.Wait(v1beta1.ReasonWaitingForTasks, "Job %s is to run with %d subtasks, and does not have that number yet", j.run.JobID, j.Parallelism.Tasks())
	switch problem := j.ClusterOf(j.run).TaskManagers.Problem; {
	case j.isEvicting():
		return model.NoNews()
	case !j.tasksRun():
		return j.health()
	case problem != nil:
		outcome = model.Trouble(problem.Reason, "%s", problem.Message)
	}
	outcome.Stalled = j.Expired(j.UnreadySince(), j.Policy.MaxErrDuration)
	return outcome
}
