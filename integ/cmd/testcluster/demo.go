package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/ledger"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const demoNamespace = metav1.NamespaceDefault

func demo(ctx context.Context, target *cluster.Cluster) error {
	env, err := install(ctx, target, harness.Flink1)
	if err != nil {
		return err
	}
	began := time.Now()
	if err := env.WatchPhases(ctx, demoNamespace, func(phase v1beta1.Phase) {
		fmt.Printf("  %5.1f s  %s\n", time.Since(began).Seconds(), phase)
	}); err != nil {
		return err
	}

	fmt.Printf("\nDeploying %s, a job that counts records:\n", harness.ExampleManifest)
	before, err := change(ctx, env, "apply", "-f", filepath.Join(env.Root, harness.ExampleManifest))
	if err != nil {
		return err
	}
	fmt.Printf("\nThe count is at %d. Updating the job by changing spec.restartNonce:\n", before.Last().Count)
	nonce := fmt.Sprintf(`{"spec":{"restartNonce":"%d"}}`, time.Now().Unix())
	after, err := change(ctx, env, "patch", "flinkapplication", harness.AppName, "--type=merge", "--patch", nonce)
	if err != nil {
		return err
	}
	if err := showHandover(after[len(before)-1:]); err != nil {
		return err
	}

	fmt.Printf(`
The cluster is still running. To look around, and to open Flink's UI at http://localhost:8081:

  eval "$(go run ./integ/cmd/testcluster env)"
  kubectl describe flinkapplication %[1]s
  kubectl port-forward service/%[1]s 8081

To remove it all: make demo-down
`, harness.AppName)
	return nil
}

// change runs kubectl, and returns the ledger once the job of the new spec has counted for a while.
func change(ctx context.Context, env *harness.Env, args ...string) (ledger.Ledger, error) {
	if _, err := env.Kubectl(ctx, "", append([]string{"--namespace", demoNamespace}, args...)...); err != nil {
		return nil, err
	}
	if err := harness.Poll(ctx, "phase Running", func() error {
		app, err := env.Flink.FlinkV1beta1().FlinkApplications(demoNamespace).Get(ctx, harness.AppName, metav1.GetOptions{})
		if err != nil {
			return err
		}
		if app.Status.Phase != v1beta1.PhaseRunning || app.Status.ObservedGeneration != app.Generation {
			return fmt.Errorf("phase %q, conditions %+v", app.Status.Phase, app.Status.Conditions)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	return env.AwaitRecords(ctx, harness.ExampleDir, 40)
}

func showHandover(update ledger.Ledger) error {
	if len(update.Starts()) == 0 {
		return errors.New("the update started no new job")
	}
	if err := errors.Join(update.CheckStateKept(0), update.CheckOneWriter()); err != nil {
		return err
	}
	fmt.Printf("\nThe new job took over at count %d and is at %d. No record was lost or counted twice; the pause was %.1f s.\n",
		update.Starts().Last().Count, update.Last().Count, update.Downtime().Seconds())
	return nil
}
