package rest

import (
	"cmp"
	"context"
	"errors"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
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
	return flink.Overview(reply), err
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
	settings := flink.Settings{
		// Flink appends a new UUID to web.tmpdir at each start, and has no other sign of a restart.
		Process:             flink.Shorten(path.Base(values["web.tmpdir"])),
		CheckpointDirectory: cmp.Or(values["execution.checkpointing.dir"], values["state.checkpoints.dir"], values["state.backend.fs.checkpointdir"]),
		SavepointDirectory:  cmp.Or(values["execution.checkpointing.savepoint-dir"], values["state.savepoints.dir"], values["savepoints.state.backend.fs.dir"]),
		HighAvailability:    v1beta1.HighAvailabilityEnabled(values),
		HeartbeatTimeout:    duration(values["heartbeat.timeout"], 50*time.Second),
		CacheDuration:       max(duration(values["web.refresh-interval"], 3*time.Second), duration(values["rest.cache.checkpoint-statistics.timeout"], 0)),
	}
	return settings, checkPaths(settings.CheckpointDirectory, settings.SavepointDirectory)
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

var durationSyntax = regexp.MustCompile(`^(\d{1,12})\s*(|ms|milli.*|s|sec.*|m|min.*|h|hour.*|d|day.*)$`)

// duration reads one of Flink's durations. It returns zero for one that it does not understand.
func duration(value string, unset time.Duration) time.Duration {
	if value == "" {
		return unset
	}
	parts := durationSyntax.FindStringSubmatch(strings.ToLower(strings.TrimSpace(value)))
	if parts == nil {
		return 0
	}
	count, _ := strconv.ParseInt(parts[1], 10, 64)
	unit := time.Millisecond
	if name := parts[2]; name != "" && name != "ms" && !strings.HasPrefix(name, "milli") {
		unit = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour}[name[0]]
	}
	return time.Duration(min(count, int64(365*24*time.Hour/unit))) * unit
}
