package controller

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// simBackup is what a tool such as Velero keeps. What it restores has new UIDs.
type simBackup struct {
	life     *simLife
	manifest simManifest
	app      *v1beta1.FlinkApplication
	records  []*corev1.ConfigMap
}

var disasterMoves = []simMove{
	{"backup", 3, (*simulation).takeBackup},
	{"new cluster, fed from Git", 2, func(s *simulation) { s.loseCluster(nil, false) }},
	{"restore without status", 1, func(s *simulation) { s.loseCluster(s.backupToRestore(), false) }},
	{"restore with status", 1, func(s *simulation) { s.loseCluster(s.backupToRestore(), true) }},
}

// runsPlainly is true of an application at rest with one job of this operator's.
func (s *simulation) runsPlainly() bool {
	app := s.app()
	return s.atRest() && app.Status.Reason == string(v1beta1.ReasonJobRunning) && app.Status.Established == nil && app.Status.Current.Adopted == nil && app.DeletionTimestamp == nil
}

func (s *simulation) takeBackup() {
	if s.runUntil(time.Minute, s.runsPlainly) {
		s.backup = &simBackup{s.life(), s.life().manifest(), s.app(), kubesim.List[*corev1.ConfigMap](&s.server.Store)}
	}
}

// backupToRestore has the application go on for a while after a backup. It returns nil if none can be had.
func (s *simulation) backupToRestore() *simBackup {
	if s.backup == nil || s.backup.life != s.life() {
		s.backup = nil
		if s.takeBackup(); s.chance(0.7) {
			s.update(func(*simManifest) {})
			s.awaitMoment()
		}
	}
	return s.backup
}

// loseCluster leaves storage alone, and perhaps the processes of Flink: their Kubernetes cluster is then merely another one.
func (s *simulation) loseCluster(backup *simBackup, withStatus bool) {
	life, app := s.life(), s.app()
	manifest := life.manifest()
	if backup != nil {
		manifest = backup.manifest
	}
	// The truth has no model of a status with one version that is restored after there were two.
	if app == nil || s.server.Terminating() || !s.storageTells(manifest) || (withStatus && backup != nil && app.Status.Established != nil) {
		return
	}
	s.replaceCluster(manifest, backup, withStatus, s.runsPlainly() && s.exists(life.newest[0]) && s.chance(0.4))
}

func (s *simulation) replaceCluster(manifest simManifest, backup *simBackup, withStatus, lingers bool) {
	life := s.life()
	s.log("fault", "takes the Kubernetes cluster (its job runs on: %t)", lingers)
	if life.established != nil {
		s.reached["disaster with two versions"] = true
	}
	s.crash(s.between(time.Second, time.Minute))
	s.stopRival()
	s.disasters, s.homeLife = s.disasters+1, nil
	s.disturb(deploymentRemoved | jobManagerLost)
	for _, node := range slices.Clone(s.nodes.All()) {
		if process := processOn(node); process != nil {
			process.cluster.hurt = true
			if lingers {
				node.Process = nil
				s.later(s.between(time.Minute, 20*time.Minute), process.Kill)
			}
		}
		node.Remove()
	}
	life.unattended = true
	for _, earlier := range s.lives[:len(s.lives)-1] {
		earlier.lostRecord = true
	}
	if job := life.keptLine().holder; job != nil {
		job.untoldAtDisaster = !job.heldInStorage
	}
	s.server.Wipe()

	if s.backup = nil; backup != nil {
		for _, record := range backup.records {
			s.must(s.server.Create(record))
		}
	}
	if backup == nil || !withStatus {
		s.apply(manifest)
		return
	}
	s.logManifest(manifest)
	life.applied, life.appliedAt = append(life.applied, manifest), append(life.appliedAt, s.clock.Now())
	life.unattended, life.robbed[backup.app.Status.Current.Cluster] = false, true
	life.restored, life.job(backup.app.Status.Current.JobID).line = true, life.simLine
	clear(life.solitary)
	s.must(s.server.Create(backup.app))
}

// storageTells reports whether a manifest names the storage in which the application's state can be found.
// Nothing leads to the state of a job that this operator has never had, or could write nothing about.
func (s *simulation) storageTells(manifest simManifest) bool {
	life, status := s.life(), &s.app().Status
	astray := func(job *flinktest.Job) bool { return !s.leadsTo(manifest.Storage, job) }
	jobs := s.flink.Jobs()
	// The newest job may never be confirmed, so the one with the state counts too.
	newest := slices.Clone(jobs[max(len(jobs)-1, 0):])
	for _, state := range existing(slices.Clone(life.newest)...) {
		newest = append(newest, state.Job)
	}
	for _, job := range existing(life.holder, life.counting) {
		newest = append(newest, job.Job)
	}
	moved := slices.ContainsFunc(existing(newest...), astray)
	twoVersions := life.keptLine() != life.simLine
	justTornDown := !twoVersions && status.Current != nil && status.Current.Colour != "" && !life.job(status.Current.JobID).heldInStorage
	unwritable := status.Lineage.Error != "" || (twoVersions && s.reached["event PointerUnwritable"])
	return !moved && (life.legacy == nil || status.Lineage.Written != "") && !unwritable && !justTornDown
}

// vouch does as status advises once no job runs elsewhere.
func (s *simulation) vouch() {
	s.log("user", "vouches that the earlier job has stopped")
	_, err := kubesim.Patch(s.server, s.app(), func(app *v1beta1.FlinkApplication) bool {
		metav1.SetMetaDataAnnotation(&app.ObjectMeta, v1beta1.AnnotationStoppedBefore, s.clock.Now().Format(time.RFC3339))
		return true
	})
	s.must(err)
}

// recordIsLost reports whether a fault has taken the record of an earlier application, or kept it from being written.
func (s *simulation) recordIsLost(life *simLife) bool {
	record := s.recordOf(life)
	return (life.unattended || life.lostRecord || s.felt(serverDown, life.deployingSince) > 0) && (record == nil || record.Source == "")
}

// untraceable is for a first job. It reports whether the state before it has lost its record, and has no pointer in the storage that this job names.
func (s *simulation) untraceable(line *simLine, job *flinktest.Job) bool {
	var last *flinktest.Job
	if line.counting != nil && (s.countIsLost(line) || line.newest[0] == nil) {
		last = line.counting.Job
	} else if state := line.newest[0]; state != nil {
		last = state.Job
	}
	if last == nil {
		return false
	}
	cluster := s.clusterOf(last)
	unwritable := s.truthOf(last).lyfts || s.felt(storageDenied, last.SubmittedAt.Add(-time.Minute)) > 0
	return s.recordIsLost(cluster.life) && (!s.leadsTo(s.designOf(job).Storage, last) || (unwritable && !s.truthOf(last).pointedAt))
}

// announcementStands reports whether storage announces a job that would have left no checkpoint, and Kubernetes has lost the word that it got nowhere.
func (s *simulation) announcementStands() bool {
	return slices.ContainsFunc(s.announced, func(job workload.Successor) bool {
		life := s.lifeOf(job.Writer)
		return job.Fleeting && job.Writer != s.app().UID && (life == nil || life.restored || s.recordOf(life) == nil || (life.unattended && !s.recordOf(life).Idle))
	})
}

// mayRunElsewhere reports whether nothing in Kubernetes shows that the earlier jobs were its own.
func (s *simulation) mayRunElsewhere() bool {
	since := s.lives[max(slices.Index(s.lives, s.homeLife), 0) : len(s.lives)-1]
	// A record that a late request makes in the next namespace is not the one beside which the job has run.
	return (s.disasters > 0 && s.homeLife == nil) || slices.ContainsFunc(since, func(life *simLife) bool { return life.lostNamespace || s.recordIsLost(life) })
}

// leftBehind is true of a job that runs on in a lost Kubernetes cluster, once a job that the spec has started beside it holds the state, or has committed some.
func (s *simulation) leftBehind(job *simJob) bool {
	holder, newest := job.line.holder, job.line.newest[0]
	isLater := func(other *flinktest.Job) bool {
		return other != nil && s.clusterOf(other).disasters > s.clusterOf(job.Job).disasters
	}
	return (holder != nil && isLater(holder.Job)) || (newest != nil && isLater(newest.Job))
}

// noteHeld is for a pointer that names a job of the newest application as the holder of its state.
func (s *simulation) noteHeld(job *simJob) {
	if job.heldInStorage = true; job.Job != nil && s.clusterOf(job.Job).disasters == s.disasters {
		s.homeLife = s.life()
	}
}

// leadsTo reports whether a job has used some storage, or has its state from one that did and could leave word there.
func (s *simulation) leadsTo(storage string, job *flinktest.Job) bool {
	for s.designOf(job).Storage != storage {
		truth := s.truthOf(job)
		if job.Restored == nil || truth.rewind != nil || truth.first || s.truthOf(job.Restored.Job).lyfts || s.felt(storageDenied|unreachable|serviceRemoved|nodeSilent, job.Restored.Job.SubmittedAt) > 0 {
			return false
		}
		job = job.Restored.Job
	}
	return true
}
