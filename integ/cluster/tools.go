package cluster

import (
	"context"
	"path/filepath"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// portableTools are for any machine that reaches a registry. They need neither root nor a package manager.
type portableTools struct{}

func (portableTools) kubectl(ctx context.Context) (string, error) {
	tools, err := host.GoTools(ctx, "kubectl")
	return filepath.Join(tools, "kubectl"), err
}

func (portableTools) prometheus(ctx context.Context) (string, error) {
	// The clouds' clients and the optimiser would take longer to compile than the tests take to run.
	return host.GoTools(ctx, "prometheus", "-tags=remove_all_sd", "-gcflags=all=-N -l -dwarf=false")
}

func (portableTools) flinkSource() image.FlinkSource { return image.OfficialFlink }
