//go:build integration && slow

package integ

import (
	"encoding/json"
	"net/http"
	"path"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestDamagedMetadataIsPassedOverAndNamed(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	before := app.Get()
	directory := onNode(before.Status.Current.CheckpointDirectory)
	// One file is empty. The other has a header with the highest id, and then breaks off.
	app.Shell(`mkdir -m 777 "$1"/chk-999{8,9}; touch "$1/chk-9999/_metadata"
		printf '\x49\x60\x67\x2d\0\0\0\4\0\0\0\0\0\0\x27\x0e\0\0' >"$1/chk-9998/_metadata"`, directory)
	app.Kubectl("delete", "pod", app.CurrentPods(harness.JobManager)[0].Name)
	before = app.AwaitNewJob(before)
	app.AwaitEvent("chk-9999/_metadata is damaged")
	app.AssertStateKept(checkpointReplay)

	// With no other checkpoint, the damaged one may hold what sinks have committed.
	directory = onNode(before.Status.Current.CheckpointDirectory)
	var checkpoint string
	app.WhileOperatorIsDown(func() {
		app.Kubectl("delete", "pod", app.CurrentPods(harness.JobManager)[0].Name)
		checkpoint = strings.TrimSpace(app.Shell(`for file in "$1"/chk-*/_metadata; do mv "$file" "$file~"; touch "$file"; done; echo "$file"`, directory))
	})
	app.AwaitCondition(v1beta1.ConditionStalled, metav1.ConditionTrue, path.Base(checkpoint)+" is damaged")
	app.Shell(`mv "$1~" "$1"`, checkpoint)
	assert.Equal(t, path.Dir(checkpoint), onNode(app.AwaitNewJob(before).Status.Current.RestorePoint.Path))
	app.AssertStateKept(orphanReplay)
}

func TestPreflightLeavesLibrariesAClassLoader(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	// This is how Hadoop comes to be on Flink's own class path.
	onClassPath := harness.Patch{"envConfig": harness.Patch{"env": []harness.Patch{{"name": "HADOOP_CLASSPATH", "value": "/opt/flink/usrlib/ledger.jar"}}}}
	app.Deploy(harness.Patch{
		"programArgs": app.Args("--library", "core-site.xml"), "jobManagerConfig": onClassPath,
		"flinkConfig": harness.Patch{"classloader.parent-first-patterns.additional": "ledger."},
	})
	before := app.Get()
	app.Patch(harness.Patch{"restartNonce": "2"})
	assert.Equal(t, v1beta1.PhaseRunning, app.AwaitNewJob(before).Status.Phase)
	assert.Len(t, app.MainArgs(), 4, "a check and a submission for each job")
	app.AssertStateKept(0)
}

func TestTheCauseOfAWideFailureIsShown(t *testing.T) {
	const subtasks = 200
	app := env.NewApp(t, harness.Flink1)
	app.Apply(harness.Patch{
		"entryClass": "ledger.Wide", "parallelism": subtasks, "taskManagerConfig": harness.Patch{"taskSlots": subtasks},
		// Flink lists the failures within one delay as concurrent.
		"flinkConfig": harness.Patch{"restart-strategy.exponential-delay.initial-backoff": "1 min"},
	})
	app.Await("Flink's list of exceptions to pass 2 MiB", func() bool {
		var reply json.RawMessage
		next := app.Get().Status.Next
		return next != nil && next.Seen && app.Flink(http.MethodGet, "/jobs/"+next.JobID+"/exceptions?maxExceptions=3", nil, &reply) == nil && len(reply) > 2<<20
	})
	// What the operator read while the list was short must not stand in.
	app.WhileOperatorIsDown(func() {
		app.Kubectl("patch", "flinkapplication", harness.AppName, "--subresource=status", "--type=merge", `--patch={"status":{"conditions":null}}`)
	})
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "asked to fail everywhere")
}

func TestTheChangelogBackendDamagesNoSavepoint(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	settings := harness.Patch{
		"state.changelog.storage": "filesystem", "state.changelog.dstl.dfs.base-path": "file://" + app.Dir + "/changelog",
		"state.changelog.periodic-materialize.interval": "2s",
	}
	app.Deploy(harness.Patch{"flinkConfig": settings})
	app.Patch(harness.Patch{"savepoints": harness.Patch{"nonce": "1"}})
	app.Await("a savepoint", func() bool { return len(app.Get().Status.Savepoints) > 0 })
	before := app.Get()
	canonical, inCode := before.Status.Savepoints[0].Path, app.Args("--set", "state.changelog.enabled=true", "--state-mb", "2")

	app.Patch(harness.Patch{"programArgs": inCode})
	after := app.AwaitNewJob(before).Status
	require.Equal(t, v1beta1.PhaseRunning, after.Phase, "%+v", after.Failure)
	assert.True(t, after.Current.Changelog)
	app.AssertStateKept(0)

	// The second megabyte gives the job something to materialize. After that, Flink deletes what it takes to be its own.
	app.Await("a materialization", func() bool {
		return strings.Contains(app.Kubectl("logs", app.CurrentPods(harness.TaskManager)[0].Name), "finishes materialization")
	})
	app.AwaitRecords(checkpointReplay)
	bytes, err := strconv.Atoi(strings.TrimSpace(app.Shell(`cat "$1"/* | wc -c`, onNode(after.Current.RestorePoint.Path))))
	require.NoError(t, err)
	assert.Greater(t, bytes, 1<<20, "the savepoint has lost its megabyte of keyed state")

	rewind := harness.Patch{"flinkConfig": settings, "programArgs": inCode, "restoreFrom": harness.Patch{"nonce": "1", "path": canonical}}
	assertRefused(t, app, rewind, v1beta1.ReasonStateIncompatible, "would damage a canonical savepoint")
}

func TestAHorizontalPodAutoscalerCanScaleIt(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	before := app.Get()
	app.Kubectl("autoscale", "flinkapplication", harness.AppName, "--min=2", "--max=2")
	assert.EqualValues(t, 2, app.AwaitNewJob(before).Status.JobStatus.Parallelism)
	app.AssertStateKept(0)
	// The cluster serves no metrics. The autoscaler asks for them only once it has a selector.
	app.Await("the autoscaler to ask for the pods' metrics", func() bool {
		return app.Kubectl("get", "hpa", harness.AppName, `--output=jsonpath={.status.conditions[?(@.type=="ScalingActive")].reason}`) == "FailedGetResourceMetric"
	})
}
