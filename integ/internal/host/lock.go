package host

import "sync"

var locks sync.Map

// Lock keeps tests that run side by side from making the same thing at once.
func Lock(subject string) (unlock func()) {
	stored, _ := locks.LoadOrStore(subject, new(sync.Mutex))
	mutex := stored.(*sync.Mutex)
	mutex.Lock()
	return mutex.Unlock
}
