package host

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

// PyPIFile returns the path of the one file that pip downloads for a release, without its dependencies.
func PyPIFile(ctx context.Context, project, version string, pipArgs ...string) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "pypi", project+"-"+version)
	if !Exists(dir) {
		log.Printf("downloading %s %s from PyPI", project, version)
		args := []string{"-m", "pip", "download", "--quiet", "--no-deps", "--no-cache-dir", "--dest", dir + ".partial", project + "==" + version}
		if err := os.RemoveAll(dir + ".partial"); err != nil {
			return "", err
		}
		if _, err := Run(ctx, "python3", append(args, pipArgs...)...); err != nil {
			return "", err
		}
		if err := os.Rename(dir+".partial", dir); err != nil {
			return "", err
		}
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	if len(files) != 1 {
		return "", fmt.Errorf("%s holds %d files, not one: remove it", dir, len(files))
	}
	return filepath.Join(dir, files[0].Name()), nil
}
