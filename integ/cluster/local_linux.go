package cluster

import (
	"context"
	"errors"
	"os"
	"strconv"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// local is Kubernetes' programs, run directly in a sandbox.
type local struct {
	sandbox
	packagedTools
	apiOnly bool
}

func newLocal(state stateDir, apiOnly bool) (provider, error) {
	if os.Geteuid() != 0 {
		return nil, errors.New("no cluster can be had: the local one needs root, and kind needs a Docker engine that answers")
	}
	return local{sandbox: sandbox{state}, apiOnly: apiOnly}, nil
}

func (l local) start(ctx context.Context) error {
	if err := host.InstallDebianPackages(ctx, "iproute2"); err != nil {
		return err
	}
	if l.apiOnly {
		return l.boot(ctx, "--api-only")
	}
	if err := recordCgroups(l.state, "flinkoperator"); err != nil {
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
	listener, err := listenOnLoopback()
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if err := writeCredentials(l.state, listener.Addr().String()); err != nil {
		return err
	}
	return l.sandbox.boot(ctx, listener, tools, args...)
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
	if err := l.kill(); err != nil || l.apiOnly {
		return err
	}
	return os.RemoveAll(DataPath)
}
