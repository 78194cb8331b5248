package lifecycle

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// removalPause follows a deletion that failed.
const removalPause = 5 * time.Minute

func (p *pass) retains() bool { return p.spec.Savepoints.Keep != nil || p.spec.Savepoints.MaxAge != "" }

// refersTo reports whether a path lies in a savepoint or a job's checkpoint directory. Their names are unique, and the rest has many spellings.
func refersTo(reference, directory string) bool {
	return slices.Contains(strings.Split(reference, "/"), path.Base(directory))
}

// needed reports whether a job, a rollback or the spec may yet use what is in a directory.
func (p *pass) needed(directory string) bool {
	references := []string{p.firstRestorePath()}
	if rewind := p.spec.RestoreFrom; rewind != nil {
		references = append(references, rewind.Path)
	}
	for _, run := range p.allRuns() {
		references = append(references, run.CheckpointDirectory)
		// Unless it borrows, a job's first checkpoint shares no file with its restore point.
		if run.RestorePoint != nil && (run.LastCheckpoint == nil || borrows(run) || run.WrongState != "") {
			references = append(references, run.RestorePoint.Path)
		}
		if run.FinalState != nil {
			references = append(references, run.FinalState.Path)
		}
	}
	return slices.ContainsFunc(references, func(reference string) bool { return refersTo(reference, directory) })
}

// retain deletes one thing at a time of what the spec does not keep. It rests during a handover, and for a spec that is refused.
func (p *pass) retain() {
	run := p.idleRun()
	if run == nil || p.invalid {
		return
	}
	history := &p.status.Savepoints
	for i := len(*history) - 1; i > 0; i-- {
		savepoint := &(*history)[i]
		var gone, busy bool
		if p.surplus(i) && !p.needed(savepoint.Path) && !p.mayBeBorrowed(savepoint.TakenAt.Time) {
			gone, busy = p.remove(run, savepoint.Path, &savepoint.Removal, flink.Dispose{Path: savepoint.Path})
		} else if savepoint.Removal != nil {
			gone = p.reprieve(run, savepoint)
		}
		switch {
		case gone:
			*history = slices.Delete(*history, i, i+1)
		case busy:
			return
		}
	}

	old := &p.status.Savepointing.OldCheckpoints
	if !p.spec.Savepoints.CleanCheckpoints {
		*old = nil
	}
	for i := len(*old) - 1; i >= 0; i-- {
		entry := &(*old)[i]
		if p.needed(entry.Directory) || p.mayBeBorrowed(time.Time{}) {
			continue
		}
		switch gone, busy := p.remove(run, entry.Directory, &entry.Removal, flink.Clean{Directory: entry.Directory}); {
		case gone:
			*old = slices.Delete(*old, i, i+1)
		case busy:
			return
		}
	}
}

// surplus reports whether the savepoint at a place in the history is one too many, or too old.
func (p *pass) surplus(place int) bool {
	policy := p.spec.Savepoints
	if policy.Keep != nil && place >= int(*policy.Keep) {
		return true
	}
	age, set := policy.MaxAge.Value()
	return set && p.reached(p.status.Savepoints[place].TakenAt.Add(age))
}

// remove records a deletion and has a run's cluster carry it out.
func (p *pass) remove(run *v1beta1.Run, directory string, record **v1beta1.Removal, request flink.Call) (gone, busy bool) {
	if *record == nil {
		*record = &v1beta1.Removal{At: p.stamp()}
	}
	removal := *record
	if !p.reached(removal.At.Time) {
		return false, false
	}
	outcome, answered := p.ask(run.Cluster, removalKey(directory, removal), request)
	if !answered || outcome.Err == nil {
		return answered, !answered
	}
	if removal.Error == "" {
		p.warn("RetentionFailed", "Cannot delete %s: %s. This is tried again every %s", directory, outcome.Err, removalPause)
	}
	removal.At, removal.Error = metav1.Unix(p.now.Add(removalPause).Unix(), 0), outcome.Err.Error()
	p.reached(removal.At.Time)
	return false, false
}

func removalKey(directory string, removal *v1beta1.Removal) string {
	return fmt.Sprint("remove ", directory, " ", removal.At.Unix())
}

func (p *pass) removalInFlight(savepoint v1beta1.Savepoint) bool {
	return slices.ContainsFunc(p.allRuns(), func(run *v1beta1.Run) bool {
		return p.cluster(run).Flink.Calls[removalKey(savepoint.Path, savepoint.Removal)].InFlight
	})
}

// reprieve calls off the deletion of a savepoint that the spec keeps after all, and reports whether it is gone already.
func (p *pass) reprieve(run *v1beta1.Run, savepoint *v1beta1.Savepoint) bool {
	if p.removalInFlight(*savepoint) {
		return false
	}
	outcome, answered := p.ask(run.Cluster, "look after "+removalKey(savepoint.Path, savepoint.Removal), flink.Look{Directories: []string{savepoint.Path}})
	if answered {
		savepoint.Removal = nil
	}
	return succeeded(outcome) && outcome.Result.Newest == nil
}

// supersede notes the checkpoint directory of a run that leaves status.
func (p *pass) supersede(run *v1beta1.Run) {
	// Deleting a checkpoint deletes the files that it shares with others, unless it is the changelog backend's.
	mayShare := run.Adopted != nil || (borrows(run) && !run.Changelog)
	if !p.spec.Savepoints.CleanCheckpoints || mayShare || path.Base(run.CheckpointDirectory) != run.JobID {
		return
	}
	old := &p.root().Savepointing.OldCheckpoints
	*old = slices.Insert((*old)[:min(len(*old), historyLength-1)], 0, v1beta1.OldCheckpoints{Directory: run.CheckpointDirectory})
}
