package controller

import (
	"cmp"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// simLife is the truth about one application, from its creation on.
type simLife struct {
	uid       types.UID
	applied   []simManifest
	appliedAt []time.Time
	revisions map[string]simDesign
	jobs      map[string]*simJob
	intents   map[simIntent]bool

	// simLine is the line that follows the spec. established is nil unless BlueGreen has another.
	*simLine
	established *simLine
	// tearingDown says that the established line is the one on its way out.
	tearingDown bool
	// dropped is the line that was last torn down, or nil.
	dropped *simLine
	// withdrawn is what the spec asked for when the version that followed it was torn down.
	withdrawn *simDesign
	// solitary holds the ids of the clusters since whose beginning the mode has been Single.
	solitary map[string]bool
	// shown holds the ids of the clusters that the operator's caches have shown it. It cannot wait for any other to go.
	shown map[string]bool
	// returned holds the ids of the clusters of which a late request has made a Deployment again.
	returned map[string]bool
	// legacy is nil unless Lyft's operator had the application first.
	legacy *simLegacy

	// rewound holds the nonces of the rewinds whose jobs have been confirmed.
	rewound []string
	// spentPaths holds each savepointPath with which a job has been confirmed.
	spentPaths []string
	// alternatives holds the two versions of the application before, if it had two.
	alternatives []*simLine

	// robbed holds the ids of the clusters from which a fault has removed a Deployment.
	robbed map[string]bool
	// restored says that its status is from a backup, which holds no revisions.
	restored bool
	// hadFleetingJob says that it was deleted or lost with a job that was not confirmed, and would have left no checkpoint.
	hadFleetingJob bool
	// leftUntold says that nothing could tell the state of the last job before this application's first, or of its own last when it went.
	leftUntold bool
	// gaveStateUp says that the user has answered a justified stall by asking for a job with no state.
	gaveStateUp bool
	// unattended says that the operator was given no chance to wind the job up.
	unattended bool
	// lostNamespace says that its namespace was deleted.
	lostNamespace bool
	// lostRecord says that the Kubernetes cluster or the namespace was lost after its deletion.
	lostRecord bool
	// deployingSince is when the operator set out for the revision that it last tried.
	deployingSince time.Time
}

// simJob is the truth about one job id.
type simJob struct {
	// Job is nil until it has started.
	*flinktest.Job
	line *simLine
	// lyfts says that Lyft's operator started it.
	lyfts bool
	// superseded says that Lyft's operator has gone on to another job, and only has to remove its cluster.
	superseded bool
	// downAtAdoption says that it had ended, or had lost its JobManager, when this operator took over.
	downAtAdoption bool
	// options and replaces are the spec and the revision that last ran, when the submission was recorded.
	options  v1beta1.FlinkApplicationSpec
	replaces *simDesign
	// replacesReconstructed says that this revision was read from Deployments, so that any spec of the user's is an update to it.
	replacesReconstructed bool
	// rollsBackToNoCheckpoints says that it has the revision of the job that it replaces, and that one took none.
	rollsBackToNoCheckpoints bool
	// rewind is what status had pinned for it.
	rewind *v1beta1.RestoreFrom
	// first says that no job of its application had been confirmed.
	first bool
	// startedAt is when its tasks first ran, and endedAt when they last stopped.
	startedAt, endedAt time.Time
	// pointedAt says that a pointer has named it, and heldInStorage that one has done so as the holder of the state.
	pointedAt, heldInStorage bool
	// confirmedInStorage says that such a pointer has also told of its confirmation.
	confirmedInStorage bool
	// ownDirectoryInStorage says that a pointer has named the checkpoint directory that its code sets.
	ownDirectoryInStorage bool
	// untoldAtDisaster says that its Kubernetes cluster was lost before storage had heard of its confirmation.
	untoldAtDisaster bool
	// held says that status has named it as current.
	held bool
	// mayHaveGoneOn says that it was given up, and nothing could tell how far it had got.
	mayHaveGoneOn bool
	// followsUntold says that nothing could tell the state of the job before it.
	followsUntold bool
	// predecessors holds what it could have started from.
	predecessors []*flinktest.Snapshot
	// lastCheckpoint is the last that was no savepoint.
	lastCheckpoint *flinktest.Snapshot
	// submittedBlind says that a fault may have kept the operator from checking its program.
	submittedBlind bool
	// told says that status has held one of its checkpoints.
	told bool
	// removedUnseen says that its cluster had to be removed, since it could not be seen to end.
	removedUnseen bool

	// ranOut says that it has reached the end of its input.
	ranOut, erased, cancelledByHand bool
	// archived says that its JobManager could write down that it ran out.
	archived bool
}

func (j *simJob) resumes() bool {
	return *cmp.Or(j.options.ResumeOnRecreate, new(!j.options.SavepointDisabled))
}

// simIntent is an effect that status has announced.
type simIntent struct{ kind, id, path string }

// newLife goes on from the state of the application that had the name before, whatever the operator has recorded of it.
func (s *simulation) newLife() *simLife {
	life := &simLife{
		revisions: map[string]simDesign{}, jobs: map[string]*simJob{}, intents: map[simIntent]bool{}, robbed: map[string]bool{},
		solitary: map[string]bool{}, shown: map[string]bool{}, returned: map[string]bool{}, simLine: &simLine{newest: []*flinktest.Snapshot{nil}},
	}
	if len(s.lives) > 0 {
		earlier := s.life()
		life.continues(earlier.keptLine())
		life.rewound, life.spentPaths, life.leftUntold = slices.Clone(earlier.rewound), slices.Clone(earlier.spentPaths), earlier.leftUntold
		if kept := earlier.keptLine(); earlier.dropped != nil && earlier.unattended && kept.holder != nil && !kept.holder.heldInStorage {
			// Storage had no time to hear of the teardown.
			life.alternatives = existing(kept, earlier.dropped)
		}
		if earlier.established != nil {
			// A deletion forestalls a teardown that the operator has not seen yet, and one that comes at once may keep either.
			life.alternatives = append(life.alternatives, earlier.simLine, earlier.established)
			if second := earlier.holder; second != nil && second.rewind != nil && earlier.unattended && !earlier.tearingDown {
				// The state that is kept was never rewound, and there was no time to note that the other was.
				life.rewound = slices.DeleteFunc(life.rewound, func(nonce string) bool { return nonce == second.rewind.Nonce })
			}
		}
	}
	return life
}

// keptLine is the one whose state outlives the application.
func (l *simLife) keptLine() *simLine {
	if l.established != nil && !l.tearingDown {
		return l.established
	}
	return l.simLine
}

// appliedSince returns the manifests that have been in force at any time since a moment.
func (l *simLife) appliedSince(moment time.Time) []simManifest {
	later := slices.IndexFunc(l.appliedAt, moment.Before)
	if later < 0 {
		later = len(l.applied)
	}
	return l.applied[max(later-1, 0):]
}

func (l *simLife) manifest() simManifest { return l.applied[len(l.applied)-1] }

func (l *simLife) job(id string) *simJob {
	if l.jobs[id] == nil {
		l.jobs[id] = &simJob{}
	}
	return l.jobs[id]
}

func (s *simulation) truthOf(job *flinktest.Job) *simJob { return s.clusterOf(job).life.job(job.ID) }

// stored returns the snapshot at a path, if it still exists.
func (s *simulation) stored(path string) *flinktest.Snapshot {
	if len(s.clusters) > 0 {
		for _, snapshot := range s.clusters[0].Stored() {
			if snapshot.Path == path {
				return snapshot
			}
		}
	}
	return nil
}

func (s *simulation) exists(snapshot *flinktest.Snapshot) bool {
	return snapshot != nil && s.stored(snapshot.Path) == snapshot
}

func (s *simulation) harmed(cluster *simCluster) bool {
	return cluster.hurt || cluster.life.robbed[cluster.id]
}

func (s *simulation) onFlinkEvent(event flinktest.Event) {
	if event.Kind == flinktest.JobManagerEnded {
		s.clock.After(0, s.noticeExits)
		return
	}
	s.logFlinkEvent(event)
	job, life, truth := event.Job, s.clusterOf(event.Job).life, s.truthOf(event.Job)
	line := truth.line
	defer line.passOn()
	switch event.Kind {
	case flinktest.JobSubmitted:
		s.submitted++
		truth.submittedBlind = s.blindSince(event.At.Add(-time.Minute))
		if truth.removedUnseen && !job.CanWrite() {
			// A slow main() has outlasted its cluster's TaskManagers. Should one of them return, its tasks are checked.
			truth.Job = job
			return
		}
		s.checkOneWriter(job)
		if truth.Job != nil && job.Cluster.Config().HighAvailability && life.intents[simIntent{"fence", job.ID, ""}] {
			// A new leader has taken a late copy of the request. That job is held to one writer, and its state counts for nothing.
			return
		}
		if !truth.lyfts {
			s.checkRestorePoint(job)
			s.checkStaysDown(job)
			s.checkJar(job)
		}
		// Whatever an earlier application's job still commits, this one has rightly parted from it.
		line.part()
		truth.Job, truth.predecessors = job, append(slices.Clone(line.newest), job.Restored)
	case flinktest.TasksStarted:
		s.checkOneWriter(job)
		line.rewind(truth)
		if truth.startedAt.IsZero() {
			truth.startedAt = event.At
		}
		if truth.endedAt = (time.Time{}); !job.TakesCheckpoints() && line.origin == nil && !s.countIsLost(line) {
			line.counting = truth
		}
	case flinktest.CheckpointDiscarded:
		s.checkDiscard(event.Snapshot)
	case flinktest.TasksEnded:
		truth.endedAt = event.At
		if job.State() == flink.Restarting {
			line.rewind(truth)
		}
	case flinktest.StateCommitted:
		if s.checkOneWriter(job); job != truth.Job || s.leftBehind(truth) {
			return
		}
		life.offer(line, job.Committed())
		if line.origin == nil {
			line.newest = append([]*flinktest.Snapshot{job.Committed()}, life.rivalsOf(truth)...)
			line.counting = nil
		}
		if !job.Committed().Savepoint {
			truth.lastCheckpoint = job.Committed()
		}
	case flinktest.SavepointTaken:
		if !strings.Contains(event.Snapshot.Path, "/saved/") {
			life.offer(line, event.Snapshot)
		}
	case flinktest.JobEnded:
		if committed := job.Committed(); job.State() == flink.Finished && (committed == nil || !committed.Savepoint || committed.At.Before(event.At)) {
			s.reached["bounded job"], truth.ranOut, truth.archived = true, true, job.Cluster.Config().ArchiveDirectory != "" && len(job.Cluster.Faults().Denied) == 0
			if line.origin == nil {
				line.counting = truth
			}
			// One that began with nothing may be run again in the same way.
			if s.beganWithNothing(job) {
				line.newest = append(line.newest, nil)
				life.offer(line, nil)
			}
		}
	}
}

func (s *simulation) beganWithNothing(job *flinktest.Job) bool {
	return job.Restored == nil || s.designOf(job).Code == batchMode
}

// rewind allows for Flink itself, which goes back to the last checkpoint when it restarts a job whose stop was half done.
func (l *simLine) rewind(job *simJob) {
	if committed := job.Committed(); committed != nil && committed.Savepoint {
		l.newest = append(l.newest, cmp.Or(job.lastCheckpoint, job.Restored))
	}
}

func (s *simulation) onChange(change kubesim.Change) {
	app, isApp := change.After.(*v1beta1.FlinkApplication)
	if !isApp {
		if change.Removed {
			s.log("k8s", "%s %s is gone", kubesim.Kind(change.After), change.After.GetName())
		}
		s.checkObject(change)
		return
	}
	life := s.life()
	before, existed := change.Before.(*v1beta1.FlinkApplication)
	if !existed {
		life.uid = app.UID
		return
	}
	s.logStatus(&before.Status, &app.Status, change.Removed)
	if app.Status.PhaseSince != nil {
		s.reached["phase "+string(app.Status.Phase)] = true
		if app.Status.Reason == string(v1beta1.ReasonWaitingForTurn) {
			s.reached["waiting for a turn in "+string(app.Status.Phase)] = true
		}
		s.followVersions(before, app)
	}
	if app.Status.Adoption != nil && before.Status.Adoption == nil {
		s.checkAdoption(before, app)
	}
	s.checkRestart(before, app)
	if run := app.Status.Abandoned; run != nil && s.mayHaveGoneOn(run) {
		life.job(run.JobID).mayHaveGoneOn = true
	}
	if change.Removed {
		if current := app.Status.Current; current != nil {
			life.leftUntold = s.stateUntold(current) || s.lostWithItsDirectory(life)
		}
		life.hadFleetingJob = life.hadFleetingJob || life.job(app.Status.Lineage.OvertakenBy).mayHaveGoneOn || slices.ContainsFunc(runsOf(&app.Status), func(run *v1beta1.Run) bool {
			return s.fleeting(run) && (!life.job(run.JobID).held || life.unattended)
		})
	}
	life.unattended = life.unattended || (app.DeletionTimestamp != nil && app.Spec.DeleteMode == v1beta1.DeleteModeNone)

	status := &app.Status
	if status.Failure != nil && status.FailedDeployHash != before.Status.FailedDeployHash {
		s.checkFailure(before, app)
	}
	if next := status.Next; next != nil && (before.Status.Next == nil || before.Status.Next.Revision != next.Revision) {
		life.deployingSince = s.clock.Now()
	}
	s.noteSavepointIntents(&before.Status, status)
	for _, version := range versionsOf(status) {
		life.noteIntents(version.Handover)
	}
	for _, run := range runsOf(status) {
		life.shown[run.Cluster] = life.shown[run.Cluster] || run.Created
		if run.Submission != nil {
			s.learnOf(run, app)
		}
	}
}

func (s *simulation) checkObject(change kubesim.Change) {
	switch after := change.After.(type) {
	case *corev1.Pod:
		if change.Before == nil {
			s.checkAlone(after)
		}
	case *appsv1.Deployment:
		if before, existed := change.Before.(*appsv1.Deployment); existed && *after.Spec.Replicas < *before.Spec.Replicas {
			s.checkScale(after)
		}
	}
}

func (l *simLife) noteIntents(handover *v1beta1.Handover) {
	if handover == nil {
		return
	}
	for kind, attempt := range map[string]*v1beta1.Stop{"stop": handover.Stop, "savepoint": handover.Savepoint} {
		if attempt != nil {
			l.intents[simIntent{kind, attempt.TriggerID, attempt.Directory}] = true
		}
	}
}

// currentOf returns the run that holds the state of a line.
func (l *simLife) currentOf(line *simLine, status *v1beta1.FlinkApplicationStatus) *v1beta1.Run {
	if line == l.established && status.Established != nil {
		return status.Established.Current
	}
	return status.Current
}

func (s *simulation) learnOf(run *v1beta1.Run, app *v1beta1.FlinkApplication) {
	life := s.life()
	truth := life.job(run.JobID)
	line, current := truth.line, life.currentOf(truth.line, &app.Status)
	if intent := (simIntent{"submit", run.JobID, run.RestorePoint.Path}); !life.intents[intent] {
		s.reached["restore from "+string(run.RestorePoint.Source)] = true
		life.intents[intent], truth.options, truth.rewind, truth.first = true, app.Spec, run.Rewind, current == nil && app.Status.Established == nil
		if truth.followsUntold = life.leftUntold; current != nil {
			truth.replaces, truth.followsUntold = new(life.revisions[current.Revision]), s.stateUntold(current)
			old := life.job(current.JobID)
			truth.rollsBackToNoCheckpoints = app.Status.Phase == v1beta1.PhaseRollingBackJob && old.Job != nil && !old.TakesCheckpoints()
			truth.replacesReconstructed = life.isReconstructed(current) && current.Revision != run.Revision
		}
	}
	if run.Fence != nil {
		life.intents[simIntent{"fence", run.JobID, ""}] = true
		truth.removedUnseen = run.Fence.RemovingCluster && run.Fence.JobState == ""
	}
	truth.told = truth.told || run.LastCheckpoint != nil
	if truth.held && line.holder != truth {
		// A status from a backup names a job that has been replaced.
		return
	}
	// A job that has been confirmed holds the state, also if it was allowed to start with none and commits none.
	if run == current && truth.Job != nil && line.holder != truth && (line.origin != nil || (truth.Committed() == nil && !slices.Contains(line.newest, truth.Restored))) {
		line.newest, line.origin = []*flinktest.Snapshot{cmp.Or(truth.Committed(), truth.Restored)}, nil
		if truth.ranOut && s.beganWithNothing(truth.Job) {
			line.newest = append(line.newest, nil)
		}
	}
	if run == current {
		if truth.Job != nil && !truth.held && truth.Committed() == nil {
			if line.counting = nil; !truth.TakesCheckpoints() || truth.ranOut {
				line.counting = truth
			}
		}
		if truth.held = true; !slices.Contains(life.spentPaths, app.Spec.SavepointPath) {
			life.spentPaths = append(life.spentPaths, app.Spec.SavepointPath)
		}
		if line.holder = truth; truth.rewind != nil && !slices.Contains(life.rewound, truth.rewind.Nonce) {
			life.rewound = append(life.rewound, truth.rewind.Nonce)
		}
	}
}
