package contract

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// storageCases hold for files and for objects.
var storageCases = []testCase{
	{"a missing directory holds nothing", func(s session) {
		assert.Nil(s.t, s.newest(s.newDirectory(), s.checkpointDirectory(newID())))
		assert.False(s.t, must(s.Marked(s.t.Context(), s.newDirectory()))(s))
	}},
	{"a marker stays only if it is to be kept", func(s session) {
		for _, keep := range []bool{false, true} {
			directory := s.checkpointDirectory(newID())
			require.NoError(s.t, s.Mark(s.t.Context(), directory, keep))
			assert.Equal(s.t, keep, must(s.Marked(s.t.Context(), directory))(s))
			require.NoError(s.t, s.Mark(s.t.Context(), directory, keep), "a second time")
			assert.Nil(s.t, s.newest(directory))
		}
	}},
	{"a forbidden directory is an error, never empty", func(s session) {
		ctx, directory := s.t.Context(), s.newDirectory()
		require.NoError(s.t, s.Mark(ctx, directory, true))
		s.setDenied(directory, true)
		defer s.setDenied(directory, false)
		for _, forbidden := range []string{directory, directory + "/below", "nowhere://savepoints"} {
			_, err := s.Newest(ctx, []string{forbidden})
			assert.ErrorAs(s.t, err, new(*flink.Refusal), forbidden)
			_, err = s.Marked(ctx, forbidden)
			assert.ErrorAs(s.t, err, new(*flink.Refusal), forbidden)
			assert.ErrorAs(s.t, s.Mark(ctx, forbidden, false), new(*flink.Refusal), forbidden)
		}
	}},
	{"the newest checkpoint of a running job is always found", func(s session) {
		id := s.run(s.ledger("--checkpoint-interval", "50"), "")
		directory, last := s.checkpointDirectory(id), s.awaitCheckpoint(id).Latest.ID
		for range 30 {
			newest := s.newest(directory)
			require.NotNil(s.t, newest)
			require.GreaterOrEqual(s.t, newest.ID, last)
			last = newest.ID
			s.sleep(20 * time.Millisecond)
		}
	}},
	{"a cancelled job leaves a checkpoint to go on from", func(s session) {
		id := s.run(s.checkpointing(), "")
		seen := s.awaitCheckpoint(id).Latest
		s.cancel(id)
		require.NoError(s.t, s.Cancel(s.t.Context(), id), "a second time")
		s.leaveIncomplete(s.root() + "/checkpoints/" + id + "/chk-999999")

		newest := s.newest(s.checkpointDirectory(id))
		require.NotNil(s.t, newest)
		assert.GreaterOrEqual(s.t, newest.ID, seen.ID)
		assert.False(s.t, newest.Savepoint)
		s.awaitCheckpoints(id, "Flink to name the same one", func(checkpoints flink.Checkpoints) bool {
			return checkpoints.Latest.Path == newest.Path && checkpoints.Latest.ID == newest.ID
		})
		assert.WithinDuration(s.t, s.job(id).ChangedAt, newest.At, 30*time.Second)

		_, reached := s.counts(id)
		first, _ := s.counts(s.run(s.checkpointing(), newest.Path))
		assert.Positive(s.t, first)
		assert.LessOrEqual(s.t, first, reached)
	}},
	{"a stopped job leaves its savepoint and no checkpoint", func(s session) {
		id, directory := s.run(s.checkpointing(), ""), s.newDirectory()
		seen := s.awaitCheckpoint(id).Latest
		path := s.stop(id, directory+"/attempt-1")

		s.await("the checkpoints to go", func() bool { return s.newest(s.checkpointDirectory(id)) == nil })
		savepoint := s.newest(s.checkpointDirectory(id), directory)
		require.NotNil(s.t, savepoint)
		assert.Equal(s.t, path, savepoint.Path)
		assert.True(s.t, savepoint.Savepoint)
		assert.Greater(s.t, savepoint.ID, seen.ID)
		stop := s.awaitCheckpoints(id, "the stop", func(checkpoints flink.Checkpoints) bool { return checkpoints.Stop != nil }).Stop
		assert.Equal(s.t, flink.Checkpoint{ID: savepoint.ID, Path: path, Savepoint: true, At: stop.At, Size: stop.Size, Duration: stop.Duration}, *stop)
	}},
	{"a job goes on from a savepoint, continues its ids and never claims it", func(s session) {
		old, directory := s.run(s.checkpointing(), ""), s.newDirectory()
		s.stop(old, directory+"/attempt-2")
		savepoint := s.newest(directory)

		id := s.run(s.checkpointing(), savepoint.Path)
		_, reached := s.counts(old)
		first, _ := s.counts(id)
		assert.Equal(s.t, reached, first)
		checkpoints := s.awaitCheckpoints(id, "three checkpoints", func(checkpoints flink.Checkpoints) bool { return checkpoints.Completed >= 3 })
		assert.EqualValues(s.t, 1, checkpoints.Restores)
		assert.Equal(s.t, savepoint.Path, checkpoints.Restored.Path)
		assert.Equal(s.t, savepoint.ID, checkpoints.Restored.ID)
		assert.GreaterOrEqual(s.t, checkpoints.Latest.ID, savepoint.ID+3)
		assert.Contains(s.t, s.newest(s.checkpointDirectory(id), directory).Path, id+"/chk-")

		// The highest id wins, wherever it lies in a listing.
		later := s.stop(id, directory+"/attempt-10")
		assert.Equal(s.t, later, s.newest(directory).Path)
		assert.Equal(s.t, savepoint, s.newest(directory+"/attempt-2"))
		assert.Equal(s.t, savepoint, s.newest(savepoint.Path))
	}},
	{"a check reads a running job's checkpoints", func(s session) {
		id := s.run(s.checkpointing(), "")
		s.awaitCheckpoint(id)
		assert.Zero(s.t, s.check(s.ledger(), s.checkpointDirectory(id)))
		assert.Contains(s.t, s.check(s.ledger("--uid", "other"), s.checkpointDirectory(id)).Misfit, "no operator for the state")
	}},
}

// accessDenied is in the cause when S3 denies a request. The rest of the text depends on the request.
const accessDenied = " 403"

var hadoopCases = []testCase{
	// The plugin first writes a marker for the savepoint's directory.
	{"a stop into a forbidden directory leaves the job running", func(s session) {
		id, directory := s.run(s.ledger(), ""), s.newDirectory()
		s.setDenied(directory, true)
		defer s.setDenied(directory, false)
		status := s.tryStop(id, directory+"/attempt-1")
		assert.Equal(s.t, flink.StopFailed, status.State)
		assert.Contains(s.t, status.Cause, accessDenied)
		s.stop(id, s.newDirectory())
	}},
}

var prestoCases = []testCase{
	// The plugin creates no directory beforehand, so the refusal comes only when the tasks write.
	{"a stop into a forbidden directory fails the tasks", func(s session) {
		id, directory := s.run(s.ledger(), ""), s.newDirectory()
		s.setDenied(directory, true)
		defer s.setDenied(directory, false)
		status := s.tryStop(id, directory+"/attempt-1")
		assert.Equal(s.t, flink.StopFailed, status.State)
		assert.Contains(s.t, status.Cause, accessDenied)
		s.awaitState(id, flink.Failed)
	}},
}

var objectCases = []testCase{
	{"a job outlasts a time without access", func(s session) {
		id := s.run(s.checkpointing(), "")
		s.awaitCheckpoint(id)
		s.setDenied(s.root(), true)
		assert.Contains(s.t, s.awaitFailure(id).Cause, accessDenied)
		_, err := s.Newest(s.t.Context(), []string{s.checkpointDirectory(id)})
		s.refused(err, accessDenied)
		assert.Equal(s.t, flink.StopFailed, s.tryStop(id, s.newDirectory()).State)
		assert.False(s.t, s.job(id).State.Terminal())

		before := must(s.Checkpoints(s.t.Context(), id))(s).Latest.ID
		s.setDenied(s.root(), false)
		s.awaitCheckpoints(id, "a new checkpoint", func(checkpoints flink.Checkpoints) bool { return checkpoints.Latest.ID > before })
	}},
}
