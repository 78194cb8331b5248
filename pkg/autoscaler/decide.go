package autoscaler

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// likely is how long an overload has to last before TaskManagers are added for it. They take time to start, and cost the job nothing.
const likely = 7 * time.Second

// blockedFor is how long a job has to read nothing before that is told.
const blockedFor = time.Minute

const blocked = "The job has input but reads none, so no size would help; see whether it waits for a sink or another service"

// decider holds what one decision is made from.
type decider struct {
	sizer
	measured measurement
	window   window
}

// Decide takes the Memory that has learnt the newest sample, and returns the one to keep.
func Decide(job Job, policy Policy, memory Memory) (Decision, Memory) {
	d := decider{sizer: newSizer(job, policy), window: memory.window}
	if bounded := d.withinBounds(); !maps.Equal(bounded, job.Graph.Actual()) {
		return d.intoBounds(bounded), memory
	}
	if len(d.window) == 0 || !describes(memory.last, job.Graph) {
		return Decision{Trial: job.Trial}, memory
	}
	d.measured = measurement{Job: job, policy: policy, sample: memory.last, mean: d.window.mean()}
	if d.isStuck() {
		memory = Memory{last: memory.last, stuckSince: cmp.Or(memory.stuckSince, memory.last.At)}
		if memory.last.At.Sub(memory.stuckSince) >= blockedFor {
			return Decision{Reason: v1beta1.LimitBlocked, Message: blocked, Trial: job.Trial}, memory
		}
		return Decision{Trial: job.Trial}, memory
	}
	memory.stuckSince = time.Time{}
	d.learn(d.measured)

	decision, overloaded := Decision{Trial: job.Trial}, d.overloaded()
	if memory.strain = memory.strain.after(d.measured, d.window[0].vertices); memory.strain.futile && !overloaded.isFull() {
		d.measured.understated = true
		overloaded = d.overloaded()
	}
	wasPrepared, spare := memory.prepared, memory.spare
	memory.prepared, memory.spare, memory.WantsSubtasks = false, spareNone, d.isUnderPressure()
	switch {
	case overloaded.isFull():
		decision = d.judgeTrial(overloaded)
	case overloaded.withoutOldest().length() >= likely && job.Trial == nil && memory.last.At.Sub(memory.falseAlarm) >= policy.ScaleDownDelay:
		decision = d.prepare(overloaded)
	case len(overloaded) < len(d.window) && d.window.isFull() && (len(overloaded) == 0 || job.Trial == nil):
		decision, memory.spare = d.shrink(spare, memory.last.At)
		memory.WantsSubtasks = memory.WantsSubtasks || memory.spare.isNearlyDue(memory.last.At, policy)
		if len(overloaded) > 0 {
			// It is too early to say that the job keeps up.
			decision = Decision{}
		}
	}
	if decision.Reason == v1beta1.AutoscalerSteady && job.Limit != nil && isOutsideBounds(job, policy) {
		decision.Reason, decision.Message = job.Limit.Reason, job.Limit.Message
	}
	memory.prepared = decision.Reason == v1beta1.AutoscalerPreparing
	if wasPrepared && len(overloaded) == 0 {
		memory.falseAlarm = memory.last.At
	}
	decision.Vertices = d.describe(decision.To)
	return decision, memory
}

func isOutsideBounds(job Job, policy Policy) bool {
	job.Limit = nil
	return !maps.Equal(newSizer(job, policy).withinBounds(), job.Graph.Actual())
}

func describes(sample *flink.Sample, graph flink.Graph) bool {
	return slices.EqualFunc(sample.Vertices, graph, func(vertex flink.Vertex, node flink.Node) bool {
		return vertex.ID == node.ID && vertex.Parallelism == node.Parallelism
	})
}

// isStuck reports whether the job reads nothing though it has input. Its metrics then say nothing about its size.
func (d decider) isStuck() bool {
	return d.measured.throughput() == 0 && (d.measured.isStrained(d.measured.mean) || slices.ContainsFunc(d.measured.mean, func(done activity) bool { return done.backlog > 0 }))
}

// utilization is that of a vertex's busiest subtask, if the vertex had to meet a demand. It may be above 1.
func (d decider) utilization(i int, demand demand) float64 {
	return demand.total() / d.vertices[i].capacity(d.vertices[i].current)
}

// overloaded returns the newest intervals in each of which some vertex was asked for too much.
func (d decider) overloaded() window {
	if !d.measured.isStrained(d.window[:min(2, len(d.window))].mean()) {
		return nil
	}
	end := slices.IndexFunc(d.window, func(part interval) bool {
		for i, demand := range d.measured.demands(part.vertices) {
			if d.utilization(i, demand) > d.policy.overload() {
				return false
			}
		}
		return true
	})
	if end < 0 {
		return d.window
	}
	return d.window[:end]
}

// isUnderPressure also holds for a job whose work is so uneven that its means look harmless.
func (d decider) isUnderPressure() bool {
	newest := d.window[0].vertices
	return d.measured.isStrained(newest) || slices.ContainsFunc(newest, func(done activity) bool { return done.backlog > 2*done.emitted })
}

// capacitiesFor returns what each vertex needs in order to meet its demand. A backlog may use some of the headroom.
func (d decider) capacitiesFor(demands []demand) []float64 {
	capacities := make([]float64, len(demands))
	for i, demand := range demands {
		capacities[i] = max(demand.input/d.policy.Target, demand.total()/((d.policy.Target+d.policy.overload())/2))
	}
	return capacities
}

// describe takes the parallelism that is decided, or nil.
func (d decider) describe(decided v1beta1.Parallelism) []v1beta1.VertexLoad {
	demands := d.measured.demands(d.measured.mean)
	if decided == nil {
		decided = d.size(d.capacitiesFor(demands), 1, asWanted)
	}
	loads := make([]v1beta1.VertexLoad, len(d.Graph))
	for i, node := range d.Graph {
		done := d.measured.mean[i]
		records, share := done.read+done.emitted, done.busy/float64(node.Parallelism)
		loads[i] = v1beta1.VertexLoad{
			ID: node.ID, Name: NameOf(node), Parallelism: node.Parallelism, Target: decided[node.ID], BusyPercent: int32(math.Round(100 * share)), DemandPerSecond: rounded(records),
		}
		if share >= 0.01 {
			loads[i].DemandPerSecond = rounded(records * demands[i].input / done.busy)
			loads[i].CapacityPerSecond = rounded(records / done.busy * d.vertices[i].capacity(node.Parallelism))
		}
	}
	return loads
}

func rounded(rate float64) float64 {
	if rate >= 10 {
		return math.Round(rate)
	}
	return math.Round(rate*100) / 100
}
