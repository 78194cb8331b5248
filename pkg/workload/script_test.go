package workload

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// start is what Flink's start script is given.
type start struct {
	conf, plugins string
	arguments     map[string]string
}

// startScript prints its directories and arguments. Its comment is how the script of Flink 1.17 and newer is recognised.
const startScript = `# takes "-D"
printf '%s\0' "$FLINK_CONF_DIR" "$FLINK_PLUGINS_DIR" "${@:2}"`

// startFlink runs settings.bash, as a pod would, before a stand-in for jobmanager.sh in a Flink that has these files.
func startFlink(t *testing.T, settings, files map[string]string, variables ...string) start {
	t.Helper()
	home := t.TempDir()
	files = maps.Clone(files)
	files["bin/jobmanager.sh"], files["bin/config.sh"], files["settings.bash"] = startScript, "", settingsScript
	for name, content := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), []byte(content), 0o644))
	}
	config, err := json.Marshal(settings)
	require.NoError(t, err)
	given := variableOf(containerOf(clusterWith(t, "flinkConfig: "+string(config)), JobManager), SettingsVariable)

	shell := exec.CommandContext(t.Context(), "bash", filepath.Join(home, "bin", "jobmanager.sh"), "start-foreground")
	shell.Dir = home
	// Kubernetes turns $$ into $.
	shell.Env = append([]string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + t.TempDir(), "BASH_ENV=" + filepath.Join(home, "settings.bash"),
		SettingsVariable + "=" + strings.ReplaceAll(given, "$$", "$")}, variables...)
	var complaints strings.Builder
	shell.Stderr = &complaints
	output, err := shell.Output()
	require.NoError(t, err, complaints.String())
	require.Empty(t, complaints.String())
	require.NoFileExists(t, filepath.Join(home, "ran"), "a value was run as a command")

	words := strings.Split(strings.TrimSuffix(string(output), "\x00"), "\x00")
	started := start{conf: words[0], plugins: words[1], arguments: map[string]string{}}
	for i := 2; i < len(words); i += 2 {
		require.Equal(t, "-D", words[i])
		key, value, _ := strings.Cut(words[i+1], "=")
		started.arguments[key] = value
	}
	return started
}

func (s start) read(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(s.conf, name))
	require.NoError(t, err)
	return string(content)
}

// standard reads config.yaml, in which a key must not stand twice.
func (s start) standard(t *testing.T) (values map[string]any) {
	t.Helper()
	require.NoError(t, yaml.UnmarshalStrict([]byte(s.read(t, "config.yaml")), &values))
	for key, value := range s.arguments {
		values[key] = value
	}
	return values
}

// legacy reads flink-conf.yaml as Flink does.
func (s start) legacy(t *testing.T) map[string]any {
	t.Helper()
	values := map[string]any{}
	for line := range strings.Lines(s.read(t, "flink-conf.yaml")) {
		line, _, _ = strings.Cut(line, "#")
		if key, value, _ := strings.Cut(line, ": "); strings.TrimSpace(value) != "" {
			values[key] = strings.TrimSpace(value)
		}
	}
	for key, value := range s.arguments {
		values[key] = value
	}
	return values
}

func TestEveryValueReachesFlinkWhole(t *testing.T) {
	const secret = " my p#ss: 'w0rd' \"*\" \\n & $HOME `touch ran`\t\x07é\n."
	written, want := map[string]string{}, map[string]any{}
	for key, value := range map[string]string{
		"a.spaces": "two  words", "a.comment": "x #y", "a.colon": "k: v", "a.star": "*", "a.quotes": `say "it's"`, "a.backslash": `C:\new\\`,
		"a.empty": "", "a.lines": "one\r\nb.c: two", "a.list": "[a, b]", "a.number": "0x10", "a.unicode": "héllo ✓", "a.ampersand": "a&b\\&",
		"a.command": "$(touch ran) `touch ran` ${x[$(touch ran)]}", "a.price": "5$", "a.shell": "$RANDOM $_key", "a.class": "com.Outer$Inner", "a.$(touch${IFS}ran)": "key",
		"a": "no dot", "a.b": "prefix", "a.b.c": "below",
	} {
		written[key], want[key] = value, value
	}
	for key, change := range map[string][2]string{
		"v.secret": {"$SECRET", secret}, "v.within": {"<${SECRET}>$KEY.", "<" + secret + ">k."}, "v.escaped": {"$$KEY $${KEY}", "$KEY ${KEY}"}, "v.unset": {"a${UNSET}b", "ab"},
	} {
		written[key], want[key] = change[0], change[1]
	}
	for _, locale := range []string{"C", "C.UTF-8"} {
		variables := []string{"SECRET=" + secret + "\n", "KEY=k", "LC_ALL=" + locale}
		assert.Subset(t, startFlink(t, written, map[string]string{"conf/config.yaml": ""}, variables...).standard(t), want, locale)
		assert.Subset(t, startFlink(t, written, map[string]string{"conf/flink-conf.yaml": "", "lib/flink-dist-1.18.1.jar": ""}, variables...).legacy(t), want, locale)
	}
}

func TestTheImagesOwnConfigurationSurvives(t *testing.T) {
	started := startFlink(t, map[string]string{"flat.key": "ours", "long.key": "ours", "restart-strategy": "none", "state.backend": "rocksdb", "env.java.opts.all": "-Dx"}, map[string]string{
		"conf/log4j-console.properties": "rootLogger.level = INFO",
		// Flink 2 ignores this file.
		"conf/flink-conf.yaml": "", "lib/flink-dist-2.1.0.jar": "",
		"conf/config.yaml": "# A comment\nenv.java.opts.all: --add-opens\n'flat.key': theirs\nlong.key:\n- one\n- two\nrestart-strategy:\n  delay: 1 s\nstate.backend: # How\n  incremental: true\nlast.key: kept",
	})
	values := started.standard(t)
	assert.Subset(t, values, map[string]any{
		"env.java.opts.all": "--add-opens", "flat.key": "ours", "long.key": "ours", "last.key": "kept", "restart-strategy.type": "none", "state.backend": "rocksdb",
	})
	assert.Contains(t, started.read(t, "config.yaml"), "restart-strategy:\n  delay: 1 s\nstate.backend: # How\n  incremental: true\n")
	assert.Equal(t, "rootLogger.level = INFO", started.read(t, "log4j-console.properties"))
}

func TestPluginsThatTheEntryPointCouldNotEnable(t *testing.T) {
	files := map[string]string{"opt/s3.jar": "s3", "opt/gs.jar": "gs", "plugins/gs/gs.jar": "gs"}
	assert.Empty(t, startFlink(t, nil, files, "ENABLE_BUILT_IN_PLUGINS=gs.jar").plugins)

	plugins := startFlink(t, nil, files, "ENABLE_BUILT_IN_PLUGINS=gs.jar;s3.jar").plugins
	assert.FileExists(t, filepath.Join(plugins, "s3", "s3.jar"))
	assert.FileExists(t, filepath.Join(plugins, "gs", "gs.jar"))
}

func TestTheUsersOwnBashEnvIsReadFirst(t *testing.T) {
	container := containerOf(clusterWith(t, "jobManagerConfig: {envConfig: {env: [{name: BASH_ENV, value: own.bash}]}}"), JobManager)
	assert.Equal(t, "/etc/flinkoperator/settings.bash", variableOf(container, "BASH_ENV"))
	started := startFlink(t, map[string]string{"a.b": "$TOKEN"}, map[string]string{"own.bash": "export TOKEN=t"},
		"OPERATOR_USER_BASH_ENV=./"+variableOf(container, "OPERATOR_USER_BASH_ENV"))
	assert.Equal(t, "t", started.standard(t)["a.b"])
}

func TestAnArchiveOfTheImageOrTheSpecStays(t *testing.T) {
	const key = "jobmanager.archive.fs.dir"
	archiveWith := func(settings map[string]string, file string) string {
		return startFlink(t, settings, map[string]string{"conf/config.yaml": file}, ArchiveVariable+"=s3://$BUCKET/ended", "BUCKET=b").arguments[key]
	}
	assert.Equal(t, "s3://b/ended", archiveWith(nil, "# jobmanager:\n#   archive:\n"))
	assert.Empty(t, archiveWith(nil, "jobmanager:\n  archive:\n    fs:\n      dir: s3://history\n"))
	assert.Empty(t, archiveWith(map[string]string{key: "s3://history"}, ""))
}
