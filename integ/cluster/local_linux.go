package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

const kubernetesVersion = "1.34.3"

// local is integ/cmd/node, run as the first process of namespaces of its own.
type local struct {
	state   stateDir
	apiOnly bool
}

func newLocal(state stateDir, apiOnly bool) (provider, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("no cluster can be had: the local one needs root, and kind needs a Docker engine that answers")
	}
	return local{state, apiOnly}, nil
}

func (l local) start(ctx context.Context) error {
	if err := host.InstallDebianPackages(ctx, "iproute2"); err != nil {
		return err
	}
	if l.apiOnly {
		return l.boot(ctx, "--api-only")
	}
	if err := recordPodCgroups(l.state); err != nil {
		return err
	}
	if err := host.InstallDebianPackages(ctx, "containerd", "runc", "containernetworking-plugins", "iptables", "conntrack", "busybox-static"); err != nil {
		return err
	}
	pause, err := image.Pause()
	if err != nil {
		return err
	}
	return l.boot(ctx, "--pause-image", pause.Path)
}

func (l local) boot(ctx context.Context, args ...string) error {
	tools, err := kubernetesTools(ctx)
	if err != nil {
		return err
	}
	if err := host.BuildStatic(ctx, "./integ/cmd/node", l.state.path("node")); err != nil {
		return err
	}
	// A socket stays in the network namespace that made it, so the node can answer on the host's loopback.
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	socket, err := listener.File()
	if err != nil {
		return err
	}
	defer func() { _ = socket.Close() }()
	if err := writeCredentials(l.state, listener.Addr().String()); err != nil {
		return err
	}
	logFile, err := os.Create(l.state.path("node.log"))
	if err != nil {
		return err
	}
	defer func() { _ = logFile.Close() }()

	node := exec.CommandContext(context.WithoutCancel(ctx), l.state.path("node"), args...)
	node.Dir, node.Stdout, node.Stderr, node.ExtraFiles = string(l.state), logFile, logFile, []*os.File{socket}
	node.Env = []string{"PATH=" + tools + ":/usr/sbin:/usr/bin:/sbin:/bin", "HOME=" + node.Dir, "KUBECONFIG=" + l.state.path(nodeKubeconfig)}
	node.SysProcAttr = &syscall.SysProcAttr{
		Setsid:     true,
		Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP,
	}
	if err := node.Start(); err != nil {
		return fmt.Errorf("creating namespaces (in a container this needs --privileged): %w", err)
	}
	go func() { _ = node.Wait() }()
	if err := os.WriteFile(l.state.path("pid"), []byte(strconv.Itoa(node.Process.Pid)), 0o600); err != nil {
		return errors.Join(err, node.Process.Kill())
	}
	return wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		if !l.running(ctx) {
			complaint, _ := os.ReadFile(logFile.Name())
			return false, fmt.Errorf("the node stopped; its logs are in %s: %s", l.state, complaint)
		}
		return host.Exists(l.state.path("ready")), nil
	})
}

// pid checks the binary, since the recorded number may have gone to another process.
func (l local) pid() (pid int, alive bool) {
	recorded, _ := os.ReadFile(l.state.path("pid"))
	pid, err := strconv.Atoi(string(recorded))
	if err != nil {
		return 0, false
	}
	binary, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid))
	return pid, binary == l.state.path("node")
}

func (l local) running(context.Context) bool {
	_, alive := l.pid()
	return alive
}

func (l local) load(ctx context.Context, archive string) error {
	pid, alive := l.pid()
	if !alive || l.apiOnly {
		return errors.New("no node is running")
	}
	_, err := host.Run(ctx, "nsenter", "--target", strconv.Itoa(pid), "--mount", "ctr", "--namespace", "k8s.io", "images", "import", archive)
	return err
}

func (l local) stop(context.Context) error {
	if pid, alive := l.pid(); alive {
		if err := killAndWait(pid); err != nil {
			return fmt.Errorf("stopping the node: %w", err)
		}
	}
	if l.apiOnly {
		return nil
	}
	return errors.Join(removePodCgroups(l.state), os.RemoveAll(DataPath))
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

func (local) kubectl(ctx context.Context) (string, error) {
	tools, err := kubernetesTools(ctx)
	return filepath.Join(tools, "kubectl"), err
}

func (local) flinkSource() image.FlinkSource { return image.AssembledFlink }

func kubernetesTools(ctx context.Context) (string, error) {
	prefix, err := host.CondaEnvironment(ctx, "kubernetes-"+kubernetesVersion,
		"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd", "coredns")
	return filepath.Join(prefix, "bin"), err
}
