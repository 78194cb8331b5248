package cli

import (
	"cmp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const retentionKey = "execution.checkpointing.externalized-checkpoint-retention"

func (e *examination) checkApplication(app *v1beta1.FlinkApplication) {
	name, before, now := app.Namespace+"/"+app.Name, len(e.findings), progressOf(app.Generation, &app.Status)
	switch errs := app.Validate(); {
	case len(errs) > 0:
		e.note(problem, name, "Its spec is refused: %s", errs.ToAggregate())
		return
	case now.stalled:
		e.note(problem, name, "%s: %s", now.reason, now.message)
	case now.reason == reasonUnseen:
		e.note(problem, name, "No operator has seen its spec; check that one runs, and its operator.limitNamespace and operator.selector")
	}
	if condition := meta.FindStatusCondition(app.Status.Conditions, v1beta1.ConditionCheckpointing); condition != nil && condition.Status == metav1.ConditionFalse {
		e.note(problem, name, "%s", condition.Message)
	}
	if failure := app.Status.Savepointing.Error; failure != "" {
		e.note(risk, name, "%s", failure)
	}
	for _, message := range append(stateRisks(app), workload.NewCluster(workload.Owner{App: app}, "", &app.Spec, workload.Options{}).Advice()...) {
		e.note(risk, name, "%s", message)
	}
	if len(e.findings) == before {
		e.note(fine, name, "%s, and no setting risks its state", now.phase)
	}
}

// stateRisks goes by what Flink has told of the job, whose code can override the spec, and before that by the spec.
func stateRisks(app *v1beta1.FlinkApplication) (risks []string) {
	if app.Spec.IsSession() {
		if app.Spec.SavepointDisabled {
			risks = append(risks, "spec.savepointDisabled lets an update end the jobs on it; set it only when you need it")
		}
		return risks
	}
	values := app.Spec.FlinkConfig.Settings()
	settings := flink.ReadSettings(values)
	checkpointing, directory := v1beta1.CheckpointingRetained, cmp.Or(settings.CheckpointDirectory, app.Spec.Savepoints.Directory, settings.SavepointDirectory)
	switch run := app.Status.Current; {
	case run != nil && run.Checkpointing != "":
		checkpointing, directory = run.Checkpointing, run.CheckpointDirectory
	case !settings.HasInterval && (directory == "" || app.Spec.SavepointDisabled):
		checkpointing = v1beta1.CheckpointingOff
	case values[retentionKey] != "" && !settings.Retains:
		checkpointing = v1beta1.CheckpointingNotRetained
	}
	for _, check := range []struct {
		applies bool
		message string
	}{
		{checkpointing == v1beta1.CheckpointingOff, "It takes no checkpoints, so a failure loses its state; set state.checkpoints.dir and execution.checkpointing.interval in spec.flinkConfig"},
		{checkpointing == v1beta1.CheckpointingNotRetained, "Its checkpoints are not retained, so a lost JobManager may leave none; set " + retentionKey + " to RETAIN_ON_CANCELLATION"},
		{checkpointing != v1beta1.CheckpointingOff && directory == "", "Its checkpoints stay in the JobManager's memory; set state.checkpoints.dir in spec.flinkConfig"},
		{app.Spec.SavepointDisabled, "spec.savepointDisabled starts each update with no state; remove it unless the job has none"},
		{app.Spec.FallbackWithoutState, "spec.fallbackWithoutState starts it empty whenever its state is not found; set it only when you need it"},
		{app.Spec.AllowNonRestoredState, "spec.allowNonRestoredState lets an update drop state unseen; set it only for the update that needs it"},
		{app.Spec.DeleteMode == v1beta1.DeleteModeNone, "spec.deleteMode is None, so a deletion takes no savepoint; remove it"},
	} {
		if check.applies {
			risks = append(risks, check.message)
		}
	}
	return risks
}
