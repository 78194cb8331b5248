//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// kubeletSysctls are host-wide values that the kubelet insists on.
var kubeletSysctls = map[string]string{
	"vm/overcommit_memory":      "1",
	"vm/panic_on_oom":           "0",
	"kernel/panic":              "10",
	"kernel/panic_on_oops":      "1",
	"kernel/keys/root_maxkeys":  "1000000",
	"kernel/keys/root_maxbytes": "25000000",
}

// isolateNetwork gives the node an address and a default route that leads nowhere.
func isolateNetwork(ctx context.Context) error {
	for _, command := range []string{
		"link set lo up",
		"link add node0 type veth peer name node1",
		"addr add " + nodeIP + "/24 dev node0",
		"link set node0 up",
		"link set node1 up",
		"route add default dev node0",
	} {
		if _, err := host.Run(ctx, "ip", strings.Fields(command)...); err != nil {
			return err
		}
	}
	return errors.Join(unix.Sethostname([]byte("node")), os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0o644))
}

// isolateKubelet gives the node a private view of all that the kubelet writes outside its own folder.
func isolateKubelet() error {
	if err := isolateMounts("resolver", "/var/lib/cni", "/var/lib/kubelet", "/var/log/containers"); err != nil {
		return err
	}
	hierarchies, err := filepath.Glob("/sys/fs/cgroup/*")
	if err != nil {
		return err
	}
	// kubelet.yaml names this cgroup as its root.
	for _, hierarchy := range hierarchies {
		if err := os.MkdirAll(filepath.Join(hierarchy, "flinkoperator"), 0o755); err != nil {
			return err
		}
	}
	// The kubelet reads files of its own, so the host keeps its settings.
	for key, value := range kubeletSysctls {
		standIn := "sysctl-" + filepath.Base(key)
		if err := errors.Join(os.WriteFile(standIn, []byte(value+"\n"), 0o644), mount(standIn, "/proc/sys/"+key, "", unix.MS_BIND, "")); err != nil {
			return err
		}
	}
	return mount("", "/", "", unix.MS_REC|unix.MS_SHARED, "")
}

// isolateDocker keeps the engine from changing the host's files, and its sysctls but for those of the sandbox's network.
func isolateDocker() error {
	if err := isolateMounts("docker-resolver"); err != nil {
		return err
	}
	return errors.Join(
		// Without it, the kubelet of a second node waits for ever for "missing paths".
		os.Mkdir("/sys/fs/cgroup/unified", 0o755),
		mount("cgroup2", "/sys/fs/cgroup/unified", "cgroup2", 0, ""),

		mount("/proc/sys", "/proc/sys", "", unix.MS_BIND, ""),
		mount("/proc/sys/net", "/proc/sys/net", "", unix.MS_BIND, ""),
		mount("", "/proc/sys", "", unix.MS_REMOUNT|unix.MS_BIND|unix.MS_RDONLY, ""),

		// kind gives its nodes /lib/modules, which Docker would create on a host that has none.
		os.MkdirAll("lib/modules", 0o755),
		mount("overlay", "/usr/lib", "overlay", 0, "lowerdir=lib:/usr/lib"),

		mount("", "/", "", unix.MS_REC|unix.MS_SHARED, ""),
	)
}

// isolateMounts gives the sandbox its own /proc, /sys and /run, a file as resolv.conf, and empty folders in place of some more.
func isolateMounts(resolver string, empty ...string) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	if err := errors.Join(mount("proc", "/proc", "proc", 0, ""), mount("sysfs", "/sys", "sysfs", 0, "")); err != nil {
		return err
	}
	// Before /run is covered, because resolv.conf may be a link into it.
	if err := mount(resolver, "/etc/resolv.conf", "", unix.MS_BIND, ""); err != nil {
		return err
	}
	for _, dir := range append(empty, "/sys/fs/cgroup", "/run") {
		if err := errors.Join(os.MkdirAll(dir, 0o755), mount("tmpfs", dir, "tmpfs", 0, "")); err != nil {
			return err
		}
	}
	return mountCgroups()
}

// mountCgroups mounts each v1 hierarchy.
func mountCgroups() error {
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return err
	}
	for _, membership := range strings.Fields(string(memberships)) {
		controllers := strings.Split(membership, ":")[1]
		if controllers == "" {
			continue
		}
		name, named := strings.CutPrefix(controllers, "name=")
		if named {
			controllers = "none," + controllers
		}
		dir := filepath.Join("/sys/fs/cgroup", name)
		if err := errors.Join(os.Mkdir(dir, 0o755), mount("cgroup", dir, "cgroup", 0, controllers)); err != nil {
			return err
		}
	}
	return nil
}

func mount(source, target, filesystem string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, filesystem, flags, options); err != nil {
		return fmt.Errorf("mounting %s: %w", target, err)
	}
	return nil
}
