//go:build integration && slow

package integ

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/integ/harness"
)

// feature is how a user switches something of Flink on, and how Flink's REST API shows that it is at work.
type feature struct {
	settings func(dataDir string) harness.Patch
	inUse    func(flinkJob) error
}

func fixed(settings harness.Patch) func(string) harness.Patch {
	return func(string) harness.Patch { return settings }
}

var (
	heap = feature{fixed(nil), func(job flinkJob) error { return job.checkSetting("state_backend", "HashMapStateBackend") }}

	incrementalRocksDB = feature{
		fixed(harness.Patch{"state.backend.type": "rocksdb", "state.backend.incremental": true}),
		func(job flinkJob) error {
			return errors.Join(job.checkSetting("state_backend", "EmbeddedRocksDBStateBackend"), job.checkIncremental())
		},
	}

	forSt = feature{fixed(harness.Patch{"state.backend.type": "forst"}), func(job flinkJob) error {
		return errors.Join(job.checkSetting("state_backend", "ForStStateBackend"), job.checkIncremental(), job.checkOperatorMetric("blocks.asyncStateProcessing."))
	}}

	changelog = feature{
		func(dataDir string) harness.Patch {
			return harness.Patch{
				"state.changelog.enabled": true, "state.changelog.storage": "filesystem", "state.changelog.dstl.dfs.base-path": "file://" + dataDir + "/changelog",
			}
		},
		// The heap backend beneath it would write all its state each time.
		func(job flinkJob) error {
			return errors.Join(job.checkSetting("state_changelog_enabled", true), job.checkIncremental())
		},
	}

	unaligned = feature{fixed(harness.Patch{"execution.checkpointing.unaligned.enabled": true}), func(job flinkJob) error {
		return errors.Join(job.checkSetting("unaligned_checkpoints", true), job.checkDataInFlight())
	}}

	fileMerging = feature{fixed(harness.Patch{"execution.checkpointing.file-merging.enabled": true}), flinkJob.checkMergedFiles}

	// The default scheduler refuses this request.
	adaptiveScheduler = feature{fixed(harness.Patch{"jobmanager.scheduler": "adaptive"}), func(job flinkJob) error { return job.get("/resource-requirements", nil) }}
)

func settingsOf(app *harness.App, features []feature) harness.Patch {
	settings := harness.Patch{}
	for _, feature := range features {
		maps.Copy(settings, feature.settings(app.Dir))
	}
	return settings
}

// flinkJob is a running ledger job, as Flink reports it.
type flinkJob struct {
	app      *harness.App
	id       string
	hasRelay bool
}

func (j flinkJob) get(page string, reply any) error {
	return j.app.Flink(http.MethodGet, "/jobs/"+j.id+page, nil, reply)
}

func (j flinkJob) checkInUse(version string, features []feature) error {
	var overview map[string]any
	if err := j.app.Flink(http.MethodGet, "/overview", nil, &overview); err != nil {
		return err
	}
	if overview["flink-version"] != version {
		return fmt.Errorf("this is Flink %v", overview["flink-version"])
	}
	var errs []error
	for _, feature := range features {
		errs = append(errs, feature.inUse(j))
	}
	return errors.Join(errs...)
}

func (j flinkJob) checkSetting(key string, want any) error {
	var config map[string]any
	if err := j.get("/checkpoints/config", &config); err != nil || config[key] == want {
		return err
	}
	return fmt.Errorf("%s is %v", key, config[key])
}

type checkpointBytes struct {
	All      int `json:"state_size"`
	New      int `json:"checkpointed_size"`
	InFlight int `json:"persisted_data"`
}

func (j flinkJob) checkLatestCheckpoint(what string, holds func(checkpointBytes) bool) error {
	var checkpoints struct {
		Latest struct{ Completed checkpointBytes }
	}
	if err := j.get("/checkpoints", &checkpoints); err != nil || holds(checkpoints.Latest.Completed) {
		return err
	}
	return fmt.Errorf("the latest checkpoint is not %s: %+v", what, checkpoints.Latest.Completed)
}

// checkIncremental relies on the job's megabyte of keyed state, which never changes.
func (j flinkJob) checkIncremental() error {
	return j.checkLatestCheckpoint("incremental", func(bytes checkpointBytes) bool { return bytes.All >= 1<<20 && bytes.New < bytes.All/2 })
}

func (j flinkJob) checkDataInFlight() error {
	// Only before the relay does data queue up.
	return j.checkLatestCheckpoint("unaligned", func(bytes checkpointBytes) bool { return !j.hasRelay || bytes.InFlight > 0 })
}

type flinkMetric struct{ ID, Value string }

func (j flinkJob) checkMergedFiles() error {
	var metrics []flinkMetric
	if err := j.get("/metrics?get=fileMerging_logicalFileCount", &metrics); err != nil || len(metrics) == 1 && metrics[0].Value != "0" {
		return err
	}
	return fmt.Errorf("no file is merged: %v", metrics)
}

func (j flinkJob) checkOperatorMetric(prefix string) error {
	var job struct{ Vertices []struct{ ID string } }
	if err := j.get("", &job); err != nil {
		return err
	}
	for _, vertex := range job.Vertices {
		var metrics []flinkMetric
		err := j.get("/vertices/"+vertex.ID+"/subtasks/0/metrics", &metrics)
		if err != nil || slices.ContainsFunc(metrics, func(metric flinkMetric) bool { return strings.HasPrefix(metric.ID, prefix) }) {
			return err
		}
	}
	return fmt.Errorf("no metric begins with %s", prefix)
}
