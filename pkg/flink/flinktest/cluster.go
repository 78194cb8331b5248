package flinktest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Config is a cluster's configuration. Zero values stand for Flink's defaults.
type Config struct {
	Name string
	// Volume names the storage. Clusters see each other's files if it is the same.
	Volume              string
	CheckpointDirectory string
	SavepointDirectory  string
	ArchiveDirectory    string
	CheckpointInterval  time.Duration
	Retention           Retention
	HighAvailability    bool
	HeartbeatTimeout    time.Duration
	// Settings are the rest of what the JobManager reports. Of those, only the state backend and the scheduler have an effect.
	Settings map[string]string
	// StartDelay is the time from getting slots to the first record. The default is half a second.
	StartDelay time.Duration
}

// SettingsOf returns the settings that an operator has given to a pod.
func SettingsOf(pod *corev1.PodSpec) map[string]string {
	settings := map[string]string{}
	for _, variable := range pod.Containers[0].Env {
		if variable.Name == "OPERATOR_FLINK_ARCHIVE" {
			settings["jobmanager.archive.fs.dir"] = cmp.Or(settings["jobmanager.archive.fs.dir"], variable.Value)
		}
		if variable.Name != "FLINK_PROPERTIES" && variable.Name != "OPERATOR_FLINK_SETTINGS" {
			continue
		}
		for line := range strings.SplitSeq(variable.Value, "\n") {
			if key, value, found := strings.Cut(line, ": "); found {
				settings[key] = value
			}
		}
	}
	return settings
}

// Retention is a value of execution.checkpointing.externalized-checkpoint-retention.
type Retention string

// What becomes of an ended job's checkpoint. A job that finishes always deletes it.
const (
	RetainOnCancellation Retention = "RETAIN_ON_CANCELLATION"
	DeleteOnCancellation Retention = "DELETE_ON_CANCELLATION"
	NoRetention          Retention = "NO_EXTERNALIZED_CHECKPOINTS"
)

// Faults are what is wrong with a cluster and all its jobs.
type Faults struct {
	// Unreachable fails every call, with no effect. The cluster works on.
	Unreachable bool
	// Denied are the directories that can be neither read nor written. An empty string stands for all.
	Denied []string
	// FailTask fails a task at its next record.
	FailTask bool
	// FailBelow does the same in a job with fewer subtasks.
	FailBelow int32
	// FailSnapshot fails the task that takes a checkpoint or savepoint.
	FailSnapshot bool
	// SnapshotDelay is added to each checkpoint and savepoint that begins.
	SnapshotDelay time.Duration
	// TooLarge is an argument of the programs whose check ends the JobManager, as by filling its heap.
	TooLarge string
	// AfterSavepoint is what goes wrong in a stop once its savepoint is written.
	AfterSavepoint Mishap
}

// Mishap is a way for a stop to get half done.
type Mishap string

// The mishaps. None of them lets the stop report its savepoint.
const (
	JobFails       Mishap = "job fails"
	JobRestarts    Mishap = "job restarts"
	JobFinishes    Mishap = "job finishes"
	JobManagerDies Mishap = "JobManager dies"
)

// Cluster is a session cluster. Its processes are started and ended from outside, as Kubernetes would.
type Cluster struct {
	world  *World
	config Config
	faults Faults
	volume *volume
	// reported is what follows from config.Settings.
	reported flink.Settings

	// These hold the live processes.
	jobManagers  []*JobManager
	taskManagers []*TaskManager
	// unfinished are the jobs that high availability would recover.
	unfinished []*Job
	// results holds the ids of the jobs whose end high availability remembers.
	results []string
}

// NewCluster returns a cluster with no process.
func (w *World) NewCluster(config Config) *Cluster {
	config.Retention = cmp.Or(config.Retention, NoRetention)
	config.HeartbeatTimeout = cmp.Or(config.HeartbeatTimeout, 50*time.Second)
	config.StartDelay = cmp.Or(config.StartDelay, 500*time.Millisecond)
	if w.volumes[config.Volume] == nil {
		w.volumes[config.Volume] = &volume{markers: map[string]bool{}, files: map[string]string{}}
	}
	return &Cluster{world: w, config: config, volume: w.volumes[config.Volume], reported: flink.ReadSettings(config.Settings)}
}

// backend is that of every job.
func (c *Cluster) backend() flink.Backend {
	return flink.Backend{Kind: cmp.Or(c.reported.Backend.Kind, v1beta1.BackendHashMap), Changelog: c.reported.Backend.Changelog}
}

// Config returns the configuration, with its defaults filled in.
func (c *Cluster) Config() Config { return c.config }

// Faults returns the faults in force.
func (c *Cluster) Faults() Faults { return c.faults }

// SetFaults replaces the faults in force.
func (c *Cluster) SetFaults(faults Faults) {
	c.world.Advance()
	c.faults = faults
	for _, jobManager := range c.jobManagers {
		for _, job := range jobManager.jobs {
			job.checkTask()
		}
	}
}

// DeleteHighAvailabilityData leaves a later JobManager no job to recover.
func (c *Cluster) DeleteHighAvailabilityData() {
	c.world.Advance()
	c.unfinished = nil
}

// leader is the JobManager that TaskManagers find. Without high availability the Service leads them to the newest.
func (c *Cluster) leader() *JobManager {
	switch {
	case len(c.jobManagers) == 0:
		return nil
	case c.config.HighAvailability:
		return c.jobManagers[0]
	}
	return c.jobManagers[len(c.jobManagers)-1]
}

// settle follows each change of processes or slots: jobs are recovered, TaskManagers join, and jobs get slots.
func (c *Cluster) settle() {
	leader := c.leader()
	if leader == nil {
		return
	}
	for _, job := range slices.Clone(c.unfinished) {
		if job.jobManager != leader {
			job.recoverOn(leader)
		}
	}
	for _, taskManager := range c.taskManagers {
		// With high availability, TaskManagers are told of a new leader.
		if !taskManager.cutOff && (taskManager.jobManager == nil || c.config.HighAvailability) {
			taskManager.join(leader)
		}
	}
	for _, jobManager := range c.jobManagers {
		for _, job := range jobManager.jobs {
			if job.takeSlots(); job.canRescale() && c.world.isFlink1() {
				job.rescale()
			}
		}
	}
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(other T) bool { return other == item })
}
