package harness

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// PeerBinary is the path of Lyft's operator, with its crd.yaml beside it. It is empty if none is given.
func PeerBinary() string { return os.Getenv("PEER_OPERATOR") }

// PeerCRD is the path of that file.
func PeerCRD() string { return filepath.Join(filepath.Dir(PeerBinary()), "crd.yaml") }

// DeployAsLyft stops our operator, and leaves the application as Lyft's does once it has deployed each spec in turn.
// No operator runs afterwards. Without a PeerBinary, the named recording of just that is played instead.
func (a *App) DeployAsLyft(recording string, specs ...Patch) {
	a.t.Helper()
	file := filepath.Join(a.env.Root, "integ", "testdata", "lyft-"+recording+".yaml")
	if PeerBinary() == "" {
		a.SetOperatorAside()
		a.replay(file)
		return
	}
	defer a.HandToPeer(briskPeer)()
	for i, spec := range specs {
		a.Apply(spec)
		a.Await("Lyft's operator to report a checkpoint of the new job", func() bool {
			status := a.Get().Status
			jobs := JobsOf(&status)
			settled := status.Phase == v1beta1.PhaseRunning || status.Phase == v1beta1.PhaseDualRunning
			return settled && len(jobs) == i+1 && jobs[i].JobStatus.CompletedCheckpointCount > 0
		})
	}
	if *record {
		a.record(file)
	}
}

const briskPeer = "resyncPeriod: 2s"

// SetOperatorAside stops our operator until the test ends.
func (a *App) SetOperatorAside() {
	a.t.Cleanup(func() { assert.NoError(a.t, a.env.installOver(context.Background())) })
	mustRunAlone(a.t)
	require.NoError(a.t, a.env.Operator.Stop(a.t.Context()))
}

// HandToPeer puts Lyft's CRD and operator, with these keys under "operator", in place of ours until the test ends.
func (a *App) HandToPeer(settings string) (stop func()) {
	a.t.Helper()
	a.SetOperatorAside()
	a.Kubectl("apply", "-f", PeerCRD())
	return a.startOnHost(PeerBinary(), settings)
}

// SwapOperator installs our CRD and operator in place of Lyft's.
func (a *App) SwapOperator() {
	a.t.Helper()
	mustRunAlone(a.t)
	require.NoError(a.t, a.env.installOver(a.t.Context()))
}

func (e *Env) installOver(ctx context.Context) error {
	if _, err := e.Kubectl(ctx, "", "apply", "-k", filepath.Join(e.Root, "deploy")); err != nil {
		return err
	}
	return e.Operator.Start(ctx)
}

// StartPeer runs the PeerBinary on this machine, for the application's namespace alone.
func (a *App) StartPeer() (stop func()) { return a.startOnHost(PeerBinary(), briskPeer) }

func (a *App) startOnHost(binary, settings string) (stop func()) {
	a.t.Helper()
	// This stands in for kubectl proxy, through which it reaches Flink.
	proxy := a.env.Proxy(a.t, func(*http.Request) {})

	config := filepath.Join(a.t.TempDir(), "config.yaml")
	require.NoError(a.t, os.WriteFile(config, fmt.Appendf(nil,
		"operator: {limitNamespace: %s, useKubectlProxy: true, proxyPort: %d, %s}\n",
		a.Namespace, proxy.Listener.Addr().(*net.TCPAddr).Port, settings), 0o600))

	ctx, kill := context.WithCancel(a.t.Context())
	var logs bytes.Buffer
	command := exec.CommandContext(ctx, binary, "--config", config)
	command.Env = append(os.Environ(), "KUBECONFIG="+a.env.cluster.Kubeconfig())
	command.Stdout, command.Stderr = &logs, &logs
	stop = sync.OnceFunc(func() {
		kill()
		_ = command.Wait()
	})
	a.t.Cleanup(func() {
		stop()
		if a.t.Failed() {
			a.t.Logf("%s ended with:\n%s", binary, logs.Bytes()[max(logs.Len()-4000, 0):])
		}
	})
	require.NoError(a.t, command.Start())
	return stop
}

// JobsOf returns the jobs that a status reports in Lyft's fields, the older BlueGreen version first.
func JobsOf(status *v1beta1.FlinkApplicationStatus) (jobs []v1beta1.FlinkApplicationVersionStatus) {
	for _, version := range status.VersionStatuses {
		if version.VersionHash != "" {
			jobs = append(jobs, version)
		}
	}
	if len(status.VersionStatuses) == 0 && status.DeployHash != "" {
		jobs = append(jobs, v1beta1.FlinkApplicationVersionStatus{VersionHash: status.DeployHash, JobStatus: status.JobStatus})
	}
	return jobs
}
