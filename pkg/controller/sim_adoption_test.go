package controller

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// simLegacy is the truth about what Lyft's operator has left.
type simLegacy struct {
	// applied counts the manifests that it has seen.
	applied int
	// failed says that it has given a spec up.
	failed bool
	// down says that it was at rest with no job.
	down bool
	// overlap says that it has run two jobs at once, so that either may hold the state.
	overlap bool
	// hidesJob says that it was stopped while it may have been taking a savepoint or submitting a job, and that a cluster was lost, or forgot its job, before the adoption.
	hidesJob bool
	// unconfirmedJob says that it had started a job which this operator had yet to confirm.
	unconfirmedJob bool
	// adopter is the operator that has adopted it, after so many reconciles.
	adopter      *simOperator
	adoptedAfter int
	// hashes holds, by cluster id, the hash that a rescale in place has given it.
	hashes map[string]string
	// recorded holds the savepoints that its status has named.
	recorded []string
	// reconstructed holds the revisions that were read from Deployments, and that no user has written.
	reconstructed []string
}

func (l *simLife) isReconstructed(run *v1beta1.Run) bool {
	return l.legacy != nil && slices.Contains(l.legacy.reconstructed, run.Revision)
}

// noteReconstruction learns a revision that no user has written from the job on its cluster, whose id the adoption may not have found.
func (s *simulation) noteReconstruction(run *v1beta1.Run) {
	life := s.life()
	if _, applied := life.revisions[run.Revision]; applied || life.legacy == nil {
		return
	}
	job := life.job(run.JobID).Job
	for _, other := range s.flink.Jobs() {
		if job == nil && run.Adopted != nil && run.Revision != "" && s.clusterOf(other).id == run.Cluster {
			job = other
		}
	}
	if job != nil && s.truthOf(job).lyfts {
		life.revisions[run.Revision], life.legacy.reconstructed = s.designOf(job), append(life.legacy.reconstructed, run.Revision)
	}
}

// relabelled returns the hash on a cluster's Deployments.
func (l *simLife) relabelled(cluster string) string {
	if l.legacy == nil {
		return cluster
	}
	return cmp.Or(l.legacy.hashes[cluster], cluster)
}

// rivalsOf returns the states that a job's commit does not outdate.
func (l *simLife) rivalsOf(job *simJob) []*flinktest.Snapshot {
	if !job.lyfts || !l.legacy.overlap {
		return nil
	}
	// A rival that has yet to commit anything holds the state that it restored, though the job that took that state has gone on.
	held := func(state *flinktest.Snapshot) bool {
		return slices.ContainsFunc(slices.Collect(maps.Values(l.jobs)), func(rival *simJob) bool {
			return rival.lyfts && rival.Job != nil && rival.Restored == state && rival.Committed() == nil && rival.CanWrite()
		})
	}
	return slices.DeleteFunc(slices.Clone(job.line.newest), func(state *flinktest.Snapshot) bool { return state == nil || (state.Job == job.Job && !held(state)) })
}

// givenUpByLyft is a job that status does not have to name: one that has a successor or that the user has cancelled, or a second one whose JobManager is gone.
func (s *simulation) givenUpByLyft(job *flinktest.Job) bool {
	truth, cluster := s.truthOf(job), s.clusterOf(job)
	return truth.superseded || (truth.lyfts && truth.cancelledByHand) || (truth.lyfts && s.harmed(cluster) && !cluster.life.intents[simIntent{"submit", job.ID, job.RestorePath}])
}

// stateUntold is true of a job of Lyft's operator that has left no checkpoint, if what it started from is gone or only a lost JobManager knew of it.
func (s *simulation) stateUntold(run *v1beta1.Run) bool {
	job := s.life().job(run.JobID)
	if run.Adopted != nil && !s.knowsDirectory(run) && (s.life().robbed[run.Cluster] || s.life().unattended) {
		// Its Deployments were all that told where its checkpoints are.
		return true
	}
	if run.Adopted != nil && job.Job != nil && job.startedAt.IsZero() && s.fleeting(run) {
		// It has left no more than it would have after a long run.
		return true
	}
	// Only its JobManager knew of a directory that the job's code sets.
	if run.Adopted == nil || (s.exists(job.lastCheckpoint) && (job.told || s.designOf(job.Job).Code != ownDirectory)) {
		return false
	}
	unknown := run.Adopted.OriginUnknown || run.Adopted.SavepointUnknown
	endedUntold := run.Checkpointing == "" && run.Fence != nil
	return job.Job == nil || endedUntold || s.cannotRestart(run) || (unknown && (job.downAtAdoption || s.harmed(s.clusterOf(job.Job))))
}

func (s *simulation) knowsDirectory(run *v1beta1.Run) bool {
	job := s.life().job(run.JobID).Job
	return job != nil && strings.Replace(run.CheckpointDirectory, "///", "/", 1) == strings.Replace(job.CheckpointDirectory(), "///", "/", 1)
}

// mayFollowHiddenJob reports whether nothing can rule out a job of Lyft's operator that was not found, and none of this one's has been confirmed since.
func (s *simulation) mayFollowHiddenJob() bool {
	ours := func(life *simLife) bool { return life.holder != nil && life.holder.Job != nil && !life.holder.lyfts }
	legacy := s.lives[0].legacy
	return legacy != nil && (legacy.hidesJob || (legacy.unconfirmedJob && s.lives[0].unattended)) && !slices.ContainsFunc(s.lives, ours)
}

// lostWithItsDirectory is true of an application that went before anyone could note where the code of its adopted job keeps checkpoints.
func (s *simulation) lostWithItsDirectory(life *simLife) bool {
	job := life.keptLine().holder
	return job != nil && (life.unattended || !job.told) && job.lyfts && job.Job != nil && s.designOf(job.Job).Code == ownDirectory && !job.ownDirectoryInStorage
}

// checkAdoption is for the write of status that takes the application over.
func (s *simulation) checkAdoption(before, app *v1beta1.FlinkApplication) {
	s.reached["adoption"] = true
	if o := s.operator; o != nil {
		s.life().legacy.adopter, s.life().legacy.adoptedAfter = o, o.reconciles
	}
	submitting := before.Status.SavepointTriggerID != "" ||
		slices.Contains([]v1beta1.Phase{v1beta1.PhaseSavepointing, v1beta1.PhaseSubmittingJob, v1beta1.PhaseRollingBackJob}, before.Status.Phase)
	unwatchedFor := s.clock.Now().Sub(cmp.Or(before.Status.LastUpdatedAt, &before.CreationTimestamp).Time)
	listsNoJob := func(cluster *simCluster) bool {
		return !slices.ContainsFunc(s.flink.Jobs(), func(job *flinktest.Job) bool { return s.clusterOf(job) == cluster })
	}
	// Nothing tells a job that was refused from one that was forgotten.
	mayBeForgotten := unwatchedFor >= time.Hour && before.Status.Phase != v1beta1.PhaseSavepointing && slices.ContainsFunc(s.clusters, listsNoJob)
	forgotten := mayBeForgotten || slices.ContainsFunc(s.flink.Jobs(), func(job *flinktest.Job) bool {
		return job.State().Terminal() && s.clock.Now().Sub(cmp.Or(s.truthOf(job).endedAt, job.SubmittedAt)) > time.Hour
	})
	s.life().legacy.hidesJob = submitting && (forgotten || s.life().unattended || s.felt(jobManagerLost|deploymentRemoved|serviceRemoved, simStart) > 0 || slices.ContainsFunc(s.clusters, s.harmed))
	s.life().legacy.unconfirmedJob = slices.ContainsFunc(existing(app.Status.Next, app.Status.Abandoned), func(run *v1beta1.Run) bool { return run.Adopted != nil })
	runs := runsOf(&app.Status)
	for _, run := range runs {
		job := s.life().job(run.JobID)
		job.downAtAdoption = job.Job == nil || !job.CanWrite() || s.harmed(s.clusterOf(job.Job))
	}
	for _, job := range s.flink.Writers() {
		if s.harmed(s.clusterOf(job)) || s.truthOf(job).superseded || s.truthOf(job).cancelledByHand || s.designOf(job).Defect != "" || app.DeletionTimestamp != nil {
			continue
		}
		i := slices.IndexFunc(runs, func(run *v1beta1.Run) bool { return run.JobID == job.ID })
		wanted := s.designOf(job) == s.life().manifest().simDesign && !app.Spec.ForceRollback && !app.Spec.Suspend
		if !s.truthOf(job).line.tornDown && (i < 0 || (runs[i].Fence != nil && wanted)) {
			s.fail(onlyBySpec, "job %s does not survive the adoption", short(job.ID))
		}
	}
}

// isAdopting reports whether the reconcile that has recorded the adoption is still under way, or was killed and has not been repeated.
func (s *simulation) isAdopting() bool {
	legacy := s.life().legacy
	if s.operator != nil && s.operator == legacy.adopter {
		return s.operator.reconciles == legacy.adoptedAfter
	}
	hasOneOwner := func(deployment *appsv1.Deployment) bool { return len(deployment.OwnerReferences) == 1 }
	return legacy.adopter != nil && legacy.adopter.reconciles <= legacy.adoptedAfter+1 && (s.operator == nil || s.operator.reconciles == 0) &&
		slices.ContainsFunc(kubesim.List[*appsv1.Deployment](&s.server.Store), hasOneOwner)
}

// checkStaysDown is for a job that this operator has just submitted.
func (s *simulation) checkStaysDown(job *flinktest.Job) {
	if life := s.clusterOf(job).life; life.legacy != nil && life.legacy.down && len(life.applied) == life.legacy.applied {
		s.fail(onlyBySpec, "job %s replaces one that was down at the adoption", short(job.ID))
	}
}

// rivals returns the jobs of Lyft's operator that are still active, if they are two with one state.
func (s *simulation) rivals() []*flinktest.Job {
	jobs := slices.DeleteFunc(slices.Clone(s.flink.Jobs()), func(job *flinktest.Job) bool { return !s.truthOf(job).lyfts || (!job.CanWrite() && !job.Active()) })
	lostRival := func(job *flinktest.Job) bool {
		return s.truthOf(job).lyfts && job != jobs[0] && s.harmed(s.clusterOf(job))
	}
	if len(jobs) == 1 && s.truthOf(jobs[0]).superseded && slices.ContainsFunc(s.flink.Jobs(), lostRival) {
		// The job that status names was lost before the adoption, and the one that it should have replaced runs on.
		return jobs
	}
	if len(jobs) < 2 || s.truthOf(jobs[0]).line != s.truthOf(jobs[1]).line {
		return nil
	}
	return jobs
}

// frozenNode returns that of a JobManager which hangs, or nil.
func (s *simulation) frozenNode() *kubesim.Node {
	for _, node := range s.nodes.All() {
		if process := processOn(node); process != nil && process.frozen {
			return node
		}
	}
	return nil
}

// clearDoubt does as the status of an application that cannot be adopted advises.
func (s *simulation) clearDoubt() {
	if node := s.frozenNode(); node != nil {
		s.log("user", "deletes pod %s", node.Pod.Name)
		deletePod(s, node)
		s.run(time.Minute)
		return
	}
	job := oneOf(s, s.rivals()...)
	s.reached["rivals"] = true
	s.log("user", "cancels job %s", short(job.ID))
	s.truthOf(job).cancelledByHand = true
	for _, node := range s.nodes.All() {
		if process := processOn(node); process != nil && process.jobManager != nil && process.cluster == s.clusterOf(job) {
			s.must(process.jobManager.Cancel(context.Background(), job.ID))
		}
	}
}
