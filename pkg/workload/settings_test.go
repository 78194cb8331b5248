package workload

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func settingsOf(cluster Cluster, role Role) map[string]string {
	return propertiesOf(containerOf(cluster, role), "FLINK_PROPERTIES")
}

func TestProcessSizeFollowsTheMemoryRequest(t *testing.T) {
	for config, want := range map[string]string{
		"":                                     "1677721k",
		"resources: {requests: {memory: 1Gi}}": "838860k",
		"resources: {limits: {memory: 1.5Gi}}": "1258291k",
		"resources: {requests: {memory: 2G}}, systemMemoryFraction: 0": "1953125k",
	} {
		assert.Equal(t, want, settingsOf(clusterWith(t, "taskManagerConfig: {"+config+"}"), TaskManager)["taskmanager.memory.process.size"], config)
	}
}

func TestTheOperatorsSettingsWinAndItsDefaultsYield(t *testing.T) {
	const retention = "execution.checkpointing.externalized-checkpoint-retention"
	assert.Equal(t, "RETAIN_ON_CANCELLATION", settingsOf(clusterWith(t, "{}"), JobManager)[retention])

	cluster := clusterWith(t, "flinkConfig: {rest.port: 9000, jobmanager.rpc.address: elsewhere, blob.server.port: 6125, "+retention+": DELETE_ON_CANCELLATION}")
	assert.Subset(t, settingsOf(cluster, JobManager), map[string]string{"rest.port": "8081", "jobmanager.rpc.address": "orders-0123abcd", retention: "DELETE_ON_CANCELLATION"})
	assert.Equal(t, []string{"jobmanager.rpc.address: orders-0123abcd", "rest.port: 8081"}, cluster.Overridden())
}

func TestEachClusterHasItsOwnHighAvailabilityID(t *testing.T) {
	assert.NotContains(t, settingsOf(clusterWith(t, "flinkConfig: {high-availability: NONE}"), JobManager), "kubernetes.cluster-id")
	for spec, kind := range map[string]string{
		"highAvailability: {storageDir: d}":                                                 "kubernetes",
		"flinkConfig: {high-availability: zookeeper, high-availability.cluster-id: shared}": "zookeeper",
		"flinkConfig: {high-availability.type: kubernetes, kubernetes.cluster-id: shared}":  "kubernetes",
	} {
		for _, role := range []Role{JobManager, TaskManager} {
			assert.Subset(t, settingsOf(clusterWith(t, spec), role), map[string]string{
				"high-availability.type": kind, "high-availability.cluster-id": "orders-0123abcd",
				"kubernetes.cluster-id": "orders-0123abcd", "kubernetes.namespace": "shop", "jobmanager.rpc.address": "$HOST_IP",
			}, spec)
		}
	}
}

func sizesOf(cluster Cluster) map[string]string {
	sizes := settingsOf(cluster, TaskManager)
	maps.DeleteFunc(sizes, func(key, _ string) bool {
		return !strings.Contains(key, ".heap.") && !strings.Contains(key, "manager.memory.")
	})
	return sizes
}

func TestHeapSizesNeedTheOldFractionAndAnOldVersion(t *testing.T) {
	heap := map[string]string{"jobmanager.heap.size": "1572864k", "taskmanager.heap.size": "1572864k"}
	process := map[string]string{"jobmanager.memory.process.size": "2516582k", "taskmanager.memory.process.size": "1677721k"}
	for version, want := range map[string]map[string]string{
		"": heap, "1.9": heap, "1.10.3": heap, "latest": heap,
		"1.11": process, "1.18.1": process, "v1.20": process, "1.20-SNAPSHOT": process, "2": process, "2.0": process,
	} {
		stated := "flinkVersion: '" + version + "'\n"
		assert.Equal(t, want, sizesOf(clusterWith(t, stated+"taskManagerConfig: {offHeapMemoryFraction: 0.25}")), version)
		assert.Equal(t, process, sizesOf(clusterWith(t, stated)), version)
	}
}

func TestSizesOfTheOtherGenerationAreLeftOut(t *testing.T) {
	const sizes = "flinkConfig: {taskmanager.heap.size: 256, jobmanager.heap.mb: 256, taskmanager.memory.process.size: 2g}\n"
	modern := clusterWith(t, sizes)
	assert.Equal(t, sizesOf(clusterWith(t, "{}")), sizesOf(modern))
	assert.Equal(t, []string{"jobmanager.heap.mb: (left out)", "taskmanager.heap.size: (left out)", "taskmanager.memory.process.size: 1677721k"}, modern.Overridden())

	old := clusterWith(t, sizes+"jobManagerConfig: {offHeapMemoryFraction: 0.5}")
	assert.Equal(t, map[string]string{"jobmanager.heap.size": "1572864k", "taskmanager.heap.size": "1048576k"}, sizesOf(old))
	assert.Equal(t, []string{"jobmanager.heap.mb: (left out)", "taskmanager.heap.size: 1048576k", "taskmanager.memory.process.size: (left out)"}, old.Overridden())
}
