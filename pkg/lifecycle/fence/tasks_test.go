package fence_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/lifecycletest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

func TestTheSlotsOfAFinishedJobAreAwaitedUnlessItIsKnownNotToHaveFailedOver(t *testing.T) {
	for name, c := range map[string]struct {
		failures    func(f *lifecycletest.Fixture) *flink.Failures
		submissions int
	}{
		"no failure":       {func(*lifecycletest.Fixture) *flink.Failures { return &flink.Failures{} }, 1},
		"a recent failure": {func(f *lifecycletest.Fixture) *flink.Failures { return &flink.Failures{Count: 1, At: f.Now} }, 0},
		"nobody has asked": {func(*lifecycletest.Fixture) *flink.Failures { return nil }, 0},
	} {
		f := lifecycletest.New(t)
		f.Running()
		f.Stopping()
		f.Change(f.Status.Current.Cluster, func(cluster *model.Cluster) {
			cluster.Flink.Failures, cluster.Flink.Overview.AvailableSlots = c.failures(f), 0
		})
		f.StopEnds(flink.StopCompleted, flink.Finished)
		assert.Len(t, lifecycletest.Requests[flink.Submit](f), c.submissions, name)
	}
}

func TestSlotsConfirmAnEndOnlyIfTheirCountCoversEveryTaskManager(t *testing.T) {
	for overview, submissions := range map[flink.Overview]int{{TaskManagers: 1, Slots: 2, AvailableSlots: 2}: 1, {}: 0} {
		f := lifecycletest.New(t)
		f.Running()
		f.Stopping()
		f.Change(f.Status.Current.Cluster, func(cluster *model.Cluster) {
			cluster.TaskManagers.Processes, cluster.Flink.TaskManagers = []string{"10.0.0.1"}, []string{"10.0.0.1"}
			cluster.Flink.Failures, cluster.Flink.Overview = &flink.Failures{Count: 1, At: f.Now}, &overview
		})
		f.StopEnds(flink.StopCompleted, flink.Finished)
		assert.Len(t, lifecycletest.Requests[flink.Submit](f), submissions, "%+v", overview)
	}
}
