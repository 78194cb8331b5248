package controller

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

const sharedSlots = 2

// simShared plays the life of a session cluster and of the applications that run their jobs on it.
type simShared struct {
	*simulation
	host   v1beta1.FlinkApplicationSpec
	guests []*simGuest
	// hostChanged says that the user has replaced the cluster, which gives every job a successor.
	hostChanged bool
}

// simGuest is what a user wants of one of those applications.
type simGuest struct {
	name        string
	nonce       int
	defect      simDefect
	parallelism int32
	mainDelay   time.Duration
	// alone gives it a cluster of its own.
	sql, alone, suspended bool
	deleteMode            v1beta1.DeleteMode
	// mayNotRetain says that it was asked to run a job, on a cluster of its own, that deletes its checkpoints.
	mayNotRetain bool
	fallsBack    bool
	// givenUp counts the jobs whose state the user has done without, after a fault had made Flink delete it.
	givenUp int
}

// The first is never touched.
var simGuestNames = []string{"bystander", "orders", "payments"}

// sharedFaults names those of faultMoves that need no job of the first application.
var sharedFaults = []string{
	"operator crash", "operator outage", "operator outage of over an hour", "API server down", "statistics time out", "no room for pods",
	"JobManager SIGTERM", "JobManager SIGKILL", "JobManager pod deleted", "JobManager on a silent node", "JobManager frozen",
	"TaskManager SIGKILL", "TaskManager pod deleted", "TaskManager on a silent node", "Deployment removed", "Service removed",
	"JobManager unreachable", "tasks fail", "snapshots fail", "snapshots are slow",
}

func (s *simulation) playShared() {
	shared := s.startShared()
	risk := func(highest float64) float64 { return oneOf(s, 0, 0, highest/5, highest) }
	s.faults = simFaults{kubeRisk: risk(0.1), callRisk: risk(0.3), pollRisk: risk(0.03), conflictRisk: risk(0.1), lagRisk: risk(0.2)}
	if s.chance(0.3) {
		shared.host.HighAvailability = &v1beta1.HighAvailability{StorageDir: "s3://bucket/ha"}
	}
	shared.applyAll()
	s.runUntil(time.Minute, shared.allRun)
	moves := shared.userMoves()
	if s.chance(0.7) {
		moves = append(moves, shared.faultMoves()...)
	}
	moves = weighted(slices.DeleteFunc(moves, func(move simMove) bool { return move.name != "guest updated" && s.chance(0.4) }))
	for range 3 + s.random.IntN(8) + extraMoves {
		s.play(oneOf(s, moves...))
		s.awaitMoment()
	}
	s.endFaults()
	shared.settle()
}

func (s *simulation) startShared() *simShared {
	shared := &simShared{simulation: s, host: v1beta1.FlinkApplicationSpec{Image: "flink", FlinkConfig: sharedStorage()}}
	shared.host.TaskManagerConfig.Replicas, shared.host.TaskManagerConfig.TaskSlots = new(int32(2)), new(int32(sharedSlots))
	for _, name := range simGuestNames {
		shared.guests = append(shared.guests, &simGuest{name: name, parallelism: 1, sql: s.chance(0.3)})
	}
	s.judge, s.lives, s.otherApps = shared, []*simLife{s.newLife()}, simGuestNames
	return shared
}

func sharedStorage() v1beta1.FlinkConfig {
	return v1beta1.FlinkConfig{checkpointsKey: json.RawMessage(`"s3://bucket/checkpoints"`), savepointsKey: json.RawMessage(`"s3://bucket/savepoints"`)}
}

func (s *simShared) userMoves() []simMove {
	guest := func(change func(*simGuest)) func(*simulation) {
		return func(*simulation) {
			guest := oneOf(s.simulation, s.guests[1:]...)
			change(guest)
			s.applyGuest(guest)
		}
	}
	update := func(change func(*simGuest)) func(*simulation) {
		return guest(func(guest *simGuest) {
			guest.nonce, guest.defect, guest.mainDelay = guest.nonce+1, "", 0
			change(guest)
		})
	}
	host := func(change func()) func(*simulation) {
		return func(*simulation) {
			change()
			s.applySpec(simKey.Name, s.host)
		}
	}
	return []simMove{
		{"guest updated", 12, update(func(guest *simGuest) { guest.parallelism = oneOf[int32](s.simulation, 1, 1, 2, 3) })},
		{"guest given a slow main()", 4, update(func(guest *simGuest) {
			guest.mainDelay = oneOf(s.simulation, 2*time.Second, 20*time.Second, 3*time.Minute)
		})},
		{"guest broken", 5, update(func(guest *simGuest) {
			guest.defect = oneOf(s.simulation, crashInMain, crashInTask, crashAfterExecute, ownRetention, exitInMain)
			if guest.defect == exitInMain {
				// This stands for any main() that ends the JobManager, as by filling its heap.
				s.disturb(jobManagerLost)
			}
		})},
		{"guest moved in or out", 3, update(func(guest *simGuest) { guest.alone = !guest.alone })},
		{"guest suspended or resumed", 3, guest(func(guest *simGuest) { guest.suspended = !guest.suspended })},
		{"guest replaced", 5, func(*simulation) { s.replaceGuest(oneOf(s.simulation, s.guests[1:]...)) }},
		{"host updated", 6, host(func() { s.host.Image, s.host.RestartNonce, s.hostChanged = "flink", s.host.RestartNonce+"+", true })},
		{"host given a missing image", 1, host(func() { s.host.Image = kubesim.MissingImage })},
		{"host resized", 2, host(func() { s.host.TaskManagerConfig.Replicas = new(oneOf[int32](s.simulation, 1, 2, 3)) })},
		{"host suspended or resumed", 1, host(func() { s.host.Suspend = !s.host.Suspend })},
	}
}

func (s *simShared) faultMoves() []simMove {
	return append(slices.DeleteFunc(slices.Clone(faultMoves), func(move simMove) bool { return !slices.Contains(sharedFaults, move.name) }),
		simMove{"shared TaskManager cut off", 5, hit(false, func(_ *simulation, node *kubesim.Node) {
			process := processOn(node)
			process.cut(true)
			s.disturbFor(nodeSilent, 15*time.Minute, func() { process.cut(false) })
			if s.chance(0.5) {
				s.replaceGuest(oneOf(s.simulation, s.guests[1:]...))
			}
		})},
		simMove{"host replaced", 1, func(*simulation) {
			s.disturb(deploymentRemoved)
			doomed := s.host
			doomed.DeleteMode = v1beta1.DeleteModeNone
			s.replace(simKey.Name, doomed, s.host)
		}})
}

func (s *simShared) named(name string) *v1beta1.FlinkApplication {
	return kubesim.Get[*v1beta1.FlinkApplication](&s.server.Store, name)
}

func (s *simShared) applyAll() {
	s.applySpec(simKey.Name, s.host)
	for _, guest := range s.guests {
		s.applyGuest(guest)
	}
}

func (s *simShared) applyGuest(guest *simGuest) {
	guest.noteRetention()
	s.log("user", "wants %+v", *guest)
	s.applySpec(guest.name, guest.spec())
}

func (s *simShared) applySpec(name string, spec v1beta1.FlinkApplicationSpec) {
	s.lastApplied = s.clock.Now()
	if app := s.named(name); app != nil {
		s.must(s.server.SetSpec(app, spec))
		return
	}
	s.must(s.server.Create(&v1beta1.FlinkApplication{ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: simKey.Namespace}, Spec: *spec.DeepCopy()}))
}

func (g *simGuest) noteRetention() {
	g.mayNotRetain = g.mayNotRetain || (g.alone && g.defect == ownRetention)
}

// spec tags the job with the application's name, by which the checks know whose it is.
func (g *simGuest) spec() v1beta1.FlinkApplicationSpec {
	spec := v1beta1.FlinkApplicationSpec{
		SessionCluster: simKey.Name, JarURI: flinktest.JarURI, Parallelism: g.parallelism, Suspend: g.suspended, DeleteMode: g.deleteMode, FlinkConfig: v1beta1.FlinkConfig{},
		ProgramArgs: fmt.Sprintf("--tag %s --nonce %d --main-delay %d %s", g.name, g.nonce, g.mainDelay.Milliseconds(), g.defect),
	}
	spec.FallbackWithoutState = g.fallsBack
	if g.alone {
		spec.SessionCluster, spec.Image, spec.FlinkConfig = "", "flink", sharedStorage()
	}
	if g.sql {
		spec.SQL, spec.JarURI, spec.ProgramArgs = &v1beta1.SQL{Script: flinktest.Script(spec.ProgramArgs)}, "", ""
	}
	spec.FlinkConfig[intervalKey] = json.RawMessage(`"10s"`)
	return spec
}

// replaceGuest may give the namesake a cluster of its own, so that nothing in its spec leads to the old job.
func (s *simShared) replaceGuest(guest *simGuest) {
	if guest.mayNotRetain {
		// The namesake of a job that took its checkpoints with it has to ask where to start, which the other simulation covers.
		return
	}
	doomed := *guest
	doomed.deleteMode = oneOf(s.simulation, "", v1beta1.DeleteModeForceCancel, v1beta1.DeleteModeNone, v1beta1.DeleteModeNone)
	guest.alone = guest.alone != s.chance(0.2)
	guest.noteRetention()
	s.log("user", "replaces %+v", doomed)
	s.replace(guest.name, doomed.spec(), guest.spec())
}

func (s *simShared) replace(name string, last, next v1beta1.FlinkApplicationSpec) {
	s.applySpec(name, last)
	s.must(s.server.Delete(s.named(name), s.chance(0.5)))
	if !s.runUntil(3*time.Hour, func() bool { return s.named(name) == nil }) {
		s.fail(neverStuck, "the deletion of %s does not end", name)
		return
	}
	s.applySpec(name, next)
}

func (s *simShared) isReady(name string) bool {
	app := s.named(name)
	return app.Status.ObservedGeneration == app.Generation && meta.IsStatusConditionTrue(app.Status.Conditions, v1beta1.ConditionReady)
}

func (s *simShared) allRun() bool {
	return s.isReady(simKey.Name) && !slices.ContainsFunc(s.guests, func(guest *simGuest) bool { return !s.isReady(guest.name) })
}

// settle gives every application a spec that works, and then deletes all at once.
func (s *simShared) settle() {
	s.host.Image, s.host.Suspend, s.host.TaskManagerConfig.Replicas = "flink", false, new(int32(4))
	if len(s.faults.spells) > 0 || s.reached["host given a missing image"] {
		// This gives an update or a move that has failed another try.
		s.host.RestartNonce, s.hostChanged = "last", true
	}
	for _, guest := range s.guests[1:] {
		*guest = simGuest{name: guest.name, nonce: -1, parallelism: 2, sql: guest.sql, mayNotRetain: guest.mayNotRetain}
	}
	s.applySpec(simKey.Name, s.host)
	if !s.runUntil(settleLimit, func() bool { return s.isReady(simKey.Name) }) && s.endFrozenLeader() {
		s.runUntil(settleLimit, func() bool { return s.isReady(simKey.Name) })
	}
	s.applyAll()
	tidy := func() bool {
		return s.allRun() && len(s.app().Status.Seats) == len(s.guests) && len(s.nodes.All()) == 5 && len(s.flink.Writers()) == len(s.guests)
	}
	for !s.runUntil(settleLimit, tidy) {
		if s.failure == "" && slices.ContainsFunc(s.guests, s.answerStall) {
			continue
		}
		s.fail(neverStuck, "%s", s.describeAll())
		return
	}
	s.reached["shared cluster"] = true
	if jobs := s.jobsOf(s.guests[0].name); len(jobs) > 1 && len(s.faults.spells) == 0 && !s.hostChanged && !s.metAccidents() {
		s.fail(sparesNeighbours, "the bystander has had %d jobs", len(jobs))
	}
	s.checkDeletion()
}

// endFrozenLeader does as status advises for a cluster with high availability, whose jobs the operator cannot know.
func (s *simShared) endFrozenLeader() (ended bool) {
	advised := strings.Contains(meta.FindStatusCondition(s.app().Status.Conditions, v1beta1.ConditionReady).Message, "delete its pod")
	for _, node := range slices.Clone(s.nodes.All()) {
		if process := processOn(node); advised && process != nil && process.frozen && process.cluster.Config().HighAvailability {
			deletePod(s.simulation, node)
			ended = true
		}
	}
	return ended
}

// answerStall does as status advises, if a fault has hit a job that retains no checkpoints, or an outage has hidden the refusal of one that could not be checked.
// Only state that is gone, and not by a cancel, may then be passed over.
func (s *simShared) answerStall(guest *simGuest) bool {
	status := &s.named(guest.name).Status
	run := cmp.Or(status.Abandoned, status.Current)
	if guest.fallsBack || run == nil || status.Reason != string(v1beta1.ReasonNoRestorePoint) {
		return false
	}
	cluster := s.cluster(workload.ClusterName(guest.name, run.Cluster))
	// A JobManager that cannot be reached cannot be halted.
	struck := cluster != nil && (s.harmed(cluster) || (run.Fence != nil && s.felt(unreachable|serviceRemoved, run.Fence.Since.Time) > 0))
	notRetained := guest.mayNotRetain && struck && run.ExpectedCheckpointing() == v1beta1.CheckpointingNotRetained
	refusedUnseen := cluster != nil && run.Unwatched && run.CheckpointingUnknown() && s.mayBeForgotten(run)
	if !notRetained && !refusedUnseen {
		return false
	}
	for i, job := range s.jobsOf(guest.name) {
		if job.ID == run.JobID && job.Committed() != nil && !s.exists(job.Committed()) && !job.RetainsCheckpoints() && job.State() != flink.Canceled {
			guest.givenUp = i + 1
		}
	}
	guest.fallsBack, guest.nonce = true, guest.nonce-1
	s.applyGuest(guest)
	return true
}

func (s *simShared) metAccidents() bool {
	return slices.ContainsFunc(simAccidents, func(accident simAccident) bool { return s.reached[string(accident)] })
}

func (s *simShared) describeAll() (text string) {
	for _, app := range kubesim.List[*v1beta1.FlinkApplication](&s.server.Store) {
		text += fmt.Sprintf("%s is %s (%s) with %d seats; ", app.Name, app.Status.Phase, app.Status.Reason, len(app.Status.Seats))
	}
	return text + fmt.Sprintf("%d pods, %d jobs write", len(s.nodes.All()), len(s.flink.Writers()))
}

// checkDeletion expects each job to end with a savepoint that its record names, although its cluster is deleted first.
func (s *simShared) checkDeletion() {
	jobs := s.flink.Writers()
	for _, name := range append([]string{simKey.Name}, simGuestNames...) {
		s.must(s.server.Delete(s.named(name), s.chance(0.5)))
		s.run(s.between(time.Millisecond, 20*time.Second))
	}
	if !s.runUntil(2*simSettings.DeleteTimeout, func() bool { return len(s.server.All()) == len(kubesim.List[*corev1.ConfigMap](&s.server.Store)) }) {
		s.fail(neverStuck, "the deletion has left: %s", s.describeAll())
	}
	for _, job := range jobs {
		saved := func(record *corev1.ConfigMap) bool { return workload.RecordIn(record).Path == pathOf(job.Committed()) }
		if !job.Committed().Savepoint || !slices.ContainsFunc(kubesim.List[*corev1.ConfigMap](&s.server.Store), saved) {
			s.fail(noLoss, "no record names a savepoint of job %s, which has left %s", short(job.ID), pathOf(job.Committed()))
		}
	}
}

func TestAGuestThatIsStoppedAfterAFailoverWaitsForItsTaskManagerBehindACut(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	shared := s.startShared()
	shared.host.TaskManagerConfig.Replicas = new(int32(4))
	shared.applyAll()
	require.True(t, s.runUntil(time.Minute, shared.allRun))
	s.disturb(nodeSilent)
	cutOff := processOn(s.nodes.All()[slices.IndexFunc(s.nodes.All(), func(node *kubesim.Node) bool { return processOn(node).taskManager != nil })])
	cutOff.cut(true)
	s.faults.ailments = []*simAilment{{apply: func(f *flinktest.Faults) { f.FailTask = true }}}
	s.applyAilments()
	s.run(time.Second)
	s.faults.ailments = nil
	s.applyAilments()
	for _, guest := range shared.guests {
		guest.nonce, guest.alone = 1, true
		shared.applyGuest(guest)
	}
	s.run(10 * time.Minute)
	assert.Empty(t, s.failure)
	assert.Equal(t, 2*len(shared.guests), s.submitted)
}
