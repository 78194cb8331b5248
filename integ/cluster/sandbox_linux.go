package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// sandbox is integ/cmd/node, run as the first process of namespaces of its own.
type sandbox struct{ state stateDir }

func listenOnLoopback() (*net.TCPListener, error) {
	return net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
}

// boot returns once the sandbox is ready. A socket stays in the network namespace that made it,
// so through the listener the API server can answer on the host's loopback.
func (s sandbox) boot(ctx context.Context, listener *net.TCPListener, programs string, args ...string) error {
	if err := host.BuildStatic(ctx, "./integ/cmd/node", s.state.path("node")); err != nil {
		return err
	}
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer func() { _ = socket.Close() }()
	logFile, err := os.Create(s.state.path("node.log"))
	if err != nil {
		return err
	}
	defer func() { _ = logFile.Close() }()

	node := exec.CommandContext(context.WithoutCancel(ctx), s.state.path("node"), args...)
	node.Dir, node.Stdout, node.Stderr, node.ExtraFiles = string(s.state), logFile, logFile, []*os.File{socket}
	node.Env = []string{"PATH=" + programs + ":/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + node.Dir, "KUBECONFIG=" + s.state.path(nodeKubeconfig)}
	node.SysProcAttr = &syscall.SysProcAttr{
		Setsid:     true,
		Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP,
	}
	if err := node.Start(); err != nil {
		return fmt.Errorf("creating namespaces (in a container this needs --privileged): %w", err)
	}
	go func() { _ = node.Wait() }()
	if err := os.WriteFile(s.state.path("pid"), []byte(strconv.Itoa(node.Process.Pid)), 0o600); err != nil {
		return errors.Join(err, node.Process.Kill())
	}
	return wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		if !s.running(ctx) {
			complaint, _ := os.ReadFile(logFile.Name())
			return false, fmt.Errorf("the node stopped; its logs are in %s: %s", s.state, complaint)
		}
		return host.Exists(s.state.path("ready")), nil
	})
}

// pid checks the binary, since the recorded number may have gone to another process.
func (s sandbox) pid() (pid int, alive bool) {
	recorded, _ := os.ReadFile(s.state.path("pid"))
	pid, err := strconv.Atoi(string(recorded))
	if err != nil {
		return 0, false
	}
	binary, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return pid, binary == s.state.path("node")
}

func (s sandbox) running(context.Context) bool {
	_, alive := s.pid()
	return alive
}

// kill ends all that runs in the sandbox, and removes the cgroups that were recorded for it.
func (s sandbox) kill() error {
	if pid, alive := s.pid(); alive {
		if err := killAndWait(pid); err != nil {
			return fmt.Errorf("stopping the node: %w", err)
		}
	}
	return removeCgroups(s.state)
}

// killAndWait ends the first process of a PID namespace, which outlasts all others in it.
func killAndWait(pid int) error {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(process) }()
	if err := unix.PidfdSendSignal(process, unix.SIGKILL, nil, 0); err != nil {
		return err
	}
	for {
		if _, err := unix.Poll([]unix.PollFd{{Fd: int32(process), Events: unix.POLLIN}}, -1); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}
