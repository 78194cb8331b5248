// Package host runs programs on the machine that runs the tests, and installs the missing ones.
package host

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Run returns what a program printed.
func Run(ctx context.Context, program string, args ...string) (string, error) {
	return Output(exec.CommandContext(ctx, program, args...))
}

// Output returns what the command printed. Its error holds the command's own complaint.
func Output(command *exec.Cmd) (string, error) {
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s: %w: %s", strings.Join(command.Args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return stdout.String(), nil
}

// RepositoryRoot returns the folder that holds go.mod.
func RepositoryRoot(ctx context.Context) (string, error) {
	root, err := Run(ctx, "go", "list", "-m", "-f", "{{.Dir}}")
	return strings.TrimSpace(root), err
}

// BuildStatic compiles a package, named from the repository's root, into a static Linux binary.
func BuildStatic(ctx context.Context, pkg, binary string) error {
	root, err := RepositoryRoot(ctx)
	if err != nil {
		return err
	}
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, pkg)
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	_, err = Output(build)
	return err
}

// CacheDir returns the folder for downloads and images, which outlive a cluster.
func CacheDir() (string, error) {
	dir := os.Getenv("INTEG_CACHE")
	if dir == "" {
		userCache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("set INTEG_CACHE: %w", err)
		}
		dir = filepath.Join(userCache, "flinkoperator")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return filepath.Abs(dir)
}

// Exists reports whether there is a file or folder at the path.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
