package lifecycle

import (
	"k8s.io/apimachinery/pkg/labels"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/deletion"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/report"
)

// Acting on a status that this operator did not write could start a second job, or an empty one.

// yieldsToRival reports whether another installation has written the status too recently to be taken for gone.
// Operators with different Leases do not see each other, so status names its writer, and works as a lease on one application.
//
//safety:remove keeping-off-for-another-operator
func (m *machine) yieldsToRival() bool {
	status := m.status
	if status.Operator == "" || status.Operator == m.Policy.Installation || status.LastUpdatedAt == nil || m.Reached(status.LastUpdatedAt.Add(model.RivalSilence)) {
		return false
	}
	if selector, err := labels.Parse(status.OperatorSelector); err == nil && !selector.Matches(labels.Set(m.App.Labels)) {
		return false
	}
	m.decision.Rival = status.Operator
	return true
}

// ownsStatus reports whether the status is this operator's, or has just been adopted. If not, the application is left as it is.
func (m *machine) ownsStatus() bool {
	status := m.status
	blank := status.Phase == v1beta1.PhaseNew && status.RunCount == 0 && len(m.Observed.Clusters) > 0
	switch {
	case m.App.StatusError != "":
		m.leaveAlone(model.Doubt("The status cannot be decoded: %s", flink.Shorten(m.App.StatusError)), false)
	case blank && m.Observed.AnyClaimed():
		m.leaveAlone(model.Doubt("The application has a cluster, but its status does not name it"), true)
	case blank || status.WrittenByLyft():
		outcome := m.adopt()
		if outcome.IsDone() {
			return true
		}
		m.leaveAlone(outcome, true)
	case !IsCoherent(status) || (status.Phase == v1beta1.PhaseDeleting && !m.Deleting()):
		m.leaveAlone(model.Doubt("The status was edited, or written by a newer operator"), false)
	default:
		return true
	}
	return false
}

// leaveAlone says why, in the conditions if the status can be written and otherwise in an event. It lets a deletion through that can do no harm.
func (m *machine) leaveAlone(why model.Outcome, writable bool) {
	switch {
	case m.Deleting() && (m.App.Spec.DeleteMode == v1beta1.DeleteModeNone || !m.Observed.PodsRemain()):
		m.decision.Actions = []model.Action{deletion.Release(m.App)}
	case !writable:
		m.Warn(string(why.Reason), "%s", why.Message)
	case why.Trouble || m.Reached(m.Policy.Started.Add(model.BlipLimit)):
		m.Situation = why.Situation
		if report.New(m.Scope, m.status).SetForeignConditions() {
			m.decision.Status = m.status
		}
	}
}

// adopt is done once a status of Lyft's operator has been turned into an ordinary one.
func (m *machine) adopt() model.Outcome {
	result, outcome := m.adoption.TakeOver(m.App.Status.Phase == v1beta1.PhaseNew || phaseNamed(m.App.Status.Phase) != nil)
	if !outcome.IsDone() {
		return outcome
	}
	if result.Trigger != 0 {
		m.enter(result.Trigger)
	}
	if m.desired.Read(); result.SpecTornDown {
		m.status.TeardownHash = m.Review.Hash
	}
	if result.Objection != "" {
		m.desired.Refuse(v1beta1.ReasonFailedBeforeAdoption, result.Objection)
	}
	m.adoption.Announce()
	return model.Done()
}

// followAdoptedSpec is for as long as it matters how Lyft's operator saw the spec. It reports false while a revision has to be stored first.
func (m *machine) followAdoptedSpec() bool {
	return !m.WasAdopted() || m.adoption.FollowSpec(m.desired.Read)
}

// IsCoherent reports whether a status has the shape that its phase relies on.
func IsCoherent(status *v1beta1.FlinkApplicationStatus) bool {
	for _, run := range status.Runs() {
		if (run.Submission == nil && run != status.Next && !run.Session) || (run.Submission != nil && run.RestorePoint == nil) {
			return false
		}
	}
	if older := status.Established; older != nil && (older.Current == nil || (!older.TearingDown && !IsCoherent(statusOf(older)))) {
		return false
	}
	if status.Phase == v1beta1.PhaseNew {
		return rests(status)
	}
	row := phaseNamed(status.Phase)
	return row != nil && row.holds(status)
}

func rests(s *v1beta1.FlinkApplicationStatus) bool { return s.Next == nil && s.Handover == nil }

func restsWithCurrent(s *v1beta1.FlinkApplicationStatus) bool { return rests(s) && s.Current != nil }

func hasHandover(s *v1beta1.FlinkApplicationStatus) bool { return s.Handover != nil }

func hasNext(s *v1beta1.FlinkApplicationStatus) bool { return s.Handover != nil && s.Next != nil }

func replacesCurrent(s *v1beta1.FlinkApplicationStatus) bool { return hasNext(s) && s.Current != nil }

func hasPredecessor(s *v1beta1.FlinkApplicationStatus) bool {
	return hasNext(s) && (s.Current != nil || s.Established != nil)
}

func hasWayBack(s *v1beta1.FlinkApplicationStatus) bool {
	return replacesCurrent(s) || (s.Handover != nil && s.Current == nil && s.Established != nil)
}
