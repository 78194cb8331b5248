package controller

import (
	"slices"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// simHarm is a set of kinds of fault.
type simHarm uint

const (
	serverDown simHarm = 1 << iota
	statisticsDown
	noRoom
	jobManagerLost
	taskManagerLost
	nodeSilent
	deploymentRemoved
	serviceRemoved
	unreachable
	tasksFail
	snapshotsFail
	snapshotsSlow
	storageDenied
	stopHalfDone
	cancelledByHand
	checkpointsErased

	// breaksTasks can make a good job fail.
	breaksTasks = taskManagerLost | deploymentRemoved | nodeSilent | tasksFail | snapshotsFail | snapshotsSlow | storageDenied | checkpointsErased
	// hidesCluster can keep the operator from seeing a cluster at work.
	hidesCluster = serverDown | noRoom | jobManagerLost | taskManagerLost | nodeSilent | serviceRemoved | unreachable
)

// aftermath is how long a fault goes on being felt.
func (h simHarm) aftermath() time.Duration {
	switch {
	case h&(jobManagerLost|taskManagerLost|nodeSilent) != 0:
		// A heartbeat, and the longest pause before a restart.
		return 2 * time.Minute
	case h&breaksTasks != 0:
		return time.Minute
	}
	return longestLag + 10*time.Second
}

// simSpell is the time for which a fault is in force.
type simSpell struct {
	harm        simHarm
	from, until time.Time
}

// simBlame is what it takes to make a good spec fail for one reason.
type simBlame struct {
	// causes can give this very reason.
	causes simHarm
	// delays is set for a reason that only a deadline gives. These faults must have used up most of it.
	delays simHarm
}

var simBlames = map[v1beta1.Reason]simBlame{
	v1beta1.ReasonCreatingCluster:       {serverDown, serverDown},
	v1beta1.ReasonCreateClusterFailed:   {serverDown, serverDown},
	v1beta1.ReasonUnschedulable:         {noRoom, hidesCluster},
	v1beta1.ReasonContainerFailed:       {jobManagerLost | taskManagerLost | nodeSilent, hidesCluster},
	v1beta1.ReasonJobManagerUnreachable: {unreachable | nodeSilent, hidesCluster},
	v1beta1.ReasonWaitingForCluster:     {hidesCluster, hidesCluster},
	v1beta1.ReasonRunningPreflight:      {hidesCluster, hidesCluster},
	v1beta1.ReasonFetchingJar:           {hidesCluster, hidesCluster},
	v1beta1.ReasonLookingForState:       {hidesCluster, hidesCluster},
	v1beta1.ReasonSubmittingJob:         {hidesCluster, hidesCluster},
	v1beta1.ReasonWaitingForTasks:       {hidesCluster | breaksTasks, hidesCluster | breaksTasks},

	v1beta1.ReasonStateUnreadable:  {causes: storageDenied | checkpointsErased | unreachable | nodeSilent},
	v1beta1.ReasonSavepointFailed:  {causes: breaksTasks | stopHalfDone | cancelledByHand | jobManagerLost | serviceRemoved | unreachable},
	v1beta1.ReasonSubmissionFailed: {causes: jobManagerLost | nodeSilent | unreachable},
	v1beta1.ReasonRescaleFailed:    {causes: breaksTasks | hidesCluster},
	v1beta1.ReasonJobFailing:       {causes: breaksTasks},
	v1beta1.ReasonJobFailed:        {causes: breaksTasks},
	v1beta1.ReasonJobCancelled:     {causes: cancelledByHand},
	v1beta1.ReasonJobLost:          {causes: jobManagerLost | nodeSilent | deploymentRemoved},
}

// defectReasons holds the reasons for which a defect may stall an application.
var defectReasons = map[simDefect][]v1beta1.Reason{
	invalidSpec:       {v1beta1.ReasonInvalidSpec},
	missingImage:      {v1beta1.ReasonImagePullFailed},
	missingJar:        {v1beta1.ReasonProgramFailed},
	crashInMain:       {v1beta1.ReasonProgramFailed},
	crashAfterExecute: {v1beta1.ReasonProgramFailed},
	exitInMain:        {v1beta1.ReasonProgramFailed, v1beta1.ReasonContainerFailed, v1beta1.ReasonJobLost, v1beta1.ReasonRunningPreflight, v1beta1.ReasonFetchingJar, v1beta1.ReasonWaitingForCluster},
	crashInTask:       {v1beta1.ReasonJobFailing, v1beta1.ReasonJobFailed},
}

// checkFailure is for a write of status that gives the spec up.
func (s *simulation) checkFailure(before, app *v1beta1.FlinkApplication) {
	life, reason := s.life(), app.Status.Failure.Reason
	design := life.manifest().simDesign
	switch {
	case slices.Contains(defectReasons[design.Defect], reason), s.server.Terminating():
	case s.explainsRewindFailure(reason, app):
	case (reason == v1beta1.ReasonJobFailed || reason == v1beta1.ReasonStateUnreadable) && life.holder == nil && app.Spec.SavepointPath != "" && s.stored(app.Spec.SavepointPath) == nil:
	case reason == v1beta1.ReasonJarUnavailable && slices.ContainsFunc(runsOf(&before.Status), s.hasLostItsJar):
	case reason == v1beta1.ReasonStateInUse && s.mayRunElsewhere():
	case reason == v1beta1.ReasonNoRestorePoint && slices.ContainsFunc(runsOf(&before.Status), s.mayHaveGoneOn):
	case reason == v1beta1.ReasonNoRestorePoint && s.mayFollowHiddenJob():
	case reason == v1beta1.ReasonForceRollback && app.Spec.ForceRollback:
	case (reason == v1beta1.ReasonStateIncompatible || reason == v1beta1.ReasonJobFailed || strings.Contains(app.Status.Failure.Message, "Cannot map")) &&
		!app.Spec.AllowNonRestoredState && s.misfits(design, &before.Status):
	case reason == v1beta1.ReasonNoRestorePoint && !app.Spec.FallbackWithoutState &&
		(s.lacksState(life.simLine, &app.Spec) || slices.ContainsFunc(runsOf(&before.Status), s.stateUntold)):
	case reason == v1beta1.ReasonFailedBeforeAdoption && (life.legacy.failed || len(life.robbed) > 0):
	case simBlames[reason].causes&unreachable != 0 && slices.ContainsFunc(runsOf(&before.Status), s.frozen):
	case s.toBlame(simBlames[reason], &before.Status):
		s.reached["a fault fails a deploy"] = true
	case simBlames[reason].causes&breaksTasks == breaksTasks && slices.ContainsFunc(runsOf(&before.Status), s.cannotRestart):
	case reason == v1beta1.ReasonStateUnreadable && slices.ContainsFunc(runsOf(&before.Status), s.staysErased):
	// A job that crashes within moments may have completed a checkpoint first, and so have taken over.
	case reason == v1beta1.ReasonSavepointFailed && before.Status.Current != nil && life.revisions[before.Status.Current.Revision].Defect == crashInTask:
	default:
		s.fail(failsForCause, "no fault explains %s: %s", reason, app.Status.Failure.Message)
	}
}

// frozen is true of a run whose JobManager hangs still. That fault lasts until the operator ends it, however long that is away.
func (s *simulation) frozen(run *v1beta1.Run) bool {
	return slices.ContainsFunc(s.nodes.All(), func(node *kubesim.Node) bool {
		process := processOn(node)
		return process != nil && process.frozen && process.cluster.id == run.Cluster
	})
}

// hasLostItsJar is true of a run whose jar has been replaced since it was fetched.
func (s *simulation) hasLostItsJar(run *v1beta1.Run) bool {
	return run.JarSHA256 != "" && run.JarSHA256 != s.flink.JarSHA256
}

func (s *simulation) misfits(design simDesign, status *v1beta1.FlinkApplicationStatus) bool {
	life := s.life()
	state := life.newest[0]
	if life.holder == nil && life.established == nil {
		candidates := append([]*flinktest.Snapshot{s.stored(s.app().Spec.SavepointPath)}, life.newest...)
		for _, line := range life.alternatives {
			candidates = append(candidates, line.newest...)
		}
		for _, earlier := range s.lives {
			// Storage still names the state before a job of whose confirmation it never heard.
			if job := earlier.holder; job != nil && s.disasters > 0 && !job.confirmedInStorage {
				candidates = append(candidates, job.predecessors...)
			}
		}
		return slices.ContainsFunc(existing(candidates...), func(state *flinktest.Snapshot) bool { return s.designOf(state.Job).UID != design.UID })
	}
	if status.Established != nil && status.Current == nil {
		return life.revisions[status.Established.Current.Revision].UID != design.UID
	}
	return state != nil && s.designOf(state.Job).UID != design.UID
}

func (s *simulation) cannotRestart(run *v1beta1.Run) bool {
	job := s.life().job(run.JobID)
	// Lyft's operator, and BlueGreen with no savepoint, restore a checkpoint of a job that runs on, and that then deletes it.
	undercut := job.Job != nil && job.Committed() == nil && job.Restored != nil && !s.exists(job.Restored) &&
		(job.lyfts || (job.line.origin != nil && !job.Restored.Savepoint))
	// With a slow main(), that happens before the restore.
	ownsIt := func(writer *flinktest.Job) bool {
		ranOn := writer.CanWrite() || (run.Submission != nil && job.line != nil && job.line.origin != nil && s.truthOf(writer).endedAt.After(run.Submission.At.Time))
		return ranOn && strings.Contains(run.RestorePoint.Path, "/"+writer.ID+"/chk-")
	}
	forestalled := run.RestorePoint != nil && s.stored(run.RestorePoint.Path) == nil && (job.Job == nil || job.Restored == nil) && slices.ContainsFunc(s.flink.Jobs(), ownsIt)
	return undercut || forestalled || s.staysErased(run)
}

// staysErased is true of a run whose checkpoints a fault has erased, and that has taken none since.
func (s *simulation) staysErased(run *v1beta1.Run) bool {
	job := s.life().job(run.JobID)
	return job.erased && !s.exists(job.lastCheckpoint)
}

func (s *simulation) toBlame(blame simBlame, status *v1beta1.FlinkApplicationStatus) bool {
	if blame.delays == 0 {
		return s.felt(blame.causes, s.life().deployingSince) > 0
	}
	limit, old := simSettings.MaxErrDuration, s.app().Status.Current
	if status.Phase == v1beta1.PhaseSubmittingJob {
		limit = simSettings.FlinkJobVertexTimeout
	}
	if troubles := []string{"Unschedulable", "ContainerFailed", "JobManagerUnreachable", "CreateClusterFailed"}; old != nil && old.Fence != nil &&
		slices.Contains(troubles, string(s.app().Status.Failure.Reason)) {
		limit = time.Minute
	}
	since := s.clock.Now().Add(-limit)
	return s.felt(blame.causes, s.clock.Now().Add(-time.Minute)) > 0 && s.felt(blame.delays, since) > limit/2
}

// felt returns for how long since a moment any of these faults has been felt.
func (s *simulation) felt(harm simHarm, since time.Time) (total time.Duration) {
	for _, spell := range s.faults.spells {
		if spell.from.After(since) {
			since = spell.from
		}
		if end := earliest(spell.until.Add(spell.harm.aftermath()), s.clock.Now()); spell.harm&harm != 0 && end.After(since) {
			total, since = total+end.Sub(since), end
		}
	}
	return total
}

// fleeting is true of a run whose checkpoints would not last, if it had any.
func (s *simulation) fleeting(run *v1beta1.Run) bool {
	design, job := s.life().revisions[run.Revision], s.life().job(run.JobID)
	// A job that sets no interval gets one, unless it is stateless, was started by Lyft's operator, or rolls back to one that had none.
	noDefault := job.options.SavepointDisabled || run.Adopted != nil || job.rollsBackToNoCheckpoints
	return design.Retention != flinktest.RetainOnCancellation || design.Interval < 0 || design.Code == ownRetention || (design.Interval == 0 && noDefault)
}

// unchecked is true of a run of whose checkpoints Flink has not told, if the spec, a fault or its own main() kept pre-flight from finding out.
func (s *simulation) unchecked(run *v1beta1.Run) bool {
	job := s.life().job(run.JobID)
	blind := job.submittedBlind || (job.Job == nil && run.Submission != nil && s.blindSince(run.Submission.At.Add(-time.Minute)))
	return run.Checkpointing == "" && (job.options.Preflight != "" || blind || job.lyfts || (s.life().revisions[run.Revision].Defect == crashInMain && s.mayBeForgotten(run)))
}

// mayBeForgotten is true of a run whose job never started, if the operator has since been away for so long that one which had would no longer be listed.
func (s *simulation) mayBeForgotten(run *v1beta1.Run) bool {
	started := slices.ContainsFunc(s.flink.Jobs(), func(job *flinktest.Job) bool { return job.ID == run.JobID })
	return run.Submission != nil && !started && s.longOutageEnd.After(run.Submission.At.Time)
}

// mayHaveGoneOn is true of such a run if nobody could follow its end.
func (s *simulation) mayHaveGoneOn(run *v1beta1.Run) bool {
	cluster := s.cluster(workload.ClusterName(simKey.Name, run.Cluster))
	return (s.fleeting(run) || (run.Unwatched && s.unchecked(run))) && run.Submission != nil && (cluster == nil || s.harmed(cluster) || run.Unwatched || (run.Fence != nil && run.Fence.RemovingCluster))
}
