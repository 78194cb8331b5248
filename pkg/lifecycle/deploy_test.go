package lifecycle_test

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
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	retryPause   = 10 * time.Second
	cancelLimit  = 15 * time.Second
	stopPause    = 2 * time.Second
	failureGrace = 15 * time.Second
)

func TestFirstDeploy(t *testing.T) {
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"savepointPath counts once": func(f *lifecycletest.Fixture) {
			f.App.Spec.SavepointPath = "s3://b/old"
			f.FirstJobSubmitted()
			f.Confirm()
			f.UpdateSubmitted()
			submissions := lifecycletest.Requests[flink.Submit](f)
			assert.Equal(f, []string{"s3://b/old", "s3://b/sp/stop"}, []string{submissions[0].RestorePath, submissions[1].RestorePath})
		},
		"a wait that may heal stalls, and a corrected spec takes over": func(f *lifecycletest.Fixture) {
			f.Step()
			f.See(f.Status.Next, func(c *model.Cluster) { c.JobManagers.Problem = &model.Problem{Reason: v1beta1.ReasonImagePullFailed} })
			f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonImagePullFailed, false)
			f.Pass(f.Policy.MaxErrDuration)
			f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonImagePullFailed, true)
			f.App.Spec.Image = "orders:2"
			f.Running()
		},
		"a refused program is not submitted again": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			lifecycletest.Answer[flink.Submit](f, flink.Result{}, lifecycletest.Refused)
			f.Pass(time.Hour)
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonProgramFailed, true)
			assert.Len(f, lifecycletest.Requests[flink.Submit](f), 1)
		},
		"a submission with no answer is repeated under its id, to the same process": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			lifecycletest.Answer[flink.Submit](f, flink.Result{}, errors.New("timeout"))
			submissions := lifecycletest.Requests[flink.Submit](f)
			require.Len(f, submissions, 2)
			assert.Equal(f, submissions[0], submissions[1])
			assert.Equal(f, "process", submissions[1].Process)
		},
		"after an hour the id would be accepted twice, so the cluster goes": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			first := f.Status.Next.Cluster
			f.Now = f.Now.Add(time.Hour)
			lifecycletest.Answer[flink.Submit](f, flink.Result{}, errors.New("timeout"))
			assert.Len(f, lifecycletest.Requests[flink.Submit](f), 1)
			assert.Equal(f, model.Terminating, f.Observed.Clusters[first].TaskManagers.Deployment)
		},
		"spent retries stall it, but neither end the tries nor hide the spec": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			for range model.QuickRetries + 1 {
				lost := f.Status.Next
				f.See(lost, lifecycletest.Restarted)
				f.See(lost, lifecycletest.Vacated)
				f.See(f.Status.Next, lifecycletest.Started)
				lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
				lifecycletest.Answer[flink.Mark](f, flink.Result{}, nil)
			}
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonJobLost, true)
			assert.Len(f, lifecycletest.Requests[flink.Submit](f), model.QuickRetries+1)
			f.Pass(2 * retryPause)
			assert.Len(f, lifecycletest.Requests[flink.Submit](f), model.QuickRetries+2)
			f.App.Spec.ForceRollback = true
			f.Step()
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonForceRollback, true)
		},
		"a job with no tasks yet has not started": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			f.See(f.Status.Next, func(c *model.Cluster) {
				c.Flink.Job, c.Flink.CheckpointConfig = &flink.Job{State: flink.Running}, &flink.CheckpointConfig{}
			})
			f.Pass(time.Minute)
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, false)
			assert.Nil(f, f.Status.Current)
		},
		"a job that fails with nothing to go back to is left to Flink": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Restarting))
			f.Pass(f.Policy.TaskTimeout)
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, true)
			f.Confirm()
		},
		"a job that finishes before it was seen running has completed": func(f *lifecycletest.Fixture) {
			f.FirstJobSubmitted()
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Finished))
			f.Pass(model.StatisticsLag)
			f.Is(v1beta1.PhaseCompleted, v1beta1.ReasonJobCompleted, false)
		},
		"a namesake's pod holds it up": func(f *lifecycletest.Fixture) {
			f.Observed.Leftover = "pod old"
			f.Step()
			f.See(f.Status.Next, lifecycletest.Started)
			lifecycletest.Answer[flink.Mark](f, flink.Result{}, nil)
			f.Pass(time.Hour)
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonFencingJob, true)
			assert.Empty(f, lifecycletest.Requests[flink.Submit](f))
		},
	})
}

func TestOnlyAnotherMinorVersionIsAMismatch(t *testing.T) {
	for stated, mismatch := range map[string]bool{"": false, "1.18": false, "1.18.1": false, "1.1": true, "1.8": true, "2.18": true} {
		f := lifecycletest.New(t)
		f.App.Spec.FlinkVersion = stated
		f.Step()
		f.See(f.Status.Next, func(cluster *model.Cluster) {
			lifecycletest.Started(cluster)
			cluster.Flink.Overview.Version = "1.18.0"
		})
		lifecycletest.Answer[flink.Mark](f, flink.Result{}, nil)
		assert.Equal(t, mismatch, slices.Contains(f.Reasons(), "FlinkVersionMismatch"), stated)
	}
}

func TestUpdate(t *testing.T) {
	leftRunning := func(f *lifecycletest.Fixture, reason v1beta1.Reason) {
		f.Helper()
		f.Is(v1beta1.PhaseDeployFailed, reason, true)
		assert.Nil(f, f.Status.Current.Fence)
		assert.Empty(f, f.Status.SavepointTriggerID+f.Status.SavepointPath)
	}
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"the old cluster stays until the first checkpoint": func(f *lifecycletest.Fixture) {
			f.Running()
			old := f.Status.Current.Cluster
			f.UpdateSubmitted()
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Running))
			assert.Len(f, lifecycletest.Requests[flink.TriggerCheckpoint](f), 1)
			f.Pass(time.Hour)
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForCheckpoint, true)
			f.See(f.Status.Next, func(c *model.Cluster) { c.Flink.Error, c.Flink.FailingSince = "no answer", f.Now })
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, false)
			f.See(f.Status.Next, func(c *model.Cluster) { c.Flink.Error = "" })
			assert.True(f, f.Observed.Clusters[old].Deployed())
			f.Confirm()
			assert.False(f, f.Observed.Clusters[old].Deployed())
		},
		"a failed spec is tried again after a revert": func(f *lifecycletest.Fixture) {
			f.Running()
			f.InPreflight()
			lifecycletest.Answer[flink.Check](f, flink.Result{Verdict: flink.Verdict{Misfit: "uid"}}, nil)
			leftRunning(f, v1beta1.ReasonStateIncompatible)
			f.App.Spec.Image = "orders:1"
			f.Step()
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			f.InPreflight()
		},
		"an edit in the middle builds its own cluster, and fails nothing": func(f *lifecycletest.Fixture) {
			f.Running()
			f.InPreflight()
			first := *f.Status.Next
			f.App.Spec.Image = "orders:3"
			f.Step()
			assert.NotEqual(f, first.Cluster, f.Status.Next.Cluster)
			assert.Empty(f, f.Status.FailedDeployHash)
		},
		"a cluster that never starts is given up": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.Parallelism = 3
			f.Step()
			f.See(f.Status.Next, lifecycletest.Started)
			f.Pass(f.Policy.MaxErrDuration)
			leftRunning(f, v1beta1.ReasonWaitingForCluster)
		},
		"objects that Kubernetes keeps refusing are given up": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.Image = "orders:2"
			id := lifecycle.Step(f.App, f.Observed, f.Policy, f.Now.Add(time.Second)).Status.Next.Cluster
			f.Observed.Failed[model.KeyOf(model.CreateCluster{Blueprint: model.Blueprint{Cluster: id}})] = model.ActionError{Message: "forbidden", Attempts: 1}
			f.Step()
			f.Is(v1beta1.PhaseUpdating, v1beta1.ReasonCreateClusterFailed, false)
			f.Pass(f.Policy.MaxErrDuration)
			leftRunning(f, v1beta1.ReasonCreateClusterFailed)
		},
		"an edit after the stop gets its savepoint": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Stopping()
			f.App.Spec.Image = "orders:3"
			f.StopEnds(flink.StopCompleted, flink.Finished)
			f.See(f.Status.Next, lifecycletest.Started)
			f.Confirm()
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			require.Len(f, lifecycletest.Requests[flink.Submit](f), 1)
			assert.Equal(f, "s3://b/sp/stop", lifecycletest.Requests[flink.Submit](f)[0].RestorePath)
		},
		"a new job that finishes at once has completed, and the old one stays down": func(f *lifecycletest.Fixture) {
			f.Running()
			f.UpdateSubmitted()
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Finished))
			f.Pass(f.Policy.TaskTimeout)
			f.Is(v1beta1.PhaseCompleted, v1beta1.ReasonJobCompleted, false)
			assert.Len(f, lifecycletest.Requests[flink.Submit](f), 1)
		},
		"savepointDisabled waits for the end of the old job": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.SavepointDisabled = true
			f.InPreflight()
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.Cancel](f, flink.Result{}, nil)
			f.See(f.Status.Current, lifecycletest.JobIs("CANCELLING"))
			assert.Empty(f, lifecycletest.Requests[flink.Submit](f))
			f.See(f.Status.Current, lifecycletest.JobIs(flink.Canceled))
			assert.Equal(f, v1beta1.SourceSavepointDisabled, f.Status.Next.RestorePoint.Source)
		},
		"one failed savepoint costs no replay": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Stopping()
			f.StopEnds(flink.StopFailed, flink.Running)
			f.Pass(stopPause)
			f.StopEnds(flink.StopCompleted, flink.Finished)
			assert.Equal(f, v1beta1.SourceSavepoint, f.Status.Next.RestorePoint.Source)
		},
		"the update after failed savepoints has its own savepoints and retries": func(f *lifecycletest.Fixture) {
			f.Running()
			f.See(f.Status.Current, func(c *model.Cluster) { c.Flink.CheckpointConfig = &flink.CheckpointConfig{Periodic: true} })
			f.Stopping()
			f.SavepointsFail()
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			leftRunning(f, v1beta1.ReasonSavepointFailed)
			f.App.Spec.RestartNonce = "again"
			f.Stopping()
			assert.Zero(f, f.Status.RetryCount)
			stops := lifecycletest.Requests[flink.Stop](f)
			require.Len(f, stops, 3)
			assert.NotContains(f, []string{stops[0].TriggerID, stops[1].TriggerID}, stops[2].TriggerID)
		},
		"a job that is looked at only after the deadline is confirmed": func(f *lifecycletest.Fixture) {
			f.Running()
			f.UpdateSubmitted()
			f.Now = f.Now.Add(2 * f.Policy.TaskTimeout)
			f.Confirm()
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a job that Flink no longer lists is not asked to stop, but taken over from its checkpoint": func(f *lifecycletest.Fixture) {
			f.Running()
			old := f.Status.Current
			f.See(old, func(c *model.Cluster) { c.Flink.Job, c.Flink.MissingSince = nil, f.Now })
			f.App.Spec.Image = "orders:2"
			f.Step()
			f.See(f.Status.Next, lifecycletest.Started)
			f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonWaitingForTasks, false)
			f.Pass(model.FailoverLimit)
			f.See(old, lifecycletest.Vacated)
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(old, 6)}, nil)
			f.Confirm()
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))
		},
		"labels and annotations start none": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Observed.Metadata = "another"
			f.Step()
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			require.Len(f, f.Events, 1)
			assert.Equal(f, "MetadataChanged", f.Events[0].Reason)
		},
		"an outage of the operator fails nothing": func(f *lifecycletest.Fixture) {
			f.Running()
			f.UpdateSubmitted()
			f.Now = f.Now.Add(40 * time.Minute)
			f.Policy.Started = f.Now
			f.See(f.Status.Next, lifecycletest.JobIs("INITIALIZING"))
			f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonWaitingForTasks, false)
		},
		"a slow savepoint is waited for": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Stopping()
			f.StopEnds(flink.StopInProgress, flink.Running)
			f.Pass(2 * f.Policy.MaxErrDuration)
			f.Is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
		},
		"after failed savepoints the job is fenced before its checkpoint is chosen": func(f *lifecycletest.Fixture) {
			f.Running()
			old := f.Status.Current
			f.Stopping()
			f.SavepointsFail()
			stops := lifecycletest.Requests[flink.Stop](f)
			require.Len(f, stops, 2)
			assert.NotEqual(f, stops[0].TriggerID, stops[1].TriggerID)
			assert.NotEqual(f, stops[0].Directory, stops[1].Directory)

			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(old, 6)}, nil)
			f.See(old, lifecycletest.JobIs("CANCELLING"))
			f.Is(v1beta1.PhaseRecovering, v1beta1.ReasonFencingJob, false)
			f.See(old, lifecycletest.JobIs(flink.Canceled))
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(old, 7)}, nil)
			assert.Equal(f, int64(7), f.Status.Next.RestorePoint.CheckpointID)
		},
		"a job whose checkpoints would go with it is not cancelled": func(f *lifecycletest.Fixture) {
			f.Running()
			f.See(f.Status.Current, func(c *model.Cluster) { c.Flink.CheckpointConfig = &flink.CheckpointConfig{Periodic: true} })
			f.Stopping()
			f.SavepointsFail()
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(f.Status.Current, 6)}, nil)
			leftRunning(f, v1beta1.ReasonSavepointFailed)
		},
		"the checkpoints of a job that is not listed may have gone with it, and do not condemn the new cluster": func(f *lifecycletest.Fixture) {
			f.Running()
			old := f.Status.Current
			f.InPreflight()
			f.See(old, func(c *model.Cluster) {
				c.Flink.Job, c.Flink.MissingSince, c.Flink.Error, c.Flink.FailingSince = nil, f.Now, "no answer", f.Now
			})
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			f.Pass(model.StorageLimit)
			f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonRunningPreflight, false)
			f.See(old, func(c *model.Cluster) { c.Flink.MissingSince = time.Time{} })
			assert.Equal(f, v1beta1.ReasonStateUnreadable, f.Status.Failure.Reason)
		},
		"a job with no checkpoints is not risked on a directory that is denied": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Status.Current.LastCheckpoint = nil
			f.See(f.Status.Current, func(c *model.Cluster) {
				c.Flink.CheckpointConfig, c.Flink.Checkpoints = &flink.CheckpointConfig{}, &flink.Checkpoints{}
			})
			f.InPreflight()
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.Mark](f, flink.Result{}, &flink.Refusal{Cause: "denied"})
			lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, lifecycletest.Refused)
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			leftRunning(f, v1beta1.ReasonStateUnreadable)
			assert.Empty(f, lifecycletest.Requests[flink.Stop](f))

			f.App.Spec.Image = "orders:3"
			f.Step()
			f.Change(f.Status.Next.Cluster, lifecycletest.Started)
			f.See(f.Status.Next, func(c *model.Cluster) { c.Flink.Settings.SavepointDirectory = "s3://allowed" })
			lifecycletest.Answer[flink.Check](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.Mark](f, flink.Result{}, &flink.Refusal{Cause: "denied"})
			lifecycletest.Answer[flink.Mark](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
			lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, nil)
			assert.Contains(f, lifecycletest.Requests[flink.Stop](f)[0].Directory, "s3://allowed/")
		},
		"an invalid edit does not disturb the handover": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Stopping()
			f.App.Spec.Image, f.App.Spec.SavepointDisabled = "orders:{sha}", true
			f.StopEnds(flink.StopCompleted, flink.Finished)
			assert.Equal(f, "s3://b/sp/stop", f.Status.Next.RestorePoint.Path)
			f.Confirm()
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonInvalidSpec, true)
		},
	})
}

func TestRollback(t *testing.T) {
	failing := func(f *lifecycletest.Fixture) (old, failed *v1beta1.Run) {
		f.Running()
		f.UpdateSubmitted()
		old, failed = f.Status.Current, f.Status.Next
		f.See(failed, lifecycletest.JobIs(flink.Restarting))
		f.See(failed, func(c *model.Cluster) { c.Flink.Failures = &flink.Failures{Count: flink.MaxFailures, At: f.Now} })
		f.Pass(failureGrace)
		f.Is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonFencingJob, false)
		assert.Equal(f, []flink.Cancel{{JobID: failed.JobID}}, lifecycletest.Requests[flink.Cancel](f))
		f.See(failed, lifecycletest.JobIs(flink.Canceled))
		return old, failed
	}
	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"the old cluster gets the old job back": func(f *lifecycletest.Fixture) {
			old, _ := failing(f)
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			assert.Equal(f, old.Cluster, f.Status.Next.Cluster)
			assert.Equal(f, "s3://b/sp/stop", lifecycletest.Requests[flink.Submit](f)[1].RestorePath)
			f.Confirm()
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonJobFailing, true)
		},
		"a failed scale-up needs only the old slots": func(f *lifecycletest.Fixture) {
			f.Running()
			old := f.Status.Current
			f.App.Spec.Parallelism = 4
			f.Step()
			f.Change(f.Status.Next.Cluster, lifecycletest.Started)
			f.See(f.Status.Next, func(c *model.Cluster) {
				c.Flink.Overview = &flink.Overview{TaskManagers: 2, Slots: 4, AvailableSlots: 4}
			})
			lifecycletest.Answer[flink.Check](f, lifecycletest.Passed, nil)
			lifecycletest.Answer[flink.Mark](f, flink.Result{}, nil)
			lifecycletest.Answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
			lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, nil)
			f.StopEnds(flink.StopCompleted, flink.Finished)
			f.See(f.Status.Next, lifecycletest.JobIs(flink.Failed))
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			submissions := lifecycletest.Requests[flink.Submit](f)
			require.Len(f, submissions, 2)
			assert.Equal(f, []int32{4, 2}, []int32{submissions[0].Program.Parallelism, submissions[1].Program.Parallelism})
			assert.Equal(f, []string{old.Cluster, "s3://b/sp/stop"}, []string{f.Status.Next.Cluster, submissions[1].RestorePath})
		},
		"the failed spec is not tried again, and its savepoint is not used again": func(f *lifecycletest.Fixture) {
			failing(f)
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			f.Confirm()
			f.App.Generation++
			f.Pass(time.Hour)
			f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonJobFailing, true)
			assert.Empty(f, f.Status.SavepointPath)
			f.App.Spec.RestartNonce = "again"
			f.Stopping()
			assert.Equal(f, f.Status.Current.JobID, lifecycletest.Requests[flink.Stop](f)[1].JobID)
		},
		"a checkpoint that turns up makes the only way forward": func(f *lifecycletest.Fixture) {
			_, failed := failing(f)
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(failed, 9)}, nil)
			f.See(f.Status.Next, lifecycletest.Started)
			assert.Equal(f, failed.Revision, f.Status.Next.Revision)
			assert.Equal(f, int64(9), f.Status.Next.RestorePoint.CheckpointID)
		},
		"a directory that cannot be read holds it up until the spec says to forget the job": func(f *lifecycletest.Fixture) {
			f.Running()
			f.UpdateSubmitted()
			failed := f.Status.Next
			f.See(failed, lifecycletest.JobIs(flink.Restarting))
			f.App.Spec.ForceRollback = true
			f.Step()
			f.Pass(cancelLimit)
			f.See(failed, lifecycletest.Vacated)
			lifecycletest.Answer[flink.Look](f, flink.Result{}, lifecycletest.Refused)
			f.Pass(time.Hour)
			f.Is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonStateUnreadable, true)
			f.App.Spec.FallbackWithoutState = true
			f.Step()
			assert.Equal(f, "s3://b/sp/stop", lifecycletest.Requests[flink.Submit](f)[1].RestorePath)
		},
		"a cluster that lacks the volume is not asked": func(f *lifecycletest.Fixture) {
			f.Running()
			f.App.Spec.Volumes, f.App.Spec.VolumeMounts = []corev1.Volume{{Name: "new"}}, []corev1.VolumeMount{{Name: "new", MountPath: "/new"}}
			f.UpdateSubmitted()
			lost := f.Status.Next
			lost.CheckpointDirectory = "file:///new/chk"
			f.See(lost, lifecycletest.Restarted)
			f.See(lost, lifecycletest.Vacated)
			assert.Empty(f, lifecycletest.Requests[flink.Look](f))
			f.See(f.Status.Next, lifecycletest.Started)
			assert.Len(f, lifecycletest.Requests[flink.Look](f), 1)
		},
		"forceRollback waits for the stop, and restores its savepoint": func(f *lifecycletest.Fixture) {
			f.Running()
			f.Stopping()
			f.App.Spec.ForceRollback = true
			f.Step()
			f.Is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
			f.StopEnds(flink.StopCompleted, flink.Finished)
			f.Step()
			f.Is(v1beta1.PhaseRollingBackJob, v1beta1.ReasonSubmittingJob, false)
			assert.Equal(f, f.Status.Current.Revision, f.Status.Next.Revision)
			assert.Equal(f, "s3://b/sp/stop", lifecycletest.Requests[flink.Submit](f)[0].RestorePath)
		},
	})
}
