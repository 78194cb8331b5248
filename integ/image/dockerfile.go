package image

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the script below
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

//go:embed golang.sh
var golangScript string

// OperatorFromDockerfile has Docker build what Operator builds without it. The flags are for docker build.
func OperatorFromDockerfile(ctx context.Context, flags ...string) (Archive, error) {
	root, err := host.RepositoryRoot(ctx)
	if err != nil {
		return Archive{}, err
	}
	// With provenance the image would get another id at each build.
	build := exec.CommandContext(ctx, "docker", append([]string{"buildx", "build", "--load", "--provenance=false", "--tag", operatorName, root}, flags...)...)
	if _, err := host.Output(build); err != nil {
		return Archive{}, err
	}
	id, err := host.Run(ctx, "docker", "image", "inspect", "--format={{.Id}}", operatorName)
	if err != nil {
		return Archive{}, err
	}
	path, err := cached("dockerfile", []byte(id), func(path string) error {
		_, err := host.Run(ctx, "docker", "save", "--output", path, operatorName)
		return err
	})
	return Archive{Name: operatorName, Path: path}, err
}

// Golang assembles a stand-in for the golang image that needs no network to download this module's requirements.
func Golang(ctx context.Context) (RootFS, error) {
	root, err := host.RepositoryRoot(ctx)
	if err != nil {
		return RootFS{}, err
	}
	requirements, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return RootFS{}, err
	}
	version, err := host.Run(ctx, "go", "version")
	if err != nil {
		return RootFS{}, err
	}
	// The script has no use for its argument, which only keeps the cache current.
	path, err := packedBy(ctx, "golang", golangScript, nil, fmt.Sprintf("%s %x", version, sha256.Sum256(requirements)))
	return RootFS{path, []string{"ENV PATH=/usr/local/go/bin:/bin HOME=/root GOPATH=/go GOPROXY=file:///modules"}}, err
}
