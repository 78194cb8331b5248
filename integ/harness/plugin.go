package harness

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// Plugin runs a fresh build of kubectl flink. Its methods fail the test on error.
type Plugin struct {
	t      testing.TB
	env    *Env
	binary string
	flags  []string
}

// Result is how a command has ended.
type Result struct {
	Out, Err string
	Code     int
}

// Plugin builds it.
func (e *Env) Plugin(t testing.TB) Plugin {
	t.Helper()
	cache, err := host.CacheDir()
	require.NoError(t, err)
	// A lasting path lets go build skip the link step when nothing changed.
	binary := filepath.Join(cache, "plugin", "kubectl-flink")
	defer host.Lock(binary)()
	_, err = host.Run(t.Context(), "go", "build", "-C", e.Root, "-buildvcs=false", "-ldflags=-s -w", "-o", binary, "./cmd/kubectl-flink")
	require.NoError(t, err)
	return Plugin{t: t, env: e, binary: binary}
}

// Plugin is for the application's namespace.
func (a *App) Plugin() Plugin { return a.env.Plugin(a.t).With("--namespace", a.Namespace) }

// With adds flags to every command.
func (p Plugin) With(flags ...string) Plugin {
	p.flags = slices.Concat(p.flags, flags)
	return p
}

// Command has not been started.
func (p Plugin) Command(args ...string) *exec.Cmd {
	command := exec.CommandContext(p.t.Context(), p.binary, slices.Concat(args, p.flags)...)
	command.Env = append(os.Environ(), "KUBECONFIG="+p.env.cluster.Kubeconfig(), "TERM=xterm", "NO_COLOR=")
	return command
}

// Run gives a command its standard input.
func (p Plugin) Run(stdin string, args ...string) Result {
	p.t.Helper()
	var out, errOut bytes.Buffer
	command := p.Command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &out, &errOut
	require.NoError(p.t, command.Start())
	// The exit code tells of any error.
	_ = command.Wait()
	return Result{out.String(), errOut.String(), command.ProcessState.ExitCode()}
}

// Succeeds returns a command's standard output.
func (p Plugin) Succeeds(args ...string) string {
	p.t.Helper()
	result := p.Run("", args...)
	require.Zero(p.t, result.Code, "%v: %+v", args, result)
	return result.Out
}

// Start runs a command until the test ends, and returns once it has printed the text.
func (p Plugin) Start(ready string, args ...string) (log func() string) {
	p.t.Helper()
	return p.env.background(p.t, ready, p.binary, slices.Concat(args, p.flags)...)
}

// ThroughKubectl runs kubectl with the plugin on its path, under both of its names.
func (p Plugin) ThroughKubectl(args ...string) string {
	p.t.Helper()
	dir := p.t.TempDir()
	for _, name := range []string{"kubectl-flink", "kubectl_complete-flink"} {
		require.NoError(p.t, os.Symlink(p.binary, filepath.Join(dir, name)))
	}
	command := exec.CommandContext(p.t.Context(), p.env.kubectl, args...)
	command.Env = slices.Concat(p.Command().Env, []string{"PATH=" + dir})
	output, err := host.Output(command)
	require.NoError(p.t, err)
	return output
}
