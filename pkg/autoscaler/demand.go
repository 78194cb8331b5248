package autoscaler

import (
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	// saturated is the share of its time from which a subtask counts as having none to spare.
	saturated = 0.9
	// heldBack is the share of its time from which a source counts as waiting for the vertices behind it.
	heldBack = 0.25
	// maxQueueing bounds what is concluded from records that pile up before a vertex.
	maxQueueing = 10
)

// demand is the work that a vertex is asked for, in subtasks that are busy all the time.
type demand struct {
	// input is for the records that arrive, and backlog for working off in time those that wait.
	input, backlog float64
}

func (d demand) total() float64 { return d.input + d.backlog }

// measurement is a job as a window shows it.
type measurement struct {
	Job
	policy Policy
	sample *flink.Sample
	mean   []activity
	// understated says that the sources are further behind than they report.
	understated bool
}

// throughput is the records that all sources read in a second.
func (m measurement) throughput() (total float64) {
	for _, done := range m.mean {
		total += done.emitted
	}
	return total
}

// demands takes the cost of a record from the whole window, and the sources' input from a part of it.
func (m measurement) demands(part []activity) []demand {
	factors, demands := make([]demand, len(m.Graph)), make([]demand, len(m.Graph))
	for i := range m.Graph {
		factor := m.factorFromInputs(i, factors)
		if m.sample.Vertices[i].Source != nil {
			own := m.factorOfSource(i, part[i])
			factor = demand{max(factor.input, own.input), max(factor.backlog, own.backlog)}
		} else if len(m.Graph[i].Inputs) == 0 {
			factor.input = 1
		}
		factors[i], demands[i] = factor, demand{m.mean[i].busy * factor.input, m.mean[i].busy * factor.backlog}
	}
	return demands
}

// factorOfSource says by how much a source has to read more than it has.
func (m measurement) factorOfSource(i int, part activity) demand {
	emitted := m.mean[i].emitted
	switch {
	case emitted == 0:
		return demand{input: 1}
	case m.hidesDemand(i, part):
		// Sized for Target, this at least doubles a vertex that has no time to spare.
		return demand{input: max(1, 2*m.policy.Target)}
	}
	return demand{part.arrived / emitted, part.backlog / m.policy.CatchUp.Seconds() / emitted}
}

// hidesDemand reports whether a source reads all that it can, and does not say how much is left.
func (m measurement) hidesDemand(i int, part activity) bool {
	return (part.backlog == 0 || m.understated) && m.readsAllItCan(i, part) && m.isSaturated()
}

// isSaturated reports whether some subtask has no time to spare. Bursts hold a source back even where none is.
func (m measurement) isSaturated() bool {
	for i, done := range m.mean {
		if done.busy >= saturated*float64(m.Graph[i].Parallelism) || done.hasSaturatedSubtask() {
			return true
		}
	}
	return false
}

func (a activity) hasSaturatedSubtask() bool {
	return a.subtasks != nil && slices.Max(a.subtasks) >= saturated
}

func (m measurement) readsAllItCan(i int, part activity) bool {
	subtasks := float64(m.Graph[i].Parallelism)
	return m.sample.Vertices[i].Source != nil && (part.blocked >= heldBack*subtasks || part.busy >= (1+saturated)/2*subtasks)
}

// factorFromInputs weighs the factor of each input by the records that it sends.
func (m measurement) factorFromInputs(i int, factors []demand) (factor demand) {
	var sent, sentHereAlone float64
	for _, edge := range m.Graph[i].Inputs {
		written := m.mean[edge.From].written
		sent, factor.input, factor.backlog = sent+written, factor.input+written*factors[edge.From].input, factor.backlog+written*factors[edge.From].backlog
		if m.consumers(edge.From) == 1 {
			sentHereAlone += written
		}
	}
	if sent == 0 {
		// Its timers may keep it busy all the same.
		return demand{input: float64(min(1, len(m.Graph[i].Inputs)))}
	}
	// Until Flink's buffers are full, a backlog grows in them and not at the source.
	queueing := 1.0
	if done := m.mean[i]; done.read > 0 && done.busy >= saturated*float64(m.Graph[i].Parallelism) {
		queueing = min(maxQueueing, max(1, sentHereAlone/done.read))
	}
	return demand{factor.input / sent * queueing, factor.backlog / sent}
}

func (m measurement) consumers(i int) (count int) {
	for _, node := range m.Graph[i+1:] {
		if slices.ContainsFunc(node.Inputs, func(edge flink.Edge) bool { return edge.From == i }) {
			count++
		}
	}
	return count
}

// isStrained tells a job that cannot go faster from one that has a backlog for another reason, such as a source that waits for watermarks.
func (m measurement) isStrained(part []activity) bool {
	for i, done := range part {
		subtasks := float64(m.Graph[i].Parallelism)
		if done.busy >= m.policy.Target*subtasks || done.blocked >= heldBack*subtasks || done.hasSaturatedSubtask() {
			return true
		}
	}
	return false
}
