package image

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// Operator builds flinkoperator:dev from the working tree.
func Operator(ctx context.Context) (Archive, error) {
	cache, err := host.CacheDir()
	if err != nil {
		return Archive{}, err
	}
	// A lasting path lets go build skip the link step when nothing changed.
	binary := filepath.Join(cache, "flinkoperator")
	if err := host.BuildStatic(ctx, "./cmd/flinkoperator", binary); err != nil {
		return Archive{}, err
	}
	return ofBinary("flinkoperator:dev", binary, v1.Config{
		Entrypoint: []string{"/usr/local/bin/flinkoperator"},
		User:       "65532:65532",
	})
}

// Pause builds the image that holds a pod's namespaces, from Debian's busybox-static.
func Pause() (Archive, error) {
	return ofBinary("pause:local", "/bin/busybox", v1.Config{
		Entrypoint: []string{"busybox", "sh", "-c", "trap exit TERM; busybox sleep 2147483647 & wait"},
	})
}

func ofBinary(imageName, binary string, config v1.Config) (Archive, error) {
	content, err := os.ReadFile(binary)
	if err != nil {
		return Archive{}, err
	}
	layer, err := tarOf(0, map[string][]byte{"usr/local/bin/" + filepath.Base(binary): content})
	if err != nil {
		return Archive{}, err
	}
	config.Env = []string{"PATH=/usr/local/bin"}
	return cachedImage(imageName, fmt.Append(layer, config), func() (v1.Image, error) { return fromScratch(config, layer) })
}
