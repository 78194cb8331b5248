package lifecycle

import (
	"path"
	"slices"
	"strings"
	"time"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// native reports whether a run's savepoints are to be in its backend's own format.
// ForSt has no other, and a job with the changelog, be it this one or its successor, can start from no other.
func (p *pass) native(run *v1beta1.Run) bool {
	backend, next := p.settingsOf(run).Backend, p.status.Next
	return p.spec.Savepoints.Format == v1beta1.FormatNative || run.NativeOnly || backend.NativeOnly ||
		run.Changelog || backend.Changelog || (next != nil && p.mustBorrow(next))
}

// mustBorrow reports whether a run's job, as far as is known before it runs, cannot become independent of its restore point.
// Borrowing without need costs only storage, so a job is expected to do as the one before it did.
func (p *pass) mustBorrow(run *v1beta1.Run) bool {
	last := p.predecessor()
	// A rewind may name a canonical savepoint, and its own check has told whether it has the changelog.
	checked := run.Rewind != nil && run.Plan != nil && run.Plan.Checkpointing != ""
	return run.Changelog || (last != nil && last.Changelog && !checked) || p.settingsOf(run).Backend.Changelog
}

// failsUnlessBorrowing reports whether a job has turned out to use the changelog backend, with which its first checkpoint cannot succeed.
func failsUnlessBorrowing(run *v1beta1.Run) bool {
	return run.Changelog && run.RestorePoint.Path != "" && !run.Submission.BorrowsState
}

func borrows(run *v1beta1.Run) bool { return run.Submission != nil && run.Submission.BorrowsState }

// mayBorrow reports whether a run's job may depend on files that were written at a time.
// A savepoint holds all its files. A checkpoint may refer to those of any job before it, and of any savepoint.
func mayBorrow(run *v1beta1.Run, written time.Time) bool {
	return borrows(run) && !isSavepoint(run.RestorePoint) && !written.After(run.Submission.At.Time)
}

func (p *pass) mayBeBorrowed(written time.Time) bool {
	return slices.ContainsFunc(p.allRuns(), func(run *v1beta1.Run) bool { return mayBorrow(run, written) })
}

// spareBorrowed is for a run that leaves status while its checkpoint is kept. Retention deletes only what is listed.
func (p *pass) spareBorrowed(run *v1beta1.Run) {
	status := p.root()
	if mayBorrow(run, time.Time{}) {
		status.Savepointing.OldCheckpoints = nil
	}
	status.Savepoints = slices.DeleteFunc(status.Savepoints, func(listed v1beta1.Savepoint) bool {
		return borrows(run) && (refersTo(run.RestorePoint.Path, listed.Path) || mayBorrow(run, listed.TakenAt.Time))
	})
}

func isSavepoint(point *v1beta1.RestorePoint) bool {
	return strings.HasPrefix(snapshotName(point.Path), "savepoint-")
}

// snapshotName is the last part of a snapshot's directory, however its path is spelt.
func snapshotName(snapshot string) string {
	return path.Base(strings.TrimSuffix(path.Clean(snapshot), "/_metadata"))
}
