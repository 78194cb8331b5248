package v1beta1

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneBadResourceDoesNotFailAList(t *testing.T) {
	var list FlinkApplicationList
	require.NoError(t, json.Unmarshal([]byte(`{"items": [
		{"metadata": {"name": "bad-spec"}, "spec": {"image": "a", "parallelism": "two", "deleteMode": "None"}, "status": {"phase": "Running"}},
		{"metadata": {"name": "bad-status"}, "spec": {"image": "b"}, "status": {"phase": "Running", "conditions": 1}},
		{"metadata": {"name": "good"}, "spec": {"image": "c", "ofANewerOperator": 1}, "status": null}
	]}`), &list))
	require.Len(t, list.Items, 3)
	badSpec, badStatus, good := list.Items[0], list.Items[1], list.Items[2]

	assert.Equal(t, "bad-spec", badSpec.Name)
	assert.Contains(t, badSpec.SpecError, "parallelism")
	assert.Equal(t, FlinkApplicationSpec{DeleteMode: DeleteModeNone}, badSpec.Spec, "only the way out of a deletion is kept")
	assert.Equal(t, PhaseRunning, badSpec.Status.Phase)
	assert.ErrorContains(t, badSpec.Validate().ToAggregate(), "cannot be decoded")

	assert.Contains(t, badStatus.StatusError, "conditions")
	assert.Zero(t, badStatus.Status)
	assert.Equal(t, "b", badStatus.Spec.Image)

	assert.Empty(t, good.SpecError+good.StatusError)
	assert.Equal(t, "c", good.Spec.Image)
}

func TestDecodingMindsCaseAsTheAPIServerDoes(t *testing.T) {
	var app FlinkApplication
	require.NoError(t, json.Unmarshal([]byte(`{"spec": {"image": "a", "Image": "b"}}`), &app))
	assert.Equal(t, "a", app.Spec.Image)
}

func TestDecodingLeavesNothingOfAnEarlierValue(t *testing.T) {
	app := FlinkApplication{SpecError: "old", Spec: FlinkApplicationSpec{RestartNonce: "old"}}
	require.NoError(t, json.Unmarshal([]byte(`{"spec": {"image": "a"}}`), &app))
	assert.Equal(t, FlinkApplication{Spec: FlinkApplicationSpec{Image: "a"}}, app)
}

func TestEncodingAddsNothing(t *testing.T) {
	const stored = `{"metadata": {"name": "a"}, "spec": {"image": "i", "jarName": "j", "entryClass": "C", "parallelism": 1,
		"flinkConfig": {"big": 9007199254740993, "nested": {"on": true}}}}`
	var app FlinkApplication
	require.NoError(t, json.Unmarshal([]byte(stored), &app))
	encoded, err := json.Marshal(app.DeepCopy())
	require.NoError(t, err)
	assert.JSONEq(t, stored, string(encoded))
	assert.Contains(t, string(encoded), "9007199254740993")
}
