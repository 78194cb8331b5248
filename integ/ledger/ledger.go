// Package ledger reads the file that the test job writes, and checks what it shows.
package ledger

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Event is what the job did.
type Event string

// The events that integ/job records.
const (
	Start   Event = "start"   // began with no state
	Restore Event = "restore" // began from a snapshot
	Tick    Event = "tick"    // counted a record
	Corrupt Event = "corrupt" // found a block of keyed state wrong; the count is the block's key
)

// Entry is one line of a ledger.
type Entry struct {
	Time  time.Time
	Event Event
	Count int
	// Instance is the TaskManager's pod and the job's id, with a slash between.
	Instance string
}

// Ledger is the entries in the order in which they were written.
type Ledger []Entry

// Parse reads a ledger, leaving out a last line that is still being written.
func Parse(text string) (Ledger, error) {
	var ledger Ledger
	for line := range strings.Lines(text) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		var entry Entry
		var millis int64
		if _, err := fmt.Sscanln(line, &millis, &entry.Event, &entry.Count, &entry.Instance); err != nil {
			return nil, fmt.Errorf("ledger line %q: %w", line, err)
		}
		entry.Time = time.UnixMilli(millis)
		ledger = append(ledger, entry)
	}
	return ledger, nil
}

// Starts returns the entries with which a job or a restarted task began.
func (l Ledger) Starts() Ledger { return l.only(Start, Restore) }

// Ticks returns the entries of counted records.
func (l Ledger) Ticks() Ledger { return l.only(Tick) }

func (l Ledger) only(events ...Event) Ledger {
	return slices.DeleteFunc(slices.Clone(l), func(entry Entry) bool { return !slices.Contains(events, entry.Event) })
}

// Last returns the newest entry, or a zero one.
func (l Ledger) Last() Entry {
	if len(l) == 0 {
		return Entry{}
	}
	return l[len(l)-1]
}

// Downtime returns the longest pause between two counted records.
func (l Ledger) Downtime() time.Duration {
	var longest time.Duration
	ticks := l.Ticks()
	for i := 1; i < len(ticks); i++ {
		longest = max(longest, ticks[i].Time.Sub(ticks[i-1].Time))
	}
	return longest
}

// CheckStateKept fails if keyed state was damaged, or a job began empty or more than maxReplayed records back.
func (l Ledger) CheckStateKept(maxReplayed int) error {
	if len(l.Ticks()) == 0 {
		return fmt.Errorf("no record was counted in %d entries", len(l))
	}
	for i := 1; i < len(l); i++ {
		before, entry := l[i-1], l[i]
		switch {
		case entry.Event == Corrupt:
			return fmt.Errorf("keyed state damaged: block %d on %s", entry.Count, entry.Instance)
		case entry.Event == Start && before.Count > 0:
			return fmt.Errorf("state lost: %s began empty at count %d", entry.Instance, before.Count)
		case entry.Count < before.Count-maxReplayed:
			return fmt.Errorf("state rewound: %s went from %d to %d", entry.Instance, before.Count, entry.Count)
		}
	}
	return nil
}

// CheckCommitsKept fails if a job began before a count that a checkpoint or savepoint had committed.
func (l Ledger) CheckCommitsKept(commits Ledger) error {
	if len(commits) == 0 {
		return errors.New("nothing was committed")
	}
	for _, start := range l.Starts() {
		for _, commit := range commits {
			if commit.Time.Before(start.Time) && commit.Count > start.Count {
				return fmt.Errorf("state lost: %s began at %d after %s had committed %d", start.Instance, start.Count, commit.Instance, commit.Count)
			}
		}
	}
	return nil
}

// CheckOneWriter fails if a job counted a record after another had begun.
func (l Ledger) CheckOneWriter() error {
	for i := 1; i < len(l); i++ {
		if before, entry := l[i-1], l[i]; entry.Event == Tick && entry.Instance != before.Instance {
			return fmt.Errorf("two writers: %s counted %d after %s began", entry.Instance, entry.Count, before.Instance)
		}
	}
	return nil
}
