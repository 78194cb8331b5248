package lifecycle

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func TestWhatCountsAsTheWrongState(t *testing.T) {
	for _, test := range []struct {
		asked, restored string
		wrong           bool
	}{
		{"file:///sp/savepoint-a/", "file:/sp/savepoint-a", false},
		{"s3://b/job/chk-1/_metadata", "s3a://b/job/chk-1", false},
		{"s3://b/sp/savepoint-a", "s3://b/abcdef01/chk-9", false},
		{"", "s3://b/sp/savepoint-abcdef-1", false},
		{"", "", false},
		{"", "s3://b/sp/savepoint-a", true},
		{"s3://b/sp/savepoint-a", "s3://b/sp/savepoint-b", true},
		{"s3://b/job/chk-1", "s3://b/other/chk-1", true},
		{"s3://b/sp/savepoint-a", "", true},
	} {
		statistics := &flink.Checkpoints{Latest: &flink.Checkpoint{ID: 10}}
		if test.restored != "" {
			statistics.Restores, statistics.Restored = 1, &flink.Checkpoint{Path: test.restored}
		}
		run := &v1beta1.Run{JobID: "abcdef01", RestorePoint: &v1beta1.RestorePoint{Path: test.asked}}
		assert.Equal(t, test.wrong, wrongState(run, statistics) != "", "%+v", test)
	}
}

func TestAJobThatRestoredOtherStateIsNeverReady(t *testing.T) {
	for checkpointed, phase := range map[bool]v1beta1.Phase{false: v1beta1.PhaseRollingBackJob, true: v1beta1.PhaseRunning} {
		f := newFixture(t)
		f.running()
		f.updateSubmitted()
		next := f.status.Next
		f.see(next, func(cluster *Cluster) {
			jobIs(flink.Running)(cluster)
			cluster.Flink.Checkpoints = &flink.Checkpoints{Restores: 1, Restored: &flink.Checkpoint{Path: "s3://b/sp/ancient"}}
			if checkpointed {
				cluster.Flink.Checkpoints.Latest = f.checkpoint(next, 5)
			}
		})
		assert.Equal(t, phase, f.status.Phase)
		if checkpointed {
			f.is(phase, v1beta1.ReasonWrongStateRestored, true)
		} else {
			assert.Equal(t, v1beta1.ReasonWrongStateRestored, f.status.Failure.Reason)
		}
	}
}

func TestARestorePathAmongFlinksSettingsCountsForTheFirstDeployOnly(t *testing.T) {
	f := newFixture(t)
	f.app.Spec.FlinkConfig = v1beta1.FlinkConfig{"execution.savepoint.path": json.RawMessage(`"s3://b/sp/first"`)}
	f.firstJobSubmitted()
	assert.Equal(t, &v1beta1.RestorePoint{Path: "s3://b/sp/first", Source: v1beta1.SourceSavepointPath}, f.status.Next.RestorePoint)
	assert.NotContains(t, f.given[f.status.Next.Cluster], "execution.savepoint.path")
}
