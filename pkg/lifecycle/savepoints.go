package lifecycle

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Savepoints that leave the job running. They belong to the application, so only the pass of its newest version has them.

const (
	// markLead is how long before a periodic savepoint its directory is tried.
	markLead = 5 * time.Second
	// resendLimit is within the five minutes for which Flink remembers a trigger id.
	resendLimit = 4 * time.Minute
	// clockSkew is allowed between the operator and storage, which may keep whole seconds.
	clockSkew = 5 * time.Second
	// savedDirectory is a name that the probe does not search, so no job ever returns unasked from a savepoint that committed nothing.
	savedDirectory = "saved"
)

// root is the status of the application as a whole.
func (p *pass) root() *v1beta1.FlinkApplicationStatus { return cmp.Or(p.newer, p).status }

// savingOf returns the savepoint that is in progress on a run's job, or nil.
func (p *pass) savingOf(run *v1beta1.Run) *v1beta1.PendingSavepoint {
	if pending := p.root().Savepointing.InFlight; pending != nil && pending.JobID == run.JobID && run.Fence == nil {
		return pending
	}
	return nil
}

// idleRun returns the current run while no handover needs its cluster, and that answers.
func (p *pass) idleRun() *v1beta1.Run {
	run, older := p.status.Current, p.status.Established
	// An update waits for its turn, and a suspension that was refused for an edit, however long that takes.
	parked := p.waiting.queued || (p.suspending() && p.waiting.stalled && p.status.Handover.Stop == nil)
	if run == nil || (p.status.Handover != nil && !parked) || p.status.Abandoned != nil || (older != nil && older.Handover != nil) || !p.keeps(run) || !p.cluster(run).answers() {
		return nil
	}
	return run
}

// followSavepointDirectory moves the place of a run's stop, unless an attempt, a pre-flight or its announcement already relies on it.
func (p *pass) followSavepointDirectory(run *v1beta1.Run) {
	settings, phase := p.cluster(run).Flink.Settings, p.status.Phase
	if p.invalid || run != p.status.Current || run.SavepointDirectory == p.spec.Savepoints.Directory || settings == nil || run.Fence != nil || run.UnresolvedStops > 0 ||
		phase == v1beta1.PhaseSavepointing || phase == v1beta1.PhaseRecovering {
		return
	}
	run.SavepointDirectory = p.spec.Savepoints.Directory
	run.StopDirectory = p.stopDirectory(settings, run)
	if next := p.status.Next; next != nil && next.Submission == nil {
		next.Announced = false
	}
}

// savepointDirectory is spec.savepoints.directory. That of a spec that is refused may be the mistake.
func (p *pass) savepointDirectory(run *v1beta1.Run) string {
	if p.invalid {
		return cmp.Or(p.predecessor(), run).SavepointDirectory
	}
	return p.spec.Savepoints.Directory
}

// request returns the requests in force. Removing one is no new request, and nor is putting it back.
func (p *pass) request() v1beta1.SavepointRequest {
	answered := p.status.Savepointing.Answered
	return v1beta1.SavepointRequest{
		Nonce:      cmp.Or(p.spec.Savepoints.Nonce, answered.Nonce),
		Annotation: cmp.Or(flink.Shorten(p.app.Annotations[v1beta1.AnnotationSavepoint]), answered.Annotation),
	}
}

// followSchedule keeps the next firing in status, so that a restart of the operator does not move it.
func (p *pass) followSchedule() {
	work := &p.status.Savepointing
	if line := p.spec.Savepoints.Schedule; line != work.Schedule && !p.invalid {
		work.Schedule = line
		work.NextAt = p.nextFiring()
	}
}

func (p *pass) nextFiring() *metav1.Time {
	if p.status.Savepointing.Schedule == "" {
		return nil
	}
	schedule, err := v1beta1.ParseSchedule(p.status.Savepointing.Schedule)
	if err != nil {
		return nil
	}
	return stored(schedule.Next(p.app, p.now))
}

// periodicDue reports whether a firing has come. One that was missed counts until the next is nearer, so none is made up in a burst.
func (p *pass) periodicDue() bool {
	work := &p.status.Savepointing
	if work.NextAt == nil || !p.reached(work.NextAt.Time) {
		return false
	}
	if next := p.nextFiring(); next != nil && p.now.Sub(work.NextAt.Time) > next.Sub(p.now) {
		work.NextAt = next
		return p.reached(next.Time)
	}
	return true
}

// beginSavepoint records and asks for a savepoint that is due, if the job is at work.
func (p *pass) beginSavepoint() {
	work, run := &p.status.Savepointing, p.idleRun()
	p.followSchedule()
	if p.predecessor() == nil {
		// What a manifest holds from the start is not new.
		work.Answered = p.request()
	}
	if work.InFlight != nil || run == nil || run.Fence != nil || p.jobView(run).Job == nil || !p.jobView(run).Job.AllTasksRun() {
		return
	}
	asked, due := p.request() != work.Answered, p.periodicDue()
	if !asked && (work.NextAt == nil || !p.reached(work.NextAt.Add(-markLead))) {
		return
	}
	directory := below(p.stopDirectory(p.settingsOf(run), run), savedDirectory)
	denial, checked := p.checkSavepointDirectory(run, directory)
	if !checked || (!asked && !due) {
		return
	}

	work.Attempts++
	pending := &v1beta1.PendingSavepoint{
		Stop:  p.newAttempt(run, p.newID("savepoint", work.Attempts), directory),
		JobID: run.JobID, Revision: run.Revision, Cause: v1beta1.SavepointPeriodic, Answers: p.request(),
	}
	if work.InFlight = pending; asked {
		pending.Cause = v1beta1.SavepointOnDemand
	}
	if due {
		work.NextAt = p.nextFiring()
	}
	if denial != "" {
		p.failSavepoint(denial)
		return
	}
	p.resolveSavepoint()
}

// checkSavepointDirectory says why a directory will not do. On an object store, finding that out by a savepoint would fail the job's tasks.
func (p *pass) checkSavepointDirectory(run *v1beta1.Run, directory string) (denial string, checked bool) {
	work := &p.status.Savepointing
	switch {
	case directory == "":
		return "no directory is set for it; set spec.savepoints.directory", true
	case directory == work.CheckedDirectory || p.spec.Preflight == v1beta1.PreflightNone:
		return "", true
	}
	key := fmt.Sprint("mark ", directory, " ", work.Attempts)
	outcome := p.cluster(run).Flink.Calls[key]
	if outcome.Attempts == 0 {
		p.call(run.Cluster, key, flink.Mark{Directory: directory})
		return "", false
	}
	if isDenied(outcome.Err) {
		return fmt.Sprintf("%s cannot be written (%s); correct spec.savepoints.directory, or its access", directory, outcome.Err), true
	}
	work.CheckedDirectory = directory
	return "", true
}

// resolveSavepoint asks for the savepoint in flight until Flink has heard of it, and ends it once its result is known.
func (p *pass) resolveSavepoint() {
	pending := p.status.Savepointing.InFlight
	if pending == nil {
		return
	}
	var run *v1beta1.Run
	for _, candidate := range p.allRuns() {
		if candidate.JobID == pending.JobID {
			run = candidate
		}
	}
	if run == nil || run.Fence != nil {
		p.searchSavepoint(p.idleRun())
		return
	}

	status := p.stopStatus(run, &pending.Stop)
	// Any other JobManager, or this one later, would take a second savepoint under the same id.
	remembered := pending.JobManager == p.cluster(run).JobManagers.Running && p.now.Sub(pending.At.Time) < resendLimit
	switch {
	case status.State == flink.StopCompleted:
		p.completeSavepoint(status.Path, p.now)
	case status.State == flink.StopFailed:
		p.failSavepoint(status.Cause)
	case status.State == flink.StopUnknown && (!remembered || p.forgotten(run, &pending.Stop)):
		p.searchSavepoint(run)
	default:
		// Flink may well be at work on it while its JobManager is silent.
		if cause, _ := p.lapseOf(run, &pending.Stop); cause != "" && (cause != silence || p.expired(pending.At.Time, p.policy.SavepointTimeout)) {
			p.failSavepoint(cause)
		} else if unheardOf(status) && remembered {
			p.ask(run.Cluster, stopKey(&pending.Stop), p.savepointCall(run, &pending.Stop))
		}
	}
}

func (p *pass) savepointCall(run *v1beta1.Run, attempt *v1beta1.Stop) flink.Savepoint {
	return flink.Savepoint{JobID: run.JobID, TriggerID: attempt.TriggerID, Directory: attempt.Directory, Native: p.native(run)}
}

// searchSavepoint has a run's cluster look for a savepoint whose result Flink can no longer tell.
func (p *pass) searchSavepoint(searcher *v1beta1.Run) {
	if searcher == nil {
		if run := p.status.Current; run != nil && p.status.Handover == nil && !p.keeps(run) && (run.Ended != nil || run.Suspended) {
			p.failSavepoint("the job ended first, and no cluster is left to look for it")
		}
		return
	}
	pending := p.status.Savepointing.InFlight
	outcome, done := p.tryStorage(searcher.Cluster, "search "+pending.TriggerID, flink.Look{Directories: []string{pending.Directory}})
	switch found := outcome.Result.Newest; {
	case !done || outcome.InFlight:
	case outcome.Err != nil:
		p.failSavepoint("its result is lost, and " + pending.Directory + " cannot be read: " + outcome.Err.Error())
	case found != nil && !p.inHistory(found.Path) && found.At.After(pending.At.Add(-clockSkew)):
		p.completeSavepoint(found.Path, found.At)
	default:
		// It was never taken, so a request for it is still open.
		p.status.Savepointing.InFlight = nil
	}
}

func (p *pass) completeSavepoint(path string, at time.Time) {
	pending := p.endSavepoint("")
	p.remember(v1beta1.Savepoint{Path: path, TakenAt: *stored(at), Duration: took(pending.Began, at), Cause: pending.Cause, Revision: pending.Revision})
	// Kubernetes limits the events of an object, and periodic ones would crowd out the rest.
	if pending.Cause == v1beta1.SavepointOnDemand {
		p.note("SavepointCompleted", "Job %s has left the savepoint %s, and runs on", pending.JobID, path)
	}
}

// failSavepoint answers the request too: a snapshot that fails restarts the job's tasks, so it is not tried again unasked.
func (p *pass) failSavepoint(cause string) {
	work := &p.status.Savepointing
	message := "The savepoint of job " + work.InFlight.JobID + " failed: " + cause
	if message != work.Error || work.InFlight.Cause == v1beta1.SavepointOnDemand {
		p.warn(string(v1beta1.ReasonSavepointFailed), "%s", message)
	}
	p.endSavepoint(message)
	work.CheckedDirectory = ""
}

func (p *pass) endSavepoint(failure string) *v1beta1.PendingSavepoint {
	work := &p.status.Savepointing
	pending := work.InFlight
	work.InFlight, work.Answered, work.Error = nil, pending.Answers, failure
	// A firing that fell into this savepoint is left out.
	if work.NextAt != nil && !p.reached(work.NextAt.Time) {
		p.reached(work.NextAt.Add(-markLead))
	} else {
		work.NextAt = p.nextFiring()
	}
	return pending
}
