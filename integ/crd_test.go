//go:build integration

package integ

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/revision"
)

// editedExample returns the example's text after replacements, given as pairs of old and new text.
func editedExample(t *testing.T, edits ...string) string {
	t.Helper()
	example, err := os.ReadFile(filepath.Join(env.Root, harness.ExampleManifest))
	require.NoError(t, err)
	for i := 0; i < len(edits); i += 2 {
		require.Contains(t, string(example), edits[i])
	}
	return strings.NewReplacer(edits...).Replace(string(example))
}

// dryApply returns what the API server would store. The namespace is one in which no demo has left the example.
func dryApply(t *testing.T, manifest string) (*v1beta1.FlinkApplication, error) {
	t.Helper()
	output, err := env.Kubectl(t.Context(), manifest, "--namespace=kube-public", "apply", "--dry-run=server", "--output=json", "-f", "-")
	if err != nil {
		return nil, err
	}
	var app v1beta1.FlinkApplication
	require.NoError(t, json.Unmarshal([]byte(output), &app))
	return &app, nil
}

func TestApplyRefusesAWrongFieldByName(t *testing.T) {
	for _, test := range []struct{ old, written, want string }{
		{"parallelism: 1", "parallelism: 1\n  paralelism: 2", `unknown field "spec.paralelism"`},
		{"taskSlots: 2", "taskslots: 2", `unknown field "spec.taskManagerConfig.taskslots"`},
		{"hostPath:", "hostpath:", `unknown field "spec.volumes[0].hostpath"`},
		{"  jarName: ledger.jar\n", "", "spec.jarName: Required value"},
		{"parallelism: 1", "parallelism: 0", "spec.parallelism: Invalid value"},
		{"parallelism: 1", `parallelism: "1"`, "spec.parallelism: Invalid value"},
		{"taskSlots: 2", "taskSlots: 3000000000", "spec.taskManagerConfig.taskSlots"},
		{`flinkVersion: "1.20"`, "flinkVersion: 1.20", "spec.flinkVersion: Invalid value"},
		{"parallelism: 1", "parallelism: 1\n  deleteMode: savepoint", "spec.deleteMode: Unsupported value"},
		{"parallelism: 1", "parallelism: 1\n  uiPort: 70000", "spec.uiPort: Invalid value"},
		{"memory: 1Gi", "memory: 1GB", "spec.jobManagerConfig.resources.requests.memory: Invalid value"},
		{"name: ledger", "name: ledger.v2", "metadata.name becomes part of Service names"},
	} {
		_, err := dryApply(t, editedExample(t, test.old, test.written))
		assert.ErrorContains(t, err, test.want, test.written)
	}
}

func TestSpellingsOfAManifestShareItsHash(t *testing.T) {
	plain, err := dryApply(t, editedExample(t))
	require.NoError(t, err)
	for name, edits := range map[string][]string{
		"saved on Windows":   {"# A stateful", "\ufeff# A stateful", "\n", "\r\n"},
		"markers and spaces": {"apiVersion", "---\napiVersion", "\n", "  \n\n"},
		"quoted":             {"ledger.jar", `"ledger.jar"`, "interval: 2s", "interval: '2s'"},
		"block scalars":      {"programArgs: ", "programArgs: >-\n    ", "interval: 2s", "interval: |\n      2s"},
		"nested settings":    {"web.upload.dir: /opt/flink", "web: {upload: {dir: /opt/flink}}"},
		"other units":        {"memory: 1Gi", "memory: 1024Mi", "cpu: 100m", "cpu: 0.1"},
		"a whole float":      {"parallelism: 1", "parallelism: 1.0"},
		"empty values":       {"parallelism: 1", "parallelism: 1\n  restartNonce: ''\n  securityContext:\n  imagePullSecrets: []\n  deleteMode: ''"},
		"defaults":           {"parallelism: 1", "parallelism: 1\n  imagePullPolicy: IfNotPresent\n  uiPort: 8081\n  deploymentMode: Dual"},
		"annotated":          {"name: ledger", "name: ledger\n  labels: {team: a}\n  annotations: {example.com/checksum: 1f2e}"},
	} {
		t.Run(name, func(t *testing.T) {
			app, err := dryApply(t, editedExample(t, edits...))
			require.NoError(t, err)
			assert.Empty(t, app.Validate())
			assert.Equal(t, revision.Hash(&plain.Spec), revision.Hash(&app.Spec))
		})
	}
}
