package workload

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// Surroundings are what the default network policy depends on, apart from the application.
type Surroundings struct {
	// Operator selects the operator's namespace. Its pods may still have the labels of Lyft's Deployment.
	Operator *metav1.LabelSelector
	// Exposed says that a Service or an Ingress is meant to lead others to Flink's UI.
	Exposed bool
	// Isolating holds the pod selectors of other people's network policies.
	Isolating []metav1.LabelSelector
	// Pods holds the labels of live pods, which may be older than the spec, or come from a webhook.
	Pods []map[string]string
}

// portRange includes both ends.
type portRange struct{ first, last int32 }

var (
	// ephemeral is where Linux puts the ports that Flink leaves to it, such as that of a sink whose results a client collects.
	ephemeral = portRange{32768, 60999}

	flinkPortKeys = []string{
		"taskmanager.rpc.port", "taskmanager.rpc.bind-port", "taskmanager.data.port", "taskmanager.data.bind-port", "taskmanager.collect-sink.port",
		"high-availability.jobmanager.port", "queryable-state.proxy.ports", "queryable-state.server.ports",
	}
	reporterPortKey = regexp.MustCompile(`^metrics\.reporter\..*\.port$`)
)

// DefaultPolicy returns the network policy, if any is needed, that closes Flink's own ports to other namespaces. The specs have their defaults.
func DefaultPolicy(app *v1beta1.FlinkApplication, specs []*v1beta1.FlinkApplicationSpec, around Surroundings) []Accessory {
	var roles []string
	for _, role := range []Role{JobManager, TaskManager} {
		// Policies add up, so ours would open what another has closed.
		if !isolated(app, specs[0], role, around) {
			roles = append(roles, string(role))
		}
	}
	if len(roles) == 0 {
		return nil
	}
	pods := allPods(app)
	pods.MatchExpressions[0].Operator, pods.MatchExpressions[0].Values = metav1.LabelSelectorOpIn, roles

	rest := networkingv1.NetworkPolicyIngressRule{Ports: []networkingv1.NetworkPolicyPort{{Port: new(intstr.FromString(RESTPortName))}}}
	if !around.Exposed {
		rest.From = []networkingv1.NetworkPolicyPeer{{NamespaceSelector: around.Operator}}
	}
	policy := networkingv1.NetworkPolicySpec{
		PodSelector: *pods, PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress: []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{PodSelector: &metav1.LabelSelector{}}}}, rest, {Ports: otherPorts(specs)}},
	}
	return []Accessory{&networkingv1.NetworkPolicy{ObjectMeta: accessoryMeta(app, app.Name, "", nil, policy), Spec: policy}}
}

func isolated(app *v1beta1.FlinkApplication, spec *v1beta1.FlinkApplicationSpec, role Role, around Surroundings) bool {
	if len(around.Isolating) == 0 {
		return false
	}
	pod, _ := Inherited(app)
	for _, template := range spec.PodTemplates(string(role)) {
		pod = merge(pod, template.Labels)
	}
	pod = merge(pod, map[string]string{LabelApp: app.Name, LabelRole: string(role)})
	return slices.ContainsFunc(around.Isolating, func(selector metav1.LabelSelector) bool {
		parsed, err := metav1.LabelSelectorAsSelector(&selector)
		selects := func(pod map[string]string) bool {
			return pod[LabelRole] == string(role) && parsed.Matches(labels.Set(pod))
		}
		return err == nil && (selects(pod) || slices.ContainsFunc(around.Pods, selects))
	})
}

// namedPorts holds the ports that a spec names for Flink, and those that it names for metrics reporters and sidecars.
type namedPorts struct {
	own, declared []portRange
	settings      map[string]string
}

// portsIn is for a spec that has its defaults.
func portsIn(spec *v1beta1.FlinkApplicationSpec) namedPorts {
	var own, declared []portRange
	for _, port := range []*v1beta1.Port{spec.RPCPort, spec.QueryPort, spec.BlobPort, spec.UIPort, spec.MetricsQueryPort} {
		own = append(own, portRange{int32(*port), int32(*port)})
	}
	settings := spec.FlinkConfig.Settings()
	for key, value := range settings {
		if slices.Contains(flinkPortKeys, key) {
			own = append(own, parsePorts(value)...)
		} else if reporterPortKey.MatchString(key) {
			declared = append(declared, parsePorts(value)...)
		}
	}
	for _, template := range slices.Concat(spec.PodTemplates(string(JobManager)), spec.PodTemplates(string(TaskManager))) {
		for _, container := range slices.Concat(template.Spec.InitContainers, template.Spec.Containers) {
			for _, port := range container.Ports {
				declared = append(declared, portRange{port.ContainerPort, port.ContainerPort})
			}
		}
	}
	return namedPorts{own, declared, settings}
}

// otherPorts returns all that are not Flink's own.
func otherPorts(specs []*v1beta1.FlinkApplicationSpec) []networkingv1.NetworkPolicyPort {
	var own, declared []portRange
	for _, spec := range specs {
		ports := portsIn(spec)
		own, declared = append(own, ports.own...), append(declared, ports.declared...)
		for _, number := range ports.fixed() {
			own = append(own, parsePorts(number)...)
		}
	}
	closed := slices.Concat(own, without(ephemeral, declared))
	// Flink uses TCP alone.
	open := []networkingv1.NetworkPolicyPort{{Protocol: new(corev1.ProtocolUDP)}}
	for _, ports := range without(portRange{1, 65535}, closed) {
		open = append(open, networkingv1.NetworkPolicyPort{Port: new(intstr.FromInt32(ports.first)), EndPort: &ports.last})
	}
	return open
}

// parsePorts reads one of Flink's lists, such as 9249,9250-9260. It passes over what is no port.
func parsePorts(value string) (ranges []portRange) {
	for item := range strings.SplitSeq(value, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, _ := strconv.ParseUint(strings.TrimSpace(from), 10, 16)
		if last, _ := strconv.ParseUint(strings.TrimSpace(to), 10, 16); first > 0 && last >= first {
			ranges = append(ranges, portRange{int32(first), int32(last)})
		}
	}
	return ranges
}

// without returns, in order, what the holes leave of a range.
func without(whole portRange, holes []portRange) (left []portRange) {
	slices.SortFunc(holes, func(a, b portRange) int { return int(a.first - b.first) })
	for _, hole := range append(holes, portRange{whole.last + 1, whole.last + 1}) {
		if last := min(hole.first-1, whole.last); last >= whole.first {
			left = append(left, portRange{whole.first, last})
		}
		whole.first = max(whole.first, hole.last+1)
	}
	return left
}
