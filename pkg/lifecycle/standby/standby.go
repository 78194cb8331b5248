// Package standby keeps the idle cluster of spec.standby, which spares a recovery the start of its JVMs.
//
// That cluster is made from the current run's revision, and has no job until a run takes it. From then on it is that run's, and another is started.
package standby

import (
	"fmt"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// Steps changes status.standby.
type Steps struct {
	*model.Scope
	standby **v1beta1.Standby
}

// New returns the steps for a version.
func New(scope *model.Scope, standby **v1beta1.Standby) Steps { return Steps{scope, standby} }

// Give lets a run that begins have the standby, and reports whether it has. One that may be down with the old cluster's node is passed over.
func (s Steps) Give(run *v1beta1.Run) bool {
	standby := *s.standby
	if standby == nil || standby.Revision != run.Revision || standby.Colour != run.Colour || !s.isFree(standby) {
		return false
	}
	run.Cluster, run.Metadata, *s.standby = standby.Cluster, standby.Metadata, nil
	return true
}

// isFree goes by status until the first poll, since the JobManager may have been lost while the operator was down.
func (s Steps) isFree(standby *v1beta1.Standby) bool {
	switch cluster := s.Observed.Clusters[standby.Cluster]; {
	case !podsAreReady(cluster):
		return false
	case cluster.Flink.AskedAt.IsZero():
		return standby.Ready && cluster.Flink.Error == ""
	default:
		// Its warm-up takes slots for a moment. Any later job is someone else's.
		return cluster.Answers() && (!standby.Ready || cluster.Flink.Overview.SlotsAreFree())
	}
}

func podsAreReady(cluster model.Cluster) bool {
	return cluster.Deployed() && cluster.JobManagers.Ready > 0 && cluster.TaskManagers.Ready >= cluster.TaskManagers.Wanted
}

// Tend starts, follows or gives up the standby. The caller removes a cluster that is not kept.
func (s Steps) Tend() {
	current, standby := s.Current(), *s.standby
	if !s.isWanted() || (standby != nil && (!s.fits(standby) || s.Frozen(&v1beta1.Run{Cluster: standby.Cluster, Revision: standby.Revision}))) {
		*s.standby, standby = nil, nil
	}
	switch {
	case !s.isWanted():
	case standby != nil:
		s.follow(standby)
	case s.Observed.Record != nil:
		*s.standby = &v1beta1.Standby{Cluster: s.NewID("standby "+current.Revision, 0)[:8], Revision: current.Revision, Colour: current.Colour, Metadata: s.Observed.Metadata}
		s.Note("CreatingCluster", "Creating cluster %s as a standby", (*s.standby).Cluster)
		s.follow(*s.standby)
	}
}

func (s Steps) isWanted() bool {
	run, asked := s.Current(), s.Spec.Standby
	if s.SpecInvalid() {
		asked = *s.standby != nil
	}
	atRest := s.Handover() == nil && s.Abandoned() == nil && s.Established() == nil && !s.Deleting() && !s.SpecSuspends()
	return asked && atRest && run != nil && !run.Session && run.Host == nil && (run.Ended == nil || s.Restarts(run)) && s.SpecOf(run) != nil
}

// fits is false once the job has another revision or size. Flink would go on listing TaskManagers that are removed, so a standby is replaced and never resized.
func (s Steps) fits(standby *v1beta1.Standby) bool {
	run, pods := s.Current(), s.Observed.Clusters[standby.Cluster].TaskManagers
	return standby.Revision == run.Revision && (pods.Deployment != model.Live || pods.Wanted == workload.TaskManagers(s.SpecOf(run), run.ScaledSlots()))
}

func (s Steps) follow(standby *v1beta1.Standby) {
	cluster := s.Observed.Clusters[standby.Cluster]
	processes := model.Digest(cluster.JobManagers.Running + " " + cluster.TaskManagers.Running)
	if standby.Problem = s.create(standby); standby.Warmed != processes && podsAreReady(cluster) && cluster.Answers() && s.warmUp(standby.Cluster, processes) {
		standby.Warmed = processes
	}
	// A poll is left out of it, since the first ones after the operator's start would have status written twice.
	standby.Ready = standby.Warmed == processes && cluster.Deployed() && cluster.JobManagers.Ready > 0
	if cluster.Reachable() {
		s.Watch(standby.Cluster, flink.Watch{Pace: map[bool]flink.Pace{false: flink.Active}[standby.Ready]})
	}
}

// create asks for the parts of the cluster that are missing, and returns what is wrong with it.
func (s Steps) create(standby *v1beta1.Standby) (problem string) {
	cluster := s.Observed.Clusters[standby.Cluster]
	blueprint := model.BlueprintOf(s.Current(), s.SpecOf(s.Current()))
	blueprint.Cluster = standby.Cluster
	var action model.Action
	switch {
	// The cluster that an update has replaced goes first, so that there are never three.
	case !cluster.HasService && cluster.Gone() && len(s.Observed.Clusters) > 1:
		return "It waits for the pods of an earlier cluster to go"
	case !cluster.HasService:
		action = model.CreateService{Blueprint: blueprint}
	case cluster.JobManagers.Deployment == model.Absent || cluster.TaskManagers.Deployment == model.Absent:
		action = model.CreateCluster{Blueprint: blueprint}
	case cluster.Problem() != nil:
		return cluster.Problem().Message
	default:
		return ""
	}
	s.Act(action)
	if refusal, refused := s.Refusal(action); refused {
		return fmt.Sprintf("Cannot %s: %s", action.Describe(), refusal.Message)
	}
	return ""
}

// warmUp has the cluster do once what a recovery will ask of it, and reports whether that is over. It runs no code of the job's, and a failure costs only time.
func (s Steps) warmUp(id, processes string) bool {
	run, view := s.Current(), s.Observed.Clusters[id].Flink
	if view.Overview.TaskManagers < s.Observed.Clusters[id].TaskManagers.Wanted {
		return false
	}
	errands := []flink.Call{flink.Look{Directories: run.StateDirectories()}}
	if jar := s.ProgramOf(run).Jar; jar.URI != "" {
		errands = append(errands, flink.Fetch{Jar: jar})
	}
	if s.Spec.Preflight == v1beta1.PreflightFull {
		errands = append(errands, flink.WarmUp{Slots: s.SpecOf(run).Parallelism})
	}
	for _, errand := range errands {
		if key := fmt.Sprintf("%T for standby %s", errand, processes); view.Calls[key].Attempts == 0 {
			s.Call(id, key, errand)
			return false
		} else if view.AskedAt.Before(view.Calls[key].EndedAt) {
			// Only a later poll shows that its slots are free again.
			return false
		}
	}
	// Flink frees them a moment after the job's end. A standby that is ready is polled seldom, and would look taken until then.
	return view.Overview.SlotsAreFree()
}
