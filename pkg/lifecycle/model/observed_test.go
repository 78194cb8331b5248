package model

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestATaskManagerThatWasKilledStandsInForNoOther(t *testing.T) {
	two := Pods{Processes: []string{"a", "b"}}
	assert.True(t, two.AllAmong([]string{"b", "a", "a"}))
	assert.False(t, two.AllAmong([]string{"a", "a"}), "restarted in its pod")
	assert.False(t, two.AllAmong([]string{"a", "gone"}), "replaced by another pod")
	assert.False(t, Pods{Processes: []string{"b"}, Members: []Pod{{IP: "a"}, {IP: "b"}}}.AllAmong([]string{"a"}), "not yet restarted")
	assert.False(t, Pods{Processes: []string{"node", "node"}}.AllAmong([]string{"node", "gone"}), "on the host's network")
	assert.False(t, Pods{Processes: []string{"b"}, Members: []Pod{{}, {IP: "b"}}}.AllAmong([]string{"gone"}), "its replacement is pending")
	assert.False(t, two.AllAmong(nil))
	assert.True(t, Pods{Members: []Pod{{}}}.AllAmong(nil), "no process runs")

	assert.True(t, two.AllAmong([]string{"name-1", "name-2"}), "names that are no addresses are counted")
	assert.False(t, two.AllAmong([]string{"name-1"}))
}
