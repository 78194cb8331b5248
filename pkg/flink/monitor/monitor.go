package monitor

import (
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	urgentInterval = 20 * time.Millisecond
	activeInterval = 300 * time.Millisecond
	// A wait is polled at a twentieth of its age, so that a long one costs little and ends at most 5% late.
	ageDivisor = 20
	// maxOutcomes bounds what a cluster that outlives many handovers remembers.
	maxOutcomes = 32
)

// monitor owns one cluster. It has a timer but no goroutine of its own between polls.
type monitor struct {
	ctx     context.Context
	cancel  context.CancelFunc
	options *Options
	app     cache.ObjectName
	api     flink.API
	// spread, between 0.9 and 1.1, keeps the polls of a fleet apart.
	spread float64

	mu          sync.Mutex
	watch       flink.Watch
	watchSince  time.Time
	view        flink.View
	polling     bool
	pollAgain   bool
	cancelTimer func()
}

func newMonitor(ctx context.Context, options *Options, app cache.ObjectName, endpoint Endpoint) *monitor {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(endpoint.Service))
	m := &monitor{options: options, app: app, api: options.Connect(endpoint), spread: 0.9 + float64(hash.Sum32()%1000)/5000, cancelTimer: func() {}}
	m.ctx, m.cancel = context.WithCancel(ctx)
	return m
}

func (m *monitor) stop() {
	m.cancel()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.cancelTimer()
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
		m.watch, m.watchSince = watch, m.options.Clock.Now()
		m.schedule(0)
	}
}

// schedule sets the time of the next poll. Polls never overlap, so each View is newer than the one before.
func (m *monitor) schedule(delay time.Duration) {
	if m.polling {
		m.pollAgain = true
		return
	}
	m.cancelTimer()
	m.cancelTimer = m.options.Clock.After(delay, m.poll)
}

func (m *monitor) poll() {
	m.mu.Lock()
	if m.polling || m.ctx.Err() != nil {
		m.mu.Unlock()
		return
	}
	m.polling, m.pollAgain = true, false
	watch, before := m.watch, m.view
	m.mu.Unlock()

	askedAt := m.options.Clock.Now()
	after, err := confined(func() (flink.View, error) { return ask(m.ctx, m.api, watch, before, askedAt) })
	if err != nil {
		after = before
		after.Error = err.Error()
		if before.Error == "" {
			after.FailingSince = askedAt
		}
	}

	m.mu.Lock()
	after.Calls = m.view.Calls
	m.view, m.polling = after, false
	m.schedule(m.interval())
	m.mu.Unlock()
	if isNews(before, after) {
		m.options.Changed(m.app)
	}
}

func (m *monitor) interval() time.Duration {
	if m.pollAgain {
		return 0
	}
	atRest := time.Duration(float64(m.options.RestInterval()) * m.spread)
	byAge := min(m.options.Clock.Now().Sub(m.watchSince)/ageDivisor, atRest)
	switch m.watch.Pace {
	case flink.Urgent:
		return max(urgentInterval, byAge)
	case flink.Active:
		return max(activeInterval, byAge/2)
	default:
		return atRest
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
	before.AskedAt, before.Calls = after.AskedAt, after.Calls
	return !reflect.DeepEqual(before, after)
}

func (m *monitor) call(key string, call flink.Call) {
	m.mu.Lock()
	defer m.mu.Unlock()
	outcome := m.view.Calls[key]
	if outcome.InFlight {
		return
	}
	outcome.InFlight = true
	m.setOutcome(key, outcome)

	m.options.Clock.After(0, func() {
		if m.ctx.Err() != nil {
			return
		}
		result, err := confined(func() (flink.Result, error) { return call.Do(m.ctx, m.api) })
		m.mu.Lock()
		m.setOutcome(key, flink.Outcome{Attempts: outcome.Attempts + 1, EndedAt: m.options.Clock.Now(), Result: result, Err: err})
		m.schedule(0)
		m.mu.Unlock()
		m.options.Changed(m.app)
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
