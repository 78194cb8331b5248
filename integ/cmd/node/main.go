//go:build linux

// Command node is a one-node Kubernetes cluster without Docker. Package cluster starts it as the first
// process of new namespaces, in a folder with its credentials, and with a listening socket as file 3.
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

func main() {
	apiOnly := flag.Bool("api-only", false, "run etcd and the API server alone")
	pauseImage := flag.String("pause-image", "", "archive of the image that holds a pod's namespaces")
	flag.Parse()
	log.Fatal(run(context.Background(), *apiOnly, *pauseImage))
}

func run(ctx context.Context, apiOnly bool, pauseImage string) error {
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
	if err := forwardToAPIServer(ctx, os.NewFile(3, "host socket")); err != nil {
		return err
	}
	if err := isolateNetwork(ctx); err != nil {
		return err
	}
	running := components{}
	if err := running.startAPIServer(ctx); err != nil {
		return err
	}
	if !apiOnly {
		if err := isolateKubelet(); err != nil {
			return err
		}
		if err := running.startNode(ctx, state, pauseImage); err != nil {
			return err
		}
	}
	if err := os.WriteFile("ready", nil, 0o600); err != nil {
		return err
	}
	return reapOrphans(running)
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
