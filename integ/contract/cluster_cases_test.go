package contract

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

var clusterCases = []testCase{
	{"a new cluster describes itself", func(s session) {
		overview := must(s.Overview(s.t.Context()))(s)
		assert.Regexp(s.t, `^\d+\.\d+\.\d+$`, overview.Version)
		assert.Equal(s.t, flink.Overview{Version: overview.Version, TaskManagers: 1, Slots: slots, AvailableSlots: slots}, overview)

		settings := must(s.Settings(s.t.Context()))(s)
		assert.NotEmpty(s.t, settings.Process)
		assert.Equal(s.t, flink.Settings{
			Process: settings.Process, HeartbeatTimeout: 50 * time.Second, CacheDuration: 3 * time.Second,
			CheckpointDirectory: s.root() + "/checkpoints", SavepointDirectory: s.root() + "/savepoints", Fingerprint: settings.Fingerprint,
			ArchiveDirectory: settings.ArchiveDirectory, Retains: true, JobExpiry: 180 * 24 * time.Hour,
		}, settings)
		assert.Contains(s.t, settings.ArchiveDirectory, s.root())
		assert.Empty(s.t, s.jobs())
	}},
	{"the heaps become known", func(s session) {
		s.await("the heaps", func() bool {
			heaps := must(s.Heaps(s.t.Context()))(s)
			return heaps.JobManager > 100<<20 && heaps.TaskManager > 100<<20
		})
	}},
	{"a warm-up ends, frees its slots and leaves no state", func(s session) {
		require.NoError(s.t, s.WarmUp(s.t.Context(), flink.WarmUp{Slots: slots}))
		s.await("the slots to be free", func() bool { return must(s.Overview(s.t.Context()))(s).AvailableSlots == slots })
		for _, job := range s.jobs() {
			assert.Equal(s.t, flink.Finished, job.State)
			assert.Nil(s.t, s.newest(s.checkpointDirectory(job.ID)))
		}
	}},
	{"questions about an unknown job are refused", func(s session) {
		ctx, id := s.t.Context(), newID()
		_, err := s.Checkpoints(ctx, id)
		s.refused(err, id)
		_, err = s.CheckpointConfig(ctx, id)
		s.refused(err, id)
		_, err = s.Failures(ctx, id)
		s.refused(err, id)
		s.refused(s.Cancel(ctx, id), id)
	}},
}

// restartCases come last, because the TaskManager takes its heartbeat timeout to join again.
var restartCases = []testCase{
	{"a restarted JobManager forgets its jobs and accepts their ids again", func(s session) {
		ctx, triggerID := s.t.Context(), newID()
		process := must(s.Settings(ctx))(s).Process
		id := s.run(s.checkpointing(), "")
		seen := s.awaitCheckpoint(id).Latest
		require.NoError(s.t, s.Stop(ctx, flink.Stop{JobID: id, TriggerID: triggerID, Directory: "nowhere://savepoints"}))
		require.Equal(s.t, flink.StopFailed, s.awaitStop(id, triggerID).State)
		require.NotNil(s.t, s.newest(s.checkpointDirectory(id)))

		s.killJobManager()
		_, countAtKill := s.counts(id)
		s.awaitOtherProcess(process)

		_, count := s.counts(id)
		assert.Greater(s.t, count, countAtKill, "the TaskManager goes on without its JobManager")
		assert.Empty(s.t, s.jobs())
		assert.Equal(s.t, flink.StopUnknown, must(s.StopStatus(ctx, id, triggerID))(s).State)
		newest := s.newest(s.checkpointDirectory(id))
		require.NotNil(s.t, newest)
		assert.GreaterOrEqual(s.t, newest.ID, seen.ID)

		_, err := flink.Submit{JobID: id, Program: s.checkpointing(), Process: process}.Do(ctx, s)
		assert.ErrorIs(s.t, err, flink.ErrOtherProcess)
		assert.Nil(s.t, s.job(id))
		require.NoError(s.t, s.Submit(ctx, id, s.checkpointing(), newest.Path))
		assert.NotNil(s.t, s.job(id))
	}},
	{"a main that calls System.exit ends the JobManager", func(s session) {
		process := must(s.Settings(s.t.Context()))(s).Process
		_, err := s.Check(s.t.Context(), s.ledger("--crash", "exit"), nil)
		require.Error(s.t, err)
		assert.NotErrorAs(s.t, err, new(*flink.Refusal))
		s.awaitOtherProcess(process)
	}},
}

func (s session) awaitOtherProcess(process string) {
	s.t.Helper()
	s.await("another JobManager process", func() bool {
		settings, settingsErr := s.Settings(s.t.Context())
		_, jobsErr := s.Jobs(s.t.Context())
		return settingsErr == nil && jobsErr == nil && settings.Process != process
	})
}
