package cluster

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/kind/pkg/apis/config/v1alpha4"
	kindcluster "sigs.k8s.io/kind/pkg/cluster"
	"sigs.k8s.io/kind/pkg/cluster/nodeutils"
	kindcmd "sigs.k8s.io/kind/pkg/cmd"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// officialNode is the image of Kubernetes 1.34 that was released with the kind in go.mod. They must change together.
const officialNode = "kindest/node:v1.34.11@sha256:44e222ee2132dab25ff87301682f89eb82c7880ea3a1bf543bfe9708fd08d67d"

var kubeadmPatches = []string{
	// With one control plane, an election can only end a component that a busy machine has delayed.
	`{kind: ClusterConfiguration,
		apiServer: {extraArgs: {enable-admission-plugins: "NodeRestriction,OwnerReferencesPermissionEnforcement"}},
		controllerManager: {extraArgs: {leader-elect: "false", node-monitor-grace-period: 30s}},
		scheduler: {extraArgs: {leader-elect: "false"}}}`,
	// An edited ConfigMap reaches its pods within this time; the default is a minute.
	`{kind: KubeletConfiguration, syncFrequency: 10s}`,
}

// kind is a node, or two, in containers of the user's Docker engine.
type kind struct {
	portableTools
	state     stateDir
	name      string
	hasWorker bool
	clusters  *kindcluster.Provider
}

func newKind(state stateDir, name string) kind {
	clusters := kindcluster.NewProvider(kindcluster.ProviderWithDocker(), kindcluster.ProviderWithLogger(kindcmd.NewLogger()))
	return kind{state: state, name: kindName(name), hasWorker: name == TwoNodes, clusters: clusters}
}

func kindName(name string) string { return strings.TrimSuffix("flinkoperator-"+name, "-kind") }

func (k kind) start(ctx context.Context) error { return k.create(ctx, officialNode, 0) }

// create takes any free port for an apiPort of 0.
func (k kind) create(ctx context.Context, nodeImage string, apiPort int) error {
	config := &v1alpha4.Cluster{
		Networking:           v1alpha4.Networking{APIServerPort: int32(apiPort)},
		Nodes:                []v1alpha4.Node{{Role: v1alpha4.ControlPlaneRole}},
		KubeadmConfigPatches: kubeadmPatches,
	}
	if k.hasWorker {
		var err error
		if config.Nodes, err = k.nodesThatShareData(ctx); err != nil {
			return err
		}
	}
	return k.clusters.Create(k.name,
		kindcluster.CreateWithV1Alpha4Config(config),
		kindcluster.CreateWithNodeImage(nodeImage),
		kindcluster.CreateWithKubeconfigPath(k.state.kubeconfig()),
		kindcluster.CreateWithWaitForReady(5*time.Minute))
}

// nodesThatShareData uses a volume, since Docker Desktop does not share /var/tmp, and only root could remove what pods write there.
func (k kind) nodesThatShareData(ctx context.Context) ([]v1alpha4.Node, error) {
	if _, err := host.Run(ctx, "docker", "volume", "create", k.name); err != nil {
		return nil, err
	}
	folder, err := host.Run(ctx, "docker", "volume", "inspect", "--format={{.Mountpoint}}", k.name)
	data := []v1alpha4.Mount{{HostPath: strings.TrimSpace(folder), ContainerPath: DataPath}}
	return []v1alpha4.Node{
		{Role: v1alpha4.ControlPlaneRole, ExtraMounts: data, KubeadmConfigPatches: []string{`{kind: InitConfiguration, nodeRegistration: {taints: []}}`}},
		{Role: v1alpha4.WorkerRole, ExtraMounts: data, KubeadmConfigPatches: []string{
			fmt.Sprintf(`{kind: JoinConfiguration, nodeRegistration: {kubeletExtraArgs: {register-with-taints: "%s:NoSchedule"}}}`, WorkerTaint),
		}},
	}, err
}

func (k kind) running(context.Context) bool {
	// This reads a file in the node's container, so it fails for a stopped one too.
	_, err := k.clusters.KubeConfig(k.name, false)
	return err == nil
}

func (k kind) load(_ context.Context, archive string) error {
	nodes, err := k.clusters.ListInternalNodes(k.name)
	if err != nil {
		return err
	}
	var loads errgroup.Group
	for _, node := range nodes {
		loads.Go(func() error {
			file, err := os.Open(archive)
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			return nodeutils.LoadImageArchive(node, file)
		})
	}
	return loads.Wait()
}

func (k kind) stop(ctx context.Context) error {
	if err := k.clusters.Delete(k.name, k.state.kubeconfig()); err != nil || !k.hasWorker {
		return err
	}
	_, err := host.Run(ctx, "docker", "volume", "rm", "--force", k.name)
	return err
}

func (kind) buildDockerfile(ctx context.Context) (image.Archive, error) {
	return image.OperatorFromDockerfile(ctx)
}
