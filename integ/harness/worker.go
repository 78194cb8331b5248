package harness

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
)

// Worker returns the second node once it takes pods. Whatever a test does to it is undone when the test ends.
// Call it after NewApp, so that the node is back before the application is removed.
func (e *Env) Worker(t *testing.T) cluster.Worker {
	t.Helper()
	worker, err := e.cluster.Worker()
	require.NoError(t, err)
	require.NoError(t, Poll(t.Context(), "the worker to take pods", func() error {
		node, err := e.Kube.CoreV1().Nodes().Get(t.Context(), worker.Name, metav1.GetOptions{})
		if err == nil && len(node.Spec.Taints) != 1 {
			return fmt.Errorf("its taints are %v", node.Spec.Taints)
		}
		return err
	}))
	t.Cleanup(func() {
		assert.NoError(t, errors.Join(worker.PowerOn(context.Background()), worker.Reconnect(context.Background())))
	})
	return worker
}

// PreferWorker is a role's configuration whose pods run on the worker while it answers, and are evicted as soon as it does not.
func PreferWorker() Patch {
	tolerations := []Patch{
		{"key": cluster.WorkerTaint, "operator": "Exists"},
		{"key": corev1.TaintNodeUnreachable, "operator": "Exists", "effect": corev1.TaintEffectNoExecute, "tolerationSeconds": 1},
	}
	notControlPlane := Patch{"matchExpressions": []Patch{{"key": "node-role.kubernetes.io/control-plane", "operator": "DoesNotExist"}}}
	affinity := Patch{"nodeAffinity": Patch{"preferredDuringSchedulingIgnoredDuringExecution": []Patch{{"weight": 100, "preference": notControlPlane}}}}
	return Patch{"podTemplate": Patch{"spec": Patch{"tolerations": tolerations, "affinity": affinity}}}
}
