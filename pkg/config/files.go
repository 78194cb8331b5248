package config

import (
	"fmt"
	"os"
	"path/filepath"
)

// fallbackFiles are where Lyft's operator looks when --config matches nothing.
var fallbackFiles = []string{"config.yaml", "/etc/flyte/config/config.yaml"}

type file struct{ path, text string }

// readFiles returns the matches of the first pattern that has any, in the order of their names.
func readFiles(patterns ...string) ([]file, error) {
	for _, pattern := range patterns {
		paths, err := filepath.Glob(pattern)
		if err != nil {
			return nil, fmt.Errorf("--config %q is not a valid glob: %w", pattern, err)
		}
		var files []file
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			files = append(files, file{path, string(text)})
		}
		if len(files) > 0 {
			return files, nil
		}
	}
	return nil, nil
}
