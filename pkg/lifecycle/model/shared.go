package model

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	// HeartbeatMargin allows for tasks that are slow to notice their cancellation.
	HeartbeatMargin = 30 * time.Second
	// EvictionLimit is how long a job has to end before its shared cluster is removed. By then Flink has killed a TaskManager whose task ignores a cancel.
	EvictionLimit = 4 * time.Minute
	// ResultLag is the time for high availability to store the end of a job that was restarting, and so had no slots to give back.
	ResultLag = 2 * time.Second

	namesListed = 10
)

// Seat says which cluster of a session cluster stands behind a guest's Cluster.
type Seat struct {
	Host    types.UID
	Cluster string
	// OpenCluster is the one on which the host gives new seats, or empty.
	OpenCluster string
}

// Seats are those that a session cluster has given to other applications.
func (s *Scope) Seats() []v1beta1.Seat { return s.Newest().status.Seats }

// OpenCluster returns the cluster on which a session cluster gives new seats, or nothing.
func (s *Scope) OpenCluster() string { return s.status.OpenCluster() }

// Moving reports whether the handover takes the same job to another cluster: a newer one of its host, or one of its own.
func (s *Scope) Moving() bool { return s.Handover() != nil && s.Handover().Move }

// MovingOwnCluster reports whether it is the latter. A guest moves only with its session cluster.
func (s *Scope) MovingOwnCluster() bool { return s.Moving() && s.Current().Host == nil }

// LeavingNode reports whether that move is for a node that is drained.
func (s *Scope) LeavingNode() bool { return s.Moving() && s.Handover().LeavesNode }

// Renewing reports whether it is for a certificate.
func (s *Scope) Renewing() bool { return s.MovingOwnCluster() && !s.LeavingNode() }

// TasksGaveSlotsBack reports whether all TaskManagers of a shared cluster know that a job has ended, as Flink has shown since some moment.
func (s *Scope) TasksGaveSlotsBack(id string, job *flink.Job, since time.Time) bool {
	cluster := s.Observed.Clusters[id]
	recovers := cluster.Flink.Settings.HighAvailability
	if job.State != flink.Finished && recovers && !s.Reached(since.Add(ResultLag)) {
		return false
	}
	key := fmt.Sprint("slots of ", job.ID, " ", since.Unix())
	last := s.LastCall(id, key)
	if slots := last.Result.Slots; last.Succeeded() && slots.Held == 0 && cluster.TaskManagers.AllAmong(slots.TaskManagers) {
		return true
	}
	s.Call(id, key, flink.CountSlots{JobID: job.ID})
	return false
}

// withOwnSettings returns what holds for a guest's job on a cluster with some settings. The spec may be nil.
func withOwnSettings(cluster flink.Settings, spec *v1beta1.FlinkApplicationSpec) *flink.Settings {
	own := SettingsIn(spec)
	cluster.CheckpointDirectory, cluster.SavepointDirectory = cmp.Or(own.CheckpointDirectory, cluster.CheckpointDirectory), cmp.Or(own.SavepointDirectory, cluster.SavepointDirectory)
	cluster.Backend = flink.Backend{Kind: cmp.Or(own.Backend.Kind, cluster.Backend.Kind), Changelog: own.Backend.Changelog || cluster.Backend.Changelog}
	cluster.HasInterval, cluster.OwnRestartStrategy, cluster.Retains = own.HasInterval || cluster.HasInterval, own.OwnRestartStrategy || cluster.OwnRestartStrategy, true
	return &cluster
}

// RemovalOf says how a run has lost its cluster, which is no longer deployed.
func RemovalOf(run *v1beta1.Run) string {
	if run.Host != nil {
		return "session cluster " + run.Host.Name + " has removed the cluster that it was on"
	}
	return "a Deployment of cluster " + run.Cluster + " was removed"
}

// Listed keeps a list of names short enough for a message.
func Listed(names []string) string {
	if len(names) > namesListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:namesListed], ", "), len(names)-namesListed)
	}
	return strings.Join(names, ", ")
}
