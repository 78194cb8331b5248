package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

func TestSimulationOfANewGuestThatEndsTheJobManager(t *testing.T) {
	for seed := 1; seed <= 5; seed++ {
		s := newSimulation(seed, false)
		shared := s.startShared()
		culprit := shared.guests[2]
		culprit.defect = exitInMain
		s.disturb(jobManagerLost)
		shared.applyAll()
		s.run(time.Hour)
		require.Empty(t, s.failure)
		assert.Equal(t, v1beta1.PhaseDeployFailed, shared.named(culprit.name).Status.Phase, seed)
		assert.True(t, shared.isReady(simKey.Name) && shared.isReady(shared.guests[0].name) && shared.isReady(shared.guests[1].name), shared.describeAll())
		assert.LessOrEqual(t, len(s.clusters), 8, seed)
		s.close()
	}
}

// High availability keeps the cluster, so no new one ends the attempts.
func TestSimulationOfAGuestThatEndsAJobManagerWhichReturns(t *testing.T) {
	for name, row := range map[string]struct {
		hasRun     bool
		mostLosses int
	}{"first deploy": {false, 6}, "update": {true, 3}} {
		s := newSimulation(1, false)
		t.Cleanup(s.close)
		shared := s.startShared()
		shared.host.HighAvailability = &v1beta1.HighAvailability{StorageDir: "s3://bucket/ha"}
		culprit := shared.guests[2]
		if !row.hasRun {
			shared.guests = shared.guests[:2]
		}
		shared.applyAll()
		require.True(t, s.runUntil(time.Minute, shared.allRun), name)
		s.run(time.Minute)

		shared.guests = append(shared.guests[:2], culprit)
		culprit.defect, culprit.nonce = exitInMain, 1
		s.disturb(jobManagerLost)
		shared.applyGuest(culprit)
		s.run(2 * time.Hour)
		require.Empty(t, s.failure, name)
		status := shared.named(culprit.name).Status
		assert.Equal(t, v1beta1.PhaseDeployFailed, status.Phase, name)
		assert.Equal(t, row.mostLosses, restartsOfContainers(s), name)
		assert.True(t, shared.isReady(simKey.Name) && shared.isReady(shared.guests[0].name) && shared.isReady(shared.guests[1].name), shared.describeAll())
	}
}

func TestSimulationOfAGuestThatEndsTheJobManagerThatItMovesTo(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	shared := s.startShared()
	shared.host.HighAvailability = &v1beta1.HighAvailability{StorageDir: "s3://bucket/ha"}
	shared.applyAll()
	require.True(t, s.runUntil(time.Minute, shared.allRun))

	s.disturb(jobManagerLost)
	s.faults.ailments = []*simAilment{{apply: func(f *flinktest.Faults) { f.TooLarge = "payments" }}}
	s.applyAilments()
	shared.host.RestartNonce = "1"
	shared.applyAll()
	s.run(time.Hour)
	require.Empty(t, s.failure)
	assert.Equal(t, 3, restartsOfContainers(s))
	assert.Contains(t, s.app().Status.Conditions[0].Message, "Application payments stays on cluster")
	assert.Equal(t, []int{2, 2, 1}, []int{len(shared.jobsOf("bystander")), len(shared.jobsOf("orders")), len(shared.jobsOf("payments"))})
}

func restartsOfContainers(s *simulation) (restarts int) {
	for _, pod := range kubesim.List[*corev1.Pod](&s.server.Store) {
		for _, container := range pod.Status.ContainerStatuses {
			restarts += int(container.RestartCount)
		}
	}
	return restarts
}

func TestSimulationOfSlotsThatComeLate(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	shared := s.startShared()
	shared.applyAll()
	require.True(t, s.runUntil(time.Minute, shared.allRun))
	guest := shared.guests[1]
	guest.parallelism = 4
	shared.applyGuest(guest)
	s.run(time.Hour)
	require.EqualValues(t, v1beta1.ReasonNotEnoughSlots, shared.named(guest.name).Status.Reason)
	require.Len(t, s.flink.Writers(), 3)

	shared.host.TaskManagerConfig.Replicas = new(int32(4))
	shared.applyAll()
	require.True(t, s.runUntil(5*time.Minute, shared.allRun), shared.describeAll())
	assert.Len(t, shared.jobsOf(guest.name), 2)
	assert.Empty(t, s.failure)
}
