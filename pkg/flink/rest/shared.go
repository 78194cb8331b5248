package rest

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/probe"
)

// SlotsOf implements flink.API.
func (c *Client) SlotsOf(ctx context.Context, jobID string) (slots flink.HeldSlots, _ error) {
	registered, err := c.taskManagers(ctx)
	if err != nil {
		return slots, err
	}
	for _, taskManager := range registered {
		if slots.TaskManagers = append(slots.TaskManagers, taskManager.address()); taskManager.FreeSlots == taskManager.SlotsNumber {
			continue
		}
		var details struct{ AllocatedSlots []struct{ JobID string } }
		if err := c.get(ctx, "/taskmanagers/"+url.PathEscape(taskManager.ID), &details); err != nil {
			return slots, err
		}
		if details.AllocatedSlots == nil {
			return slots, errors.New("the reply does not say which jobs have the TaskManager's slots")
		}
		for _, slot := range details.AllocatedSlots {
			if slot.JobID == jobID {
				slots.Held++
			}
		}
	}
	return slots, nil
}

// noSuchSavepoint makes the probe's job fail before it has taken a slot.
const noSuchSavepoint = "file:///this-job-only-uses-up-the-id-of-one-that-was-given-up"

// UseUp implements flink.API.
func (c *Client) UseUp(ctx context.Context, jobID string) error {
	_, err := c.runErrand(ctx, runRequest{JobID: jobID, SavepointPath: noSuchSavepoint, Arguments: probe.Encode([]string{"placeholder"})})
	// Do not cancel the application that holds the id on Flink 2.3. If its job has failed, that ends the JobManager.
	if text := refusalText(err); !duplicate.MatchString(text) && !strings.Contains(text, strings.TrimPrefix(noSuchSavepoint, "file://")) {
		return err
	}
	return nil
}

// Sweep implements flink.API.
func (c *Client) Sweep(ctx context.Context, request flink.Sweep) error {
	_, err := c.errand(ctx, []string{"sweep", strings.Join(request.Ended, " "), strings.Join(request.Keep, " ")})
	return err
}

// ownedBy gives the name of a jar the mark by which the probe's class Uploads finds it again.
func ownedBy(jobID, name string) string {
	if jobID == "" {
		return name
	}
	return "guest-" + jobID + "-" + name
}
