//go:build integration && slow

package nodes

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
)

const (
	uiPort         = 8081
	prometheusPort = 9249
)

// startCaller starts a pod in an application's namespace, and returns whether that gets through to a port. A refusal counts, since it comes from the pod.
func startCaller(app *harness.App, image string) func(address string, port int32) bool {
	app.Kubectl("run", "caller", "--image="+image, "--image-pull-policy=Never", "--command", "--", "bash", "-c", "trap exit TERM; sleep 3600 & wait")
	app.Kubectl("wait", "pod/caller", "--for=condition=Ready", "--timeout=2m")
	return func(address string, port int32) bool {
		const script = `{ sleep 2; exit 99; } &>/dev/null & { : <"/dev/tcp/$0/$1"; } &>/dev/null & wait -n; echo $?; kill $(jobs -p) 2>/dev/null; true`
		return strings.TrimSpace(app.Exec("caller", "bash", "-c", script, address, fmt.Sprint(port))) != "99"
	}
}

func TestAnEnforcedPolicyKeepsOtherNamespacesFromFlinksPorts(t *testing.T) {
	app, worker := deployOnWorker(t, harness.JobManager, harness.TaskManager)
	jobManager := app.CurrentPods(harness.JobManager)[0]
	stranger := startCaller(env.NewApp(t, harness.Flink1), jobManager.Spec.Containers[0].Image)
	neighbour := startCaller(app, jobManager.Spec.Containers[0].Image)
	require.True(t, stranger(jobManager.Status.PodIP, uiPort), "before the policy is enforced")

	enforcePolicies(t, worker, app.Namespace)
	app.Await("the policy to be enforced", func() bool { return !stranger(jobManager.Status.PodIP, uiPort) })
	before := app.Get()
	app.Patch(harness.Patch{"restartNonce": "2"})
	app.AwaitNewJob(before)
	app.AssertStateKept(0)

	for _, role := range []harness.Role{harness.JobManager, harness.TaskManager} {
		address, ports := app.CurrentPods(role)[0].Status.PodIP, app.ListeningPorts(role)
		require.GreaterOrEqual(t, len(ports), 3)
		for _, port := range ports {
			assert.False(t, stranger(address, port), "port %d of the %s, from another namespace", port, role)
			assert.True(t, neighbour(address, port), "port %d of the %s, from its own namespace", port, role)
		}
		assert.True(t, stranger(address, prometheusPort))
	}

	app.Patch(harness.Patch{"service": harness.Patch{}})
	app.Await("the UI to be open", func() bool { return stranger(app.CurrentPods(harness.JobManager)[0].Status.PodIP, uiPort) })
}
