package lifecycle

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// fixture plays a world by hand. Kubernetes does at once what it is asked; pods and Flink do only what a test says.
type fixture struct {
	*testing.T
	app      *v1beta1.FlinkApplication
	status   *v1beta1.FlinkApplicationStatus
	observed Observed
	policy   Policy
	now      time.Time

	// given holds the settings that each cluster was created with.
	given map[string]map[string]string

	// pointer is the one in storage.
	pointer string

	// These add up over all steps.
	calls    []Call
	events   []Event
	released bool
}

func newFixture(t *testing.T) *fixture {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	app := &v1beta1.FlinkApplication{
		ObjectMeta: metav1.ObjectMeta{Name: "orders", UID: "uid", Finalizers: []string{v1beta1.Finalizer}},
		Spec:       v1beta1.FlinkApplicationSpec{Image: "orders:1", JarName: "orders.jar", EntryClass: "Orders", Parallelism: 2},
	}
	return &fixture{
		T: t, app: app, status: &app.Status, now: now, given: map[string]map[string]string{},
		observed: Observed{
			Clusters: map[string]Cluster{}, Failed: map[string]ActionError{}, Tried: map[string]bool{},
			Routes: map[v1beta1.Colour]string{}, Ingresses: map[v1beta1.Colour]Ingress{}, Accessories: map[string]string{},
		},
		policy: Policy{
			Started: now, BaseBackoff: time.Second, MaxBackoff: 30 * time.Second, MaxErrDuration: 5 * time.Minute, TaskTimeout: 3 * time.Minute,
			SavepointTimeout: 30 * time.Minute, DeleteTimeout: 2 * time.Minute, MaxRetries: 3, MaxSavepointRetries: 1,
		},
	}
}

// step lets a second pass, and decides until nothing more is asked of Kubernetes.
func (f *fixture) step() {
	f.Helper()
	f.now = f.now.Add(time.Second)
	for range 20 {
		for id, cluster := range f.observed.Clusters {
			if settings := cluster.Flink.Settings; settings != nil && settings.Fingerprint == nil {
				settings.Fingerprint = flink.FingerprintOf(f.given[id])
			}
			if cluster.Flink.Answers() {
				f.change(id, func(cluster *Cluster) { cluster.Flink.AskedAt, cluster.Flink.DetailedAt = f.now, f.now })
			}
		}
		decision := Step(f.app, f.observed, f.policy, f.now)
		if decision.Status != nil {
			f.app.Status = *decision.Status
		}
		f.events = append(f.events, decision.Events...)
		answered := false
		for _, call := range decision.Calls {
			if result, routine := f.routine(call); routine {
				f.setOutcome(call, flink.Outcome{Result: result})
				answered = true
				continue
			}
			f.calls = append(f.calls, call)
			f.setOutcome(call, flink.Outcome{InFlight: true})
		}
		for id, watch := range decision.Watches {
			f.change(id, func(cluster *Cluster) {
				if view := &cluster.Flink; view.JobID != watch.JobID {
					view.JobID, view.Job, view.MissingSince = watch.JobID, nil, time.Time{}
					view.Checkpoints, view.CheckpointConfig, view.Failures, view.Stop = nil, nil, nil, nil
				}
			})
		}
		actions := slices.DeleteFunc(decision.Actions, func(action Action) bool { return f.observed.Failed[action.Key()].Attempts > 0 })
		for _, action := range actions {
			f.apply(action)
		}
		if (len(actions) == 0 && !answered) || f.released {
			return
		}
	}
	require.FailNow(f, "the actions never end")
}

// routine answers the calls that every handover makes, and that few tests are about.
func (f *fixture) routine(call Call) (flink.Result, bool) {
	switch request := call.Request.(type) {
	case flink.Point:
		f.pointer = request.Text
		return flink.Result{}, true
	case flink.ReadPointer:
		return flink.Result{Pointer: f.pointer}, true
	}
	return flink.Result{}, strings.HasPrefix(call.Key, "plan ")
}

func (f *fixture) pass(duration time.Duration) {
	f.Helper()
	f.now = f.now.Add(duration)
	f.step()
}

func (f *fixture) apply(action Action) {
	switch action := action.(type) {
	case SaveRecord:
		f.observed.Record = &action.Record
	case StoreRevision:
		spec := action.Spec.DeepCopy()
		f.observed.Revisions = append(f.observed.Revisions, Revision{Hash: action.Hash, Spec: func() *v1beta1.FlinkApplicationSpec { return spec }})
	case RemoveRevision:
		f.observed.Revisions = slices.DeleteFunc(f.observed.Revisions, func(stored Revision) bool { return stored.Hash == action.Hash })
	case CreateService:
		f.change(action.Cluster, func(cluster *Cluster) { cluster.HasService = true })
	case CreateCluster:
		jobManagers := workload.NewCluster(workload.Owner{App: f.app}, action.Cluster, action.Spec, f.policy.Pods).Deployment(workload.JobManager)
		f.given[action.Cluster] = flinktest.SettingsOf(&jobManagers.Spec.Template.Spec)
		f.change(action.Cluster, func(cluster *Cluster) {
			cluster.JobManagers, cluster.TaskManagers = Pods{Deployment: Live, Wanted: 1}, Pods{Deployment: Live, Wanted: 1}
			cluster.Hash, cluster.Colour, cluster.Claimed = action.Cluster, action.Colour, true
		})
	case Route:
		f.observed.Routes[action.Colour] = action.Cluster
	case RemoveRoute:
		delete(f.observed.Routes, action.Colour)
		delete(f.observed.Ingresses, action.Colour)
	case Expose:
		f.observed.Ingresses[action.Colour] = Ingress{Host: action.Host, Port: action.Port}
	case RemoveIngress:
		delete(f.observed.Ingresses, action.Colour)
	case Furnish:
		f.observed.Accessories[workload.AccessoryID(action.Accessory)] = action.Accessory.GetLabels()[workload.LabelDigest]
	case RemoveAccessory:
		delete(f.observed.Accessories, action.ID)
	case TryCluster:
		f.observed.Tried[action.Key()] = true
	case Scale:
		f.change(action.Cluster, func(cluster *Cluster) { cluster.TaskManagers.Wanted = action.TaskManagers })
	case RemoveCluster:
		f.change(action.Cluster, func(cluster *Cluster) {
			cluster.JobManagers.Deployment, cluster.TaskManagers.Deployment = Terminating, Terminating
			cluster.JobManagers.Running, cluster.Flink = "", flink.View{}
		})
	case RemoveService:
		delete(f.observed.Clusters, action.Cluster)
	case Release:
		f.released = true
	}
}

func (f *fixture) change(id string, edit func(*Cluster)) {
	cluster := f.observed.Clusters[id]
	edit(&cluster)
	f.observed.Clusters[id] = cluster
}

// see changes a run's cluster, and steps.
func (f *fixture) see(run *v1beta1.Run, edit func(*Cluster)) {
	f.Helper()
	f.change(run.Cluster, edit)
	f.step()
}

func (f *fixture) setOutcome(call Call, outcome flink.Outcome) {
	f.change(call.Cluster, func(cluster *Cluster) {
		calls := map[string]flink.Outcome{}
		maps.Copy(calls, cluster.Flink.Calls)
		before := calls[call.Key]
		if outcome.InFlight {
			outcome, outcome.InFlight = before, true
		} else {
			outcome.Attempts, outcome.EndedAt = before.Attempts+1, f.now
		}
		calls[call.Key], cluster.Flink.Calls = outcome, calls
	})
}

// requests returns the calls of one type that have been made.
func requests[T flink.Call](f *fixture) []T {
	var found []T
	for _, call := range f.calls {
		if request, ok := call.Request.(T); ok {
			found = append(found, request)
		}
	}
	return found
}

// answer ends the last call of a type, and steps.
func answer[T flink.Call](f *fixture, result flink.Result, err error) {
	f.Helper()
	for _, call := range slices.Backward(f.calls) {
		if _, ok := call.Request.(T); ok {
			f.setOutcome(call, flink.Outcome{Result: result, Err: err})
			f.step()
			return
		}
	}
	require.FailNow(f, "no such call was made", "%T; status: %+v", *new(T), f.status.Conditions)
}

// is checks the phase, the reason, and whether the application is stalled.
func (f *fixture) is(phase v1beta1.Phase, reason v1beta1.Reason, stalled bool) {
	f.Helper()
	require.Equal(f, []any{phase, string(reason), stalled},
		[]any{f.status.Phase, f.status.Reason, meta.IsStatusConditionTrue(f.status.Conditions, v1beta1.ConditionStalled)}, "%+v", f.status.Conditions)
}

func started(cluster *Cluster) {
	cluster.JobManagers.Running, cluster.JobManagers.Remaining, cluster.TaskManagers.Remaining = "pod/0", []string{"jm"}, []string{"tm"}
	cluster.Flink = flink.View{
		AskedAt: time.Unix(1, 0), Overview: &flink.Overview{TaskManagers: 1, Slots: 2, AvailableSlots: 2},
		Settings: &flink.Settings{Process: "process", CheckpointDirectory: "s3://b/chk", SavepointDirectory: "s3://b/sp", HeartbeatTimeout: 50 * time.Second, HasInterval: true, Retains: true},
	}
}

func vacated(cluster *Cluster) {
	cluster.JobManagers, cluster.TaskManagers, cluster.Flink = Pods{}, Pods{}, flink.View{}
}

func jobIs(state flink.JobState) func(*Cluster) {
	return func(cluster *Cluster) {
		view := &cluster.Flink
		view.Job = &flink.Job{ID: view.JobID, State: state, Tasks: 2}
		if view.Checkpoints == nil {
			view.Checkpoints, view.CheckpointConfig = &flink.Checkpoints{}, &flink.CheckpointConfig{Periodic: true, Retained: true}
		}
		if state == flink.Running {
			view.Job.RunningTasks = 2
		}
	}
}

func (f *fixture) checkpoint(run *v1beta1.Run, id int64) *flink.Checkpoint {
	return &flink.Checkpoint{ID: id, Path: run.CheckpointDirectory + "/chk-x", At: f.now}
}

func (f *fixture) stopEnds(state flink.StopState, job flink.JobState) {
	f.Helper()
	trigger := f.status.Handover.Stop.TriggerID
	f.change(f.status.Current.Cluster, jobIs(job))
	f.see(f.status.Current, func(cluster *Cluster) {
		cluster.Flink.Stop = &flink.StopStatus{TriggerID: trigger, State: state, Path: "s3://b/sp/stop", Cause: "denied"}
	})
}

// The methods below each lead to a state from the one before.

func (f *fixture) firstJobSubmitted() {
	f.Helper()
	f.step()
	f.see(f.status.Next, started)
	answer[flink.Mark](f, flink.Result{}, nil)
	f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonSubmittingJob, false)
}

func (f *fixture) confirm() {
	f.Helper()
	next := f.status.Next
	f.see(next, jobIs(flink.Running))
	f.see(next, func(cluster *Cluster) {
		cluster.Flink.Checkpoints = &flink.Checkpoints{Completed: 1, Latest: f.checkpoint(next, 5)}
		if path := next.RestorePoint.Path; path != "" {
			cluster.Flink.Checkpoints.Restores, cluster.Flink.Checkpoints.Restored = 1, &flink.Checkpoint{Path: path}
		}
	})
	require.Equal(f, next.JobID, f.status.Current.JobID)
}

func (f *fixture) running() {
	f.Helper()
	f.firstJobSubmitted()
	f.confirm()
	f.is(v1beta1.PhaseRunning, v1beta1.ReasonJobRunning, false)
	f.calls, f.events = nil, nil
}

func (f *fixture) inPreflight() {
	f.Helper()
	f.app.Spec.Image = "orders:2"
	f.step()
	f.see(f.status.Next, started)
	f.is(v1beta1.PhaseClusterStarting, v1beta1.ReasonRunningPreflight, false)
}

func (f *fixture) stopping() {
	f.Helper()
	f.inPreflight()
	answer[flink.Check](f, flink.Result{}, nil)
	answer[flink.Mark](f, flink.Result{}, nil)
	answer[flink.FindMark](f, flink.Result{Marked: true}, nil)
	answer[flink.WarmUp](f, flink.Result{}, nil)
	f.is(v1beta1.PhaseSavepointing, v1beta1.ReasonTakingSavepoint, false)
}

func (f *fixture) updateSubmitted() {
	f.Helper()
	f.stopping()
	f.stopEnds(flink.StopCompleted, flink.Finished)
	f.is(v1beta1.PhaseSubmittingJob, v1beta1.ReasonSubmittingJob, false)
}

func (f *fixture) savepointsFail() {
	f.Helper()
	f.stopEnds(flink.StopFailed, flink.Running)
	f.pass(2 * time.Second)
	f.stopEnds(flink.StopFailed, flink.Running)
}

func (f *fixture) delete() {
	f.Helper()
	f.app.DeletionTimestamp = &metav1.Time{Time: f.now}
	f.step()
}
