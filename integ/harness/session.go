package harness

import (
	"context"
	"errors"
	"fmt"
	"log"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kuberest "k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/rest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// MainWithoutOperator is Main for tests that talk to Flink themselves, through StartSession.
func MainWithoutOperator(m *testing.M, env **Env) int {
	ctx := context.Background()
	target, err := cluster.FromEnvironment(ctx)
	if err != nil {
		log.Print(err)
		return 1
	}
	started, err := target.Up(ctx)
	if err == nil {
		*env, err = connectWithoutOperator(ctx, target)
	}
	if err == nil && m.Run() != 0 {
		err = errors.New("tests failed")
	}
	if started {
		err = errors.Join(err, target.Down(ctx))
	}
	if err != nil {
		log.Print(err)
		return 1
	}
	return 0
}

func connectWithoutOperator(ctx context.Context, target *cluster.Cluster) (*Env, error) {
	env, err := Connect(ctx, target)
	if err != nil {
		return nil, err
	}
	for _, version := range FlinkVersions {
		archive, err := image.Ledger(ctx, target.FlinkSource(), version)
		if err != nil {
			return nil, err
		}
		if err := target.Load(ctx, archive); err != nil {
			return nil, err
		}
	}
	// NewApp watches the resource.
	crd := filepath.Join(env.Root, "deploy", "crd.yaml")
	if _, err := env.Kubectl(ctx, "", "apply", "-f", crd); err != nil {
		return nil, err
	}
	if _, err := env.Kubectl(ctx, "", "wait", "--for=condition=Established", "-f", crd); err != nil {
		return nil, err
	}
	return env, env.startAgent(ctx, image.LedgerName(Flink1))
}

// StartSession starts the Flink cluster that the operator would start for Manifest(spec), with no resource and no job.
// It returns a client of the JobManager once a TaskManager has joined.
func (a *App) StartSession(spec Patch) flink.API {
	a.t.Helper()
	ctx := a.t.Context()
	var app v1beta1.FlinkApplication
	require.NoError(a.t, yaml.Unmarshal([]byte(a.Manifest(spec)), &app))
	app.Namespace = a.Namespace
	session := workload.NewCluster(workload.Owner{App: &app}, "session", &app.Spec, workload.Options{})

	service := session.Service()
	disown(&service.ObjectMeta)
	_, err := a.env.Kube.CoreV1().Services(a.Namespace).Create(ctx, service, metav1.CreateOptions{})
	require.NoError(a.t, err)
	for _, role := range []workload.Role{workload.JobManager, workload.TaskManager} {
		deployment := session.Deployment(role)
		disown(&deployment.ObjectMeta)
		_, err := a.env.Kube.AppsV1().Deployments(a.Namespace).Create(ctx, deployment, metav1.CreateOptions{})
		require.NoError(a.t, err)
	}

	transport, err := kuberest.TransportFor(a.env.Config)
	require.NoError(a.t, err)
	proxy := fmt.Sprintf("%s/api/v1/namespaces/%s/services/%s:%s/proxy", a.env.Config.Host, a.Namespace, service.Name, workload.RESTPortName)
	client := rest.New(transport, func() string { return proxy })
	require.NoError(a.t, Poll(ctx, "a TaskManager", func() error {
		overview, err := client.Overview(ctx)
		if err == nil && overview.Slots == 0 {
			return errors.New("none has joined")
		}
		return err
	}))
	return client
}

// KillProcess ends a pod's container with SIGKILL. The kubelet restarts it.
func (a *App) KillProcess(pod corev1.Pod) {
	a.t.Helper()
	a.Shell("kill -KILL "+containerProcess, containerID(&pod))
}

// disown spares an object from the garbage collector, and hides it from an operator that an earlier run installed.
func disown(meta *metav1.ObjectMeta) { meta.OwnerReferences, meta.Labels = nil, nil }
