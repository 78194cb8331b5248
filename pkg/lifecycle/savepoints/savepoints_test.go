package savepoints_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	removalPause  = 5 * time.Minute
	historyLength = 20
)

func until(f *lifecycletest.Fixture, moment time.Time) { f.Pass(moment.Sub(f.Now) - time.Second) }

func TestSavepoints(t *testing.T) {
	hourly := func(f *lifecycletest.Fixture) time.Time {
		f.Running()
		f.App.Spec.Preflight, f.App.Spec.Savepoints.Schedule = v1beta1.PreflightNone, "@every 1h"
		f.Step()
		return f.Status.Savepointing.NextAt.Time
	}
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"a periodic one begins on time, and restarts nothing": func(f *lifecycletest.Fixture) {
			due := hourly(f)
			until(f, due.Add(-time.Second))
			require.Empty(f, f.Calls)
			assert.True(f, due.Equal(lifecycle.Step(f.App, f.Observed, f.Policy, f.Now).WakeAt))
			f.Step()
			assert.Len(f, lifecycletest.Requests[flink.Savepoint](f), 1)
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"many missed firings give one savepoint": func(f *lifecycletest.Fixture) {
			until(f, hourly(f).Add(10*time.Minute))
			f.SavepointIs(flink.StopCompleted, "savepoint-1")
			f.Pass(45 * time.Minute)
			assert.Len(f, lifecycletest.Requests[flink.Savepoint](f), 1)
		},
		"a missed firing gives way to one that is nearer": func(f *lifecycletest.Fixture) {
			until(f, hourly(f).Add(50*time.Minute))
			assert.Empty(f, f.Calls)
		},
		"a firing during a savepoint is left out": func(f *lifecycletest.Fixture) {
			f.Policy.SavepointTimeout = 2 * time.Hour
			until(f, hourly(f))
			f.SavepointIs(flink.StopInProgress, "")
			f.Pass(61 * time.Minute)
			f.SavepointIs(flink.StopCompleted, "savepoint-1")
			f.Pass(time.Minute)
			assert.Len(f, lifecycletest.Requests[flink.Savepoint](f), 1)
		},
		"one that stays in progress is given up": func(f *lifecycletest.Fixture) {
			until(f, hourly(f))
			f.SavepointIs(flink.StopInProgress, "")
			f.Pass(f.Policy.SavepointTimeout)
			assert.Nil(f, f.Status.Savepointing.InFlight)
			assert.Contains(f, f.Status.Savepointing.Error, "savepointTimeout")
		},
		"a request that fails is answered, and not repeated": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Annotations = map[string]string{v1beta1.AnnotationSavepoint: "1"}
			f.SavepointBegins()
			f.SavepointIs(flink.StopFailed, "")
			f.Pass(time.Hour)
			assert.Contains(f, f.Status.Savepointing.Error, "disk full")
			assert.Len(f, lifecycletest.Requests[flink.Savepoint](f), 1)
		},
		"one that Flink has forgotten is looked for, and not taken twice": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.Savepoints.Nonce = "1"
			f.SavepointBegins()
			began := f.Now
			f.Now = f.Now.Add(time.Hour)
			f.SavepointIs(flink.StopUnknown, "")
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{Path: "s3://b/sp/x/saved/savepoint-1", At: began}}, nil)
			assert.Equal(f, "s3://b/sp/x/saved/savepoint-1", f.Status.Savepoints[0].Path)
			assert.Len(f, lifecycletest.Requests[flink.Savepoint](f), 1)
		},
		"a directory that is denied fails no task": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.Savepoints = v1beta1.SavepointPolicy{Nonce: "1", Directory: "s3://other"}
			f.Step()
			lifecycletest.Answer[flink.Mark](f, flink.Result{}, &flink.Refusal{Cause: "403"})
			assert.Contains(f, f.Status.Savepointing.Error, "s3://other")
			assert.Empty(f, lifecycletest.Requests[flink.Savepoint](f))
		},
		"an update's stop has the spec's place and format": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.Savepoints = v1beta1.SavepointPolicy{Format: v1beta1.FormatNative, Directory: "s3://other"}
			f.Stopping()
			stop := lifecycletest.Requests[flink.Stop](f)[0]
			assert.True(f, stop.Native)
			assert.Contains(f, stop.Directory, "s3://other/")
		},
		"a deletion that has failed is called off when the spec keeps the savepoint": func(f *lifecycletest.Fixture) {
			f.Running()
			paths := f.Saved(3)
			f.App.Spec.Savepoints.Keep = new(int32(2))
			f.Step()
			lifecycletest.Answer[flink.Dispose](f, flink.Result{}, &flink.Refusal{Cause: "403"})
			f.App.Spec.Savepoints.Keep = nil
			f.Pass(removalPause)
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{Path: paths[0]}}, nil)
			assert.Len(f, lifecycletest.Requests[flink.Dispose](f), 1)
			assert.Nil(f, f.Status.Savepoints[2].Removal)
		},
		"the checkpoints that a fallback has passed over stay": func(f *lifecycletest.Fixture) {
			f.App.Spec.Savepoints.CleanCheckpoints, f.App.Spec.FallbackWithoutState, f.App.Spec.MaxCheckpointRestoreAgeSeconds = true, true, new(int32(60))
			f.Running()
			last := f.Checkpoint(f.Status.Current, 5)
			f.Pass(time.Hour)
			f.See(f.Status.Current, lifecycletest.Vacated)
			f.See(f.Status.Next, lifecycletest.Started)
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: last}, nil)
			f.Confirm()
			require.Equal(f, v1beta1.SourceFallbackWithoutState, f.Status.Current.RestorePoint.Source)
			assert.Empty(f, lifecycletest.Requests[flink.Clean](f))
		},
		"one outlasts a silence of its JobManager, and is listed": func(f *lifecycletest.Fixture) {
			until(f, hourly(f))
			f.SavepointIs(flink.StopInProgress, "")
			f.See(f.Status.Current, func(cluster *model.Cluster) { cluster.Flink.Error, cluster.Flink.FailingSince = "timeout", f.Now })
			f.Pass(2 * model.SilenceLimit)
			require.NotNil(f, f.Status.Savepointing.InFlight)
			f.Change(f.Status.Current.Cluster, func(cluster *model.Cluster) { cluster.Flink.Error, cluster.Flink.FailingSince = "", time.Time{} })
			f.SavepointIs(flink.StopCompleted, "savepoint-1")
			assert.Len(f, f.Status.Savepoints, 1)
		},
		"one whose job ends and is cleaned up does not stay in progress": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.CleanupAfter, f.App.Spec.Savepoints.Nonce = "0s", "1"
			f.SavepointBegins()
			f.See(f.Status.Current, lifecycletest.JobIs(flink.Failed))
			f.See(f.Status.Current, lifecycletest.Vacated)
			assert.Nil(f, f.Status.Savepointing.InFlight)
			assert.Equal(f, "1", f.Status.Savepointing.Answered.Nonce)
		},
		"a typo in the schedule, and its correction, do not repeat a deploy that failed": func(f *lifecycletest.Fixture) {
			f.Running()
			f.InPreflight()
			lifecycletest.Answer[flink.Check](f, flink.Result{Verdict: flink.Verdict{Broken: "no class"}}, nil)
			f.App.Spec.Savepoints.Schedule = "@evry 1h"
			f.Step()
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonInvalidSpec, true)
			f.App.Spec.Savepoints.Schedule = "@every 1h"
			f.Step()
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonProgramFailed, true)
		},
		"the history is bounded, and nothing is deleted unasked": func(f *lifecycletest.Fixture) {
			f.Running()
			paths := f.Saved(historyLength + 5)
			require.Len(f, f.Status.Savepoints, historyLength)
			assert.Equal(f, paths[len(paths)-1], f.Status.Savepoints[0].Path)
			assert.Empty(f, lifecycletest.Requests[flink.Dispose](f))
		},
		"retention spares the newest and one that the spec names, and goes past one that it cannot delete": func(f *lifecycletest.Fixture) {
			f.Running()
			paths := f.Saved(4)
			f.App.Spec.SavepointPath, f.App.Spec.Savepoints.MaxAge = paths[2]+"/_metadata", "1m"
			f.Pass(time.Hour)
			lifecycletest.Answer[flink.Dispose](f, flink.Result{}, &flink.Refusal{Cause: "403"})
			lifecycletest.Answer[flink.Dispose](f, flink.Result{}, nil)
			assert.Equal(f, []flink.Dispose{{Path: paths[0]}, {Path: paths[1]}}, lifecycletest.Requests[flink.Dispose](f))
			require.Len(f, f.Status.Savepoints, 3)
			assert.Equal(f, "403", f.Status.Savepoints[2].Removal.Error)
			f.Pass(removalPause)
			lifecycletest.Answer[flink.Dispose](f, flink.Result{}, nil)
			assert.Len(f, f.Status.Savepoints, 2)
		},
	})
}

func TestAStopWaitsAWhileForTasksThatAreStarting(t *testing.T) {
	for name, end := range map[string]func(*lifecycletest.Fixture){
		"they start":    func(f *lifecycletest.Fixture) { f.See(f.Status.Current, lifecycletest.JobIs(flink.Running)) },
		"time runs out": func(f *lifecycletest.Fixture) { f.Pass(model.BlipLimit + time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			f := lifecycletest.New(t)
			f.Running()
			f.Change(f.Status.Current.Cluster, func(cluster *model.Cluster) { cluster.Flink.Job.RunningTasks = 1 })
			f.Stopping()
			assert.Nil(t, f.Status.Handover.Stop)
			end(f)
			assert.NotNil(t, f.Status.Handover.Stop)
		})
	}
}
