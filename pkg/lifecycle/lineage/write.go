package lineage

import (
	"cmp"
	"path"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// A home is the directory in storage that holds an application's pointer.

// formerHomeLimit bounds the wait for storage that the application has left, which may be gone.
const formerHomeLimit = time.Minute

// homeOf is the home of a run's cluster, or nothing if that has no storage.
func (s Steps) homeOf(run *v1beta1.Run) string {
	settings := s.SettingsOf(run)
	// The manifest's directories come first, since they are known before any code has run.
	return workload.Home(cmp.Or(settings.CheckpointDirectory, s.SavepointDirectory(run), settings.SavepointDirectory, cmp.Or(run.Plan, &v1beta1.Plan{}).Directory), s.App)
}

// formerHomes returns where this lineage has had its pointer. The home of a job that may run elsewhere is not among them.
func (s Steps) formerHomes() (homes []string) {
	current, next := s.Current(), s.Next()
	if (current == nil || current.Suspended) && next != nil && (next.Rewind != nil || (current == nil && !s.Spec.Resumes())) {
		// They have not been read, and another application may have taken them over while no job ran here.
		return nil
	}
	inherited := s.Inherited()
	if own := s.lineage.Home; own != "" && (inherited == nil || !s.restoredFromBackup()) {
		homes = append(homes, own)
	}
	if inherited != nil && inherited.Ended && inherited.Home != "" {
		homes = append(homes, inherited.Home)
	}
	return slices.Compact(homes)
}

// askFormerHome is Ask for storage that may be gone, and never answer.
func (s Steps) askFormerHome(cluster, key string, request flink.Call) (flink.Outcome, bool) {
	last, answered := s.Ask(cluster, key, request)
	return last, answered || (!last.Since.IsZero() && s.Reached(last.Since.Add(formerHomeLimit)))
}

func (s Steps) pointerTo(record workload.Record) workload.Pointer {
	return workload.Pointer{Record: record, Writer: s.App.UID, RunCount: s.RunCount(), Records: uidOf(s.Observed.Record)}
}

func uidOf(record *workload.Record) []types.UID {
	if record == nil || record.UID == "" {
		return nil
	}
	return []types.UID{record.UID}
}

// writeCall returns a key that changes with what is written, and where.
func (s Steps) writeCall(home string, pointer workload.Pointer) (string, flink.Point) {
	pointer.Home = home
	request := flink.Point{Home: home, Text: pointer.Text()}
	for _, run := range s.Newest().AllRuns() {
		request.Clusters = append(request.Clusters, run.Cluster)
	}
	// The archive of an earlier application's job may be all that shows that it has finished.
	for _, look := range pointer.Looks() {
		if cluster := path.Base(look.ArchiveDirectory); look.ArchiveDirectory != "" && !slices.Contains(request.Clusters, cluster) {
			request.Clusters = append(request.Clusters, cluster)
		}
	}
	return "pointer " + model.Digest(home+request.Text), request
}

// write writes the pointer, and then a copy wherever it was before, so that an older manifest still leads to the state.
func (s Steps) write(cluster, key string, request flink.Point) (flink.Outcome, bool) {
	written, answered := s.Ask(cluster, key, request)
	if !written.Succeeded() {
		return written, answered
	}
	var missed []string
	for _, former := range s.formerHomes() {
		if former == request.Home {
			continue
		}
		forward := request
		forward.Home = former
		copied, done := s.askFormerHome(cluster, key+" in "+former, forward)
		if !done {
			return written, false
		}
		if !copied.Succeeded() {
			missed = append(missed, former+": "+copied.CauseOr(model.NoAnswer))
		}
	}
	for _, cause := range missed {
		s.Warn("PointerUnwritable", "Cannot write to the old storage, %s. A manifest or a backup that still names it would lead to older state, so replace those", cause)
	}
	return written, true
}

func (s Steps) noteWrite(key string, request flink.Point, written flink.Outcome) {
	own := s.lineage
	if written.Succeeded() {
		if s.Current() != nil && own.Inherited == "" {
			own.ID, _ = s.placeOf(s.Current())
			own.Holder = string(s.App.UID)
		}
		own.Written, own.Named, own.Home, own.Error = key, s.digestOfCurrent(), request.Home, ""
		return
	}
	if own.Written, own.Named = "", ""; own.Error == "" {
		own.Error = written.CauseOr(model.NoAnswer)
		s.warnUnwritable(request.Home, own.Error)
	}
}

func (s Steps) warnUnwritable(home, cause string) {
	s.Warn("PointerUnwritable", "Cannot record the state's location in %s: %s. The job is not affected, but if this resource is lost, you will have to name its checkpoint by hand", home, cause)
}
