package kubesim

import "time"

// Cache is a set of informers. Each kind gets its changes in order, but lags by itself.
type Cache struct {
	Store
	// Lag says how late a change of a kind arrives.
	Lag func(kind string) time.Duration
	// Transform may edit the object that it is given.
	Transform func(Object) Object
	// Notify is called after each change.
	Notify func()

	stopped bool
}

// Start fills the cache and keeps it following the server.
func (c *Cache) Start(server *Server) {
	for _, object := range server.objects {
		c.objects = append(c.objects, c.Transform(copyOf(object)))
	}
	due := map[string]time.Time{}
	server.Watch(func(change Change) {
		if c.stopped {
			return
		}
		kind, now := Kind(change.After), server.clock.Now()
		if at := now.Add(c.Lag(kind)); at.After(due[kind]) {
			due[kind] = at
		}
		server.clock.After(due[kind].Sub(now), func() {
			if !c.stopped {
				change.After = c.Transform(copyOf(change.After))
				c.apply(change)
				c.Notify()
			}
		})
	})
}

// Stop ends the watches.
func (c *Cache) Stop() { c.stopped = true }
