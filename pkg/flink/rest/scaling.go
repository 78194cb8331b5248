package rest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// maxKeyGroups is the most that Flink allows.
const maxKeyGroups = 1 << 15

// requirement is what the adaptive scheduler is asked to give one vertex.
type requirement struct {
	Parallelism struct {
		Least int32 `json:"lowerBound"`
		Most  int32 `json:"upperBound"`
	} `json:"parallelism"`
}

type planNode struct {
	ID     string
	Inputs []struct {
		ID       string
		Strategy string `json:"ship_strategy"`
	}
}

// Graph implements flink.API.
func (c *Client) Graph(ctx context.Context, jobID string) (flink.Graph, error) {
	var job struct {
		Vertices []struct {
			ID, Name, SlotSharingGroupID string
			Parallelism, MaxParallelism  int32
		}
		Plan struct{ Nodes []planNode }
	}
	var required map[string]requirement
	if err := c.get(ctx, jobPath(jobID), &job); err != nil {
		return nil, err
	}
	if err := c.get(ctx, jobPath(jobID)+"/resource-requirements", &required); err != nil {
		return nil, err
	}
	if len(job.Vertices) > flink.MaxScaledVertices {
		return nil, &flink.Refusal{Cause: fmt.Sprintf("the job has more than %d vertices", flink.MaxScaledVertices)}
	}
	// A job that waits for slots has no plan.
	if len(job.Vertices) == 0 || len(job.Plan.Nodes) != len(job.Vertices) {
		return nil, errors.New("the job has no plan yet")
	}
	graph := make(flink.Graph, len(job.Vertices))
	for i, vertex := range job.Vertices {
		node := flink.Node{
			ID: shortName(vertex.ID), Name: shortName(vertex.Name), SlotGroup: shortName(vertex.SlotSharingGroupID),
			Parallelism: vertex.Parallelism, KeyGroups: vertex.MaxParallelism, Required: required[vertex.ID].Parallelism.Most,
		}
		planned := slices.IndexFunc(job.Plan.Nodes, func(planned planNode) bool { return planned.ID == vertex.ID })
		if planned < 0 || min(node.Parallelism, node.Required) < 1 || max(node.Parallelism, node.Required) > node.KeyGroups || node.KeyGroups > maxKeyGroups {
			return nil, fmt.Errorf("the reply makes no sense for vertex %s", node.ID)
		}
		for _, input := range job.Plan.Nodes[planned].Inputs {
			from := slices.IndexFunc(graph[:i], func(earlier flink.Node) bool { return earlier.ID == input.ID })
			if from < 0 || len(node.Inputs) > flink.MaxScaledVertices {
				return nil, fmt.Errorf("the reply makes no sense for the inputs of vertex %s", node.ID)
			}
			node.Inputs = append(node.Inputs, flink.Edge{From: from, Forward: input.Strategy == "FORWARD", Keyed: strings.HasPrefix(input.Strategy, "HASH")})
		}
		graph[i] = node
	}
	return graph, nil
}

// Require implements flink.API. The lower bound of 1 lets a job that has lost a TaskManager go on with fewer subtasks.
func (c *Client) Require(ctx context.Context, jobID string, parallelism v1beta1.Parallelism) error {
	request := map[string]requirement{}
	for id, subtasks := range parallelism {
		var wanted requirement
		wanted.Parallelism.Least, wanted.Parallelism.Most = 1, subtasks
		request[id] = wanted
	}
	body, err := json.Marshal(request)
	if err != nil {
		return fmt.Errorf("encoding a request: %w", err)
	}
	err = c.send(ctx, quickTimeout, http.MethodPut, jobPath(jobID)+"/resource-requirements", "application/json", body, nil)
	if refused, is := errors.AsType[*flink.Refusal](err); is && refused.Status != http.StatusBadRequest {
		// Another request is in flight, or the job is between two JobManagers. Neither lasts.
		return errors.New(refused.Cause)
	}
	return err
}

func vertexPath(jobID, vertexID string) string {
	return jobPath(jobID) + "/vertices/" + url.PathEscape(vertexID)
}

// Placement implements flink.API.
func (c *Client) Placement(ctx context.Context, jobID string) (flink.Placement, error) {
	graph, err := c.Graph(ctx, jobID)
	if err != nil {
		return flink.Placement{}, err
	}
	registered, err := c.taskManagers(ctx)
	if err != nil {
		return flink.Placement{}, err
	}
	addresses := map[string]string{}
	for _, taskManager := range registered {
		addresses[taskManager.ID] = taskManager.address()
	}
	placement := flink.Placement{Subtasks: map[string]int32{}}
	for _, node := range graph {
		var vertex struct {
			TaskManagers []struct {
				ID     string                  `json:"taskmanager-id"`
				Counts struct{ Running int32 } `json:"status-counts"`
			}
		}
		if err := c.get(ctx, vertexPath(jobID, node.ID)+"/taskmanagers", &vertex); err != nil {
			return flink.Placement{}, err
		}
		for _, host := range vertex.TaskManagers {
			placement.Subtasks[addresses[host.ID]] += max(1, host.Counts.Running)
		}
	}
	var job struct {
		Config struct {
			Strategy string `json:"restart-strategy"`
		} `json:"execution-config"`
	}
	err = c.get(ctx, jobPath(jobID)+"/config", &job)
	placement.OwnRestartStrategy = !strings.HasPrefix(job.Config.Strategy, "Cluster level default")
	return placement, err
}

// BusyTimes implements flink.API.
func (c *Client) BusyTimes(ctx context.Context, jobID, vertexID string) ([]time.Duration, error) {
	var vertex struct {
		Subtasks []struct {
			Metrics struct {
				Busy reading `json:"accumulated-busy-time"`
			}
		}
	}
	if err := c.get(ctx, vertexPath(jobID, vertexID), &vertex); err != nil {
		return nil, err
	}
	times := make([]time.Duration, min(len(vertex.Subtasks), maxKeyGroups))
	for i := range times {
		times[i] = vertex.Subtasks[i].Metrics.Busy.duration()
	}
	return times, nil
}
