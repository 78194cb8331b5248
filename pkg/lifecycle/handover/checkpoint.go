package handover

import (
	"fmt"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/preflight"
)

// With spec.stopWith Checkpoint, the old job runs while its state is written, and is cancelled afterwards.
// Whatever stands in the way of that, the update goes on with a savepoint.

// chooseStop goes with the end of pre-flight.
func (s *Steps) chooseStop(findings preflight.Findings) {
	handover := s.Handover()
	handover.ByCheckpoint = s.Spec.StopWith == v1beta1.StopWithCheckpoint && handover.Cause == v1beta1.CauseUpdate && s.Next().Rewind == nil && !s.Spec.SavepointDisabled
	if obstacle := s.whyNoCheckpoint(findings); handover.ByCheckpoint && obstacle != "" {
		s.useSavepoint(obstacle)
	}
}

func (s *Steps) whyNoCheckpoint(findings preflight.Findings) string {
	old := s.Current()
	switch config := s.JobView(old).CheckpointConfig; {
	case config == nil || !config.Periodic || !config.Retained:
		return "it is not known to retain checkpoints"
	case config.Unaligned:
		return "its checkpoints are unaligned, or are not exactly-once"
	case s.KeptBackend() == "":
		return "pre-flight has not shown that the new job keeps the state backend, with the timers in it, and Flink's minor version"
	case s.Spec.AllowNonRestoredState:
		return "a cancel can overtake a sink's last commit, which a new job that drops the sink's state under spec.allowNonRestoredState would not make up for"
	case findings.Program.NeedsSavepoint:
		return "its checkpoints have files of an operator that the new job lacks"
	case s.Spec.MaxCheckpointRestoreAgeSeconds != nil:
		return "spec.maxCheckpointRestoreAgeSeconds could make its last checkpoint too old for a rollback"
	}
	return ""
}

func (s *Steps) useSavepoint(why string) {
	s.Handover().ByCheckpoint = false
	s.Warn("CheckpointNotUsed", "Job %s is stopped with a savepoint, since %s", s.Current().JobID, why)
}

// StopAfterCheckpoint ends the phase once the old job may be cancelled. It is done if a savepoint is needed after all, or the job has ended.
func (s *Steps) StopAfterCheckpoint() model.Outcome {
	old, handover := s.Current(), s.Handover()
	if handover.ByCheckpoint = handover.ByCheckpoint && s.Spec.StopWith == v1beta1.StopWithCheckpoint; !handover.ByCheckpoint || old.Fence != nil {
		return model.Done()
	}
	waiting, forNext := model.WaitPatiently(v1beta1.ReasonTakingSavepoint, "Taking the last checkpoint of job %s, which keeps running meanwhile", old.JobID), " for "+s.Next().JobID
	if s.AwaitsFirstPoll(old) || s.AwaitsFirstPoll(s.Next()) {
		return waiting
	}
	// The search comes first, since the job repeats all that it does between the checkpoint and its end.
	look, looked := s.TryStorage(s.Next().Cluster, "read the checkpoints"+forNext, flink.Look{Directories: []string{old.CheckpointDirectory}})
	// One from an earlier visit to this phase is old by now.
	key := fmt.Sprint("final checkpoint", forNext, " at ", s.PhaseSince().Unix())
	switch last := s.LastCall(old.Cluster, key); {
	case !s.ClusterOf(old).Answers() && !last.InFlight:
		s.useSavepoint(model.NoAnswer)
	case !looked:
		return waiting
	case look.Result.Newest == nil:
		s.useSavepoint("the new cluster cannot read its checkpoints: " + look.CauseOr("it sees none in "+old.CheckpointDirectory))
	case last.Attempts == 0:
		s.Call(old.Cluster, key, flink.FinalCheckpoint{JobID: old.JobID})
		return waiting
	case !last.Succeeded():
		s.useSavepoint("its checkpoint has failed: " + last.CauseOr(model.NoAnswer))
	default:
		s.Fence.Begin(old)
		return model.Advance(model.CheckpointTaken)
	}
	return model.Done()
}
