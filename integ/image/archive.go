// Package image builds the operator's and the test job's container images, without a Docker engine.
package image

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// Archive is an image in a file, as docker save writes it. Its path changes with its content.
type Archive struct {
	Name string
	Path string
}

// cached returns the file that build makes from these inputs, and removes those made from others.
func cached(subject string, inputs []byte, build func(path string) error) (string, error) {
	cache, err := host.CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "images", strings.ReplaceAll(subject, ":", "-"))
	path := filepath.Join(dir, fmt.Sprintf("%.8x.tar", sha256.Sum256(inputs)))
	defer host.Lock(dir)()
	if host.Exists(path) {
		return path, nil
	}
	log.Printf("building %s", subject)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o755)); err != nil {
		return "", err
	}
	if err := build(path + ".partial"); err != nil {
		return "", fmt.Errorf("building %s: %w", subject, err)
	}
	return path, os.Rename(path+".partial", path)
}

func cachedImage(imageName string, inputs []byte, build func() (v1.Image, error)) (Archive, error) {
	path, err := cached(imageName, inputs, func(path string) error {
		// The tag is stored as written; a node's runtime completes it as it does a pod's.
		tag, err := name.NewTag(imageName)
		if err != nil {
			return err
		}
		image, err := build()
		if err != nil {
			return err
		}
		return tarball.WriteToFile(path, tag, image)
	})
	return Archive{Name: imageName, Path: path}, err
}

// fromScratch returns an image of one layer.
func fromScratch(config v1.Config, layerTar []byte) (v1.Image, error) {
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, err
	}
	return withLayer(base, layerTar)
}

// withLayer adds the layer uncompressed, because the image never leaves this machine.
func withLayer(base v1.Image, layerTar []byte) (v1.Image, error) {
	return mutate.AppendLayers(base, static.NewLayer(layerTar, types.DockerUncompressedLayer))
}

// tarOf packs files that all can read and run. A name that ends in a slash is a folder.
func tarOf(owner int, files map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := writer.WriteHeader(&tar.Header{Name: path, Size: int64(len(files[path])), Mode: 0o755, Uid: owner, Gid: owner}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(files[path]); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return packed.Bytes(), err
}
