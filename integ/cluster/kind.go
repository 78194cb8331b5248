package cluster

import (
	"context"
	"os"
	"os/exec"
	"time"

	kindcluster "sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"
	kindcmd "sigs.k8s.io/kind/pkg/cmd"

	"github.com/flinkoperator/flinkoperator/integ/image"
)

const kindName = "flinkoperator"

// kind is one node in a Docker container.
type kind struct {
	state    stateDir
	clusters *kindcluster.Provider
}

func newKind(state stateDir) kind {
	return kind{state, kindcluster.NewProvider(kindcluster.ProviderWithDocker(), kindcluster.ProviderWithLogger(kindcmd.NewLogger()))}
}

func (k kind) start(context.Context) error {
	return k.clusters.Create(kindName,
		kindcluster.CreateWithKubeconfigPath(k.state.kubeconfig()),
		kindcluster.CreateWithWaitForReady(5*time.Minute))
}

func (k kind) running(context.Context) bool {
	// This reads a file in the node's container, so it fails for a stopped one too.
	_, err := k.clusters.KubeConfig(kindName, false)
	return err == nil
}

func (k kind) load(_ context.Context, archive string) error {
	nodes, err := k.clusters.ListInternalNodes(kindName)
	if err != nil {
		return err
	}
	node, err := nodeutils.BootstrapControlPlaneNode(nodes)
	if err != nil {
		return err
	}
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return nodeutils.LoadImageArchive(node, file)
}

func (k kind) stop(context.Context) error { return k.clusters.Delete(kindName, k.state.kubeconfig()) }

func (kind) kubectl(context.Context) (string, error) { return exec.LookPath("kubectl") }

func (kind) flinkSource() image.FlinkSource { return image.OfficialFlink }
