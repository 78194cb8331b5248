package workload

import (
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
