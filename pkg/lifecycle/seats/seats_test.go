package seats_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// sessionCluster returns a running one, and the id of its cluster.
func sessionCluster(t *testing.T, jobs ...flink.Job) (*lifecycletest.Fixture, string) {
	f := lifecycletest.New(t)
	f.App.Spec = v1beta1.FlinkApplicationSpec{Image: "flink:1", TaskManagerConfig: v1beta1.TaskManagerConfig{Replicas: new(int32(1)), TaskSlots: new(int32(2))}}
	f.Step()
	id := f.Status.Next.Cluster
	f.See(f.Status.Next, func(cluster *model.Cluster) {
		lifecycletest.Started(cluster)
		cluster.JobManagers.Ready, cluster.Flink.Jobs, cluster.Flink.Settings.ArchiveDirectory = 1, append([]flink.Job{}, jobs...), "s3://b/archive"
	})
	return f, id
}

func TestNoSeatIsGivenWhileAReplacedJobManagerMayAnswer(t *testing.T) {
	f, id := sessionCluster(t)
	f.Change(id, func(cluster *model.Cluster) { cluster.JobManagers.DeletedAt = f.Now })
	f.Observed.Related = map[string]*v1beta1.FlinkApplication{"guest": {
		ObjectMeta: metav1.ObjectMeta{Name: "guest", UID: "guest"},
		Status:     v1beta1.FlinkApplicationStatus{Next: &v1beta1.Run{JobID: "job", Host: &v1beta1.Host{Name: f.App.Name, Slots: 1}}},
	}}
	f.Step()
	assert.Equal(t, []v1beta1.Seat{{App: "guest", UID: "guest", JobID: "job"}}, f.Status.Seats)
	f.Pass(model.SilenceLimit)
	require.NotNil(t, f.Status.Seats[0].Obstacle)
	assert.Contains(t, f.Status.Seats[0].Obstacle.Message, "does not go")
	f.Change(id, func(cluster *model.Cluster) { cluster.JobManagers.DeletedAt = time.Time{} })
	f.Step()
	assert.Equal(t, id, f.Status.Seats[0].Cluster)
}

func TestTheFinishedJobOfAReleasedGuestHasToGiveItsSlotsBack(t *testing.T) {
	f, id := sessionCluster(t, flink.Job{ID: "job", State: flink.Finished})
	f.Status.Seats = []v1beta1.Seat{{App: "guest", UID: "guest", JobID: "job", Cluster: id, JobManager: "pod/0", Process: "process"}}
	f.Observed.Related = map[string]*v1beta1.FlinkApplication{"guest": {
		ObjectMeta: metav1.ObjectMeta{Name: "guest", UID: "guest", DeletionTimestamp: &metav1.Time{Time: f.Now}, Finalizers: []string{metav1.FinalizerDeleteDependents}},
	}}
	poll := func(after time.Duration) {
		f.Now = f.Now.Add(after)
		f.Change(id, func(cluster *model.Cluster) { cluster.Flink.AskedAt, cluster.Flink.Overview.AvailableSlots = f.Now, 1 })
		f.Step()
	}
	poll(time.Second)
	poll(time.Second)
	assert.Len(t, f.Status.Seats, 1)
	poll(2 * time.Minute)
	assert.Empty(t, f.Status.Seats)
}

func TestAJobThatNobodyAwaitsCostsTheClusterOnlyIfItIsAlone(t *testing.T) {
	for _, alone := range []bool{true, false} {
		f, id := sessionCluster(t, flink.Job{ID: "stuck", State: flink.Cancelling})
		f.Status.Seats = []v1beta1.Seat{{App: "deleted", UID: "deleted", JobID: "stuck", Cluster: id, JobManager: "pod/0", Process: "process"}}
		if !alone {
			f.Status.Seats = append(f.Status.Seats, v1beta1.Seat{App: "neighbour", UID: "neighbour", JobID: "fine", Cluster: id, JobManager: "pod/0", Process: "process"})
			f.Observed.Related = map[string]*v1beta1.FlinkApplication{"neighbour": {
				ObjectMeta: metav1.ObjectMeta{Name: "neighbour", UID: "neighbour"},
				Status:     v1beta1.FlinkApplicationStatus{Current: &v1beta1.Run{JobID: "fine"}},
			}}
		}
		f.Step()
		f.Pass(model.EvictionLimit - time.Minute)
		require.True(t, f.Observed.Clusters[id].Deployed())
		f.Pass(2 * time.Minute)
		assert.Equal(t, !alone, f.Observed.Clusters[id].Deployed())
	}
}

// seatedGuest returns an application that has just got its first seat, on the cluster "old".
func seatedGuest(t *testing.T) *lifecycletest.Fixture {
	f := lifecycletest.New(t)
	f.SlowPlan = true
	f.App.Spec = v1beta1.FlinkApplicationSpec{SessionCluster: "shared", JarURI: "https://example.com/a.jar", Parallelism: 1}
	f.Step()
	f.See(f.Status.Next, func(cluster *model.Cluster) {
		lifecycletest.Started(cluster)
		cluster.Seat = &model.Seat{Host: "host", Cluster: "old", OpenCluster: "old"}
		cluster.HasService, cluster.JobManagers.Deployment, cluster.TaskManagers.Deployment = true, model.Live, model.Live
	})
	lifecycletest.Answer[flink.Mark](f, flink.Result{}, nil)
	lifecycletest.Answer[flink.Fetch](f, flink.Result{}, nil)
	return f
}

func TestANewGuestIsNotSubmittedUnchecked(t *testing.T) {
	f := seatedGuest(t)
	for range model.StorageAttempts + 1 {
		lifecycletest.Answer[flink.Check](f, flink.Result{}, errors.New("timeout"))
		f.Pass(f.Policy.MaxBackoff)
	}
	assert.Empty(t, lifecycletest.Requests[flink.Submit](f))
	lifecycletest.Answer[flink.Check](f, flink.Result{Verdict: flink.Verdict{Broken: "main() hangs"}}, nil)
	f.Is(v1beta1.PhaseDeployFailed, v1beta1.ReasonProgramFailed, true)
	assert.Empty(t, lifecycletest.Requests[flink.Submit](f))
}

func TestAStandbyThatStartsDuringACheckIsNoLoss(t *testing.T) {
	f := seatedGuest(t)
	f.See(f.Status.Next, func(cluster *model.Cluster) { cluster.JobManagers.Running += ",standby/0" })
	assert.Zero(t, f.Status.Handover.FailedRuns)
	f.See(f.Status.Next, func(cluster *model.Cluster) { cluster.JobManagers.Running = "standby/0" })
	assert.EqualValues(t, 1, f.Status.Handover.FailedRuns)
}

func TestAGuestPausesAfterLosingTheJobManagerOfItsCheck(t *testing.T) {
	f := seatedGuest(t)
	f.See(f.Status.Next, lifecycletest.Restarted)
	f.Is(v1beta1.PhaseUpdating, v1beta1.ReasonJobLost, false)
	require.Nil(t, f.Status.Next.Host, "it would otherwise be checked along with the guest that is to blame")
	f.Pass(time.Minute)
	assert.NotNil(t, f.Status.Next.Host)
}

func TestAGuestThatCannotMoveRecoversOnItsOldCluster(t *testing.T) {
	f := seatedGuest(t)
	lifecycletest.Answer[flink.Check](f, lifecycletest.Passed, nil)
	f.Confirm()
	f.Status.Current.Host.FailedMove = &v1beta1.FailedMove{Cluster: "new", Message: "a class is missing"}
	f.Change(f.Status.Current.Cluster, func(cluster *model.Cluster) { cluster.Seat.OpenCluster = "new" })
	f.Step()
	require.Nil(t, f.Status.Next)

	f.See(f.Status.Current, lifecycletest.Restarted)
	require.NotNil(t, f.Status.Next)
	assert.Equal(t, "old", f.Status.Next.Host.Cluster)
}
