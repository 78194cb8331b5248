package controller

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
)

// playCleanLife deploys, updates, rolls back and deletes with no fault but one crash, and returns how each of these ended.
func playCleanLife(crashAt int, outage time.Duration, traced bool) (s *simulation, ends []string) {
	s = newSimulation(1, traced)
	crashed := false
	await := func(done func() bool) {
		for s.runUntil(outage+5*time.Minute, func() bool { return done() || (!crashed && s.steps == crashAt) }) && !crashed && s.steps == crashAt {
			crashed = true
			s.crash(outage)
		}
	}
	for nonce, defect := range []simDefect{"", "", crashInTask} {
		design := plainDesign
		design.Nonce, design.Defect = nonce, defect
		s.apply(simManifest{simDesign: design})
		await(func() bool { return s.operator != nil && s.atRest() && s.unsettled() == "" })
		end := fmt.Sprint(s.app().Status.Phase, " ", s.app().Status.Reason)
		for _, job := range s.flink.Writers() {
			end += fmt.Sprintf(", revision %d from %s", s.designOf(job).Nonce, s.app().Status.Current.RestorePoint.Source)
		}
		ends = append(ends, fmt.Sprintf("%s, %d jobs so far", end, len(s.flink.Jobs())))
	}

	s.deleteApp("", true)
	await(func() bool { return s.operator != nil && len(s.server.All()) == 1 })
	s.settleDeletion()
	for _, object := range s.server.All() {
		ends = append(ends, kubesim.Kind(object))
	}
	if record := s.recordOf(s.life()); record != nil {
		// After an hour Flink has forgotten a stopped job, and the record can only say where its savepoint is.
		named := record.Final || (outage > time.Hour && record.SavepointDirectory != "")
		ends = append(ends, fmt.Sprintf("savepoint: %t, named: %t, expires: %t", s.life().newest[0].Savepoint, named, !record.ExpiresAt.IsZero()))
	}
	return s, ends
}

func TestACrashAtAnyStepChangesNothing(t *testing.T) {
	want := []string{
		"Running JobRunning, revision 0 from FirstDeploy, 1 jobs so far",
		"Running JobRunning, revision 1 from Savepoint, 2 jobs so far",
		"DeployFailed JobFailing, revision 1 from Savepoint, 4 jobs so far",
		"ConfigMap", "savepoint: true, named: true, expires: true",
	}
	clean, ends := playCleanLife(-1, 0, false)
	clean.close()
	require.Empty(t, clean.failure)
	require.Equal(t, want, ends)
	require.Greater(t, clean.steps, 100)

	for _, outage := range []time.Duration{time.Second, 70 * time.Minute} {
		inParallel(clean.steps, func(step int) bool {
			s, ends := playCleanLife(step, outage, false)
			s.close()
			if s.failure == "" && assert.ObjectsAreEqual(want, ends) {
				return true
			}
			s, _ = playCleanLife(step, outage, true)
			defer s.close()
			t.Errorf("After a crash at step %d and an outage of %s, it ends as %q:\n%s", step, outage, ends, s.trace)
			return false
		})
	}
}
