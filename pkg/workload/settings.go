package workload

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// settings is Flink's configuration for one role.
type settings struct{ values map[string]string }

const jobMemoryKey = "jobstore.expiration-time"

// softDefaults apply unless the spec has the key.
var softDefaults = map[string]string{
	// Recovery starts from the checkpoint that a lost or cancelled job leaves.
	v1beta1.RetentionKey: "RETAIN_ON_CANCELLATION",
	// After an hour Flink would forget that a job has finished, and an operator that was down so long would run it again.
	// This is 180 days. With more than 248, a JobManager does not start.
	jobMemoryKey: "15552000",
	// A TaskManager that is up before its JobManager would otherwise sleep for 10 s.
	"cluster.registration.error-delay": "1000",
	// The JobManager would collect requests for slots for 50 ms, which count as downtime.
	"slotmanager.requirement-check.delay": "5ms",
}

// adaptiveDefaults are added to those under the adaptive scheduler.
var adaptiveDefaults = map[string]string{
	// Flink would put off a rescale for 30 s after each start of the tasks. Flink 2 reads this spelling too.
	"jobmanager.adaptive-scheduler.scaling-interval.min": "0s",
	// Only with this value does Flink, from 1.20.2 on, gather the subtasks of a job that shrinks on as few TaskManagers as it can.
	"execution.target": "embedded",
	// The autoscaler samples more often than every 10 s.
	"metrics.fetcher.update-interval": "3s",
}

const (
	forgetResultsKey = "job-result-store.delete-on-commit"
	leaderPortKey    = "high-availability.jobmanager.port"
)

func (c Cluster) settings(role Role) settings {
	values := maps.Clone(softDefaults)
	if c.spec.IsSession() {
		// Its list of jobs would grow with each one that has ended.
		delete(values, jobMemoryKey)
		// One job's System.exit() would end all the others.
		values["cluster.intercept-user-system-exit"] = "THROW"
		// Each main() that runs takes one of these threads, and with Flink's four the other jobs could not even be listed.
		values["rest.server.numThreads"] = "32"
	} else if c.spec.UsesAdaptiveScheduler() {
		maps.Copy(values, adaptiveDefaults)
	}
	maps.Copy(values, tlsSettings(c.spec))
	maps.Copy(values, c.spec.FlinkSettings())
	// The operator chooses each job's state. Flink would fall back on these whenever that is to be none.
	maps.DeleteFunc(values, func(key, _ string) bool { return slices.Contains(v1beta1.RestorePathKeys, key) && !c.spec.IsSession() })
	if ha := c.spec.HighAvailability; ha != nil {
		values["high-availability"] = "kubernetes"
		values["high-availability.storageDir"] = ha.StorageDir
	}
	maps.Copy(values, ownSettings(c.spec))
	c.setMemory(values)

	values["jobmanager.rpc.address"] = c.name()
	if v1beta1.HighAvailabilityEnabled(values) {
		// Kubernetes reads one id and ZooKeeper the other. A shared id would let a new cluster revive an old job.
		values["kubernetes.cluster-id"] = c.name()
		values["high-availability.cluster-id"] = c.name()
		values["kubernetes.namespace"] = c.owner.App.Namespace
		values["jobmanager.rpc.address"] = "$HOST_IP"
		// The JobManager would otherwise listen on a port that its Service does not have.
		values[leaderPortKey] = cmp.Or(values[leaderPortKey], values["jobmanager.rpc.port"])
		// A leader that knows of no result would take a late copy of a submission, and run a job again that has ended.
		values[forgetResultsKey] = cmp.Or(values[forgetResultsKey], "false")
	}
	if role == TaskManager {
		values["taskmanager.host"] = "$HOST_IP"
		maps.Copy(values, portsIn(c.spec).fixed())
	}
	return settings{values}
}

// ownSettings follow from fields of the spec, which has its defaults.
func ownSettings(spec *v1beta1.FlinkApplicationSpec) map[string]string {
	port := func(number *v1beta1.Port) string { return strconv.Itoa(int(*number)) }
	return map[string]string{
		"taskmanager.numberOfTaskSlots":       strconv.Itoa(int(*spec.TaskManagerConfig.TaskSlots)),
		"jobmanager.rpc.port":                 port(spec.RPCPort),
		"jobmanager.web.port":                 port(spec.UIPort),
		"rest.bind-port":                      port(spec.UIPort),
		"rest.port":                           port(spec.UIPort),
		"query.server.port":                   port(spec.QueryPort),
		"blob.server.port":                    port(spec.BlobPort),
		"metrics.internal.query-service.port": port(spec.MetricsQueryPort),
	}
}

// setMemory leaves the sizes of one generation only: Flink reads a heap size as a part of the process size, and fails unless they add up.
func (c Cluster) setMemory(values map[string]string) {
	for _, role := range []Role{JobManager, TaskManager} {
		process, heap := string(role)+".memory.process.size", string(role)+".heap.size"
		delete(values, process)
		delete(values, heap)
		delete(values, string(role)+".heap.mb")
		key, fraction := process, *c.roleConfig(role).SystemMemoryFraction
		if c.spec.UsesHeapSizes() {
			key, fraction = heap, *cmp.Or(c.roleConfig(role).OffHeapMemoryFraction, new(0.5))
		}
		request := float64(c.roleConfig(role).Resources.Requests.Memory().Value())
		values[key] = fmt.Sprintf("%dk", int64(math.Round(request-request*fraction))/1024)
	}
}

// Overridden returns, as `key: value`, what the operator sets in place of the spec's own Flink settings.
func (c Cluster) Overridden() []string {
	var overridden []string
	written, effective := c.spec.FlinkConfig.Settings(), c.settings(TaskManager).values
	for _, key := range slices.Sorted(maps.Keys(written)) {
		switch value, kept := effective[key]; {
		case slices.Contains(v1beta1.RestorePathKeys, key):
		case !kept:
			overridden = append(overridden, key+": (left out)")
		case value != written[key]:
			overridden = append(overridden, key+": "+value)
		}
	}
	return overridden
}

// unreportedKeys are those that a JobManager, or settings.bash, replaces by what it has found at its start.
var unreportedKeys = []string{
	"jobmanager.rpc.address", "jobmanager.rpc.port", "rest.port", "rest.bind-port", "web.tmpdir", "web.upload.dir", "jobmanager.web.upload.dir",
}

// LostSettings returns the keys that a JobManager of the cluster should report as they were given, and does not.
func (c Cluster) LostSettings(reported flink.Fingerprint) (lost []string) {
	for key, value := range c.settings(JobManager).values {
		switch {
		// A cluster that an earlier release has made lacks these two.
		case key == leaderPortKey, value == cipherSuites:
		case slices.Contains(unreportedKeys, key), v1beta1.IsJVMOptionsKey(key), reported.Holds(key, value):
		// Only the pod knows a variable, and a size may have been restated in other units.
		case (strings.Contains(value, "$") || strings.Contains(key, "manager.memory.")) && reported.HasKey(key):
		default:
			lost = append(lost, key)
		}
	}
	slices.Sort(lost)
	return lost
}
