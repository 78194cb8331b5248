//go:build bench

package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	appsinformers "k8s.io/client-go/informers/apps/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
)

const flinkDeployments = "/apis/flink.apache.org/v1beta1/namespaces/" + namespace + "/flinkdeployments"

// apacheFleetSettings are those of its chart's values, and the port on which the other operators tell of their health.
const apacheFleetSettings = `
kubernetes.operator.reconcile.interval: 15 s
kubernetes.operator.observer.progress-check.interval: 5 s
kubernetes.operator.health.probe.port: 10254
`

// measureApacheFleet has Apache's operator deploy a fleet and watch it. It returns the most memory that this took, in MiB.
func measureApacheFleet(b *testing.B, size int) float64 {
	env, home := startAPIServer(b, apache), os.Getenv(apacheVariable)
	kubectl(b, env, "apply", "--server-side", "-f", filepath.Join(home, "crds"))
	kubectl(b, env, "wait", "--for=condition=Established", "-f", filepath.Join(home, "crds"))
	listener, resolvConf := listenForServices(b)
	serveApplicationClusters(b, env, listener)
	run := fleetRun{fleet: &fleet{b: b, env: env, names: fleetNames(size)}, figures: newFigures(b, apache), operator: prepareApache(b, env, resolvConf)}
	node := kubelet{env: env}
	node.follow(b, appsinformers.NewDeploymentInformer(env.Kube, namespace, 0, nil), func(ctx context.Context, deployment metav1.Object) (func() error, error) {
		return func() error { return nil }, node.reportAvailable(ctx, deployment.GetName())
	})

	run.operator.start()
	peak := run.operator.watchPeak()
	defer peak()
	spec, cpu, began := apacheSpec(&run.example().Spec, "/data", ""), run.cpuTimes(), time.Now()
	each(b, size, func(ctx context.Context, i int) error {
		manifest, err := json.Marshal(apacheManifest(run.names[i], spec))
		if err != nil {
			return err
		}
		return env.Kube.CoreV1().RESTClient().Post().AbsPath(flinkDeployments).SetHeader("Content-Type", "application/json").Body(manifest).Do(ctx).Error()
	})
	require.NoError(b, wait.PollUntilContextTimeout(b.Context(), 5*time.Second, run.patience(30*time.Minute), false, func(ctx context.Context) (bool, error) {
		running, err := countRunningDeployments(ctx, env)
		return running == size, err
	}), "waiting for Apache's operator to call all jobs running")
	run.figures.add("s-until-all-are-Running", time.Since(began).Seconds(), noTarget)
	run.reportCPU("deploy", cpu, size)
	run.rest()
	run.figures.add("MiB-at-the-peak", peak(), noTarget)
	log, err := os.ReadFile(run.operator.log.Name())
	require.NoError(b, err)
	assert.Zero(b, strings.Count(string(log), "Exception while"), "replies of the stand-in that it could not use")
	return peak()
}

func prepareApache(b *testing.B, env *harness.Env, resolvConf string) *operator {
	home, conf := os.Getenv(apacheVariable), b.TempDir()
	settings, err := os.ReadFile(filepath.Join(home, "conf", "flink-conf.yaml"))
	require.NoError(b, err)
	require.NoError(b, os.WriteFile(filepath.Join(conf, "flink-conf.yaml"), append(settings, apacheFleetSettings...), 0o600))
	jars, err := filepath.Glob(filepath.Join(home, "lib", "*"))
	require.NoError(b, err)
	operator := prepareProcess(b, env, apache, resolvConf, env.Config.BearerToken, "java", "-cp", strings.Join(jars, ":"),
		"-Dlog4j.configurationFile="+filepath.Join(home, "conf", "log4j-operator.properties"), "org.apache.flink.kubernetes.operator.FlinkOperator")
	operator.environment = append(operator.environment, "FLINK_CONF_DIR="+conf, "OPERATOR_NAMESPACE="+namespace, "OPERATOR_NAME=apache")
	return operator
}

type flinkDeployment struct {
	Status struct {
		JobStatus struct{ JobID, State string }
	}
}

func getJSON(ctx context.Context, env *harness.Env, path string, into any) error {
	body, err := env.Kube.CoreV1().RESTClient().Get().AbsPath(path).SetHeader("Accept", "application/json").DoRaw(ctx)
	if err != nil {
		return err
	}
	return json.Unmarshal(body, into)
}

func countRunningDeployments(ctx context.Context, env *harness.Env) (int, error) {
	var list struct{ Items []flinkDeployment }
	err := getJSON(ctx, env, flinkDeployments, &list)
	return len(slices.DeleteFunc(list.Items, func(item flinkDeployment) bool { return item.Status.JobStatus.State != "RUNNING" })), err
}

// serveApplicationClusters stands in for JobManagers that have started their job by themselves, under the id that the operator has chosen.
func serveApplicationClusters(b *testing.B, env *harness.Env, listener net.Listener) {
	var jobIDs sync.Map
	began, mux := time.Now().UnixMilli(), http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		b.Errorf("the stand-in for Flink does not know %s %s", r.Method, r.URL.Path)
		w.WriteHeader(http.StatusNotImplemented)
	})
	for pattern, page := range applicationPages {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			name, _, _ := strings.Cut(r.Host, "-rest.")
			jobID, known := jobIDs.Load(name)
			if !known {
				var deployment flinkDeployment
				if getJSON(r.Context(), env, flinkDeployments+"/"+name, &deployment) != nil {
					w.WriteHeader(http.StatusServiceUnavailable)
					return
				}
				jobID, _ = jobIDs.LoadOrStore(name, deployment.Status.JobStatus.JobID)
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(page(jobID.(string), began))
		})
	}
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	b.Cleanup(func() { _ = server.Close() })
}

var applicationPages = map[string]func(jobID string, began int64) object{
	"GET /v1/config":       func(string, int64) object { return object{"flink-version": harness.Flink1, "flink-revision": "0"} },
	"GET /v1/taskmanagers": func(string, int64) object { return object{"taskmanagers": []object{}} },
	"GET /v1/jobs/overview": func(jobID string, began int64) object {
		tasks := object{"total": 2, "running": 2}
		return object{"jobs": []object{{"jid": jobID, "name": "ledger", "state": "RUNNING", "start-time": began, "end-time": -1, "duration": 1, "last-modification": began, "tasks": tasks}}}
	},
	"GET /v1/jobs/{job}/exceptions": func(string, int64) object {
		return object{"all-exceptions": []object{}, "truncated": false, "exceptionHistory": object{"entries": []object{}, "truncated": false}}
	},
	"GET /v1/jobs/{job}/checkpoints": func(jobID string, began int64) object {
		now := time.Now().UnixMilli()
		id, summary := 1+(now-began)/checkpointInterval.Milliseconds(), object{}
		for _, measure := range []string{"checkpointed_size", "state_size", "end_to_end_duration", "alignment_buffered", "processed_data", "persisted_data"} {
			summary[measure] = object{"min": 1, "max": 1, "avg": 1, "p50": 1, "p90": 1, "p95": 1, "p99": 1, "p999": 1}
		}
		entry := json.RawMessage(fmt.Sprintf(checkpointEntry, id, now, fmt.Sprintf("file:/data/ledger/checkpoints/%s/chk-%d", jobID, id)))
		return object{
			"counts": object{"restored": 0, "total": id, "in_progress": 0, "completed": id, "failed": 0}, "summary": summary,
			"latest": object{"completed": entry}, "history": slices.Repeat([]json.RawMessage{entry}, 10),
		}
	},
}
