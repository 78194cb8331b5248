package lifecycle

import (
	"fmt"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Decision is the result of a Step. Nothing in it may take effect until Status has been written.
type Decision struct {
	// Status is nil if the stored one is not understood, and has to stay as it is.
	Status  *v1beta1.FlinkApplicationStatus
	Actions []Action
	Calls   []Call
	Events  []Event
	// Watches holds, by cluster id, what to ask Flink from now on.
	Watches map[string]flink.Watch
	// WakeAt is when time alone will change the decision. It is zero for never.
	WakeAt time.Time
}

// Call is a request to a cluster's JobManager. Its outcome shows in the cluster's View, under Key.
type Call struct {
	Cluster string
	Key     string
	Request flink.Call
}

// Event is a Kubernetes event on the application.
type Event struct {
	Warning bool
	Reason  string
	Message string
}

// Action is a change to Kubernetes objects. It is idempotent, and is asked for until its effect is observed.
type Action interface {
	// Key is the same for two actions that have the same effect.
	Key() string
}

// CreateCluster creates those of a cluster's Deployments that are missing.
type CreateCluster struct {
	Cluster string
	Spec    *v1beta1.FlinkApplicationSpec
}

// CreateService creates a cluster's own Service.
type CreateService struct {
	Cluster string
	Spec    *v1beta1.FlinkApplicationSpec
}

// Route makes the application's own Service lead to a cluster.
type Route struct {
	Cluster string
	Spec    *v1beta1.FlinkApplicationSpec
}

// RemoveCluster deletes a cluster's Deployments.
type RemoveCluster struct{ Cluster string }

// RemoveService deletes what a cluster with no pods has left: its high-availability data, and then its Service.
type RemoveService struct{ Cluster string }

// StoreRevision keeps a spec for rollbacks and repairs.
type StoreRevision struct {
	Hash   string
	Number int64
	Spec   *v1beta1.FlinkApplicationSpec
}

// RemoveRevision deletes a stored spec.
type RemoveRevision struct{ Hash string }

// SaveRecord creates or changes the restore point record.
type SaveRecord struct{ Record Record }

// Release removes the operator's finalizer.
type Release struct {
	// Clear asks for the application's objects to be deleted first.
	Clear bool
}

// Key implements Action.
func (a CreateCluster) Key() string { return "create cluster " + a.Cluster }

// Key implements Action.
func (a CreateService) Key() string { return "create the Service of cluster " + a.Cluster }

// Key implements Action.
func (a Route) Key() string { return "point the application's Service at cluster " + a.Cluster }

// Key implements Action.
func (a RemoveCluster) Key() string { return "remove cluster " + a.Cluster }

// Key implements Action.
func (a RemoveService) Key() string { return "remove the Service of cluster " + a.Cluster }

// Key implements Action.
func (a StoreRevision) Key() string { return "store revision " + a.Hash }

// Key implements Action.
func (a RemoveRevision) Key() string { return "remove revision " + a.Hash }

// Key implements Action.
func (a SaveRecord) Key() string {
	return fmt.Sprintf("record restore point %q (checkpoints in %q, final: %t)", a.Record.Path, a.Record.CheckpointDirectory, a.Record.Final)
}

// Key implements Action.
func (Release) Key() string { return "remove the finalizer" }
