package workload

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestRecordRoundTrip(t *testing.T) {
	app := readApplication(t, "minimal")
	for _, record := range []Record{
		{},
		{Path: "s3://b/savepoint-1", Source: v1beta1.SourceSavepoint, Final: true, CheckpointDirectory: "s3://b/job", ExpiresAt: time.Date(2030, 1, 2, 3, 4, 5, 0, time.UTC)},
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
