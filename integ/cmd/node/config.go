//go:build linux

package main

import (
	"embed"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

//go:embed config
var configs embed.FS

// writeConfigs fills in the components' configuration files and puts them in the working folder.
func writeConfigs(state string) error {
	var openFiles unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_NOFILE, &openFiles); err != nil {
		return err
	}
	values := map[string]string{
		"STATE": state, "NODE_IP": nodeIP, "POD_CIDR": podCIDR, "MAX_OPEN_FILES": strconv.FormatUint(openFiles.Max, 10),
	}
	files, err := configs.ReadDir("config")
	if err != nil {
		return err
	}
	for _, file := range files {
		template, err := configs.ReadFile("config/" + file.Name())
		if err != nil {
			return err
		}
		text := os.Expand(string(template), func(name string) string { return values[name] })
		if err := os.WriteFile(file.Name(), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
