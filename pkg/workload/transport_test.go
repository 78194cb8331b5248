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

func TestWhatTheEntryPointWouldSpoilIsAlsoAnArgument(t *testing.T) {
	for _, test := range []struct {
		config string
		// The texts are as Kubernetes gets them, which reads $$ as $.
		argument   string
		properties map[string]string
		withheld   string
	}{
		{config: "a: 1, b: true, c: 'file:///x?y=z'", properties: map[string]string{"a": "1", "b": "true", "c": "file:///x?y=z"}},
		{config: "a: two words", argument: "a=two words", properties: map[string]string{"a": "two words"}},
		{config: "a: 'x#y'", argument: "a=x#y"},
		{config: `a: 'say "it''s"'`, argument: `a=say "it's"`},
		{config: "a: ''", argument: "a="},
		{config: `a: "one\nb: two"`, argument: "a=one\nb: two", withheld: "b"},
		{config: "a: x, a.b: z", argument: "a=x", properties: map[string]string{"a.b": "z"}, withheld: "a"},
		{config: "state.backend: rocksdb", argument: "state.backend=rocksdb", properties: map[string]string{"state.backend.type": "rocksdb"}, withheld: "state.backend"},
		{config: "restart-strategy: none, restart-strategy.type: fixed-delay", argument: "restart-strategy=none", properties: map[string]string{"restart-strategy.type": "fixed-delay"}},
		{config: "env.java.opts.all: -Dx=1", argument: "env.java.opts.all=-Dx=1", withheld: "env.java.opts.all"},
		{config: "taskmanager.memory.managed.size: 1 gb", properties: map[string]string{"taskmanager.memory.managed.size": "1 gb"}},
		{config: "a: $HOST_IP", properties: map[string]string{"a": "$HOST_IP"}},
		{config: "a: 'on ${HOST_IP} for $UNKNOWN'", argument: "a=on $(HOST_IP) for $$UNKNOWN"},
		{config: "a: $$HOST_IP", argument: "a=$$HOST_IP"},
		{config: "a: $(APP_NAME) costs 5$", argument: "a=$$(APP_NAME) costs 5$$", properties: map[string]string{"a": "$$(APP_NAME) costs 5$"}},
	} {
		for _, role := range []Role{JobManager, TaskManager} {
			container := containerOf(clusterWith(t, "flinkConfig: {"+test.config+"}"), role)
			want := []string{string(role)}
			if test.argument != "" {
				want = append(want, "-D", test.argument)
			}
			assert.Equal(t, want, container.Args, test.config)
			properties := propertiesOf(container, "FLINK_PROPERTIES")
			assert.Subset(t, properties, test.properties, test.config)
			assert.NotContains(t, properties, test.withheld, test.config)
		}
	}
}

func TestArgumentsSeeTheVariablesOfTheirOwnRole(t *testing.T) {
	for _, env := range []string{"env: [{name: KEY, value: v}]", "envFrom: [{secretRef: {name: keys}}]"} {
		cluster := clusterWith(t, "{flinkConfig: {a: Bearer $KEY}, taskManagerConfig: {envConfig: {"+env+"}}}")
		assert.Contains(t, containerOf(cluster, TaskManager).Args, "a=Bearer $(KEY)", env)
		assert.Contains(t, containerOf(cluster, JobManager).Args, "a=Bearer $$KEY", env)
	}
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
