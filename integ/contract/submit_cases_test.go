package contract

import (
	"context"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

var awkwardArguments = []string{"--text", `two  words, "quoted" # 'é' $HOME`, "--empty", "", "-p", "7"}

// brokenPrograms are by the text of their cause.
func (s session) brokenPrograms() map[string]flink.Program {
	badClass, noJar := s.ledger(), s.ledger()
	badClass.EntryClass, noJar.JarName = "ledger.Misspelt", "missing.jar"
	return map[string]flink.Program{
		"ClassNotFoundException: ledger.Misspelt":          badClass,
		"missing.jar does not exist":                       noJar,
		"IllegalArgumentException: asked to crash in main": s.ledger("--crash", "main"),
	}
}

var submitCases = []testCase{
	{"a job runs under its id and with its arguments", func(s session) {
		program := s.ledger(awkwardArguments...)
		id := s.run(program, "")
		assert.Equal(s.t, program.Arguments, s.lastArguments())
		job := s.job(id)
		assert.False(s.t, job.StartedAt.IsZero())
		assert.False(s.t, job.ChangedAt.Before(job.StartedAt))
		assert.EqualValues(s.t, slots-1, must(s.Overview(s.t.Context()))(s).AvailableSlots)
		assert.Zero(s.t, must(s.Failures(s.t.Context(), id))(s))
	}},
	{"an id in use starts nothing", func(s session) {
		id := s.run(s.ledger(), "")
		before, jobs := s.job(id).StartedAt, len(s.jobs())
		require.NoError(s.t, s.Submit(s.t.Context(), id, s.ledger(), ""))
		s.cancel(id)
		require.NoError(s.t, s.Submit(s.t.Context(), id, s.ledger(), ""))
		assert.Equal(s.t, flink.Canceled, s.job(id).State)
		assert.Equal(s.t, before, s.job(id).StartedAt)
		assert.Len(s.t, s.jobs(), jobs)
	}},
	{"a broken program leaves the id free", func(s session) {
		id := newID()
		for cause, program := range s.brokenPrograms() {
			s.refused(s.Submit(s.t.Context(), id, program, ""), cause)
			assert.Nil(s.t, s.job(id))
		}
		require.NoError(s.t, s.Submit(s.t.Context(), id, s.ledger(), ""))
		assert.Equal(s.t, flink.Running, s.job(id).State)
	}},
	{"a main that fails after execute is refused, and its job runs", func(s session) {
		id := newID()
		s.refused(s.Submit(s.t.Context(), id, s.ledger("--crash", "after-execute"), ""), "asked to crash after execute")
		s.awaitState(id, flink.Running)
	}},
	{"state that cannot be restored uses the id up", func(s session) {
		savepoint := s.stop(s.run(s.ledger(), ""), s.newDirectory())
		for cause, submit := range map[string]flink.Submit{
			"Cannot find checkpoint or savepoint": {Program: s.ledger(), RestorePath: s.newDirectory()},
			"Cannot map checkpoint/savepoint":     {Program: s.ledger("--uid", "other"), RestorePath: savepoint},
			"Max parallelism mismatch":            {Program: s.ledger("--max-parallelism", "64"), RestorePath: savepoint},
		} {
			id := newID()
			s.refused(s.Submit(s.t.Context(), id, submit.Program, submit.RestorePath), cause)
			s.awaitState(id, flink.Failed)
			assert.Contains(s.t, s.awaitFailure(id).Cause, cause)
			assert.Zero(s.t, s.job(id).Tasks)
			assert.Zero(s.t, must(s.Checkpoints(s.t.Context(), id))(s).Completed)

			require.NoError(s.t, s.Submit(s.t.Context(), id, s.ledger(), savepoint))
			assert.Equal(s.t, flink.Failed, s.job(id).State)
		}
	}},
	{"state without an operator is dropped if that is allowed", func(s session) {
		savepoint := s.stop(s.run(s.ledger(), ""), s.newDirectory())
		program := s.ledger("--uid", "other")
		program.AllowNonRestoredState = true
		first, _ := s.counts(s.run(program, savepoint))
		assert.Zero(s.t, first)
	}},
	{"a slow main starts its job after the caller has gone", func(s session) {
		ctx, cancel := context.WithTimeout(s.t.Context(), time.Second)
		defer cancel()
		id := newID()
		err := s.Submit(ctx, id, s.ledger("--main-delay", "5000"), "")
		require.Error(s.t, err)
		assert.NotErrorAs(s.t, err, new(*flink.Refusal))
		assert.Nil(s.t, s.job(id))
		s.awaitState(id, flink.Running)
	}},
	{"a job without enough slots is RUNNING, but not all its tasks are", func(s session) {
		program, id := s.ledger(), newID()
		program.Parallelism = slots + 1
		require.NoError(s.t, s.Submit(s.t.Context(), id, program, ""))
		s.sleep(2 * time.Second)
		assert.Equal(s.t, flink.Running, s.job(id).State)
		assert.False(s.t, s.job(id).AllTasksRun())
		assert.Contains(s.t, s.tryStop(id, s.newDirectory()).Cause, "Not all required tasks are currently running")
	}},
	{"a failing task restarts a job that takes checkpoints", func(s session) {
		id := s.run(s.checkpointing(), "")
		s.awaitCheckpoint(id)
		s.fault("fail-task")
		failures := s.awaitFailure(id)
		assert.Equal(s.t, "IllegalStateException: asked to fail the task", failures.Cause)
		assert.False(s.t, failures.At.Before(s.job(id).StartedAt))
		s.setFault("fail-task", false)
		s.awaitCheckpoints(id, "a restore", func(checkpoints flink.Checkpoints) bool { return checkpoints.Restores > 0 })
		s.await("the tasks to run", func() bool { return s.job(id).AllTasksRun() })
	}},
	{"a failing task ends a job that takes none", func(s session) {
		id := newID()
		require.NoError(s.t, s.Submit(s.t.Context(), id, s.ledger("--crash", "task"), ""))
		s.awaitState(id, flink.Failed)
		assert.Equal(s.t, "IllegalStateException: asked to fail the task", s.awaitFailure(id).Cause)
	}},
	{"a bounded job finishes and leaves no checkpoint", func(s session) {
		id := newID()
		require.NoError(s.t, s.Submit(s.t.Context(), id, s.checkpointing("--records", "30"), ""))
		s.awaitState(id, flink.Finished)
		_, last := s.counts(id)
		assert.EqualValues(s.t, 30, last)
		s.await("the checkpoints to go", func() bool { return s.newest(s.checkpointDirectory(id)) == nil })
		assert.Nil(s.t, s.awaitCheckpoint(id).Stop)
		s.refused(s.Cancel(s.t.Context(), id), "FINISHED")
	}},
}
