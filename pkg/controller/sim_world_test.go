package controller

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/config"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/simclock"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/metrics"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

var (
	simKey      = cache.NewObjectName("default", "ledger")
	simStart    = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	simSettings = config.Defaults().Operator
)

// simulation is one run of the real reconciler against models of Kubernetes, Flink and a user. All of it follows from a seed.
type simulation struct {
	// changelog gives every job of this operator's that backend.
	changelog bool
	// These set the spec's fields of those names, and the backend with which a job then borrows files.
	standby, stopWithCheckpoint, forSt bool
	// drains is nil unless the application has spec.drain.
	drains *simDrains
	// sql makes every job that works a SQL job.
	sql bool
	// settings and taskSlots are those of every spec.
	settings  v1beta1.FlinkConfig
	taskSlots int32

	// otherApps names the applications beside the one of simKey.
	otherApps []string

	judge  simJudge
	random *rand.Rand
	clock  *simclock.Clock
	server *kubesim.Server
	nodes  *kubesim.Nodes
	flink  *flinktest.World

	// operator is nil during an outage.
	operator *simOperator
	// rival is nil unless a second operator is installed.
	rival *simOperator
	// lastWrite is that of any status.
	lastWrite simWrite
	// lastApplied is when the user last applied a manifest.
	lastApplied time.Time
	// backup is nil until one has been taken.
	backup *simBackup
	// announced holds the jobs that the last pointer names as about to start.
	announced []workload.Successor
	// disasters counts the Kubernetes clusters that were lost.
	disasters int
	// homeLife is the last application of which storage has named a job that runs in this Kubernetes cluster, or nil.
	homeLife *simLife
	// steps rises before and after each of the operator's writes and calls.
	steps int
	// submitted counts the jobs that have started.
	submitted int

	clusters []*simCluster
	// lives holds an entry for each application that has borne the name.
	lives   []*simLife
	designs []simDesign
	faults  simFaults
	// longOutageEnd is the end of the last outage of the operator in which a JobManager could forget a job.
	longOutageEnd time.Time
	// deniedSearches holds the directories that storage has refused to show the operator.
	deniedSearches []string
	// lastAccident is when a request was last lost or late.
	lastAccident time.Time

	// metrics is nil unless it is wanted.
	metrics *metrics.Metrics
	// reached names what the run has come across.
	reached map[string]bool
	// trace is nil unless it is wanted.
	trace   *strings.Builder
	failure string
}

// simJudge checks what happens against the rules. The simulation itself does so for an application with a job.
type simJudge interface {
	onChange(kubesim.Change)
	onFlinkEvent(flinktest.Event)
	checkRemoval(deployment kube.Object)
}

func newSimulation(seed int, traced bool) *simulation {
	s := &simulation{random: rand.New(rand.NewPCG(uint64(seed), 0)), clock: simclock.New(simStart), reached: map[string]bool{}, changelog: seed%7 == 3, taskSlots: 1}
	s.standby, s.stopWithCheckpoint, s.forSt = seed%5 == 2, seed%6 == 5, seed%12 == 5
	if traced {
		s.trace = &strings.Builder{}
	}
	s.server = kubesim.NewServer(s.clock, s.random)
	s.nodes = kubesim.NewNodes(s.server, s.startProcess)
	s.judge = s
	s.server.Watch(func(change kubesim.Change) {
		s.logWholeStatus(change)
		s.judge.onChange(change)
	})
	s.flink = flinktest.NewWorld(s.clock.Now)
	s.flink.OnEvent = func(event flinktest.Event) { s.judge.onFlinkEvent(event) }
	s.startOperator()
	return s
}

func (s *simulation) recorded(before, after *v1beta1.FlinkApplicationStatus, transitions []model.Transition) {
	s.checkTransitions(before, after, transitions)
	if s.metrics != nil {
		s.metrics.Recorded(before, after)
	}
}

func (s *simulation) close() {
	s.trace = nil
	s.stopOperator()
	s.stopRival()
	s.clock.Close()
}

// runUntil reports whether done came true within the limit. After a failure nothing runs.
func (s *simulation) runUntil(limit time.Duration, done func() bool) bool {
	for deadline := s.clock.Now().Add(limit); s.failure == ""; {
		if done() {
			return true
		}
		if !s.clock.Now().Before(deadline) {
			break
		}
		due, _ := s.flink.Next()
		s.clock.Step(earliest(deadline, due))
		s.flink.Advance()
	}
	return false
}

func (s *simulation) run(duration time.Duration) { s.runUntil(duration, func() bool { return false }) }

// fail does not panic, since the operator would recover.
func (s *simulation) fail(rule, format string, args ...any) {
	if s.failure == "" {
		failure := rule + ": " + fmt.Sprintf(format, args...)
		s.log("FAILURE", "%s", failure)
		s.failure = failure
	}
}

func (s *simulation) log(who, format string, args ...any) {
	if s.trace != nil && s.failure == "" {
		fmt.Fprintf(s.trace, "%s  %-8s  %s\n", s.clock.Now().Format("15:04:05.000"), who, fmt.Sprintf(format, args...))
	}
}

// app returns the stored application, or nil.
func (s *simulation) app() *v1beta1.FlinkApplication {
	return kubesim.Get[*v1beta1.FlinkApplication](&s.server.Store, simKey.Name)
}

func (s *simulation) life() *simLife { return s.lives[len(s.lives)-1] }

func (s *simulation) lifeOf(uid types.UID) *simLife {
	for _, life := range s.lives {
		if life.uid == uid {
			return life
		}
	}
	return nil
}

func (s *simulation) chance(probability float64) bool {
	return probability > 0 && s.random.Float64() < probability
}

// between makes each order of magnitude as likely as any other.
func (s *simulation) between(low, high time.Duration) time.Duration {
	return time.Duration(float64(low) * math.Pow(float64(high)/float64(low), s.random.Float64()))
}

func oneOf[T any](s *simulation, choices ...T) (choice T) {
	if len(choices) == 0 {
		return choice
	}
	return choices[s.random.IntN(len(choices))]
}
