package lifecycle

import (
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// A rewind is an update, perhaps to the same revision, whose run is given its state. A rollback returns to the stop's savepoint.

// noncesKept keeps a revert in Git from repeating an earlier rewind.
const noncesKept = 20

// rewindAsked reports whether spec.restoreFrom has yet to act.
func (p *pass) rewindAsked() bool {
	asked := p.spec.RestoreFrom
	return asked != nil && asked.Nonce != "" && !p.invalid && p.newer == nil && !slices.Contains(p.usedNonces(), asked.Nonce)
}

// usedNonces returns those of the rewinds that have acted. Until its first job is confirmed, an application that resumes has its namesake's.
func (p *pass) usedNonces() []string {
	switch next, left := p.status.Next, p.observed.LeftRecord; {
	case p.newer != nil || p.predecessor() != nil:
		return p.root().RestoreNonces
	case next != nil && next.Submission != nil:
		return next.InheritedNonces
	case left != nil && p.spec.Resumes():
		return merged(left.Nonces, p.status.RestoreNonces, noncesKept)
	}
	return p.status.RestoreNonces
}

func withNonce(nonces []string, rewind *v1beta1.RestoreFrom) []string {
	if rewind == nil {
		return nonces
	}
	return slices.Concat([]string{rewind.Nonce}, nonces[:min(len(nonces), noncesKept-1)])
}

// wantedRewind returns the rewind that the next run should make, or nil.
func (p *pass) wantedRewind() *v1beta1.RestoreFrom {
	if !p.rewindAsked() || p.held() {
		return nil
	}
	return p.spec.RestoreFrom.DeepCopy()
}

// isWanted reports whether a run is what the spec asks for now.
func (p *pass) isWanted(next *v1beta1.Run) bool {
	return next.Revision == p.wanted() && reflect.DeepEqual(next.Rewind, p.wantedRewind())
}

// runsSpec reports whether the spec asks for no other job than a run that was confirmed.
func (p *pass) runsSpec(run *v1beta1.Run) bool {
	return run != nil && run.Revision == p.hash && !p.rewindAsked()
}

// settleRewind uses a nonce up once its run holds the application's state.
func (p *pass) settleRewind() {
	if run := p.status.Current; run != nil && run.Rewind != nil {
		p.root().RestoreNonces, run.Rewind = withNonce(p.root().RestoreNonces, run.Rewind), nil
	}
}

// rewindDirectory returns the directory of the state that a run is to be rewound to, or nothing.
func rewindDirectory(run *v1beta1.Run) string {
	if run.Rewind == nil {
		return ""
	}
	return strings.TrimRight(strings.TrimSuffix(run.Rewind.Path, "/_metadata"), "/")
}

// rewindPossible reports whether a cluster finds one savepoint at the next run's path. If not, the rewind is given up.
func (p *pass) rewindPossible(cluster string) bool {
	directory := rewindDirectory(p.status.Next)
	if directory == "" {
		return true
	}
	refuse := func(why string) bool {
		return p.giveUp(v1beta1.ReasonRestorePathUnusable, "spec.restoreFrom.path, %s, %s", directory, why)
	}
	// A deletion that has failed is not tried again for a savepoint that the spec names.
	doomed := func(listed v1beta1.Savepoint) bool {
		return listed.Removal != nil && (listed.Removal.Error == "" || p.removalInFlight(listed)) && refersTo(directory, listed.Path)
	}
	if slices.ContainsFunc(p.status.Savepoints, doomed) {
		return refuse("is being deleted by retention. Name another from status.savepoints")
	}
	if old := p.predecessor(); old != nil && old.Fence == nil && strings.Contains(directory, "/"+old.JobID+"/chk-") {
		return refuse("is a checkpoint of the running job, which Flink would delete at its stop. Cancel that job in Flink first, which retains it, or name a savepoint")
	}
	outcome, answered := p.ask(cluster, "find "+directory+" for "+p.status.Next.JobID, flink.Look{Directories: []string{directory}})
	switch found := outcome.Result.Newest; {
	case !answered:
		return p.wait(v1beta1.ReasonRunningPreflight, "Checking that %s is a savepoint", directory)
	case isDenied(outcome.Err):
		return refuse("cannot be read: " + outcome.Err.Error() + ". Correct it, or its access")
	case outcome.Err != nil:
		// The probe cannot run here, so the submission will tell.
		return true
	case found == nil:
		return refuse("is gone, or is not one savepoint. Name a directory that holds a _metadata file, such as one from status.savepoints")
	case path.Base(found.Path) != path.Base(directory):
		return refuse("is not one savepoint, but holds some. Name one of them, such as " + found.Path)
	case !p.mustBorrow(p.status.Next):
		return true
	}
	mark, done := p.tryStorage(cluster, "mark "+directory+" for "+p.status.Next.JobID, flink.Mark{Directory: directory})
	if isDenied(mark.Err) {
		return refuse("cannot be written, and the changelog backend needs a second metadata file there: " + mark.Err.Error() + ". Copy it to a directory that can")
	}
	return done || p.wait(v1beta1.ReasonRunningPreflight, "Checking that %s can be written", directory)
}

func (p *pass) rewindPoint() *v1beta1.RestorePoint {
	next := p.status.Next
	if !p.rewindPossible(next.Cluster) {
		return nil
	}
	return &v1beta1.RestorePoint{Path: rewindDirectory(next), Source: v1beta1.SourceRestoreFrom}
}
