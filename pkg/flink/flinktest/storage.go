package flinktest

import (
	"regexp"
	"slices"
	"strings"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

// Snapshot is a completed checkpoint or savepoint. It is never edited, and may since have been deleted.
type Snapshot struct {
	flink.Checkpoint
	// Job took it.
	Job *Job
	// Records is the state: the count that the job had reached.
	Records int64
	// Borrowed is the snapshot whose files it refers to, or nil.
	Borrowed *Snapshot
}

type volume struct {
	snapshots []*Snapshot
	markers   map[string]bool
	// files holds pointers and archives by their paths.
	files map[string]string
}

var (
	fileScheme   = regexp.MustCompile(`^(/|file:|hdfs:)`)
	objectScheme = regexp.MustCompile(`^(s3|s3a|s3p|gs):`)
	// searched matches the paths below a directory in which the probe looks.
	searched = regexp.MustCompile(`^(/(chk-\d+|attempt-\d+|savepoint-[^/]*))*$`)
)

// canonical spells a path as Flink reports it.
func canonical(path string) string {
	path = strings.Replace(strings.TrimSuffix(path, "/"), "/_entropy_/", "/", 1)
	if strings.HasPrefix(path, "/") {
		return "file:" + path
	}
	return strings.Replace(path, "file:///", "file:/", 1)
}

func within(path, directory string) bool {
	return directory == "" || strings.HasPrefix(canonical(path)+"/", canonical(directory)+"/")
}

// inaccessible says why the cluster cannot use a path.
func (c *Cluster) inaccessible(path string) string {
	switch {
	case !fileScheme.MatchString(path) && !objectScheme.MatchString(path):
		return "UnsupportedFileSystemSchemeException: no file system for " + path
	case slices.ContainsFunc(c.faults.Denied, func(directory string) bool { return within(path, directory) }):
		return "AccessDeniedException: " + path + ": 403 Access Denied"
	}
	return ""
}

// Erase deletes the snapshots under a directory, as a person or a bucket's expiry might.
func (c *Cluster) Erase(directory string) {
	c.world.Advance()
	c.volume.snapshots = slices.DeleteFunc(c.volume.snapshots, func(snapshot *Snapshot) bool { return within(snapshot.Path, directory) })
}

// Stored returns the snapshots that exist on the cluster's volume, whoever may read them.
func (c *Cluster) Stored() []*Snapshot {
	c.world.Advance()
	return slices.Clone(c.volume.snapshots)
}

// load returns the snapshot at a path, or the cause.
func (c *Cluster) load(path string) (*Snapshot, string) {
	if cause := c.inaccessible(path); cause != "" {
		return nil, cause
	}
	wanted := canonical(strings.TrimSuffix(path, "/_metadata"))
	for _, snapshot := range c.volume.snapshots {
		if snapshot.Path == wanted {
			return snapshot, ""
		}
	}
	return nil, "FileNotFoundException: Cannot find checkpoint or savepoint file/directory '" + path + "'"
}

// newest returns the snapshot with the highest id, nil, or the cause.
func (c *Cluster) newest(directories []string) (newest *Snapshot, cause string) {
	for _, directory := range directories {
		if cause := c.inaccessible(directory); cause != "" {
			return nil, cause
		}
		directory = canonical(directory)
		for _, snapshot := range c.volume.snapshots {
			below, found := strings.CutPrefix(snapshot.Path, directory)
			if !found || !searched.MatchString(below) {
				continue
			}
			if cause := c.inaccessible(snapshot.Path); cause != "" {
				return nil, cause
			}
			if newest == nil || snapshot.ID > newest.ID {
				newest = snapshot
			}
		}
	}
	return newest, ""
}
