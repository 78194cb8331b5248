package controller

import (
	"fmt"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

const sparesNeighbours = "one job on a shared cluster harms no other"

// guestOf returns the name of a job's application, or nothing for a job that only uses up an id.
func guestOf(job *flinktest.Job) string {
	if len(job.Program.Arguments) == 0 {
		return ""
	}
	return job.Program.Arguments[1]
}

// jobsOf returns the jobs of all the applications that have had a name, oldest first.
func (s *simShared) jobsOf(name string) []*flinktest.Job {
	return slices.DeleteFunc(slices.Clone(s.flink.Jobs()), func(job *flinktest.Job) bool { return guestOf(job) != name })
}

func (s *simShared) onChange(change kubesim.Change) {
	app, isApp := change.After.(*v1beta1.FlinkApplication)
	if !isApp {
		return
	}
	intents, status := s.life().intents, &app.Status
	for _, run := range status.AllRuns() {
		if run.Submission != nil {
			intents[simIntent{"submit", run.JobID, run.RestorePoint.Path}] = true
		}
		intents[simIntent{"fence", run.JobID, ""}] = intents[simIntent{"fence", run.JobID, ""}] || run.Fence != nil
	}
	if handover := status.Handover; handover != nil && handover.Stop != nil {
		intents[simIntent{"stop", handover.Stop.TriggerID, handover.Stop.Directory}] = true
	}
	var seats []string
	for _, seat := range status.Seats {
		intents[simIntent{"fence", seat.JobID, ""}] = intents[simIntent{"fence", seat.JobID, ""}] || seat.Eviction != nil
		seats = append(seats, fmt.Sprintf("%s %s on %s%s", seat.App, short(seat.JobID), seat.Cluster, map[bool]string{true: " (evicted)"}[seat.Eviction != nil]))
	}
	s.reached["guest "+status.Reason] = true
	s.reached["guest moved"] = s.reached["guest moved"] || (status.Handover != nil && status.Handover.Move && status.Next.Seen)
	if s.trace != nil {
		s.log("status", "%s: %s %s", app.Name, summary(status), strings.Join(seats, ", "))
	}
}

func (s *simShared) onFlinkEvent(event flinktest.Event) {
	if event.Job == nil {
		s.clock.After(0, s.noticeExits)
		return
	}
	s.logFlinkEvent(event)
	if job := event.Job; event.Kind == flinktest.JobSubmitted {
		s.submitted++
		s.checkOneWriter(job)
		s.checkState(job)
		s.checkSlots(job)
	} else if event.Kind == flinktest.TasksStarted {
		s.checkOneWriter(job)
	}
}

func (s *simShared) checkOneWriter(job *flinktest.Job) {
	for _, other := range s.jobsOf(guestOf(job)) {
		if other != job && other.Writing() {
			s.fail(oneWriter, "job %s of %s starts while job %s writes", short(job.ID), guestOf(job), short(other.ID))
		}
	}
}

// checkState holds a job against all that its predecessors have committed, whichever application they belonged to.
func (s *simShared) checkState(job *flinktest.Job) {
	earlier := s.jobsOf(guestOf(job))
	if i := slices.Index(simGuestNames, guestOf(job)); i >= 0 {
		earlier = earlier[s.guests[i].givenUp:]
	}
	for _, other := range earlier {
		if committed := other.Committed(); committed != nil && (job.Restored == nil || job.Restored.ID < committed.ID || job.Restored.Records < committed.Records) {
			s.fail(noLoss, "job %s of %s starts from %s, but job %s has committed %s", short(job.ID), guestOf(job), pathOf(job.Restored), short(other.ID), committed.Path)
		}
	}
}

// checkSlots is for a cluster that has lost none.
func (s *simShared) checkSlots(job *flinktest.Job) {
	var wanted, slots int32
	for _, other := range s.flink.Jobs() {
		if other.Cluster == job.Cluster && other.Active() {
			wanted += other.Program.Parallelism
		}
	}
	for _, node := range s.nodes.All() {
		if process := processOn(node); process != nil && process.taskManager != nil && process.cluster.Cluster == job.Cluster {
			slots += sharedSlots
		}
	}
	if job.Program.Owner != "" && wanted > slots && len(s.faults.spells) == 0 && !s.reached["host resized"] {
		s.fail(sparesNeighbours, "with job %s, the jobs need %d slots of %d", short(job.ID), wanted, slots)
	}
}

// checkRemoval lets only a fault cost a shared cluster's jobs their pods.
func (s *simShared) checkRemoval(deployment kube.Object) {
	for _, job := range s.flink.Writers() {
		if job.Program.Owner != "" && strings.HasPrefix(deployment.GetName(), job.Cluster.Config().Name) && len(s.faults.spells) == 0 {
			s.fail(sparesNeighbours, "%s is removed under job %s", deployment.GetName(), short(job.ID))
		}
	}
}
