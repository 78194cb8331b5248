package lifecycle

import (
	"cmp"
	"slices"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// firstState returns what an application's first job starts from, or nil while that is unknown or will not do.
func (p *pass) firstState() *v1beta1.RestorePoint {
	next, left := p.status.Next, p.observed.LeftRecord
	switch {
	case p.spec.ResumeOnRecreate && left != nil && left.ExpiresAt.IsZero():
		// The expiry is written last, so a record with none may be out of date.
		p.wait(v1beta1.ReasonLookingForState, "Reading the restore point of the deleted application of this name")
		return nil
	case next.Rewind != nil:
		return p.rewindPoint()
	case p.spec.ResumeOnRecreate && left != nil:
		return p.stateLeftBy(left)
	case p.spec.FirstRestorePath() != "":
		return &v1beta1.RestorePoint{Path: p.spec.FirstRestorePath(), Source: v1beta1.SourceSavepointPath}
	}
	return &v1beta1.RestorePoint{Source: v1beta1.SourceFirstDeploy}
}

// stateLeftBy returns the newest state of a deleted namesake, or nil while that is unknown or will not do.
func (p *pass) stateLeftBy(left *Record) *v1beta1.RestorePoint {
	directories := []string{left.Path}
	if !left.Final {
		directories = []string{left.CheckpointDirectory, left.SavepointDirectory}
	}
	directories = slices.DeleteFunc(directories, func(directory string) bool { return directory == "" })
	var found *flink.Checkpoint
	if len(directories) > 0 {
		cluster, key, look := p.status.Next.Cluster, "look for the namesake's state", flink.Look{Directories: directories}
		outcome, answered := p.ask(cluster, key, look)
		if !answered {
			p.wait(v1beta1.ReasonLookingForState, "Looking for the state of the deleted application of this name")
			return nil
		}
		if found = outcome.Result.Newest; found == nil {
			// Someone may put it back.
			p.call(cluster, key, look)
		}
		if outcome.Err != nil {
			p.stall(v1beta1.ReasonStateUnreadable, "Cluster %s cannot read the state of the deleted application of this name: %s. Restore its access", cluster, outcome.Err)
			return nil
		}
	}

	lack := "The newest state of the deleted application of this name was not found; the last one known is " + cmp.Or(left.Path, "none")
	switch {
	case found != nil && found.Damaged != "" && left.Path != "" && sameSnapshot(found.Damaged, left.Path):
		lack = "The newest state of the deleted application of this name, " + found.Damaged + ", is damaged; an older one is " + found.Path
	case found != nil:
		point := restorePointOf(found)
		if lack = p.tooOld(point); lack == "" {
			p.noteDamage(found)
			point.Source = v1beta1.SourceNamesake
			return point
		}
	case left.Final && left.Path == "" && left.Source != v1beta1.SourceLost:
		return &v1beta1.RestorePoint{Source: v1beta1.SourceNamesake}
	}
	if p.spec.FallbackWithoutState {
		return &v1beta1.RestorePoint{Source: v1beta1.SourceFallbackWithoutState}
	}
	p.stall(v1beta1.ReasonNoRestorePoint, "%s. Name the state in spec.restoreFrom, with a new nonce. %s", lack, lossRemedy)
	return nil
}

// mentionLeftRecord goes with the beginning of a first deploy.
func (p *pass) mentionLeftRecord() {
	left := p.observed.LeftRecord
	switch {
	case left == nil || p.status.RunCount > 1:
	case p.spec.ResumeOnRecreate:
		if left.UpdatingPath != "" && p.status.Next.Rewind == nil {
			p.warn("RestorePointExists", "The deleted application of this name had two versions, and the job goes on from the older. The newer has left %s, which spec.restoreFrom can name", left.UpdatingPath)
		}
	case left.Path == "" && (left.Final || left.CheckpointDirectory == ""), left.Path != "" && left.Path == p.spec.FirstRestorePath():
	default:
		p.warn("RestorePointExists", "A deleted application of this name has left state in %s, which is not used. spec.resumeOnRecreate or spec.restoreFrom would go on from it",
			cmp.Or(left.Path, left.CheckpointDirectory))
	}
}
