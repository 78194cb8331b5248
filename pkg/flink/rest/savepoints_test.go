package rest

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestASnapshotIsNamedByItsMetadata(t *testing.T) {
	for path, want := range map[string]string{
		"s3://b/savepoint-0e50fa-01b8dac61706":  "s3://b/savepoint-0e50fa-01b8dac61706/_metadata",
		"s3://b/$job/chk-12/":                   "s3://b/$job/chk-12/_metadata",
		"s3://b/job/chk-12/_metadata":           "s3://b/job/chk-12/_metadata",
		"s3://b/job/chk-12/_metadata.absolute":  "s3://b/job/chk-12/_metadata.absolute",
		"s3://b/may-be-a-file-or-its-directory": "s3://b/may-be-a-file-or-its-directory",
		"":                                      "",
	} {
		assert.Equal(t, want, metadataOf(path))
	}
}
