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
	dir, err := once(filepath.Join("pypi", project+"-"+version), func(dir string) error {
		log.Printf("downloading %s %s from PyPI", project, version)
		args := []string{"-m", "pip", "download", "--quiet", "--no-deps", "--no-cache-dir", "--dest", dir, project + "==" + version}
		_, err := Run(ctx, "python3", append(args, pipArgs...)...)
		return err
	})
	if err != nil {
		return "", err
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
