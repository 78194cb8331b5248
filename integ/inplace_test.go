//go:build integration && slow

package integ

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
)

func TestARequestToScaleThatArrivesLateIsRefused(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Kubectl("create", "deployment", "pods", "--image=none", "--replicas=0")
	seen, err := env.Kube.AppsV1().Deployments(app.Namespace).Get(t.Context(), "pods", metav1.GetOptions{})
	require.NoError(t, err)
	clients, err := kube.NewClients(env.Config)
	require.NoError(t, err)

	require.NoError(t, clients.Scale(t.Context(), seen, 1))
	app.Kubectl("scale", "deployment", "pods", "--replicas=0")
	assert.True(t, apierrors.IsInvalid(clients.Scale(t.Context(), seen, 1)), "the same number of replicas is not the same state")
}

func TestInPlaceScaling(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"scaleMode": "InPlace", "parallelism": 2})
	first, jobManager := app.Get(), app.Pods(harness.JobManager)[0]
	cluster, last := first.Status.DeployHash, first
	change := func(what string, ask func()) []v1beta1.Phase {
		t.Helper()
		entries, phases, verified := len(app.Ledger()), len(app.Phases()), app.VerifiedMB()
		ask()
		last = app.AwaitNewJob(last)
		require.Equal(t, v1beta1.PhaseRunning, last.Status.Phase, what)
		assert.Equal(t, v1beta1.SourceSavepoint, last.Status.Current.RestorePoint.Source, what)
		app.Await("the keyed state to be verified", func() bool { return app.VerifiedMB() == verified+1 })
		app.AwaitRecords(5)
		app.AssertStateKept(0)
		t.Logf("downtime of %s %s", what, app.Ledger()[entries-1:].Downtime())
		return app.Phases()[phases:]
	}

	for _, step := range []struct{ parallelism, taskManagers int }{{4, 2}, {1, 1}, {3, 2}} {
		replicas := strconv.Itoa(step.parallelism)
		phases := change("scaling to "+replicas, func() { app.Kubectl("scale", "flinkapplication", harness.AppName, "--replicas", replicas) })
		assert.Equal(t, []v1beta1.Phase{v1beta1.PhaseRescaling, v1beta1.PhaseSavepointing, v1beta1.PhaseSubmittingJob, v1beta1.PhaseRunning}, phases)
		assert.Equal(t, cluster, last.Status.DeployHash)
		app.AwaitPods(map[string]int{cluster: 1 + step.taskManagers})
		same := app.Pods(harness.JobManager)[0]
		assert.Equal(t, jobManager.Status.ContainerStatuses[0].ContainerID, same.Status.ContainerStatuses[0].ContainerID)

		var job struct{ Vertices []struct{ Parallelism int } }
		require.NoError(t, app.Flink(http.MethodGet, "/jobs/"+last.Status.Current.JobID, nil, &job))
		assert.Equal(t, []struct{ Parallelism int }{{1}, {step.parallelism}}, job.Vertices)
		assert.Equal(t, replicas, app.Kubectl("get", "flinkapplication", harness.AppName, "--subresource=scale", "--output=jsonpath={.status.replicas}"))
	}
	app.AwaitEventReasons("ClusterScaleUp")

	phases := change("an update", func() { app.Patch(harness.Patch{"parallelism": 2, "restartNonce": "2"}) })
	assert.NotContains(t, phases, v1beta1.PhaseRescaling)
	assert.NotEqual(t, cluster, last.Status.DeployHash)
	app.AwaitPods(map[string]int{last.Status.DeployHash: 2})
	app.AwaitNames("services", harness.AppName, harness.AppName+"-"+last.Status.DeployHash)
}
