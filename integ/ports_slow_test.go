//go:build integration && slow

package integ

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
)

// openToAll reports whether a policy admits every peer to a TCP port.
func openToAll(policy *networkingv1.NetworkPolicy, number int32, name string) bool {
	return slices.ContainsFunc(policy.Spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool {
		return len(rule.From) == 0 && slices.ContainsFunc(rule.Ports, func(port networkingv1.NetworkPolicyPort) bool {
			return *port.Protocol == corev1.ProtocolTCP && ((name != "" && port.Port.StrVal == name) || (port.EndPort != nil && port.Port.IntVal <= number && number <= *port.EndPort))
		})
	})
}

func TestEveryPortThatFlinkListensOnIsClosedByDefault(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(nil)
	policies := env.Kube.NetworkingV1().NetworkPolicies(app.Namespace)
	live := func() *networkingv1.NetworkPolicy {
		policy, err := policies.Get(t.Context(), harness.AppName, metav1.GetOptions{})
		require.NoError(t, err)
		return policy
	}
	ports := append(app.ListeningPorts(harness.JobManager), app.ListeningPorts(harness.TaskManager)...)
	require.GreaterOrEqual(t, len(ports), 6)
	for _, port := range ports {
		assert.False(t, openToAll(live(), port, map[int32]string{8081: "ui"}[port]), "port %d", port)
	}
	assert.True(t, openToAll(live(), 9249, ""), "Prometheus' port")

	app.Patch(harness.Patch{"service": harness.Patch{}})
	app.Await("the UI to be open", func() bool { return openToAll(live(), 8081, "ui") })

	denyAll := &networkingv1.NetworkPolicy{ObjectMeta: metav1.ObjectMeta{Name: "deny-all"}}
	_, err := policies.Create(t.Context(), denyAll, metav1.CreateOptions{})
	require.NoError(t, err)
	app.AwaitNames("networkpolicies", denyAll.Name)
	app.Kubectl("delete", "networkpolicy", denyAll.Name)
	app.AwaitNames("networkpolicies", harness.AppName)
	assert.Len(t, app.Ledger().Starts(), 1)
}
