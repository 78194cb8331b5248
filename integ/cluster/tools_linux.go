package cluster

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

var kubernetesVersion = cmp.Or(os.Getenv("INTEG_KUBERNETES"), "1.34.3")

// packagedTools are for the clusters in a sandbox, which need root, Debian and micromamba anyway. They save minutes of compiling.
type packagedTools struct{}

func (packagedTools) kubectl(ctx context.Context) (string, error) {
	tools, err := kubernetesTools(ctx)
	return filepath.Join(tools, "kubectl"), err
}

func (packagedTools) prometheus(ctx context.Context) (string, error) {
	return "/usr/bin", host.InstallDebianPackages(ctx, "prometheus")
}

func (packagedTools) flinkSource() image.FlinkSource { return image.AssembledFlink }

func kubernetesTools(ctx context.Context) (string, error) {
	prefix, err := host.CondaEnvironment(ctx, "kubernetes-"+kubernetesVersion,
		"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd", "coredns")
	return filepath.Join(prefix, "bin"), err
}
