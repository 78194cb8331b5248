package restore

import (
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// search has a cluster look for a run's newest state. It is done once the result, which may be nil, is known.
func (s Steps) search(run *v1beta1.Run, cluster, key string) (*flink.Checkpoint, model.Outcome) {
	if len(run.StateDirectories()) == 0 {
		return nil, model.Done()
	}
	look, answered := s.Ask(cluster, key, lookFor(run))
	found := look.Result.Newest
	// Each stop is known to have failed, so the job has gone on from that savepoint to its end.
	if look.Result.Finished && found != nil && run.Stops > 0 && run.UnresolvedStops == 0 && model.LiesIn(found.Path, run.StopDirectory) {
		found, run.HalfDoneStop = nil, false
	}
	switch {
	case !answered:
		return nil, searching(run)
	case look.Err != nil:
		s.searchAgain(run, cluster, key)
		outcome := model.Trouble(v1beta1.ReasonStateUnreadable, "Cluster %s cannot read the state of job %s: %s. Restore its access, or the file that is named", cluster, run.JobID, look.Err)
		// Storage has said the same several times, and the job is down meanwhile.
		outcome.Stalled = run.IsFenced() && look.Denied() && look.Attempts >= model.StorageAttempts
		return nil, outcome
	case look.Result.Finished && found != nil && !s.MayRunAgain(run):
		return nil, model.Stall(v1beta1.ReasonNoRestorePoint, "Job %s finished well after its newest savepoint, %s, so it may have run out of input. "+
			"To start from that savepoint all the same, name it in spec.restoreFrom with a new nonce, or set spec.fallbackWithoutState", run.JobID, found.Path)
	//safety:remove archive-of-a-finished-job
	case look.Result.Finished && found == nil:
		s.noteUnseenFinish(run)
	// High availability keeps a checkpoint that is not retained only for as long as its job has not ended.
	case found == nil && look.Result.Archived != "" && run == s.Abandoned() && run.Submission.HighAvailability && run.Fence.JobState == "":
		run.Fence.JobState = string(look.Result.Archived)
	}
	return found, model.Done()
}

// searchWhereCodeSays tries the checkpoint directory that the next job's code sets, for an adopted job whose own code was never asked.
func (s Steps) searchWhereCodeSays(run *v1beta1.Run) (*flink.Checkpoint, model.Outcome) {
	if !run.MayHideCheckpoints() {
		return nil, model.Done()
	}
	found, directory, answered := s.lookWhereCodeSays(run.JobID, run.JobID, run.CheckpointDirectory)
	if !answered {
		return nil, searching(run)
	}
	if found != nil {
		run.CheckpointDirectory = directory
	}
	return found, model.Done()
}

// lookWhereCodeSays takes the directory of that job which has been searched already. It looks once for each key.
func (s Steps) lookWhereCodeSays(key, jobID, searched string) (_ *flink.Checkpoint, directory string, answered bool) {
	next := s.Next()
	if next.Plan != nil {
		directory = model.Below(next.Plan.Directory, jobID)
	}
	if directory == "" || directory == searched {
		return nil, "", true
	}
	// A refusal says nothing about the old job, since the directory may be new, and a mistake.
	look, answered := s.Ask(next.Cluster, "look for "+key+" in "+directory, flink.Look{Directories: []string{directory}})
	return look.Result.Newest, directory, answered
}

func searching(run *v1beta1.Run) model.Outcome {
	return model.Wait(v1beta1.ReasonLookingForState, "Looking for the newest state of job %s", run.JobID)
}

// lookFor also asks how a job ended, if nobody saw it.
func lookFor(run *v1beta1.Run) flink.Look {
	look := flink.Look{Directories: run.StateDirectories()}
	if run.IsFenced() && run.Fence.JobState == "" && run.Submission.ArchiveDirectory != "" {
		look.ArchiveDirectory, look.JobID = run.Submission.ArchiveDirectory, run.JobID
	}
	return look
}

func (s Steps) searchAgain(run *v1beta1.Run, cluster, key string) {
	if look := lookFor(run); len(look.Directories) > 0 {
		s.Call(cluster, key, look)
	}
}

// noteUnseenFinish keeps a job from running again whose JobManager was lost after its end.
func (s Steps) noteUnseenFinish(run *v1beta1.Run) {
	if run.Fence.JobState != "" {
		return
	}
	run.Fence.JobState = string(flink.Finished)
	s.MarkChanged()
	// One that took checkpoints may have been stopped by hand, so its final state stays unknown.
	if run.UnresolvedStops == 0 && (run.Batch || (run.LastCheckpoint == nil && run != s.Current())) {
		run.FinalState = &v1beta1.RestorePoint{Source: v1beta1.SourceJobCompleted}
	}
	s.NoteEnd(run, v1beta1.ReasonJobCompleted, "Job "+run.JobID+" had finished when its JobManager was lost")
}

// CanSearch reports whether any cluster is left that can search a run's directories.
func (s Steps) CanSearch(run *v1beta1.Run) bool { return s.searcherFor(run) != "" }

// searcherFor prefers the run's own cluster, which has the right volumes and credentials.
func (s Steps) searcherFor(run *v1beta1.Run) string {
	for _, candidate := range []*v1beta1.Run{run, s.Next(), s.Current()} {
		if candidate != nil && candidate.KeepsCluster() && (s.ClusterOf(candidate).Answers() || s.AwaitsFirstPoll(candidate)) && s.seesDisksOf(candidate, run) {
			return candidate.Cluster
		}
	}
	return ""
}

// seesDisksOf is false where a search would take a volume that is not mounted for an empty one. Remote storage gives an error instead.
func (s Steps) seesDisksOf(searcher, run *v1beta1.Run) bool {
	if searcher.Revision == run.Revision || !strings.HasPrefix(run.CheckpointDirectory, "file:") {
		return true
	}
	own, other := s.SpecOf(run), s.SpecOf(searcher)
	return own != nil && other != nil && workload.SameVolumes(run.CheckpointDirectory, own, other)
}
