//go:build bench

// Package bench measures the operator as its own process: downtime on real Flink, and fleets on a real API server with stand-ins for the kubelet and Flink.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

const (
	namespace          = "fleet"
	unrelatedNamespace = "unrelated"
)

// startCluster returns a new cluster, which lasts until the benchmark ends.
func startCluster(b *testing.B, provider string) (*cluster.Cluster, *harness.Env) {
	ctx := b.Context()
	target, err := cluster.Named(provider)
	require.NoError(b, err)
	started, err := target.Up(ctx)
	require.NoError(b, err)
	require.True(b, started, "a benchmark needs a cluster of its own: run INTEG_CLUSTER=%s go run ./integ/cmd/testcluster down", provider)
	b.Cleanup(func() { require.NoError(b, target.Down(context.WithoutCancel(ctx))) })

	// The server would advise on the finalizer's name once for each application.
	rest.SetDefaultWarningHandler(rest.NoWarnings{})
	env, err := harness.Connect(ctx, target)
	require.NoError(b, err)
	return target, env
}

func kubectl(b *testing.B, env *harness.Env, args ...string) {
	_, err := env.Kubectl(b.Context(), "", args...)
	require.NoError(b, err)
}

// startAPIServer returns an empty cluster with a subject's CRD. It runs no controller and no pod.
func startAPIServer(b *testing.B, subject subject) *harness.Env {
	_, env := startCluster(b, "api")
	if subject.isPeer && subject != apache {
		kubectl(b, env, "apply", "-f", harness.PeerCRD())
	} else {
		kubectl(b, env, "apply", "-k", filepath.Join(env.Root, "deploy"))
	}
	for _, name := range []string{namespace, unrelatedNamespace} {
		kubectl(b, env, "create", "namespace", name)
		kubectl(b, env, "create", "serviceaccount", "default", "--namespace", name)
	}
	require.NoError(b, harness.Poll(b.Context(), "the CRD to be served", func() error {
		_, err := env.Flink.FlinkV1beta1().FlinkApplications(namespace).List(b.Context(), metav1.ListOptions{})
		return err
	}))
	return env
}

// createUnrelatedObjects creates that many Deployments, Services and pods of other programs.
func createUnrelatedObjects(b *testing.B, env *harness.Env, count int) {
	each(b, count, func(ctx context.Context, i int) error {
		name := fmt.Sprint("web-", i)
		meta := metav1.ObjectMeta{Name: name, Labels: map[string]string{"app": name}}
		spec := corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web:1"}}}
		_, deploymentErr := env.Kube.AppsV1().Deployments(unrelatedNamespace).Create(ctx, &appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: meta.Labels}, Template: corev1.PodTemplateSpec{ObjectMeta: meta, Spec: spec},
		}}, metav1.CreateOptions{})
		_, serviceErr := env.Kube.CoreV1().Services(unrelatedNamespace).Create(ctx, &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
			ClusterIP: corev1.ClusterIPNone, Selector: meta.Labels,
		}}, metav1.CreateOptions{})
		_, podErr := env.Kube.CoreV1().Pods(unrelatedNamespace).Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: spec}, metav1.CreateOptions{})
		return errors.Join(deploymentErr, serviceErr, podErr)
	})
}

// serverCPU does not use the API server's own metric, which reads another process's /proc in this cluster.
func serverCPU(b *testing.B) time.Duration {
	pid, err := host.Run(b.Context(), "pgrep", "--newest", "--exact", "kube-apiserver")
	require.NoError(b, err)
	stat, err := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/stat")
	require.NoError(b, err)
	return cpuTimeIn(b, string(stat))
}

var servedWrites = regexp.MustCompile(`(?m)^apiserver_request_total\{(.*verb="(?:POST|PUT|PATCH|APPLY|DELETE|DELETECOLLECTION)").*\} (\S+)$`)

// writesSoFar is the API server's own count.
func writesSoFar(b *testing.B, env *harness.Env) (total float64) {
	for _, count := range writesByKind(b, env) {
		total += count
	}
	return total
}

// writesByKind counts them by their labels. It leaves out leases and the reviews of permissions.
func writesByKind(b *testing.B, env *harness.Env) map[string]float64 {
	page, err := env.Kube.CoreV1().RESTClient().Get().AbsPath("/metrics").DoRaw(b.Context())
	require.NoError(b, err)
	counts := map[string]float64{}
	for _, match := range servedWrites.FindAllStringSubmatch(string(page), -1) {
		if !strings.Contains(match[1], `"leases"`) && !strings.Contains(match[1], `"selfsubjectaccessreviews"`) {
			counts[match[1]] += number(b, match[2])
		}
	}
	require.NotEmpty(b, counts, "the API server counts no writes")
	return counts
}
