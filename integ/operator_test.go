//go:build integration

package integ

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestConfigurationIsReloaded(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	original, err := env.Operator.Config(t.Context())
	require.NoError(t, err)
	pod, err := env.Operator.Pod(t.Context())
	require.NoError(t, err)
	configure := func(ctx context.Context, text, logged string) {
		t.Helper()
		before := strings.Count(env.Operator.Logs(ctx), logged)
		require.NoError(t, env.Operator.SetConfig(ctx, text))
		require.NoError(t, harness.Poll(ctx, logged, func() error {
			if strings.Count(env.Operator.Logs(ctx), logged) > before {
				return nil
			}
			// An edit of the pod makes the kubelet refresh its volumes at once.
			_, err := env.Kubectl(ctx, "", "--namespace", pod.Namespace, "annotate", "--overwrite", "pod", pod.Name, "touched="+time.Now().String())
			return errors.Join(err, errors.New("not logged yet"))
		}))
	}
	t.Cleanup(func() { configure(context.Background(), original, "Reloaded") })

	configure(t.Context(), "logger: {level: 5}\noperator: {maxSavepointRetries: 0, maxRetrys: 1}", "operator.maxretrys")
	configure(t.Context(), "operator: {maxSavepointRetries: many}", "the last good settings stay")
	app.Deploy(nil)
	app.SetFault(harness.FailSnapshot)
	app.Delete()
	app.AwaitGone()
	attempts := 0
	for _, event := range app.Events() {
		if event.Reason == "SavepointingJob" {
			attempts++
		}
	}
	assert.Equal(t, 1, attempts)
	assert.Contains(t, env.Operator.Logs(t.Context()), `"level":"debug"`)
	same, err := env.Operator.Pod(t.Context())
	require.NoError(t, err)
	assert.Equal(t, pod.Status.ContainerStatuses[0].ContainerID, same.Status.ContainerStatuses[0].ContainerID)
}

func TestUndecodableResourceHurtsNoOther(t *testing.T) {
	broken, other := env.NewApp(t, harness.Flink2), env.NewApp(t, harness.Flink2)
	// The API server stores numbers that do not fit their Go types.
	broken.WhileOperatorIsDown(func() {
		broken.Apply(harness.Patch{"volumes": []harness.Patch{{"name": "data", "secret": harness.Patch{"defaultMode": -3e9}}}})
	})
	broken.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, "cannot be decoded")
	other.Apply(harness.Patch{"image": "absent:1", "imagePullPolicy": "Never"})
	other.AwaitPhase(v1beta1.PhaseClusterStarting)
	broken.Delete()
	broken.AwaitGone()

	other.Kubectl("patch", "flinkapplication", harness.AppName, "--subresource=status", "--type=merge", `--patch={"status":{"retryCount":3000000000}}`)
	other.AwaitEvent("The status cannot be decoded")
	assert.NotEmpty(t, other.Pods(harness.JobManager))
	other.Patch(harness.Patch{"deleteMode": "None"})
	other.Delete()
	other.AwaitGone()
}

func TestStandbyOperatorTakesOver(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	kubectl := func(args ...string) string {
		t.Helper()
		output, err := env.Kubectl(context.Background(), "", append([]string{"--namespace", harness.OperatorNamespace}, args...)...)
		require.NoError(t, err)
		return output
	}
	leader, err := env.Operator.Pod(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, env.Operator.Start(context.Background())) })
	kubectl("scale", "deployment", "flinkoperator", "--replicas=2")
	kubectl("rollout", "status", "deployment", "flinkoperator")
	standby := kubectl("get", "pods", "--field-selector=metadata.name!="+leader.Name, "--output=jsonpath={.items[0].metadata.name}")
	assert.NotContains(t, kubectl("logs", standby), "Watching FlinkApplications")

	kubectl("delete", "pod", leader.Name)
	app.Apply(harness.Patch{"image": "absent:1", "imagePullPolicy": "Never"})
	app.AwaitPhase(v1beta1.PhaseClusterStarting)
	assert.NotContains(t, kubectl("get", "lease", "flinkoperator", "--output=jsonpath={.spec.holderIdentity}"), leader.Name)
	require.NoError(t, env.Operator.Stop(t.Context()))
}
