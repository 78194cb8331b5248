// Package simclock is a virtual clock. Its tasks can sleep, but only one runs at a time, and always in the same order.
package simclock

import (
	"container/heap"
	"iter"
	"time"
)

// Clock is not safe for concurrent use.
type Clock struct {
	start   time.Time
	elapsed time.Duration
	timers  timers
	set     int

	running   *task
	idle, all []*task
}

// task is a coroutine. It is used again, since growing a new stack costs more than most work.
type task struct {
	work   func()
	yield  func(struct{}) bool
	resume func() (struct{}, bool)
	stop   func()
}

// New returns a Clock that stands at start.
func New(start time.Time) *Clock { return &Clock{start: start} }

// Now returns the virtual time.
func (c *Clock) Now() time.Time { return c.start.Add(c.elapsed) }

// After runs work, which must not sleep, once the delay has passed. Timers of the same moment run in the order in which they were set.
func (c *Clock) After(delay time.Duration, work func()) (cancel func()) {
	c.set++
	entry := &timer{at: c.elapsed + max(delay, 0), order: c.set, work: work}
	heap.Push(&c.timers, entry)
	return func() { entry.work = nil }
}

// Go is After for work that may sleep.
func (c *Clock) Go(delay time.Duration, work func()) (cancel func()) {
	return c.After(delay, func() {
		if len(c.idle) == 0 {
			c.idle = append(c.idle, c.newTask())
		}
		free := c.idle[len(c.idle)-1]
		c.idle, free.work = c.idle[:len(c.idle)-1], work
		c.switchTo(free)
	})
}

func (c *Clock) newTask() *task {
	t := &task{}
	t.resume, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		t.yield = yield
		for more := true; more; more = yield(struct{}{}) {
			t.work()
			c.idle = append(c.idle, t)
		}
	})
	c.all = append(c.all, t)
	return t
}

func (c *Clock) switchTo(t *task) {
	c.running = t
	t.resume()
	c.running = nil
}

// Sleep lets all else go on for a while. Only work that Go started may call it.
func (c *Clock) Sleep(delay time.Duration) {
	sleeper := c.running
	c.After(delay, func() { c.switchTo(sleeper) })
	sleeper.yield(struct{}{})
}

// Step runs the next timer or, if none is due by the horizon, moves the time there.
func (c *Clock) Step(horizon time.Time) {
	limit := horizon.Sub(c.start)
	for len(c.timers) > 0 && c.timers[0].at <= limit {
		if due := heap.Pop(&c.timers).(*timer); due.work != nil {
			c.elapsed = due.at
			due.work()
			return
		}
	}
	c.elapsed = max(c.elapsed, limit)
}

// Close ends the tasks. Those that sleep run to their end with no time passing.
func (c *Clock) Close() {
	for _, t := range c.all {
		c.running = t
		t.stop()
	}
}

type timer struct {
	at    time.Duration
	order int
	work  func()
}

type timers []*timer

func (t timers) Len() int      { return len(t) }
func (t timers) Swap(i, j int) { t[i], t[j] = t[j], t[i] }
func (t *timers) Push(x any)   { *t = append(*t, x.(*timer)) }

func (t timers) Less(i, j int) bool {
	return t[i].at < t[j].at || (t[i].at == t[j].at && t[i].order < t[j].order)
}

func (t *timers) Pop() any {
	last := (*t)[len(*t)-1]
	*t = (*t)[:len(*t)-1]
	return last
}
