package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func restarted(cluster *Cluster) { cluster.JobManagers.Running = "pod/1" }

func TestRecovery(t *testing.T) {
	lost := func(f *fixture) *v1beta1.Run {
		f.running()
		f.see(f.status.Current, restarted)
		f.see(f.status.Next, started)
		f.is(v1beta1.PhaseRecovering, v1beta1.ReasonFencingJob, false)
		return f.status.Current
	}
	play(t, map[string]func(*fixture){
		"a checkpoint that only a new leader's restore shows confirms the job": func(f *fixture) {
			f.running()
			f.updateSubmitted()
			next := f.status.Next
			f.see(next, jobIs(flink.Restarting))
			f.see(next, func(cluster *Cluster) {
				cluster.Flink.Checkpoints = &flink.Checkpoints{Restored: f.checkpoint(next, 7)}
			})
			assert.Equal(f, next.JobID, f.status.Current.JobID)
		},
		"pods on a silent node are waited for": func(f *fixture) {
			lost(f)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonFencingJob, true)
			assert.Empty(f, f.calls)
		},
		"with the JobManager gone, the heartbeat fences them": func(f *fixture) {
			f.see(lost(f), func(c *Cluster) { c.JobManagers = Pods{} })
			f.pass(50 * time.Second)
			assert.False(f, f.status.Current.IsFenced())
			f.pass(heartbeatMargin)
			assert.True(f, f.status.Current.IsFenced())
		},
		"a failed look is not an empty one": func(f *fixture) {
			f.app.Spec.FallbackWithoutState = true
			f.see(lost(f), vacated)
			answer[flink.Look](f, flink.Result{}, refused)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonStateUnreadable, true)
			answer[flink.Look](f, flink.Result{}, nil)
			assert.Equal(f, v1beta1.SourceFallbackWithoutState, f.status.Next.RestorePoint.Source)
		},
		"nothing older than a checkpoint that was seen": func(f *fixture) {
			old := lost(f)
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 4)}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
		},
		"a checkpoint in the JobManager's memory is no restore point": func(f *fixture) {
			old := lost(f)
			old.CheckpointDirectory, old.LastCheckpoint.Path = "", ""
			f.see(old, vacated)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
		},
		"a job that takes no checkpoints stalls, and its newest savepoint is named": func(f *fixture) {
			old := lost(f)
			old.Checkpointing, old.LastCheckpoint = v1beta1.CheckpointingOff, nil
			f.status.Savepoints = []v1beta1.Savepoint{{Path: old.StopDirectory + "/saved/savepoint-1"}}
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
			assert.Contains(f, f.status.Conditions[0].Message, "/saved/savepoint-1")
			assert.Empty(f, requests[flink.Submit](f))
		},
		"a batch job returns as it began, with a warning": func(f *fixture) {
			old := lost(f)
			old.Checkpointing, old.LastCheckpoint, old.Batch = v1beta1.CheckpointingOff, nil, true
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{}, nil)
			assert.Len(f, requests[flink.Submit](f), 1)
			assert.Equal(f, "RestoringWithoutExternalizedCheckpoint", f.events[len(f.events)-1].Reason)
		},
		"a deleted Deployment gives way to another cluster": func(f *fixture) {
			f.running()
			old := f.status.Current
			f.see(old, func(c *Cluster) { c.JobManagers, c.Flink = Pods{}, flink.View{} })
			assert.NotEqual(f, v1beta1.Green, f.status.JobStatus.Health)
			f.see(old, vacated)
			f.see(f.status.Next, started)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 6)}, nil)
			f.confirm()
			assert.NotContains(f, f.observed.Clusters, old.Cluster)
			assert.Equal(f, f.status.Current.Cluster, f.observed.Routes[""])
		},
		"the age limit counts only while it is set": func(f *fixture) {
			f.app.Spec.MaxCheckpointRestoreAgeSeconds = new(int32(60))
			old := lost(f)
			found := f.checkpoint(old, 6)
			f.pass(time.Minute)
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{Newest: found}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
			f.app.Spec.MaxCheckpointRestoreAgeSeconds = nil
			f.step()
			assert.Equal(f, found.Path, requests[flink.Submit](f)[0].RestorePath)
		},
		"savepointDisabled concerns updates only": func(f *fixture) {
			f.app.Spec.SavepointDisabled = true
			old := lost(f)
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 6)}, nil)
			assert.Equal(f, v1beta1.SourceCheckpoint, f.status.Next.RestorePoint.Source)
		},
		"high availability is left to Flink": func(f *fixture) {
			f.running()
			f.status.Current.Submission.HighAvailability = true
			f.see(f.status.Current, restarted)
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Job, c.Flink.MissingSince = nil, f.now })
			f.pass(time.Minute)
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonWaitingForTasks, false)
			f.pass(failoverLimit)
			assert.Equal(f, v1beta1.CauseRecovery, f.status.Handover.Cause)
		},
		"a JobManager out of reach is reported and left alone": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.now })
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			f.pass(blipLimit)
			assert.Equal(f, v1beta1.Red, f.status.ClusterStatus.Health)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobManagerUnreachable, true)
		},
		"a job that someone cancelled stays down": func(f *fixture) {
			f.running()
			f.see(f.status.Current, jobIs(flink.Canceled))
			f.see(f.status.Current, restarted)
			f.is(v1beta1.PhaseFailed, v1beta1.ReasonJobCancelled, true)
			assert.Equal(f, v1beta1.Red, f.status.JobStatus.Health)
		},
		"one list without the job removes nothing, but a new process does": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Job, c.Flink.MissingSince = nil, f.now })
			assert.Nil(f, f.status.Current.Fence)
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Settings.Process = "other" })
			assert.NotNil(f, f.status.Current.Fence)
		},
		"a stop by hand is not taken for the end of the input, however long Flink caches": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.Settings.CacheDuration = time.Minute })
			f.see(f.status.Current, jobIs(flink.Finished))
			f.pass(50 * time.Second)
			f.see(f.status.Current, func(c *Cluster) {
				c.Flink.Checkpoints.Stop = &flink.Checkpoint{ID: 6, Path: "s3://b/hand", Savepoint: true}
			})
			f.is(v1beta1.PhaseFailed, v1beta1.ReasonJobCancelled, true)
			assert.Equal(f, "s3://b/hand", f.status.Current.FinalState.Path)
		},
		"a new leader is not given the time to revive a job that has ended": func(f *fixture) {
			f.running()
			f.status.Current.Submission.HighAvailability = true
			f.updateSubmitted()
			f.see(f.status.Current, restarted)
			assert.Equal(f, Terminating, f.observed.Clusters[f.status.Current.Cluster].TaskManagers.Deployment)
		},
		"a leader that knows no statistics cannot say that the input ran out": func(f *fixture) {
			f.running()
			f.status.Current.Submission.HighAvailability = true
			f.stopping()
			f.see(f.status.Current, func(c *Cluster) {
				c.Flink.Job, c.Flink.Checkpoints = &flink.Job{State: flink.Finished}, &flink.Checkpoints{}
			})
			f.pass(statisticsLag)
			f.pass(explanationLimit)
			answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{ID: 6, Path: "s3://b/sp/stop", Savepoint: true}}, nil)
			assert.Equal(f, "s3://b/sp/stop", f.status.Next.RestorePoint.Path)
		},
		"state that was chosen and has vanished is not tried for ever": func(f *fixture) {
			old := lost(f)
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 6)}, nil)
			f.see(f.status.Next, jobIs(flink.Failed))
			f.see(f.status.Next, started)
			answer[flink.Look](f, flink.Result{}, nil)
			answer[flink.Look](f, flink.Result{}, nil)
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
		},
		"a deleted Service comes back": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.HasService = false })
			assert.True(f, f.observed.Clusters[f.status.Current.Cluster].HasService)
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"checkpoints alone cause one write a minute": func(f *fixture) {
			f.running()
			before := f.status.DeepCopy()
			f.see(f.status.Current, func(c *Cluster) {
				c.Flink.Checkpoints = &flink.Checkpoints{Completed: 2, Latest: f.checkpoint(f.status.Current, 6)}
			})
			assert.Equal(f, before, f.status)
			f.pass(leastCounterPeriod)
			assert.Equal(f, int32(2), f.status.JobStatus.CompletedCheckpointCount)
		},
	})
}
