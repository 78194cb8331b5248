package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// sized returns a job of two subtasks, one on each TaskManager, in a cluster with room for ten pods.
func sized(t *testing.T, options v1beta1.FlinkApplicationSpec) *simScaling {
	s := newScalingSimulation(1, false)
	t.Cleanup(s.close)
	s.flink.Version, s.taskSlots, s.nodes.Room = "2.2.0", 1, 10
	s.faults.spells = append(s.faults.spells, simSpell{noRoom, s.clock.Now(), s.clock.Now().Add(time.Hour)})
	manifest := simManifest{simDesign: plainDesign, options: options}
	manifest.Parallelism = 2
	s.apply(manifest)
	s.run(3 * time.Minute)
	return s
}

func blocks(subtasks v1beta1.Subtasks) map[string]v1beta1.Subtasks {
	return map[string]v1beta1.Subtasks{"blocks": subtasks}
}

// change edits the manifest, and lets ten minutes pass.
func (s *simScaling) change(t *testing.T, edit func(*simManifest)) {
	t.Helper()
	s.edit(edit)
	s.run(10 * time.Minute)
	require.Empty(t, s.failure)
}

func (s *simScaling) assertRunsWith(t *testing.T, subtasks int32, reason v1beta1.Reason) {
	t.Helper()
	require.Empty(t, s.failure)
	require.NotNil(t, s.job(), s.app().Status.Reason)
	assert.Equal(t, []any{subtasks, subtasks, string(reason)}, []any{s.job().Parallelism(), s.taskManagers(), s.app().Status.Reason})
}

func TestARecoveryDoesNotWaitForASizeThatWasGivenUp(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(3)})
	lost := s.job()
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(20) })
	hit(true, deletePod)(s.simulation)
	s.run(2 * time.Minute)
	require.NotNil(t, s.job())
	assert.NotSame(t, lost, s.job())
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(4) })
	s.assertRunsWith(t, 4, v1beta1.ReasonJobRunning)
}

func TestASizeWithNoRoomCanBeCorrected(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(20)})
	require.Nil(t, s.job())
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(3) })
	s.assertRunsWith(t, 3, v1beta1.ReasonJobRunning)

	s.change(t, func(m *simManifest) { m.Nonce, m.options.VertexParallelism = 1, blocks(20) })
	s.assertRunsWith(t, 3, v1beta1.ReasonUnschedulable)
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(4) })
	s.assertRunsWith(t, 4, v1beta1.ReasonJobRunning)
}

func TestARecoveryTakesALowerBound(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 8}})
	s.setRate(300)
	s.run(10 * time.Minute)
	s.assertRunsWith(t, 8, v1beta1.ReasonJobRunning)
	s.nodes.Room = 5
	hit(true, deletePod)(s.simulation)
	s.run(10 * time.Minute)
	require.Nil(t, s.job())
	s.change(t, func(m *simManifest) { m.options.Autoscaler = &v1beta1.Autoscaler{MaxParallelism: 4} })
	s.assertRunsWith(t, 4, v1beta1.ReasonJobRunning)
}

func TestASpecThatIsGivenUpDoesNotShrinkTheJob(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 8}})
	s.setRate(300)
	s.run(10 * time.Minute)
	s.change(t, func(m *simManifest) { m.Nonce, m.Parallelism, m.options.Autoscaler = 1, 8, nil })
	s.assertRunsWith(t, 8, v1beta1.ReasonUnschedulable)
}

func TestTheFirstVertexParallelismIsGivenUpLikeAnyOther(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{})
	s.edit(func(m *simManifest) { m.options.VertexParallelism = blocks(20) })
	s.run(7 * time.Minute)
	s.assertRunsWith(t, 2, v1beta1.ReasonUnschedulable)
	assert.Zero(t, s.job().Rescales())
}

func TestNewClusterRetriesARescaleThatFailed(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{})
	s.change(t, func(m *simManifest) { m.Parallelism = 12 })
	s.assertRunsWith(t, 2, v1beta1.ReasonUnschedulable)
	s.nodes.Room = 0
	s.change(t, func(m *simManifest) { m.options.ScaleMode = v1beta1.ScaleModeNewCluster })
	s.assertRunsWith(t, 12, v1beta1.ReasonJobRunning)
}

func TestARescaleHidesNoTrouble(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 8}})
	s.nodes.Room = 3
	s.setRate(300)
	s.run(time.Minute)
	require.NotNil(t, s.app().Status.Current.LiveRescale())
	s.job().Cluster.SetFaults(flinktest.Faults{FailTask: true})
	s.run(time.Minute)
	assert.False(t, meta.IsStatusConditionTrue(s.app().Status.Conditions, v1beta1.ConditionReady))

	s = sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(3)})
	s.job().Cluster.SetFaults(flinktest.Faults{Unreachable: true})
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(4) })
	assert.Equal(t, string(v1beta1.ReasonJobManagerUnreachable), s.app().Status.Reason)
}

func TestBoundsThatCannotBeMetAreNotTriedAgainAtOnce(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 8}})
	s.setRate(300)
	s.run(10 * time.Minute)
	s.job().Cluster.SetFaults(flinktest.Faults{FailSnapshot: true})
	s.change(t, func(m *simManifest) { m.options.Autoscaler = &v1beta1.Autoscaler{MaxParallelism: 3} })
	require.NotNil(t, s.app().Status.Autoscaler.Limit)
	assert.EqualValues(t, 1, s.app().Status.Autoscaler.Limit.Times)
}

func TestAJobThatReadsNothingIsCalledBlocked(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 8}})
	s.flink.Backlog()
	s.flink.Load.SinkLimit = 1e-9
	s.run(5 * time.Minute)
	assert.Equal(t, v1beta1.LimitBlocked, s.app().Status.Autoscaler.Reason)
	s.flink.Load.SinkLimit = 0
	s.run(time.Hour)
	assert.NotEqual(t, v1beta1.LimitBlocked, s.app().Status.Autoscaler.Reason)
}

func TestAGrowthIsJudgedOnceABlockedJobGoesOn(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 8}})
	s.flink.Load.SinkLimit = 100
	s.setRate(280)
	require.True(t, s.runUntil(2*time.Minute, func() bool { return s.job() != nil && s.job().Rescales() == 1 }))
	s.flink.Load.SinkLimit = 1e-9
	s.run(5 * time.Minute)
	require.Equal(t, v1beta1.LimitBlocked, s.app().Status.Autoscaler.Reason)
	s.flink.Backlog()
	s.flink.Load.SinkLimit = 100
	s.run(5 * time.Minute)
	s.assertRunsWith(t, 2, v1beta1.ReasonJobRunning)
	assert.Equal(t, v1beta1.LimitSlowSink, s.app().Status.Autoscaler.Reason)
}

func TestACheckpointThatOutlastsTheCallConfirmsARescale(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(3)})
	s.job().Cluster.SetFaults(flinktest.Faults{SnapshotDelay: 40 * time.Second})
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(4) })
	s.assertRunsWith(t, 4, v1beta1.ReasonJobRunning)
}

func TestPodsAreFreedOnceFlinkTellsWhereTheSubtasksAre(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(4)})
	s.faults.placementRefused = true
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(3) })
	require.EqualValues(t, 4, s.taskManagers())
	s.faults.placementRefused = false
	s.run(5 * time.Minute)
	s.assertRunsWith(t, 3, v1beta1.ReasonJobRunning)
}

func TestARecoveryWaitsForNoSlotsOfAMistypedVertex(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(3)})
	s.change(t, func(m *simManifest) {
		m.options.VertexParallelism = map[string]v1beta1.Subtasks{"blocks": 3, "blokcs": 64}
	})
	hit(true, deletePod)(s.simulation)
	s.run(3 * time.Minute)
	s.assertRunsWith(t, 3, v1beta1.ReasonRescaleFailed)
}

// failBelow has each job fail that has fewer subtasks, as if it ran out of memory.
func (s *simScaling) failBelow(subtasks int32) {
	s.faults.ailments = []*simAilment{{apply: func(f *flinktest.Faults) { f.FailBelow = subtasks }}}
	s.faults.spells = append(s.faults.spells, simSpell{tasksFail, s.clock.Now(), s.clock.Now().Add(time.Hour)})
	s.applyAilments()
}

func TestARecoveryKeepsOffASizeThatHasFailed(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(4)})
	s.failBelow(2)
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(1) })
	s.assertRunsWith(t, 4, v1beta1.ReasonJobFailing)
	hit(true, deletePod)(s.simulation)
	s.run(10 * time.Minute)
	s.assertRunsWith(t, 4, v1beta1.ReasonJobFailing)
	assert.Nil(t, s.app().Status.Handover)
}

func TestASizeAtWhichARecoveredJobFailsCanBeCorrected(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(3)})
	hit(true, deletePod)(s.simulation)
	s.failBelow(4)
	s.run(10 * time.Minute)
	require.NotNil(t, s.app().Status.Handover)
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(4) })
	s.assertRunsWith(t, 4, v1beta1.ReasonJobRunning)
}

func TestASizeWithNoRoomCanBeCorrectedDuringALiveRescale(t *testing.T) {
	s := sized(t, v1beta1.FlinkApplicationSpec{VertexParallelism: blocks(3)})
	job := s.job()
	s.edit(func(m *simManifest) { m.Parallelism, m.options.VertexParallelism = 3, blocks(20) })
	s.run(time.Minute)
	s.change(t, func(m *simManifest) { m.options.VertexParallelism = blocks(5) })
	s.assertRunsWith(t, 5, v1beta1.ReasonJobRunning)
	assert.Same(t, job, s.job())
}
