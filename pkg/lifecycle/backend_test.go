package lifecycle

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func backendIs(backend flink.Backend) func(*Cluster) {
	return func(cluster *Cluster) {
		jobIs(flink.Running)(cluster)
		cluster.Flink.CheckpointConfig.Backend = backend
	}
}

func TestForStIsStoppedWithANativeSavepoint(t *testing.T) {
	for backend, native := range map[string]bool{"ForStStateBackend": true, "EmbeddedRocksDBStateBackend": false} {
		f := newFixture(t)
		f.running()
		f.see(f.status.Current, backendIs(flink.BackendOf(backend, false)))
		f.stopping()
		assert.Equal(t, native, requests[flink.Stop](f)[0].Native, backend)
	}
}

func TestAChangelogThatTheCodeTurnsOnGetsAnotherTry(t *testing.T) {
	f := newFixture(t)
	f.running()
	f.updateSubmitted()
	require.False(t, requests[flink.Submit](f)[0].Program.BorrowState)
	first := f.status.Next
	f.see(first, backendIs(flink.Backend{Changelog: true}))
	assert.Equal(t, first.JobID, f.status.Abandoned.JobID)
	assert.Equal(t, first.Revision, f.status.Next.Revision)
	assert.True(t, f.status.Next.Changelog)
}

func TestRetentionKeepsWhatAJobHasBorrowed(t *testing.T) {
	for _, changelog := range []bool{false, true} {
		f := newFixture(t)
		f.running()
		f.see(f.status.Current, backendIs(flink.Backend{Changelog: changelog}))
		f.updateSubmitted()
		assert.Equal(t, changelog, requests[flink.Submit](f)[0].Program.BorrowState)
		f.confirm()
		f.status.Savepoints = []v1beta1.Savepoint{{Path: "s3://b/sp/newer", SizeBytes: 1}, {Path: f.status.Current.RestorePoint.Path, SizeBytes: 1}}
		f.app.Spec.Savepoints.Keep = new(int32(1))
		f.step()
		assert.Equal(t, changelog, len(requests[flink.Dispose](f)) == 0)
	}
}

func TestAClusterThatWillNotDoLeavesTheOldJobAlone(t *testing.T) {
	for reason, spoil := range map[v1beta1.Reason]func(view *flink.View, given map[string]string){
		v1beta1.ReasonFlinkTooOld: func(view *flink.View, _ map[string]string) { view.Overview.Version = "1.17.2-vendor" },
		v1beta1.ReasonSettingRefused: func(view *flink.View, given map[string]string) {
			given["execution.savepoint.path"] = "s3://old"
			view.Settings = new(flink.ReadSettings(given))
		},
		v1beta1.ReasonSettingsLost: func(view *flink.View, given map[string]string) {
			given["a.title"] = "twowords"
			view.Settings = new(flink.ReadSettings(given))
		},
	} {
		f := newFixture(t)
		f.running()
		f.app.Spec.FlinkConfig = v1beta1.FlinkConfig{"a.title": json.RawMessage(`"two words"`)}
		f.step()
		next := f.status.Next
		f.see(next, func(cluster *Cluster) {
			started(cluster)
			spoil(&cluster.Flink, maps.Clone(f.given[next.Cluster]))
		})
		f.is(v1beta1.PhaseDeployFailed, reason, true)
		assert.Empty(t, f.calls)
	}
}

func TestAnOldFlinkThatHasRunIsRecovered(t *testing.T) {
	f := newFixture(t)
	f.running()
	f.see(f.status.Current, restarted)
	f.see(f.status.Next, func(cluster *Cluster) {
		started(cluster)
		cluster.Flink.Overview.Version = "1.15.4"
	})
	assert.Equal(t, v1beta1.PhaseRecovering, f.status.Phase)
}

func TestSingleStopsNoJobForAFlinkThatWillBeRefused(t *testing.T) {
	f := newFixture(t)
	f.running()
	f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.Overview.Version = "1.17.2" })
	f.app.Spec.DeploymentMode, f.app.Spec.RestartNonce = v1beta1.DeploymentModeSingle, "2"
	f.step()
	f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonFlinkTooOld, true)
	assert.Empty(t, f.calls)
}

func TestARescaleInPlaceStopsNoJobOnAFlinkThatIsTooOld(t *testing.T) {
	f := newFixture(t)
	f.app.Spec.ScaleMode = v1beta1.ScaleModeInPlace
	f.running()
	f.see(f.status.Current, func(cluster *Cluster) { cluster.Flink.Overview.Version = "1.17.2" })
	f.app.Spec.Parallelism++
	f.step()
	f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonFlinkTooOld, true)
	assert.Empty(t, f.calls)
}

func TestTheWayBackKeepsWhatItHasBorrowed(t *testing.T) {
	f := newFixture(t)
	f.running()
	f.see(f.status.Current, backendIs(flink.Backend{Changelog: true}))
	f.updateSubmitted()
	f.confirm()
	f.status.Savepoints = []v1beta1.Savepoint{{Path: "s3://b/sp/newer", SizeBytes: 1}, {Path: f.status.Current.RestorePoint.Path, SizeBytes: 1}}
	f.app.Spec.Savepoints.Keep, f.app.Spec.FallbackWithoutState = new(int32(1)), true
	f.see(f.status.Current, restarted)
	f.see(f.status.Next, started)
	f.see(f.status.Current, vacated)
	answer[flink.Look](f, flink.Result{}, nil)
	f.confirm()
	require.Equal(t, v1beta1.SourceFallbackWithoutState, f.status.Current.RestorePoint.Source)
	f.step()
	assert.Empty(t, requests[flink.Dispose](f))
}

func TestASuccessorWithTheChangelogGetsANativeSavepoint(t *testing.T) {
	f := newFixture(t)
	f.running()
	f.inPreflight()
	answer[flink.Check](f, flink.Result{Verdict: flink.Verdict{Changelog: true}}, nil)
	f.storagePasses()
	answer[flink.WarmUp](f, flink.Result{}, nil)
	assert.True(t, requests[flink.Stop](f)[0].Native)
	f.stopEnds(flink.StopCompleted, flink.Finished)
	assert.True(t, requests[flink.Submit](f)[0].Program.BorrowState)
}
