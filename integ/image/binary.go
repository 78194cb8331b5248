package image

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

const operatorName = "flinkoperator:dev"

// Operator builds flinkoperator:dev from the working tree.
func Operator(ctx context.Context) (Archive, error) {
	return ofCommand(ctx, operatorName, "./cmd/flinkoperator")
}

// WebhookName is the image of integ/cmd/webhook.
const WebhookName = "flinkoperator-test-webhook:dev"

// Webhook builds that image.
func Webhook(ctx context.Context) (Archive, error) {
	return ofCommand(ctx, WebhookName, "./integ/cmd/webhook")
}

// FileServer builds the image of integ/cmd/fileserver.
func FileServer(ctx context.Context) (Archive, error) {
	return ofCommand(ctx, "flinkoperator-test-fileserver:dev", "./integ/cmd/fileserver")
}

func ofCommand(ctx context.Context, imageName, command string) (Archive, error) {
	binary, err := buildCommand(ctx, command)
	if err != nil {
		return Archive{}, err
	}
	return ofBinary(imageName, binary, v1.Config{Entrypoint: []string{"/usr/local/bin/" + filepath.Base(binary)}, User: "65532:65532"})
}

// buildCommand returns the path of the binary.
func buildCommand(ctx context.Context, command string) (string, error) {
	cache, err := host.CacheDir()
	if err != nil {
		return "", err
	}
	// A lasting path lets go build skip the link step when nothing changed.
	binary := filepath.Join(cache, filepath.Base(command))
	return binary, host.BuildStatic(ctx, command, binary)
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
