package image

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

const flinkUser = 9999

// Test JVMs are short-lived and share few cores, so the optimising compiler costs more than it gives.
const quickJVM = "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1"

// LedgerName returns the name of the test job's image for a Flink version.
func LedgerName(flinkVersion string) string { return "flink-ledger:" + flinkVersion }

// Ledger builds the test job's image: Flink, and a layer with the jar made from integ/job.
func Ledger(ctx context.Context, source FlinkSource, flinkVersion string) (Archive, error) {
	base, err := source.base(ctx, flinkVersion)
	if err != nil {
		return Archive{}, err
	}
	root, err := host.RepositoryRoot(ctx)
	if err != nil {
		return Archive{}, err
	}
	sources, err := filepath.Glob(filepath.Join(root, "integ", "job", "*.java"))
	if err != nil {
		return Archive{}, err
	}
	inputs := []byte(base.path + quickJVM)
	for _, path := range sources {
		text, err := os.ReadFile(path)
		if err != nil {
			return Archive{}, err
		}
		inputs = append(inputs, text...)
	}
	return cachedImage(LedgerName(flinkVersion), inputs, func() (v1.Image, error) {
		flink, err := base.open()
		if err != nil {
			return nil, err
		}
		jar, err := compileJob(ctx, flink, sources)
		if err != nil {
			return nil, err
		}
		return withJob(flink, jar)
	})
}

func withJob(flink v1.Image, jar []byte) (v1.Image, error) {
	layer, err := tarOf(flinkUser, map[string][]byte{
		"opt/flink/":                            nil,
		"opt/flink/flink-web-upload/":           nil,
		"opt/flink/flink-web-upload/ledger.jar": jar,
		"opt/flink/usrlib/":                     nil,
		"opt/flink/usrlib/ledger.jar":           jar,
	})
	if err != nil {
		return nil, err
	}
	image, err := withLayer(flink, layer)
	if err != nil {
		return nil, err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	config := *file.Config.DeepCopy()
	config.Env = append(config.Env, quickJVM)
	return mutate.Config(image, config)
}

// compileJob returns the job's jar, compiled against the Flink in the image.
func compileJob(ctx context.Context, flink v1.Image, sources []string) ([]byte, error) {
	if _, err := exec.LookPath("javac"); err != nil {
		return nil, fmt.Errorf("the test job needs a JDK, 11 or newer: %w", err)
	}
	dir, err := os.MkdirTemp("", "ledger")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	dist, classes, jar := filepath.Join(dir, "flink-dist.jar"), filepath.Join(dir, "classes"), filepath.Join(dir, "ledger.jar")
	if err := extractFlinkDist(flink, dist); err != nil {
		return nil, err
	}
	if _, err := host.Run(ctx, "javac", append([]string{"-nowarn", "--release", "11", "-cp", dist, "-d", classes}, sources...)...); err != nil {
		return nil, err
	}
	if _, err := host.Run(ctx, "jar", "--create", "--file", jar, "--main-class", "ledger.Ledger", "-C", classes, "."); err != nil {
		return nil, err
	}
	return os.ReadFile(jar)
}

func extractFlinkDist(flink v1.Image, path string) error {
	files := mutate.Extract(flink)
	defer func() { _ = files.Close() }()
	reader := tar.NewReader(files)
	for {
		header, err := reader.Next()
		if err != nil {
			return fmt.Errorf("looking for flink-dist in the image: %w", err)
		}
		if strings.Contains(header.Name, "opt/flink/lib/flink-dist") {
			content, err := io.ReadAll(reader)
			return errors.Join(err, os.WriteFile(path, content, 0o644))
		}
	}
}
