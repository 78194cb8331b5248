package ledger

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const firstJob = "1000 start 0 a/1\n1050 tick 1 a/1\n1100 tick 2 a/1\n1150 tick 3 a/1\n"

func parse(t *testing.T, text string) Ledger {
	t.Helper()
	ledger, err := Parse(text)
	require.NoError(t, err)
	return ledger
}

func TestParseLeavesOutAnUnfinishedLine(t *testing.T) {
	assert.Equal(t, Ledger{{time.UnixMilli(1000), Start, 0, "a/1"}}, parse(t, "1000 start 0 a/1\n1050 ti"))
}

func TestParseRefusesAGarbledLine(t *testing.T) {
	_, err := Parse("1000 start many a/1\n")
	assert.ErrorContains(t, err, "many")
}

func TestDowntimeIsTheLongestPauseBetweenTicks(t *testing.T) {
	ledger := parse(t, firstJob+"3000 restore 3 b/2\n3650 tick 4 b/2\n3700 tick 5 b/2\n")
	assert.Equal(t, 2500*time.Millisecond, ledger.Downtime())
	assert.Len(t, ledger.Starts(), 2)
}

func TestStateKept(t *testing.T) {
	for name, c := range map[string]struct {
		text        string
		maxReplayed int
		complaint   string
	}{
		"exact restore":           {text: firstJob + "2000 restore 3 b/2\n"},
		"allowed replay":          {text: firstJob + "2000 restore 1 b/2\n", maxReplayed: 2},
		"restart before any tick": {text: "900 start 0 a/1\n" + firstJob},
		"too much replay":         {text: firstJob + "2000 restore 1 b/2\n", maxReplayed: 1, complaint: "rewound"},
		"empty start":             {text: firstJob + "2000 start 0 b/2\n", maxReplayed: 100, complaint: "lost"},
		"damaged block":           {text: firstJob + "2000 restore 3 b/2\n2010 corrupt 7 b/2\n", complaint: "damaged"},
		"nothing counted":         {text: "1000 start 0 a/1\n", complaint: "no record"},
	} {
		t.Run(name, func(t *testing.T) {
			err := parse(t, c.text).CheckStateKept(c.maxReplayed)
			if c.complaint == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, c.complaint)
			}
		})
	}
}

func TestOneWriter(t *testing.T) {
	handover := firstJob + "2000 restore 3 b/2\n2050 tick 4 b/2\n"
	assert.NoError(t, parse(t, handover).CheckOneWriter())
	assert.ErrorContains(t, parse(t, handover+"2060 tick 4 a/1\n").CheckOneWriter(), "two writers")
}

func TestCommitsKept(t *testing.T) {
	commits := parse(t, "1120 commit 2 a/1\n2500 commit 9 b/2\n")
	assert.NoError(t, parse(t, firstJob+"2000 restore 2 b/2\n").CheckCommitsKept(commits))
	assert.ErrorContains(t, parse(t, firstJob+"2000 restore 1 b/2\n").CheckCommitsKept(commits), "state lost")
	assert.ErrorContains(t, parse(t, firstJob).CheckCommitsKept(nil), "nothing")
}
