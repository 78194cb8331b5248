package lifecycle

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func hosting(jobs ...string) func(*Cluster) {
	return func(cluster *Cluster) {
		started(cluster)
		cluster.JobManagers.Ready, cluster.Flink.Others = 1, jobs
		for _, id := range []string{"job", "late"} {
			state := flink.Canceled
			if slices.Contains(jobs, id) {
				state = flink.Running
			}
			cluster.Flink.Jobs = append(cluster.Flink.Jobs, flink.Job{ID: id, State: state})
		}
	}
}

func runningSession(t *testing.T) *fixture {
	f := newFixture(t)
	f.app.Spec = v1beta1.FlinkApplicationSpec{Image: "flink:1", TaskManagerConfig: v1beta1.TaskManagerConfig{Replicas: new(int32(1)), TaskSlots: new(int32(2))}}
	f.step()
	f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonWaitingForCluster, false)
	f.see(f.status.Next, hosting())
	f.see(f.status.Current, hosting("job"))
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonSessionRunning, false)
	require.Empty(t, f.calls)
	return f
}

func (f *fixture) stands(run *v1beta1.Run) bool { return f.observed.Clusters[run.Cluster].deployed() }

func TestASessionIsReadyOnlyWhenItsServiceLeadsToIt(t *testing.T) {
	f := runningSession(t)
	f.see(f.status.Current, func(cluster *Cluster) { cluster.JobManagers.Ready = 0 })
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonWaitingForCluster, false)
	assert.False(t, meta.IsStatusConditionTrue(f.status.Conditions, v1beta1.ConditionReady))
	f.see(f.status.Current, hosting("job"))
	assert.True(t, meta.IsStatusConditionTrue(f.status.Conditions, v1beta1.ConditionReady))
}

func TestASessionsUpdateWaitsForItsJobs(t *testing.T) {
	f := runningSession(t)
	old := f.status.Current
	f.app.Spec.Image = "flink:2"
	f.step()
	f.pass(time.Hour)
	f.is(v1beta1.PhaseUpdating, v1beta1.ReasonWaitingForJobs, true)
	assert.Len(t, f.observed.Clusters, 1)

	f.see(old, hosting())
	f.change(old.Cluster, hosting("late"))
	f.see(f.status.Next, hosting())
	f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonWaitingForJobs, false)
	f.see(old, func(cluster *Cluster) { cluster.Flink.Others, cluster.Flink.Error = nil, "no answer" })
	assert.True(t, f.stands(old), "silence is not idleness")
	assert.Equal(t, old.Cluster, f.observed.Routes[""])

	f.see(old, hosting())
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonSessionRunning, false)
	assert.False(t, f.stands(old))
	assert.Equal(t, f.status.Current.Cluster, f.observed.Routes[""])
}

func TestASessionKeepsItsJobsThroughABadEdit(t *testing.T) {
	for name, edit := range map[string]func(*v1beta1.FlinkApplicationSpec){
		"a job": func(spec *v1beta1.FlinkApplicationSpec) {
			spec.JarName, spec.Parallelism, spec.TaskManagerConfig.Replicas = "a.jar", 1, nil
		},
		"a typo": func(spec *v1beta1.FlinkApplicationSpec) {
			spec.Image, spec.SavepointDisabled, spec.TaskManagerConfig.Replicas = "<no value>", true, new(int32(0))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := runningSession(t)
			edit(&f.app.Spec)
			f.step()
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonInvalidSpec, true)
			assert.True(t, f.stands(f.status.Current))
			assert.EqualValues(t, 1, f.observed.Clusters[f.status.Current.Cluster].TaskManagers.Wanted)
		})
	}
}

func TestAJobDoesNotBecomeASession(t *testing.T) {
	f := newFixture(t)
	f.running()
	f.app.Spec = v1beta1.FlinkApplicationSpec{Image: "orders:1", TaskManagerConfig: v1beta1.TaskManagerConfig{Replicas: new(int32(1))}}
	f.step()
	f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonInvalidSpec, true)
	assert.Empty(t, f.calls)
}

func TestASessionGrowsAtOnceAndShrinksWhenIdle(t *testing.T) {
	f := runningSession(t)
	wanted := func(replicas int32) int32 {
		f.app.Spec.TaskManagerConfig.Replicas = &replicas
		f.step()
		return f.observed.Clusters[f.status.Current.Cluster].TaskManagers.Wanted
	}
	assert.EqualValues(t, 3, wanted(3))
	assert.EqualValues(t, 3, wanted(1))
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonWaitingForJobs, false)
	f.see(f.status.Current, hosting())
	assert.EqualValues(t, 1, wanted(1))
	assert.EqualValues(t, 1, f.status.RunCount)
}

func TestASessionIsSuspendedResumedAndRecovered(t *testing.T) {
	f := runningSession(t)
	f.app.Spec.Suspend = true
	f.step()
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonWaitingForJobs, false)
	f.see(f.status.Current, hosting())
	f.see(f.status.Current, vacated)
	f.is(v1beta1.PhaseSuspended, v1beta1.ReasonSuspended, false)

	f.app.Spec.Suspend = false
	f.step()
	f.see(f.status.Next, hosting())
	f.see(f.status.Current, func(cluster *Cluster) { cluster.TaskManagers.Deployment = Absent })
	assert.Nil(t, f.status.Next, "the JobManager still has the jobs")
	assert.True(t, f.stands(f.status.Current))
	f.see(f.status.Current, func(cluster *Cluster) { cluster.JobManagers.Deployment = Absent })
	f.see(f.status.Next, hosting())
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonSessionRunning, false)
	assert.EqualValues(t, 3, f.status.RunCount)
}

func TestASingleSessionGoesBeforeItsSuccessorAndReturnsIfThatFails(t *testing.T) {
	f := runningSession(t)
	old := f.status.Current
	f.app.Spec.DeploymentMode, f.app.Spec.Image, f.app.Spec.TaskManagerConfig.Replicas = v1beta1.DeploymentModeSingle, "flink:2", new(int32(2))
	f.see(old, hosting())
	assert.False(t, f.stands(old))
	assert.False(t, f.stands(f.status.Next))
	f.see(old, vacated)
	failed := f.status.Next
	f.see(failed, func(cluster *Cluster) {
		cluster.JobManagers.Problem = &Problem{Reason: v1beta1.ReasonImagePullFailed, Permanent: true}
	})
	f.see(failed, vacated)
	assert.EqualValues(t, 2, f.observed.Clusters[f.status.Next.Cluster].TaskManagers.Wanted, "the size is the live spec's")
	f.change(f.status.Next.Cluster, hosting())
	f.see(f.status.Next, func(cluster *Cluster) { cluster.Flink.Overview.Slots = 4 })
	f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonImagePullFailed, true)
	assert.Equal(t, old.Revision, f.status.Current.Revision)
	assert.True(t, f.stands(f.status.Current))
}

func TestASessionsDeletionWaitsOnlyIfAsked(t *testing.T) {
	f := runningSession(t)
	f.app.Spec.DeleteMode = v1beta1.DeleteModeSavepointRequired
	f.delete()
	f.pass(time.Hour)
	assert.True(t, f.stands(f.status.Current))
	f.app.Spec.DeleteMode = v1beta1.DeleteModeForceCancel
	f.step()
	assert.True(t, f.released)
	assert.Contains(t, f.events, Event{Warning: true, Reason: "StrangerCancelled",
		Message: "Job job, which the operator did not submit, ends with cluster " + f.status.Current.Cluster + ". No savepoint is taken of it"})
}

func TestASessionsDeletionStopsItsJobsWithSavepoints(t *testing.T) {
	f := runningSession(t)
	f.delete()
	answer[flink.FollowStop](f, flink.Result{Stop: flink.StopStatus{State: flink.StopFailed, Cause: "busy"}}, nil)
	f.pass(stopPause)
	answer[flink.FollowStop](f, flink.Result{Stop: flink.StopStatus{State: flink.StopInProgress}}, nil)
	f.pass(10 * time.Minute)
	require.True(t, f.stands(f.status.Current), "a savepoint in progress outlasts the timeout")
	answer[flink.FollowStop](f, flink.Result{Stop: flink.StopStatus{State: flink.StopCompleted, Path: "s3://b/sp/job"}}, nil)
	assert.True(t, f.released)
	assert.Equal(t, map[string]string{"job": "s3://b/sp/job"}, f.observed.Record.JobSavepoints)
	assert.NotContains(t, fmt.Sprint(f.events), "StrangerCancelled")
}

func TestASessionsDeletionEndsThoughSavepointsFail(t *testing.T) {
	f := runningSession(t)
	f.delete()
	for range f.policy.MaxSavepointRetries + 1 {
		f.pass(stopPause)
		answer[flink.FollowStop](f, flink.Result{Stop: flink.StopStatus{State: flink.StopFailed, Cause: "denied"}}, nil)
	}
	f.see(f.status.Current, vacated)
	assert.True(t, f.released)
	assert.Contains(t, f.events, Event{Warning: true, Reason: "DeletedWithoutSavepoint", Message: "Job job ends with its cluster, since its savepoint failed: denied"})
}

func TestASessionWithHighAvailabilityIsDeletedOnceIdle(t *testing.T) {
	f := runningSession(t)
	f.app.Spec.DeleteMode, f.app.Spec.HighAvailability = v1beta1.DeleteModeSavepointRequired, &v1beta1.HighAvailability{StorageDir: "s3://b"}
	f.observed.Revisions = nil
	f.delete()
	f.see(f.status.Current, hosting())
	f.see(f.status.Current, vacated)
	assert.True(t, f.released)
}

func TestAJobThatLeavesTheListHasNotEnded(t *testing.T) {
	f := runningSession(t)
	f.app.Spec.Suspend = true
	f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.Jobs, cluster.Flink.Others = []flink.Job{}, nil })
	f.pass(failoverLimit / 2)
	assert.True(t, f.stands(f.status.Current))
	f.pass(failoverLimit / 2)
	assert.False(t, f.stands(f.status.Current))
}

func TestASwitchToSingleStillWaitsForJobs(t *testing.T) {
	f := runningSession(t)
	f.app.Spec.Image = "flink:2"
	f.step()
	f.observed.Failed[CreateCluster{Blueprint{Cluster: f.status.Next.Cluster}}.Key()] = ActionError{Message: "quota", Attempts: 1}
	f.see(f.status.Current, hosting())
	f.app.Spec.DeploymentMode = v1beta1.DeploymentModeSingle
	f.see(f.status.Current, hosting("late"))
	f.is(v1beta1.PhaseUpdating, v1beta1.ReasonWaitingForJobs, false)
}
