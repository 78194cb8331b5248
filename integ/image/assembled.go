package image

import (
	"context"
	_ "embed" // for the scripts below
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

var (
	//go:embed rootfs.sh
	rootfsScript string
	//go:embed flinkhome.sh
	flinkHomeScript string
	//go:embed entrypoint.sh
	entrypointScript string
)

// anyWheel picks one that a version of Flink has. Each holds the launch scripts.
func anyWheel(flinkVersion string) []string {
	python := "3.10"
	if predatesJava17(flinkVersion) {
		python = "3.8"
	}
	return []string{"--only-binary=:all:", "--python-version=" + python, "--platform=manylinux2014_x86_64"}
}

// An older Flink's own configuration does not open what it needs of Java 17.
const openedJava = "JDK_JAVA_OPTIONS=--add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED " +
	"--add-opens=java.base/java.net=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED --add-exports=java.base/sun.net.util=ALL-UNNAMED"

// assembledBase has one layer for the system, which all versions share on a node, one for Flink, and one for the entry point.
func assembledBase(ctx context.Context, flinkVersion string) (flinkBase, error) {
	system, err := cached("flink-system", []byte(rootfsScript), func(path string) error {
		if err := host.InstallDebianPackages(ctx, "openjdk-17-jdk-headless", "gosu", "gettext-base", "procps"); err != nil {
			return err
		}
		return runScript(ctx, rootfsScript, "LAYER="+path)
	})
	if err != nil {
		return flinkBase{}, err
	}
	home, err := cached("flink-home:"+flinkVersion, []byte(flinkHomeScript), func(path string) error {
		jars, jarsErr := host.PyPIFile(ctx, "apache-flink-libraries", flinkVersion)
		scripts, scriptsErr := host.PyPIFile(ctx, "apache-flink", flinkVersion, anyWheel(flinkVersion)...)
		if err := errors.Join(jarsErr, scriptsErr); err != nil {
			return err
		}
		return runScript(ctx, flinkHomeScript, "JARS="+jars, "SCRIPTS="+scripts, "LAYER="+path)
	})
	config := assembledConfig(flinkVersion)
	return flinkBase{fmt.Sprint(system, home, entrypointScript, config), func() (v1.Image, error) {
		systemLayer, systemErr := os.ReadFile(system)
		homeLayer, homeErr := os.ReadFile(home)
		entrypointLayer, entrypointErr := tarOf(0, map[string][]byte{"docker-entrypoint.sh": []byte(entrypointScript)})
		image, err := fromScratch(config, systemLayer)
		if err := errors.Join(systemErr, homeErr, entrypointErr, err); err != nil {
			return nil, err
		}
		return extended(image, nil, homeLayer, entrypointLayer)
	}}, err
}

func assembledConfig(flinkVersion string) v1.Config {
	config := v1.Config{
		Entrypoint: []string{"/docker-entrypoint.sh"},
		WorkingDir: "/opt/flink",
		Env:        []string{"FLINK_HOME=/opt/flink", "JAVA_HOME=/opt/java", "PATH=/opt/flink/bin:/opt/java/bin:/usr/bin", "LANG=C.UTF-8"},
	}
	if predatesJava17(flinkVersion) {
		config.Env = append(config.Env, openedJava)
	}
	// The official images of the other versions start as root.
	if strings.HasPrefix(flinkVersion, "2.2.") {
		config.User = "flink"
	}
	return config
}

func runScript(ctx context.Context, script string, variables ...string) error {
	bash := exec.CommandContext(ctx, "bash")
	bash.Stdin, bash.Env = strings.NewReader(script), append(os.Environ(), variables...)
	_, err := host.Output(bash)
	return err
}
