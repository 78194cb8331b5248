package totals

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCheckComplete(t *testing.T) {
	for name, test := range map[string]struct {
		values []string
		fault  string
	}{
		"intact":             {[]string{"1 1 1 a", "2 2 2 a", "1 51 52 b", "1 101 153 b"}, ""},
		"replayed":           {[]string{"1 1 1 a", "1 51 52 a", "1 51 52 b", "1 101 153 b"}, "payment 51 was answered twice"},
		"started over":       {[]string{"1 1 1 a", "1 51 52 a", "1 1 1 b", "1 51 52 b"}, "payment 1 was answered twice"},
		"a commit was lost":  {[]string{"1 1 1 a", "2 2 2 a", "1 101 153 b"}, "payment 51 was skipped"},
		"the first was lost": {[]string{"2 2 2 a", "1 51 52 b", "1 101 153 b"}, "payment 1 was skipped"},
		"state was lost":     {[]string{"1 1 1 a", "2 2 2 a", "1 51 51 b", "1 101 152 b"}, "account 1 was not kept"},
		"the last was lost":  {[]string{"1 1 1 a", "2 2 2 a", "1 51 52 b"}, "4 payments have 3 results"},
	} {
		t.Run(name, func(t *testing.T) {
			results, err := Parse(test.values)
			require.NoError(t, err)
			if err := results.CheckComplete(4); test.fault == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, test.fault)
			}
		})
	}
}

func TestReleasesShowsTwoJobsWritingInTurn(t *testing.T) {
	results, err := Parse([]string{"1 1 1 a", "2 2 2 a", "3 3 3 b", "4 4 4 a"})
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b", "a"}, results.Releases())
}
