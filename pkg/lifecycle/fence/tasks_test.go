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
