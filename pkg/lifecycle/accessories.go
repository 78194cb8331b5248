package lifecycle

import (
	"cmp"
	"maps"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// furnish keeps the objects around the clusters as the live spec asks. One that is refused leaves them as they are.
func (p *pass) furnish() {
	if p.invalid {
		return
	}
	surplus, guarded := maps.Clone(p.observed.Accessories), true
	for _, guard := range append(workload.Guards(p.app, p.policy.Operator), p.defaultPolicy()...) {
		delete(surplus, workload.AccessoryID(guard))
		if _, isPolicy := guard.(*networkingv1.NetworkPolicy); !p.furnished(Furnish{Accessory: guard}) && isPolicy && p.spec.NetworkPolicy != nil {
			guarded = false
		}
	}
	for _, version := range p.versions() {
		run := version.shownRun()
		if run == nil || (p.spec.Service == nil && p.spec.Ingress == nil) {
			continue
		}
		for _, entrance := range workload.Entrances(p.app, run.Colour, run.Cluster, int32(*cmp.Or(p.specOf(run), p.spec).UIPort)) {
			// No way in is opened ahead of the policy that is to guard it.
			if delete(surplus, workload.AccessoryID(entrance)); guarded {
				p.furnished(Furnish{Accessory: entrance, Cluster: run.Cluster})
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(surplus)) {
		p.act(RemoveAccessory{ID: id})
	}
}

// furnished reports whether an accessory is as it is wanted, and otherwise asks for that.
func (p *pass) furnished(action Furnish) bool {
	id := workload.AccessoryID(action.Accessory)
	if p.observed.Accessories[id] == action.Accessory.GetLabels()[workload.LabelDigest] {
		return true
	}
	p.act(action)
	if refusal, refused := p.observed.Failed[action.Key()]; refused && p.waiting.ready {
		p.waiting.message += ". Its " + id + " is not as the spec asks: " + refusal.Message
	}
	return false
}

// defaultPolicy closes Flink's ports where the spec has no network policy of its own.
func (p *pass) defaultPolicy() []workload.Accessory {
	if !p.policy.CloseFlinkPorts || p.spec.NetworkPolicy != nil {
		return nil
	}
	specs := []*v1beta1.FlinkApplicationSpec{p.spec}
	for _, run := range p.allRuns() {
		if spec := p.specOf(run); spec != nil && spec != p.spec {
			specs = append(specs, spec)
		}
	}
	exposed := p.spec.Service != nil || p.spec.Ingress != nil || p.policy.IngressURLFormat != "" || len(p.observed.Ingresses) > 0
	around := workload.Surroundings{Operator: p.policy.Operator.NamespaceSelector, Exposed: exposed, Isolating: p.observed.Isolating}
	for _, cluster := range p.observed.Clusters {
		around.Pods = append(around.Pods, cluster.JobManagers.Labels, cluster.TaskManagers.Labels)
	}
	return workload.DefaultPolicy(p.app, specs, around)
}
