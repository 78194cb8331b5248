//go:build integration

// Package integ tests the operator as users meet it: as a pod in real Kubernetes, with real Flink.
package integ

import (
	"os"
	"path"
	"strings"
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

const (
	// checkpointReplay is ten seconds of the job, which takes a checkpoint every two.
	checkpointReplay = 200
	// orphanReplay adds the minute for which tasks can go on, committing nothing, after their JobManager has vanished.
	orphanReplay = checkpointReplay + 1200
)

// onNode turns one of Flink's file URLs into the path that the harness lists.
func onNode(url string) string { return path.Clean(strings.TrimPrefix(url, "file:")) }
