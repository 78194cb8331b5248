package image

import (
	"context"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"k8s.io/apimachinery/pkg/util/version"
)

// FlinkSource is where an image gets Flink from.
type FlinkSource string

const (
	// OfficialFlink is the official flink image, pulled from its registry.
	OfficialFlink FlinkSource = "official"
	// AssembledFlink is a look-alike made of PyPI's Flink and Debian's Java, for machines without a registry.
	AssembledFlink FlinkSource = "assembled"
)

// flinkBase is a cached image of Flink, which is opened only when something is built on it.
type flinkBase struct {
	// path changes with the content.
	path string
	open func() (v1.Image, error)
}

func (s FlinkSource) base(ctx context.Context, flinkVersion string) (flinkBase, error) {
	if s == AssembledFlink {
		return assembledBase(ctx, flinkVersion)
	}
	return officialBase(ctx, flinkVersion)
}

func predatesJava17(flinkVersion string) bool {
	return version.MustParse(flinkVersion).LessThan(version.MajorMinor(1, 18))
}

func officialBase(ctx context.Context, flinkVersion string) (flinkBase, error) {
	java := "-java17"
	if predatesJava17(flinkVersion) {
		java = "-java11"
	}
	tag, err := name.NewTag("flink:" + flinkVersion + java)
	if err != nil {
		return flinkBase{}, err
	}
	path, err := cached(tag.String(), []byte(runtime.GOARCH), func(path string) error {
		image, err := remote.Image(tag, remote.WithContext(ctx), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
		if err != nil {
			return err
		}
		return tarball.WriteToFile(path, tag, image)
	})
	return flinkBase{path, func() (v1.Image, error) { return tarball.ImageFromPath(path, nil) }}, err
}
