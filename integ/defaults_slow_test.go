//go:build integration && slow

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const (
	intervalKey  = "execution.checkpointing.interval"
	retentionKey = "execution.checkpointing.externalized-checkpoint-retention"
)

func loseJobManager(app *harness.App) {
	app.Kubectl("delete", "pod", app.CurrentPods(harness.JobManager)[0].Name)
}

func recreate(app *harness.App, spec harness.Patch) *v1beta1.RestorePoint {
	app.Kubectl("delete", "flinkapplication", harness.AppName)
	app.Deploy(spec)
	return app.Get().Status.Current.RestorePoint
}

func TestWhatWasUsedBeforeRewindsNoSuccessor(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(nil)
	app.Patch(harness.Patch{"savepoints": harness.Patch{"nonce": "1"}})
	old := awaitSavepoints(app, 1)[0].Path
	inGit := harness.Patch{"savepointPath": old}
	assert.Equal(t, v1beta1.SourceSavepointPath, recreate(app, inGit).Source, "a path that is new is asked for")
	app.Shell(`rm "$1"/ledger.log "$1"/commits.log`, app.Dir)
	app.AwaitRecords(60)

	assert.Equal(t, v1beta1.SourceNamesake, recreate(app, inGit).Source)
	app.AwaitEventReasons("SavepointPathIgnored")
	app.AssertStateKept(0)

	inGit["restoreFrom"] = harness.Patch{"nonce": "1", "path": old}
	assert.Equal(t, v1beta1.SourceRestoreFrom, recreate(app, inGit).Source)
	// With its record expired, only storage remembers the nonce.
	app.Kubectl("delete", "flinkapplication", harness.AppName)
	app.Kubectl("delete", "configmaps", "--selector=flink.k8s.io/restore-point")
	reached := app.Ledger().Last().Count
	app.Deploy(inGit)
	assert.Equal(t, v1beta1.SourceStorage, app.Get().Status.Current.RestorePoint.Source)
	assert.Equal(t, reached, app.Ledger().Starts().Last().Count)

	assert.Equal(t, v1beta1.SourceFirstDeploy, recreate(app, harness.Patch{"resumeOnRecreate": false}).Source)
	app.AwaitEventReasons("RestorePointExists")
}

func TestCheckpointsAreOnByDefault(t *testing.T) {
	t.Parallel()
	for _, version := range []string{harness.Flink118, harness.Flink2} {
		t.Run(version, func(t *testing.T) {
			app := env.NewApp(t, version)
			app.Deploy(harness.Patch{"flinkConfig": harness.Patch{intervalKey: nil, "state.checkpoints.dir": nil}})
			before := app.Get()
			assert.Equal(t, v1beta1.CheckpointingRetained, before.Status.Current.Checkpointing)
			assert.Contains(t, before.Status.Current.LastCheckpoint.Path, "/savepoints/checkpoints/")
			loseJobManager(app)
			assert.Equal(t, v1beta1.SourceCheckpoint, app.AwaitNewJob(before).Status.Current.RestorePoint.Source)
			app.AssertStateKept(orphanReplay)
		})
	}
}

func TestAJobWithoutCheckpointsIsNotRewoundUnasked(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"programArgs": app.Args("--checkpoint-interval", "-1")})
	before := app.Get()
	require.Equal(t, v1beta1.CheckpointingOff, before.Status.Current.Checkpointing)
	app.Patch(harness.Patch{"restartNonce": "2"})
	before = app.AwaitNewJob(before)
	app.AssertStateKept(0)
	app.Patch(harness.Patch{"savepoints": harness.Patch{"nonce": "1"}})
	newest := awaitSavepoints(app, 2)[0].Path

	// The savepoint fails a task, and that the job.
	app.SetFault(harness.FailSnapshot)
	app.Patch(harness.Patch{"restartNonce": "3"})
	stalled := app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, newest)
	assert.EqualValues(t, v1beta1.ReasonNoRestorePoint, stalled.Reason)
	app.ClearFault(harness.FailSnapshot)

	var written *metav1.Time
	app.WhileOperatorIsDown(func() { written = app.Get().Status.LastUpdatedAt })
	app.Await("the new operator to write", func() bool { return !app.Get().Status.LastUpdatedAt.Equal(written) })
	assert.Equal(t, stalled.LastTransitionTime, app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, newest).LastTransitionTime)
	assert.Len(t, app.Ledger().Starts(), 2)

	app.Patch(harness.Patch{"restoreFrom": harness.Patch{"nonce": "1", "path": newest}})
	before = app.AwaitNewJob(before)
	loseJobManager(app)
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "took no checkpoints, and its newest savepoint is "+before.Status.Current.RestorePoint.Path)
}

func TestAnUpdateThatFinishesAtOnceIsNotFollowedByAnEmptyJob(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	app.Patch(harness.Patch{"programArgs": app.Args("--records", "3", "--source-uid", "bounded"), "allowNonRestoredState": true})
	finished := app.AwaitPhase(v1beta1.PhaseCompleted)
	savepoint := finished.Status.Current.RestorePoint.Path

	app.Patch(harness.Patch{"programArgs": app.Args()})
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, savepoint)
	require.Len(t, app.Ledger().Starts(), 2)
	app.Patch(harness.Patch{"restoreFrom": harness.Patch{"nonce": "1", "path": savepoint}})
	app.AwaitNewJob(finished)
	starts := app.Ledger().Starts()
	assert.Equal(t, starts[1].Count, starts[2].Count)
}

func TestADeletionKeepsACheckpointThatIsNotRetained(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(harness.Patch{"flinkConfig": harness.Patch{"state.savepoints.dir": "file:///proc/denied", retentionKey: "NO_EXTERNALIZED_CHECKPOINTS"}})
	app.Delete()
	app.AwaitGone()
	require.NotEmpty(t, app.Checkpoints())
	assert.Empty(t, app.Savepoints())
	app.Deploy(nil)
	app.AssertStateKept(orphanReplay)
}

// submitUnseen kills the operator while the job's main() runs, and starts it again after the work.
func submitUnseen(app *harness.App, spec harness.Patch, work func(jobManager string)) {
	app.Apply(spec)
	app.Await("main() to run for the submission", func() bool { return len(app.MainArgs()) == 2 })
	app.WhileOperatorIsDown(func() { work(app.PodNames(harness.JobManager)[0]) })
}

func TestAJobThatFinishesUnseenDoesNotRunAgain(t *testing.T) {
	for _, version := range []string{harness.Flink118, harness.Flink23} {
		t.Run(version, func(t *testing.T) {
			app := env.NewApp(t, version)
			submitUnseen(app, harness.Patch{"programArgs": app.Args("--records", "20", "--main-delay", "5000")}, func(jobManager string) {
				id := app.Get().Status.Next.JobID
				app.Await("the job's archive", func() bool { return app.Shell(`find "$1" -type f -size +0 -name "$2"`, app.Dir, id) != "" })
				app.Kubectl("delete", "pod", jobManager)
			})
			app.AwaitPhase(v1beta1.PhaseCompleted)
			assert.Len(t, app.Ledger().Starts(), 1)
		})
	}
}

func TestACheckpointDirectoryInTheJobsCodeIsFound(t *testing.T) {
	for _, version := range []string{harness.Flink118, harness.Flink2} {
		t.Run(version, func(t *testing.T) {
			app := env.NewApp(t, version)
			own := app.Args("--set", "state.checkpoints.dir=file://"+app.Dir+"/own", "--main-delay", "5000")
			submitUnseen(app, harness.Patch{"programArgs": own}, func(jobManager string) {
				app.Await("two checkpoints", func() bool { return len(app.Commits()) > 1 })
				app.Kubectl("delete", "pod", jobManager)
			})
			app.AwaitStarts(2)
			assert.Contains(t, app.AwaitPhase(v1beta1.PhaseRunning).Status.Current.RestorePoint.Path, "/own/")
			app.AssertStateKept(checkpointReplay)
		})
	}
}

func TestARecoveryRunsTheJarThatRanBefore(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Shell(`cp /opt/flink/usrlib/ledger.jar "$1/job.jar"`, app.Dir)
	app.Deploy(harness.Patch{"jarName": nil, "jarURI": "file://" + app.Dir + "/job.jar"})
	before := app.Get()
	assert.Equal(t, app.SHA256("job.jar"), before.Status.Current.JarSHA256)

	app.Shell(`cd "$1"; mv job.jar first.jar; cp /opt/flink/lib/flink-csv-*.jar job.jar`, app.Dir)
	loseJobManager(app)
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "no longer holds the jar")
	app.Shell(`mv "$1/first.jar" "$1/job.jar"`, app.Dir)
	app.AwaitNewJob(before)
	app.AssertStateKept(checkpointReplay)
}

func TestAFrozenJobManagerIsReplaced(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(nil)
	before := app.Get()
	app.Signal(app.CurrentPods(harness.JobManager)[0], "STOP")
	assert.Equal(t, v1beta1.SourceCheckpoint, app.AwaitNewJob(before).Status.Current.RestorePoint.Source)
	app.AwaitEvent("answers neither the operator nor the kubelet")
	app.AssertStateKept(orphanReplay)
	t.Logf("downtime %s", app.Ledger().Downtime())
}
