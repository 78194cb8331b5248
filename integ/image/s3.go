package image

import (
	"context"
	"errors"
	"fmt"
	"io"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// S3Plugin is one of Flink's file systems for s3://.
type S3Plugin string

// Flink's two.
const (
	Hadoop S3Plugin = "flink-s3-fs-hadoop"
	Presto S3Plugin = "flink-s3-fs-presto"
)

// Jar returns the plugin's name for ENABLE_BUILT_IN_PLUGINS.
func (p S3Plugin) Jar(flinkVersion string) string { return fmt.Sprintf("%s-%s.jar", p, flinkVersion) }

// LedgerWithS3 builds the ledger image with the plugin in /opt/flink/opt, where the official image has it: present, and not enabled.
func LedgerWithS3(ctx context.Context, source FlinkSource, flinkVersion string, plugin S3Plugin) (Archive, error) {
	ledger, err := Ledger(ctx, source, flinkVersion)
	if err != nil || source == OfficialFlink {
		return ledger, err
	}
	return cachedImage(fmt.Sprint(ledger.Name, "-", plugin), []byte(ledger.Path), func() (v1.Image, error) {
		jar, err := host.MavenJar(ctx, host.Artifact{Group: "org.apache.flink", Name: string(plugin), Version: flinkVersion})
		if err != nil {
			return nil, err
		}
		files, err := filesIn("opt/flink/opt", []string{jar})
		if err != nil {
			return nil, err
		}
		files["opt/flink/"] = nil
		layer, err := tarOf(flinkUser, files)
		if err != nil {
			return nil, err
		}
		image, err := reopen(ledger)
		if err != nil {
			return nil, err
		}
		return withLayer(image, layer)
	})
}

// reopen reads an archive with its layers uncompressed. The library's own image would compress them, which takes most of a minute.
func reopen(archive Archive) (v1.Image, error) {
	image, err := tarball.ImageFromPath(archive.Path, nil)
	if err != nil {
		return nil, err
	}
	file, fileErr := image.ConfigFile()
	layers, layersErr := image.Layers()
	if err := errors.Join(fileErr, layersErr); err != nil {
		return nil, err
	}
	tars := make([][]byte, len(layers))
	for i, layer := range layers {
		content, err := layer.Uncompressed()
		if err != nil {
			return nil, err
		}
		tars[i], err = io.ReadAll(content)
		if err := errors.Join(err, content.Close()); err != nil {
			return nil, err
		}
	}
	if image, err = fromScratch(file.Config, tars[0]); err != nil {
		return nil, err
	}
	return extended(image, nil, tars[1:]...)
}
