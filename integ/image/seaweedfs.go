package image

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/klauspost/compress/zstd"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

const (
	seaweedVersion      = "4.18"
	seaweedCondaPackage = "seaweedfs-" + seaweedVersion + "-hfc2019e_0"
)

// seaweedFS returns the program weed for Linux on this machine's processor.
func seaweedFS(ctx context.Context) ([]byte, error) {
	if runtime.GOARCH == "amd64" {
		return seaweedFromConda(ctx)
	}
	return seaweedFromRelease(ctx)
}

func seaweedFromConda(ctx context.Context) ([]byte, error) {
	path, err := host.Download(ctx, "https://conda.anaconda.org/conda-forge/linux-64/"+seaweedCondaPackage+".conda")
	if err != nil {
		return nil, err
	}
	parts, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = parts.Close() }()
	packed, err := parts.Open("pkg-" + seaweedCondaPackage + ".tar.zst")
	if err != nil {
		return nil, err
	}
	files, err := zstd.NewReader(packed)
	if err != nil {
		return nil, err
	}
	defer files.Close()
	return fileInTar(files, "bin/weed")
}

func seaweedFromRelease(ctx context.Context) ([]byte, error) {
	path, err := host.Download(ctx, "https://github.com/seaweedfs/seaweedfs/releases/download/"+seaweedVersion+"/linux_"+runtime.GOARCH+".tar.gz")
	if err != nil {
		return nil, err
	}
	packed, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = packed.Close() }()
	files, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	return fileInTar(files, "weed")
}

func fileInTar(files io.Reader, name string) ([]byte, error) {
	reader := tar.NewReader(files)
	for {
		header, err := reader.Next()
		if err != nil {
			return nil, fmt.Errorf("looking for %s in an archive: %w", name, err)
		}
		if header.Name == name {
			return io.ReadAll(reader)
		}
	}
}
