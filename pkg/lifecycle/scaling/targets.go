package scaling

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/autoscaler"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// namesShown is how many vertices a message lists.
const namesShown = 5

// ChangesVertices reports whether the live spec's options may give a vertex of the current job another parallelism, whatever its load. It goes by status alone.
func ChangesVertices(s *model.Scope) bool {
	has, asked := cmp.Or(s.Current().Scaling, &v1beta1.Scaling{}), s.Spec.Autoscaler
	switch {
	case !maps.Equal(has.Fixed, s.Spec.VertexParallelism):
		return true
	case asked == nil:
		return s.App.Status.Autoscaler != nil && !maps.Equal(has.Parallelism, has.Base)
	}
	outside := func(subtasks int32) bool { return subtasks > asked.MaxParallelism || subtasks < asked.MinParallelism }
	return asked.Mode != v1beta1.AutoscalerAdvise && slices.ContainsFunc(slices.Collect(maps.Values(has.Parallelism)), outside)
}

// learn records what the job was submitted with, before anything else is asked of it. It reports whether the job's vertices are known.
func (j job) learn() bool {
	graph := j.view.Graph
	if graph == nil || !j.view.Answers() {
		return false
	}
	if j.Base == nil {
		carried := j.Parallelism
		j.Base = graph.Required()
		if j.setParallelism(j.Base); j.obstacle() == "" {
			j.setParallelism(j.wanted(j.Fixed, carried, j.Base))
		}
	}
	return graph.HasVerticesOf(j.Parallelism)
}

func (j job) setParallelism(parallelism v1beta1.Parallelism) {
	j.Parallelism, j.Slots = parallelism, j.view.Graph.Slots(parallelism)
}

// wanted gives each vertex the first that there is for it: the parallelism under its name, the one that the autoscaler has chosen, or that of the job's code.
// The chosen one may be about another job, whose vertices differ.
func (j job) wanted(named map[string]v1beta1.Subtasks, chosen, base v1beta1.Parallelism) v1beta1.Parallelism {
	graph, fixed, wanted := j.view.Graph, j.byID(named), v1beta1.Parallelism{}
	for _, group := range graph.ForwardGroups() {
		subtasks := cmp.Or(widestOf(graph, group, fixed), widestOf(graph, group, chosen), j.withinBounds(group, widestOf(graph, group, base)))
		for _, i := range group {
			subtasks = min(subtasks, graph[i].KeyGroups)
		}
		for _, i := range group {
			wanted[graph[i].ID] = subtasks
		}
	}
	return wanted
}

// withinBounds keeps a job's code from asking for more TaskManagers than the autoscaler allows.
func (j job) withinBounds(group []int, subtasks int32) int32 {
	if autoscaler := j.Spec.Autoscaler; autoscaler != nil && !j.SpecInvalid() && autoscaler.Mode != v1beta1.AutoscalerAdvise {
		return min(subtasks, max(autoscaler.MaxParallelism, j.view.Graph[group[0]].Parallelism))
	}
	return subtasks
}

func widestOf(graph flink.Graph, group []int, parallelism v1beta1.Parallelism) (widest int32) {
	for _, i := range group {
		widest = max(widest, parallelism[graph[i].ID])
	}
	return widest
}

// byID finds the vertices that spec.vertexParallelism names.
func (j job) byID(named map[string]v1beta1.Subtasks) v1beta1.Parallelism {
	fixed := v1beta1.Parallelism{}
	for name, subtasks := range named {
		for _, node := range j.view.Graph {
			if node.IsCalled(name) {
				fixed[node.ID] = max(fixed[node.ID], int32(subtasks))
			}
		}
	}
	return fixed
}

func (j job) wantedBySpec() v1beta1.Parallelism {
	var chosen v1beta1.Parallelism
	if j.Spec.Autoscaler != nil {
		chosen = j.Parallelism
	}
	return j.wanted(j.Spec.VertexParallelism, chosen, j.Base)
}

// followVertexParallelism begins a rescale once spec.vertexParallelism has changed, or the autoscaler was removed.
func (j job) followVertexParallelism() {
	wanted := j.wantedBySpec()
	if j.FailedGeneration != j.App.Generation || (j.RetryAt != nil && j.Reached(j.RetryAt.Time)) {
		j.Failure, j.FailedGeneration, j.RetryAt = nil, 0, nil
	}
	needed := !maps.Equal(wanted, j.Parallelism) && j.Failure == nil
	switch rescale := j.Rescale; {
	case rescale != nil && rescale.Cause == v1beta1.RescaleForVertexParallelism && needed && maps.Equal(rescale.To, wanted):
	case needed:
		j.drop()
		j.begin(v1beta1.RescaleForVertexParallelism, wanted)
	case rescale != nil && rescale.Cause == v1beta1.RescaleForVertexParallelism:
		j.drop()
	case j.Failure == nil:
		j.Fixed = maps.Clone(j.Spec.VertexParallelism)
	}
}

// explainFailure is done unless some part of spec.vertexParallelism is not in force.
func (j job) explainFailure() model.Outcome {
	if !j.followsOptions() || !j.obeysSpec(j.run) {
		return model.Done()
	}
	if j.Failure != nil {
		return model.Stall(j.Failure.Reason, "%s", j.Failure.Message)
	}
	graph := j.view.Graph
	for _, name := range slices.Sorted(maps.Keys(j.Spec.VertexParallelism)) {
		at, asked := slices.IndexFunc(graph, func(node flink.Node) bool { return node.IsCalled(name) }), int32(j.Spec.VertexParallelism[name])
		if at < 0 {
			return model.Stall(v1beta1.ReasonRescaleFailed, "spec.vertexParallelism names %q, which is no vertex or operator of the job. The job runs, with the vertices %s", flink.Shorten(name), namesIn(graph))
		}
		if has := j.Parallelism[graph[at].ID]; has != asked {
			return model.Stall(v1beta1.ReasonRescaleFailed, "spec.vertexParallelism asks for %d subtasks of %q, and it runs with %d. Vertices that are chained or joined by a forward connection "+
				"have one parallelism, and none can exceed its maximum parallelism in Flink", asked, flink.Shorten(name), has)
		}
	}
	return model.Done()
}

func namesIn(graph flink.Graph) string {
	var names []string
	for _, node := range graph[:min(len(graph), namesShown)] {
		names = append(names, fmt.Sprintf("%q", autoscaler.NameOf(node)))
	}
	if more := len(graph) - namesShown; more > 0 {
		names = append(names, fmt.Sprint("and ", more, " more"))
	}
	return strings.Join(names, ", ")
}
