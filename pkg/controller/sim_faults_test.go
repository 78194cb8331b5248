package controller

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const longestLag = 20 * time.Second

// simFaults are the faults in force.
type simFaults struct {
	// These are the chances of an accident for each request, and of another writer getting in before it.
	kubeRisk, callRisk, pollRisk, conflictRisk float64
	// lagRisk is the chance that a change reaches a cache seconds late.
	lagRisk float64
	// These count the faults of their kind.
	serverDown, statisticsDown int
	ailments                   []*simAilment
	// hangingHome is where the write of a pointer never ends.
	hangingHome string
	// placementRefused fails each question for where a job's subtasks are.
	placementRefused bool

	// pending counts the faults that have yet to end.
	pending int
	// spells holds the faults so far that can make a good job or deploy fail, oldest first.
	spells []simSpell
}

// simAilment is a fault of one Flink cluster or, with none named, of all.
type simAilment struct {
	cluster *simCluster
	apply   func(*flinktest.Faults)
}

func (s *simulation) lagOf(string) time.Duration {
	if s.chance(s.faults.lagRisk) {
		s.reached["stale cache"] = true
		return s.between(100*time.Millisecond, longestLag)
	}
	return time.Duration(s.random.IntN(10)) * time.Millisecond
}

// later is for the end of a fault.
func (s *simulation) later(delay time.Duration, end func()) {
	s.faults.pending++
	s.clock.After(delay, func() {
		s.faults.pending--
		end()
	})
}

func (s *simulation) disturb(harm simHarm) {
	s.faults.spells = append(s.faults.spells, simSpell{harm, s.clock.Now(), s.clock.Now()})
}

func (s *simulation) disturbFor(harm simHarm, longest time.Duration, end func()) {
	duration := s.between(time.Second, longest)
	s.log("fault", "lasts %s", duration.Round(time.Millisecond))
	s.faults.spells = append(s.faults.spells, simSpell{harm, s.clock.Now(), s.clock.Now().Add(duration)})
	s.later(duration, func() {
		s.log("fault", "of %s ago is over", duration.Round(time.Millisecond))
		end()
	})
}

func (s *simulation) disturbedWithin(period time.Duration) bool {
	return slices.ContainsFunc(s.faults.spells, func(spell simSpell) bool { return s.clock.Now().Sub(spell.until) < period })
}

func (s *simulation) crash(outage time.Duration) {
	if s.operator != nil {
		s.log("operator", "is killed, for %s", outage.Round(time.Millisecond))
		if s.stopOperator(); outage > time.Hour {
			s.longOutageEnd = s.clock.Now().Add(outage)
		}
		s.later(outage, s.startOperator)
	}
}

func (s *simulation) applyAilments() {
	for _, cluster := range s.clusters {
		var faults flinktest.Faults
		for _, ailment := range s.faults.ailments {
			if ailment.cluster == nil || ailment.cluster == cluster {
				ailment.apply(&faults)
			}
		}
		cluster.SetFaults(faults)
	}
}

// ailment makes a move of what choose returns.
func ailment(harm simHarm, choose func(*simulation) func(*flinktest.Faults)) func(*simulation) {
	return func(s *simulation) {
		ailment := &simAilment{apply: choose(s)}
		var faults flinktest.Faults
		ailment.apply(&faults)
		victim := "every cluster"
		if node := s.victim(true); node != nil && s.chance(0.6) {
			ailment.cluster = processOn(node).cluster
			victim = ailment.cluster.id
		}
		s.log("fault", "%s has %+v", victim, faults)
		s.faults.ailments = append(s.faults.ailments, ailment)
		s.applyAilments()
		s.disturbFor(harm, 8*time.Minute, func() {
			s.faults.ailments = slices.DeleteFunc(s.faults.ailments, func(other *simAilment) bool { return other == ailment })
			s.applyAilments()
		})
	}
}

func halfStop(mishap flinktest.Mishap) func(*simulation) {
	return func(s *simulation) {
		ailment(stopHalfDone, func(*simulation) func(*flinktest.Faults) {
			return func(f *flinktest.Faults) { f.AfterSavepoint = mishap }
		})(s)
		if s.chance(0.5) {
			s.update(func(*simManifest) {})
		}
	}
}

// victim returns a node on which a JobManager or a TaskManager runs, or nil.
func (s *simulation) victim(jobManager bool) *kubesim.Node {
	return oneOf(s, slices.DeleteFunc(slices.Clone(s.nodes.All()), func(node *kubesim.Node) bool {
		return node.Process == nil || node.Silent() || (processOn(node).jobManager != nil) != jobManager
	})...)
}

func hit(jobManager bool, harm func(*simulation, *kubesim.Node)) func(*simulation) {
	return func(s *simulation) {
		if node := s.victim(jobManager); node != nil {
			s.log("fault", "hits %s", node.Pod.Name)
			if jobManager {
				processOn(node).cluster.hurt = true
				s.disturb(jobManagerLost)
			} else {
				s.disturb(taskManagerLost)
			}
			harm(s, node)
		}
	}
}

func sigterm(_ *simulation, node *kubesim.Node)   { node.Signal(kubesim.Process.Terminate) }
func sigkill(_ *simulation, node *kubesim.Node)   { node.Signal(kubesim.Process.Kill) }
func evict(_ *simulation, node *kubesim.Node)     { node.Evict() }
func deletePod(s *simulation, node *kubesim.Node) { s.must(s.server.Delete(node.Pod, false)) }

func silence(s *simulation, node *kubesim.Node) {
	process := processOn(node)
	node.Silence()
	switch oneOf(s, "kubelet", "network", "power") {
	case "network":
		s.log("fault", "cuts it off")
		process.cut(true)
	case "power":
		node.Signal(kubesim.Process.Kill)
	}
	s.disturbFor(nodeSilent, 15*time.Minute, func() {
		process.cut(false)
		oneOf(s, node.Return, node.Remove)()
	})
}

func (p *simProcess) cut(off bool) {
	switch was := p.cutOff; {
	case p.taskManager == nil || was == off:
	case off:
		p.taskManager.CutOff()
	default:
		p.taskManager.Reconnect()
	}
	p.cutOff = off
}

// cutLink leaves the kubelet at work. It often comes just before something ends the job.
func cutLink(s *simulation, node *kubesim.Node) {
	process := processOn(node)
	process.cut(true)
	s.disturbFor(nodeSilent, 15*time.Minute, func() { process.cut(false) })
	if s.chance(0.5) {
		s.update(func(manifest *simManifest) { manifest.options.SavepointDisabled = s.chance(0.5) })
	}
}

// freeze never ends. To the rest of its cluster the process is as good as dead.
func freeze(s *simulation, node *kubesim.Node) {
	process := processOn(node)
	process.frozen = true
	process.jobManager.Kill()
	node.FailProbes()
	s.faults.spells = append(s.faults.spells, simSpell{unreachable, s.clock.Now(), s.clock.Now().Add(simSettings.MaxErrDuration)})
}

// replaceJar never ends either.
func (s *simulation) replaceJar() {
	s.flink.JarSHA256 = fmt.Sprintf("%064x", s.random.Uint64())
}

func removeOne[T kubesim.Object](s *simulation) {
	all := kubesim.List[T](&s.server.Store)
	if len(all) == 0 {
		return
	}
	object, foreground := oneOf(s, all...), s.chance(0.3)
	s.log("fault", "deletes %s (foreground: %t)", object.GetName(), foreground)
	if kubesim.Kind(object) == "Deployment" {
		template := any(object).(*appsv1.Deployment).Spec.Template
		s.ownerOfPod(&corev1.Pod{ObjectMeta: template.ObjectMeta}).robbed[template.Annotations[workload.LabelCluster]] = true
		s.disturb(deploymentRemoved)
	} else {
		s.disturb(serviceRemoved)
	}
	s.must(s.server.Delete(object, foreground))
}

// byHand does something to the job that runs, behind the operator's back.
func byHand(harm simHarm, meddle func(*simulation, simJobManager, *flinktest.Job)) func(*simulation) {
	return func(s *simulation) {
		if job := oneOf(s, s.flink.Writers()...); job != nil {
			if jobManager := s.resolve(job.Cluster.Config().Name); jobManager != nil {
				s.disturb(harm)
				meddle(s, jobManager, job)
			}
		}
	}
}

// takeTurns has other applications use one kind of turn up. A new operator knows nothing of them.
func (s *simulation) takeTurns() {
	if s.operator == nil {
		return
	}
	turns, turn, id := s.operator.reconciler.permits, s.random.IntN(int(model.Permits)), s.random.Uint32()
	settle := func(need model.Need) {
		var all needs
		all[turn] = need
		for i := range turns.limits()[turn] {
			turns.settle(cache.NewObjectName("others", fmt.Sprint(id, "-", i)), all)
		}
	}
	settle(model.InUse)
	// This is no harm, and excuses no failure.
	s.later(s.between(time.Second, 15*time.Minute), func() { settle(model.Unneeded) })
	if s.chance(0.7) {
		s.update(func(*simManifest) {})
	}
}

type faultsOf = func(*flinktest.Faults)

var faultMoves = []simMove{
	{"operator crash", 12, func(s *simulation) { s.crash(s.between(100*time.Millisecond, 30*time.Second)) }},
	{"operator outage", 4, func(s *simulation) { s.crash(s.between(30*time.Second, 15*time.Minute)) }},
	{"operator outage of over an hour", 2, func(s *simulation) { s.crash(s.between(61*time.Minute, 70*time.Minute)) }},
	{"second operator", 3, (*simulation).startRival},
	{"jar replaced", 1, (*simulation).replaceJar},
	{"API server down", 2, func(s *simulation) {
		s.faults.serverDown++
		s.disturbFor(serverDown, 6*time.Minute, func() { s.faults.serverDown-- })
	}},
	{"statistics time out", 2, func(s *simulation) {
		s.faults.statisticsDown++
		s.disturbFor(statisticsDown, 2*time.Minute, func() { s.faults.statisticsDown-- })
	}},
	{"the fleet has every turn", 3, (*simulation).takeTurns},
	{"no room for pods", 1, func(s *simulation) {
		s.nodes.Full++
		s.disturbFor(noRoom, 8*time.Minute, func() { s.nodes.Full-- })
	}},

	{"JobManager SIGTERM", 2, hit(true, sigterm)},
	{"JobManager SIGKILL", 4, hit(true, sigkill)},
	{"JobManager pod deleted", 2, hit(true, deletePod)},
	{"JobManager evicted", 2, hit(true, evict)},
	{"JobManager on a silent node", 2, hit(true, silence)},
	{"JobManager frozen", 2, hit(true, freeze)},
	{"TaskManager cut off", 3, hit(false, cutLink)},
	{"TaskManager SIGTERM", 1, hit(false, sigterm)},
	{"TaskManager SIGKILL", 1, hit(false, sigkill)},
	{"TaskManager pod deleted", 1, hit(false, deletePod)},
	{"TaskManager evicted", 1, hit(false, evict)},
	{"TaskManager on a silent node", 2, hit(false, silence)},
	{"Deployment removed", 3, removeOne[*appsv1.Deployment]},
	{"Service removed", 2, removeOne[*corev1.Service]},

	{"JobManager unreachable", 2, ailment(unreachable, func(*simulation) faultsOf { return func(f *flinktest.Faults) { f.Unreachable = true } })},
	{"tasks fail", 2, ailment(tasksFail, func(*simulation) faultsOf { return func(f *flinktest.Faults) { f.FailTask = true } })},
	{"snapshots fail", 2, ailment(snapshotsFail, func(*simulation) faultsOf { return func(f *flinktest.Faults) { f.FailSnapshot = true } })},
	{"snapshots are slow", 3, ailment(snapshotsSlow, func(s *simulation) faultsOf {
		delay := s.between(time.Second, 12*time.Minute)
		return func(f *flinktest.Faults) { f.SnapshotDelay = delay }
	})},
	{"storage denied", 4, ailment(storageDenied, func(s *simulation) faultsOf {
		storage := s.life().manifest().Storage
		directory := oneOf(s, "", storage+"/savepoints", storage+"/checkpoints")
		return func(f *flinktest.Faults) { f.Denied = append(f.Denied, directory) }
	})},
	{"stop fails the job", 1, halfStop(flinktest.JobFails)},
	{"stop restarts the job", 1, halfStop(flinktest.JobRestarts)},
	{"stop is not confirmed", 1, halfStop(flinktest.JobFinishes)},
	{"stop kills the JobManager", 2, halfStop(flinktest.JobManagerDies)},

	{"job cancelled by hand", 1, byHand(cancelledByHand, func(s *simulation, jobManager simJobManager, job *flinktest.Job) {
		s.truthOf(job).cancelledByHand = jobManager.Cancel(context.Background(), job.ID) == nil
	})},
	{"checkpoints erased", 1, byHand(checkpointsErased, func(s *simulation, _ simJobManager, job *flinktest.Job) {
		s.truthOf(job).erased = true
		job.Cluster.Erase(job.CheckpointDirectory())
	})},
}
