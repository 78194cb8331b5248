package lifecycletest

import (
	"fmt"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// FirstJobSubmitted leads from a new application to its first submission.
func (f *Fixture) FirstJobSubmitted() {
	f.Helper()
	f.Step()
	f.See(f.Status.Next, Started)
	Answer[flink.Mark](f, flink.Result{}, nil)
	f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonSubmittingJob, false)
}

// Confirm lets the submitted job run and complete a checkpoint.
func (f *Fixture) Confirm() {
	f.Helper()
	next := f.Status.Next
	f.See(next, JobIs(flink.Running))
	f.See(next, func(cluster *model.Cluster) {
		cluster.Flink.Checkpoints = &flink.Checkpoints{Completed: 1, Latest: f.Checkpoint(next, 5)}
		if path := next.RestorePoint.Path; path != "" {
			cluster.Flink.Checkpoints.Restores, cluster.Flink.Checkpoints.Restored = 1, &flink.Checkpoint{Path: path}
		}
	})
	require.Equal(f, next.JobID, f.Status.Current.JobID)
}

// Running leads from a new application to a running job.
func (f *Fixture) Running() {
	f.Helper()
	f.FirstJobSubmitted()
	f.Confirm()
	f.Is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
	f.Calls, f.Events = nil, nil
}

// InPreflight leads from a running job to the checks of an update.
func (f *Fixture) InPreflight() {
	f.Helper()
	f.App.Spec.Image = "orders:2"
	f.Step()
	f.See(f.Status.Next, Started)
	f.Is(v1beta1.PhaseClusterStarting, v1beta1.ReasonRunningPreflight, false)
}

// Stopping leads from a running job to its stop for an update.
func (f *Fixture) Stopping() {
	f.Helper()
	f.InPreflight()
	Answer[flink.Check](f, Passed, nil)
	Answer[flink.Mark](f, flink.Result{}, nil)
	Answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
	Answer[flink.WarmUp](f, flink.Result{}, nil)
	f.Is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
}

// UpdateSubmitted leads from a running job to the submission of its successor.
func (f *Fixture) UpdateSubmitted() {
	f.Helper()
	f.Stopping()
	f.StopEnds(flink.StopCompleted, flink.Finished)
	f.Is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonSubmittingJob, false)
}

// SavepointsFail fails each attempt to stop the job, and lets its statistics show that none has left a savepoint.
func (f *Fixture) SavepointsFail() {
	f.Helper()
	f.StopsFail()
	f.StatisticsCatchUp()
}

// StopsFail fails as many attempts to stop the job as the policy allows.
func (f *Fixture) StopsFail() {
	f.Helper()
	f.StopEnds(flink.StopFailed, flink.Running)
	f.Pass(2 * time.Second)
	f.StopEnds(flink.StopFailed, flink.Running)
}

// StatisticsCatchUp polls the current job once Flink's cache has expired.
func (f *Fixture) StatisticsCatchUp() {
	f.Helper()
	f.Now = f.Now.Add(model.StatisticsLag + time.Second)
	f.See(f.Status.Current, func(*model.Cluster) {})
}

// Delete deletes the application.
func (f *Fixture) Delete() {
	f.Helper()
	f.App.DeletionTimestamp = &metav1.Time{Time: f.Now}
	f.Step()
}

// StoragePasses lets the checks of the storage pass.
func (f *Fixture) StoragePasses() {
	f.Helper()
	Answer[flink.Mark](f, flink.Result{}, nil)
	Answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
}

// SavepointBegins lets the check of the directory pass, if there is one.
func (f *Fixture) SavepointBegins() {
	f.Helper()
	if f.Step(); f.Status.Savepointing.InFlight == nil {
		Answer[flink.Mark](f, flink.Result{}, nil)
	}
	require.NotNil(f, f.Status.Savepointing.InFlight)
}

// Saved takes savepoints on demand, and returns their paths, oldest first.
func (f *Fixture) Saved(count int) (paths []string) {
	f.Helper()
	for i := range count {
		f.App.Spec.Savepoints.Nonce += "+"
		f.SavepointBegins()
		f.SavepointIs(flink.StopCompleted, fmt.Sprint("savepoint-", i))
		paths = append(paths, f.Status.Savepoints[0].Path)
	}
	return paths
}
