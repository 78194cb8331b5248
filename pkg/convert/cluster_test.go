package convert

import (
	"strings"
	"testing"
)

func TestClusterArguments(t *testing.T) {
	const variable = "envVars: [{name: A, value: /b}, {name: S, valueFrom: {secretKeyRef: {name: s, key: s}}}], "
	for _, plain := range []string{plainSpotify, plainGoogle} {
		assertMeanings(t, plain, map[string]meaning{
			"variables":                {spec: variable + "job: {args: [$(A), a$(S)b$(A)]}", want: values{"programArgsList": "[$(A), a$(S)b$(A)]"}},
			"dollar signs":             {spec: variable + "job: {args: [$$(A), $$$$(A), a$$b, $$$, $A, $(A$$]}", want: values{"programArgsList": "[$$(A), $$$(A), a$b, $$, $A, $(A$]"}},
			"a variable of the image":  {spec: "job: {args: [$(FLINK_HOME), $(date +%F)]}", want: values{"programArgsList": "[$$(FLINK_HOME), $(date +%F)]"}},
			"a variable from a Secret": {spec: "envFrom: [{secretRef: {name: s}}], job: {args: [$(B)]}", want: values{"programArgsList": "[$(B)]"}},
			"a variable of a Service":  {spec: "job: {args: [$(KAFKA_SERVICE_HOST)]}", want: values{"programArgsList": "[$(KAFKA_SERVICE_HOST)]"}},
			"the submitter's variable": {spec: "job: {args: [$(FLINK_JM_ADDR)]}", fault: "uses the variable FLINK_JM_ADDR"},
			"a sign before a variable": {spec: variable + "job: {args: [$$$(A)]}", fault: "$$ just before a variable"},
			"a variable in a path":     {spec: variable + "job: {jarFile: $(A)/c.jar, fromSavepoint: $(A)/d}", want: values{"jarURI": "local:///b/c.jar", "savepointPath": "/b/d"}},
			"a secret in a path":       {spec: variable + "job: {fromSavepoint: $(S)}", fault: "spec.job.fromSavepoint uses the variable S"},
			"Python's option to a jar": {spec: "job: {args: [-py, a]}", want: values{"jarURI": "local:///a.jar", "programArgsList": "[-py, a]"}},
		})
	}
}

func TestSpotifyJobs(t *testing.T) {
	assertMeanings(t, plainSpotify, map[string]meaning{
		"Python by its fields":    {spec: "job: {jarFile: null, pyFile: a.py, pyFiles: /b, args: [-pyexec, /c, --d]}", want: values{"python": "{script: /opt/flink/a.py, files: [/b]}", "programArgsList": "[--d]"}},
		"Python by its arguments": {spec: "job: {mode: Application, jarFile: null, className: " + pythonDriver + ", args: [-pym, a]}", want: values{"python": "module: a", "entryClass": "null"}},
		"Python and a jar":        {spec: "job: {pyFile: a.py}", fault: "spec.job.pyFile cannot"},
		"what application mode ignores": {spec: "job: {mode: Application, className: A, classPath: [a], initContainers: [{name: a, image: a}]}",
			want: values{"flinkConfig": "null", "jobManagerConfig/podTemplate": "null"}, remark: "spec.job.initContainers"},
		"a blocking job":              {spec: "job: {mode: Blocking}", remark: "cannot wait"},
		"cores are rounded up":        {spec: "taskManager: {resources: {limits: {cpu: 3500m, memory: 4Gi}}}", want: values{"taskManagerConfig/taskSlots": "2", "parallelism": "6"}},
		"a property without quotes":   {spec: "flinkProperties: {a: 1.10, b: off}", want: values{"flinkConfig": "{a: '1.10', b: 'off'}"}},
		"a property that was cut":     {spec: "flinkProperties: {a: 'b#c'}", fault: "spec.flinkProperties.a has a #"},
		"the same in Flink 2":         {spec: "flinkVersion: '2.0', flinkProperties: {a: 'b#c'}", want: values{"flinkConfig/a": "b#c"}},
		"quotes that Flink 2 removed": {spec: `flinkVersion: '2.0', flinkProperties: {a: "'b'"}`, fault: "spec.flinkProperties.a has quotes"},
		"an empty property":           {spec: "flinkProperties: {a: ''}", want: values{"flinkConfig": "null"}, remark: "it has no value"},
		"a setting for flink run":     {spec: "job: {jarFile: null, pyFile: a.py, args: [-Da=b]}", fault: "has the option -D"},
		"a file has no state":         {remark: "starts from empty state"},
		"a property wins over a port": {spec: "flinkProperties: {taskmanager.rpc.port: 7000}, taskManager: {ports: {rpc: 7001}}", want: values{"flinkConfig/taskmanager.rpc.port": "'7000'"}},
		"a size that Flink refuses":   {spec: "flinkProperties: {taskmanager.memory.process.size: 1.5g}", fault: "process.size would have no effect"},
		"a size above the limit":      {spec: "flinkProperties: {taskmanager.memory.process.size: 3g}", fault: "above the memory limit"},
		"a version that was respelt":  {spec: "flinkVersion: 1.2, image: {name: 'flink:1.20.1'}", want: values{"flinkVersion": "'1.20'"}},
		"defaults of a stored resource": {spec: "jobManager: {memoryOffHeapMin: '0', memoryProcessRatio: 80, replicas: 1, accessScope: Cluster}, taskManager: {deploymentType: StatefulSet}, job: {noLoggingToStdout: false}",
			want: values{"jobManagerConfig/systemMemoryFraction": "null"}},
		"an autoscaler":           {spec: "taskManager: {horizontalPodAutoscaler: {maxReplicas: 9}}", fault: "horizontalPodAutoscaler cannot"},
		"a budget for one role":   {spec: "podDisruptionBudget: {minAvailable: 1, selector: {matchLabels: {component: jobmanager}}}", fault: "podDisruptionBudget.selector cannot"},
		"an Ingress with no host": {spec: "jobManager: {ingress: {}}", remark: "needs a host"},
	})
}

func TestClusterPods(t *testing.T) {
	const initContainers, mounted = "jobManagerConfig/podTemplate/spec/initContainers", "volumes: [{name: v}], volumeMounts: [{name: v, mountPath: /v}]"
	assertMeanings(t, plainSpotify, map[string]meaning{
		"the submitter's init container": {
			spec: "envVars: [{name: A, value: a}], hadoopConfig: {configMapName: h}, job: {" + mounted + ", initContainers: [{name: i, image: i, env: [{name: A, value: own}]}]}",
			want: values{initContainers: `[{name: i, image: i, env: [{name: A, value: own}, {name: HADOOP_CONF_DIR, value: /etc/hadoop/conf}],
				volumeMounts: [{name: v, mountPath: /v}, {name: hadoop-config-volume, mountPath: /etc/hadoop/conf, readOnly: true}]}]`},
		},
		"a sidecar without quotes": {spec: "taskManager: {nodeSelector: {spot: yes}, sidecars: [{name: s, image: s, args: [1.10], env: [{name: A, value: 010}]}]}",
			want: values{"taskManagerConfig/podTemplate/spec": "{nodeSelector: {spot: 'yes'}, containers: [{name: s, image: s, args: ['1.10'], env: [{name: A, value: '010'}]}]}"}},
		"a probe's defaults": {spec: "jobManager: {livenessProbe: {periodSeconds: 7}}", want: values{
			"jobManagerConfig/podTemplate/spec/containers": "[{name: flink, livenessProbe: {tcpSocket: {port: rpc}, periodSeconds: 7, timeoutSeconds: 10, initialDelaySeconds: 5, failureThreshold: 5}}]"}},
		"a misspelt variable":         {spec: "envVars: [{name: A, vaule: a}]", fault: "env[0].vaule is no field"},
		"two volumes of one name":     {spec: "jobManager: {volumes: [{name: v, emptyDir: {}}]}, job: {volumes: [{name: v, secret: {}}]}", fault: "spec.job.volumes[v] cannot move"},
		"the submitter's credentials": {spec: "job: {podAnnotations: {role: reader}}", fault: "spec.job.podAnnotations.role cannot"},
		"the submitter's mesh":        {spec: "job: {podAnnotations: {sidecar.istio.io/inject: 'false'}}", remark: "spec.job.podAnnotations"},
		"the submitter's user":        {spec: "job: {securityContext: {runAsUser: 5}}", fault: "spec.job.securityContext cannot"},
		"the JobManager's claim":      {spec: "jobManager: {volumeClaimTemplates: [{metadata: {name: c}, spec: {}}]}", fault: "the claim c would lose its files"},
		"too many copies": {spec: "envVars: [" + strings.Repeat("{name: A},", maxCopies/2+1) + "], job: {initContainers: [{name: a, image: a}, {name: b, image: b}]}",
			fault: "more than 5000 variables and mounts"},
	})
	assertMeanings(t, plainGoogle, map[string]meaning{
		"an init container has its pod's mounts": {spec: "envVars: [{name: A, value: a}], jobManager: {" + mounted + ", initContainers: [{name: i, image: i}]}",
			want: values{initContainers: "[{name: i, image: i, volumeMounts: [{name: v, mountPath: /v}]}]"}},
	})
}
