package cluster

import (
	"context"
	"errors"
	"log"
	"net"
	"os"
	"path/filepath"
	"strings"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// privateKind is kind on a Docker engine of its own, in a sandbox with no route out, from images that are assembled here.
type privateKind struct {
	kind
	packagedTools
	engine sandbox
}

// kindOnSomeEngine prefers the user's Docker. Otherwise it points this process, and so the kind library, at a private engine.
func kindOnSomeEngine(k kind) (provider, error) {
	if !host.Exists(k.state.path("docker.sock")) && dockerAnswers(context.Background()) {
		return k, nil
	}
	if os.Geteuid() != 0 {
		return nil, errors.New("kind needs a Docker engine that answers, or root to start one")
	}
	return privateKind{kind: k, engine: sandbox{k.state}}, errors.Join(
		os.Setenv("DOCKER_HOST", "unix://"+k.state.path("docker.sock")),
		os.Setenv("DOCKER_CONFIG", k.state.path("docker")),
		os.Setenv("PATH", k.state.path("docker", "bin")+":"+os.Getenv("PATH")),
	)
}

func (p privateKind) start(ctx context.Context) error {
	listener, err := listenOnLoopback()
	if err != nil {
		return err
	}
	defer func() { _ = listener.Close() }()
	if err := p.startEngine(ctx, listener); err != nil {
		return err
	}
	// An engine that was killed has kept its containers.
	if err := p.kind.stop(ctx); err != nil {
		return err
	}
	tools, err := kubernetesTools(ctx)
	if err != nil {
		return err
	}
	files, err := image.Node(ctx, kubernetesVersion, tools)
	if err != nil {
		return err
	}
	node, err := importImage(ctx, "node", files)
	if err != nil {
		return err
	}
	// The API server has the same address in the sandbox and outside, so kind's kubeconfig holds for both.
	return p.create(ctx, node, listener.Addr().(*net.TCPAddr).Port)
}

func (p privateKind) startEngine(ctx context.Context, listener *net.TCPListener) error {
	if err := recordCgroups(p.state, p.cgroup()); err != nil {
		return err
	}
	if err := host.InstallDebianPackages(ctx, "iproute2", "containerd", "runc", "iptables"); err != nil {
		return err
	}
	// The Docker of Debian 12 starts a privileged container only with CAP_SYS_RESOURCE, which a sandboxed machine may lack.
	unpacked, err := host.UnpackDebianPackages(ctx, "trixie", "docker.io", "docker-cli", "docker-buildx")
	if err != nil {
		return err
	}
	cache, err := host.CacheDir()
	if err != nil {
		return err
	}
	if err := errors.Join(
		os.Mkdir(p.state.path("docker"), 0o700),
		os.Symlink(unpacked+"/usr/bin", p.state.path("docker", "bin")),
		os.Symlink(unpacked+"/usr/libexec/docker/cli-plugins", p.state.path("docker", "cli-plugins")),
	); err != nil {
		return err
	}
	return p.engine.boot(ctx, listener, unpacked+"/usr/sbin:"+unpacked+"/usr/bin",
		"--docker-data", filepath.Join(cache, "docker", p.name), "--docker-cgroup", p.cgroup(), "--api-server", listener.Addr().String())
}

func (p privateKind) cgroup() string { return p.name + "-docker" }

// importImage returns the name of the engine's image of those files, and removes those that the repository had before.
func importImage(ctx context.Context, repository string, files image.RootFS) (string, error) {
	name := repository + ":" + strings.TrimSuffix(filepath.Base(files.Path), ".tar")
	present, err := host.Run(ctx, "docker", "images", "--format={{.Repository}}:{{.Tag}}", repository)
	if err != nil || strings.Contains(present, name) {
		return name, err
	}
	for _, former := range strings.Fields(present) {
		if _, err := host.Run(ctx, "docker", "rmi", former); err != nil {
			return "", err
		}
	}
	log.Printf("importing %s", name)
	args := []string{"import"}
	for _, instruction := range files.Instructions {
		args = append(args, "--change", instruction)
	}
	_, err = host.Run(ctx, "docker", append(args, files.Path, name)...)
	return name, err
}

func (p privateKind) stop(ctx context.Context) error {
	var err error
	if p.engine.running(ctx) {
		err = p.kind.stop(ctx)
	}
	return errors.Join(err, p.engine.kill())
}

func (privateKind) buildDockerfile(ctx context.Context) (image.Archive, error) {
	files, err := image.Golang(ctx)
	if err != nil {
		return image.Archive{}, err
	}
	golang, err := importImage(ctx, "offline-golang", files)
	if err != nil {
		return image.Archive{}, err
	}
	return image.OperatorFromDockerfile(ctx, "--build-arg=GO_IMAGE="+golang)
}
