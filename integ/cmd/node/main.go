//go:build linux

// Command node is a one-node Kubernetes cluster without Docker, or else a Docker engine for kind. Package cluster starts
// it as the first process of new namespaces, in a folder with its credentials, and with a listening socket as file 3.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"

	"golang.org/x/sys/unix"
)

const (
	nodeIP      = "10.200.0.1"
	podCIDR     = "10.201.0.0/16"
	serviceCIDR = "10.202.0.0/16"
)

var (
	apiOnly    = flag.Bool("api-only", false, "run etcd and the API server alone")
	pauseImage = flag.String("pause-image", "", "archive of the image that holds a pod's namespaces")
	dockerData = flag.String("docker-data", "", "run a Docker engine instead, which keeps its images in this folder")
	cgroup     = flag.String("docker-cgroup", "", "the cgroup for that engine's containers")
	apiServer  = flag.String("api-server", "127.0.0.1:6443", "where connections to file 3 go")
)

func main() {
	flag.Parse()
	log.Fatal(run(context.Background()))
}

func run(ctx context.Context) error {
	if os.Getpid() != 1 {
		return errors.New("this program rearranges mounts and needs namespaces of its own: use testcluster up")
	}
	state, err := os.Getwd()
	if err != nil {
		return err
	}
	if err := writeConfigs(state); err != nil {
		return err
	}
	if err := forwardToAPIServer(ctx, os.NewFile(3, "host socket"), *apiServer); err != nil {
		return err
	}
	if err := isolateNetwork(ctx); err != nil {
		return err
	}
	running := components{}
	if err := start(ctx, running, state); err != nil {
		return err
	}
	if err := os.WriteFile("ready", nil, 0o600); err != nil {
		return err
	}
	return reapOrphans(running)
}

func start(ctx context.Context, running components, state string) error {
	if *dockerData != "" {
		if err := isolateDocker(); err != nil {
			return err
		}
		return running.startDocker(ctx, state, *dockerData, *cgroup)
	}
	if err := running.startAPIServer(ctx); err != nil || *apiOnly {
		return err
	}
	if err := isolateKubelet(); err != nil {
		return err
	}
	return running.startNode(ctx, state, *pauseImage)
}

// reapOrphans does the duty of a first process until a component ends.
func reapOrphans(running components) error {
	for {
		pid, err := unix.Wait4(-1, nil, 0, nil)
		if err != nil && !errors.Is(err, unix.EINTR) {
			return err
		}
		if name, found := running[pid]; found {
			return fmt.Errorf("%s ended; see %[1]s.log", name)
		}
	}
}
