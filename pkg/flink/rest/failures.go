package rest

import (
	"context"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Failures implements flink.API.
func (c *Client) Failures(ctx context.Context, jobID string) (flink.Failures, error) {
	var history failureHistory
	err := c.get(ctx, jobPath(jobID)+"/exceptions?maxExceptions="+strconv.Itoa(flink.MaxFailures), &history)
	switch {
	case history.Count > 0:
		// The newest failure comes first, so a reply that is too long or too slow has still told what matters.
		return history.Failures, nil
	case err != nil:
		return flink.Failures{}, err
	}
	return c.finalFailure(ctx, jobID)
}

// failureHistory reads the exceptions of a job, which repeat a stack trace for each subtask that failed and can take many megabytes.
type failureHistory struct{ flink.Failures }

func (h *failureHistory) readFrom(body io.Reader) error {
	return walkJSON(body, func(path string, value json.Token) bool {
		member, ofEntry := strings.CutPrefix(path, ".exceptionHistory.entries.")
		switch value := value.(type) {
		case string:
			if ofEntry && member == "stacktrace" {
				if h.Count++; h.Count == 1 {
					h.Cause = flink.RootCause(value)
				}
			}
		case float64:
			if ofEntry && member == "timestamp" && h.At.IsZero() {
				h.At = fromMillis(int64(value))
			}
		}
		return h.Count < flink.MaxFailures
	})
}

// finalFailure finds the cause that the adaptive scheduler leaves out of the history.
func (c *Client) finalFailure(ctx context.Context, jobID string) (flink.Failures, error) {
	var reply struct {
		Result struct {
			Failure *failureCause `json:"failure-cause"`
		} `json:"job-execution-result"`
	}
	if err := c.get(ctx, jobPath(jobID)+"/execution-result", &reply); err != nil || reply.Result.Failure == nil {
		return flink.Failures{}, err
	}
	return flink.Failures{Count: 1, Cause: flink.RootCause(reply.Result.Failure.StackTrace)}, nil
}

type failureCause struct {
	StackTrace string `json:"stack-trace"`
}
