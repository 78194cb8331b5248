package lifecycle

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func (f *fixture) foresees(effect Effect, text string) {
	f.Helper()
	forecast := Foresee(f.app, f.observed)
	assert.Equal(f, effect, forecast.Effect, forecast.Summary)
	assert.Contains(f, forecast.Summary, text)
}

// The simulation compares forecasts with what happens. These cases are for their wording, and for what it does not reach.
func TestForecast(t *testing.T) {
	play(t, map[string]func(*fixture){
		"a first deploy names its state": func(f *fixture) {
			f.foresees(EffectFirstDeploy, "from no state")
			f.observed.LeftRecord = &Record{Path: "s3://b/left", Source: v1beta1.SourceSavepoint, Lineage: "old", SpentPaths: []string{digestOf("s3://b/spent")}}
			f.foresees(EffectFirstDeploy, "namesake")
			f.app.Spec.SavepointPath = "s3://b/spent"
			f.foresees(EffectFirstDeploy, "namesake")
			f.app.Spec.SavepointPath = "s3://b/first"
			f.foresees(EffectFirstDeploy, "s3://b/first")
			f.app.Spec.SavepointPath, f.app.Spec.ResumeOnRecreate = "", new(false)
			f.foresees(EffectLoseState, "s3://b/left")
		},
		"options alone change nothing": func(f *fixture) {
			f.running()
			f.app.Spec.SavepointDisabled, f.app.Spec.SavepointPath = true, "s3://b/other"
			f.foresees(EffectNone, "changes nothing")
		},
		"a rescale is a change of parallelism alone": func(f *fixture) {
			f.running()
			f.app.Spec.Parallelism = 4
			f.foresees(EffectRescale, "from 2 to 4")
			f.app.Spec.Image, f.app.Spec.AllowNonRestoredState = "orders:2", true
			f.foresees(EffectRestart, "spec.allowNonRestoredState")
			f.app.Spec.ForceRollback = true
			f.foresees(EffectNone, "spec.forceRollback")
		},
		"a rewind counts until its nonce is used": func(f *fixture) {
			f.running()
			f.app.Spec.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Path: "s3://b/old"}
			f.foresees(EffectLoseState, "s3://b/old")
			f.status.RestoreNonces = []string{"1"}
			f.foresees(EffectNone, "")
		},
		"a revert costs a restart only once the job is stopped": func(f *fixture) {
			f.running()
			f.stopping()
			f.app.Spec.Image = "orders:1"
			f.foresees(EffectRestart, "")
			f.status.Handover.Stop = nil
			f.foresees(EffectNone, "gives up the update")
		},
		"the fallback loses state where there is none to be had": func(f *fixture) {
			f.running()
			old := f.status.Current
			f.see(old, vacated)
			f.see(f.status.Next, started)
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
			f.app.Spec.FallbackWithoutState = true
			f.foresees(EffectLoseState, "spec.fallbackWithoutState")
		},
		"a teardown only puts an update off": func(f *fixture) {
			f.running()
			f.status.Established = &v1beta1.Version{Current: f.status.Current.DeepCopy(), TearingDown: true}
			f.app.Spec.Image, f.app.Spec.SavepointDisabled = "orders:2", true
			f.foresees(EffectLoseState, "spec.savepointDisabled")
		},
		"an invalid spec still suspends": func(f *fixture) {
			f.running()
			f.app.Spec.JarName, f.app.Spec.Suspend = "a/b.jar", true
			f.foresees(EffectSuspend, "spec.jarName")
		},
		"nothing is told of an invalid spec, or of another operator's status": func(f *fixture) {
			f.status.Phase = v1beta1.PhaseRunning
			f.foresees(EffectRefused, "not adopted")
			f.status.Phase, f.app.Spec.JarName = v1beta1.PhaseNew, "a/b.jar"
			f.foresees(EffectRefused, "spec.jarName")
		},
	})
}
