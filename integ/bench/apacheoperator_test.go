//go:build bench

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// apacheVariable names a folder that holds Apache's operator: its jars in lib, named in the order of its class path, and its chart's crds and conf.
const apacheVariable = "PEER_APACHE"

var apache = subject{name: "apache", isPeer: true}

func hasApache() bool { return os.Getenv(apacheVariable) != "" }

// apacheJob is a FlinkDeployment, with an operator of its own in the application's namespace.
type apacheJob struct {
	b     *testing.B
	app   *harness.App
	edits int
}

const apacheOperator = `
apiVersion: v1
kind: ServiceAccount
metadata: {name: flink}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: flink}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: flink}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: flink}
subjects: [{kind: ServiceAccount, name: flink}]
---
apiVersion: v1
kind: Pod
metadata: {name: apache}
spec:
  serviceAccountName: flink
  containers:
    - name: operator
      image: IMAGE
      command: [java, -cp, "CLASSPATH", -Dlog4j.configurationFile=DIR/conf/log4j-operator.properties, org.apache.flink.kubernetes.operator.FlinkOperator]
      env:
        - {name: OPERATOR_NAMESPACE, value: NAMESPACE}
        - {name: OPERATOR_NAME, value: apache}
        - {name: FLINK_CONF_DIR, value: DIR/conf}
        - {name: JAVA_TOOL_OPTIONS, value: -XX:+TieredCompilation}
      volumeMounts: [{name: data, mountPath: /data}]
  volumes: [{name: data, hostPath: {path: /var/tmp/flinkoperator-data}}]
`

// startApache deploys the job that a patch of our example describes, from a savepoint or from nothing, and waits for its first record.
// It has high availability, without which Apache's operator has no last-state mode and recovers no lost JobManager.
func startApache(b *testing.B, env *harness.Env, app *harness.App, patch harness.Patch, savepoint string) *apacheJob {
	home := os.Getenv(apacheVariable)
	kubectl(b, env, "apply", "--server-side", "-f", filepath.Join(home, "crds"))
	var classPath []string
	for _, folder := range []string{"lib", "conf"} {
		files, err := filepath.Glob(filepath.Join(home, folder, "*"))
		require.NoError(b, err)
		for _, file := range files {
			app.Upload(file, "apache/"+folder)
			if folder == "lib" {
				classPath = append(classPath, app.Dir+"/apache/lib/"+filepath.Base(file))
			}
		}
	}
	app.Shell(`printf '\nkubernetes.operator.watched.namespaces: %s\n' "$2" >>"$1/apache/conf/flink-conf.yaml"`, app.Dir, app.Namespace)
	var ours v1beta1.FlinkApplication
	require.NoError(b, json.Unmarshal([]byte(app.Manifest(patch)), &ours))
	app.ApplyText(strings.NewReplacer("IMAGE", ours.Spec.Image, "CLASSPATH", strings.Join(classPath, ":"), "DIR/", app.Dir+"/apache/", "value: NAMESPACE", "value: "+app.Namespace).Replace(apacheOperator))

	manifest, err := json.Marshal(apacheManifest("peer", apacheSpec(&ours.Spec, app.Dir, savepoint)))
	require.NoError(b, err)
	job, starts := &apacheJob{b: b, app: app}, len(app.Ledger().Starts())
	app.ApplyText(string(manifest))
	b.Cleanup(func() {
		if b.Failed() {
			log, err := env.Kubectl(context.Background(), "", "--namespace", app.Namespace, "logs", "apache", "--tail=30")
			b.Log(log, err)
		}
		// Its operator goes with the namespace.
		_, err := env.Kubectl(context.Background(), "", "--namespace", app.Namespace, "delete", "flinkdeployment", "peer", "--timeout=2m")
		assert.NoError(b, err)
	})
	awaitStarts(b, app, starts+1)
	job.awaitStable()
	return job
}

func apacheManifest(name string, spec harness.Patch) harness.Patch {
	return harness.Patch{"apiVersion": "flink.apache.org/v1beta1", "kind": "FlinkDeployment", "metadata": harness.Patch{"name": name}, "spec": spec}
}

func apacheSpec(ours *v1beta1.FlinkApplicationSpec, dir, savepoint string) harness.Patch {
	settings := ours.FlinkConfig.Settings()
	settings["high-availability.type"], settings["high-availability.storageDir"] = "kubernetes", "file://"+dir+"/ha"
	settings["taskmanager.numberOfTaskSlots"] = fmt.Sprint(*ours.TaskManagerConfig.TaskSlots)
	// By default it never rolls back, and once that is turned on it waits five minutes.
	settings["kubernetes.operator.deployment.rollback.enabled"] = "true"
	if !strings.HasPrefix(settings["state.checkpoints.dir"], "s3:") {
		settings["kubernetes.operator.deployment.readiness.timeout"] = "1m"
	}
	variables := ours.JobManagerConfig.EnvConfig.Env
	if _, inS3 := settings["s3.secret-key"]; inS3 {
		// It fills in no variable in a setting.
		settings["fs.s3a.aws.credentials.provider"] = "com.amazonaws.auth.EnvironmentVariableCredentialsProvider"
		variables = slices.Concat(variables, ours.PodTemplate.Pod().Spec.Containers[0].Env,
			[]corev1.EnvVar{{Name: "AWS_ACCESS_KEY_ID", Value: settings["s3.access-key"]}, {Name: "AWS_SECRET_ACCESS_KEY", Value: "$(S3_SECRET_KEY)"}})
		delete(settings, "s3.secret-key")
	}
	role := func(config v1beta1.RoleConfig) harness.Patch {
		// Ours keeps a fifth of the request out of Flink's process. A limit on the CPU would slow only Apache's pods.
		return harness.Patch{"resource": harness.Patch{"cpu": 0.1, "memory": fmt.Sprint(config.Resources.Requests.Memory().Value()*4/5>>20, "m")}}
	}
	for _, name := range []string{"jobmanager", "taskmanager"} {
		settings["kubernetes."+name+".cpu.limit-factor"], settings["kubernetes."+name+".memory.limit-factor"] = "20", "2"
	}
	job := harness.Patch{
		"jarURI": "local:///opt/flink/usrlib/ledger.jar", "entryClass": ours.EntryClass, "args": strings.Fields(ours.ProgramArgs), "parallelism": ours.Parallelism, "upgradeMode": "savepoint",
	}
	if savepoint != "" {
		job["initialSavepointPath"] = savepoint
	}
	return harness.Patch{
		"image": ours.Image, "imagePullPolicy": "IfNotPresent", "flinkVersion": "v" + strings.ReplaceAll(ours.FlinkVersion, ".", "_"), "serviceAccount": "flink",
		"flinkConfiguration": settings, "jobManager": role(ours.JobManagerConfig.RoleConfig), "taskManager": role(ours.TaskManagerConfig.RoleConfig), "job": job,
		"podTemplate": harness.Patch{"spec": harness.Patch{
			"volumes": ours.Volumes, "containers": []harness.Patch{{"name": "flink-main-container", "env": variables, "volumeMounts": ours.VolumeMounts}},
		}},
	}
}

// awaitStable also waits for a checkpoint of the new job, as our operator does before it calls an update complete.
func (j *apacheJob) awaitStable() {
	awaitLong(j.b, "Apache's operator to call the job stable", func() bool {
		state := j.app.Kubectl("get", "flinkdeployment", "peer", "-o", "jsonpath={.status.lifecycleState} {.status.jobStatus.state} {.status.jobStatus.jobId}")
		fields := strings.Fields(state)
		if len(fields) < 3 || (fields[0] != "STABLE" && fields[0] != "ROLLED_BACK") || fields[1] != "RUNNING" {
			return false
		}
		return strings.Contains(j.app.Kubectl("get", "--raw", "/api/v1/namespaces/"+j.app.Namespace+"/services/peer-rest:8081/proxy/jobs/"+fields[2]+"/checkpoints"), `"status":"COMPLETED"`)
	})
}

// pauseOf returns the ledger's gap from a disturbance until the next start.
func (j *apacheJob) pauseOf(disturb func()) time.Duration {
	starts := len(j.app.Ledger().Starts())
	disturb()
	awaitStarts(j.b, j.app, starts+1)
	pause := lastGap(j.app.Ledger()).length()
	j.awaitStable()
	return pause
}

// update applies a patch of spec.job, and makes sure that the job is replaced.
func (j *apacheJob) update(job harness.Patch) time.Duration {
	j.edits++
	patch, err := json.Marshal(harness.Patch{"spec": harness.Patch{"restartNonce": j.edits, "job": job}})
	require.NoError(j.b, err)
	return j.pauseOf(func() { j.app.Kubectl("patch", "flinkdeployment", "peer", "--type=merge", "--patch", string(patch)) })
}

// medianPauses updates the job in both modes, and returns the better median.
func (j *apacheJob) medianPauses(figures figures, count int) (best time.Duration) {
	var medians []time.Duration
	for _, mode := range []string{"savepoint", "last-state"} {
		var gaps []time.Duration
		for range count {
			gaps = append(gaps, j.update(harness.Patch{"upgradeMode": mode}))
		}
		j.b.Log(mode, "gaps:", gaps)
		medians = append(medians, percentile(gaps, 50))
		figures.add("s-gap-median-"+mode, percentile(gaps, 50).Seconds(), noTarget)
	}
	return slices.Min(medians)
}

// measureApache takes the small job through what BenchmarkDowntime does to ours. It returns the better of the two modes' pauses.
func measureApache(b *testing.B, env *harness.Env, app *harness.App) time.Duration {
	figures, spec := newFigures(b, apache), ledgerSpec(app)
	job := startApache(b, env, app, spec, "")
	best := job.medianPauses(figures, min(*updates, fewTimes))
	figures.add("s-gap-of-a-rescale", job.update(harness.Patch{"parallelism": 2}).Seconds(), noTarget)
	figures.add("s-gap-of-a-lost-JobManager", job.pauseOf(func() { app.Kubectl("delete", "pods", "--selector=component=jobmanager", "--wait=false") }).Seconds(), noTarget)
	figures.add("s-gap-of-a-bad-update", job.update(harness.Patch{"args": strings.Fields(app.Args("--crash", "main"))}).Seconds(), noTarget)
	figures.add("MiB-of-the-operator", number(b, anonymousMemory.FindStringSubmatch(app.Exec("apache", "cat", "/proc/1/status"))[1])/1024, noTarget)
	return best
}
