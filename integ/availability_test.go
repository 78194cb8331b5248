//go:build integration && slow

package integ

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// assertFlinkRecovers deletes every JobManager pod, and expects Flink to bring the same job back.
func assertFlinkRecovers(t *testing.T, app *harness.App) {
	t.Helper()
	before, starts := app.Get().Status, len(app.Ledger().Starts())
	app.Kubectl("delete", "pods", "--selector=flink-deployment-type=jobmanager", "--wait=false")
	app.AwaitStarts(starts + 1)
	app.AwaitRecords(20)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionTrue, before.Current.JobID)
	assert.Equal(t, before.RunCount, app.Get().Status.RunCount, "the operator interfered")
}

func TestKubernetesHighAvailability(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	spec := harness.Patch{"highAvailability": harness.Patch{"storageDir": "file://" + app.Dir + "/ha"}}
	app.Apply(spec)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, `serviceaccount "flink" not found`)
	app.Kubectl("create", "serviceaccount", "flink")
	app.Patch(harness.Patch{"restartNonce": "no role"})
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "Role that lets it edit ConfigMaps")

	app.Kubectl("apply", "-f", filepath.Join(env.Root, "deploy/high-availability.yaml"))
	app.Deploy(spec)
	assertFlinkRecovers(t, app)

	before := app.Get()
	app.Patch(harness.Patch{"jobManagerConfig": harness.Patch{"replicas": 2}})
	after := app.AwaitNewJob(before)
	app.AwaitEvent("was stopped with the savepoint " + after.Status.Current.RestorePoint.Path)
	data := func(cluster string) string {
		return app.Kubectl("get", "configmaps", "--selector=app="+harness.AppName+"-"+cluster, "--output=name")
	}
	assert.NotEmpty(t, data(after.Status.DeployHash))
	app.Await("the old cluster's data to go", func() bool { return data(before.Status.DeployHash) == "" })

	// Each of the two is the leader at some point.
	starts := len(app.Ledger().Starts())
	for _, pod := range app.CurrentPods(harness.JobManager) {
		app.Kubectl("delete", "pod", pod.Name)
		app.Kubectl("rollout", "status", "deployment", harness.AppName+"-"+after.Status.DeployHash+"-jm")
	}
	app.AwaitStarts(starts + 1)
	app.AwaitRecords(20)
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionTrue, after.Status.Current.JobID)
	app.AssertStateKept(orphanReplay)

	app.Delete()
	app.AwaitGone()
	assert.Empty(t, data(after.Status.DeployHash))
	assert.Contains(t, app.Savepoints(), onNode(app.RestorePoint()["path"]))
}

func TestZooKeeperHighAvailability(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	// Flink's own jar holds a ZooKeeper server.
	app.Kubectl("run", "zookeeper", "--image="+env.LedgerImage(t, harness.Flink2), "--port=2181", "--expose", "--command", "--",
		"java", "-Xmx128m", "-Dzookeeper.admin.enableServer=false", "-cp", "/opt/flink/lib/*",
		"org.apache.flink.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain", "2181", "/tmp/zookeeper")
	app.Deploy(harness.Patch{"flinkConfig": harness.Patch{
		"high-availability":                  "ZooKeeper",
		"high-availability.storageDir":       "file://" + app.Dir + "/ha",
		"high-availability.zookeeper.quorum": "zookeeper:2181",
	}})
	assertFlinkRecovers(t, app)

	// Nothing of the removed cluster may come back to life in its successor.
	before := app.Get()
	app.Kubectl("delete", "deployments", "--all")
	app.AwaitNewJob(before)
	var overview struct{ Jobs []struct{ Jid string } }
	require.NoError(t, app.Flink(http.MethodGet, "/jobs/overview", nil, &overview))
	require.Len(t, overview.Jobs, 1)
	app.AssertStateKept(orphanReplay)
	assertEndedJobIsRefused(t, app, overview.Jobs[0].Jid)
}

// assertEndedJobIsRefused sends what a late copy of the operator's submission would be.
func assertEndedJobIsRefused(t *testing.T, app *harness.App, jobID string) {
	app.CancelByHand(jobID)
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "was cancelled")
	app.Await("Flink to clean up after the job", func() bool {
		return strings.Contains(app.Shell(`ls -R "$1"/ha`, app.Dir), jobID+".json")
	})
	spec := app.Get().Spec
	request := harness.Patch{"jobId": jobID, "entryClass": spec.EntryClass, "programArgsList": strings.Fields(spec.ProgramArgs)}
	assert.ErrorContains(t, app.Flink(http.MethodPost, "/jars/"+spec.JarName+"/run", request, nil), "DuplicateJobSubmissionException")
}
