package controller

import (
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// simLine is a succession of jobs that hand their state on. Only BlueGreen has two at a time.
type simLine struct {
	// newest holds what the next job may start from, with nil for no state. The first is the newest that was committed.
	newest []*flinktest.Snapshot
	// holder is the job that status names as current.
	holder *simJob
	// origin is the line from which it has branched. Until a job of its own is confirmed, it may take any that origin has had since.
	origin *simLine
	// tornDown says that the spec has asked for its end.
	tornDown bool
	// counting is a job whose count is ahead of any snapshot: it takes no checkpoints, or has run out of input.
	counting *simJob
	// heir is the line of the next application of the name, until that has started a job. forebear is the reverse.
	heir, forebear *simLine
}

func (l *simLine) continues(earlier *simLine) {
	earlier.heir, l.forebear = l, earlier
	earlier.passOn()
}

// passOn is for a line whose job may outlast its application.
func (l *simLine) passOn() {
	if l != nil && l.heir != nil {
		l.heir.newest, l.heir.counting = slices.Clone(l.newest), l.counting
		l.heir.passOn()
	}
}

func (l *simLine) part() {
	if l.forebear != nil {
		l.forebear.heir, l.forebear = nil, nil
	}
}

func (l *simLine) branch() *simLine { return &simLine{newest: slices.Clone(l.newest), origin: l} }

// offer tells a branch of another snapshot of the established line.
func (l *simLife) offer(from *simLine, snapshot *flinktest.Snapshot) {
	if l.origin == from {
		l.newest = slices.Insert(l.newest, 0, snapshot)
	}
}

// versionsOf returns the version that follows the spec, and then the established one if there is one.
func versionsOf(status *v1beta1.FlinkApplicationStatus) []*v1beta1.Version {
	return existing(&v1beta1.Version{Phase: status.Phase, Current: status.Current, Abandoned: status.Abandoned, Next: status.Next, Handover: status.Handover}, status.Established)
}

func runsOf(status *v1beta1.FlinkApplicationStatus) (runs []*v1beta1.Run) {
	for _, version := range versionsOf(status) {
		runs = append(runs, existing(version.Current, version.Abandoned, version.Next)...)
	}
	return runs
}

func existing[T any](all ...*T) []*T {
	return slices.DeleteFunc(all, func(one *T) bool { return one == nil })
}

// followVersions gives each run its line, and checks each line that begins or ends.
func (s *simulation) followVersions(before, app *v1beta1.FlinkApplication) {
	life, status := s.life(), &app.Status
	main, established := life.simLine, life.established
	if before.Status.Established != nil || (before.Status.PhaseSince == nil && established != nil) {
		for _, run := range slices.Concat(runsOf(&before.Status), runsOf(status)) {
			if line := life.job(run.JobID).line; line != nil && slices.Contains([]string{run.Cluster, life.relabelled(run.Cluster)}, app.Spec.TearDownVersionHash) {
				line.tornDown = true
			}
		}
		// One write may adopt a version whose job has ended, and be done with its teardown.
		for _, job := range life.jobs {
			if job.lyfts && job.Job != nil && before.Status.PhaseSince == nil && s.clusterOf(job.Job).id == app.Spec.TearDownVersionHash {
				job.line.tornDown = true
			}
		}
	}

	life.established = nil
	if version := status.Established; version != nil {
		life.established, life.tearingDown = life.job(version.Current.JobID).line, version.TearingDown
	}
	switch {
	case life.established != nil && status.Current == nil && (life.established == main || (main.tornDown && before.Status.Current != nil)):
		if life.simLine = life.established.branch(); app.Spec.DeploymentMode != v1beta1.DeploymentModeBlueGreen {
			s.fail(oneWriter, "a second version begins though the mode is %q", app.Spec.DeploymentMode)
		}
	case status.Current != nil && life.job(status.Current.JobID).line != nil:
		life.simLine = life.job(status.Current.JobID).line
	}
	if main.tornDown && main != life.simLine {
		s.reached["teardown of the newer version"] = true
		life.withdrawn = new(life.manifest().simDesign)
	}
	for _, line := range []*simLine{main, established} {
		switch {
		case line == nil || line == life.simLine || line == life.established:
		case line.tornDown:
			s.reached["version torn down"], life.dropped = true, line
		case app.DeletionTimestamp != nil:
		case line.holder == nil && line == main:
			s.reached["new version discarded"] = true
		default:
			s.fail(noLoss, "the version with the state %s is dropped unasked", pathOf(line.newest[0]))
		}
	}

	for _, run := range runsOf(status) {
		truth := life.job(run.JobID)
		s.noteReconstruction(run)
		if truth.line == nil {
			if truth.line = life.simLine; !slices.Contains(existing(status.Current, status.Abandoned, status.Next), run) {
				truth.line = life.established
			}
			s.checkNewRun(run, app)
		}
	}
}

// mayRunTogether is true of the two versions of a BlueGreen application.
func (s *simulation) mayRunTogether(a, b *flinktest.Job) bool {
	life, one, other := s.clusterOf(a).life, s.truthOf(a), s.truthOf(b)
	if one.lyfts && other.lyfts {
		return true
	}
	if here, there := s.clusterOf(a), s.clusterOf(b); here.disasters != there.disasters {
		if here.disasters < there.disasters {
			a, b = b, a
		}
		// A job in another Kubernetes cluster cannot be fenced. One that is asked to start beside it takes nothing from it.
		return a.Restored == nil || a.Restored.Job != b || s.truthOf(a).rewind != nil
	}
	versions := []*simLine{life.simLine, life.established}
	return one.line != other.line && slices.Contains(versions, one.line) && slices.Contains(versions, other.line) && s.clusterOf(a).colour != s.clusterOf(b).colour
}

// inheritsTornDownVersion reports whether a spec removes one of the two versions between which the application before has left the choice.
func (s *simulation) inheritsTornDownVersion(options *v1beta1.FlinkApplicationSpec) bool {
	return slices.ContainsFunc(s.lives, func(life *simLife) bool {
		return slices.ContainsFunc(life.alternatives, func(line *simLine) bool {
			return line.holder != nil && line.holder.Job != nil && s.clusterOf(line.holder.Job).id == options.TearDownVersionHash
		})
	})
}

func (s *simulation) tearDown() {
	if app := s.app(); app != nil {
		hash := oneOf(s, app.Status.VersionStatuses...).VersionHash
		s.edit(func(manifest *simManifest) { manifest.options.TearDownVersionHash = hash })
	}
}
