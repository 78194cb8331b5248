package workload

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestRecordRoundTrip(t *testing.T) {
	app := readApplication(t, "minimal")
	for _, record := range []Record{
		{},
		{Path: "s3://b/savepoint-1", Source: v1beta1.SourceSavepoint, Final: true, CheckpointDirectory: "s3://b/job", ExpiresAt: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)},
		{OlderPath: "s3://b/1", Fallback: true, Closed: true, Nonces: []string{"1"}, SpentPaths: []string{"ab"}, Lineage: "uid", Serial: 3, JobSavepoints: map[string]string{"job": "s3://b/2"}},
	} {
		configMap := record.ConfigMap(app)
		assert.Equal(t, record, ReadRecord(configMap.Data))
		assert.Empty(t, configMap.OwnerReferences, "the record has to outlive the application")
	}
}

func TestNamesakesHaveRecordsOfTheirOwn(t *testing.T) {
	app, namesake := readApplication(t, "minimal"), readApplication(t, "minimal")
	namesake.UID = "other-uid"
	assert.NotEqual(t, RecordName(app), RecordName(namesake))
}

func TestARecordOfFormat1IsReadWhole(t *testing.T) {
	stored := map[string]string{
		"path": "s3://b/chk-1", "source": "Checkpoint", "final": "false", "checkpointDirectory": "s3://b/job", "savepointDirectory": "s3://b/stop",
		"updatingPath": "s3://b/newer", "restoreNonces": `["2","1"]`, "expiresAt": "2030-01-02T03:04:05Z",
	}
	record := ReadRecord(stored)
	assert.Equal(t, []string{"2", "1"}, record.Nonces)
	assert.Equal(t, stored, record.Data())
}

// Pointers outlive any operator, so this text must stay readable.
func TestPointerFormat(t *testing.T) {
	const text = "writer 000000000002000000000007\n" + `{"path":"s3://b/1","source":"Savepoint","checkpointDirectory":"s3://b/old","restoreNonces":["1"],"lineage":"first","serial":2,` +
		`"newer":[{"checkpointDirectory":"s3://b/new","fleeting":true}],"ended":true,"writer":"writer","runCount":7,"records":["record"]}` + "\n"
	pointer, err := ReadPointer(text)
	require.NoError(t, err)
	assert.Equal(t, text, pointer.Text())

	for _, damaged := range []string{"\n", text[:len(text)/2], "writer 1\n[]"} {
		_, err := ReadPointer(damaged)
		assert.Error(t, err, damaged)
	}
}
