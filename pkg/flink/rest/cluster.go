package rest

import (
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"strconv"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Overview implements flink.API.
func (c *Client) Overview(ctx context.Context) (flink.Overview, error) {
	var reply struct {
		Version        string `json:"flink-version"`
		TaskManagers   int32  `json:"taskmanagers"`
		Slots          int32  `json:"slots-total"`
		AvailableSlots int32  `json:"slots-available"`
	}
	err := c.get(ctx, "/overview", &reply)
	reply.Version = flink.Shorten(reply.Version)
	if err == nil {
		c.legacy.note(reply.Version)
	}
	overview := flink.Overview{Version: reply.Version, TaskManagers: reply.TaskManagers, Slots: reply.Slots, AvailableSlots: reply.AvailableSlots}
	if validity := c.validity.Load(); validity != nil {
		overview.CertifiedFrom, overview.CertifiedUntil = validity.from, validity.until
	}
	return overview, err
}

// Settings implements flink.API.
func (c *Client) Settings(ctx context.Context) (flink.Settings, error) {
	var entries []struct{ Key, Value string }
	if err := c.get(ctx, "/jobmanager/config", &entries); err != nil {
		return flink.Settings{}, err
	}
	values := map[string]string{}
	for _, entry := range entries {
		values[entry.Key] = entry.Value
	}
	settings := flink.ReadSettings(values)
	return settings, checkPaths(settings.CheckpointDirectory, settings.SavepointDirectory, settings.ArchiveDirectory)
}

// Heaps implements flink.API. Flink has no metrics until some time after they were first asked for.
func (c *Client) Heaps(ctx context.Context) (heaps flink.Heaps, _ error) {
	var metrics []struct{ Value json.Number }
	if err := c.get(ctx, "/jobmanager/metrics?get=Status.JVM.Memory.Heap.Max", &metrics); err != nil || len(metrics) == 0 {
		return heaps, err
	}
	var err error
	if heaps.JobManager, err = metrics[0].Value.Int64(); err != nil {
		return heaps, err
	}
	registered, err := c.taskManagers(ctx)
	if len(registered) > 0 {
		heaps.TaskManager = registered[0].Hardware.FreeMemory
	}
	return heaps, err
}

type taskManager struct {
	ID, Path               string
	SlotsNumber, FreeSlots int32
	// This is Flink's name for the size of the heap.
	Hardware struct{ FreeMemory int64 }
}

func (t taskManager) address() string {
	path, err := url.Parse(t.Path)
	if err != nil {
		return ""
	}
	return shortName(path.Hostname())
}

func (c *Client) taskManagers(ctx context.Context) ([]taskManager, error) {
	var reply struct{ TaskManagers []taskManager }
	err := c.get(ctx, "/taskmanagers", &reply)
	return reply.TaskManagers, err
}

// TaskManagers implements flink.API.
func (c *Client) TaskManagers(ctx context.Context) (addresses []string, _ error) {
	registered, err := c.taskManagers(ctx)
	if err != nil {
		return nil, err
	}
	for _, taskManager := range registered {
		addresses = append(addresses, taskManager.address())
	}
	return addresses, nil
}

const maxPathLength = 2048

// checkPaths guards status, which takes paths whole.
func checkPaths(paths ...string) error {
	for _, path := range paths {
		if len(path) > maxPathLength {
			return errors.New("the reply holds a path of more than " + strconv.Itoa(maxPathLength) + " bytes")
		}
	}
	return nil
}
