//go:build integration

// Package integ tests the operator as users meet it: as a pod in real Kubernetes, with real Flink.
package integ

import (
	"os"
	"testing"

	"github.com/flinkoperator/flinkoperator/integ/harness"
)

var env *harness.Env

func TestMain(m *testing.M) { os.Exit(harness.Main(m, &env)) }

func onEachFlink(t *testing.T, test func(t *testing.T, app *harness.App)) {
	for _, version := range harness.FlinkVersions {
		t.Run(version, func(t *testing.T) { test(t, env.NewApp(t, version)) })
	}
}
