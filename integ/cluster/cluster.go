// Package cluster provides the Kubernetes cluster that the integration tests and the demo run on.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// DataPath is the folder on the node that pods mount by hostPath.
const DataPath = "/var/tmp/flinkoperator-data"

// TwoNodes names the cluster that has a Worker.
const TwoNodes = "two-nodes"

// provider is the part of a cluster that differs between kinds of cluster.
type provider interface {
	// start leaves a kubeconfig in the state folder.
	start(ctx context.Context) error
	running(ctx context.Context) bool
	load(ctx context.Context, archive string) error
	stop(ctx context.Context) error
	kubectl(ctx context.Context) (string, error)
	prometheus(ctx context.Context) (string, error)
	flinkSource() image.FlinkSource
}

// dockerProvider is a provider whose nodes are containers of the engine that the docker command reaches.
type dockerProvider interface {
	buildDockerfile(ctx context.Context) (image.Archive, error)
}

// Cluster is a cluster that may or may not be running. It outlives the process that starts it.
type Cluster struct {
	name     string
	state    stateDir
	provider provider
}

// stateDir holds all that is known of one running cluster.
type stateDir string

func (s stateDir) path(parts ...string) string {
	return filepath.Join(append([]string{string(s)}, parts...)...)
}

func (s stateDir) kubeconfig() string { return s.path("kubeconfig") }

// FromEnvironment returns the cluster that INTEG_CLUSTER names, or the one that suits this machine.
func FromEnvironment(ctx context.Context) (*Cluster, error) {
	if name := os.Getenv("INTEG_CLUSTER"); name != "" {
		return Named(name)
	}
	if dockerAnswers(ctx) {
		return Named("kind")
	}
	return Named("local")
}

func dockerAnswers(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	_, err := host.Run(ctx, "docker", "info")
	return err == nil
}

// Named returns a provider's cluster: kind, two-nodes for kind with a worker, local, existing, or api for an API server without a node.
func Named(name string) (*Cluster, error) {
	state := stateDir(fmt.Sprintf("/var/tmp/flinkoperator-%d/%s", os.Getuid(), name))
	cluster := &Cluster{name: name, state: state}
	var err error
	switch name {
	case "kind", TwoNodes:
		cluster.provider, err = kindOnSomeEngine(newKind(state, name))
	case "local", "api":
		cluster.provider, err = newLocal(state, name == "api")
	case "existing":
		cluster.provider = existing{state: state}
	default:
		err = fmt.Errorf("unknown cluster provider %q: want kind, two-nodes, local, existing or api", name)
	}
	return cluster, err
}

// Up starts the cluster unless it is running, and reports whether it did.
func (c *Cluster) Up(ctx context.Context) (started bool, err error) {
	if c.Running(ctx) {
		return false, nil
	}
	if err := c.replace(ctx); err != nil {
		return false, fmt.Errorf("no %s cluster (docs/development.md lists what each provider needs): %w", c.name, err)
	}
	return true, nil
}

// replace starts a cluster in place of whatever an earlier one left.
func (c *Cluster) replace(ctx context.Context) error {
	if err := c.Down(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(c.state.path("loaded"), 0o700); err != nil {
		return err
	}
	log.Printf("starting the %s cluster", c.name)
	if err := c.provider.start(ctx); err != nil {
		// The state folder stays, for its logs.
		return errors.Join(err, c.provider.stop(context.WithoutCancel(ctx)))
	}
	return os.WriteFile(c.state.path("up"), nil, 0o600)
}

// Running reports whether Up has succeeded and the cluster is still there.
func (c *Cluster) Running(ctx context.Context) bool {
	return host.Exists(c.state.path("up")) && c.provider.running(ctx)
}

// Down removes the cluster, if there is one. An existing cluster is only forgotten.
func (c *Cluster) Down(ctx context.Context) error {
	if err := c.provider.stop(ctx); err != nil {
		return err
	}
	return os.RemoveAll(string(c.state))
}

// Kubeconfig returns the path of the cluster's own kubeconfig file.
func (c *Cluster) Kubeconfig() string { return c.state.kubeconfig() }

// Kubectl returns the path of a kubectl that suits the cluster.
func (c *Cluster) Kubectl(ctx context.Context) (string, error) { return c.provider.kubectl(ctx) }

// Prometheus returns the folder that holds prometheus and promtool, which are installed with no more rights than the cluster needs.
func (c *Cluster) Prometheus(ctx context.Context) (string, error) { return c.provider.prometheus(ctx) }

// FlinkSource says where images for this cluster get Flink from.
func (c *Cluster) FlinkSource() image.FlinkSource { return c.provider.flinkSource() }

// OperatorImage builds the operator from the working tree: by the Dockerfile if INTEG_DOCKERFILE is set, else without Docker.
func (c *Cluster) OperatorImage(ctx context.Context) (image.Archive, error) {
	if os.Getenv("INTEG_DOCKERFILE") == "" {
		return image.Operator(ctx)
	}
	builder, hasDocker := c.provider.(dockerProvider)
	if !hasDocker {
		return image.Archive{}, fmt.Errorf("INTEG_DOCKERFILE needs a kind cluster, and this is %s", c.name)
	}
	log.Print("building the Dockerfile")
	return builder.buildDockerfile(ctx)
}

// Load puts an image on the nodes, unless the same build is there already.
func (c *Cluster) Load(ctx context.Context, archive image.Archive) error {
	marker := c.state.path("loaded", archive.Name)
	defer host.Lock(marker)()
	if loaded, err := os.ReadFile(marker); err == nil && string(loaded) == archive.Path {
		return nil
	}
	log.Printf("loading %s", archive.Name)
	if err := c.provider.load(ctx, archive.Path); err != nil {
		return fmt.Errorf("loading %s: %w", archive.Name, err)
	}
	return os.WriteFile(marker, []byte(archive.Path), 0o600)
}
