package harness

import (
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"
)

// ShownSettings returns what the job has written for --show, in order: for each main(), the values that Flink has, and then those in its file.
func (a *App) ShownSettings() (values []string) {
	a.t.Helper()
	for line := range strings.Lines(a.readFile("settings.log")) {
		value, err := url.QueryUnescape(strings.TrimSuffix(line, "\n"))
		require.NoError(a.t, err)
		values = append(values, value)
	}
	return values
}
