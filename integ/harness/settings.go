package harness

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// Configure restarts the operator with another configuration file, until the test ends.
func (o *Operator) Configure(t testing.TB, config string) {
	t.Helper()
	mustRunAlone(t)
	original, err := o.Config(t.Context())
	require.NoError(t, err)
	restartWith := func(ctx context.Context, text string) error {
		return errors.Join(o.SetConfig(ctx, text), o.Stop(ctx), o.Start(ctx))
	}
	t.Cleanup(func() { assert.NoError(t, restartWith(context.Background(), original)) })
	require.NoError(t, restartWith(t.Context(), config))
}

// RunOnHost replaces the operator's pod by a process on this machine, until the test ends.
func (o *Operator) RunOnHost(t *testing.T, config string) {
	t.Helper()
	t.Cleanup(func() { assert.NoError(t, o.Start(context.Background())) })
	require.NoError(t, o.Stop(t.Context()))
	o.RunBeside(t, config)
}

// RunBeside runs a second operator as a process on this machine, until the test ends.
func (o *Operator) RunBeside(t *testing.T, config string, flags ...string) (log func() string) {
	t.Helper()
	mustRunAlone(t)
	dir := t.TempDir()
	binary, configFile := filepath.Join(dir, "flinkoperator"), filepath.Join(dir, "config.yaml")
	_, err := host.Run(t.Context(), "go", "build", "-C", o.env.Root, "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./cmd/flinkoperator")
	require.NoError(t, errors.Join(err, os.WriteFile(configFile, []byte(config), 0o600)))
	return o.env.background(t, "Watching FlinkApplications", binary, append(flags, "--config", configFile, "--operator.profilerPort", strconv.Itoa(freePort(t)))...)
}

// KubectlProxy runs kubectl proxy until the test ends. Its log names each request.
func (e *Env) KubectlProxy(t *testing.T) (port int, log func() string) {
	t.Helper()
	port = freePort(t)
	return port, e.background(t, "Starting to serve", e.kubectl, "proxy", "--port", strconv.Itoa(port), "-v=3")
}

// Proxy passes plain HTTP on to the API server, as its administrator, until the test ends.
func (e *Env) Proxy(t testing.TB, see func(*http.Request)) *httptest.Server {
	t.Helper()
	server, err := url.Parse(e.Config.Host)
	require.NoError(t, err)
	forward := &httputil.ReverseProxy{ErrorLog: log.New(io.Discard, "", 0), Rewrite: func(request *httputil.ProxyRequest) {
		see(request.In)
		request.SetURL(server)
	}}
	forward.Transport, err = rest.TransportFor(e.Config)
	require.NoError(t, err)
	proxy := httptest.NewServer(forward)
	t.Cleanup(proxy.Close)
	return proxy
}

// background runs a client of the cluster until the test ends, and returns once it has printed the text.
func (e *Env) background(t testing.TB, ready, program string, args ...string) (log func() string) {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	log = func() string {
		text, err := os.ReadFile(file.Name())
		return textOrError(string(text), err)
	}
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), "KUBECONFIG="+e.cluster.Kubeconfig())
	command.Stdout, command.Stderr = file, file
	require.NoError(t, errors.Join(command.Start(), file.Close()))
	t.Cleanup(func() {
		// The end of the test's context has killed it.
		_ = command.Wait()
		if t.Failed() {
			t.Logf("%s printed:\n%s", program, log())
		}
	})
	require.NoError(t, Poll(t.Context(), program, func() error {
		if !strings.Contains(log(), ready) {
			return fmt.Errorf("it has not printed %q", ready)
		}
		return nil
	}))
	return log
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, listener.Close())
	return listener.Addr().(*net.TCPAddr).Port
}
