package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const sparesJobs = "a session cluster's jobs are spared"

// simSession plays and judges the life of a session cluster, whose jobs a user submits and cancels.
type simSession struct {
	*simulation
	wanted v1beta1.FlinkApplicationSpec
	// jobsGivenUp says that the spec has at some time allowed jobs to be ended with no savepoint.
	jobsGivenUp bool
}

func (s *simulation) playSession() { s.newSession().playScenario() }

func (s *simulation) newSession() *simSession {
	session := &simSession{simulation: s}
	s.judge, s.lives = session, []*simLife{s.newLife()}
	return session
}

func TestAFrozenSessionClusterIsReplacedUnlessItMayHaveJobs(t *testing.T) {
	for _, row := range []struct{ job, highAvailability bool }{{}, {job: true}, {highAvailability: true}} {
		s := newSimulation(1, false).newSession()
		t.Cleanup(s.close)
		s.wanted = v1beta1.FlinkApplicationSpec{Image: "flink", FlinkConfig: sharedStorage()}
		s.wanted.TaskManagerConfig.Replicas = new(int32(1))
		if row.highAvailability {
			s.wanted.HighAvailability = &v1beta1.HighAvailability{StorageDir: "s3://bucket/ha"}
		}
		s.applyWanted()
		require.True(t, s.runUntil(time.Minute, s.takesJobs))
		if row.job {
			s.submitJob()
		}
		s.run(time.Minute)
		first := s.app().Status.Current.Cluster
		hit(true, freeze)(s.simulation)
		s.run(10 * time.Minute)
		require.Empty(t, s.failure)
		stays := row.job || row.highAvailability
		assert.Equal(t, []bool{stays, !stays}, []bool{s.app().Status.Current.Cluster == first, s.takesJobs()})
		assert.Equal(t, stays, strings.Contains(s.app().Status.Conditions[0].Message, "delete its pod"))
	}
}

// sessionFaults names those of faultMoves that need no job of the operator's.
var sessionFaults = []string{
	"operator crash", "operator outage", "API server down", "no room for pods", "JobManager SIGKILL", "JobManager pod deleted",
	"TaskManager SIGKILL", "Deployment removed", "Service removed", "JobManager unreachable", "snapshots fail",
}

func (s *simSession) moves() []simMove {
	edit := func(change func(*v1beta1.FlinkApplicationSpec)) func(*simulation) {
		return func(*simulation) {
			change(&s.wanted)
			s.applyWanted()
		}
	}
	return append(slices.DeleteFunc(slices.Clone(faultMoves), func(move simMove) bool { return !slices.Contains(sessionFaults, move.name) }),
		simMove{"session job submitted", 12, func(*simulation) { s.submitJob() }},
		simMove{"session jobs cancelled", 5, func(*simulation) { s.cancelJobs() }},
		simMove{"session updated", 12, edit(func(spec *v1beta1.FlinkApplicationSpec) {
			spec.Image, spec.RestartNonce = "flink", spec.RestartNonce+"+"
		})},
		simMove{"session given a missing image", 3, edit(func(spec *v1beta1.FlinkApplicationSpec) { spec.Image = kubesim.MissingImage })},
		simMove{"session resized", 8, edit(func(spec *v1beta1.FlinkApplicationSpec) {
			spec.TaskManagerConfig.Replicas = new(oneOf[int32](s.simulation, 1, 2, 3))
		})},
		simMove{"session suspended or resumed", 6, edit(func(spec *v1beta1.FlinkApplicationSpec) { spec.Suspend = !spec.Suspend })},
		simMove{"session jobs given up", 1, edit(func(spec *v1beta1.FlinkApplicationSpec) { spec.SavepointDisabled, s.jobsGivenUp = true, true })},
	)
}

func (s *simSession) playScenario() {
	risk := func(highest float64) float64 { return oneOf(s.simulation, 0, 0, highest/5, highest) }
	s.faults = simFaults{kubeRisk: risk(0.1), callRisk: risk(0.3), pollRisk: risk(0.03), conflictRisk: risk(0.1), lagRisk: risk(0.2)}
	s.wanted = v1beta1.FlinkApplicationSpec{
		Image: "flink", DeploymentMode: oneOf(s.simulation, v1beta1.DeploymentModeDual, v1beta1.DeploymentModeSingle),
		FlinkConfig: v1beta1.FlinkConfig{checkpointsKey: json.RawMessage(`"s3://bucket/checkpoints"`), savepointsKey: json.RawMessage(`"s3://bucket/savepoints"`)},
	}
	s.wanted.TaskManagerConfig.Replicas, s.wanted.TaskManagerConfig.TaskSlots = new(int32(2)), new(int32(4))
	if s.chance(0.3) {
		s.wanted.HighAvailability = &v1beta1.HighAvailability{StorageDir: "s3://bucket/ha"}
	}
	s.applyWanted()
	s.runUntil(time.Minute, s.takesJobs)
	moves := weighted(s.moves())
	for range 2 + s.random.IntN(7) + extraMoves {
		s.play(oneOf(s.simulation, moves...))
		s.awaitMoment()
	}
	s.endFaults()

	s.wanted.Image, s.wanted.Suspend, s.wanted.RestartNonce = "flink", false, "last"
	s.applyWanted()
	if !s.runUntil(settleLimit, s.runsWantedOnceIdle) {
		s.fail(neverStuck, "the session cluster stays in phase %s, with the reason %s", s.app().Status.Phase, s.app().Status.Reason)
		return
	}
	s.checkDeletion()
}

func (s *simSession) applyWanted() {
	spec := *s.wanted.DeepCopy()
	s.log("user", "applies %s, nonce %q, %d TaskManagers, suspend: %t", spec.Image, spec.RestartNonce, *spec.TaskManagerConfig.Replicas, spec.Suspend)
	if app := s.app(); app != nil {
		s.must(s.server.SetSpec(app, spec))
		return
	}
	s.must(s.server.Create(&v1beta1.FlinkApplication{ObjectMeta: metav1.ObjectMeta{Name: simKey.Name, Namespace: simKey.Namespace}, Spec: spec}))
}

func (s *simSession) takesJobs() bool {
	return s.atRest() && s.app().Status.Reason == string(v1beta1.ReasonSessionRunning)
}

// submitJob goes on for a few seconds, since the operator decides from a list of jobs that may be two seconds old.
func (s *simSession) submitJob() {
	if !s.takesJobs() {
		return
	}
	if jobManager := s.resolve(workload.ClusterName(simKey.Name, s.app().Status.Current.Cluster)); jobManager != nil {
		s.submitted++
		program := flink.Program{JarName: flinktest.JarName, EntryClass: flinktest.EntryClass, Parallelism: 1}
		_ = jobManager.Submit(context.Background(), fmt.Sprintf("%06d%026d", s.submitted, 0), program, "")
		s.run(5 * time.Second)
	}
}

func (s *simSession) cancelJobs() {
	for _, job := range s.activeJobs() {
		if jobManager := s.resolve(job.Cluster.Config().Name); jobManager != nil {
			_ = jobManager.Cancel(context.Background(), job.ID)
		}
	}
}

func (s *simSession) activeJobs() []*flinktest.Job {
	return slices.DeleteFunc(slices.Clone(s.flink.Jobs()), func(job *flinktest.Job) bool { return !job.Active() })
}

// runsWantedOnceIdle ends the jobs whenever status says that it waits for them.
func (s *simSession) runsWantedOnceIdle() bool {
	if s.app().Status.Reason == string(v1beta1.ReasonWaitingForJobs) {
		s.cancelJobs()
	}
	return s.takesJobs() && len(s.nodes.All()) == 1+int(*s.wanted.TaskManagerConfig.Replicas)
}

// checkDeletion expects a savepoint of each job in the record, and nothing else to remain.
func (s *simSession) checkDeletion() {
	s.wanted.SavepointDisabled = false
	s.applyWanted()
	s.run(longestLag)
	for range s.random.IntN(3) {
		s.submitJob()
	}
	jobs := s.activeJobs()
	s.must(s.server.Delete(s.app(), s.chance(0.5)))
	if s.chance(0.5) {
		s.awaitMoment()
		s.crash(s.between(100*time.Millisecond, 30*time.Second))
	}
	if !s.runUntil(2*simSettings.DeleteTimeout, func() bool { return len(s.server.All()) <= 1 && s.app() == nil }) {
		s.fail(neverStuck, "the deletion of the session cluster has left %d objects", len(s.server.All()))
	}
	for _, job := range jobs {
		s.reached["session job saved"] = true
		if record := s.recordOf(s.life()); record == nil || job.Committed() == nil || record.JobSavepoints[job.ID] != job.Committed().Path {
			s.fail(noLoss, "the record is %+v, but job %s has left %s", record, short(job.ID), pathOf(job.Committed()))
		}
	}
}

func (s *simSession) onChange(change kubesim.Change) {
	switch after := change.After.(type) {
	case *v1beta1.FlinkApplication:
		s.life().uid = after.UID
		s.log("status", "%s (%s)", after.Status.Phase, after.Status.Reason)
		if handover := after.Status.Handover; handover != nil {
			for _, stop := range handover.JobStops {
				s.life().intents[simIntent{"stop", stop.TriggerID, "s3://bucket/savepoints/" + simKey.Name + "-" + stop.JobID}] = true
			}
		}
	case *appsv1.Deployment:
		if before, existed := change.Before.(*appsv1.Deployment); existed && *after.Spec.Replicas < *before.Spec.Replicas {
			s.checkNoJobOn(after, "loses TaskManagers")
		}
	}
}

func (s *simSession) onFlinkEvent(event flinktest.Event) {
	if event.Job == nil {
		s.clock.After(0, s.noticeExits)
		return
	}
	s.logFlinkEvent(event)
}

func (s *simSession) checkRemoval(deployment kube.Object) { s.checkNoJobOn(deployment, "is removed") }

func (s *simSession) checkNoJobOn(deployment kube.Object, what string) {
	for _, job := range s.activeJobs() {
		cluster := s.clusterOf(job)
		if strings.HasPrefix(deployment.GetName(), cluster.Config().Name) && !s.jobsGivenUp && !s.beyondSaving(cluster) {
			s.fail(sparesJobs, "%s %s under job %s", deployment.GetName(), what, short(job.ID))
		}
	}
}

// beyondSaving reports whether someone else has deleted a Deployment of a cluster, or the pod of its only JobManager.
func (s *simSession) beyondSaving(cluster *simCluster) bool {
	return s.life().robbed[cluster.id] || slices.ContainsFunc(kubesim.List[*corev1.Pod](&s.server.Store), func(pod *corev1.Pod) bool {
		return !cluster.Config().HighAvailability && pod.DeletionTimestamp != nil && strings.HasPrefix(pod.Name, cluster.Config().Name+"-jm")
	})
}
