package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func TestDeletion(t *testing.T) {
	play(t, map[string]func(*fixture){
		"the savepoint is recorded, and the pods go first": func(f *fixture) {
			f.running()
			f.delete()
			f.stopEnds(flink.StopCompleted, flink.Finished)
			assert.False(f, f.released)
			f.see(f.status.Current, vacated)
			assert.True(f, f.released)
			assert.Equal(f, Record{Path: "s3://b/sp/stop", Source: v1beta1.SourceSavepoint, Final: true, CheckpointDirectory: f.status.Current.CheckpointDirectory,
				Lineage: "uid", Serial: 1, Closed: true, Home: f.status.Lineage.Home}, *f.observed.Record)
		},
		"a JobManager that never answers and pods that never go cost the timeout": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.now })
			deadline := f.now.Add(f.policy.DeleteTimeout)
			for f.delete(); !f.released && f.now.Before(deadline); {
				f.step()
			}
			assert.True(f, f.released)
			assert.Contains(f, f.events[len(f.events)-1].Message, f.status.Current.LastCheckpoint.Path)
			assert.False(f, f.observed.Record.Final)
		},
		"a savepoint in progress outlasts the timeout": func(f *fixture) {
			f.running()
			f.delete()
			f.stopEnds(flink.StopInProgress, flink.Running)
			f.pass(10 * time.Minute)
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.now })
			f.is(v1beta1.PhaseDeleting, v1beta1.ReasonTakingSavepoint, false)
		},
		"a savepoint that meets a restart is reported with the job's failure": func(f *fixture) {
			f.running()
			f.delete()
			f.change(f.status.Current.Cluster, func(c *Cluster) { c.Flink.Failures = &flink.Failures{Count: 1, Cause: "IOException: disk full"} })
			f.stopEnds(flink.StopFailed, flink.Restarting)
			assert.Contains(f, f.status.Handover.LastFailure.Message, "denied. The job's last failure is IOException: disk full")
		},
		"but not with one that the job has long got over": func(f *fixture) {
			f.running()
			f.change(f.status.Current.Cluster, func(c *Cluster) {
				c.Flink.Failures = &flink.Failures{Count: 1, Cause: "IOException: disk full", At: f.now}
			})
			f.pass(time.Hour)
			f.delete()
			f.stopEnds(flink.StopFailed, flink.Running)
			assert.NotContains(f, f.status.Handover.LastFailure.Message, "disk full")
		},
		"a stop in flight is resolved, not repeated": func(f *fixture) {
			f.running()
			f.stopping()
			f.delete()
			f.stopEnds(flink.StopCompleted, flink.Finished)
			assert.Len(f, requests[flink.Stop](f), 1)
			assert.Empty(f, requests[flink.Submit](f))
		},
		"an unconfirmed job gets its savepoint": func(f *fixture) {
			f.running()
			f.updateSubmitted()
			next := f.status.Next
			f.see(next, jobIs(flink.Running))
			f.delete()
			assert.Equal(f, next.JobID, requests[flink.Stop](f)[1].JobID)
		},
		"so does that of a first deploy": func(f *fixture) {
			f.firstJobSubmitted()
			f.see(f.status.Next, jobIs(flink.Running))
			f.delete()
			assert.Len(f, requests[flink.Stop](f), 1)
		},
		"a job that has ended is asked for no savepoint": func(f *fixture) {
			f.running()
			f.see(f.status.Current, jobIs(flink.Failed))
			f.delete()
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(f.status.Current, 6)}, nil)
			f.see(f.status.Current, vacated)
			assert.True(f, f.released)
			assert.Empty(f, requests[flink.Stop](f))
		},
		"ForceCancel does not wait for a job that Flink has forgotten": func(f *fixture) {
			f.app.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Job, c.Flink.MissingSince = nil, f.now })
			f.delete()
			answer[flink.Cancel](f, flink.Result{}, refused)
			f.pass(cancelLimit)
			f.see(f.status.Current, vacated)
			assert.True(f, f.released)
		},
		"SavepointRequired holds until the mode changes": func(f *fixture) {
			f.app.Spec.DeleteMode = v1beta1.DeleteModeSavepointRequired
			f.running()
			f.delete()
			f.savepointsFail()
			f.is(v1beta1.PhaseDeleting, v1beta1.ReasonSavepointFailed, true)
			assert.Empty(f, requests[flink.Cancel](f))
			f.app.Spec.DeleteMode = v1beta1.DeleteModeSavepoint
			f.step()
			assert.Len(f, requests[flink.Cancel](f), 1)
		},
		"ForceCancel takes no savepoint": func(f *fixture) {
			f.app.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
			f.running()
			f.delete()
			f.see(f.status.Current, jobIs(flink.Canceled))
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(f.status.Current, 6)}, nil)
			assert.Empty(f, requests[flink.Stop](f))
			assert.True(f, f.observed.Record.Final)
		},
		"a checkpoint that went with its job is not named as kept": func(f *fixture) {
			f.app.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
			f.running()
			f.delete()
			f.see(f.status.Current, jobIs(flink.Canceled))
			answer[flink.Look](f, flink.Result{}, nil)
			assert.Equal(f, []any{"", v1beta1.SourceLost}, []any{f.observed.Record.Path, f.observed.Record.Source})
		},
		"another operator's status holds it only while there is a cluster": func(f *fixture) {
			f.status.Phase = v1beta1.PhaseRunning
			f.observed.Clusters["abcd1234"] = Cluster{JobManagers: Pods{Deployment: Live}}
			f.delete()
			assert.False(f, f.released)
			f.see(&v1beta1.Run{Cluster: "abcd1234"}, vacated)
			assert.True(f, f.released)
		},
		"None goes at once": func(f *fixture) {
			f.app.Spec.DeleteMode = v1beta1.DeleteModeNone
			f.running()
			f.delete()
			assert.True(f, f.released)
			assert.Empty(f, f.calls)
		},
		"another finalizer keeps the cluster": func(f *fixture) {
			f.app.Finalizers = append(f.app.Finalizers, "example.com/other")
			f.running()
			f.delete()
			f.stopEnds(flink.StopCompleted, flink.Finished)
			assert.True(f, f.released)
			assert.True(f, f.observed.Clusters[f.status.Current.Cluster].deployed())
		},
	})
}
