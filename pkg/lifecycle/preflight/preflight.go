// Package preflight checks a new job while the old one still runs. It keeps promise 3: a healthy job is stopped only for a successor that has passed.
package preflight

import (
	"cmp"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

// Steps changes no part of status but the runs.
type Steps struct{ *model.Scope }

// Findings are what the checks of an update have found, short of a reason to give it up.
type Findings struct {
	// Complete says that all checks have ended.
	Complete bool
	// SavepointFutile says why no savepoint of the old job would reach the new cluster, or nothing.
	SavepointFutile string
	// Program is what the check of the new job has found.
	Program flink.Verdict
}

// CheckUpdate starts the checks of the program and of storage. It is done unless one has failed, so they may still be under way.
// They need no slots, so they run while the TaskManagers start.
func (s Steps) CheckUpdate() (Findings, model.Outcome) {
	program, programChecked := s.checkProgram()
	storage, storageChecked := s.checkStorage()
	findings := Findings{Complete: programChecked && storageChecked, SavepointFutile: storage.futile, Program: program}
	switch {
	case program.Broken != "":
		return findings, model.FailProgram("The new job", program.Broken)
	case program.Misfit != "":
		return findings, model.Fail(v1beta1.ReasonStateIncompatible, "The new job cannot restore the state: %s", program.Misfit)
	case storage.unreadable != "":
		return findings, model.Fail(v1beta1.ReasonStateUnreadable, "%s", storage.unreadable)
	}
	return findings, s.RetainsIfShared()
}

// RetainsIfShared gives up a job on a shared cluster whose checkpoint a cancel would delete. Only the end of its JobManager could save that.
func (s Steps) RetainsIfShared() model.Outcome {
	if next := s.Next(); next.Host != nil && next.Plan != nil && next.Plan.Checkpointing == v1beta1.CheckpointingNotRetained {
		return model.Fail(v1beta1.ReasonSettingRefused, "The job's code keeps Flink from retaining its checkpoints, which a job on a shared cluster has to. Remove that from the code")
	}
	return model.Done()
}

// Checking is the wait for those checks.
func (s Steps) Checking() model.Outcome {
	return model.Wait(v1beta1.ReasonRunningPreflight,
		"Checking on cluster %s that the new job can start and restore the state. The old job keeps running meanwhile. Set spec.preflight to run fewer checks", s.PreflightCluster())
}

// NoteFindings goes with the end of the phase.
func (s Steps) NoteFindings(findings Findings) {
	if findings.Program.Effect != "" {
		s.Note("ScriptChecked", "%s", findings.Program.Effect)
	}
	if findings.Program.Inconclusive != "" && len(s.stateToFit()) > 0 {
		s.Note("PreflightInconclusive", "The update goes on although the state could not be compared with the new job: %s", findings.Program.Inconclusive)
	} else if doubt := s.WarmUpDoubt(); doubt != "" {
		s.Note("PreflightInconclusive", "The update goes on although %s", doubt)
	}
}

// CheckFirstDeploy tries the savepoint directory while the cluster is prepared. It only warns: with no job to protect, the submission itself is the check.
func (s Steps) CheckFirstDeploy(prepare model.Step) model.Outcome {
	next := s.Next()
	cluster := s.ClusterOf(next)
	var mark flink.Outcome
	checked, directory := true, ""
	if cluster.Answers() && s.Spec.Preflight != v1beta1.PreflightNone {
		if directory = cmp.Or(s.SavepointDirectory(next), s.SettingsOf(next).SavepointDirectory); directory != "" {
			mark, checked = s.TryStorage(next.Cluster, "mark "+next.JobID, flink.Mark{Directory: directory})
		}
	}
	switch outcome := prepare(); {
	case !outcome.IsDone():
		return outcome
	case !checked:
		return model.Wait(v1beta1.ReasonRunningPreflight, "Checking that the savepoint directory can be written")
	case mark.Refused():
		s.Warn("SavepointDirectoryUnwritable", "Savepoints will fail, since %s cannot be written: %s", directory, mark.Err)
	case s.StopDirectory(s.SettingsOf(next), next) == "" && !s.Spec.SavepointDisabled:
		s.Warn("SavepointDirectoryUnwritable", "The job's state has nowhere to go; set state.checkpoints.dir and state.savepoints.dir in spec.flinkConfig")
	}
	return model.Done()
}
