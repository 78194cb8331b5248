// Command testcluster manages a cluster that outlives test runs, and runs the demo on it.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/harness"
)

func main() {
	root := &cobra.Command{Use: "testcluster", Short: "Manage the test cluster that INTEG_CLUSTER names", SilenceUsage: true}
	root.CompletionOptions.DisableDefaultCmd = true
	root.AddCommand(
		command("up", "Start the cluster, unless it is running", up),
		command("install", "Start the cluster, load the images and install a fresh build of the operator", func(ctx context.Context, target *cluster.Cluster) error {
			_, err := install(ctx, target, harness.FlinkVersions...)
			return err
		}),
		command("env", `Print the variables for kubectl; use as eval "$(testcluster env)"`, printEnvironment),
		command("demo", "Deploy and update the example", demo),
		command("down", "Remove the cluster", func(ctx context.Context, target *cluster.Cluster) error { return target.Down(ctx) }),
	)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM)
	err := root.ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func command(name, summary string, run func(context.Context, *cluster.Cluster) error) *cobra.Command {
	return &cobra.Command{Use: name, Short: summary, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
		target, err := cluster.FromEnvironment(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), target)
	}}
}

func up(ctx context.Context, target *cluster.Cluster) error {
	_, err := target.Up(ctx)
	return err
}

func install(ctx context.Context, target *cluster.Cluster, flinkVersions ...string) (*harness.Env, error) {
	if err := up(ctx, target); err != nil {
		return nil, err
	}
	env, err := harness.Connect(ctx, target)
	if err != nil {
		return nil, err
	}
	return env, env.Install(ctx, flinkVersions...)
}

func printEnvironment(ctx context.Context, target *cluster.Cluster) error {
	if !target.Running(ctx) {
		return errors.New("no cluster is running; start one with testcluster up")
	}
	kubectl, err := target.Kubectl(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("export KUBECONFIG=%q PATH=%q:\"$PATH\"\n", target.Kubeconfig(), filepath.Dir(kubectl))
	return nil
}
