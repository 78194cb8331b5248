//go:build bench

package bench

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

type object = map[string]any

type request struct {
	*http.Request
	cluster *fakeCluster
	body    []byte
}

// page words an answer of the fake as Flink does, with the fields that either operator reads.
type page func(request) (any, error)

var pages = map[string]page{
	"GET /overview": func(r request) (any, error) {
		overview, err := r.cluster.Overview(r.Context())
		return object{
			"flink-version": overview.Version, "taskmanagers": overview.TaskManagers, "slots-total": overview.Slots, "slots-available": overview.AvailableSlots,
		}, err
	},
	"GET /taskmanagers": func(r request) (any, error) {
		overview, err := r.cluster.Overview(r.Context())
		return object{"taskmanagers": slices.Repeat([]object{{"timeSinceLastHeartbeat": time.Now().UnixMilli(), "hardware": object{"freeMemory": 256 << 20}}}, int(overview.TaskManagers))}, err
	},
	"GET /jobmanager/metrics": func(r request) (any, error) {
		heaps, err := r.cluster.Heaps(r.Context())
		return []object{{"value": fmt.Sprint(heaps.JobManager)}}, err
	},
	"GET /jobmanager/config": func(r request) (any, error) {
		settings, err := r.cluster.Settings(r.Context())
		var entries []object
		for key, value := range r.cluster.Config().Settings {
			entries = append(entries, object{"key": key, "value": value})
		}
		return append(entries, []object{
			{"key": "web.tmpdir", "value": "/tmp/" + settings.Process},
			{"key": "state.checkpoints.dir", "value": settings.CheckpointDirectory},
			{"key": "state.savepoints.dir", "value": settings.SavepointDirectory},
			{"key": "heartbeat.timeout", "value": fmt.Sprint(settings.HeartbeatTimeout.Milliseconds())},
		}...), err
	},
	"GET /jobs": func(r request) (any, error) {
		jobs, err := r.cluster.Jobs(r.Context())
		entries := []object{}
		for _, job := range jobs {
			entries = append(entries, object{"id": job.ID, "status": job.State})
		}
		return object{"jobs": entries}, err
	},
	"GET /jobs/overview": func(r request) (any, error) {
		jobs, err := r.cluster.Jobs(r.Context())
		entries := []object{}
		if r.cluster.warmedUp {
			jobs = append(jobs, flink.Job{ID: warmUpJob, State: flink.Finished})
		}
		for _, job := range jobs {
			entries = append(entries, object{
				"jid": job.ID, "state": job.State, "start-time": job.StartedAt.UnixMilli(), "last-modification": job.ChangedAt.UnixMilli(),
				"tasks": object{"total": job.Tasks, "running": job.RunningTasks, "finished": job.FinishedTasks},
			})
		}
		return object{"jobs": entries}, err
	},
	"GET /jobs/{job}": func(r request) (any, error) {
		jobs, err := r.cluster.Jobs(r.Context())
		i := slices.IndexFunc(jobs, func(job flink.Job) bool { return job.ID == r.PathValue("job") })
		if err != nil || i < 0 {
			return nil, &flink.Refusal{Status: http.StatusNotFound, Cause: "no such job"}
		}
		job := jobs[i]
		// A job whose tasks do not run has no counters.
		counted, _ := r.cluster.Vertices(r.Context(), job.ID, nil)
		var vertices []object
		for i, vertex := range counted {
			vertices = append(vertices, object{
				"id": vertex.ID, "name": vertex.Name, "status": job.State, "parallelism": vertex.Parallelism, "maxParallelism": 1 + 127*i, "tasks": object{"RUNNING": vertex.Parallelism},
				"metrics": object{
					"read-records-complete": true, "read-records": vertex.Read, "write-records": vertex.Written, "accumulated-busy-time": vertex.Busy.Milliseconds(),
					"accumulated-idle-time": vertex.Idle.Milliseconds(), "accumulated-backpressured-time": vertex.BackPressured.Milliseconds(),
				},
			})
		}
		plan := []object{{"id": flinktest.CountVertex}, {"id": flinktest.BlocksVertex, "inputs": []object{{"id": flinktest.CountVertex, "ship_strategy": "HASH"}}}}
		return object{"jid": job.ID, "state": job.State, "start-time": job.StartedAt.UnixMilli(), "vertices": vertices, "plan": object{"nodes": plan}}, nil
	},
	"GET /jobs/{job}/resource-requirements": func(r request) (any, error) {
		graph, err := r.cluster.Graph(r.Context(), r.PathValue("job"))
		required := object{}
		for _, node := range graph {
			required[node.ID] = object{"parallelism": object{"lowerBound": 1, "upperBound": node.Required}}
		}
		return required, err
	},
	"GET /jobs/{job}/metrics": func(r request) (any, error) {
		restarts, err := r.cluster.Restarts(r.Context(), r.PathValue("job"))
		return []object{{"id": "numRestarts", "value": fmt.Sprint(restarts)}}, err
	},
	"GET /jobs/{job}/vertices/{vertex}/subtasks/metrics": func(r request) (any, error) {
		vertices, err := r.cluster.Vertices(r.Context(), r.PathValue("job"), nil)
		if err != nil {
			return nil, err
		}
		source := vertices[0].Source
		return []object{{"id": "Source__numbers.numRecordsOut", "sum": source.Records}, {"id": "Source__numbers.pendingRecords", "sum": source.Backlog}}, nil
	},
	"GET /jobs/{job}/checkpoints": func(r request) (any, error) {
		checkpoints, err := r.cluster.Checkpoints(r.Context(), r.PathValue("job"))
		latest := object{}
		reply := object{"counts": object{"completed": checkpoints.Completed, "failed": checkpoints.Failed, "restored": checkpoints.Restores}, "latest": latest}
		if from := checkpoints.Restored; from != nil {
			latest["restored"] = object{"id": from.ID, "restore_timestamp": from.At.UnixMilli(), "is_savepoint": from.Savepoint, "external_path": from.Path}
		}
		if last := checkpoints.Latest; last != nil {
			// The history of ten is most of what an operator has to read at rest.
			entry := json.RawMessage(fmt.Sprintf(checkpointEntry, last.ID, last.At.UnixMilli(), last.Path))
			latest["completed"], reply["history"] = entry, slices.Repeat([]json.RawMessage{entry}, 10)
		}
		return reply, err
	},
	"GET /jobs/{job}/checkpoints/config": func(r request) (any, error) {
		config, err := r.cluster.CheckpointConfig(r.Context(), r.PathValue("job"))
		return object{"externalization": object{"enabled": config.Retained}, "interval": config.Interval.Milliseconds()}, err
	},
	"GET /jobs/{job}/exceptions": func(r request) (any, error) {
		failures, err := r.cluster.Failures(r.Context(), r.PathValue("job"))
		entries := []object{}
		for range failures.Count {
			entries = append(entries, object{"stacktrace": failures.Cause, "timestamp": failures.At.UnixMilli()})
		}
		return object{"exceptionHistory": object{"entries": entries}}, err
	},
	// This is asked of a job with no failure in its history.
	"GET /jobs/{job}/execution-result": func(request) (any, error) {
		return object{"status": object{"id": "IN_PROGRESS"}}, nil
	},
	"GET /jobs/{job}/savepoints/{trigger}": func(r request) (any, error) {
		status, err := r.cluster.StopStatus(r.Context(), r.PathValue("job"), r.PathValue("trigger"))
		operation := object{"location": status.Path}
		switch status.State {
		case flink.StopUnknown:
			return nil, &flink.Refusal{Status: http.StatusNotFound, Cause: "no such operation"}
		case flink.StopInProgress:
			return object{"status": object{"id": "IN_PROGRESS"}}, err
		case flink.StopFailed:
			operation = object{"failure-cause": object{"stack-trace": status.Cause}}
		}
		return object{"status": object{"id": "COMPLETED"}, "operation": operation}, err
	},
}

const checkpointEntry = `{"className":"completed","id":%d,"status":"COMPLETED","is_savepoint":false,"savepointFormat":null,"trigger_timestamp":%[2]d,` +
	`"latest_ack_timestamp":%[2]d,"checkpointed_size":1048576,"state_size":1048576,"end_to_end_duration":100,"alignment_buffered":0,"processed_data":0,` +
	`"persisted_data":0,"num_subtasks":2,"num_acknowledged_subtasks":2,"checkpoint_type":"CHECKPOINT","tasks":{},"external_path":%q,"discarded":false}`
