package deletion

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/handover"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// Finish removes the clusters, and then lets go of the application. It is for the newest version, once EndJob is done.
// With two versions it takes the steps of the established one, and reports whether EndJob is done for that.
func (s Steps) Finish(older *handover.Steps, olderEnded bool) model.Outcome {
	outOfTime := func(version *handover.Steps) bool {
		return version == nil || version.OutOfDeleteTime(version.NewestSubmitted())
	}
	switch {
	case s.Spec.DeleteMode == v1beta1.DeleteModeNone:
	case older != nil && !olderEnded && (!s.TearingDown() || !outOfTime(s.Steps)):
		return model.Outcome{Verdict: model.VerdictWait, Situation: older.Situation}
	case mayClear(s.App) && s.Observed.PodsRemain() && (!outOfTime(s.Steps) || !outOfTime(older)):
		s.Cluster.RemoveAllBut(s.Fence.HaltFirst)
		return model.Wait(v1beta1.ReasonRemovingCluster, "Waiting for the pods to go")
	}
	if s.App.Status.Reason != string(v1beta1.ReasonDeleted) {
		if older != nil {
			announce(older)
		}
		if older == nil || s.NewestSubmitted() != nil {
			announce(s.Steps)
		}
	}
	if s.Lineage.SaveRecord() || s.Lineage.RecordGivenUp() {
		s.Act(Release(s.App))
	}
	return model.Wait(v1beta1.ReasonDeleted, "The operator has finished with the application, and removes its finalizer")
}

// Release returns the action that lets an application go.
func Release(app *v1beta1.FlinkApplication) model.Action { return model.Release{Clear: mayClear(app)} }

// mayClear reports whether the objects may go before the resource does. Another controller's finalizer may need them.
func mayClear(app *v1beta1.FlinkApplication) bool {
	return !slices.ContainsFunc(app.Finalizers, func(name string) bool { return name != v1beta1.Finalizer && name != metav1.FinalizerDeleteDependents })
}

// announce tells what state a version has left.
func announce(s *handover.Steps) {
	const deleted, withoutSavepoint = string(v1beta1.ReasonDeleted), "DeletedWithoutSavepoint"
	run, record := s.NewestSubmitted(), s.Lineage.VersionRecord()
	switch state := cmp.Or(record.Path, "none"); {
	case s.IsSession():
		s.Note(deleted, "The session cluster is gone. Savepoints of its jobs: %d", len(record.JobSavepoints))
	case run == nil:
		s.Note(deleted, "No job has run, so there is no state to keep")
	case run.EndedCleanly():
		s.Note(deleted, "Job %s has ended. State kept: %s", run.JobID, cmp.Or(record.Path, "none, since it finished"))
	case record.Final:
		s.Warn(withoutSavepoint, "Job %s left no savepoint. State kept: %s", run.JobID, state)
	case record.SavepointDirectory != "" && (run.MayHaveStopSavepoint() || record.SavepointDirectory != run.StopDirectory):
		s.Warn(withoutSavepoint, "Job %s was not seen to stop with a savepoint. The last state seen is %s; newer state may be in %s or %s",
			run.JobID, state, record.SavepointDirectory, cmp.Or(record.CheckpointDirectory, "no other directory"))
	default:
		s.Warn(withoutSavepoint, "Job %s left no savepoint. The last state seen is %s; a newer checkpoint may be in %s",
			run.JobID, state, cmp.Or(record.CheckpointDirectory, "no directory"))
	}
}
