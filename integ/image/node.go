package image

import (
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

//go:embed node
var nodeFiles embed.FS

func nodeFile(name string) string {
	content, err := nodeFiles.ReadFile("node/" + name)
	if err != nil {
		panic(err)
	}
	return string(content)
}

// RootFS is a file system in an archive, with the instructions that make an image of it in docker import.
type RootFS struct {
	Path         string
	Instructions []string
}

// Node assembles a look-alike of kind's node image, for machines without a registry.
// It takes Kubernetes and CoreDNS from the folder of programs.
func Node(ctx context.Context, kubernetesVersion, programs string) (RootFS, error) {
	if err := host.InstallDebianPackages(ctx, "mmdebstrap", "containerd", "iptables", "netbase", "busybox-static"); err != nil {
		return RootFS{}, err
	}
	debian, err := packedBy(ctx, "kind-debian", nodeFile("debian.sh"), nil)
	if err != nil {
		return RootFS{}, err
	}
	archives, err := systemImages(ctx, kubernetesVersion, programs)
	if err != nil {
		return RootFS{}, err
	}
	kindSource, err := host.Run(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "sigs.k8s.io/kind")
	if err != nil {
		return RootFS{}, err
	}
	path, err := packedBy(ctx, "kind-node", nodeFile("assemble.sh"), []string{
		"DEBIAN=" + debian, "KIND=" + strings.TrimSpace(kindSource), "KUBERNETES=" + programs, "VERSION=v" + kubernetesVersion,
		"GUARD=" + nodeFile("guard.sh"), "NETWORK=" + nodeFile("network.yaml"),
	}, archives...)
	return RootFS{path, []string{
		"ENV container=docker PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin",
		"STOPSIGNAL SIGRTMIN+3",
		`ENTRYPOINT ["/usr/local/bin/guard", "/usr/local/bin/entrypoint", "/sbin/init"]`,
	}}, err
}

// systemImage is the image of one of a cluster's own pods.
type systemImage struct {
	name       string
	entrypoint []string
	// programs are paths on this machine and texts are contents, both by their names in the image's /usr/local/bin.
	programs, texts map[string]string
}

// systemImages returns the archives of the images that a node needs to start, under the names that kubeadm asks for.
func systemImages(ctx context.Context, kubernetesVersion, programs string) ([]string, error) {
	// The etcd of Debian 12 and of conda-forge lacks the health checks that kubeadm uses.
	etcd, err := host.UnpackDebianPackages(ctx, "trixie", "etcd-server")
	if err != nil {
		return nil, err
	}
	listed, err := host.Run(ctx, filepath.Join(programs, "kubeadm"), "config", "images", "list", "--kubernetes-version", kubernetesVersion)
	if err != nil {
		return nil, err
	}
	images := []systemImage{{
		name: "network:local", entrypoint: []string{"network"},
		programs: map[string]string{"kubectl": filepath.Join(programs, "kubectl")}, texts: map[string]string{"network": nodeFile("network.sh")},
	}}
	for _, name := range strings.Fields(listed) {
		program, _, _ := strings.Cut(path.Base(name), ":")
		image := systemImage{name: name, programs: map[string]string{program: filepath.Join(programs, program)}}
		switch program {
		case "pause":
			continue
		case "etcd":
			image.programs = map[string]string{"debian-etcd": filepath.Join(etcd, "usr", "bin", "etcd")}
			image.texts = map[string]string{"etcd": nodeFile("etcd.sh")}
		case "coredns":
			image.entrypoint = []string{"sh", "-c", "exec coredns -conf /usr/local/bin/Corefile"}
			image.texts = map[string]string{"Corefile": nodeFile("Corefile")}
		}
		images = append(images, image)
	}

	tools, err := packedBy(ctx, "kind-tools", nodeFile("tools.sh"), nil)
	if err != nil {
		return nil, err
	}
	pause, err := Pause()
	if err != nil {
		return nil, err
	}
	archives := []string{pause.Path}
	for _, image := range images {
		archive, err := cachedImage(image.name, fmt.Append(nil, tools, image), func() (v1.Image, error) { return image.on(tools) })
		if err != nil {
			return nil, err
		}
		archives = append(archives, archive.Path)
	}
	return archives, nil
}

func (s systemImage) on(toolsPath string) (_ v1.Image, err error) {
	files := map[string][]byte{}
	for name, text := range s.texts {
		files["usr/local/bin/"+name] = []byte(text)
	}
	for name, program := range s.programs {
		if files["usr/local/bin/"+name], err = os.ReadFile(program); err != nil {
			return nil, err
		}
	}
	own, err := tarOf(0, files)
	if err != nil {
		return nil, err
	}
	tools, err := os.ReadFile(toolsPath)
	if err != nil {
		return nil, err
	}
	base, err := fromScratch(v1.Config{Entrypoint: s.entrypoint, Env: []string{"PATH=/usr/local/bin:/usr/bin"}}, tools)
	if err != nil {
		return nil, err
	}
	return withLayer(base, own)
}

// packedBy returns the cached archive that a script writes to $OUTPUT.
func packedBy(ctx context.Context, subject, script string, variables []string, args ...string) (string, error) {
	return cached(subject, fmt.Append(nil, script, variables, args), func(path string) error {
		pack := exec.CommandContext(ctx, "bash", append([]string{"-s"}, args...)...)
		// As one group, the script is read whole before any program in it can take from the input.
		pack.Stdin = strings.NewReader("{\n" + script + "}")
		pack.Env = append(append(os.Environ(), variables...), "OUTPUT="+path)
		_, err := host.Output(pack)
		return err
	})
}
