package controller

import (
	"encoding/json"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// stuckAfter is how long Single waits for a pod that is terminating, less the time that Kubernetes takes to mark it so.
const stuckAfter = time.Minute - 2*time.Second

func (s *simulation) chooseModes(options *v1beta1.FlinkApplicationSpec) {
	options.DeploymentMode = oneOf(s, "", v1beta1.DeploymentModeDual, v1beta1.DeploymentModeSingle, v1beta1.DeploymentModeBlueGreen)
	options.ScaleMode = oneOf(s, "", v1beta1.ScaleModeInPlace)
}

// addSpeed sets the options that shorten a downtime.
func (s *simulation) addSpeed(spec *v1beta1.FlinkApplicationSpec) {
	spec.Standby = s.standby && spec.DeploymentMode != v1beta1.DeploymentModeSingle && spec.SessionCluster == ""
	if s.stopWithCheckpoint {
		spec.StopWith = v1beta1.StopWithCheckpoint
	}
	if s.forSt {
		spec.FlinkConfig["state.backend.type"] = json.RawMessage(`"forst"`)
	}
}

func (s *simulation) rescale() {
	s.edit(func(manifest *simManifest) {
		manifest.Parallelism = 1 + (manifest.Parallelism+oneOf[int32](s, 0, 1))%3
	})
}

// checkNewRun is for the write of status that first names a run.
func (s *simulation) checkNewRun(run *v1beta1.Run, app *v1beta1.FlinkApplication) {
	life, status := s.life(), &app.Status
	if app.Spec.DeploymentMode == v1beta1.DeploymentModeSingle && status.Established == nil && life.job(run.JobID).line == life.simLine {
		life.solitary[run.Cluster] = true
	}
	if run != status.Next || status.Current == nil || status.Handover.Cause != v1beta1.CauseUpdate {
		return
	}
	old, wanted := life.job(status.Current.JobID), life.revisions[run.Revision]
	if old.Job == nil {
		return
	}
	design := s.designOf(old.Job)
	scaled := design.Parallelism != wanted.Parallelism
	design.Parallelism = wanted.Parallelism
	asked := app.Spec.ScaleMode == v1beta1.ScaleModeInPlace && app.Spec.DeploymentMode != v1beta1.DeploymentModeBlueGreen && scaled && design == wanted
	switch inPlace := run.Cluster == status.Current.Cluster; {
	case inPlace && !asked:
		s.fail(keepsItsMode, "cluster %s is given another revision than its own", run.Cluster)
	case inPlace:
		s.reached["rescale in place"] = true
	case asked && !life.isReconstructed(status.Current) && status.Current.Fence == nil && status.Current.Colour == "" && status.Abandoned == nil && status.Handover.FailedRuns == 0 && len(s.faults.spells) == 0:
		s.fail(keepsItsMode, "a change of parallelism gets the new cluster %s", run.Cluster)
	}
}

// checkAlone is for a pod that has just been created.
func (s *simulation) checkAlone(pod *corev1.Pod) {
	cluster, life := pod.Annotations[workload.LabelCluster], s.lifeOf(kube.OwnerOf(pod))
	// A rescale in place creates no cluster, and no operator can call a late request back.
	if life == nil || !life.solitary[cluster] || life.returned[cluster] || slices.ContainsFunc(s.flink.Jobs(), func(job *flinktest.Job) bool { return s.clusterOf(job).id == cluster }) {
		return
	}
	if app := s.app(); app != nil && (s.reached[string(lateRequest)] || s.reached[string(repeatedRequest)]) && !slices.ContainsFunc(runsOf(&app.Status), func(run *v1beta1.Run) bool { return run.Cluster == cluster }) {
		// The request for its Deployment has outlasted the run.
		return
	}
	s.reached["Single"] = true
	for _, other := range kubesim.List[*corev1.Pod](&s.server.Store) {
		id := other.Annotations[workload.LabelCluster]
		stuck := other.DeletionTimestamp != nil && s.clock.Now().Sub(other.DeletionTimestamp.Time) >= stuckAfter
		// A Deployment that someone else deletes can go before its pods, of which a cache that lags has not heard yet.
		unheardOf := life.robbed[id] && s.reached["stale cache"]
		if id != cluster && s.ownerOfPod(other) == life && kube.MayHaveProcess(other) && !stuck && !unheardOf && !life.returned[id] && (life.shown[id] || kube.OwnerOf(other) == "") {
			s.fail(keepsItsMode, "pod %s is created beside pod %s", pod.Name, other.Name)
		}
	}
}

// checkScale is for a Deployment of TaskManagers whose replicas have just been lowered. Kubernetes may remove any of them.
func (s *simulation) checkScale(deployment *appsv1.Deployment) {
	s.reached["TaskManagers removed"] = true
	for _, job := range s.flink.Writers() {
		if s.clusterOf(job).id == deployment.Spec.Template.Annotations[workload.LabelCluster] && *deployment.Spec.Replicas*s.taskSlots < job.Parallelism() {
			s.fail(onlyBySpec, "job %s is left with %d TaskManagers", short(job.ID), *deployment.Spec.Replicas)
		}
	}
}
