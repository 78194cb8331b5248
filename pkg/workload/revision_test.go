package workload

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/flinkoperator/flinkoperator/pkg/revision"
)

func TestStoredRevisionKeepsItsHash(t *testing.T) {
	app := readApplication(t, "full")
	hash := revision.Hash(&app.Spec)
	stored, err := Owner{App: app}.Revision(hash, 1, &app.Spec)
	require.NoError(t, err)
	assert.Equal(t, hash, stored.Labels[LabelRevision])
	assert.Equal(t, hash, revision.Hash(StoredSpec(stored)))
	assert.Nil(t, StoredSpec(&appsv1.ControllerRevision{}))

	app.UID = "other-uid"
	ofNamesake, err := Owner{App: app}.Revision(hash, 1, &app.Spec)
	require.NoError(t, err)
	assert.NotEqual(t, stored.Name, ofNamesake.Name)
}
