package adopt_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/adopt"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const (
	lastRequestLimit = 10 * time.Second
)

// lyftCluster adds the cluster that Lyft's operator makes for the spec as it is now, with these jobs on it.
func lyftCluster(f *lifecycletest.Fixture, colour v1beta1.Colour, jobs ...flink.Job) string {
	hash := adopt.Hash(f.App, &f.App.Spec, colour, f.Policy.Pods)
	f.Change(hash, func(cluster *model.Cluster) {
		*cluster = model.Cluster{
			HasService: true, JobManagers: model.Pods{Deployment: model.Live, Wanted: 1}, TaskManagers: model.Pods{Deployment: model.Live, Wanted: 1},
			Hash: hash, Colour: colour, Inherited: true, Inspection: &model.Inspection{Spec: f.App.Spec.DeepCopy()},
		}
		lifecycletest.Started(cluster)
		cluster.Flink.Jobs = append([]flink.Job{}, jobs...)
		if len(jobs) > 0 {
			cluster.Flink.JobID, cluster.Flink.Job = jobs[0].ID, &jobs[0]
		}
	})
	return hash
}

func lyftJob(id string, state flink.JobState) flink.Job {
	job := flink.Job{ID: id, State: state, Tasks: 2}
	if state == flink.Running {
		job.RunningTasks = 2
	}
	return job
}

func leftByLyft(f *lifecycletest.Fixture, phase v1beta1.Phase, jobs ...flink.Job) {
	*f.Status = v1beta1.FlinkApplicationStatus{
		Phase: phase, DeployHash: lyftCluster(f, "", jobs...), LastUpdatedAt: &metav1.Time{Time: f.Now},
		JobStatus: v1beta1.FlinkJobStatus{JobID: "old", Parallelism: 2, LastCheckpoint: "s3://b/chk/old/chk-7"},
	}
}

func settle(f *lifecycletest.Fixture) {
	f.Helper()
	f.Step()
	f.Pass(lastRequestLimit)
}

func TestAdoption(t *testing.T) {
	running := lyftJob("old", flink.Running)
	untouched := func(f *lifecycletest.Fixture, phase v1beta1.Phase, reason v1beta1.Reason, stalled bool) {
		f.Helper()
		settle(f)
		f.Is(phase, reason, stalled)
		assert.Equal(f, "old", f.Status.Current.JobID)
		assert.Empty(f, f.Calls)
		assert.Nil(f, f.Status.Next)
		assert.True(f, f.Observed.Clusters[f.Status.DeployHash].Deployed())
	}
	leftAlone := func(f *lifecycletest.Fixture, reason v1beta1.Reason) {
		f.Helper()
		settle(f)
		assert.Equal(f, string(reason), meta.FindStatusCondition(f.Status.Conditions, v1beta1.ConditionStalled).Reason)
		assert.True(f, f.Status.WrittenByLyft())
		assert.Empty(f, f.Calls)
		for _, cluster := range f.Observed.Clusters {
			assert.True(f, cluster.Deployed())
		}
	}
	seccomp := &corev1.PodSecurityContext{RunAsUser: new(int64(9999)), SeccompProfile: &corev1.SeccompProfile{Type: "RuntimeDefault"}}

	lifecycletest.Play(t, map[string]func(*lifecycletest.Fixture){
		"a running job is taken as it is, whatever the stale fields say": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.Status.SavepointPath, f.Status.SavepointTriggerID = "s3://b/stale", "dead"
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Empty(f, f.Status.Current.Adopted.Savepoint)
			assert.Empty(f, f.Status.SavepointPath+f.Status.SavepointTriggerID)
		},
		"a new label is no edit": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.App.Labels = map[string]string{"team": "orders"}
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a field that no operator knows is named": func(f *lifecycletest.Fixture) {
			f.App.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: `{"spec":{"clusterMode":"JobCluster"}}`}
			leftByLyft(f, v1beta1.PhaseRunning, running)
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Contains(f, f.Events[len(f.Events)-1].Message, "spec.clusterMode")
		},
		"a field that Lyft's CRD pruned waits for the next deploy": func(f *lifecycletest.Fixture) {
			f.App.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: seccomp.RunAsUser}
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.Step()
			f.App.Spec.SecurityContext = seccomp
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Equal(f, []string{"spec.securityContext.seccompProfile"}, f.Status.Adoption.HeldBack)
			f.App.Spec.RestartNonce = "1"
			f.Step()
			assert.Equal(f, seccomp, f.Observed.Revisions[1].Spec().SecurityContext)
		},
		"so does one that came back before the adoption": func(f *lifecycletest.Fixture) {
			f.App.Spec.SecurityContext = &corev1.PodSecurityContext{RunAsUser: seccomp.RunAsUser}
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.App.Spec.SecurityContext = seccomp
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a pending edit is deployed, with what runs stored for a rollback": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.App.Spec.Image = "orders:2"
			f.Step()
			f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonWaitingForCluster, false)
			assert.Equal(f, []any{f.Status.Current.Revision, "orders:1"}, []any{f.Observed.Revisions[0].Hash, f.Observed.Revisions[0].Spec().Image})
		},
		"a spec that had failed stays failed, and reverting it restarts nothing": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseDeployFailed, running)
			f.Change(f.Status.DeployHash, func(cluster *model.Cluster) { cluster.Inspection.Spec.ImagePullPolicy = corev1.PullIfNotPresent })
			f.App.Spec.Image = "orders:2"
			untouched(f, v1beta1.PhaseDeployFailed, v1beta1.ReasonFailedBeforeAdoption, true)
			f.App.Spec.Image = "orders:1"
			f.App.Generation++
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a job that was down stays down, until the spec asks": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning)
			untouched(f, v1beta1.PhaseFailed, v1beta1.ReasonJobLost, true)
			assert.Equal(f, v1beta1.Red, f.Status.JobStatus.Health)
			f.App.Spec.RestartNonce = "1"
			f.Step()
			f.See(f.Status.Current, lifecycletest.Vacated)
			f.See(f.Status.Next, lifecycletest.Started)
			assert.Equal(f, []flink.Look{{Directories: []string{"s3://b/chk/old"}}}, lifecycletest.Requests[flink.Look](f))
		},
		"one of whose state nothing is known never starts empty unasked": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning)
			f.Status.JobStatus.LastCheckpoint = ""
			settle(f)
			f.App.Spec.RestartNonce = "1"
			f.Step()
			f.See(f.Status.Current, lifecycletest.Vacated)
			f.See(f.Status.Next, lifecycletest.Started)
			lifecycletest.Answer[flink.Look](f, flink.Result{}, nil)
			f.Is(v1beta1.PhaseRecovering, v1beta1.ReasonNoRestorePoint, true)
		},
		"a savepoint in flight is awaited, and the handover completed from it": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseSavepointing, running)
			old := f.Status.DeployHash
			f.App.Spec.Image, f.Status.SavepointTriggerID = "orders:2", "lyfts"
			f.Change(old, func(cluster *model.Cluster) { cluster.Flink.Stop = &flink.StopStatus{State: flink.StopInProgress} })
			settle(f)
			require.Nil(f, f.Status.Current)
			f.Change(old, func(cluster *model.Cluster) {
				cancelled := lyftJob("old", flink.Canceled)
				cluster.Flink.Job, cluster.Flink.Jobs = &cancelled, []flink.Job{cancelled}
				cluster.Flink.Stop = &flink.StopStatus{State: flink.StopCompleted, Path: "s3://b/sp/lyfts"}
			})
			f.Step()
			f.See(f.Status.Next, lifecycletest.Started)
			require.Empty(f, lifecycletest.Requests[flink.Submit](f))
			f.See(f.Status.Current, lifecycletest.Vacated)
			require.Equal(f, []string{"s3://b/chk/old", "s3://b/sp/lyfts"}, lifecycletest.Requests[flink.Look](f)[0].Directories)
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{ID: 8, Path: "s3://b/sp/lyfts", Savepoint: true}}, nil)
			assert.Equal(f, "s3://b/sp/lyfts", lifecycletest.Requests[flink.Submit](f)[0].RestorePath)
		},
		"a rollback's job that failed at once began with the update's savepoint, not with that of the job before": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRollingBackJob, lyftJob("rollback", flink.Failed))
			f.Status.SavepointPath, f.Status.JobStatus.JobID = "s3://b/sp/savepoint-0a1b2c-newer", ""
			f.Status.JobStatus.RestorePath = "s3://b/sp/savepoint-3d4e5f-older"
			settle(f)
			assert.Equal(f, "s3://b/sp/savepoint-0a1b2c-newer", f.Status.Current.RestorePoint.Path)
		},
		"a job that has long waited for its slots has got nowhere, unlike one that has long run": func(f *lifecycletest.Fixture) {
			for runningTasks, mayHaveProgressed := range []bool{false, true} {
				f := lifecycletest.New(f.T)
				leftByLyft(f, v1beta1.PhaseSubmittingJob, lyftJob("old", flink.Canceled))
				f.Policy.Started, f.Status.SavepointPath, f.App.Spec.Image = f.Now, "s3://b/sp/lyfts", "orders:2"
				submitted := f.Now.Add(-time.Minute)
				lyftCluster(f, "", flink.Job{ID: "new", State: flink.Running, StartedAt: submitted, ChangedAt: submitted, Tasks: 2, RunningTasks: int32(runningTasks)})
				settle(f)
				assert.Equal(f, mayHaveProgressed, f.Status.Next.Unwatched)
			}
		},
		"a JobManager that lists no job is trusted only for as long as it keeps ended jobs": func(f *lifecycletest.Fixture) {
			for expiry, overtakenBy := range map[time.Duration]string{0: "", time.Minute: v1beta1.Unrecorded} {
				f := lifecycletest.New(f.T)
				leftByLyft(f, v1beta1.PhaseSubmittingJob, lyftJob("old", flink.Canceled))
				f.Status.SavepointPath, f.App.Spec.Image = "s3://b/sp/lyfts", "orders:2"
				target := lyftCluster(f, "")
				f.Observed.Routes = map[v1beta1.Colour]string{"": target}
				f.Change(target, func(cluster *model.Cluster) { cluster.Flink.Settings.JobExpiry = expiry })
				f.Now = f.Now.Add(10 * time.Minute)
				settle(f)
				require.NotNil(f, f.Status.Current)
				assert.Equal(f, overtakenBy, f.Status.Lineage.OvertakenBy)
			}
		},
		"a savepoint that never ends is not awaited for ever": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseSavepointing, running)
			f.Status.SavepointTriggerID = "lyfts"
			f.Change(f.Status.DeployHash, func(cluster *model.Cluster) { cluster.Flink.Stop = &flink.StopStatus{State: flink.StopInProgress} })
			f.Pass(f.Policy.SavepointTimeout / 2)
			require.Nil(f, f.Status.Current)
			f.Pass(f.Policy.SavepointTimeout / 2)
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
		"a job that is being cancelled is not taken for one that runs": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseSavepointing, lyftJob("old", flink.Cancelling))
			f.App.Spec.Image, f.Status.SavepointPath = "orders:2", "s3://b/sp/lyfts"
			settle(f)
			require.NotNil(f, f.Status.Current.Fence)
			assert.Nil(f, f.Status.Current.Ended)
			assert.Equal(f, "s3://b/sp/lyfts", f.Status.Current.Adopted.Savepoint)
		},
		"a deletion keeps the savepoint that Lyft's operator stopped the job with": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseDeleting, lyftJob("old", flink.Canceled))
			f.Status.SavepointPath = "s3://b/sp/lyfts"
			f.Delete()
			settle(f)
			assert.Equal(f, "s3://b/sp/lyfts", f.Observed.Record.SavepointDirectory)
			f.Pass(model.StatisticsLag)
			assert.Empty(f, lifecycletest.Requests[flink.Look](f), "only the statistics can tell of a newer savepoint")
			f.See(f.Status.Current, func(cluster *model.Cluster) { cluster.Flink.Checkpoints = &flink.Checkpoints{} })
			lifecycletest.Answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{ID: 8, Path: "s3://b/sp/lyfts", Savepoint: true}}, nil)
			assert.Equal(f, "s3://b/sp/lyfts", f.Observed.Record.Path)
		},
		"a spec that v0.5.0 had failed to deploy stays failed": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.App.Spec.Image = "orders:2"
			f.Status.FailedDeployHash = adopt.Hash(f.App, &f.App.Spec, "", f.Policy.Pods)
			f.App.Spec.FlinkVersion = "1.20"
			untouched(f, v1beta1.PhaseDeployFailed, v1beta1.ReasonFailedBeforeAdoption, true)
		},
		"the restorePath of an earlier job is not this one's": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning)
			job := &f.Status.JobStatus
			job.RestorePath, job.RestoreTime, job.StartTime = "s3://b/stale", model.StoredTime(f.Now.Add(-time.Hour)), model.StoredTime(f.Now)
			settle(f)
			assert.Empty(f, f.Status.Current.RestorePoint.Path)
			assert.True(f, f.Status.Current.Adopted.OriginUnknown)
		},
		"nor is one that Flink's statistics do not bear out": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.Status.JobStatus.RestorePath = "s3://b/stale"
			f.Change(f.Status.DeployHash, func(cluster *model.Cluster) { cluster.Flink.Checkpoints = &flink.Checkpoints{} })
			settle(f)
			assert.Empty(f, f.Status.Current.RestorePoint.Path)
		},
		"a checkpoint in the JobManager's memory is state that is lost, and no path": func(f *lifecycletest.Fixture) {
			const placeholder = "<checkpoint-not-externally-addressable>"
			leftByLyft(f, v1beta1.PhaseRunning)
			f.Status.JobStatus.LastCheckpoint, f.Status.JobStatus.RestorePath = placeholder, placeholder
			settle(f)
			assert.Equal(f, []string{"", ""}, []string{f.Status.Current.RestorePoint.Path, f.Status.Current.LastCheckpoint.Path})
		},
		"a first job that is still starting has the spec's savepoint": func(f *lifecycletest.Fixture) {
			f.App.Spec.SavepointPath = "s3://b/sp/first"
			lyftCluster(f, "", lyftJob("new", "INITIALIZING"))
			f.Status.Phase = v1beta1.PhaseSubmittingJob
			settle(f)
			assert.Equal(f, "s3://b/sp/first", f.Status.Next.RestorePoint.Path)
		},
		"a second colour that status has lost is left running": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeploymentMode = v1beta1.DeploymentModeBlueGreen
			*f.Status = v1beta1.FlinkApplicationStatus{Phase: v1beta1.PhaseRunning, DeployHash: lyftCluster(f, "green", running)}
			lyftCluster(f, "blue", lyftJob("new", flink.Running))
			leftAlone(f, v1beta1.ReasonForeignStatus)
		},
		"a job that was just submitted is confirmed, not submitted again": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseSubmittingJob, lyftJob("old", flink.Canceled))
			f.App.Spec.Image, f.Status.JobStatus.JobID, f.Status.SavepointPath = "orders:2", "", "s3://b/sp/lyfts"
			cluster := lyftCluster(f, "", lyftJob("new", flink.Running))
			settle(f)
			f.Confirm()
			f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
			assert.Equal(f, []string{cluster, "new"}, []string{f.Status.DeployHash, f.Status.Current.JobID})
			assert.Empty(f, lifecycletest.Requests[flink.Submit](f))
		},
		"two versions stay side by side": func(f *lifecycletest.Fixture) {
			f.App.Spec.DeploymentMode = v1beta1.DeploymentModeBlueGreen
			green := lyftCluster(f, "green", running)
			f.App.Spec.Image = "orders:2"
			blue := lyftCluster(f, "blue", lyftJob("new", flink.Running))
			*f.Status = v1beta1.FlinkApplicationStatus{Phase: v1beta1.PhaseDualRunning, DeployHash: green, UpdatingHash: blue}
			settle(f)
			f.Is(v1beta1.PhaseDualRunning, v1beta1.ReasonJobRunning, false)
			assert.Equal(f, []string{green, "old", blue, "new"}, []string{f.Status.DeployHash, f.Status.Established.Current.JobID, f.Status.UpdatingHash, f.Status.Current.JobID})
			assert.Empty(f, f.Calls)
		},
		"two jobs at once are both left": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseSubmittingJob, running)
			f.App.Spec.Image = "orders:2"
			lyftCluster(f, "", lyftJob("new", flink.Running))
			leftAlone(f, v1beta1.ReasonForeignStatus)
		},
		"another operator's word on a status that is left stands for some seconds": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, lyftJob("by hand", flink.Running))
			leftAlone(f, v1beta1.ReasonForeignStatus)
			f.Pass(time.Hour)
			ready := func() *metav1.Condition { return meta.FindStatusCondition(f.Status.Conditions, v1beta1.ConditionReady) }
			ours := ready().Message
			ready().Message = "An older word"
			f.Step()
			require.Equal(f, []any{ours, f.Now}, []any{ready().Message, ready().LastTransitionTime.UTC()})
			ready().Message = "A newer word"
			f.Step()
			assert.Equal(f, "A newer word", ready().Message)
			f.Pass(5 * time.Second)
			assert.Equal(f, ours, ready().Message)
		},
		"a job that status does not name is left": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, lyftJob("by hand", flink.Running))
			leftAlone(f, v1beta1.ReasonForeignStatus)
		},
		"a JobManager that does not answer is not taken for empty": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.Change(f.Status.DeployHash, func(cluster *model.Cluster) { cluster.Flink = flink.View{Error: "no answer", FailingSince: f.Now} })
			f.Pass(time.Hour)
			leftAlone(f, v1beta1.ReasonForeignStatus)
		},
		"an overwritten status means two operators, until the other falls silent": func(f *lifecycletest.Fixture) {
			leftByLyft(f, v1beta1.PhaseRunning, running)
			f.Change(f.Status.DeployHash, func(cluster *model.Cluster) { cluster.Claimed = true })
			leftAlone(f, v1beta1.ReasonTwoOperators)
			f.Pass(model.RivalSilence)
			untouched(f, v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
		},
	})
}
