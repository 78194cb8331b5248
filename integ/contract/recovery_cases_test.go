package contract

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

var pointerCases = []testCase{
	{"a pointer is replaced, except by an earlier one of its writer", func(s session) {
		home := s.newDirectory()
		pointTo := func(text string) string {
			require.NoError(s.t, s.Point(s.t.Context(), flink.Point{Home: home, Text: text}))
			return must(s.Pointer(s.t.Context(), home))(s)
		}
		assert.Empty(s.t, must(s.Pointer(s.t.Context(), home))(s))
		assert.Equal(s.t, "a 2\n{\"é\": <&>}\n", pointTo("a 2\n{\"é\": <&>}\n"))
		assert.Equal(s.t, "a 3\n", pointTo("a 3\n"))
		assert.Equal(s.t, "a 3\n", pointTo("a 1\n"))
		assert.Equal(s.t, "b 1\n", pointTo("b 1\n"))
	}},
	{"the archive tells how a job has ended", func(s session) {
		archive := must(s.Settings(s.t.Context()))(s).ArchiveDirectory
		finished := func(id string) bool { return must(s.Ending(s.t.Context(), archive, id))(s).State == flink.Finished }
		cancelled, bounded := s.run(s.ledger(), ""), newID()
		s.cancel(cancelled)
		assert.False(s.t, finished(bounded))
		require.NoError(s.t, s.Submit(s.t.Context(), bounded, s.ledger("--records", "3"), ""))
		s.await("the archive", func() bool { return finished(bounded) })
		assert.Equal(s.t, flink.Canceled, must(s.Ending(s.t.Context(), archive, cancelled))(s).State)

		stopped := s.run(s.checkpointing(), "")
		checkpoint := s.awaitCheckpoint(stopped).Latest
		savepoint := s.newest(s.stop(stopped, s.newDirectory()))
		s.await("the archive", func() bool { return finished(stopped) })
		last := must(s.Ending(s.t.Context(), archive, stopped))(s).LastCheckpoint
		assert.GreaterOrEqual(s.t, last, checkpoint.ID)
		assert.Less(s.t, last, savepoint.ID)

		for _, job := range must(s.Jobs(s.t.Context()))(s) {
			if job.ID == bounded {
				assert.WithinDuration(s.t, job.ChangedAt, must(s.Ending(s.t.Context(), archive, bounded))(s).At, 10*time.Second)
			}
		}
	}},
}

var planCases = []testCase{
	{"a submission can turn checkpoints on and give them a directory", func(s session) {
		program := s.ledger()
		program.CheckpointInterval, program.CheckpointDirectory = time.Second, s.newDirectory()
		id := s.run(program, "")
		s.awaitCheckpoint(id)
		assert.NotNil(s.t, s.newest(program.CheckpointDirectory+"/"+id))
	}},
	{"a check tells how the job's code sets checkpoints up", func(s session) {
		planOf := func(program flink.Program) v1beta1.Plan { return must(s.Check(s.t.Context(), program, nil))(s).Plan }
		assert.Equal(s.t, v1beta1.Plan{Checkpointing: v1beta1.CheckpointingOff, Backend: v1beta1.BackendHashMap}, planOf(s.ledger()))
		assert.Equal(s.t, v1beta1.Plan{Checkpointing: v1beta1.CheckpointingOff, Batch: true}, planOf(s.checkpointing("--set", "execution.runtime-mode=BATCH")))
		own := planOf(s.checkpointing("--retention", "DELETE_ON_CANCELLATION", "--set", "state.checkpoints.dir="+s.root()+"/own"))
		assert.Equal(s.t, v1beta1.CheckpointingNotRetained, own.Checkpointing)
		assert.Regexp(s.t, "/own$", own.Directory)
	}},
	{"a job in batch mode is told from one that merely has no checkpoints", func(s session) {
		batch := s.run(s.ledger("--set", "execution.runtime-mode=BATCH"), "")
		s.await("the plan", func() bool { return must(s.CheckpointConfig(s.t.Context(), batch))(s).Batch })
	}},
	{"the slots of a job that has ended come back at once", func(s session) {
		s.cancel(s.run(s.checkpointing(), ""))
		s.sleep(2 * time.Second)
		overview := must(s.Overview(s.t.Context()))(s)
		assert.Equal(s.t, overview.Slots, overview.AvailableSlots)
	}},
}
