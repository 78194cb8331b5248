package lifecycle

import (
	"fmt"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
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
	Needs  [Turns]Need
	// JobIsDown asks for the application to be served before others.
	JobIsDown bool
	// CheckpointedAt is the time of the job's last checkpoint, which Status may not have yet.
	CheckpointedAt time.Time
	// CanWait says that Status only tells how an ordinary wait goes on, which a later Step will tell again.
	CanWait bool
	// Rival names another installation of the operator that is at work on the application. Nothing is done meanwhile.
	Rival string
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

// Blueprint is what a cluster's objects are rendered from.
type Blueprint struct {
	Cluster string
	Colour  v1beta1.Colour
	Spec    *v1beta1.FlinkApplicationSpec
}

// CreateCluster creates those of a cluster's Deployments that are missing.
type CreateCluster struct{ Blueprint }

// TryCluster asks Kubernetes whether it would accept a cluster's Deployments. Its effect shows in Observed.Tried.
type TryCluster struct{ Blueprint }

// CreateService creates a cluster's own Service.
type CreateService struct{ Blueprint }

// Route makes the application's Service of the cluster's colour lead to it.
type Route struct{ Blueprint }

// Expose creates or corrects the Ingress of a colour.
type Expose struct {
	Colour v1beta1.Colour
	Host   string
	Port   int32
}

// RemoveRoute deletes the Service and the Ingress of a colour.
type RemoveRoute struct{ Colour v1beta1.Colour }

// RemoveIngress deletes the Ingress that Expose makes.
type RemoveIngress struct{ Colour v1beta1.Colour }

// Furnish creates or corrects an accessory. Cluster is the one that it leads to, if any.
type Furnish struct {
	Accessory workload.Accessory
	Cluster   string
}

// RemoveAccessory deletes one.
type RemoveAccessory struct{ ID string }

// Scale sets the number of a cluster's TaskManagers.
type Scale struct {
	Cluster      string
	TaskManagers int32
}

// Inspect reads a cluster's whole Deployments, of which the caches keep little.
type Inspect struct{ Cluster string }

// Claim marks the objects of Lyft's operator as this one's.
type Claim struct{}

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
func (a TryCluster) Key() string { return "try out cluster " + a.Cluster }

// Key implements Action.
func (a Expose) Key() string {
	return fmt.Sprintf("lead an Ingress from %s to port %d of version %q", a.Host, a.Port, a.Colour)
}

// Key implements Action.
func (a RemoveRoute) Key() string { return fmt.Sprintf("remove the Service of version %q", a.Colour) }

// Key implements Action.
func (a RemoveIngress) Key() string { return fmt.Sprintf("remove the Ingress of version %q", a.Colour) }

// Key implements Action.
func (a Furnish) Key() string {
	return "write the " + workload.AccessoryID(a.Accessory) + " (" + a.Accessory.GetLabels()[workload.LabelDigest] + ")"
}

// Key implements Action.
func (a RemoveAccessory) Key() string { return "remove the " + a.ID }

// Key implements Action.
func (a Scale) Key() string {
	return fmt.Sprintf("give cluster %s %d TaskManagers", a.Cluster, a.TaskManagers)
}

// Key implements Action.
func (a Inspect) Key() string { return "read the Deployments of cluster " + a.Cluster }

// Key implements Action.
func (Claim) Key() string { return "label the objects of Lyft's operator" }

// Key implements Action.
func (a RemoveCluster) Key() string { return "remove cluster " + a.Cluster }

// Key implements Action.
func (a RemoveService) Key() string { return "remove the Service of cluster " + a.Cluster }

// Key implements Action.
func (a StoreRevision) Key() string { return "store revision " + a.Hash }

// Key implements Action.
func (a RemoveRevision) Key() string { return "remove revision " + a.Hash }

// Key implements Action.
func (a SaveRecord) Key() string { return fmt.Sprint("record the restore point ", a.Record.Data()) }

// Key implements Action.
func (Release) Key() string { return "remove the finalizer" }
