package controller

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/revision"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const (
	// settleLimit covers a slow snapshot that is under way, and a few deadlines after it.
	settleLimit = 30 * time.Minute
	// calmPeriod is how long a settled state has to last, once the caches have caught up.
	calmPeriod = 30 * time.Second
	// simSamplePeriod is that of the autoscaler.
	simSamplePeriod = 4 * time.Second
	// mostRemedies allows for a rival to cancel or a job to vouch for, a version to tear down, and two edits.
	mostRemedies = 4
)

// atRest reports whether status says that nothing more will happen by itself.
func (s *simulation) atRest() bool {
	app := s.app()
	return app != nil && (app.Status.ObservedGeneration == app.Generation || app.Status.PhaseSince == nil) &&
		meta.IsStatusConditionFalse(app.Status.Conditions, v1beta1.ConditionReconciling)
}

// settle expects a state that the scenario justifies. If that is a stall, it does as status advises and expects that to work.
func (s *simulation) settle() {
	if app := s.app(); app == nil || app.DeletionTimestamp != nil || s.server.Terminating() {
		s.settleDeletion()
		return
	}
	for remedies := 0; s.await(settleLimit, s.unsettled); remedies++ {
		status := s.app().Status
		ready := meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady)
		switch {
		case s.app().Spec.Suspend && status.PhaseSince != nil:
			s.edit(func(manifest *simManifest) { manifest.options.Suspend = false })
			remedies--
			continue
		case ready.Status == metav1.ConditionTrue && status.Established == nil:
			s.checkSavepointsKept()
			return
		case remedies == mostRemedies:
			s.fail(neverStuck, "no remedy ends %s in phase %s", ready.Reason, status.Phase)
			return
		case status.Established != nil && status.Current != nil && s.life().manifest().Defect != invalidSpec:
			s.tearDown()
			continue
		case status.PhaseSince == nil:
			s.clearDoubt()
			continue
		case ready.Reason == string(v1beta1.ReasonStateInUse):
			s.vouch()
			s.run(longestLag + 5*time.Second)
			continue
		}
		s.log("move", "remedy")
		advised := strings.Contains(ready.Message, "fallbackWithoutState")
		s.life().gaveStateUp = ready.Reason == string(v1beta1.ReasonNoRestorePoint) && strings.HasSuffix(ready.Message, "start with no state")
		s.update(func(manifest *simManifest) {
			if s.stored(manifest.options.SavepointPath) == nil && s.life().holder == nil && ready.Reason == string(v1beta1.ReasonJobFailed) {
				manifest.options.SavepointPath = ""
			}
			manifest.Records, manifest.options = 0, v1beta1.FlinkApplicationSpec{
				SavepointPath: manifest.options.SavepointPath, AllowNonRestoredState: true, FallbackWithoutState: advised,
			}
		})
	}
}

// await expects objection to have none, within the limit and then for a while.
func (s *simulation) await(limit time.Duration, objection func() string) bool {
	deadline, phase := s.clock.Now().Add(limit), v1beta1.PhaseNew
	unrest := func() string {
		if app := s.app(); app != nil && app.Status.Phase != phase {
			phase = app.Status.Phase
			return cmp.Or(objection(), "the phase keeps changing")
		}
		return objection()
	}
	for calmSince, writes, reconciles := s.clock.Now(), 0, 0; s.failure == ""; s.run(2 * time.Second) {
		switch cause := unrest(); {
		case cause != "" && s.clock.Now().After(deadline):
			s.fail(neverStuck, "after %s with no fault, %s", limit, cause)
		case cause != "", s.takesRequestedSavepoint() && s.clock.Now().Before(deadline):
			calmSince = s.clock.Now()
		case s.clock.Now().Sub(calmSince) < longestLag+5*time.Second:
			writes, reconciles = s.operator.writes, s.operator.reconciles
		case s.clock.Now().Sub(calmSince) >= longestLag+calmPeriod:
			writes, reconciles = s.operator.writes-writes, s.operator.reconciles-reconciles
			app, allowance := s.app(), 1
			if app != nil && (app.Status.Savepointing.Schedule != "" || app.Spec.Savepoints.MaxAge != "") {
				allowance = 10
			}
			if app != nil && app.Spec.Autoscaler != nil {
				// Each sample is decided on.
				reconciles -= int(calmPeriod/simSamplePeriod) + 1
			}
			resting := app == nil || app.Status.Reason == string(v1beta1.ReasonJobRunning) || app.Status.Reason == string(v1beta1.ReasonSuspended)
			busy := resting && (writes > 3*allowance || reconciles > 10*allowance)
			if busy && app != nil && s.clock.Now().Before(deadline) && wasDisturbedSince(&app.Status, calmSince) {
				calmSince = s.clock.Now()
				continue
			}
			if busy {
				s.fail("no hot loop", "%d writes and %d reconciles in %s at rest", writes, reconciles, calmPeriod)
			}
			return true
		}
	}
	return false
}

// wasDisturbedSince reports whether the job has restarted between two looks, or the autoscaler has come to a new decision. That was no rest.
func wasDisturbedSince(status *v1beta1.FlinkApplicationStatus, moment time.Time) bool {
	return meta.FindStatusCondition(status.Conditions, v1beta1.ConditionReady).LastTransitionTime.After(moment) || (status.Autoscaler != nil && status.Autoscaler.Since.After(moment))
}

// takesRequestedSavepoint is work and no rest, though the application is ready. A schedule has an allowance instead.
func (s *simulation) takesRequestedSavepoint() bool {
	app := s.app()
	return app != nil && app.Status.Savepointing.InFlight != nil && app.Status.Savepointing.Schedule == ""
}

func (s *simulation) unsettled() string {
	app, life := s.app(), s.life()
	status := &app.Status
	if !s.atRest() {
		return fmt.Sprintf("the phase is %s and the reason %s", status.Phase, status.Reason)
	}
	if status.PhaseSince == nil {
		if s.reached["rivals"] = true; s.rivals() == nil && s.frozenNode() == nil {
			return "the application is not adopted"
		}
		return ""
	}
	if app.Spec.Suspend {
		return cmp.Or(s.unsuspended(app), s.leftover(func(object kubesim.Object) bool {
			return s.lifeOf(kube.OwnerOf(object)) == nil || kube.OwnerOf(object) == app.UID
		}))
	}
	ready := meta.IsStatusConditionTrue(status.Conditions, v1beta1.ConditionReady)
	if !ready && !s.justifies(app) {
		return fmt.Sprintf("nothing justifies %s in phase %s", status.Reason, status.Phase)
	}
	for _, version := range versionsOf(status) {
		if version.Current == nil {
			continue
		}
		current := life.job(version.Current.JobID)
		wanted := life.manifest().simDesign
		switch spared := current.line == life.established || (life.withdrawn != nil && *life.withdrawn == wanted); {
		case ready && (current.Job == nil || (s.designOf(current.Job) != wanted && !spared)):
			return "it is Ready with another job than the spec's"
		case ready && !current.Writing() && !current.ranOut:
			return "it is Ready with no job at work"
		case version.Phase == v1beta1.PhaseDeployFailed && current.Job != nil && version.Current.Ended == nil && !current.CanWrite():
			return "the old job does not run"
		case ready && current.Writing() && !s.routed(version.Current):
			return "the application's Service does not lead to its cluster"
		}
	}
	if s.holdsDrainUp() {
		return "it holds up the drain of a node"
	}
	runs := runsOf(status)
	if standby := status.Standby; standby != nil && (app.Spec.Standby || life.manifest().Defect == invalidSpec) {
		runs = append(runs, &v1beta1.Run{Cluster: standby.Cluster, Colour: standby.Colour})
	}
	if ready && app.Spec.Standby && status.Established == nil && status.Current.Ended == nil && (status.Standby == nil || !status.Standby.Ready) {
		return "it has no standby that is ready"
	}
	return s.leftover(func(object kubesim.Object) bool {
		cluster, colour := cmp.Or(object.GetAnnotations()[workload.LabelCluster], kube.ClusterOf(object)), v1beta1.Colour(object.GetLabels()[workload.LabelColour])
		switch object := object.(type) {
		case *v1beta1.FlinkApplication:
			return true
		case *appsv1.ControllerRevision, *networkingv1.NetworkPolicy, *policyv1.PodDisruptionBudget:
			return kube.OwnerOf(object) == app.UID
		case *corev1.Pod:
			return s.ownerOfPod(object) == life && slices.ContainsFunc(runs, func(run *v1beta1.Run) bool { return run.Cluster == cluster })
		}
		return kube.OwnerOf(object) == app.UID && ((cluster == "" && status.Current == nil) || slices.ContainsFunc(runs, func(run *v1beta1.Run) bool {
			return run.Colour == colour && (cluster == "" || cluster == run.Cluster || cluster == life.relabelled(run.Cluster))
		}))
	})
}

func (s *simulation) routed(run *v1beta1.Run) bool {
	service := kubesim.Get[*corev1.Service](&s.server.Store, workload.RouteName(simKey.Name, run.Colour))
	return service != nil && slices.ContainsFunc(kubesim.List[*corev1.Pod](&s.server.Store), func(pod *corev1.Pod) bool {
		return pod.Annotations[workload.LabelCluster] == run.Cluster && kube.RoleOf(pod) == workload.JobManager &&
			labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(pod.Labels))
	})
}

func (s *simulation) leftover(needed func(kubesim.Object) bool) string {
	for _, object := range s.server.All() {
		if _, isRecord := object.(*corev1.ConfigMap); !isRecord && !needed(object) {
			return fmt.Sprintf("%s %s is left", kubesim.Kind(object), object.GetName())
		}
	}
	return ""
}

// justifies reports whether the truth bears out the reason of a stall.
func (s *simulation) justifies(app *v1beta1.FlinkApplication) bool {
	status := &app.Status
	reason := v1beta1.Reason(status.Reason)
	if status.Phase == v1beta1.PhaseDeployFailed {
		// checkFailure has seen to the cause.
		return reason == status.Failure.Reason && status.FailedDeployHash == revision.Attempt(&app.Spec)
	}
	return slices.ContainsFunc(versionsOf(status), func(version *v1beta1.Version) bool { return s.stallsFor(reason, version, &app.Spec) })
}

func (s *simulation) stallsFor(reason v1beta1.Reason, version *v1beta1.Version, options *v1beta1.FlinkApplicationSpec) bool {
	life := s.life()
	if run := cmp.Or(version.Next, version.Current); run != nil && slices.Contains(defectReasons[life.revisions[run.Revision].Defect], reason) {
		return true
	}
	switch {
	// A rescale that a fault has undone is not tried again unasked.
	case version.Current != nil && version.Current.Scaling != nil && version.Current.Scaling.Failure != nil && version.Current.Scaling.RetryAt == nil:
		return reason == version.Current.Scaling.Failure.Reason && s.felt(simBlames[reason].causes, life.deployingSince) > 0
	case reason == v1beta1.ReasonRescaleFailed && version.Current != nil && len(options.VertexParallelism) > 0:
		design := life.revisions[version.Current.Revision]
		return design.Code == batchMode || design.Interval < 0 || (design.Interval == 0 && life.job(version.Current.JobID).options.SavepointDisabled)
	case reason == v1beta1.ReasonStateInUse:
		return s.mayRunElsewhere()
	case reason == v1beta1.ReasonRevisionMissing && life.restored:
		return true
	// The spec in a backup may be older than the state in storage.
	case reason == v1beta1.ReasonJobFailed && life.restored && version.Next != nil && !options.AllowNonRestoredState && s.misfits(life.revisions[version.Next.Revision], &s.app().Status):
		return true
	case reason == v1beta1.ReasonNoRestorePoint && s.inheritsTornDownVersion(options):
		return true
	case reason == v1beta1.ReasonNoRestorePoint && life.restored && life.hadFleetingJob:
		return true
	case reason == v1beta1.ReasonNoRestorePoint && !options.FallbackWithoutState && s.announcementStands():
		return true
	case reason == v1beta1.ReasonNoRestorePoint && !options.FallbackWithoutState && life.job(s.app().Status.Lineage.OvertakenBy).mayHaveGoneOn:
		return true
	case reason == v1beta1.ReasonNoRestorePoint && !options.FallbackWithoutState && s.mayFollowHiddenJob():
		return true
	// Only its Deployments told which volumes an adopted job has.
	case reason == v1beta1.ReasonStateUnreadable && version.Abandoned != nil && version.Abandoned.Adopted != nil && !options.FallbackWithoutState:
		return life.robbed[version.Abandoned.Cluster]
	case reason == v1beta1.ReasonJarUnavailable:
		return slices.ContainsFunc(existing(version.Current, version.Next), s.hasLostItsJar)
	case reason == v1beta1.ReasonNoRestorePoint && slices.ContainsFunc(existing(version.Current, version.Abandoned), s.mayHaveGoneOn):
		return true
	}
	if version.Current == nil {
		if reason == v1beta1.ReasonJobFailed && options.RestartPolicy == v1beta1.RestartOnFailure && !options.AllowNonRestoredState {
			return s.misfits(life.manifest().simDesign, &s.app().Status) || s.explainsRewindFailure(reason, s.app())
		}
		// Nothing tells a job that had no checkpoint yet from one whose checkpoints are gone.
		untold := slices.ContainsFunc(s.lives[:len(s.lives)-1], func(earlier *simLife) bool {
			holder := earlier.keptLine().holder
			return earlier.hadFleetingJob || earlier.leftUntold || (holder != nil && holder.lastCheckpoint == nil && (earlier.unattended || holder.lyfts))
		})
		lacking := func(line *simLine) bool { return untold || s.lacksState(line, options) }
		return reason == v1beta1.ReasonNoRestorePoint && len(s.lives) > 1 && !options.FallbackWithoutState && (lacking(life.simLine) || slices.ContainsFunc(life.alternatives, lacking))
	}
	switch current := life.job(version.Current.JobID); reason {
	case v1beta1.ReasonNoRestorePoint:
		return (!options.FallbackWithoutState || life.manifest().Defect == invalidSpec) && (s.lacksState(current.line, options) || s.stateUntold(version.Current))
	case v1beta1.ReasonJobCancelled:
		// Lyft's operator may have asked for a savepoint and a cancel just before the adoption.
		savedByLyft := current.lyfts && current.Job != nil && current.Committed() != nil && current.Committed().Savepoint && !strings.Contains(current.Committed().Path, current.ID)
		return current.cancelledByHand || current.downAtAdoption || savedByLyft
	case v1beta1.ReasonRevisionMissing:
		// Its Deployments were all that told what it runs.
		return version.Current.Adopted != nil && life.robbed[version.Current.Cluster]
	case v1beta1.ReasonJobLost:
		return current.downAtAdoption
	case v1beta1.ReasonJobFailing:
		return s.cannotRestart(version.Current)
	case v1beta1.ReasonJobFailed:
		return version.Phase == v1beta1.PhaseFailed && current.State() == flink.Failed
	}
	return false
}

func (s *simulation) settleDeletion() {
	life := s.life()
	// The timeout does not count a savepoint in progress.
	limit := simSettings.DeleteTimeout + 2*simSettings.MaxBackoffDuration
	for s.runUntil(limit, func() bool { return s.app() == nil }); s.app() != nil && s.failure == ""; s.runUntil(limit, func() bool { return s.app() == nil }) {
		switch app := s.app(); {
		case app.Status.Reason == string(v1beta1.ReasonTakingSavepoint) && s.disturbedWithin(settleLimit):
		case app.Status.PhaseSince == nil && s.atRest() && (s.rivals() != nil || s.frozenNode() != nil):
			s.clearDoubt()
		case app.Spec.DeleteMode == v1beta1.DeleteModeSavepointRequired && s.atRest() && !s.server.Terminating():
			s.reached["stalled deletion"] = true
			s.edit(func(manifest *simManifest) { manifest.options.DeleteMode = v1beta1.DeleteModeSavepoint })
		default:
			s.fail(neverStuck, "the deletion has outlasted its timeout, with the reason %s", app.Status.Reason)
		}
	}
	if s.await(2*time.Minute, func() string { return s.leftover(func(kubesim.Object) bool { return false }) }) {
		s.checkRecord(life)
	}
}

// checkRecord expects the record of a deleted application to lead to its newest state.
func (s *simulation) checkRecord(life *simLife) {
	line := life.keptLine()
	record, newest := s.recordOf(life), line.newest[0]
	holds := func(directory string) bool {
		return directory != "" && slices.ContainsFunc(line.newest, func(state *flinktest.Snapshot) bool {
			return (state == newest || s.exists(state)) && strings.HasPrefix(state.Path, strings.Replace(directory, "///", "/", 1))
		})
	}
	switch {
	case life.unattended || s.lacksState(line, &v1beta1.FlinkApplicationSpec{}) || s.clusterOf(newest.Job).life != life:
	// A status from a backup is out of date, so its record must leave the word to storage.
	case life.restored && record != nil && !record.ShowsEnd():
	case record == nil:
		s.fail(noLoss, "no record names %s", newest.Path)
	case slices.Contains(line.newest, s.stored(record.Path)):
	case s.exists(newest) && s.vanishedUnseen(newest, false):
	// The spec had asked for the job that was submitted last to begin empty.
	case !record.Final && life.job(path.Base(record.CheckpointDirectory)).options.SavepointDisabled && life.job(path.Base(record.CheckpointDirectory)) != line.holder:
	// A deletion forestalls a teardown, so the record has both versions.
	case line == life.simLine && record.UpdatingPath != "" && life.established != nil && slices.Contains(life.established.newest, s.stored(record.Path)):
	// Where nothing could tell the newest state, the record must not claim to.
	case !record.Final && !record.Fallback && (life.leftUntold || (record.Overtaken && s.mayFollowHiddenJob())):
	case !record.Final && (holds(record.CheckpointDirectory) || holds(record.SavepointDirectory) || (record.Fallback && holds(record.EarlierDirectory))):
	default:
		s.fail(noLoss, "the record is %+v, but the newest state is %s", *record, newest.Path)
	}
}
