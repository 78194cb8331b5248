package controller

import (
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

const keepsToTheTable = "only the table changes the phase"

// checkTransitions is for a write of status. It holds the state machine to its diagram.
func (s *simulation) checkTransitions(before, after *v1beta1.FlinkApplicationStatus, transitions []model.Transition) {
	for _, transition := range transitions {
		arrow := lifecycle.ArrowOf(transition)
		if s.reached[arrow] = true; arrow == "" {
			s.fail(keepsToTheTable, "the table lacks %+v", transition)
		}
	}
	if after.WrittenByLyft() {
		return
	}
	// With two versions, the transitions are those of both. One that is set aside begins in Running, and each takes its phase along when the other goes.
	twoVersions, phases := before.Established != nil || after.Established != nil, phasesOf(before)
	if before.WrittenByLyft() {
		twoVersions, phases = twoVersions || before.UpdatingVersion != "", []v1beta1.Phase{v1beta1.PhaseNew}
	}
	if twoVersions {
		phases = append(phases, v1beta1.PhaseRunning)
	}
	for _, transition := range transitions {
		if !slices.Contains(phases, transition.From) {
			s.fail(keepsToTheTable, "%+v follows the phases %q", transition, phases)
		}
		if !twoVersions {
			phases = nil
		}
		phases = append(phases, transition.To)
	}
	for _, phase := range phasesOf(after) {
		if !slices.Contains(phases, phase) {
			s.fail(keepsToTheTable, "the phase is %q after %+v", phase, transitions)
		}
	}
}

func phasesOf(status *v1beta1.FlinkApplicationStatus) (phases []v1beta1.Phase) {
	for _, version := range versionsOf(status) {
		phases = append(phases, version.Phase)
	}
	return phases
}

// backFromSubmission needs a pre-flight that cannot tell and then an edit at one exact moment, which no seed has. TestBlueGreen in package strategy has it.
var backFromSubmission = lifecycle.ArrowOf(model.Transition{From: v1beta1.PhaseSubmittingJob, To: v1beta1.PhaseClusterStarting, Trigger: model.ClusterNeeded})
