package host

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// InstallDebianPackages installs the packages unless all are there already.
func InstallDebianPackages(ctx context.Context, packages ...string) error {
	if _, err := exec.LookPath("apt-get"); err != nil {
		return fmt.Errorf("apt-get is missing, and is needed to install %s", strings.Join(packages, ", "))
	}
	defer Lock("apt-get")()
	// dpkg-query fails for a package that it has never seen, which the count below covers.
	states, _ := Run(ctx, "dpkg-query", append([]string{"--show", "--showformat=${db:Status-Abbrev}"}, packages...)...)
	if strings.Count(states, "ii") == len(packages) {
		return nil
	}
	log.Printf("installing %s with apt-get", strings.Join(packages, ", "))
	if _, err := Run(ctx, "apt-get", "update", "-q"); err != nil {
		return err
	}
	install := exec.CommandContext(ctx, "apt-get", append([]string{"install", "-qy", "--no-install-recommends"}, packages...)...)
	install.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
	_, err := Output(install)
	return err
}

// CondaEnvironment returns a cached folder of conda-forge packages. The name must change with them.
func CondaEnvironment(ctx context.Context, name string, createArgs ...string) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	prefix := filepath.Join(cache, "conda", name)
	complete := filepath.Join(prefix, ".complete")
	defer Lock(prefix)()
	if Exists(complete) {
		return prefix, nil
	}
	if _, err := exec.LookPath("micromamba"); err != nil {
		return "", fmt.Errorf("micromamba is missing, and is needed to install %s from conda-forge", name)
	}
	if err := os.RemoveAll(prefix); err != nil {
		return "", err
	}
	log.Printf("installing %s from conda-forge", name)
	args := append([]string{"create", "-qy", "-p", prefix, "--override-channels", "-c", "conda-forge"}, createArgs...)
	if _, err := Run(ctx, "micromamba", args...); err != nil {
		return "", err
	}
	return prefix, os.WriteFile(complete, nil, 0o644)
}

// GoTools builds the tools that are pinned in a module in boilerplate/, and returns the folder that holds them.
func GoTools(ctx context.Context, module string, buildFlags ...string) (string, error) {
	root, err := RepositoryRoot(ctx)
	if err != nil {
		return "", err
	}
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "tools", module)
	defer Lock(dir)()
	if !Exists(dir) {
		log.Printf("building %s", module)
	}
	args := append([]string{"-C", filepath.Join(root, "boilerplate", module), "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir + "/"}, buildFlags...)
	_, err = Run(ctx, "go", append(args, "tool")...)
	return dir, err
}
