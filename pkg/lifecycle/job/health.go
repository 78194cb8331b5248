package job

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// Health tells how the current job is doing. It only reports: Flink restarts a failing job by itself, and a lost one begins a handover.
// Once the JobManager answers, answering has the word.
func (s Steps) Health(answering model.Step) model.Outcome {
	run := s.Current()
	cluster := s.ClusterOf(run)
	var outcome model.Outcome
	fault, overTLS := cluster.Flink.TLSFault()
	switch problem := cluster.Problem(); {
	case run.Fence != nil:
		outcome = model.FindingOutEnd(run)
	case run.WrongState != "":
		return model.Stall(v1beta1.ReasonWrongStateRestored, "%s, and name the state to start from in spec.restoreFrom", explainWrongState(run))
	case !cluster.Reachable() && problem != nil:
		outcome = model.Trouble(problem.Reason, "%s", problem.Message)
	case !cluster.Reachable():
		outcome = model.Trouble(v1beta1.ReasonJobManagerUnreachable, "Waiting for the JobManager of %s to return", run.Place())
	case overTLS:
		outcome = model.TLSTrouble(run, fault)
	case cluster.Flink.Error != "" && s.Reached(cluster.Flink.FailingSince.Add(model.BlipLimit)):
		outcome = model.Trouble(v1beta1.ReasonJobManagerUnreachable, "The JobManager of %s does not answer (%s). %s", run.Place(), cluster.Flink.Error, s.explainSilence(cluster))
	case !s.JobView(run).Answers() && (s.Newer() != nil || s.App.Status.Phase == s.Phase()):
		return model.NoNews()
	default:
		outcome = answering()
	}
	outcome.Stalled = !outcome.Ready && s.Expired(s.UnreadySince(), s.Policy.MaxErrDuration)
	return outcome
}

// explainSilence blames the network only if the kubelet has reached the JobManager while the operator could not.
func (s Steps) explainSilence(cluster model.Cluster) string {
	switch pods := cluster.JobManagers; {
	case pods.Ready == 0 && s.Current().Session && !s.MayReplaceFrozenSession():
		return "It fails its readiness probe too, so it is starting or hangs. If that lasts, delete its pod. A new cluster would lack any job that was submitted by hand"
	case pods.Ready == 0:
		return "It fails its readiness probe too, so it is starting or hangs. It is replaced if that lasts"
	case cluster.Flink.Silent() && s.Reached(pods.ReadySince.Add(model.BlipLimit)):
		return "It passes its readiness probe, so check network policies"
	}
	return "It passes its readiness probe, and the job is left alone"
}

// TasksHealth is the part of Health that is about a job's tasks.
func (s Steps) TasksHealth() model.Outcome {
	run := s.Current()
	switch view, problem := s.JobView(run), s.ClusterOf(run).Problem(); {
	case !view.Answers() || view.Job == nil:
		return model.AwaitingReport(run)
	case view.Job.AllTasksRun():
		return model.Ready(v1beta1.ReasonJobRunning, "Job %s runs on %s. It started %s", run.JobID, run.Place(), run.RestorePoint.Describe())
	case problem != nil:
		return model.Trouble(problem.Reason, "%s", problem.Message)
	case view.HasFailed():
		return model.Trouble(v1beta1.ReasonJobFailing, "Job %s is restarting after a failure: %s", run.JobID, model.ExplainTaskFailure(view.Failures.Cause))
	}
	return model.Wait(v1beta1.ReasonWaitingForTasks, "Waiting for the tasks of job %s to run", run.JobID)
}
