package lifecycle

import (
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Flink deletes a checkpoint that is not retained when its job is cancelled, and when its JobManager gets SIGTERM.
// Such a job is ended by halting the JobManager's process, and only then is its cluster removed.

// haltLimit bounds the attempts at that.
const haltLimit = 40 * time.Second

// sparesCheckpoint reports whether a job that is being fenced may have a checkpoint that a gentle end would delete, and the spec does not give up.
func (p *pass) sparesCheckpoint(run *v1beta1.Run) bool {
	tornDown := p.newer != nil && p.newer.tearingDown()
	givenUp := tornDown || p.forking() || (run == p.status.Current && p.status.Handover != nil && p.dropsState())
	return checkpointingOf(run) == v1beta1.CheckpointingNotRetained && run.CheckpointDirectory != "" && !givenUp &&
		run.FinalState == nil && run.Fence.JobState == "" && !run.Fence.NoCheckpoint
}

func haltKey(run *v1beta1.Run) string { return "halt " + run.JobID }

// awaitsHalt reports whether a cluster that is to be removed has to stay until its JobManager is halted.
// With high availability Flink keeps the checkpoint for the next leader.
func (p *pass) awaitsHalt(cluster string) bool {
	return slices.ContainsFunc(p.versions(), func(version *pass) bool {
		return slices.ContainsFunc(version.runs(), func(run *v1beta1.Run) bool {
			if run.Cluster != cluster || run.Submission == nil || run.Submission.HighAvailability || run.Fence == nil || run.Fence.Done || run.Fence.Halted ||
				!version.sparesCheckpoint(run) || !p.cluster(run).reachable() || !p.sameJobManager(run) || p.expired(run.Fence.Since.Time, haltLimit) {
				return false
			}
			// A halt would pass for having spared the checkpoint of a job that had ended before.
			if view := p.jobView(run); run.Seen && run.LastCheckpoint == nil && view.Answers() && (view.Job == nil || view.Job.State.Terminal()) {
				return false
			}
			if !p.unpolled(run) {
				p.call(cluster, haltKey(run), flink.Halt{})
			}
			return true
		})
	})
}

// noteHalt goes by the exit code, since the request gets no answer.
func (p *pass) noteHalt(run *v1beta1.Run) {
	if p.cluster(run).JobManagers.Halted == run.Submission.JobManager && run.Submission.JobManager != "" && run.Fence.JobState == "" {
		run.Fence.Halted = true
	}
}
