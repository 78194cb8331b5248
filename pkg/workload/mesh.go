package workload

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// taskManagerPorts are those that Flink would pick at random, which no mesh could be told of.
var taskManagerPorts = map[string]int32{"taskmanager.data.": 6121, "taskmanager.rpc.": 6122}

// fixed returns the settings for those that the spec leaves open and whose numbers it does not use.
func (p namedPorts) fixed() map[string]string {
	fixed := map[string]string{}
	for prefix, number := range taskManagerPorts {
		taken := slices.ContainsFunc(slices.Concat(p.own, p.declared), func(ports portRange) bool { return ports.first <= number && number <= ports.last })
		if !taken && p.settings[prefix+"port"] == "" && p.settings[prefix+"bind-port"] == "" {
			fixed[prefix+"port"] = strconv.Itoa(int(number))
		}
	}
	return fixed
}

// HasIstioSidecar goes by a label that Istio gives each pod which it injects.
func HasIstioSidecar(podLabels map[string]string) bool {
	return podLabels["security.istio.io/tlsMode"] == "istio"
}

// MeshName is that of the TaskManagers' Service.
func MeshName(app string) string { return app + "-mesh" }

// MeshService lists the ports of the TaskManagers of some specs, which have their defaults.
// Flink reaches them by their addresses, and Istio's sidecars use mutual TLS only towards the ports of a Service.
func MeshService(app *v1beta1.FlinkApplication, specs []*v1beta1.FlinkApplicationSpec) Accessory {
	numbers := map[int32]bool{}
	for _, spec := range specs {
		numbers[int32(*spec.MetricsQueryPort)] = true
		named := portsIn(spec)
		settings := merge(named.fixed(), named.settings)
		for prefix := range taskManagerPorts {
			// A TaskManager is alone in its pod, so it gets the first port of a range.
			if ranges := parsePorts(settings[prefix+"port"]); len(ranges) > 0 {
				numbers[ranges[0].first] = true
			}
		}
	}
	service := corev1.ServiceSpec{
		Type: corev1.ServiceTypeClusterIP, ClusterIP: corev1.ClusterIPNone, PublishNotReadyAddresses: true,
		Selector: map[string]string{LabelApp: app.Name, LabelRole: string(TaskManager)},
	}
	for _, number := range slices.Sorted(maps.Keys(numbers)) {
		service.Ports = append(service.Ports, corev1.ServicePort{Name: fmt.Sprint("tcp-", number), Port: number, AppProtocol: new("tcp")})
	}
	return &corev1.Service{ObjectMeta: accessoryMeta(app, MeshName(app.Name), "", nil, service), Spec: service}
}
