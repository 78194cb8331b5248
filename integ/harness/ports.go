package harness

import (
	"regexp"
	"strconv"

	"github.com/stretchr/testify/require"
)

var listeningSocket = regexp.MustCompile(`(?m)^ *\d+: [0-9A-F]+:([0-9A-F]{4}) [0-9A-F]+:0000 0A `)

// ListeningPorts returns the TCP ports of the current cluster's first pod of a role.
func (a *App) ListeningPorts(role Role) (ports []int32) {
	a.t.Helper()
	for _, socket := range listeningSocket.FindAllStringSubmatch(a.Exec(a.CurrentPods(role)[0].Name, "bash", "-c", "cat /proc/net/tcp*"), -1) {
		port, err := strconv.ParseInt(socket[1], 16, 32)
		require.NoError(a.t, err)
		ports = append(ports, int32(port))
	}
	return ports
}
