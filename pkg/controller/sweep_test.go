package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestARecordOutlastsItsTimeWhileANamesakeWaitsToResume(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	s.apply(simManifest{simDesign: plainDesign})
	require.True(t, s.runUntil(time.Minute, s.atRest))
	first := s.life()
	s.must(s.server.Delete(s.app(), false))
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app() == nil }))

	s.apply(simManifest{simDesign: plainDesign, options: v1beta1.FlinkApplicationSpec{Suspend: true}})
	s.run(simSettings.RestorePointTTL + time.Hour)
	s.edit(func(manifest *simManifest) { manifest.options.Suspend = false })
	require.True(t, s.runUntil(time.Minute, func() bool { return s.app().Status.Current != nil }), s.failure)
	assert.Equal(t, v1beta1.SourceNamesake, s.app().Status.Current.RestorePoint.Source)
	s.run(time.Minute)
	assert.Nil(t, s.recordOf(first))
}
