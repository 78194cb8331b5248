package v1beta1

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

func TestDefaultResources(t *testing.T) {
	const all = "{requests: {cpu: 500m, memory: 2Gi}, limits: {cpu: '2', memory: 2Gi}}"
	for written, want := range map[string]string{
		"null":                        all,
		"{}":                          all,
		"{requests: {cpu: 0.5}}":      "{requests: {cpu: 500m, memory: 2Gi}}",
		"{requests: {memory: 1.5Gi}}": "{requests: {memory: 1536Mi}}",
		"{limits: {memory: 4Gi}}":     "{requests: {memory: 4Gi}, limits: {memory: 4Gi}}",
	} {
		spec := applicationWith(t, "taskManagerConfig: {resources: "+written+"}").Spec.WithDefaults()
		got, err := yaml.Marshal(spec.TaskManagerConfig.Resources)
		require.NoError(t, err)
		assert.YAMLEq(t, want, string(got), written)
	}
}

func TestDefaultsKeepWhatIsWritten(t *testing.T) {
	app := applicationWith(t, "{uiPort: 9000, jobManagerConfig: {systemMemoryFraction: 0}, savepointPath: new, savepointInfo: {savepointLocation: old}}")
	before := app.Spec.DeepCopy()
	spec := app.Spec.WithDefaults()
	assert.Equal(t, before, &app.Spec, "the stored spec was changed")
	assert.Equal(t, Port(9000), *spec.UIPort)
	assert.Zero(t, *spec.JobManagerConfig.SystemMemoryFraction)
	assert.Equal(t, "new", spec.SavepointPath)
	assert.Empty(t, spec.ServiceAccountName)
	assert.Equal(t, spec, spec.WithDefaults())
}

func TestDefaultsThatFollowOtherFields(t *testing.T) {
	spec := applicationWith(t, "{highAvailability: {storageDir: d}, savepointInfo: {savepointLocation: old}}").Spec.WithDefaults()
	assert.Equal(t, "flink", spec.ServiceAccountName)
	assert.Equal(t, "old", spec.SavepointPath)
}
