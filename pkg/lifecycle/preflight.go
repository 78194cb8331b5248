package lifecycle

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

const (
	// A check of storage that gets no answer this often, or for this long, is inconclusive.
	markAttempts = 3
	markLimit    = 2 * time.Minute
)

// prepareFirstDeploy only warns: with no job to protect, the submission itself is the check.
func (p *pass) prepareFirstDeploy() {
	next := p.status.Next
	cluster := p.cluster(next)
	var mark flink.Outcome
	checked, directory := true, ""
	if cluster.answers() && p.spec.Preflight != v1beta1.PreflightNone {
		if directory = cmp.Or(p.savepointDirectory(next), cluster.Flink.Settings.SavepointDirectory); directory != "" {
			mark, checked = p.tryStorage(next.Cluster, "mark "+next.JobID, flink.Mark{Directory: directory})
		}
	}
	// These need no slots, so they run while the TaskManagers start.
	if cluster.answers() && p.specOf(next) != nil && (!p.jarFetched(next.Cluster) || !p.planned()) {
		return
	}
	if !p.clusterReady() {
		return
	}
	if !checked {
		p.wait(v1beta1.ReasonRunningPreflight, "Checking the savepoint directory")
		return
	}
	switch {
	case isRefusal(mark.Err):
		p.warn("SavepointDirectoryUnwritable", "Savepoints will fail, since %s cannot be written: %s", directory, mark.Err)
	case p.stopDirectory(cluster.Flink.Settings, next) == "" && !p.spec.SavepointDisabled:
		p.warn("SavepointDirectoryUnwritable", "The job's state has nowhere to go; set state.checkpoints.dir and state.savepoints.dir in spec.flinkConfig")
	}
	p.enter(v1beta1.PhaseSubmittingJob)
}

// tryStorage is ask for a check that may stay inconclusive.
func (p *pass) tryStorage(cluster, key string, request flink.Call) (flink.Outcome, bool) {
	if outcome := p.observed.Clusters[cluster].Flink.Calls[key]; outcome.Attempts >= markAttempts {
		return outcome, true
	}
	outcome, answered := p.ask(cluster, key, request)
	return outcome, answered || (outcome.InFlight && p.expired(p.status.PhaseSince.Time, markLimit))
}

func succeeded(outcome flink.Outcome) bool { return outcome.Attempts > 0 && outcome.Err == nil }

// prepareUpdate leaves the old job alone until its successor has slots and has passed pre-flight.
func (p *pass) prepareUpdate() {
	current, next := p.predecessor(), p.status.Next
	if p.specOf(next) == nil || (!p.checksOnOldCluster() && !p.cluster(next).answers()) {
		p.clusterReady()
		return
	}
	if view := p.jobView(current); view.Answers() && view.Job == nil {
		// It is either being recovered or lost, and no savepoint can be had of it until that is known.
		p.waitPatiently(v1beta1.ReasonWaitingForTasks, "Waiting for the JobManager of cluster %s to report on job %s", current.Cluster, current.JobID)
		return
	}
	if old := p.cluster(current).Flink.Settings; old != nil && current.Stops == 0 && p.stopDirectory(old, current) == "" {
		// This update may be the one that names a directory.
		current.StopDirectory = p.stopDirectory(p.settingsOf(next), current)
	}

	if !p.rewindPossible(p.examiner()) || (p.canTryProgram() && !p.jarFetched(p.examiner())) {
		return
	}

	// The checks need no slots, so they run while the TaskManagers start, and warm the JobManager.
	verdict, programChecked := p.checkProgram()
	storage, storageChecked := p.checkStorage()
	checked := programChecked && storageChecked
	switch {
	case verdict.Broken != "":
		p.giveUp(v1beta1.ReasonProgramFailed, "The new job cannot start: %s", explainProgram(verdict.Broken))
	case verdict.Misfit != "":
		p.giveUp(v1beta1.ReasonStateIncompatible, "The new job cannot restore the state: %s", verdict.Misfit)
	case storage.unreadable != "":
		p.giveUp(v1beta1.ReasonStateUnreadable, "%s", storage.unreadable)
	case (checked || !p.checksOnOldCluster()) && !p.successorReady():
	case !checked || !p.warmedUp() || (next.Created && !p.announced()):
		p.wait(v1beta1.ReasonRunningPreflight, "Checking on cluster %s that the new job can take over. spec.preflight turns this down", p.examiner())
	case !p.forking() && !p.getsTurn(TurnToStop):
	default:
		if verdict.Inconclusive != "" && len(p.stateToFit()) > 0 {
			p.note("PreflightInconclusive", "The state was not compared with the new job: %s", verdict.Inconclusive)
		}
		p.enterStop(storage)
	}
}

// checksOnOldCluster reports whether the next run has no cluster of its own while the old job runs.
func (p *pass) checksOnOldCluster() bool { return !p.status.Next.Created || p.sharesCluster() }

// examiner is the cluster that runs the checks.
func (p *pass) examiner() string {
	if p.checksOnOldCluster() {
		return p.status.Current.Cluster
	}
	return p.status.Next.Cluster
}

func (p *pass) successorReady() bool {
	if !p.status.Next.Created {
		return p.clusterPlausible()
	}
	if p.sharesCluster() {
		p.grow(p.status.Next)
	}
	return p.clusterReady()
}

// warmedUp moves the loading of Flink's classes out of the downtime. It is tried once, and the update goes on however it ends.
func (p *pass) warmedUp() bool {
	if p.spec.Preflight != v1beta1.PreflightFull || p.checksOnOldCluster() {
		return true
	}
	next := p.status.Next
	key, view := "warm up for "+next.JobID, p.cluster(next).Flink
	outcome := view.Calls[key]
	if outcome.Attempts == 0 {
		p.call(next.Cluster, key, flink.WarmUp{Slots: p.specOf(next).Parallelism})
		return false
	}
	// Only a later poll shows that its slots are free again.
	return !view.AskedAt.Before(outcome.EndedAt)
}

func (p *pass) enterStop(storage storageVerdict) {
	switch {
	case p.forking() && (p.spec.SavepointDisabled || p.status.Next.Rewind != nil):
		p.enter(v1beta1.PhaseSubmittingJob)
	case p.spec.SavepointDisabled:
		p.enter(v1beta1.PhaseCancelling)
	case storage.futile != "":
		p.status.Handover.LastFailure = &v1beta1.Failure{Reason: v1beta1.ReasonStateUnreadable, Message: storage.futile}
		p.warn(string(v1beta1.ReasonStateUnreadable), "%s", storage.futile)
		p.enter(v1beta1.PhaseRecovering)
	default:
		p.enter(v1beta1.PhaseSavepointing)
	}
}

func (p *pass) checkProgram() (flink.Verdict, bool) {
	if p.spec.Preflight != v1beta1.PreflightFull || p.suspending() {
		return flink.Verdict{}, true
	}
	if !p.canTryProgram() {
		return flink.Verdict{Inconclusive: "no cluster can try the new job before the old one has stopped"}, true
	}
	next := p.status.Next
	check := flink.Check{Program: p.programToCheck(next), Directories: p.stateToFit()}
	// An edit of these options keeps the cluster, but not the verdict. Nor does the old job's first checkpoint.
	key := fmt.Sprint("check ", next.JobID, check.Program.AllowNonRestoredState, p.spec.SavepointDisabled, p.predecessor().LastCheckpoint == nil)
	outcome, answered := p.ask(p.examiner(), key, check)
	if answered && outcome.Err != nil {
		return flink.Verdict{Inconclusive: outcome.Err.Error()}, true
	}
	next.Changelog = next.Changelog || outcome.Result.Verdict.Changelog
	// The old cluster's settings may differ from those that the job will get.
	if answered && p.examiner() == next.Cluster {
		next.Plan = &outcome.Result.Verdict.Plan
	}
	return outcome.Result.Verdict, answered
}

// stateToFit returns the directories of the state that the next run will get.
func (p *pass) stateToFit() []string {
	switch next := p.status.Next; {
	case rewindDirectory(next) != "":
		return []string{rewindDirectory(next)}
	case next.Rewind != nil, p.spec.SavepointDisabled:
		return nil
	}
	return stateDirectories(p.predecessor())
}

func (p *pass) canTryProgram() bool {
	return !p.suspending() && (!p.checksOnOldCluster() || p.oldClusterCanJudge())
}

// oldClusterCanJudge reports whether the old JobManager has the new job's jar and settings, and whether the old job would survive a main() that ends it.
func (p *pass) oldClusterCanJudge() bool {
	current := p.status.Current
	return current.Checkpointing == v1beta1.CheckpointingRetained && p.differsOnly(current, func(live, old *v1beta1.FlinkApplicationSpec) {
		live.JarName, live.EntryClass, live.Parallelism = old.JarName, old.EntryClass, old.Parallelism
		live.JarURI, live.JarSHA256, live.Python = old.JarURI, old.JarSHA256, old.Python
		live.ProgramArgs, live.ProgramArgsList = old.ProgramArgs, old.ProgramArgsList
	})
}

// storageVerdict has no field set if nothing speaks against a savepoint.
type storageVerdict struct {
	// futile says why no savepoint of the old job would reach the new cluster.
	futile string
	// unreadable says why it may see no state of the old job at all.
	unreadable string
}

// checkStorage has the old cluster leave a marker where its savepoint will go, and the new one look for it.
func (p *pass) checkStorage() (storageVerdict, bool) {
	current, next := p.predecessor(), p.status.Next
	if p.spec.Preflight == v1beta1.PreflightNone || p.spec.SavepointDisabled || current.StopDirectory == "" {
		return storageVerdict{}, true
	}
	if p.unpolled(current) {
		return storageVerdict{}, false
	}
	if p.cluster(current).answers() {
		mark, done := p.markStopDirectory()
		if !done {
			return storageVerdict{}, false
		}
		if isDenied(mark.Err) {
			// On an object store the attempt would fail the job's tasks, and end a job that takes no checkpoints.
			return storageVerdict{futile: fmt.Sprintf("The old cluster cannot write its savepoint to %s: %s", current.StopDirectory, mark.Err)}, true
		}
		if succeeded(mark) {
			found, answered := p.ask(p.examiner(), "find the mark in "+current.StopDirectory+" for "+next.JobID, flink.FindMark{Directory: current.StopDirectory})
			if !answered || found.Result.Marked {
				return storageVerdict{}, answered
			}
			return storageVerdict{futile: fmt.Sprintf("The new cluster cannot read %s, where the savepoint would go: %s",
				current.StopDirectory, cmp.Or(errorText(found.Err), "it does not see what the old cluster writes there"))}, true
		}
	}

	// A savepoint may yet succeed, so the checkpoints have to stand in for the marker.
	if current.LastCheckpoint == nil || current.LastCheckpoint.Path == "" {
		return storageVerdict{}, true
	}
	look, answered := p.ask(p.examiner(), "read for "+next.JobID, flink.Look{Directories: []string{current.CheckpointDirectory}})
	if answered && look.Result.Newest == nil {
		if look.Err == nil && !p.polledAfter(current, look.EndedAt) && !p.expired(look.EndedAt, markLimit) {
			// They may just have gone with their job.
			return storageVerdict{}, false
		}
		return storageVerdict{unreadable: fmt.Sprintf("The new cluster cannot read the checkpoints in %s: %s. Give it the old cluster's volumes and credentials",
			current.CheckpointDirectory, cmp.Or(errorText(look.Err), "it sees none there"))}, true
	}
	return storageVerdict{}, answered
}

// markStopDirectory has the old cluster write its marker. Where that is denied and no checkpoint can stand in,
// the new cluster's directory is tried, since this update may be the one that corrects it.
func (p *pass) markStopDirectory() (flink.Outcome, bool) {
	current, next := p.predecessor(), p.status.Next
	mark := func(directory string) (flink.Outcome, bool) {
		return p.tryStorage(current.Cluster, "mark "+directory+" for "+next.JobID, flink.Mark{Directory: directory, Keep: true})
	}
	own, done := mark(current.StopDirectory)
	other := p.stopDirectory(p.settingsOf(next), current)
	if !isDenied(own.Err) || other == "" || current.Checkpointing == v1beta1.CheckpointingRetained || current.UnresolvedStops > 0 {
		return own, done
	}
	outcome, done := mark(other)
	if !succeeded(outcome) {
		return own, done
	}
	current.StopDirectory = other
	return outcome, true
}

// isDenied tells storage's refusal from that of a JobManager which cannot run the probe.
func isDenied(err error) bool {
	refusal, refused := errors.AsType[*flink.Refusal](err)
	return refused && refusal.Status == 0
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
