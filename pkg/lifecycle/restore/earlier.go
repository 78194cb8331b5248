package restore

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// quietPeriod is how long a job that is said to have stopped must have taken no checkpoint.
const quietPeriod = 90 * time.Second

// fromEarlierApplication returns the newest state of the earlier application of the same name that package lineage has found.
func (s Steps) fromEarlierApplication() (*v1beta1.RestorePoint, model.Outcome) {
	left := s.Inherited()
	if left.OtherState != "" && left.Version == s.Spec.TearDownVersionHash {
		return nil, model.Stall(v1beta1.ReasonNoRestorePoint, "The earlier application of this name had two versions, and has left the state of the one that spec.tearDownVersionHash removes. "+
			"To go on from that, clear the field. To go on from the other version, name its newest state in spec.restoreFrom; it is in %s", left.OtherState)
	}
	stoppedBefore, err := time.Parse(time.RFC3339, s.App.Annotations[v1beta1.AnnotationStoppedBefore])
	saidToHaveStopped := !left.Ended && err == nil
	if quiet := stoppedBefore.Add(quietPeriod); saidToHaveStopped && !s.Reached(quiet) {
		return nil, model.WaitPatiently(v1beta1.ReasonLookingForState, "Waiting until %s, to see that the earlier job takes no more checkpoints", quiet.UTC().Format(time.RFC3339))
	}
	found, overtaken, outcome := s.searchEarlier(left, model.Digest(fmt.Sprint(left.Record, left.Newer, stoppedBefore)))
	source := v1beta1.SourceNamesake
	if record := s.Observed.LeftRecord; left.Writer != "" && (record == nil || record.Lineage != left.Lineage || !left.Ended) {
		source = v1beta1.SourceStorage
	}
	mayHaveRun := left.Overtaken || slices.ContainsFunc(left.Newer, isFleeting) || (overtaken && slices.ContainsFunc(left.Newer, wasGivenState))
	switch {
	case !outcome.IsDone():
		return nil, outcome
	case found == nil && mayHaveRun && left.Path == "" && !s.Spec.FallbackWithoutState:
		return nil, stallForLoss("A job of the earlier application of this name may have run, but has finished or kept no checkpoints, and has left no state")
	case found == nil && left.Source == "" && s.Predecessor() == nil:
		return empty(v1beta1.SourceFirstDeploy)
	case found == nil && left.Path == "" && left.OlderPath == "" && (left.Fallback || (left.Final && left.Source != v1beta1.SourceLost)):
		return empty(source)
	//safety:remove doubt-about-another-cluster
	case !left.Ended && (!saidToHaveStopped || (found != nil && found.At.After(stoppedBefore.Add(model.ClockSkew)))):
		return nil, stallForUse(left, found, saidToHaveStopped)
	}
	left.Ended = true
	*s.inherited = left.Text()
	return s.judgeEarlier(left, found, overtaken, source)
}

// judgeEarlier decides whether what was found, which may be nil, is the newest state of an earlier application whose jobs have ended.
func (s Steps) judgeEarlier(left *workload.Pointer, found *flink.Checkpoint, overtaken bool, source v1beta1.RestoreSource) (*v1beta1.RestorePoint, model.Outcome) {
	lack := "The newest state of the earlier application of this name was not found; the last one known is " + cmp.Or(left.Path, left.OlderPath, "none")
	switch {
	case found != nil && found.Damaged != "" && left.Path != "" && model.SameSnapshot(found.Damaged, left.Path):
		lack = "The newest state of the earlier application of this name, " + found.Damaged + ", is damaged; an older one is " + found.Path
	case found != nil && precedes(found, left.Path):
		lack = "The newest checkpoint of the earlier application of this name, " + left.Path + ", is gone; an older one is " + found.Path
	case found != nil && isOutlived(found, left.OutlivedStops) && model.LiesIn(found.Path, left.SavepointDirectory):
		lack = "The job of the earlier application of this name has left nothing newer than " + found.Path + ", but went on after that"
	case found != nil && overtaken && !s.Spec.FallbackWithoutState:
		return nil, model.Stall(v1beta1.ReasonNoRestorePoint, "An earlier application of this name saved %s. That job or a later one may have processed more data without saving any state, so starting there could repeat output. "+
			"Name the state to start from in spec.restoreFrom, with a new nonce, or set spec.fallbackWithoutState to accept that", found.Path)
	case found != nil:
		point := model.RestorePointOf(found)
		if lack = s.tooOld(point); lack == "" {
			s.noteDamage(found)
			point.Source = source
			return point, model.Done()
		}
	case left.Source == v1beta1.SourceJobCompleted:
		lack = "The job of the earlier application of this name has finished, which left no state; its newest savepoint is " + left.OlderPath
	}
	if s.Spec.FallbackWithoutState {
		return empty(v1beta1.SourceFallbackWithoutState)
	}
	return nil, stallForLoss(lack)
}

// precedes reports whether a checkpoint is an earlier one of the job that took another.
func precedes(found *flink.Checkpoint, other string) bool {
	directory, number, _ := strings.Cut(other, "/chk-")
	id, err := strconv.ParseInt(number, 10, 64)
	return err == nil && found.ID < id && model.LiesIn(found.Path, directory)
}

func isFleeting(job workload.Successor) bool { return job.Fleeting }

func wasGivenState(job workload.Successor) bool { return job.Nonce != "" || job.SpentPath != "" }

// searchEarlier returns the state of the newest job that has left any, or nil. That is overtaken if a later job may have run without leaving any.
func (s Steps) searchEarlier(left *workload.Pointer, key string) (found *flink.Checkpoint, overtaken bool, _ model.Outcome) {
	cluster, requests := s.Next().Cluster, left.Looks()
	var fruitless []model.Call
	for i, request := range requests {
		if len(request.Directories) == 0 {
			continue
		}
		if i == len(requests)-1 && left.Source == v1beta1.SourceAdopted && left.Unconfirmed && left.CheckpointDirectory != "" {
			// This is the search for what the adopted job began with.
			if found, outcome := s.searchEarlierByCode(left, key); found != nil || !outcome.IsDone() {
				return found, overtaken || left.Overtaken, outcome
			}
		}
		call := model.Call{Key: "look for " + key + " in " + request.Directories[0], Request: request}
		look, answered := s.Ask(cluster, call.Key, request)
		switch {
		case !answered:
			return nil, false, lookingForEarlier()
		case look.Err != nil:
			s.Call(cluster, call.Key, request)
			return nil, false, model.Stall(v1beta1.ReasonStateUnreadable,
				"Cluster %s cannot read the state of the earlier application of this name: %s. %s", cluster, look.Err, s.unreadableRemedy())
		case look.Result.Newest != nil:
			pastUnconfirmed := i == len(requests)-1 && left.Unconfirmed && !left.Fallback
			return look.Result.Newest, overtaken || look.Result.Finished || (i >= len(left.Newer) && left.Overtaken) || pastUnconfirmed, model.Done()
		}
		overtaken = overtaken || look.Result.Finished || (i < len(left.Newer) && left.Newer[i].Fleeting)
		fruitless = append(fruitless, call)
	}
	if left.Source != "" && left.Path == "" && left.OlderPath == "" && left.CheckpointDirectory != "" {
		if found, outcome := s.searchEarlierByCode(left, key); found != nil || !outcome.IsDone() {
			return found, overtaken || left.Overtaken, outcome
		}
	}
	if left.Path != "" || (!left.Fallback && left.Source != "") {
		// Someone may put it back.
		for _, call := range fruitless {
			s.Call(cluster, call.Key, call.Request)
		}
	}
	return nil, overtaken || left.Overtaken, model.Done()
}

// searchEarlierByCode is for an adopted job that may have gone before it showed where its code keeps checkpoints.
func (s Steps) searchEarlierByCode(left *workload.Pointer, key string) (*flink.Checkpoint, model.Outcome) {
	found, _, answered := s.lookWhereCodeSays(key, path.Base(left.CheckpointDirectory), left.CheckpointDirectory)
	if !answered {
		return nil, lookingForEarlier()
	}
	return found, model.Done()
}

func lookingForEarlier() model.Outcome {
	return model.Wait(v1beta1.ReasonLookingForState, "Looking for the state of the earlier application of this name")
}

func (s Steps) unreadableRemedy() string {
	if s.Predecessor() != nil {
		return "Restore its access, or name other state in spec.restoreFrom"
	}
	return "Restore its access, name other state in spec.restoreFrom, or " + model.AnewRemedy
}

// stallForUse is for state whose job may still run. What was found may be nil.
func stallForUse(left *workload.Pointer, found *flink.Checkpoint, saidToHaveStopped bool) model.Outcome {
	state := cmp.Or(left.CheckpointDirectory, left.Path)
	if found != nil {
		state = found.Path + ", taken at " + found.At.UTC().Format(time.RFC3339)
	}
	doubt := "may still run in another Kubernetes cluster"
	if saidToHaveStopped {
		doubt = "has gone on after the time in the annotation " + v1beta1.AnnotationStoppedBefore
	}
	return model.StallPatiently(v1beta1.ReasonStateInUse, "Storage holds the state of another application of this name, %s, whose job %s. Suspend or delete it there. "+
		"If it has stopped already, or that cluster is gone, set the annotation %s to a time at which it no longer ran, such as 2030-01-31T09:00:00Z", state, doubt, v1beta1.AnnotationStoppedBefore)
}

// MentionUnusedState goes with the submission of a first job.
func (s Steps) MentionUnusedState() {
	point, left, named := s.Next().RestorePoint, s.Inherited(), s.Review.FirstRestorePath
	if left == nil || point.Source == v1beta1.SourceRestoreFrom {
		return
	}
	switch state := cmp.Or(left.Path, left.OlderPath); {
	case point.IsInherited():
		if left.UpdatingPath != "" {
			s.Warn("RestorePointExists", "The deleted application of this name had two versions, and the job goes on from the older. The newer has left %s, which spec.restoreFrom can name", left.UpdatingPath)
		}
		if named != "" && !model.SameSnapshot(named, point.Path) {
			s.Warn("SavepointPathIgnored", "The job goes on from %s, which an earlier application of this name has left, and not from spec.savepointPath. To rewind it, use spec.restoreFrom", point.Path)
		}
	case state == "" && (left.Final || left.CheckpointDirectory == ""), state != "" && model.SameSnapshot(state, point.Path):
	default:
		if !left.Final {
			state = cmp.Or(left.CheckpointDirectory, state)
		}
		s.Warn("RestorePointExists", "An earlier application of this name has left state in %s, which is not used. To go on from it, name it in spec.restoreFrom", state)
	}
}
