package deletion_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const (
	cancelLimit = 15 * time.Second
)

func TestDeletion(t *testing.T) {
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"the savepoint is recorded, and the pods go first": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Delete()
			f.StopEnds(flink.StopCompleted, flink.Finished)
			assert.False(f, f.Released)
			f.See(f.Status.Current, lifecycletest.Vacated)
			assert.True(f, f.Released)
			assert.Equal(f, workload.Record{Path: "s3://b/sp/stop", Source: v1beta1.SourceSavepoint, Final: true, CheckpointDirectory: f.Status.Current.CheckpointDirectory,
				Lineage: "uid", Serial: 1, Closed: true, Home: f.Status.Lineage.Home}, *f.Observed.Record)
		},
		"a JobManager that never answers and pods that never go cost the timeout": func(f *lifecycletest.Fixture) {
			f.Running()
			f.See(f.Status.Current, func(c *model.Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.Now })
			deadline := f.Now.Add(f.Policy.DeleteTimeout)
			for f.Delete(); !f.Released && f.Now.Before(deadline); {
				f.Step()
			}
			assert.True(f, f.Released)
			assert.Contains(f, f.Events[len(f.Events)-1].Message, f.Status.Current.LastCheckpoint.Path)
			assert.False(f, f.Observed.Record.Final)
		},
		"a savepoint in progress outlasts the timeout": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Delete()
			f.StopEnds(flink.StopInProgress, flink.Running)
			f.Pass(10 * time.Minute)
			f.See(f.Status.Current, func(c *model.Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.Now })
			f.Is(v1beta1.PhaseDeleting, v1beta1.ReasonTakingSavepoint, false)
		},
		"a savepoint that meets a restart is reported with the job's failure": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Delete()
			f.Change(f.Status.Current.Cluster, func(c *model.Cluster) { c.Flink.Failures = &flink.Failures{Count: 1, Cause: "IOException: disk full"} })
			f.StopEnds(flink.StopFailed, flink.Restarting)
			assert.Contains(f, f.Status.Handover.LastFailure.Message, "denied. The job's last failure is IOException: disk full")
		},
		"but not with one that the job has long got over": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Change(f.Status.Current.Cluster, func(c *model.Cluster) {
				c.Flink.Failures = &flink.Failures{Count: 1, Cause: "IOException: disk full", At: f.Now}
			})
			f.Pass(time.Hour)
			f.Delete()
			f.StopEnds(flink.StopFailed, flink.Running)
			assert.NotContains(f, f.Status.Handover.LastFailure.Message, "disk full")
		},
		"a stop in flight is resolved, not repeated": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Stopping()
			f.Delete()
			f.StopEnds(flink.StopCompleted, flink.Finished)
			assert.Len(f, lifecycletest.Requests[flink.Stop](f), 1)
			assert.Empty(f, lifecycletest.Requests[flink.Submit](f))
		},
		"an unconfirmed job gets its savepoint": func(f *lifecycletest.Fixture) {
			f.Running()
			f.UpdateSubmitted()
			next := f.Status.Next
			f.See(next, lifecycletest.JobIs(flink.Running))
			f.Delete()
			assert.Equal(f, next.JobID, lifecycletest.Requests[flink.Stop](f)[1].JobID)
		},
		"so does that of a first deploy": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Running))
			f.Delete()
			assert.Len(f, lifecycletest.Requests[flink.Stop](f), 1)
		},
		"a job that has ended is asked for no savepoint": func(f *lifecycletest.Fixture) {
			f.Running()
			f.See(f.Status.Current, lifecycletest.JobIs(flink.Failed))
			f.Delete()
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(f.Status.Current, 6)}, nil)
			f.See(f.Status.Current, lifecycletest.Vacated)
			assert.True(f, f.Released)
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
		},
		"ForceCancel does not wait for a job that Flink has forgotten": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
			f.Running()
			f.See(f.Status.Current, func(c *model.Cluster) { c.Flink.Job, c.Flink.MissingSince = nil, f.Now })
			f.Delete()
			lifecycletest.Answer[flink.Cancel](f, flink.Result{}, lifecycletest.Refused)
			f.Pass(cancelLimit)
			f.See(f.Status.Current, lifecycletest.Vacated)
			assert.True(f, f.Released)
		},
		"SavepointRequired holds until the mode changes": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeleteMode = v1beta1.DeleteModeSavepointRequired
			f.Running()
			f.Delete()
			f.StopsFail()
			f.Is(v1beta1.PhaseDeleting, v1beta1.ReasonSavepointFailed, true)
			assert.Empty(f, lifecycletest.Requests[flink.Cancel](f))
			f.App.Spec.DeleteMode = v1beta1.DeleteModeSavepoint
			f.StatisticsCatchUp()
			assert.Len(f, lifecycletest.Requests[flink.Cancel](f), 1)
		},
		"ForceCancel takes no savepoint": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
			f.Running()
			f.Delete()
			f.See(f.Status.Current, lifecycletest.JobIs(flink.Canceled))
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(f.Status.Current, 6)}, nil)
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
			assert.True(f, f.Observed.Record.Final)
		},
		"a checkpoint that went with its job is not named as kept": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
			f.Running()
			f.Delete()
			f.See(f.Status.Current, lifecycletest.JobIs(flink.Canceled))
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			assert.Equal(f, []any{"", v1beta1.SourceLost}, []any{f.Observed.Record.Path, f.Observed.Record.Source})
		},
		"another operator's status holds it only while there is a cluster": func(f *lifecycletest.Fixture) {
			f.Status.Phase = v1beta1.PhaseRunning
			f.Observed.Clusters["abcd1234"] = model.Cluster{JobManagers: model.Pods{Deployment: model.Live}}
			f.Delete()
			assert.False(f, f.Released)
			f.See(&v1beta1.Run{Cluster: "abcd1234"}, lifecycletest.Vacated)
			assert.True(f, f.Released)
		},
		"None goes at once": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeleteMode = v1beta1.DeleteModeNone
			f.Running()
			f.Delete()
			assert.True(f, f.Released)
			assert.Empty(f, f.Calls)
		},
		"another finalizer keeps the cluster": func(f *lifecycletest.Fixture) {
			f.App.Finalizers = append(f.App.Finalizers, "example.com/other")
			f.Running()
			f.Delete()
			f.StopEnds(flink.StopCompleted, flink.Finished)
			assert.True(f, f.Released)
			assert.True(f, f.Observed.Clusters[f.Status.Current.Cluster].Deployed())
		},
	})
}
