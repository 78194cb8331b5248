package contract

import (
	"context"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

var sharedCases = []testCase{
	{"the TaskManagers show whose slots they hold", func(s session) {
		ended, other := s.run(s.ledger(), ""), s.run(s.ledger(), "")
		registered := must(s.TaskManagers(s.t.Context()))(s)
		require.Len(s.t, registered, 1)
		assert.Equal(s.t, flink.HeldSlots{Held: 1, TaskManagers: registered}, must(s.SlotsOf(s.t.Context(), ended))(s))
		s.cancel(ended)
		s.await("the slot to come back", func() bool { return must(s.SlotsOf(s.t.Context(), ended))(s).Held == 0 })
		assert.EqualValues(s.t, 1, must(s.SlotsOf(s.t.Context(), other))(s).Held)
	}},
	{"an id that is used up starts no job, not even from a main that is under way", func(s session) {
		ctx, cancel := context.WithTimeout(s.t.Context(), time.Second)
		defer cancel()
		id := newID()
		require.Error(s.t, s.Submit(ctx, id, s.ledger("--main-delay", "4000"), ""))
		require.NoError(s.t, s.UseUp(s.t.Context(), id))
		s.sleep(6 * time.Second)
		_, counted := s.counts(id)
		assert.Zero(s.t, counted)
		if job := s.job(id); job != nil {
			assert.Contains(s.t, []flink.JobState{flink.Failed, flink.Canceled}, job.State)
		}
		require.NoError(s.t, s.UseUp(s.t.Context(), id))
	}},
	{"an id that nothing has had is listed as failed once it is used up", func(s session) {
		id := newID()
		require.NoError(s.t, s.UseUp(s.t.Context(), id))
		s.awaitState(id, flink.Failed)
	}},
}
