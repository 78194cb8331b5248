package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Few seeds lose a job between its first checkpoint and the operator's first sight of one.
func TestSimulationOfAJobThatIsLostUnseen(t *testing.T) {
	s := newSimulation(1, false)
	defer s.close()
	design := plainDesign
	design.Code = ownDirectory
	s.apply(simManifest{simDesign: design})
	require.True(t, s.runUntil(time.Minute, func() bool { return s.submitted == 1 }))
	s.crash(time.Minute)
	s.run(30 * time.Second)
	hit(true, sigkill)(s)
	recovered := s.runUntil(10*time.Minute, func() bool { return s.submitted == 2 && s.atRest() })
	require.Empty(t, s.failure, "SIM_SEED=1 breaks %s", s.failure)
	assert.True(t, recovered)
	assert.True(t, s.reached["restore from Checkpoint"])
}
