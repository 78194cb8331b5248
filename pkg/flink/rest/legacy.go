package rest

import (
	"cmp"
	"context"
	"sync/atomic"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// legacy is for an adopted job on Flink older than 1.15, which refuses a trigger id and a restore mode, and makes up trigger ids of its own.
type legacy struct {
	applies atomic.Bool
	// trigger is the last savepoint asked for. If a restart of the operator loses it, the savepoint is found by its directory.
	trigger atomic.Pointer[legacyTrigger]
}

type legacyTrigger struct{ ours, flinks string }

func (l *legacy) note(version string) { l.applies.Store(flink.OlderThan(version, "1.15")) }

func (l *legacy) triggerID(ours string) string {
	if last := l.trigger.Load(); last != nil && last.ours == ours {
		return cmp.Or(last.flinks, ours)
	}
	return ours
}

func (c *Client) legacySavepoint(ctx context.Context, jobID, triggerID, directory string, cancel bool) error {
	if c.legacy.triggerID(triggerID) != triggerID {
		return nil
	}
	var reply struct {
		ID string `json:"request-id"`
	}
	err := c.exchange(ctx, quickTimeout, jobPath(jobID)+"/savepoints", savepointRequest{Directory: directory, Cancel: cancel}, &reply)
	c.legacy.trigger.Store(&legacyTrigger{ours: triggerID, flinks: reply.ID})
	return err
}
