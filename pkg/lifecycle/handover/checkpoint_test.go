package handover_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// update is one from Flink 1.20.1.
type update struct {
	from, to  v1beta1.Backend
	version   string
	unaligned bool
	// unchecked says that the old job has had no pre-flight.
	oldHeapTimers, newHeapTimers, unchecked, needsSavepoint bool
}

var onRocksDB = update{from: v1beta1.BackendRocksDB, to: v1beta1.BackendRocksDB, version: "1.20.3"}

// passPreflight leads a new application to the end of its first update's checks.
func (u update) passPreflight(f *lifecycletest.Fixture) {
	f.Running()
	f.See(f.Status.Current, func(cluster *model.Cluster) {
		view := &cluster.Flink
		view.Overview.Version, view.CheckpointConfig.Backend.Kind, view.CheckpointConfig.Unaligned = "1.20.1", u.from, u.unaligned
	})
	f.Status.Current.Plan = &v1beta1.Plan{Backend: u.from, HeapTimers: u.oldHeapTimers}
	if u.unchecked {
		f.Status.Current.Plan = nil
	}
	f.InPreflight()
	f.Change(f.Status.Next.Cluster, func(cluster *model.Cluster) { cluster.Flink.Overview.Version = u.version })
	passed := lifecycletest.Passed
	passed.Verdict.Plan.Backend, passed.Verdict.Plan.HeapTimers, passed.Verdict.NeedsSavepoint = u.to, u.newHeapTimers, u.needsSavepoint
	lifecycletest.Answer[flink.Check](f, passed, nil)
	f.StoragePasses()
	lifecycletest.Answer[flink.WarmUp](f, flink.Result{}, nil)
}

func TestASavepointIsNativeOnlyWhereTheSuccessorCanReadIt(t *testing.T) {
	for u, native := range map[update]bool{
		onRocksDB: true,
		{from: v1beta1.BackendRocksDB, to: v1beta1.BackendHashMap, version: "1.20.1"}: false,
		{from: v1beta1.BackendRocksDB, to: v1beta1.BackendRocksDB, version: "2.2.0"}:  false,
		{from: v1beta1.BackendRocksDB, version: "1.20.1"}:                             false,
		{from: v1beta1.BackendHashMap, to: v1beta1.BackendHashMap, version: "1.20.1"}: false,
	} {
		f := lifecycletest.New(t)
		u.passPreflight(f)
		assert.Equal(t, native, lifecycletest.Requests[flink.Stop](f)[0].Native, "%+v", u)
	}

	f := lifecycletest.New(t)
	f.App.Spec.Savepoints.Format = v1beta1.FormatCanonical
	onRocksDB.passPreflight(f)
	assert.False(t, lifecycletest.Requests[flink.Stop](f)[0].Native)
}

func TestTimersOnTheHeapGoThroughACanonicalSavepoint(t *testing.T) {
	before, after, unknown := onRocksDB, onRocksDB, onRocksDB
	before.oldHeapTimers, after.newHeapTimers, unknown.unchecked = true, true, true
	for _, u := range []update{before, after, unknown} {
		assert.False(t, lifecycletest.Requests[flink.Stop](byCheckpoint(t, u))[0].Native, "%+v", u)

		f := lifecycletest.New(t)
		f.App.Spec.Savepoints.Format = v1beta1.FormatNative
		u.passPreflight(f)
		assert.Equal(t, u.unchecked, lifecycletest.Requests[flink.Stop](f)[0].Native, "%+v", u)
	}
}

func byCheckpoint(t *testing.T, u update) *lifecycletest.Fixture {
	f := lifecycletest.New(t)
	f.App.Spec.StopWith = v1beta1.StopWithCheckpoint
	u.passPreflight(f)
	return f
}

func TestAJobIsCancelledOnlyAfterItsLastCheckpoint(t *testing.T) {
	for backend, borrows := range map[v1beta1.Backend]bool{v1beta1.BackendRocksDB: false, v1beta1.BackendForSt: true} {
		f := byCheckpoint(t, update{from: backend, to: backend, version: "1.20.1"})
		old := f.Status.Current
		lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(old, 5)}, nil)
		require.Nil(t, f.Status.Current.Fence)
		lifecycletest.Answer[flink.FinalCheckpoint](f, flink.Result{}, nil)
		f.Is(v1beta1.PhaseCancelling, v1beta1.ReasonFencingJob, false)
		f.See(old, lifecycletest.JobIs(flink.Canceled))
		lifecycletest.Answer[flink.Look](f, flink.Result{Newest: f.Checkpoint(old, 7)}, nil)
		assert.EqualValues(t, 7, f.Status.Next.RestorePoint.CheckpointID)
		assert.Equal(t, borrows, lifecycletest.Requests[flink.Submit](f)[0].Program.BorrowState, backend)
		assert.Empty(t, lifecycletest.Requests[flink.Stop](f))
	}
}

func TestASavepointIsTakenWhereACheckpointWillNotDo(t *testing.T) {
	unaligned, otherBackend, fewerOperators := onRocksDB, onRocksDB, onRocksDB
	unaligned.unaligned, otherBackend.to, fewerOperators.needsSavepoint = true, v1beta1.BackendHashMap, true
	ageing := lifecycletest.New(t)
	ageing.App.Spec.StopWith, ageing.App.Spec.MaxCheckpointRestoreAgeSeconds = v1beta1.StopWithCheckpoint, new(int32(120))
	onRocksDB.passPreflight(ageing)
	dropping := lifecycletest.New(t)
	dropping.App.Spec.StopWith, dropping.App.Spec.AllowNonRestoredState = v1beta1.StopWithCheckpoint, true
	onRocksDB.passPreflight(dropping)
	unreadable, failed := byCheckpoint(t, onRocksDB), byCheckpoint(t, onRocksDB)
	lifecycletest.Answer[flink.Look](unreadable, flink.Result{}, lifecycletest.Refused)
	lifecycletest.Answer[flink.Look](failed, flink.Result{Newest: failed.Checkpoint(failed.Status.Current, 5)}, nil)
	lifecycletest.Answer[flink.FinalCheckpoint](failed, flink.Result{}, errors.New("timeout"))
	for i, f := range []*lifecycletest.Fixture{byCheckpoint(t, unaligned), byCheckpoint(t, otherBackend), byCheckpoint(t, fewerOperators), ageing, dropping, unreadable, failed} {
		assert.Len(t, lifecycletest.Requests[flink.Stop](f), 1, i)
		assert.Nil(t, f.Status.Current.Fence, i)
		assert.Contains(t, f.Reasons(), "CheckpointNotUsed", i)
	}
}
