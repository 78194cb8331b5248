package controller

import (
	"slices"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// simMove is something that a user or a fault does.
type simMove struct {
	name   string
	weight int
	play   func(*simulation)
}

var simMoves = slices.Concat(updateMoves, userMoves, savepointMoves, faultMoves, disasterMoves)

func weighted(moves []simMove) (repeated []simMove) {
	for _, move := range moves {
		repeated = append(repeated, slices.Repeat([]simMove{move}, move.weight)...)
	}
	return repeated
}

// playScenario deploys an application, makes a few moves, and lets things settle.
func (s *simulation) playScenario() {
	risk := func(highest float64) float64 { return oneOf(s, 0, 0, highest/5, highest) }
	s.faults = simFaults{kubeRisk: risk(0.1), callRisk: risk(0.3), pollRisk: risk(0.03), conflictRisk: risk(0.1), lagRisk: risk(0.2)}
	s.nodes.Sluggish = risk(0.5)

	// Each seed leaves out half of the moves, so that the others meet more often.
	moves := weighted(slices.DeleteFunc(slices.Clone(simMoves), func(simMove) bool { return s.chance(0.5) }))

	first := simManifest{simDesign: plainDesign}
	s.vary(&first.simDesign, 0.2)
	if s.chooseModes(&first.options); s.chance(0.2) {
		s.sql = false
		s.inherit(first)
	} else {
		if s.chance(0.3) {
			s.chooseSavepointPolicy(&first.options)
			s.chooseJobPolicy(&first.options)
		}
		s.apply(first)
	}
	if s.chance(0.8) {
		s.runUntil(time.Minute, s.atRest)
	}
	for range 2 + s.random.IntN(6) + extraMoves {
		if app := s.app(); app != nil && app.Status.Phase == v1beta1.PhaseDualRunning && s.chance(0.4) {
			s.tearDown()
		} else if s.atRest() && s.chance(0.5) {
			s.play(oneOf(s, weighted(updateMoves)...))
		}
		s.maybeCordon()
		s.awaitMoment()
		if s.app() == nil {
			s.recreate()
			s.awaitMoment()
		}
		s.play(oneOf(s, moves...))
		if app := s.app(); (app == nil || app.DeletionTimestamp != nil) && s.chance(0.4) {
			s.recreate()
		}
	}
	s.endFaults()
	s.settle()
}

func (s *simulation) endFaults() {
	s.runUntil(24*time.Hour, func() bool { return !s.disturbedWithin(0) && s.operator != nil })
	s.run(s.between(time.Second, 20*time.Second))
	s.faults = simFaults{pending: s.faults.pending, spells: s.faults.spells}
	s.nodes.Sluggish = 0
	s.runUntil(time.Hour, func() bool { return s.faults.pending == 0 })
	s.log("move", "faults stop")
}

func (s *simulation) play(move simMove) {
	s.reached[move.name] = true
	s.log("move", "%s", move.name)
	move.play(s)
}

// awaitMoment favours the moments that matter: just before or after a write or a call, and just after Flink has done something.
func (s *simulation) awaitMoment() {
	switch s.random.IntN(4) {
	case 0:
		s.run(s.between(100*time.Millisecond, time.Minute))
	case 1:
		jobs := s.submitted
		s.runUntil(20*time.Second, func() bool { return s.submitted > jobs })
		s.run(s.between(time.Millisecond, 5*time.Second))
	default:
		step := s.steps + 1 + s.random.IntN(oneOf(s, 10, 70))
		s.runUntil(20*time.Second, func() bool { return s.steps >= step })
	}
}
