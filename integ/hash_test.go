//go:build integration

package integ

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/revision"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

func TestHashSurvivesTheAPIServer(t *testing.T) {
	const seeds = 150
	dryRun := metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict}
	// Each deprecated kind of volume would log a warning.
	quiet := rest.CopyConfig(env.Config)
	quiet.WarningHandler = rest.NoWarnings{}
	deployments := appsclient.NewForConfigOrDie(quiet).Deployments(metav1.NamespaceDefault)
	hashes, defaulted := map[string]bool{}, 0
	for seed := range uint64(seeds) {
		text := specMaker{rand.New(rand.NewPCG(seed, 0))}.spec()
		about := fmt.Sprintf("seed %d:\n%s", seed, text)
		app := &v1beta1.FlinkApplication{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "hash"}}
		require.NoError(t, yaml.UnmarshalStrict([]byte(text), &app.Spec), about)
		want := revision.Hash(&app.Spec)
		hashes[want] = true

		// The text goes as written, not as Go would encode it.
		body, err := yaml.YAMLToJSON([]byte("{apiVersion: flink.k8s.io/v1beta1, kind: FlinkApplication, metadata: {name: hash}, spec: " + text + "}"))
		require.NoError(t, err, about)
		var stored v1beta1.FlinkApplication
		require.NoError(t, env.Flink.FlinkV1beta1().RESTClient().Post().Namespace(app.Namespace).Resource("flinkapplications").
			VersionedParams(&dryRun, metav1.ParameterCodec).Body(body).Do(t.Context()).Into(&stored), about)
		require.Empty(t, stored.Validate(), about)
		assert.Equal(t, want, revision.Hash(&stored.Spec), "the resource, %s", about)

		cluster := workload.NewCluster(workload.Owner{App: &stored, RecordUID: "record"}, want[:8], &stored.Spec, workload.Options{})
		deployment, err := deployments.Create(t.Context(), cluster.Deployment(workload.TaskManager), dryRun)
		require.NoError(t, err, about)
		copied := specCopiedFrom(deployment.Spec.Template.Spec, &stored.Spec)
		assert.Equal(t, want, revision.Hash(copied), "the Deployment's defaults, %s", about)
		if !assert.ObjectsAreEqual(stored.Spec.Volumes, copied.Volumes) {
			defaulted++
		}
	}
	assert.Len(t, hashes, seeds, "different specs share a hash")
	assert.Greater(t, defaulted, seeds/2, "the server had little to default, so this showed little")
}

// specCopiedFrom returns the spec as it would be had its author copied it from a live TaskManager Deployment.
func specCopiedFrom(pod corev1.PodSpec, written *v1beta1.FlinkApplicationSpec) *v1beta1.FlinkApplicationSpec {
	spec, container := written.DeepCopy(), pod.Containers[0]
	// The operator's own come last.
	spec.Volumes, spec.VolumeMounts = pod.Volumes[:len(written.Volumes)], container.VolumeMounts[:len(written.VolumeMounts)]
	spec.SecurityContext, spec.ImagePullPolicy = pod.SecurityContext, container.ImagePullPolicy
	role := &spec.TaskManagerConfig
	role.Resources, role.Affinity, role.Tolerations, role.NodeSelector = &container.Resources, pod.Affinity, pod.Tolerations, pod.NodeSelector
	role.EnvConfig.Env, role.EnvConfig.EnvFrom = container.Env[len(container.Env)-len(role.EnvConfig.Env):], container.EnvFrom
	return spec
}

// specMaker writes valid specs, in YAML's flow style, that leave out what the API server would fill in.
type specMaker struct{ *rand.Rand }

func (m specMaker) one(choices ...string) string { return choices[m.IntN(len(choices))] }

// some returns a random subset, in which @ is an item's own number.
func (m specMaker) some(choices ...string) string {
	var chosen []string
	for i, choice := range choices {
		if m.IntN(3) == 0 {
			chosen = append(chosen, strings.ReplaceAll(choice, "@", fmt.Sprint(i)))
		}
	}
	return strings.Join(chosen, ", ")
}

func (m specMaker) spec() string {
	fields := []string{
		"image: flink, jarName: job.jar, entryClass: a.Job, parallelism: 1",
		m.some("imagePullPolicy: "+m.one("IfNotPresent", "Always"), "restartNonce: ''", "uiPort: 8081",
			"securityContext: {"+m.some("runAsUser: 0", "runAsNonRoot: false", "supplementalGroups: []", "seccompProfile: {type: RuntimeDefault}")+"}"),
		"flinkConfig: {" + m.some("k@: true", "k@: 0", "k@: 1.50", "k@: 1e21", "k@: 9007199254740993", "k@: null", "k@: ''", "k@: ' a  <b> é '",
			"k@: {nested: {deep: 1}}", "k@: [a, 1]") + "}",
		"volumes: [{name: first, emptyDir: {}}, " + m.volumes() + "]",
		"volumeMounts: [" + m.some("{name: first, mountPath: /@}", "{name: first, mountPath: /@, readOnly: false, mountPropagation: None}") + "]",
		"taskManagerConfig: {" + m.role() + "}",
	}
	return "{" + strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), ",\n") + "}"
}

func (m specMaker) volumes() string {
	const items = "items: [{path: a, fieldRef: {fieldPath: metadata.name}}, {path: b, resourceFieldRef: {containerName: taskmanager, resource: limits.cpu}}]"
	sources := []string{
		"",
		"emptyDir: {sizeLimit: " + m.one("1024Mi", "0.5Gi", "1e9", "1000000") + "}",
		"hostPath: {path: /a}",
		"configMap: {name: c" + m.one("", ", defaultMode: 0", ", optional: false", ", items: [{key: a, path: a}]") + "}",
		"secret: {secretName: s}",
		"downwardAPI: {" + m.one("", items) + "}",
		"projected: {sources: [" + m.some("{serviceAccountToken: {path: token}}", "{configMap: {name: c}}", "{secret: {name: s}}", "{downwardAPI: {"+items+"}}") + "]}",
		"persistentVolumeClaim: {claimName: c}",
		"ephemeral: {volumeClaimTemplate: {" + m.one("", "metadata: {labels: {a: b}}, ") + "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}}",
		"csi: {driver: example.com}",
		"nfs: {server: nfs, path: /a}",
		"iscsi: {targetPortal: portal, iqn: 'iqn.2001-04.com.example:disk', lun: 0}",
		"rbd: {monitors: [monitor], image: disk}",
		"azureDisk: {diskName: disk, diskURI: 'https://example.blob.core.windows.net/vhds/disk.vhd'}",
		"scaleIO: {gateway: gateway, system: s, volumeName: v, secretRef: {name: s}}",
	}
	for i, source := range sources {
		sources[i] = "{name: v@, " + source + "}"
	}
	return m.some(sources...)
}

func (m specMaker) role() string {
	term := "{topologyKey: zone, " + m.some("labelSelector: {}", "namespaceSelector: {}", "namespaces: []") + "}"
	return "resources: {requests: {memory: " + m.one("2Gi", "2048Mi", "1.5Gi", "2e9", "2000000000") + ", cpu: " + m.one("1", "0.25", "'0.5'", "1000m", "0.0001") + "}}, " + m.variables() + ", " + m.some(
		"nodeSelector: {"+m.some("a: b", "c: ''")+"}",
		"tolerations: ["+m.some("{key: a}", "{operator: Exists}", "{key: b, effect: NoExecute, tolerationSeconds: 0}")+"]",
		"affinity: {"+m.some("nodeAffinity: {}", "podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: ["+term+"]}")+"}",
	)
}

func (m specMaker) variables() string {
	return "envConfig: {envFrom: [" + m.some("{configMapRef: {name: c}}", "{prefix: S_, secretRef: {name: s}}") + "], env: [" + m.some(
		"{name: V@}", "{name: V@, value: ''}",
		"{name: V@, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}",
		"{name: V@, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}",
		"{name: V@, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1024Ki}}}",
		"{name: V@, valueFrom: {secretKeyRef: {name: s, key: k}}}",
		"{name: V@, valueFrom: {configMapKeyRef: {name: c, key: k}}}",
	) + "]}"
}
