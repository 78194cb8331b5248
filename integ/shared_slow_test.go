//go:build integration && slow

package integ

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/ledger"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestTwentyJobsOnOneCluster(t *testing.T) {
	const jobs, rounds, sqlEvery, atOnce = 20, 5, 4, 4
	// Java's caches hold classes softly. It lets go of them before it runs out of metaspace, and with this option at each collection.
	host := startHost(t, harness.Flink1, jobs, harness.Patch{"flinkConfig": harness.Patch{
		"execution.checkpointing.interval": nil, "env.java.opts.jobmanager": "-XX:SoftRefLRUPolicyMSPerMB=0",
	}})
	var all []*guest
	for i := range jobs {
		all = append(all, newGuest(t, host, fmt.Sprint("job-", i), i%sqlEvery == 0))
	}
	awaitJobs(all, v1beta1.SourceFirstDeploy)

	var metaspace []int
	var downtimes []time.Duration
	for round := range rounds {
		for batch := range slices.Chunk(all, atOnce) {
			for _, guest := range batch {
				guest.patch(harness.Patch{"restartNonce": fmt.Sprint(round)})
			}
			for _, guest := range batch {
				downtimes = append(downtimes, guest.awaitJob(v1beta1.SourceSavepoint).Status.LastUpdateDowntime.Duration)
			}
		}
		metaspace = append(metaspace, metaspaceOf(t, host))
	}
	slices.Sort(downtimes)
	t.Logf("metaspace in MiB after each %d updates: %v; median downtime: %s", jobs, metaspace, downtimes[len(downtimes)/2])
	// At this rate a JobManager with Flink's default of 256 MiB would last for more than a thousand updates.
	assert.LessOrEqual(t, metaspace[rounds-1]-metaspace[0], 10)
	awaitJars(t, host, all)
	assert.EqualValues(t, 1, host.Get().Status.RunCount)

	lost := time.Now()
	host.Signal(host.CurrentPods(harness.JobManager)[0], "KILL")
	awaitJobs(all, v1beta1.SourceCheckpoint)
	t.Logf("all jobs were confirmed %s after the JobManager's end", time.Since(lost).Round(time.Second))
	for _, guest := range all {
		guest.assertStateKept()
	}
}

// metaspaceOf returns what the JobManager keeps in MiB. Classes are unloaded only by a full collection, which Java starts before it runs out.
func metaspaceOf(t *testing.T, host *harness.App) int {
	pod := host.CurrentPods(harness.JobManager)[0].Name
	host.Exec(pod, "bash", "-c", `for _ in 1 2; do jcmd StandaloneSessionClusterEntrypoint GC.run || exit; done`)
	var metrics []struct{ Value json.Number }
	// Flink answers from its last fetch, and fetches at most every ten seconds.
	for _, pause := range []time.Duration{11 * time.Second, 2 * time.Second, 0} {
		require.NoError(t, host.Flink(http.MethodGet, "/jobmanager/metrics?get=Status.JVM.Memory.Metaspace.Used", nil, &metrics))
		time.Sleep(pause)
	}
	used, err := metrics[0].Value.Int64()
	require.NoError(t, err)
	return int(used >> 20)
}

func TestAJobIsFencedAloneOnAClusterWithHighAvailability(t *testing.T) {
	t.Parallel()
	host := startHost(t, harness.Flink2, 3, nil)
	host.Kubectl("apply", "-f", filepath.Join(env.Root, "deploy/high-availability.yaml"))
	host.Patch(harness.Patch{"highAvailability": harness.Patch{"storageDir": "file://" + host.Dir + "/ha"}})
	host.AwaitPhase(v1beta1.PhaseRunning)
	orders, bystander := newGuest(t, host, "orders", false), newGuest(t, host, "bystander", true)
	awaitJobs([]*guest{orders, bystander}, v1beta1.SourceFirstDeploy)

	// Nothing but the session cluster knows of the old job then.
	orders.patch(harness.Patch{"deleteMode": "None"})
	orders.delete()
	orders.apply()
	orders.awaitJob(v1beta1.SourceNamesake)

	// The update is given up while its main() is about to submit the job.
	orders.patch(harness.Patch{"programArgs": orders.data.Args("--main-delay", "15000")})
	given := orders.await("a submission", func(app *v1beta1.FlinkApplication) bool {
		return app.Status.Next != nil && app.Status.Next.Submission != nil
	}).Status.Next.JobID
	orders.patch(harness.Patch{"forceRollback": true})
	orders.awaitJob(v1beta1.SourceSavepoint)
	// It fails for its id, or sooner for its jar, which is deleted by then.
	host.Await("the refusal of the late job", func() bool {
		return strings.Contains(host.Kubectl("logs", host.CurrentPods(harness.JobManager)[0].Name), "Failed to execute job 'ledger'")
	})
	var placeholder struct{ Name string }
	require.NoError(t, host.Flink(http.MethodGet, "/jobs/"+given, nil, &placeholder))
	assert.Contains(t, placeholder.Name, "uses up the id")
	assert.False(t, slices.ContainsFunc(orders.data.Ledger(), func(entry ledger.Entry) bool { return strings.HasSuffix(entry.Instance, given) }))

	orders.assertStateKept()
	host.Signal(host.CurrentPods(harness.JobManager)[0], "KILL")
	orders.data.AwaitStarts(len(orders.data.Ledger().Starts()) + 1)
	bystander.awaitReason(v1beta1.ReasonJobRunning, bystander.job)
	orders.data.AssertStateKept(orphanReplay)
	bystander.assertStateKept()

	// A main() may be what ends the JobManager, so a loss during its check counts as an attempt.
	orders.patch(harness.Patch{"forceRollback": nil, "programArgs": orders.data.Args("--main-delay", "10000")})
	orders.await("a check", func(app *v1beta1.FlinkApplication) bool {
		return app.Status.Next != nil && app.Status.Next.Host != nil && app.Status.Next.Host.CheckedBy != ""
	})
	host.Signal(host.CurrentPods(harness.JobManager)[0], "KILL")
	progress := orders.await("another attempt", func(app *v1beta1.FlinkApplication) bool {
		return app.Status.Handover != nil && app.Status.Handover.FailedRuns > 0
	}).Status.Handover
	assert.Contains(t, progress.LastFailure.Message, "was lost while it checked the job")
	orders.awaitJob(v1beta1.SourceSavepoint)
	orders.data.AssertStateKept(orphanReplay)
}

func TestJobsWhoseMainHangsHoldUpNoNeighbour(t *testing.T) {
	t.Parallel()
	// Flink's own default serves four requests at a time.
	const hanging = 5
	host := startHost(t, harness.Flink1, hanging+1, nil)
	bystander := newGuest(t, host, "bystander", false)
	bystander.awaitJob(v1beta1.SourceFirstDeploy)
	var stuck []*guest
	for i := range hanging {
		g := &guest{t: t, name: fmt.Sprint("stuck-", i), host: host, arguments: []string{"--main-delay", "3600000"}}
		stuck = append(stuck, g.create())
	}
	for _, g := range stuck {
		g.awaitReason(v1beta1.ReasonRunningPreflight, "")
	}

	bystander.patch(harness.Patch{"restartNonce": "1"})
	bystander.awaitJob(v1beta1.SourceSavepoint)
	bystander.assertStateKept()
	time.Sleep(3 * time.Minute)
	for _, g := range stuck {
		g.awaitReason(v1beta1.ReasonProgramFailed, "main() has not built a job within 4 minutes")
	}
	assert.EqualValues(t, 1, host.Get().Status.RunCount)
}
