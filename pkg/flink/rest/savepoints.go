package rest

import (
	"context"
	"errors"
	"net/url"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const disposalPoll = 250 * time.Millisecond

// formatType is empty for Flink's default, the canonical format.
func formatType(native bool) string {
	if native {
		return "NATIVE"
	}
	return ""
}

// Stop implements flink.API. Without drain, timers and windows stay open for the next job.
func (c *Client) Stop(ctx context.Context, request flink.Stop) error {
	if c.legacy.applies.Load() {
		return c.legacySavepoint(ctx, request.JobID, request.TriggerID, request.Directory, true)
	}
	return c.post(ctx, quickTimeout, jobPath(request.JobID)+"/stop", struct {
		TriggerID string `json:"triggerId"`
		Directory string `json:"targetDirectory,omitempty"`
		Format    string `json:"formatType,omitempty"`
		Drain     bool   `json:"drain"`
	}{TriggerID: request.TriggerID, Directory: request.Directory, Format: formatType(request.Native)})
}

type savepointRequest struct {
	TriggerID string `json:"triggerId,omitempty"`
	Directory string `json:"target-directory,omitempty"`
	Format    string `json:"formatType,omitempty"`
	Cancel    bool   `json:"cancel-job"`
}

// Savepoint implements flink.API.
func (c *Client) Savepoint(ctx context.Context, request flink.Savepoint) error {
	if c.legacy.applies.Load() {
		return c.legacySavepoint(ctx, request.JobID, request.TriggerID, request.Directory, false)
	}
	return c.post(ctx, quickTimeout, jobPath(request.JobID)+"/savepoints", savepointRequest{TriggerID: request.TriggerID, Directory: request.Directory, Format: formatType(request.Native)})
}

// StopStatus implements flink.API.
func (c *Client) StopStatus(ctx context.Context, jobID, triggerID string) (flink.StopStatus, error) {
	var reply struct {
		Status    struct{ ID string }
		Operation struct {
			Location string
			Failure  *failureCause `json:"failure-cause"`
		}
	}
	status := flink.StopStatus{TriggerID: triggerID}
	err := c.get(ctx, jobPath(jobID)+"/savepoints/"+url.PathEscape(c.legacy.triggerID(triggerID)), &reply)
	switch {
	case isNotFound(err):
		status.State = flink.StopUnknown
	case err != nil:
		return flink.StopStatus{}, err
	case reply.Status.ID == "IN_PROGRESS":
		status.State = flink.StopInProgress
	case reply.Operation.Failure != nil:
		status.State, status.Cause = flink.StopFailed, flink.RootCause(reply.Operation.Failure.StackTrace)
	case reply.Operation.Location != "":
		status.State, status.Path = flink.StopCompleted, reply.Operation.Location
	default:
		return flink.StopStatus{}, errors.New("the reply has neither a savepoint nor a failure")
	}
	return status, checkPaths(status.Path)
}

// Dispose implements flink.API.
func (c *Client) Dispose(ctx context.Context, path string) error {
	var accepted struct {
		ID string `json:"request-id"`
	}
	if err := c.exchange(ctx, quickTimeout, "/savepoint-disposal", map[string]string{"savepoint-path": path}, &accepted); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, disposalPoll, slowTimeout, false, func(ctx context.Context) (bool, error) {
		var reply struct {
			Status    struct{ ID string }
			Operation struct {
				Failure *failureCause `json:"failure-cause"`
			}
		}
		err := c.get(ctx, "/savepoint-disposal/"+url.PathEscape(accepted.ID), &reply)
		if failure := reply.Operation.Failure; failure != nil {
			err = &flink.Refusal{Cause: flink.RootCause(failure.StackTrace)}
		}
		return reply.Status.ID == "COMPLETED", err
	})
}
