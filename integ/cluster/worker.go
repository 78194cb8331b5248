package cluster

import (
	"context"
	"fmt"
	"strings"

	"github.com/flinkoperator/flinkoperator/integ/internal/host"
)

// WorkerTaint keeps from the Worker all pods that do not ask for it.
const WorkerTaint = "flinkoperator-test-worker"

// Worker is the second node of the TwoNodes cluster. Both nodes have the same files at DataPath.
type Worker struct {
	// Name is that of the Node, and of its container.
	Name string
}

// Worker returns that node.
func (c *Cluster) Worker() (Worker, error) {
	if c.name != TwoNodes {
		return Worker{}, fmt.Errorf("the %s cluster has no worker", c.name)
	}
	return Worker{kindName(c.name) + "-worker"}, nil
}

// PowerOff ends all of the node's processes at once.
func (w Worker) PowerOff(ctx context.Context) error { return docker(ctx, "kill", w.Name) }

// PowerOn boots the node, unless it is running.
func (w Worker) PowerOn(ctx context.Context) error { return docker(ctx, "start", w.Name) }

// CutOff drops every packet to and from the node. Its pods go on, and still reach each other and DataPath.
func (w Worker) CutOff(ctx context.Context) error {
	return docker(ctx, "exec", w.Name, "nft", `table inet cut {
		chain in { type filter hook prerouting priority raw; iifname eth0 drop; }
		chain out { type filter hook postrouting priority raw; oifname eth0 drop; }
	}`)
}

// Reconnect undoes CutOff, if there was one.
func (w Worker) Reconnect(ctx context.Context) error {
	return docker(ctx, "exec", w.Name, "nft", "add table inet cut; delete table inet cut")
}

// Filter replaces the rules of nftables that packets pass on their way to and from the node's pods.
func (w Worker) Filter(ctx context.Context, rules []string) error {
	return docker(ctx, "exec", w.Name, "nft", `add table inet pods; delete table inet pods; table inet pods {
		chain through { type filter hook forward priority filter; `+strings.Join(append(rules, "accept;"), "; ")+` }
	}`)
}

func docker(ctx context.Context, args ...string) error {
	_, err := host.Run(ctx, "docker", args...)
	return err
}
