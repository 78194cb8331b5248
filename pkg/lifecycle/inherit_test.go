package lifecycle

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// The simulation loses clusters and restores backups. These cases are for what it does not model.
func TestInheritance(t *testing.T) {
	elsewhere := Pointer{Record: Record{Source: v1beta1.SourceFirstDeploy, CheckpointDirectory: "s3://b/chk/other", Lineage: "other", Serial: 9}, Writer: "other"}
	firstDeploy := func(f *fixture) {
		f.step()
		f.see(f.status.Next, started)
		answer[flink.Mark](f, flink.Result{}, nil)
	}
	loseJob := func(f *fixture) {
		old := f.status.Current
		f.see(old, vacated)
		f.see(f.status.Next, started)
	}
	play(t, map[string]func(*fixture){
		"an annotation from an earlier disaster vouches for nothing": func(f *fixture) {
			f.pointer, f.app.Annotations = elsewhere.Text(), map[string]string{v1beta1.AnnotationStoppedBefore: "2029-01-01T00:00:00Z"}
			firstDeploy(f)
			answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{ID: 4, Path: "s3://b/chk/other/chk-4", At: f.now.Add(-time.Hour)}}, nil)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonStateInUse, true)
			assert.Empty(f, requests[flink.Submit](f))
			assert.Equal(f, elsewhere.Text(), f.pointer)
		},
		"a damaged pointer is not taken for none": func(f *fixture) {
			f.pointer = "\n"
			firstDeploy(f)
			f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonStateUnreadable, true)
			f.app.Spec.ResumeOnRecreate = new(false)
			f.step()
			assert.Len(f, requests[flink.Submit](f), 1)
		},
		"another application in the same directory does not hold up a recovery": func(f *fixture) {
			f.running()
			old := f.status.Current
			f.pointer = elsewhere.Text()
			loseJob(f)
			answer[flink.Look](f, flink.Result{Newest: f.checkpoint(old, 6)}, nil)
			require.Len(f, requests[flink.Submit](f), 1)
			assert.Contains(f, requests[flink.Submit](f)[0].RestorePath, old.JobID)
		},
		"a status from a restored etcd is older than the pointer": func(f *fixture) {
			f.running()
			backup := f.status.DeepCopy()
			f.updateSubmitted()
			f.confirm()
			newer := f.status.Current
			f.see(newer, vacated)
			f.app.Status, f.app.Spec.Image = *backup, "orders:1"
			loseJob(f)
			looks := requests[flink.Look](f)
			assert.Equal(f, newer.CheckpointDirectory, looks[len(looks)-1].Directories[0])
		},
		"state that does not fit is left behind on request": func(f *fixture) {
			f.observed.LeftRecord = &Record{Path: "s3://b/left", Source: v1beta1.SourceSavepoint, Final: true, ExpiresAt: f.now.Add(time.Hour)}
			firstDeploy(f)
			answer[flink.Look](f, flink.Result{Newest: &flink.Checkpoint{Path: "s3://b/left", Savepoint: true}}, nil)
			answer[flink.Submit](f, flink.Result{}, &flink.Refusal{Cause: "Cannot map state"})
			f.is(v1beta1.PhaseDeployFailed, v1beta1.ReasonProgramFailed, true)
			assert.Contains(f, f.status.Failure.Message, "resumeOnRecreate")
			f.app.Spec.ResumeOnRecreate = new(false)
			f.step()
			assert.NotNil(f, f.status.Next)
		},
	})
}
