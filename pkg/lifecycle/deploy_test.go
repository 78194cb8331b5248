package lifecycle

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func play(t *testing.T, cases map[string]func(f *fixture)) {
	for name, run := range cases {
		t.Run(name, func(t *testing.T) { run(newFixture(t)) })
	}
}

var refused = &flink.Refusal{Status: 400, Cause: "refused"}

func TestFirstDeploy(t *testing.T) {
	play(t, map[string]func(*fixture){
		"savepointPath counts once": func(f *fixture) {
			f.app.Spec.SavepointPath = "s3://b/old"
			f.firstJobSubmitted()
			f.confirm()
			f.updateSubmitted()
			submissions := requests[flink.Submit](f)
			assert.Equal(f, []string{"s3://b/old", "s3://b/sp/stop"}, []string{submissions[0].RestorePath, submissions[1].RestorePath})
		},
		"a wait that may heal stalls, and a corrected spec takes over": func(f *fixture) {
			f.step()
			f.see(f.status.Next, func(c *Cluster) { c.JobManagers.Problem = &Problem{Reason: v1beta1.ReasonImagePullFailed} })
			f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonImagePullFailed, false)
			f.pass(f.policy.MaxErrDuration)
			f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonImagePullFailed, true)
			f.app.Spec.Image = "orders:2"
			f.running()
		},
		"a refused program is not submitted again": func(f *fixture) {
			f.firstJobSubmitted()
			answer[flink.Submit](f, flink.Result{}, refused)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonProgramFailed, true)
			assert.Len(f, requests[flink.Submit](f), 1)
		},
		"a submission with no answer is repeated under its id, to the same process": func(f *fixture) {
			f.firstJobSubmitted()
			answer[flink.Submit](f, flink.Result{}, errors.New("timeout"))
			submissions := requests[flink.Submit](f)
			require.Len(f, submissions, 2)
			assert.Equal(f, submissions[0], submissions[1])
			assert.Equal(f, "process", submissions[1].Process)
		},
		"after an hour the id would be accepted twice, so the cluster goes": func(f *fixture) {
			f.firstJobSubmitted()
			first := f.status.Next.Cluster
			f.now = f.now.Add(time.Hour)
			answer[flink.Submit](f, flink.Result{}, errors.New("timeout"))
			assert.Len(f, requests[flink.Submit](f), 1)
			assert.Equal(f, Terminating, f.observed.Clusters[first].TaskManagers.Deployment)
		},
		"spent retries stall it, but neither end the tries nor hide the spec": func(f *fixture) {
			f.firstJobSubmitted()
			for range quickRetries + 1 {
				lost := f.status.Next
				f.see(lost, restarted)
				f.see(lost, vacated)
				f.see(f.status.Next, started)
				answer[flink.Look](f, flink.Result{}, nil)
				answer[flink.Mark](f, flink.Result{}, nil)
			}
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonJobLost, true)
			assert.Len(f, requests[flink.Submit](f), quickRetries+1)
			f.pass(2 * retryPause)
			assert.Len(f, requests[flink.Submit](f), quickRetries+2)
			f.app.Spec.ForceRollback = true
			f.step()
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonForceRollback, true)
		},
		"a job with no tasks yet has not started": func(f *fixture) {
			f.firstJobSubmitted()
			f.see(f.status.Next, func(c *Cluster) {
				c.Flink.Job, c.Flink.CheckpointConfig = &flink.Job{State: flink.Running}, &flink.CheckpointConfig{}
			})
			f.pass(time.Minute)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, false)
			assert.Nil(f, f.status.Current)
		},
		"a job that fails with nothing to go back to is left to Flink": func(f *fixture) {
			f.firstJobSubmitted()
			f.see(f.status.Next, jobIs(flink.Restarting))
			f.pass(f.policy.TaskTimeout)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, true)
			f.confirm()
		},
		"a job that finishes before it was seen running has completed": func(f *fixture) {
			f.firstJobSubmitted()
			f.see(f.status.Next, jobIs(flink.Finished))
			f.pass(statisticsLag)
			f.is(v1beta1.PhaseCompleted, v1beta1.ReasonJobCompleted, false)
		},
		"a namesake's pod holds it up": func(f *fixture) {
			f.observed.Namesake = "pod old"
			f.step()
			f.see(f.status.Next, started)
			answer[flink.Mark](f, flink.Result{}, nil)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonFencingJob, true)
			assert.Empty(f, requests[flink.Submit](f))
		},
	})
}

func TestOnlyAnotherMinorVersionIsAMismatch(t *testing.T) {
	for stated, mismatch := range map[string]bool{"": false, "1.18": false, "1.18.1": false, "1.1": true, "1.8": true, "2.18": true} {
		f := newFixture(t)
		f.app.Spec.FlinkVersion = stated
		f.step()
		f.see(f.status.Next, func(cluster *Cluster) {
			started(cluster)
			cluster.Flink.Overview.Version = "1.18.0"
		})
		answer[flink.Mark](f, flink.Result{}, nil)
		assert.Equal(t, mismatch, slices.Contains(f.reasons(), "FlinkVersionMismatch"), stated)
	}
}

func TestUpdate(t *testing.T) {
	leftRunning := func(f *fixture, reason v1beta1.Reason) {
		f.Helper()
		f.is(v1beta1.PhaseDeployFailed, reason, true)
		assert.Nil(f, f.status.Current.Fence)
		assert.Empty(f, f.status.SavepointTriggerID+f.status.SavepointPath)
	}
	play(t, map[string]func(*fixture){
		"the old cluster stays until the first checkpoint": func(f *fixture) {
			f.running()
			old := f.status.Current.Cluster
			f.updateSubmitted()
			f.see(f.status.Next, jobIs(flink.Running))
			assert.Len(f, requests[flink.TriggerCheckpoint](f), 1)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForCheckpoint, true)
			f.see(f.status.Next, func(c *Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.now })
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, false)
			f.see(f.status.Next, func(c *Cluster) { c.Flink.Error = "" })
			assert.True(f, f.observed.Clusters[old].deployed())
			f.confirm()
			assert.False(f, f.observed.Clusters[old].deployed())
		},
		"a failed spec is tried again after a revert": func(f *fixture) {
			f.running()
			f.inPreflight()
			answer[flink.Check](f, flink.Result{Verdict: flink.Verdict{Misfit: "uid"}}, nil)
			leftRunning(f, v1beta1.ReasonStateIncompatible)
			f.app.Spec.Image = "orders:1"
			f.step()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			f.inPreflight()
		},
		"an edit in the middle builds its own cluster, and fails nothing": func(f *fixture) {
			f.running()
			f.inPreflight()
			first := *f.status.Next
			f.app.Spec.Image = "orders:3"
			f.step()
			assert.NotEqual(f, first.Cluster, f.status.Next.Cluster)
			assert.Empty(f, f.status.FailedDeployHash)
		},
		"a cluster that never starts is given up": func(f *fixture) {
			f.running()
			f.app.Spec.Parallelism = 3
			f.step()
			f.see(f.status.Next, started)
			f.pass(f.policy.MaxErrDuration)
			leftRunning(f, v1beta1.ReasonWaitingForCluster)
		},
		"objects that Kubernetes keeps refusing are given up": func(f *fixture) {
			f.running()
			f.app.Spec.Image = "orders:2"
			id := Step(f.app, f.observed, f.policy, f.now.Add(time.Second)).Status.Next.Cluster
			f.observed.Failed[CreateCluster{Blueprint{Cluster: id}}.Key()] = ActionError{Message: "forbidden", Attempts: 1}
			f.step()
			f.is(v1beta1.PhaseUpdating, v1beta1.ReasonCreateClusterFailed, false)
			f.pass(f.policy.MaxErrDuration)
			leftRunning(f, v1beta1.ReasonCreateClusterFailed)
		},
		"an edit after the stop gets its savepoint": func(f *fixture) {
			f.running()
			f.stopping()
			f.app.Spec.Image = "orders:3"
			f.stopEnds(flink.StopCompleted, flink.Finished)
			f.see(f.status.Next, started)
			f.confirm()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			require.Len(f, requests[flink.Submit](f), 1)
			assert.Equal(f, "s3://b/sp/stop", requests[flink.Submit](f)[0].RestorePath)
		},
		"a new job that finishes at once has completed, and the old one stays down": func(f *fixture) {
			f.running()
			f.updateSubmitted()
			f.see(f.status.Next, jobIs(flink.Finished))
			f.pass(f.policy.TaskTimeout)
			f.is(v1beta1.PhaseCompleted, v1beta1.ReasonJobCompleted, false)
			assert.Len(f, requests[flink.Submit](f), 1)
		},
		"savepointDisabled waits for the end of the old job": func(f *fixture) {
			f.running()
			f.app.Spec.SavepointDisabled = true
			f.inPreflight()
			answer[flink.Check](f, flink.Result{}, nil)
			answer[flink.WarmUp](f, flink.Result{}, nil)
			answer[flink.Cancel](f, flink.Result{}, nil)
			f.see(f.status.Current, jobIs("CANCELLING"))
			assert.Empty(f, requests[flink.Submit](f))
			f.see(f.status.Current, jobIs(flink.Canceled))
			assert.Equal(f, v1beta1.SourceSavepointDisabled, f.status.Next.RestorePoint.Source)
		},
		"one failed savepoint costs no replay": func(f *fixture) {
			f.running()
			f.stopping()
			f.stopEnds(flink.StopFailed, flink.Running)
			f.pass(stopPause)
			f.stopEnds(flink.StopCompleted, flink.Finished)
			assert.Equal(f, v1beta1.SourceSavepoint, f.status.Next.RestorePoint.Source)
		},
		"the update after failed savepoints has its own savepoints and retries": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.CheckpointConfig = &flink.CheckpointConfig{Periodic: true} })
			f.stopping()
			f.savepointsFail()
			answer[flink.Look](f, flink.Result{}, nil)
			leftRunning(f, v1beta1.ReasonSavepointFailed)
			f.app.Spec.RestartNonce = "again"
			f.stopping()
			assert.Zero(f, f.status.RetryCount)
			stops := requests[flink.Stop](f)
			require.Len(f, stops, 3)
			assert.NotContains(f, []string{stops[0].TriggerID, stops[1].TriggerID}, stops[2].TriggerID)
		},
		"a job that is looked at only after the deadline is confirmed": func(f *fixture) {
			f.running()
			f.updateSubmitted()
			f.now = f.now.Add(2 * f.policy.TaskTimeout)
			f.confirm()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a job that Flink no longer lists is not asked to stop, but taken over from its checkpoint": func(f *fixture) {
			f.running()
			old := f.status.Current
			f.see(old, func(c *Cluster) { c.Flink.Job, c.Flink.MissingSince = nil, f.now })
			f.app.Spec.Image = "orders:2"
			f.step()
			f.see(f.status.Next, started)
			f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonWaitingForTasks, false)
			f.pass(failoverLimit)
			f.see(old, vacated)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 6)}, nil)
			f.confirm()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Empty(f, requests[flink.Stop](f))
		},
		"labels and annotations start none": func(f *fixture) {
			f.running()
			f.observed.Metadata = "another"
			f.step()
			f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			require.Len(f, f.events, 1)
			assert.Equal(f, "MetadataChanged", f.events[0].Reason)
		},
		"an outage of the operator fails nothing": func(f *fixture) {
			f.running()
			f.updateSubmitted()
			f.now = f.now.Add(40 * time.Minute)
			f.policy.Started = f.now
			f.see(f.status.Next, jobIs("INITIALIZING"))
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, false)
		},
		"a slow savepoint is waited for": func(f *fixture) {
			f.running()
			f.stopping()
			f.stopEnds(flink.StopInProgress, flink.Running)
			f.pass(2 * f.policy.MaxErrDuration)
			f.is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
		},
		"after failed savepoints the job is fenced before its checkpoint is chosen": func(f *fixture) {
			f.running()
			old := f.status.Current
			f.stopping()
			f.savepointsFail()
			stops := requests[flink.Stop](f)
			require.Len(f, stops, 2)
			assert.NotEqual(f, stops[0].TriggerID, stops[1].TriggerID)
			assert.NotEqual(f, stops[0].Directory, stops[1].Directory)

			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 6)}, nil)
			f.see(old, jobIs("CANCELLING"))
			f.is(v1beta1.PhaseRecovering, v1beta1.ReasonFencingJob, false)
			f.see(old, jobIs(flink.Canceled))
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 7)}, nil)
			assert.Equal(f, int64(7), f.status.Next.RestorePoint.CheckpointID)
		},
		"a job whose checkpoints would go with it is not cancelled": func(f *fixture) {
			f.running()
			f.see(f.status.Current, func(c *Cluster) { c.Flink.CheckpointConfig = &flink.CheckpointConfig{Periodic: true} })
			f.stopping()
			f.savepointsFail()
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(f.status.Current, 6)}, nil)
			leftRunning(f, v1beta1.ReasonSavepointFailed)
		},
		"a job with no checkpoints is not risked on a directory that is denied": func(f *fixture) {
			f.running()
			f.status.Current.LastCheckpoint = nil
			f.see(f.status.Current, func(c *Cluster) {
				c.Flink.CheckpointConfig, c.Flink.Checkpoints = &flink.CheckpointConfig{}, &flink.Checkpoints{}
			})
			f.inPreflight()
			answer[flink.Check](f, flink.Result{}, nil)
			answer[flink.Mark](f, flink.Result{}, &flink.Refusal{Cause: "denied"})
			answer[flink.WarmUp](f, flink.Result{}, refused)
			answer[flink.Look](f, flink.Result{}, nil)
			leftRunning(f, v1beta1.ReasonStateUnreadable)
			assert.Empty(f, requests[flink.Stop](f))

			f.app.Spec.Image = "orders:3"
			f.step()
			f.change(f.status.Next.Cluster, started)
			f.see(f.status.Next, func(c *Cluster) { c.Flink.Settings.SavepointDirectory = "s3://allowed" })
			answer[flink.Check](f, flink.Result{}, nil)
			answer[flink.Mark](f, flink.Result{}, &flink.Refusal{Cause: "denied"})
			answer[flink.Mark](f, flink.Result{}, nil)
			answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
			answer[flink.WarmUp](f, flink.Result{}, nil)
			assert.Contains(f, requests[flink.Stop](f)[0].Directory, "s3://allowed/")
		},
		"an invalid edit does not disturb the handover": func(f *fixture) {
			f.running()
			f.stopping()
			f.app.Spec.Image, f.app.Spec.SavepointDisabled = "orders:{sha}", true
			f.stopEnds(flink.StopCompleted, flink.Finished)
			assert.Equal(f, "s3://b/sp/stop", f.status.Next.RestorePoint.Path)
			f.confirm()
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonInvalidSpec, true)
		},
	})
}

func TestRollback(t *testing.T) {
	failing := func(f *fixture) (old, failed *v1beta1.Run) {
		f.running()
		f.updateSubmitted()
		old, failed = f.status.Current, f.status.Next
		f.see(failed, jobIs(flink.Restarting))
		f.see(failed, func(c *Cluster) { c.Flink.Failures = &flink.Failures{Count: flink.MaxFailures, At: f.now} })
		f.pass(failureGrace)
		f.is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonFencingJob, false)
		assert.Equal(f, []flink.Cancel{{JobID: failed.JobID}}, requests[flink.Cancel](f))
		f.see(failed, jobIs(flink.Canceled))
		return old, failed
	}
	play(t, map[string]func(*fixture){
		"the old cluster gets the old job back": func(f *fixture) {
			old, _ := failing(f)
			answer[flink.Look](f, flink.Result{}, nil)
			assert.Equal(f, old.Cluster, f.status.Next.Cluster)
			assert.Equal(f, "s3://b/sp/stop", requests[flink.Submit](f)[1].RestorePath)
			f.confirm()
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonJobFailing, true)
		},
		"a failed scale-up needs only the old slots": func(f *fixture) {
			f.running()
			old := f.status.Current
			f.app.Spec.Parallelism = 4
			f.step()
			f.change(f.status.Next.Cluster, started)
			f.see(f.status.Next, func(c *Cluster) { c.Flink.Overview = &flink.Overview{TaskManagers: 2, Slots: 4, AvailableSlots: 4} })
			answer[flink.Check](f, flink.Result{}, nil)
			answer[flink.Mark](f, flink.Result{}, nil)
			answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
			answer[flink.WarmUp](f, flink.Result{}, nil)
			f.stopEnds(flink.StopCompleted, flink.Finished)
			f.see(f.status.Next, jobIs(flink.Failed))
			answer[flink.Look](f, flink.Result{}, nil)
			submissions := requests[flink.Submit](f)
			require.Len(f, submissions, 2)
			assert.Equal(f, []int32{4, 2}, []int32{submissions[0].Program.Parallelism, submissions[1].Program.Parallelism})
			assert.Equal(f, []string{old.Cluster, "s3://b/sp/stop"}, []string{f.status.Next.Cluster, submissions[1].RestorePath})
		},
		"the failed spec is not tried again, and its savepoint is not used again": func(f *fixture) {
			failing(f)
			answer[flink.Look](f, flink.Result{}, nil)
			f.confirm()
			f.app.Generation++
			f.pass(time.Hour)
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonJobFailing, true)
			assert.Empty(f, f.status.SavepointPath)
			f.app.Spec.RestartNonce = "again"
			f.stopping()
			assert.Equal(f, f.status.Current.JobID, requests[flink.Stop](f)[1].JobID)
		},
		"a checkpoint that turns up makes the only way forward": func(f *fixture) {
			_, failed := failing(f)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(failed, 9)}, nil)
			f.see(f.status.Next, started)
			assert.Equal(f, failed.Revision, f.status.Next.Revision)
			assert.Equal(f, int64(9), f.status.Next.RestorePoint.CheckpointID)
		},
		"a directory that cannot be read holds it up until the spec says to forget the job": func(f *fixture) {
			f.running()
			f.updateSubmitted()
			failed := f.status.Next
			f.see(failed, jobIs(flink.Restarting))
			f.app.Spec.ForceRollback = true
			f.step()
			f.pass(cancelLimit)
			f.see(failed, vacated)
			answer[flink.Look](f, flink.Result{}, refused)
			f.pass(time.Hour)
			f.is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonStateUnreadable, true)
			f.app.Spec.FallbackWithoutState = true
			f.step()
			assert.Equal(f, "s3://b/sp/stop", requests[flink.Submit](f)[1].RestorePath)
		},
		"a cluster that lacks the volume is not asked": func(f *fixture) {
			f.running()
			f.app.Spec.Volumes, f.app.Spec.VolumeMounts = []corev1.Volume{{Name: "new"}}, []corev1.VolumeMount{{Name: "new", MountPath: "/new"}}
			f.updateSubmitted()
			lost := f.status.Next
			lost.CheckpointDirectory = "file:///new/chk"
			f.see(lost, restarted)
			f.see(lost, vacated)
			assert.Empty(f, requests[flink.Look](f))
			f.see(f.status.Next, started)
			assert.Len(f, requests[flink.Look](f), 1)
		},
		"forceRollback waits for the stop, and restores its savepoint": func(f *fixture) {
			f.running()
			f.stopping()
			f.app.Spec.ForceRollback = true
			f.step()
			f.is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
			f.stopEnds(flink.StopCompleted, flink.Finished)
			f.step()
			f.is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonSubmittingJob, false)
			assert.Equal(f, f.status.Current.Revision, f.status.Next.Revision)
			assert.Equal(f, "s3://b/sp/stop", requests[flink.Submit](f)[0].RestorePath)
		},
	})
}
