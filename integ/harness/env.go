// Package harness is what the integration tests and the demo use to drive the operator on a real cluster.
package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/remotecommand"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
	"github.com/flinkoperator/flinkoperator/pkg/client/clientset/versioned"
)

// The Flink versions that tests run on. Most use Flink1 or Flink2.
const (
	Flink114    = "1.14.6"
	FlinkTooOld = "1.17.2"
	Flink118    = "1.18.1"
	Flink119    = "1.19.3"
	Flink1      = "1.20.1"
	Flink21     = "2.1.0"
	Flink2      = "2.2.0"
	Flink23     = "2.3.0"
)

// FlinkVersions has one of each major version, for tests that run on both.
var FlinkVersions = []string{Flink1, Flink2}

// Env is a connection to a running cluster.
type Env struct {
	Config   *rest.Config
	Kube     kubernetes.Interface
	Flink    versioned.Interface
	Operator *Operator
	// Root is the repository's folder.
	Root string

	cluster *cluster.Cluster
	kubectl string
}

// Main is the body of a TestMain: it sets *env, runs the tests and returns the exit code.
// It reuses a running cluster, and removes one that it had to start.
func Main(m *testing.M, env **Env) int {
	return exitCode(runTests(m, env, (*Env).Install))
}

// MainWithoutOperator is Main for tests that talk to Flink themselves, through StartSession.
func MainWithoutOperator(m *testing.M, env **Env) int {
	return exitCode(runTests(m, env, (*Env).installWithoutOperator))
}

func exitCode(err error) int {
	if err != nil {
		log.Print(err)
		return 1
	}
	return 0
}

func runTests(m *testing.M, env **Env, install func(*Env, context.Context, ...string) error) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	target, err := cluster.FromEnvironment(ctx)
	if err != nil {
		return err
	}
	started, err := target.Up(ctx)
	if err != nil {
		return err
	}
	if started {
		defer func() { err = errors.Join(err, target.Down(context.WithoutCancel(ctx))) }()
	}
	if *env, err = Connect(ctx, target); err != nil {
		return err
	}
	if err := install(*env, ctx, Flink1); err != nil {
		return err
	}
	result := make(chan int, 1)
	go func() { result <- m.Run() }()
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case code := <-result:
		if code != 0 {
			return errors.New("tests failed")
		}
		return nil
	}
}

// Connect makes the clients for a running cluster.
func Connect(ctx context.Context, target *cluster.Cluster) (*Env, error) {
	config, err := clientcmd.BuildConfigFromFlags("", target.Kubeconfig())
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	env := &Env{Config: config, cluster: target}
	env.Operator = &Operator{env: env}
	if env.Kube, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	if env.Flink, err = versioned.NewForConfig(config); err != nil {
		return nil, err
	}
	if env.kubectl, err = target.Kubectl(ctx); err != nil {
		return nil, err
	}
	env.Root, err = host.RepositoryRoot(ctx)
	return env, err
}

// Install builds and loads the ledger images of at least one Flink version, and starts a fresh build of the operator.
func (e *Env) Install(ctx context.Context, flinkVersions ...string) error {
	if err := e.installWithoutOperator(ctx, flinkVersions...); err != nil {
		return err
	}
	return e.Operator.install(ctx)
}

// installWithoutOperator includes the CRD, since NewApp watches the resource.
func (e *Env) installWithoutOperator(ctx context.Context, flinkVersions ...string) error {
	for _, version := range flinkVersions {
		if err := e.loadLedger(ctx, version); err != nil {
			return err
		}
	}
	crd := filepath.Join(e.Root, "deploy", "crd.yaml")
	if _, err := e.Kubectl(ctx, "", "apply", "-f", crd); err != nil {
		return err
	}
	// kubectl wait would fail on a CRD that has no conditions yet.
	if err := Poll(ctx, "the CRD to be served", func() error {
		_, err := e.Flink.FlinkV1beta1().FlinkApplications(metav1.NamespaceDefault).List(ctx, metav1.ListOptions{})
		return err
	}); err != nil {
		return err
	}
	return e.startAgent(ctx, image.LedgerName(flinkVersions[0]))
}

// FlinkSource says where images for this cluster get Flink from.
func (e *Env) FlinkSource() image.FlinkSource { return e.cluster.FlinkSource() }

// Load puts an image on the cluster, unless the same build is there already.
func (e *Env) Load(ctx context.Context, archive image.Archive) error {
	return e.cluster.Load(ctx, archive)
}

func (e *Env) loadLedger(ctx context.Context, flinkVersion string) error {
	archive, err := image.Ledger(ctx, e.FlinkSource(), flinkVersion)
	if err != nil {
		return err
	}
	return e.Load(ctx, archive)
}

// LedgerImage puts the ledger image of a Flink version on the cluster, and returns its name.
func (e *Env) LedgerImage(t testing.TB, flinkVersion string) string {
	t.Helper()
	require.NoError(t, e.loadLedger(t.Context(), flinkVersion))
	return image.LedgerName(flinkVersion)
}

// Kubectl runs the real kubectl. Its error holds kubectl's complaint.
func (e *Env) Kubectl(ctx context.Context, stdin string, args ...string) (string, error) {
	own := []string{"--kubeconfig", e.cluster.Kubeconfig()}
	command := exec.CommandContext(ctx, e.kubectl, append(own, args...)...)
	command.Stdin = strings.NewReader(stdin)
	return host.Output(command)
}

// exec avoids kubectl, which is too heavy to poll with.
func (e *Env) exec(ctx context.Context, namespace, pod string, command ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request := e.Kube.CoreV1().RESTClient().Post().Namespace(namespace).Resource("pods").Name(pod).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Command: command, Stdout: true, Stderr: true}, scheme.ParameterCodec)
	executor, err := remotecommand.NewSPDYExecutor(e.Config, "POST", request.URL())
	if err != nil {
		return "", err
	}
	var stdout, stderr bytes.Buffer
	if err := executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &stdout, Stderr: &stderr}); err != nil {
		return "", fmt.Errorf("%q in %s: %w: %s", command, pod, err, &stderr)
	}
	return stdout.String(), nil
}
