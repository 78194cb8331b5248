package monitor

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	urgentInterval = 20 * time.Millisecond
	activeInterval = 300 * time.Millisecond
	// A wait is polled at a twentieth of its age, so that a long one costs little and ends at most 5% late.
	ageDivisor = 20
	// activeGap is the least time between two polls of all clusters that are waited for, so that a fleet's rollout does not go into polling.
	activeGap = 10 * time.Millisecond
	crowdAge  = 3 * time.Minute
	// Of the polls of a job that is steady, one in detailEvery asks for more than the list of jobs.
	detailEvery = 6
	// So do the first polls after a change, since Flink's statistics lag.
	settlingPolls = 3
	// Polls at rest fall on this many moments of an interval. Waking a process costs more than a poll.
	batches = 10
	// overdueGrain is how often a checkpoint that is still the newest counts as news.
	overdueGrain = 10 * time.Second
	// maxOutcomes bounds what a cluster that outlives many handovers remembers.
	maxOutcomes = 32
)

// monitor owns one cluster. It has a timer but no goroutine of its own between polls.
type monitor struct {
	ctx    context.Context
	cancel context.CancelFunc
	pool   *Pool
	app    cache.ObjectName
	api    flink.API
	// spread, between 0.9 and 1.1, keeps the polls of a fleet apart.
	spread  float64
	sampler sampler

	mu          sync.Mutex
	watch       flink.Watch
	watchSince  time.Time
	view        flink.View
	steadyPolls int
	crowd       *atomic.Int64
	polling     bool
	pollAgain   bool
	cancelTimer func()
}

func newMonitor(pool *Pool, app cache.ObjectName, endpoint Endpoint) *monitor {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(endpoint.Service))
	m := &monitor{pool: pool, app: app, api: pool.options.Connect(endpoint), spread: 0.9 + float64(hash.Sum32()%1000)/5000, cancelTimer: func() {}}
	m.ctx, m.cancel = context.WithCancel(pool.ctx)
	return m
}

func (m *monitor) stop() {
	m.cancel()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cancelTimer()
	m.join(nil)
	m.pool.countSampled(m.watch, flink.Watch{})
}

func (m *monitor) currentView() flink.View {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.view
}

func (m *monitor) setWatch(watch flink.Watch) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if watch != m.watch || m.watchSince.IsZero() {
		m.pool.countSampled(m.watch, watch)
		m.watch, m.watchSince, m.steadyPolls = watch, m.pool.options.Clock.Now(), 0
		m.join(m.crowdNow())
		m.schedule(0)
	}
}

// crowdNow returns the count of monitors with which this one shares its polls, or nil. A wait that has grown old polls too seldom to count.
func (m *monitor) crowdNow() *atomic.Int64 {
	switch {
	case m.watch.Pace != flink.Active || m.ctx.Err() != nil || m.pool.options.Clock.Now().Sub(m.watchSince) > crowdAge:
		return nil
	case m.watch.JobIsDown:
		return &m.pool.activeAndDown
	}
	return &m.pool.active
}

// join returns the crowd's size.
func (m *monitor) join(crowd *atomic.Int64) int64 {
	if m.crowd != nil {
		m.crowd.Add(-1)
	}
	if m.crowd = crowd; crowd == nil {
		return 0
	}
	return crowd.Add(1)
}

// schedule sets the time of the next poll. Polls never overlap, so each View is newer than the one before.
func (m *monitor) schedule(delay time.Duration) {
	if m.polling {
		m.pollAgain = true
		return
	}
	m.cancelTimer()
	m.cancelTimer = m.pool.options.Clock.After(delay, m.poll)
}

func (m *monitor) poll() {
	m.mu.Lock()
	if m.polling || m.ctx.Err() != nil {
		m.mu.Unlock()
		return
	}
	m.polling, m.pollAgain = true, false
	watch, before := m.watch, m.view
	brief := watch.Pace == flink.AtRest && m.steadyPolls > settlingPolls && m.steadyPolls%detailEvery != 0
	m.mu.Unlock()

	askedAt := m.pool.options.Clock.Now()
	after, err := confined(func() (flink.View, error) {
		view, err := ask(m.ctx, m.api, watch, before, askedAt, brief)
		if err == nil {
			m.sampler.update(m.ctx, m.api, watch, &view, m.pool.options.RestInterval(), m.pool.samplePeriod())
		}
		return view, err
	})
	if err != nil {
		after = before
		after.Error = err.Error()
		if before.Error == "" {
			after.FailingSince = askedAt
		}
		if before.Error == "" || before.Silent() != after.Silent() {
			after.ErrorSince = askedAt
		}
	}

	m.mu.Lock()
	after.Calls = m.view.Calls
	m.view, m.polling = after, false
	if m.steadyPolls++; !steady(before, after) {
		m.steadyPolls = 0
	}
	m.schedule(m.sampler.frequent.shorten(m.interval(), m.pool.options.Clock.Now()))
	m.mu.Unlock()
	if isNews(before, after) {
		m.pool.options.Changed(m.app)
	}
}

func (m *monitor) interval() time.Duration {
	if m.pollAgain {
		return 0
	}
	atRest := time.Duration(float64(m.pool.options.RestInterval()) * m.spread)
	byAge := min(m.pool.options.Clock.Now().Sub(m.watchSince)/ageDivisor, atRest)
	switch m.watch.Pace {
	case flink.Urgent:
		return max(urgentInterval, byAge)
	case flink.Active:
		return max(activeInterval, byAge/2, min(time.Duration(m.join(m.crowdNow()))*activeGap, atRest))
	default:
		now := m.pool.options.Clock.Now()
		return now.Add(atRest).Round(m.pool.options.RestInterval() / batches).Sub(now)
	}
}

// isNews reports whether a poll can change a decision.
func isNews(before, after flink.View) bool {
	for _, outcome := range after.Calls {
		// The first poll after a call shows what the call did, also if that is nothing.
		if !outcome.EndedAt.Before(before.AskedAt) && after.Error == "" {
			return true
		}
	}
	if before.AskedAt.IsZero() != after.AskedAt.IsZero() {
		return true
	}
	if config := after.CheckpointConfig; config != nil && config.Periodic && !before.DetailedAt.Truncate(overdueGrain).Equal(after.DetailedAt.Truncate(overdueGrain)) {
		return true
	}
	before.AskedAt, before.DetailedAt, before.Calls = after.AskedAt, after.DetailedAt, after.Calls
	return !reflect.DeepEqual(before, after)
}

func (m *monitor) call(key string, call flink.Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	outcome := m.view.Calls[key]
	if outcome.InFlight {
		return
	}
	if outcome.InFlight = true; outcome.Attempts == 0 {
		outcome.Since = m.pool.options.Clock.Now()
	}
	m.setOutcome(key, outcome)

	m.pool.options.Clock.After(0, func() {
		if m.ctx.Err() != nil {
			return
		}
		result, err := confined(func() (flink.Result, error) { return call.Do(m.ctx, m.api) })
		m.mu.Lock()
		m.setOutcome(key, outcome.Ended(m.pool.options.Clock.Now(), result, err))
		m.schedule(0)
		m.mu.Unlock()
		m.pool.options.Changed(m.app)
	})
}

// setOutcome copies the map, since Views that were handed out share it.
func (m *monitor) setOutcome(key string, outcome flink.Outcome) {
	calls := map[string]flink.Outcome{}
	maps.Copy(calls, m.view.Calls)
	calls[key] = outcome
	if len(calls) > maxOutcomes {
		oldest := ""
		for _, other := range slices.Sorted(maps.Keys(calls)) {
			if candidate := calls[other]; !candidate.InFlight && (oldest == "" || candidate.EndedAt.Before(calls[oldest].EndedAt)) {
				oldest = other
			}
		}
		delete(calls, oldest)
	}
	m.view.Calls = calls
}

// confined keeps a panic over one cluster's reply from ending the process.
func confined[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the operator panicked: %v", cause)
		}
	}()
	return work()
}
