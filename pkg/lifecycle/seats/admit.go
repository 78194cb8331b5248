package seats

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// maxSeats keeps the status within what etcd takes.
const maxSeats = 2000

func (s Steps) asks(run *v1beta1.Run) bool {
	return run.Host != nil && run.Host.Name == s.App.Name && !run.Created
}

// admit serves the applications that have run before first, so that a newcomer takes no slots from one that is recovering.
func (s Steps) admit() {
	isNew := func(app *v1beta1.FlinkApplication) int { return map[bool]int{true: 1}[app.Status.Current == nil] }
	byNeed := func(a, b *v1beta1.FlinkApplication) int {
		return cmp.Or(isNew(a)-isNew(b), cmp.Compare(a.Name, b.Name))
	}
	for _, guest := range slices.SortedFunc(maps.Values(s.Observed.Related), byNeed) {
		for _, run := range guest.Status.AllRuns() {
			if !s.asks(run) || isReleased(guest) {
				continue
			}
			i := slices.IndexFunc(*s.seats, func(seat v1beta1.Seat) bool { return seat.JobID == run.JobID })
			if i < 0 && len(*s.seats) < maxSeats {
				i, *s.seats = len(*s.seats), append(*s.seats, v1beta1.Seat{App: guest.Name, UID: guest.UID, JobID: run.JobID})
			}
			if i >= 0 && (*s.seats)[i].Cluster == "" {
				s.seat(&(*s.seats)[i], run.Host)
			}
		}
	}
}

// seat gives a seat its cluster, or says what is in the way.
func (s Steps) seat(seat *v1beta1.Seat, wanted *v1beta1.Host) {
	id := s.OpenCluster()
	if wanted.Cluster != "" && s.Keep(wanted.Cluster) {
		id = wanted.Cluster
	}
	cluster := s.Observed.Clusters[id]
	switch {
	case (s.Deleting() || s.SpecSuspends()) && !slices.Contains(s.guestsOn(""), seat.App):
		seat.Obstacle = unavailable("is suspended or being deleted, and takes no new jobs")
		return
	// A deleted session cluster of this name may have left a job of the same application.
	case !cluster.Answers() || cluster.Flink.Jobs == nil || s.Observed.Leftover != "" || s.RemoveCluster(id):
		return
	}
	if seat.Obstacle = objectionTo(cluster.Flink); seat.Obstacle != nil {
		return
	}
	// A JobManager that is terminating still answers beside its replacement, and each could start the job.
	if deleted := cluster.JobManagers.DeletedAt; !deleted.IsZero() && !cluster.Flink.Settings.HighAvailability {
		if s.Expired(deleted, model.SilenceLimit) {
			seat.Obstacle = unavailable("has a JobManager pod that was deleted, and does not go. If its node is down for good, delete the node")
		}
		return
	}
	//safety:remove slots-kept-for-each-guest
	if free := s.slotsFor(seat, id); free < wanted.Slots {
		if cluster.Flink.Overview.TaskManagers >= cluster.TaskManagers.Wanted {
			seat.Obstacle = &v1beta1.Failure{Reason: v1beta1.ReasonNotEnoughSlots, Message: fmt.Sprintf(
				"has %d of its %d slots free, and the job needs %d. Raise its spec.taskManagerConfig.replicas, or lower spec.parallelism", max(free, 0), cluster.Flink.Overview.Slots, wanted.Slots)}
		}
		return
	}
	seat.Cluster, seat.Slots = id, wanted.Slots
	if settings := cluster.Flink.Settings; !settings.HighAvailability {
		seat.JobManager, seat.Process = cluster.JobManagers.Running, settings.Process
	}
}

// unavailable takes what completes a sentence that begins with the session cluster's name.
func unavailable(why string) *v1beta1.Failure {
	return &v1beta1.Failure{Reason: v1beta1.ReasonSessionClusterUnavailable, Message: why}
}

func objectionTo(view flink.View) *v1beta1.Failure {
	switch settings := view.Settings; {
	case flink.OlderThan(view.Overview.Version, flink.OldestVersion):
		return unavailable("runs Flink " + view.Overview.Version + ", and a job needs " + flink.OldestVersion + " or newer")
	case settings.Objection != "":
		return unavailable("sets " + settings.Objection)
	case settings.ArchiveDirectory == "" || (settings.HighAvailability && !settings.KeepsResults):
		return unavailable("does not record which jobs have ended. Give it state.checkpoints.dir in spec.flinkConfig. If it has that, change its spec.restartNonce")
	}
	return nil
}

// slotsFor counts the slots that no other application keeps, since Flink reserves none between a job's stop and its successor's start.
func (s Steps) slotsFor(asking *v1beta1.Seat, id string) int32 {
	kept := map[string]int32{}
	for _, seat := range *s.seats {
		if seat.Cluster == id {
			kept[seat.App] = max(kept[seat.App], seat.Slots)
		}
	}
	var taken int32
	for _, slots := range kept {
		taken += slots
	}
	view := s.Observed.Clusters[id].Flink
	if len(view.Others) > 0 {
		// Jobs that were submitted by hand have slots too.
		taken = max(taken, view.Overview.Slots-view.Overview.AvailableSlots)
	}
	return view.Overview.Slots - taken + kept[asking.App]
}
