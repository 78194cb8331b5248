package host

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// Download returns the cached copy of a file that never changes. The copy keeps the file's name.
func Download(ctx context.Context, url string) (string, error) {
	return once(filepath.Join("downloads", strings.TrimPrefix(url, "https://")), func(path string) error {
		log.Printf("downloading %s", url)
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("GET %s: %s", url, response.Status)
		}
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		_, err = io.Copy(file, response.Body)
		return errors.Join(err, file.Close())
	})
}

// once returns a file or folder in the cache. If it is missing, create makes it at a path from which it is moved there whole.
func once(name string, create func(path string) error) (string, error) {
	cache, err := CacheDir()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, name)
	defer Lock(path)()
	if Exists(path) {
		return path, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(path), "partial")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	partial := filepath.Join(scratch, filepath.Base(path))
	if err := create(partial); err != nil {
		return "", err
	}
	return path, os.Rename(partial, path)
}
