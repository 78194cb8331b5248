package scaling

import (
	"maps"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// CarryOver gives the next run the parallelism of the job before it, and room for that. A new spec.parallelism begins afresh.
func (s Steps) CarryOver() {
	next, last := s.Next(), s.Predecessor()
	lastIsScaled := last != nil && last.Scaling != nil
	if (next.Scaling == nil && !lastIsScaled && !s.Spec.ScalesVertices()) || !s.isAdaptive(next) {
		return
	}
	var had v1beta1.Scaling
	if lastIsScaled {
		had = *last.Scaling.DeepCopy()
		if s.SpecOf(last) == nil || s.SpecOf(last).Parallelism != s.SpecOf(next).Parallelism {
			had.Parallelism, had.Slots = nil, 0
		}
	}
	sizes := v1beta1.Scaling{Parallelism: had.Parallelism, Slots: had.Slots, Fixed: had.Fixed}
	if s.obeysSpec(next) {
		sizes = s.fitToSpec(had, last != nil && last.Revision == next.Revision)
	}
	known := sizes.Slots > 0
	for name, subtasks := range sizes.Fixed {
		// The last job's slots show what an old entry takes. That is none if it names no vertex.
		if !known || subtasks > had.Fixed[name] {
			sizes.Slots = max(sizes.Slots, int32(subtasks))
		}
	}
	if next.Scaling != nil || s.Spec.ScalesVertices() || (!s.obeysSpec(next) && sizes.Slots > 0) {
		next.Scaling = &sizes
	}
}

// fitToSpec applies the live options to what the last job had. A job that is only started again gets no size that has yet to be tried, or has failed.
func (s Steps) fitToSpec(had v1beta1.Scaling, again bool) v1beta1.Scaling {
	fitted, most := v1beta1.Scaling{Fixed: maps.Clone(s.Spec.VertexParallelism)}, s.Spec.Parallelism
	switch {
	case again && s.sizesHaveFailed(&had):
		fitted.Fixed, fitted.Failure, fitted.FailedGeneration = had.Fixed, had.Failure, had.FailedGeneration
	case again:
		for name, asked := range fitted.Fixed {
			if fitted.Fixed[name] = min(asked, had.Fixed[name]); had.Fixed[name] == 0 {
				delete(fitted.Fixed, name)
			}
		}
	}
	switch autoscaler := s.Spec.Autoscaler; {
	case autoscaler == nil:
	case autoscaler.Mode == v1beta1.AutoscalerAdvise:
		// Vertices that were never rescaled get what the new job's code gives them.
		fitted.Parallelism, most = maps.Clone(had.Parallelism), had.Parallelism.Widest()
		maps.DeleteFunc(fitted.Parallelism, func(id string, subtasks int32) bool { return subtasks == had.Base[id] })
	default:
		fitted.Parallelism, most = maps.Clone(had.Parallelism), autoscaler.MaxParallelism
		for id, subtasks := range fitted.Parallelism {
			fitted.Parallelism[id] = min(subtasks, most)
		}
	}
	// Only Flink knows which vertices share slots, so their number goes down in proportion.
	if widest := int64(had.Parallelism.Widest()); widest > 0 {
		fitted.Slots = int32(int64(had.Slots) * min(widest, int64(max(most, widestNamed(fitted.Fixed)))) / widest)
	}
	return fitted
}

// sizesHaveFailed reports whether a job was given the live spec.vertexParallelism, and had to go back.
func (s Steps) sizesHaveFailed(scaling *v1beta1.Scaling) bool {
	return scaling.Failure != nil && scaling.RetryAt == nil && scaling.FailedGeneration == s.App.Generation
}

// HasUntriedSizes reports whether spec.vertexParallelism asks for other sizes than the next job was given.
func (s Steps) HasUntriedSizes() bool {
	next := s.Next()
	return next.Scaling != nil && s.obeysSpec(next) && !maps.Equal(next.Scaling.Fixed, s.Spec.VertexParallelism) && !s.sizesHaveFailed(next.Scaling)
}

func widestNamed(named map[string]v1beta1.Subtasks) int32 {
	return int32(slices.Max(slices.AppendSeq([]v1beta1.Subtasks{0}, maps.Values(named))))
}

// sizeSuccessor follows the spec until the next job is submitted, so that a size for which there is no room can be corrected. Then it gives the job that size.
func (s Steps) sizeSuccessor(next *v1beta1.Run) {
	switch {
	case next.Fence != nil || s.Deleting():
	case next.Submission == nil:
		s.CarryOver()
	case next.Scaling != nil && next.Seen:
		// This does not wait for the first checkpoint, since the state may not fit on fewer subtasks.
		if successor := s.jobOf(next); successor.learn() && next.Checkpointing != "" && successor.obstacle() == "" {
			successor.followCorrection()
			successor.require(successor.Parallelism, false)
		}
	}
}

// followCorrection gives a job that fails before its first checkpoint the sizes that the spec has now, which may be the remedy.
func (j job) followCorrection() {
	if !j.view.HasFailed() || !j.HasUntriedSizes() {
		return
	}
	if wanted := j.wantedBySpec(); j.addSlots(wanted) {
		j.Fixed = maps.Clone(j.Spec.VertexParallelism)
		j.setParallelism(wanted)
	}
}
