package cluster

import (
	"context"
	"errors"
	"os"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// existing is the one-node cluster of the user's current context, used through a copy of that context.
type existing struct {
	portableTools
	state stateDir
}

func (e existing) start(context.Context) error {
	config, err := clientcmd.NewDefaultClientConfigLoadingRules().Load()
	if err != nil {
		return err
	}
	if err := clientcmdapi.MinifyConfig(config); err != nil {
		return err
	}
	if err := clientcmdapi.FlattenConfig(config); err != nil {
		return err
	}
	return clientcmd.WriteToFile(*config, e.state.kubeconfig())
}

func (existing) running(context.Context) bool { return true }

func (existing) load(ctx context.Context, archive string) error {
	command := strings.Fields(os.Getenv("INTEG_LOAD_IMAGE"))
	if len(command) == 0 {
		return errors.New(`set INTEG_LOAD_IMAGE to a command that puts an image archive on the node, such as "minikube image load"`)
	}
	_, err := host.Run(ctx, command[0], append(command[1:], archive)...)
	return err
}

func (existing) stop(context.Context) error { return nil }
