package autoscaler

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// rates is what a vertex does in each second. Only a source has emitted.
type rates struct {
	busy, blocked, read, written, emitted, backlogGrowth float64
	subtasks                                             []float64
	partitions                                           int32
	// noBacklog is for a source that reports none, and oldSource for one that measures no time.
	noBacklog, oldSource bool
}

func node(id string, parallelism int32, inputs ...flink.Edge) flink.Node {
	return flink.Node{ID: id, Name: id, Parallelism: parallelism, Required: parallelism, KeyGroups: 128, Inputs: inputs}
}

var (
	start      = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	onePerPod  = PolicyOf(&v1beta1.Autoscaler{MaxParallelism: 100}, 1)
	fourPerPod = PolicyOf(&v1beta1.Autoscaler{MaxParallelism: 100}, 4)
	// behind reads 100 of the 300 records that arrive in a second.
	behind = rates{busy: 0.01, blocked: 0.9, emitted: 100, written: 100, backlogGrowth: 200}
)

func sampleAt(age time.Duration, graph flink.Graph, all []rates) *flink.Sample {
	sample, seconds := &flink.Sample{At: start.Add(age), Since: start}, age.Seconds()
	scaled := func(rate float64) time.Duration { return time.Duration(rate * float64(age)) }
	for i, node := range graph {
		done := all[i]
		vertex := flink.Vertex{
			ID: node.ID, Parallelism: node.Parallelism, Read: int64(done.read * seconds), Written: int64(done.written * seconds),
			Busy: scaled(done.busy), BackPressured: scaled(done.blocked), Idle: scaled(float64(node.Parallelism) - done.busy - done.blocked),
		}
		if done.oldSource {
			vertex.Busy = -1
		}
		for _, busy := range done.subtasks {
			vertex.BusyTimes = append(vertex.BusyTimes, scaled(busy))
		}
		if len(node.Inputs) == 0 {
			vertex.Source = &flink.Source{Records: int64(done.emitted * seconds), Partitions: done.partitions}
			if !done.noBacklog {
				vertex.Source.Backlog = new(int64(done.backlogGrowth * seconds))
			}
		}
		sample.Vertices = append(sample.Vertices, vertex)
	}
	return sample
}

// after returns the decision once the job has gone on like that for some time.
func after(length time.Duration, job Job, policy Policy, all ...rates) (decision Decision) {
	var memory Memory
	for age := 4 * time.Second; age <= length; age += 4 * time.Second {
		decision, memory = Decide(job, policy, memory.Learn(sampleAt(age, job.Graph, all)))
	}
	return decision
}

func TestSizes(t *testing.T) {
	rebalance, keyed, forward := flink.Edge{}, flink.Edge{Keyed: true}, flink.Edge{From: 1, Forward: true}
	full := func(subtasks float64) rates { return rates{busy: subtasks, read: 100, written: 100} }
	for name, row := range map[string]struct {
		graph  flink.Graph
		rates  []rates
		policy Policy
		fixed  v1beta1.Parallelism
		reason v1beta1.AutoscalerReason
		to     v1beta1.Parallelism
		says   string
	}{
		"each vertex gets what its share of the input takes": {
			graph: flink.Graph{node("in", 1), node("a", 2, rebalance), node("b", 2, flink.Edge{From: 1})}, rates: []rates{behind, {busy: 0.9, read: 100, written: 10}, {busy: 1.9, read: 10}},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 4, "b": 8}, says: `"b" is overloaded by an input of 300 records a second`,
		},
		"pods are filled": {
			graph: flink.Graph{node("in", 1), node("a", 2, rebalance)}, rates: []rates{{busy: 0.01, blocked: 0.9, emitted: 100, written: 100, backlogGrowth: 100}, full(2)},
			policy: fourPerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 8},
		},
		"a subtask that lightens no key group is left out": {
			graph: flink.Graph{node("in", 1), node("a", 14, keyed)}, rates: []rates{behind, full(12.5)},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 64},
		},
		"a forward connection keeps its ends equal": {
			graph: flink.Graph{node("in", 1), node("a", 2, rebalance), node("b", 2, forward)}, rates: []rates{behind, full(0.1), full(1.9)},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 8, "b": 8},
		},
		"each group of slots takes its own": {
			graph: flink.Graph{node("in", 1), {ID: "a", Parallelism: 2, KeyGroups: 128, SlotGroup: "own", Inputs: []flink.Edge{{}}}}, rates: []rates{behind, full(1.7)},
			policy: fourPerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 7},
		},
		"only the source that is behind asks for more": {
			graph: flink.Graph{node("in", 1), node("calm", 1), node("a", 2, rebalance), node("b", 2, flink.Edge{From: 1})}, rates: []rates{behind, {busy: 0.1, emitted: 100, written: 100}, full(1.9), full(1)},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "calm": 1, "a": 8, "b": 2},
		},
		"records that pile up in buffers count": {
			graph: flink.Graph{node("in", 1), node("a", 2, rebalance)}, rates: []rates{{busy: 0.01, emitted: 300, written: 300}, full(1.9)},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 8},
		},
		"an unknown backlog doubles the bottleneck": {
			graph: flink.Graph{node("in", 1), node("a", 3, rebalance)}, rates: []rates{{busy: 0.01, blocked: 0.9, emitted: 100, written: 100, noBacklog: true}, full(3)},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 6}, says: "do not say how much input waits",
		},
		"also with a low target": {
			graph: flink.Graph{node("in", 1), node("a", 3, rebalance)}, rates: []rates{{busy: 0.01, blocked: 0.9, emitted: 100, written: 100, noBacklog: true}, full(3)},
			policy: PolicyOf(&v1beta1.Autoscaler{MaxParallelism: 100, TargetUtilizationPercent: 30}, 1), reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 1, "a": 10},
		},
		"bursts hold the source back, and the job has time to spare": {
			graph: flink.Graph{node("in", 1), node("a", 4, rebalance)}, rates: []rates{{busy: 0.01, blocked: 0.4, emitted: 100, written: 100, noBacklog: true}, full(3)},
			policy: onePerPod, reason: v1beta1.AutoscalerSteady,
		},
		"a source grows to its partitions": {
			graph: flink.Graph{node("in", 2)}, rates: []rates{{busy: 2, emitted: 100, backlogGrowth: 200, partitions: 3}},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 3},
		},
		"and no further, nor does what follows it": {
			graph: flink.Graph{node("in", 3), node("a", 2, rebalance)}, rates: []rates{{busy: 3, emitted: 100, written: 100, backlogGrowth: 200, partitions: 3}, full(1)},
			policy: onePerPod, reason: v1beta1.LimitTooFewPartitions, says: "only 3 partitions",
		},
		"a hot key": {
			graph: flink.Graph{node("in", 1), node("a", 4, keyed)}, rates: []rates{behind, {busy: 1.6, read: 100, subtasks: []float64{0.2, 1, 0.2, 0.2}}},
			policy: onePerPod, reason: v1beta1.LimitHotKey,
		},
		"Flink's own maximum, by way of a forward connection": {
			graph: flink.Graph{node("in", 1), node("a", 1, rebalance), {ID: "b", Name: "b", Parallelism: 1, KeyGroups: 1, Inputs: []flink.Edge{forward}}}, rates: []rates{behind, full(1), full(0.1)},
			policy: onePerPod, reason: v1beta1.LimitMaxParallelism, says: `"a" is overloaded, but a forward connection ties it to "b", which has a maximum parallelism of 1`,
		},
		"a vertex that the spec fixes": {
			graph: flink.Graph{node("in", 1), node("a", 2, rebalance)}, rates: []rates{behind, full(2)}, fixed: v1beta1.Parallelism{"a": 2},
			policy: onePerPod, reason: v1beta1.LimitFixedVertex,
		},
		"an old source is left alone": {
			graph: flink.Graph{node("in", 3), node("a", 3, rebalance)}, rates: []rates{{blocked: 2, emitted: 100, written: 100, noBacklog: true, oldSource: true}, full(3)},
			policy: onePerPod, reason: v1beta1.AutoscalerGrowing, to: v1beta1.Parallelism{"in": 3, "a": 6},
		},
		"a backlog that an idle job does not read": {
			graph: flink.Graph{node("in", 1), node("a", 1, rebalance)}, rates: []rates{{busy: 0.01, emitted: 100, written: 100, backlogGrowth: 900}, full(0.2)},
			policy: onePerPod, reason: v1beta1.AutoscalerSteady,
		},
		"a job that is stuck": {
			graph: flink.Graph{node("in", 1), node("a", 2, rebalance)}, rates: []rates{{blocked: 1, backlogGrowth: 100}, {busy: 2}}, policy: onePerPod,
		},
		"bounds that have moved": {
			graph: flink.Graph{node("in", 1), node("a", 9, rebalance)}, rates: []rates{{}, {}}, policy: PolicyOf(&v1beta1.Autoscaler{MinParallelism: 2, MaxParallelism: 4}, 1),
			reason: v1beta1.AutoscalerShrinking, to: v1beta1.Parallelism{"in": 2, "a": 4},
		},
	} {
		t.Run(name, func(t *testing.T) {
			decision := after(36*time.Second, Job{Graph: row.graph, Fixed: row.fixed}, row.policy, row.rates...)
			assert.Equal(t, []any{row.reason, row.to}, []any{decision.Reason, decision.To}, decision.Message)
			assert.Contains(t, decision.Message, row.says)
		})
	}
}

func TestALimit(t *testing.T) {
	quota := &v1beta1.Limit{Reason: v1beta1.LimitQuota, MaxParallelism: 10}
	job, atLeast16 := Job{Graph: flink.Graph{node("in", 2), node("a", 2, flink.Edge{})}, Limit: quota}, PolicyOf(&v1beta1.Autoscaler{MinParallelism: 16, MaxParallelism: 32}, 1)
	overloaded := []rates{behind, {busy: 1.9, read: 100}}
	assert.Equal(t, v1beta1.Parallelism{"in": 2, "a": 8}, after(36*time.Second, job, atLeast16, overloaded...).To, "a bound that cannot be met stops no growth")
	assert.Equal(t, v1beta1.LimitQuota, after(time.Minute, job, atLeast16, rates{busy: 0.01, emitted: 100, written: 100}, rates{busy: 1, read: 100}).Reason)

	job = Job{Graph: flink.Graph{node("in", 8), node("a", 2, flink.Edge{})}, Limit: &v1beta1.Limit{Reason: v1beta1.LimitRescaleFailed, MaxParallelism: 8}}
	failed := after(36*time.Second, job, onePerPod, overloaded...)
	assert.Equal(t, v1beta1.LimitRescaleFailed, failed.Reason, "a narrow vertex does not try again at once")
}

func TestShrinking(t *testing.T) {
	calm := rates{busy: 0.01, emitted: 100, written: 100}
	job := Job{Graph: flink.Graph{node("in", 1), node("a", 8, flink.Edge{}), node("b", 8, flink.Edge{From: 1, Keyed: true})}}
	shrunk := func(length time.Duration, b rates) v1beta1.Parallelism {
		return after(length, job, fourPerPod, calm, rates{busy: 0.5, read: 100, written: 100}, b).To
	}
	assert.Nil(t, shrunk(10*time.Minute, rates{busy: 2, read: 100}), "before the delay has passed")
	assert.Equal(t, v1beta1.Parallelism{"in": 1, "a": 1, "b": 4}, shrunk(11*time.Minute, rates{busy: 2, read: 100}))
	assert.Nil(t, shrunk(time.Hour, rates{busy: 3.5, read: 100}), "no pod would go")
	assert.Nil(t, shrunk(time.Hour, rates{busy: 6.5}), "it is busy with timers, and takes no record")
	assert.Nil(t, shrunk(time.Hour, rates{busy: 2.1, read: 100, subtasks: []float64{0.7, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2}}), "one subtask would be overloaded")
}

func TestAGrowthIsJudged(t *testing.T) {
	trial := &v1beta1.Trial{Before: v1beta1.Parallelism{"in": 1, "a": 4}, RecordsPerSecond: 100, ExpectedGain: 2}
	judge := func(policy Policy, throughput, backlogGrowth, busy float64) Decision {
		job := Job{Graph: flink.Graph{node("in", 1), node("a", 8, flink.Edge{})}, Trial: trial}
		return after(36*time.Second, job, policy, rates{busy: 0.01, emitted: throughput, written: throughput, backlogGrowth: backlogGrowth}, rates{busy: busy, read: throughput})
	}
	undone := judge(fourPerPod, 105, 200, 8)
	assert.Equal(t, []any{v1beta1.LimitSlowSink, trial.Before, int32(4)}, []any{undone.Reason, undone.To, undone.Ceiling})
	assert.Equal(t, v1beta1.AutoscalerGrowing, judge(fourPerPod, 190, 200, 8).Reason, "it has helped, and the input has risen further")

	passed := judge(fourPerPod, 100, 0, 5)
	assert.Equal(t, v1beta1.AutoscalerSteady, passed.Reason, "the input has fallen meanwhile")
	assert.Nil(t, passed.Trial)

	onward := judge(PolicyOf(&v1beta1.Autoscaler{MaxParallelism: 100}, 16), 105, 200, 8)
	require.Equal(t, v1beta1.AutoscalerGrowing, onward.Reason, "the pod's CPUs may be the limit")
	assert.Equal(t, trial.Before, onward.Trial.Before)
}

func TestNonsenseStaysWithinTheBounds(t *testing.T) {
	graph := flink.Graph{node("in", 2), node("a", 4, flink.Edge{Keyed: true}), node("b", 4, flink.Edge{From: 1, Forward: true})}
	for seed := range uint64(300) {
		random, memory := rand.New(rand.NewPCG(seed, 0)), Memory{}
		odd := func() float64 { return []float64{0, 0, -1, 0.5, 1, 4, 100, 1e12}[random.IntN(8)] }
		all := []rates{{emitted: odd(), written: odd(), backlogGrowth: odd(), busy: min(2, odd())}, {busy: min(4, odd()), read: odd(), written: odd()}, {busy: min(4, odd()), read: odd()}}
		for age := 4 * time.Second; age < time.Minute; age += 4 * time.Second {
			var decision Decision
			decision, memory = Decide(Job{Graph: graph}, fourPerPod, memory.Learn(sampleAt(age, graph, all)))
			for _, vertex := range decision.Vertices {
				require.False(t, math.IsNaN(vertex.DemandPerSecond+vertex.CapacityPerSecond) || math.IsInf(vertex.DemandPerSecond+vertex.CapacityPerSecond, 0), "seed %d", seed)
			}
			if to := decision.To; to != nil {
				require.True(t, graph.HasVerticesOf(to) && to.Widest() <= 100 && to["a"] == to["b"], "seed %d: %v", seed, to)
			}
		}
	}
}

func TestCountersThatMakeNoSenseChangeNothing(t *testing.T) {
	graph, overloaded := flink.Graph{node("in", 1), node("a", 2, flink.Edge{})}, []rates{behind, {busy: 2, read: 100}}
	require.NotNil(t, after(time.Minute, Job{Graph: graph}, onePerPod, overloaded...).To)
	for name, spoil := range map[string]func(sample *flink.Sample, nth int) *flink.Sample{
		"missing": func(*flink.Sample, int) *flink.Sample { return nil },
		"never refreshed": func(sample *flink.Sample, _ int) *flink.Sample {
			sample.Vertices = sampleAt(time.Minute, graph, overloaded).Vertices
			return sample
		},
		"going backwards": func(sample *flink.Sample, nth int) *flink.Sample {
			sample.Vertices[1].Read *= int64(nth % 2)
			return sample
		},
		"not a number": func(sample *flink.Sample, _ int) *flink.Sample {
			sample.Vertices[1].Read = -1
			return sample
		},
		"of another job": func(sample *flink.Sample, _ int) *flink.Sample {
			sample.Vertices[1].ID = "other"
			return sample
		},
		"of tasks that keep restarting": func(sample *flink.Sample, nth int) *flink.Sample {
			sample.Since = start.Add(time.Duration(nth/2) * time.Second)
			return sample
		},
	} {
		var memory Memory
		for nth := 1; nth < 100; nth++ {
			var decision Decision
			decision, memory = Decide(Job{Graph: graph}, onePerPod, memory.Learn(spoil(sampleAt(time.Duration(nth)*4*time.Second, graph, overloaded), nth)))
			require.Empty(t, decision.Reason, name)
		}
	}
}
