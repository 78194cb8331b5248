package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func TestRewindAndSuspension(t *testing.T) {
	rewinding := func(f *fixture) {
		f.running()
		f.app.Spec.Preflight, f.app.Spec.RestoreFrom = v1beta1.PreflightNone, &v1beta1.RestoreFrom{Nonce: "1", Path: "s3://b/savepoint-old/"}
		f.step()
		f.see(f.status.Next, started)
	}
	rewound := func(f *fixture) {
		rewinding(f)
		answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{Path: "s3://b/savepoint-old"}}, nil)
		f.stopEnds(flink.StopCompleted, flink.Finished)
		require.Equal(f, "s3://b/savepoint-old", requests[flink.Submit](f)[0].RestorePath)
	}
	suspending := func(f *fixture) {
		f.app.Spec.Suspend, f.app.Spec.SavepointDisabled, f.app.Spec.Preflight = true, true, v1beta1.PreflightNone
		f.step()
		f.is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
	}
	play(t, map[string]func(*fixture){
		"a rewind acts once, also if its nonce comes back": func(f *fixture) {
			rewound(f)
			f.confirm()
			assert.Positive(f, f.status.LastUpdateDowntime.Duration)
			asked := f.app.Spec.RestoreFrom
			for _, rewind := range []*v1beta1.RestoreFrom{asked, nil, asked} {
				f.app.Spec.RestoreFrom = rewind
				f.step()
				f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			}
		},
		"one whose job fails goes back to the safety savepoint": func(f *fixture) {
			rewound(f)
			f.see(f.status.Next, jobIs(flink.Failed))
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonSubmittingJob, false)
			assert.Equal(f, "s3://b/sp/stop", f.status.Next.RestorePoint.Path)
			f.confirm()
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonJobFailed, true)
		},
		"a path that is gone stops nothing": func(f *fixture) {
			rewinding(f)
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonRestorePathUnusable, true)
			assert.Empty(f, requests[flink.Stop](f))
		},
		"nor does a checkpoint that the stop would delete": func(f *fixture) {
			f.running()
			f.app.Spec.RestoreFrom = &v1beta1.RestoreFrom{Nonce: "1", Path: f.status.Current.CheckpointDirectory + "/chk-3"}
			f.step()
			f.see(f.status.Next, started)
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonRestorePathUnusable, true)
		},
		"a rewind of a namesake does not come back with a revert": func(f *fixture) {
			f.app.Spec.Preflight = v1beta1.PreflightNone
			f.observed.LeftRecord = &Record{Source: v1beta1.SourceJobCompleted, Final: true, ExpiresAt: f.now}
			f.observed.LeftRecord.Nonces = []string{"2", "1"}
			f.step()
			f.see(f.status.Next, started)
			f.observed.LeftRecord, f.app.Spec.RestoreFrom = nil, &v1beta1.RestoreFrom{Nonce: "1", Empty: true}
			f.confirm()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Equal(f, []string{"2", "1"}, f.observed.Record.Nonces)
		},
		"an edit during a suspension keeps state whatever savepointDisabled says": func(f *fixture) {
			f.running()
			suspending(f)
			f.stopEnds(flink.StopCompleted, flink.Finished)
			f.see(f.status.Current, vacated)
			f.app.Spec.Suspend, f.app.Spec.Image = false, "orders:2"
			f.step()
			f.see(f.status.Next, started)
			assert.Equal(f, "s3://b/sp/stop", f.status.Next.RestorePoint.Path)
		},
		"a restart that has not begun goes with restartPolicy": func(f *fixture) {
			f.app.Spec.RestartPolicy = v1beta1.RestartOnFailure
			f.running()
			f.see(f.status.Current, jobIs(flink.Failed))
			f.pass(restartPause)
			require.NotNil(f, f.status.Next)
			f.app.Spec.RestartPolicy = v1beta1.RestartNever
			f.step()
			f.is(v1beta1.PhaseFailed, v1beta1.ReasonJobFailed, true)
		},
		"a batch job is confirmed while its later stages wait": func(f *fixture) {
			f.firstJobSubmitted()
			for _, job := range []flink.Job{{RunningTasks: 1, LaterTasks: 2}, {FinishedTasks: 1, LaterTasks: 1}, {FinishedTasks: 1, RunningTasks: 1, LaterTasks: 1}} {
				require.Nil(f, f.status.Current, "it is confirmed with no task at work")
				f.now = f.now.Add(steadyRun)
				f.see(f.status.Next, func(cluster *Cluster) {
					job.ID, job.State, job.Tasks = cluster.Flink.JobID, flink.Running, 3
					cluster.Flink.Job, cluster.Flink.CheckpointConfig = &job, &flink.CheckpointConfig{}
				})
			}
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a suspension takes a savepoint whatever savepointDisabled says, and a resume finds it gone": func(f *fixture) {
			f.running()
			suspending(f)
			f.stopEnds(flink.StopCompleted, flink.Finished)
			f.see(f.status.Current, vacated)
			f.is(v1beta1.PhaseSuspended, v1beta1.ReasonSuspended, false)
			assert.Empty(f, f.observed.Clusters)
			f.app.Spec.Suspend = false
			f.step()
			f.see(f.status.Next, started)
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonNoRestorePoint, true)
		},
		"one that would lose state leaves the job running": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.CheckpointConfig = &flink.CheckpointConfig{Periodic: true} })
			suspending(f)
			f.savepointsFail()
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonSavepointFailed, true)
			f.app.Annotations = map[string]string{v1beta1.AnnotationSavepoint: "1"}
			f.savepointBegins()
			f.app.Spec.Suspend = false
			f.step()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"an application that is created suspended has no cluster": func(f *fixture) {
			f.app.Spec.Suspend = true
			f.step()
			f.is(v1beta1.PhaseSuspended, v1beta1.ReasonSuspended, false)
			assert.Empty(f, f.observed.Clusters)
		},
		"a namesake's record that is not final never gives its older state": func(f *fixture) {
			f.app.Spec.Preflight = v1beta1.PreflightNone
			f.observed.LeftRecord = &Record{Path: "s3://b/sp/older", Source: v1beta1.SourceSavepoint, CheckpointDirectory: "s3://b/chk/old", ExpiresAt: f.now}
			f.step()
			f.see(f.status.Next, started)
			assert.Equal(f, []flink.Look{{Directories: []string{"s3://b/chk/old"}, JobID: "old"}}, requests[flink.Look](f))
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonNoRestorePoint, true)
		},
	})
}

func TestRestartsBackOffWithinBounds(t *testing.T) {
	f := newFixture(t)
	f.app.Spec.RestartPolicy = v1beta1.RestartOnFailure
	f.running()
	for _, pause := range []time.Duration{10, 20, 40, 80, 160, 300, 300} {
		old := f.status.Current
		f.see(old, jobIs(flink.Failed))
		f.pass(pause*time.Second - 2*time.Second)
		f.is(v1beta1.PhaseFailed, v1beta1.ReasonJobFailed, false)
		f.step()
		f.see(f.status.Next, started)
		answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 5)}, nil)
		answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 5)}, nil)
		f.confirm()
	}
	f.pass(restartMemory)
	f.see(f.status.Current, jobIs(flink.Failed))
	f.pass(restartPause)
	assert.NotNil(t, f.status.Next)
}

func TestCheckpointingCondition(t *testing.T) {
	f := newFixture(t)
	f.running()
	is := func(reason v1beta1.Reason) {
		t.Helper()
		assert.EqualValues(t, reason, meta.FindStatusCondition(f.status.Conditions, v1beta1.ConditionCheckpointing).Reason)
		f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
	}
	f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.CheckpointConfig.Interval = time.Minute })
	f.pass(3 * time.Minute)
	is(v1beta1.ReasonCheckpointsCompleting)
	f.pass(time.Minute)
	is(v1beta1.ReasonCheckpointsOverdue)
	f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.Checkpoints.Savepoint = f.checkpoint(f.status.Current, 6) })
	is(v1beta1.ReasonCheckpointsOverdue)
	f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.Checkpoints.FailedInARow = 2 })
	is(v1beta1.ReasonCheckpointsFailing)
	f.see(f.status.Current, func(cluster *Cluster) {
		cluster.Flink.Checkpoints = &flink.Checkpoints{Latest: f.checkpoint(f.status.Current, 9)}
	})
	is(v1beta1.ReasonCheckpointsCompleting)
}
