package autoscaler

import (
	"math"
	"slices"
	"sort"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

const (
	// Work counts as uneven if the busiest subtask has this many times its share, and is busy enough for that to be measured.
	unevenFrom, measurableFrom = 1.25, 0.3
	// headroomSteps is the number of halvings in the search for the most headroom that fits some pods, and maxHeadroom where it begins.
	headroomSteps, maxHeadroom = 14, 64
)

// vertex says what more subtasks would do for one vertex.
type vertex struct {
	current int32
	// units is the number of key groups or partitions among which its work is divided, or zero.
	units int32
	// hot is the share of its work that stays with one subtask, however many there are.
	hot float64
	// least and most hold for all vertices of its forward group. More than useful subtasks would not help this one.
	least, most, useful int32
	// limit is what sets useful.
	limit limit
}

// limit is what keeps a vertex from growing. Cause is the vertex that has it, which may be another of the forward group.
type limit struct {
	kind  limitKind
	cause int
}

type limitKind int

const (
	bySpec limitKind = iota
	byEarlierDecision
	byKeyGroups
	byFixedParallelism
	byOldSource
	byPartitions
	byHotKey
)

// capacity is the work that some subtasks can do before the busiest of them has no time left.
func (v vertex) capacity(subtasks int32) float64 {
	return 1 / (v.hot + (1-v.hot)*v.evenShare(subtasks))
}

func (v vertex) evenShare(subtasks int32) float64 {
	if v.units == 0 {
		return 1 / float64(subtasks)
	}
	return float64((v.units-1)/subtasks+1) / float64(v.units)
}

// subtasksFor returns the fewest that have a capacity, or else the fewest that have the most there is.
func (v vertex) subtasksFor(capacity float64) int32 {
	capacity = min(capacity, v.capacity(v.useful)) - 1e-9
	return max(v.least, 1+int32(sort.Search(int(v.useful), func(i int) bool { return v.capacity(int32(i+1)) >= capacity })))
}

// sizer turns capacities into parallelisms.
type sizer struct {
	Job
	policy   Policy
	groups   [][]int
	vertices []vertex
}

// newSizer knows what follows from the graph alone.
func newSizer(job Job, policy Policy) sizer {
	s := sizer{Job: job, policy: policy, groups: job.Graph.ForwardGroups(), vertices: make([]vertex, len(job.Graph))}
	for _, group := range s.groups {
		shared := vertex{current: job.Graph[group[0]].Parallelism, least: policy.MinParallelism, most: policy.MaxParallelism, limit: limit{bySpec, group[0]}}
		if job.Limit != nil {
			shared.heed(job.Limit, group[0])
		}
		for _, i := range group {
			shared.lower(job.Graph[i].KeyGroups, limit{byKeyGroups, i})
		}
		shared.least = min(shared.least, shared.most)
		for _, i := range group {
			s.vertices[i] = shared
			if s.vertices[i].useful = shared.most; job.Graph[i].IsKeyed() {
				s.vertices[i].units = job.Graph[i].KeyGroups
			}
		}
		if at := slices.IndexFunc(group, func(i int) bool { return job.Fixed[job.Graph[i].ID] > 0 }); at >= 0 {
			s.fix(group, limit{byFixedParallelism, group[at]})
		}
	}
	return s
}

// heed applies the limit of an earlier decision. An edit of the bounds ends any limit, so a vertex outside them has failed to get within.
func (v *vertex) heed(earlier *v1beta1.Limit, i int) {
	v.least, v.most = min(v.least, v.current), max(v.most, v.current)
	switch why := (limit{byEarlierDecision, i}); {
	case earlier.MaxParallelism == 0:
	case earlier.Reason == v1beta1.LimitRescaleFailed:
		v.lower(v.current, why)
	default:
		v.lower(max(earlier.MaxParallelism, v.current), why)
	}
}

func (v *vertex) lower(most int32, why limit) {
	if most < v.most {
		v.most, v.limit = most, why
	}
}

func (s sizer) fix(group []int, why limit) {
	for _, i := range group {
		v := &s.vertices[i]
		v.least, v.most, v.useful, v.limit = v.current, v.current, v.current, why
	}
}

// learn adds what only metrics show: partitions, uneven work, and sources that measure nothing.
func (s sizer) learn(m measurement) {
	for _, group := range s.groups {
		if at := slices.IndexFunc(group, func(i int) bool { return m.sample.Vertices[i].Busy < 0 }); at >= 0 {
			s.fix(group, limit{byOldSource, group[at]})
		}
	}
	for i := range s.vertices {
		v := &s.vertices[i]
		if source := m.sample.Vertices[i].Source; source != nil && source.Partitions > 0 && len(s.Graph[i].Inputs) == 0 {
			v.units = source.Partitions
			v.lowerUseful(source.Partitions, limit{byPartitions, i})
		}
		if v.hot = v.hotShare(m.mean[i].subtasks); v.hot > 0 {
			// Past this, the hot key is more than half of its subtask's work.
			v.lowerUseful(max(v.current, int32(min(float64(v.most), math.Ceil((1-v.hot)/v.hot)))), limit{byHotKey, i})
		}
	}
}

func (v *vertex) lowerUseful(useful int32, why limit) {
	if useful <= v.useful && v.least < v.most {
		v.useful, v.limit = useful, why
	}
}

func (v vertex) hotShare(subtasks []float32) float64 {
	if len(subtasks) < 2 {
		return 0
	}
	var total float64
	for _, busy := range subtasks {
		total += float64(busy)
	}
	hottest, even := float64(slices.Max(subtasks)), v.evenShare(v.current)
	if hottest < measurableFrom || hottest/total < unevenFrom*even {
		return 0
	}
	return (hottest/total - even) / (1 - even)
}

// size gives each forward group the subtasks that its neediest vertex calls for. bound adjusts that against the number it has.
func (s sizer) size(capacities []float64, headroom float64, bound func(wanted, current int32) int32) v1beta1.Parallelism {
	sizes := make(v1beta1.Parallelism, len(s.vertices))
	for _, group := range s.groups {
		var wanted int32
		for _, i := range group {
			wanted = max(wanted, s.vertices[i].subtasksFor(capacities[i]*headroom))
		}
		for _, i := range group {
			sizes[s.Graph[i].ID] = bound(wanted, s.vertices[i].current)
		}
	}
	return sizes
}

func asWanted(wanted, _ int32) int32        { return wanted }
func onlyMore(wanted, current int32) int32  { return max(wanted, current) }
func onlyFewer(wanted, current int32) int32 { return min(wanted, current) }

// fill gives all vertices the most headroom that fits the pods which their capacities take in any case.
func (s sizer) fill(capacities []float64, bound func(wanted, current int32) int32) v1beta1.Parallelism {
	pods, fits, exceeds := s.pods(s.size(capacities, 1, bound), s.policy), 1.0, float64(maxHeadroom)
	for i, v := range s.vertices {
		if capacities[i] > 0 {
			// The job has no more headroom than its tightest vertex.
			exceeds = max(1, min(exceeds, v.capacity(v.useful)/capacities[i]))
		}
	}
	for range headroomSteps {
		if middle := math.Sqrt(fits * exceeds); s.pods(s.size(capacities, middle, bound), s.policy) <= pods {
			fits = middle
		} else {
			exceeds = middle
		}
	}
	return s.size(capacities, fits, bound)
}

// withinBounds returns the parallelism that the job has, moved into the bounds of the spec.
func (s sizer) withinBounds() v1beta1.Parallelism {
	return s.Graph.Map(func(i int) int32 { return min(max(s.vertices[i].current, s.vertices[i].least), s.vertices[i].most) })
}
