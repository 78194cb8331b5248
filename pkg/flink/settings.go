package flink

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// Settings is the part of a JobManager's effective configuration that the operator needs.
type Settings struct {
	// Process differs for each start of a JobManager.
	Process             string
	CheckpointDirectory string
	SavepointDirectory  string
	ArchiveDirectory    string
	// HasInterval and Retains are about the checkpoints of a job whose code sets nothing.
	HasInterval, Retains bool
	HighAvailability     bool
	// KeepsResults says that high availability remembers which job ids have been used.
	KeepsResults     bool
	HeartbeatTimeout time.Duration
	// CacheDuration is how old a job's statistics may be.
	CacheDuration time.Duration
	// JobExpiry is how long a job that has ended stays listed. It is zero where Flink's default holds.
	JobExpiry time.Duration
	// Backend is that of a job whose code sets none.
	Backend Backend
	// OwnRestartStrategy says that the settings choose one under which a job may fail for good.
	OwnRestartStrategy bool
	// Objection names a setting under which the operator cannot run a job, with the remedy.
	Objection   string
	Fingerprint Fingerprint
}

// ReadSettings reads Flink's configuration, in the spellings of all its versions.
func ReadSettings(values map[string]string) Settings {
	return Settings{
		// Flink appends a new UUID to web.tmpdir at each start, and has no other sign of a restart.
		Process:             Shorten(path.Base(values["web.tmpdir"])),
		CheckpointDirectory: cmp.Or(values["execution.checkpointing.dir"], values["state.checkpoints.dir"], values["state.backend.fs.checkpointdir"]),
		SavepointDirectory:  cmp.Or(values["execution.checkpointing.savepoint-dir"], values["state.savepoints.dir"], values["savepoints.state.backend.fs.dir"]),
		ArchiveDirectory:    values["jobmanager.archive.fs.dir"],
		HasInterval:         values["execution.checkpointing.interval"] != "",
		Retains:             strings.EqualFold(values[v1beta1.RetentionKey], "RETAIN_ON_CANCELLATION"),
		HighAvailability:    v1beta1.HighAvailabilityEnabled(values),
		KeepsResults:        strings.EqualFold(values["job-result-store.delete-on-commit"], "false"),
		HeartbeatTimeout:    ParseDuration(values["heartbeat.timeout"], 50*time.Second),
		CacheDuration:       max(ParseDuration(cmp.Or(values["web.refresh-interval"], values["jobmanager.web.refresh-interval"]), 3*time.Second), ParseDuration(values["rest.cache.checkpoint-statistics.timeout"], 0)),
		JobExpiry:           jobExpiry(values),
		Backend: BackendOf(cmp.Or(values["state.backend.type"], values["state.backend"]),
			strings.EqualFold(cmp.Or(values["state.changelog.enabled"], values["state.backend.changelog.enabled"]), "true")),
		OwnRestartStrategy: hasOwnRestartStrategy(values),
		Objection:          v1beta1.ObjectionToReported(values),
		Fingerprint:        FingerprintOf(values),
	}
}

// hasOwnRestartStrategy is false of Flink's default, which restarts a job that takes checkpoints for ever.
func hasOwnRestartStrategy(values map[string]string) bool {
	strategy := strings.ToLower(cmp.Or(values["restart-strategy.type"], values["restart-strategy"], "exponential"))
	return !strings.HasPrefix(strategy, "exponential") || values["restart-strategy.exponential-delay.attempts-before-reset-backoff"] != ""
}

var durationSyntax = regexp.MustCompile(`^(\d{1,12})\s*(|ms|milli.*|s|sec.*|m|min.*|h|hour.*|d|day.*)$`)

func jobExpiry(values map[string]string) time.Duration {
	for _, store := range []string{"completed-application-store", "jobstore"} {
		if values[store+".expiration-time"] == "0" || values[store+".max-capacity"] == "0" {
			return time.Millisecond
		}
	}
	return ParseDuration(cmp.Or(values["completed-application-store.expiration-time"], values["jobstore.expiration-time"], "0")+"s", 0)
}

// ParseDuration reads one of Flink's durations. It returns zero for one that it does not understand.
func ParseDuration(value string, unset time.Duration) time.Duration {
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
