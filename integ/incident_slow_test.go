//go:build integration && slow

package integ

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// suspects are the causes that the plugin can name. Any that an incident does not list is a false one.
var suspects = map[string]*regexp.Regexp{
	"network":           regexp.MustCompile(`network polic|JobManagerUnreachable`),
	"high availability": regexp.MustCompile(`(?i)high ?availability`),
	"checkpoints":       regexp.MustCompile(`checkpoints of job|slow storage|takes no checkpoints`),
	"memory":            regexp.MustCompile(`(?i)memory`),
	"image":             regexp.MustCompile(`ImagePullFailed|cannot get its image`),
	"room":              regexp.MustCompile(`Unschedulable|quota`),
	"code":              regexp.MustCompile(`job's code|ProgramFailed`),
	"load":              regexp.MustCompile(`(?i)falling ?behind|BackPressured|Look for back pressure`),
	"no cause":          regexp.MustCompile(`names no cause|gives no cause|A fatal exception has occurred`),
	"nothing wrong":     regexp.MustCompile(`no setting puts`),
}

type incident struct {
	name string
	// spec is laid over the example. Without it, the fault hits the job that runs.
	spec  harness.Patch
	fault harness.Fault
	// cause is a pattern that both commands have to print, and kind lists the suspects that belong to it.
	cause, kind string
	// also holds patterns that status has to print too.
	also []string
}

// diagnose returns what the two commands say of the application now, without the events, which tell of earlier incidents too.
func diagnose(plugin harness.Plugin) (status, doctor string) {
	status, _, _ = strings.Cut(plugin.Succeeds("status", harness.AppName), "\nEvents:")
	for line := range strings.Lines(plugin.Run("", "doctor").Out) {
		if strings.Contains(line, "/"+harness.AppName+" ") {
			doctor += line
		}
	}
	// The namespace is named after the test.
	namespace := regexp.MustCompile(`test[a-z0-9-]+`)
	return namespace.ReplaceAllString(status, "ns"), namespace.ReplaceAllString(doctor, "ns")
}

func (i incident) check(t *testing.T, app *harness.App, plugin harness.Plugin) {
	t.Helper()
	var status, doctor string
	defer func() { t.Logf("%s:\n%s\n%s", i.name, status, doctor) }()
	app.Await("status and doctor to name the cause of: "+i.name, func() bool {
		status, doctor = diagnose(plugin)
		named := regexp.MustCompile(`problem .*(?:` + i.cause + `)`).MatchString(doctor)
		for _, pattern := range append([]string{i.cause}, i.also...) {
			named = named && regexp.MustCompile(pattern).MatchString(status)
		}
		return named
	})
	for suspect, pattern := range suspects {
		if !strings.Contains(i.kind, suspect) {
			assert.NotRegexp(t, pattern, strings.ReplaceAll(status+doctor, "JobManager's memory", ""), "%s is put down to %s", i.name, suspect)
		}
	}
}

func flinkContainer(fields harness.Patch) harness.Patch {
	fields["name"] = "flink"
	return harness.Patch{"podTemplate": harness.Patch{"spec": harness.Patch{"containers": []harness.Patch{fields}}}}
}

func setting(key, value string) harness.Patch {
	return harness.Patch{"flinkConfig": harness.Patch{key: value}}
}

var badJVMOption = incident{
	name: "JVM option", spec: flinkContainer(harness.Patch{"env": []harness.Patch{{"name": "JAVA_TOOL_OPTIONS", "value": "-XX:-BytecodeVerificationRemote"}}}),
	cause: `VM option 'BytecodeVerificationRemote' is diagnostic`,
}

func TestIncidentsOfAnUpdateShowTheirCause(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	plugin := app.Plugin()
	memory := func(amount string) harness.Patch {
		return harness.Patch{"taskManagerConfig": harness.Patch{"resources": harness.Patch{"requests": harness.Patch{"memory": amount}}}}
	}
	for _, broken := range []incident{
		{name: "image", spec: harness.Patch{"image": "absent:1", "imagePullPolicy": "Never"}, cause: `cannot get its image.*absent:1`, kind: "image"},
		badJVMOption,
		{name: "too little memory", spec: memory("256Mi"), cause: `(?i:memory).*spec.taskManagerConfig.resources`, kind: "memory"},
		{name: "no node large enough", spec: memory("9Ti"), cause: `cannot be scheduled.*Insufficient memory`, kind: "room, memory"},
		{
			name: "Secret in a variable", cause: `secret "db" not found`,
			spec: flinkContainer(harness.Patch{"env": []harness.Patch{{"name": "DB", "valueFrom": harness.Patch{"secretKeyRef": harness.Patch{"name": "db", "key": "url"}}}}}),
		},
		{
			name: "Secret in a volume", cause: `secret "keys" not found`,
			spec: harness.Patch{"taskManagerConfig": harness.Patch{"podTemplate": harness.Patch{"spec": harness.Patch{
				"volumes":    []harness.Patch{{"name": "keys", "secret": harness.Patch{"secretName": "keys"}}},
				"containers": []harness.Patch{{"name": "flink", "volumeMounts": []harness.Patch{{"name": "keys", "mountPath": "/keys"}}}},
			}}}},
		},
		{name: "ServiceAccount", spec: harness.Patch{"serviceAccountName": "absent"}, cause: `serviceaccount "absent" not found`},
		{
			name: "init container", cause: `Container fetch .* code 3: the model is not there`,
			spec: harness.Patch{"podTemplate": harness.Patch{"spec": harness.Patch{"initContainers": []harness.Patch{
				{"name": "fetch", "image": app.Get().Spec.Image, "command": []string{"bash", "-c", "echo fetching; echo the model is not there; exit 3"}},
			}}}},
		},
		{name: "setting that Flink refuses", spec: setting("slot.idle.timeout", "soon"), cause: `value 'soon' for key 'slot.idle.timeout'`},
		{name: "JobManager that fails as it starts", spec: setting("rest.bind-address", "192.0.2.1"), cause: `BindException|Could not start rest endpoint`},
		{name: "jar", spec: harness.Patch{"jarName": "absent.jar"}, cause: `absent.jar`, kind: "code"},
		{name: "class", spec: harness.Patch{"entryClass": "ledger.Absent"}, cause: `ClassNotFoundException: ledger.Absent`, kind: "code"},
		{name: "main", spec: harness.Patch{"programArgs": app.Args("--crash", "main")}, cause: `asked to crash in main`, kind: "code"},
		{name: "state", spec: harness.Patch{"programArgs": app.Args("--uid", "other")}, cause: `no operator for the state`},
		{name: "storage", spec: setting("state.checkpoints.dir", "file:///proc/denied"), cause: `/proc/denied`},
		{
			name: "task exception", spec: harness.Patch{"programArgs": app.Args("--crash", "task")}, cause: `keeps failing.*asked to fail the task`,
			also: []string{`Phase: +DeployFailed`, `Operator: +Source: numbers -> count`, `At: +ledger.Count.flatMap\(Count.java:\d+\)`},
		},
	} {
		app.Apply(broken.spec)
		broken.check(t, app, plugin)
	}

	app.Kubectl("create", "quota", "full", "--hard=pods=0")
	app.Apply(harness.Patch{"restartNonce": "quota"})
	incident{name: "quota", cause: `exceeded quota: full`, kind: "room"}.check(t, app, plugin)
	app.AssertStateKept(0)

	history := plugin.Succeeds("history", harness.AppName)
	t.Logf("history:\n%s", history)
	assert.Regexp(t, `never +Failed \(JobFailing\) .* --crash task\n`, history)
	failed := regexp.MustCompile(`(?m)^(\d+) .*Failed \(JobFailing\)`).FindStringSubmatch(history)
	require.NotNil(t, failed)
	assert.Contains(t, plugin.Run("", "rollback", harness.AppName, "--to", failed[1]).Err, "revision "+failed[1]+" failed when it was last tried")
}

func TestIncidentsOfARunningJobShowTheirCause(t *testing.T) {
	app := env.NewApp(t, harness.Flink2)
	app.Deploy(harness.Patch{"taskManagerConfig": harness.Patch{"resources": harness.Patch{"limits": harness.Patch{"memory": "1300Mi"}}}})
	plugin := app.Plugin()
	for _, broken := range []incident{
		{name: "checkpoints", fault: harness.FailSnapshot, cause: `checkpoints of job .* keep failing.*asked to fail the snapshot`, kind: "checkpoints"},
		{
			name: "crash loop", fault: harness.FailTask, cause: `completes no checkpoints because it keeps failing.*asked to fail the task`,
			also: []string{`restarted at least \d+ times`, `Operator: +Source: numbers -> count`, `At: +ledger.Count.flatMap\(Count.java:\d+\)`},
		},
		{name: "memory leak", fault: harness.LeakMemory, cause: `killed for want of memory`, kind: "memory"},
	} {
		app.SetFault(broken.fault)
		broken.check(t, app, plugin)
		if broken.fault != harness.LeakMemory {
			app.ClearFault(broken.fault)
		}
		app.AwaitRecords(20)
		app.AwaitCondition(v1beta1.ConditionCheckpointing, metav1.ConditionTrue, "")
	}
}

func TestIncidentOfASlowSink(t *testing.T) {
	env.Operator.Configure(t, "operator: {resyncPeriod: 2s}")
	for version, broken := range map[string]incident{
		harness.Flink1: {
			name: "slow sink", spec: harness.Patch{"programArgs": "200"}, cause: `FallingBehind.*bottleneck is "slow sink`,
			also: []string{`Job: +Yellow`, `Throughput: +(1[5-9]|2[0-4]) records a second`, `Backlog: +\d+ records, growing by 1[6-9]\d a second`, `Busiest: +slow sink.*busy (9\d|100)%`, `the sources wait (9\d|100)%`},
		},
		harness.Flink2: {name: "slow sink, backlog unknown", spec: harness.Patch{"programArgs": "0"}, cause: `BackPressured.*bottleneck is "slow sink`, also: []string{`Backlog: +unknown`}},
	} {
		t.Run(version, func(t *testing.T) {
			app := env.NewApp(t, version)
			broken.kind, broken.spec["entryClass"] = "load", "ledger.Feed"
			app.Apply(broken.spec)
			broken.check(t, app, app.Plugin())
			assert.Regexp(t, `flinkoperator_application_keeping_up\{[^}]*`+app.Namespace+`"\} 0\n`, env.Metrics(t))
			assert.Regexp(t, `flinkoperator_application_busy_ratio\{[^}]*vertex="slow sink`, env.Metrics(t))
		})
	}
}

func TestIncidentOutlastsItsPods(t *testing.T) {
	app := env.NewApp(t, harness.Flink1)
	app.Deploy(nil)
	env.Operator.Configure(t, "operator: {maxErrDuration: 30s}")
	app.Apply(badJVMOption.spec)
	app.AwaitPhase(v1beta1.PhaseDeployFailed)
	app.Await("the failed cluster to go", func() bool { return len(app.Pods(harness.JobManager)) == 1 })
	plugin := app.Plugin()
	badJVMOption.check(t, app, plugin)
	assert.Contains(t, plugin.Succeeds("logs", harness.AppName, "--follow=false"), "Could not create the Java Virtual Machine")
	assert.Contains(t, plugin.Succeeds("logs", harness.AppName, "--crashed", "--role=jm"), "must be enabled via -XX:+UnlockDiagnosticVMOptions")
	assert.Contains(t, plugin.Succeeds("history", harness.AppName), "-XX:-BytecodeVerificationRemote")
}

func TestASlowJobManagerIsNoIncident(t *testing.T) {
	t.Parallel()
	app := env.NewApp(t, harness.Flink1)
	app.Apply(harness.Patch{"jobManagerConfig": harness.Patch{"resources": harness.Patch{"limits": harness.Patch{"cpu": "100m"}}}})
	app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, "Waiting for the JobManager")
	_, doctor := diagnose(app.Plugin())
	assert.Regexp(t, `^unknown .*only the spec was checked`, doctor)
	app.AwaitPhase(v1beta1.PhaseSubmittingJob)
	app.AwaitPhase(v1beta1.PhaseRunning)
	for _, event := range app.Events() {
		assert.NotEqual(t, corev1.EventTypeWarning, event.Type, event.Message)
	}
}
