package workload

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

func variableOf(container corev1.Container, name string) string {
	for _, variable := range container.Env {
		if variable.Name == name {
			return variable.Value
		}
	}
	return ""
}

func propertiesOf(container corev1.Container, variable string) map[string]string {
	properties := map[string]string{}
	for line := range strings.Lines(variableOf(container, variable)) {
		key, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		properties[key] = value
	}
	return properties
}

func TestTheOfficialEntryPointGetsNoKeyThatIsAPrefix(t *testing.T) {
	container := containerOf(clusterWith(t, "flinkConfig: {a: x, a.b: z, state.backend: rocksdb, env.java.opts.all: -Dx=1}"), JobManager)
	properties := propertiesOf(container, "FLINK_PROPERTIES")
	assert.Subset(t, properties, map[string]string{"a.b": "z", "state.backend.type": "rocksdb"})
	for _, key := range []string{"a", "state.backend", "env.java.opts.all"} {
		assert.NotContains(t, properties, key)
	}
	assert.Equal(t, []string{"jobmanager"}, container.Args)
}

func TestOlderImagesGetTheKeysAsWritten(t *testing.T) {
	container := containerOf(clusterWith(t, "flinkConfig: {state.backend: rocksdb, env.java.opts: -Da=1 -Db=2}"), JobManager)
	assert.Subset(t, propertiesOf(container, "OPERATOR_FLINK_CONFIG"), map[string]string{"state.backend": "rocksdb", "env.java.opts": "-Da=1 -Db=2"})
}

func TestJVMOptionsAddUpForEachRole(t *testing.T) {
	cluster := clusterWith(t, `flinkConfig: {env.java.default-opts.all: -Ddefault, env.java.opts: -Dall,
		env.java.opts.jobmanager: -Djm, env.java.opts.taskmanager: -Dtm1 -Dtm2}`)
	assert.Equal(t, "-Ddefault -Dall -Djm", variableOf(containerOf(cluster, JobManager), "FLINK_ENV_JAVA_OPTS_JM"))
	assert.Equal(t, "-Ddefault -Dall -Dtm1 -Dtm2", variableOf(containerOf(cluster, TaskManager), "FLINK_ENV_JAVA_OPTS_TM"))
}

func TestJVMOptionsAreTextToTheShell(t *testing.T) {
	for written, want := range map[string]string{
		`-Xlog:gc*:file=/tmp/gc-%p.log`:          `-Xlog:gc*:file=/tmp/gc-%p.log`,
		`-Da="quoted" -Db='*' -Dc=it's`:          `-Da=quoted -Db=* -Dc=it's`,
		"-Da=$(pwd) -Db=`pwd` -Dc=x;pwd -Dd=a|b": "-Da=$(pwd) -Db=`pwd` -Dc=x;pwd -Dd=a|b",
		`-Da={x,y} -Db=~ -Dc=#é& -Dd=$1$$`:       `-Da={x,y} -Db=~ -Dc=#é& -Dd=$1$$`,
		`-Da=$HOST_IP -Db=${HOST_IP}x`:           `-Da=10.0.0.1 -Db=10.0.0.1x`,
		`-Da=$$HOST_IP -Db=${HOST_IP:-x}`:        `-Da=$HOST_IP -Db=${HOST_IP:-x}`,
	} {
		quoted, err := json.Marshal(written)
		require.NoError(t, err)
		container := containerOf(clusterWith(t, "flinkConfig: {env.java.opts.all: "+string(quoted)+"}"), TaskManager)

		// Kubernetes turns $$ into $, and Flink's start script passes the options through eval.
		shell := exec.CommandContext(t.Context(), "bash", "-c", `eval echo ${OPTIONS}`)
		shell.Dir = t.TempDir()
		shell.Env = []string{"HOST_IP=10.0.0.1", "OPTIONS=" + strings.ReplaceAll(variableOf(container, "FLINK_ENV_JAVA_OPTS_TM"), "$$", "$")}
		got, err := shell.Output()
		require.NoError(t, err, written)
		assert.Equal(t, want+"\n", string(got), written)
	}
}
