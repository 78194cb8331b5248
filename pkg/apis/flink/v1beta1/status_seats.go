package v1beta1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A run on a shared cluster has no pods of its own. It has a seat instead, which the session cluster's status holds for as long as the job may write.

// Host is the session cluster that a run's job is on.
// +kubebuilder:pruning:PreserveUnknownFields
type Host struct {
	// Its name.
	Name string `json:"name,omitempty"`
	// Its UID, once the run has a seat.
	UID types.UID `json:"uid,omitempty"`
	// Which of its clusters has the seat. Until then: the one that a rollback would like.
	Cluster string `json:"cluster,omitempty"`
	// The slots that the job needs.
	Slots int32 `json:"slots,omitempty"`
	// The JobManagers that are fetching or checking the job's program: the UID and restart count of each pod.
	CheckedBy string `json:"checkedBy,omitempty"`
	// The last move to a newer cluster, if it was given up.
	FailedMove *FailedMove `json:"failedMove,omitempty"`
}

// FailedMove keeps a job on the cluster that it has.
// +kubebuilder:pruning:PreserveUnknownFields
type FailedMove struct {
	// The cluster that it was to move to.
	Cluster string `json:"cluster,omitempty"`
	// Why it could not.
	Message string `json:"message,omitempty"`
	// When it tries again. It does not if it had been stopped for the move, or if the new JobManager was lost at each attempt.
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
}

// Seat is the place of one job of another application on a session cluster.
// +kubebuilder:pruning:PreserveUnknownFields
type Seat struct {
	// Name of the job's application.
	App string `json:"app,omitempty"`
	// UID of that application.
	UID types.UID `json:"uid,omitempty"`
	// Flink's job id.
	JobID string `json:"jobID,omitempty"`
	// The cluster that it is on. It is empty while the job waits for a seat.
	Cluster string `json:"cluster,omitempty"`
	// Why it waits, if that needs someone's help.
	Obstacle *Failure `json:"obstacle,omitempty"`
	// The slots that are kept for it.
	Slots int32 `json:"slots,omitempty"`
	// Without high availability: UID and restart count of the JobManager's pod. Its end is that of the seat.
	JobManager string `json:"jobManager,omitempty"`
	// Without high availability: what identifies the JobManager's process.
	Process string `json:"process,omitempty"`
	// Set once the job is to end.
	Eviction *Eviction `json:"eviction,omitempty"`
}

// Eviction is the work of making sure that the job of a seat can no longer write.
// +kubebuilder:pruning:PreserveUnknownFields
type Eviction struct {
	// When it began.
	Since metav1.Time `json:"since,omitzero,omitempty"`
	// Since when the JobManager has not run the job.
	EndedAt *metav1.Time `json:"endedAt,omitempty"`
	// Whether the whole cluster is being removed.
	RemovingCluster bool `json:"removingCluster,omitempty"`
}

// SeatOf returns nil for a job that has not asked for a seat, or no longer has one.
func (s *FlinkApplicationStatus) SeatOf(jobID string) *Seat {
	if i := slices.IndexFunc(s.Seats, func(seat Seat) bool { return seat.JobID == jobID }); i >= 0 {
		return &s.Seats[i]
	}
	return nil
}

// LosesCluster reports whether the seat's cluster is being removed.
func (s *Seat) LosesCluster() bool { return s.Eviction != nil && s.Eviction.RemovingCluster }

// OpenCluster returns the cluster on which a session cluster gives new seats, or nothing.
func (s *FlinkApplicationStatus) OpenCluster() string {
	if run := s.Current; run != nil && run.Session && run.KeepsCluster() && s.Phase != PhaseDeleting {
		return run.Cluster
	}
	return ""
}

// Place names the run's cluster in a message.
func (r *Run) Place() string {
	if r.Host != nil {
		return "session cluster " + r.Host.Name
	}
	return "cluster " + r.Cluster
}

// Related names the session clusters that an application's jobs are on or go to, and the applications that have a seat on it.
func (a *FlinkApplication) Related() (names []string) {
	if a.Spec.SessionCluster != "" {
		names = append(names, a.Spec.SessionCluster)
	}
	for _, run := range a.Status.AllRuns() {
		if run.Host != nil {
			names = append(names, run.Host.Name)
		}
	}
	for _, seat := range a.Status.Seats {
		names = append(names, seat.App)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
