package cluster

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// recordPodCgroups notes where the kubelet will create cgroups: below those of this process.
func recordPodCgroups(state stateDir) error {
	if host.Exists("/sys/fs/cgroup/cgroup.controllers") {
		return errors.New("the local node needs cgroup v1 and this machine has v2; start Docker to use kind, or set INTEG_CLUSTER=existing")
	}
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return err
	}
	var dirs []string
	for _, membership := range strings.Fields(string(memberships)) {
		if fields := strings.SplitN(membership, ":", 3); len(fields) == 3 && fields[1] != "" {
			dirs = append(dirs, filepath.Join("/sys/fs/cgroup", strings.TrimPrefix(fields[1], "name="), fields[2], "flinkoperator"))
		}
	}
	return os.WriteFile(state.path("cgroups"), []byte(strings.Join(dirs, "\n")), 0o600)
}

func removePodCgroups(state stateDir) error {
	recorded, err := os.ReadFile(state.path("cgroups"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	var dirs []string
	for _, root := range strings.Fields(string(recorded)) {
		// A hierarchy that the kubelet never used has nothing to walk.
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
