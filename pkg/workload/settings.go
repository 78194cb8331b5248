package workload

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// settings is Flink's configuration for one role.
type settings struct {
	values map[string]string
	// isVariable reports whether Kubernetes may find a variable of this name for the container.
	isVariable func(name string) bool
}

// softDefaults apply unless the spec has the key.
var softDefaults = map[string]string{
	// Recovery starts from the checkpoint that a lost or cancelled job leaves.
	"execution.checkpointing.externalized-checkpoint-retention": "RETAIN_ON_CANCELLATION",
	// A TaskManager that is up before its JobManager would otherwise sleep for 10 s.
	"cluster.registration.error-delay": "1000",
}

func (c Cluster) settings(role Role) settings {
	values := merge(softDefaults, c.spec.FlinkConfig.Settings())
	if ha := c.spec.HighAvailability; ha != nil {
		values["high-availability"] = "kubernetes"
		values["high-availability.storageDir"] = ha.StorageDir
	}
	maps.Copy(values, ownSettings(c.spec))

	values["jobmanager.rpc.address"] = c.name()
	if v1beta1.HighAvailabilityEnabled(values) {
		// Kubernetes reads one id and ZooKeeper the other. A shared id would let a new cluster revive an old job.
		values["kubernetes.cluster-id"] = c.name()
		values["high-availability.cluster-id"] = c.name()
		values["kubernetes.namespace"] = c.owner.App.Namespace
		values["jobmanager.rpc.address"] = "$HOST_IP"
	}
	if role == TaskManager {
		values["taskmanager.host"] = "$HOST_IP"
	}

	env := c.roleConfig(role).EnvConfig
	names := []string{"APP_NAME", "HOST_NAME", "HOST_IP", roleVariable}
	for _, variable := range env.Env {
		names = append(names, variable.Name)
	}
	return settings{values: values, isVariable: func(name string) bool { return len(env.EnvFrom) > 0 || slices.Contains(names, name) }}
}

// ownSettings follow from fields of the spec, which has its defaults.
func ownSettings(spec *v1beta1.FlinkApplicationSpec) map[string]string {
	port := func(number *v1beta1.Port) string { return strconv.Itoa(int(*number)) }
	return map[string]string{
		"taskmanager.numberOfTaskSlots":       strconv.Itoa(int(*spec.TaskManagerConfig.TaskSlots)),
		"jobmanager.rpc.port":                 port(spec.RPCPort),
		"jobmanager.web.port":                 port(spec.UIPort),
		"rest.port":                           port(spec.UIPort),
		"query.server.port":                   port(spec.QueryPort),
		"blob.server.port":                    port(spec.BlobPort),
		"metrics.internal.query-service.port": port(spec.MetricsQueryPort),
		"jobmanager.memory.process.size":      processSize(spec.JobManagerConfig.RoleConfig),
		"taskmanager.memory.process.size":     processSize(spec.TaskManagerConfig.RoleConfig),
	}
}

func processSize(role v1beta1.RoleConfig) string {
	request := float64(role.Resources.Requests.Memory().Value())
	return fmt.Sprintf("%dk", int64(math.Round(request-request**role.SystemMemoryFraction))/1024)
}

// Overridden returns, as `key: value`, what the operator sets in place of the spec's own Flink settings.
func (c Cluster) Overridden() []string {
	var overridden []string
	written, effective := c.spec.FlinkConfig.Settings(), c.settings(TaskManager).values
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if written[key] != effective[key] {
			overridden = append(overridden, key+": "+effective[key])
		}
	}
	return overridden
}
