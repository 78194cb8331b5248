package cluster

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// recordCgroups notes where a sandbox will create cgroups: under that name below those of this process.
func recordCgroups(state stateDir, name string) error {
	if host.Exists("/sys/fs/cgroup/cgroup.controllers") {
		return errors.New("a cluster without Docker needs cgroup v1 and this machine has v2; start Docker, or set INTEG_CLUSTER=existing")
	}
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return err
	}
	var dirs []string
	for _, membership := range strings.Fields(string(memberships)) {
		if fields := strings.SplitN(membership, ":", 3); len(fields) == 3 {
			hierarchy := cmp.Or(strings.TrimPrefix(fields[1], "name="), "unified")
			dirs = append(dirs, filepath.Join("/sys/fs/cgroup", hierarchy, fields[2], name))
		}
	}
	return os.WriteFile(state.path("cgroups"), []byte(strings.Join(dirs, "\n")), 0o600)
}

func removeCgroups(state stateDir) error {
	recorded, err := os.ReadFile(state.path("cgroups"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var dirs []string
	for _, root := range strings.Fields(string(recorded)) {
		// A hierarchy that was never used has nothing to walk.
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				dirs = append(dirs, path)
			}
			return err
		})
	}
	for _, dir := range slices.Backward(dirs) {
		err = errors.Join(err, os.Remove(dir))
	}
	return err
}
