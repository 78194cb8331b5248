package harness

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/flinkoperator/flinkoperator/integ/image"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// What deploy/examples/ledger.yaml, the base of every test's manifest, is called and where it keeps its files.
const (
	AppName         = "ledger"
	ExampleManifest = "deploy/examples/ledger.yaml"
	ExampleDir      = dataMount + "/ledger"
)

// Patch is a JSON merge patch: maps merge, lists replace, and nil removes.
type Patch = map[string]any

// App is one ledger application, alone in a namespace and a data folder. Its methods fail the test on error.
type App struct {
	Namespace string
	// Dir is the data folder, as pods see it.
	Dir string
	// Labels are those that Manifest gives the resource.
	Labels map[string]string

	t            testing.TB
	env          *Env
	flinkVersion string
	phases       *history[v1beta1.Phase]
}

var unfitForNames = regexp.MustCompile(`[^a-z0-9]+`)

// NewApp prepares for an application, without applying it, and loads the ledger image of its version.
// All of it is removed when the test ends.
func (e *Env) NewApp(t testing.TB, flinkVersion string) *App {
	t.Helper()
	require.NoError(t, e.loadLedger(t.Context(), flinkVersion))
	name := unfitForNames.ReplaceAllString(strings.ToLower(t.Name()), "-")
	namespace, err := e.Kube.CoreV1().Namespaces().Create(t.Context(),
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: name[:min(len(name), 40)] + "-"}}, metav1.CreateOptions{})
	require.NoError(t, err)
	app := &App{Namespace: namespace.Name, Dir: path.Join(dataMount, namespace.Name), t: t, env: e, flinkVersion: flinkVersion, phases: &history[v1beta1.Phase]{}}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), Patience)
		defer cancel()
		if t.Failed() {
			app.saveArtifacts(ctx)
		}
		assert.NoError(t, app.remove(ctx), "cleaning up")
	})
	app.Shell(`mkdir -m 777 "$1"`, app.Dir)
	require.NoError(t, e.WatchPhases(t.Context(), app.Namespace, app.phases.add))
	return app
}

// remove needs no operator, and ends the pods at once so that the next test has the machine.
func (a *App) remove(ctx context.Context) error {
	apps := a.env.Flink.FlinkV1beta1().FlinkApplications(a.Namespace)
	now := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}
	ignoreAbsent := func(err error) error {
		if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	}
	namespaceErr := a.env.Kube.CoreV1().Namespaces().Delete(ctx, a.Namespace, metav1.DeleteOptions{})
	deleteErr := apps.Delete(ctx, AppName, metav1.DeleteOptions{})
	_, finalizerErr := apps.Patch(ctx, AppName, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
	return errors.Join(ignoreAbsent(namespaceErr), ignoreAbsent(deleteErr), ignoreAbsent(finalizerErr),
		a.env.Kube.CoreV1().Pods(a.Namespace).DeleteCollection(ctx, now, metav1.ListOptions{}),
		// A job that is still ending may write between two tries.
		Poll(ctx, "the data folder to go", func() error {
			_, err := a.env.onNode(ctx, `rm -rf "$1"`, a.Dir)
			return err
		}))
}

// In returns the application with a folder below Dir as its data folder, for a job that runs beside another.
func (a *App) In(folder string) *App {
	other := *a
	other.Dir = path.Join(a.Dir, folder)
	return &other
}

// Args returns programArgs for the ledger job: its data folder, then the words given.
func (a *App) Args(more ...string) string {
	return strings.Join(append([]string{"--dir", a.Dir}, more...), " ")
}

// MinorVersion returns a Flink version as spec.flinkVersion has it.
func MinorVersion(flinkVersion string) string {
	return strings.TrimSuffix(flinkVersion, path.Ext(flinkVersion))
}

// Manifest returns the example as JSON, for this Flink version and data folder, with the patch applied to its spec.
func (a *App) Manifest(spec Patch) string {
	a.t.Helper()
	example, err := os.ReadFile(filepath.Join(a.env.Root, ExampleManifest))
	require.NoError(a.t, err)
	manifest, err := yaml.YAMLToJSON([]byte(strings.ReplaceAll(string(example), ExampleDir, a.Dir)))
	require.NoError(a.t, err)
	own := Patch{"metadata": Patch{"labels": a.Labels}, "spec": Patch{"image": image.LedgerName(a.flinkVersion), "flinkVersion": MinorVersion(a.flinkVersion)}}
	ownPatch, err := json.Marshal(own)
	require.NoError(a.t, err)
	for _, patch := range [][]byte{ownPatch, a.specPatch(spec)} {
		manifest, err = jsonpatch.MergePatch(manifest, patch)
		require.NoError(a.t, err)
	}
	return string(manifest)
}

func (a *App) specPatch(spec Patch) []byte {
	a.t.Helper()
	if spec == nil {
		return []byte("{}")
	}
	patch, err := json.Marshal(Patch{"spec": spec})
	require.NoError(a.t, err)
	return patch
}

// TryApply applies Manifest(spec) with kubectl, and returns its refusal.
func (a *App) TryApply(spec Patch) error {
	a.t.Helper()
	_, err := a.env.Kubectl(a.t.Context(), a.Manifest(spec), "--namespace", a.Namespace, "apply", "-f", "-")
	return err
}

// Apply applies Manifest(spec) with kubectl.
func (a *App) Apply(spec Patch) {
	a.t.Helper()
	require.NoError(a.t, a.TryApply(spec))
}

// Deploy applies, and waits until the job runs and has state worth keeping.
func (a *App) Deploy(spec Patch) {
	a.t.Helper()
	a.Apply(spec)
	a.AwaitPhase(v1beta1.PhaseRunning)
	a.AwaitRecords(20)
}

// Patch changes the live spec with kubectl.
func (a *App) Patch(spec Patch) {
	a.t.Helper()
	a.Kubectl("patch", "flinkapplication", AppName, "--type=merge", "--patch", string(a.specPatch(spec)))
}

// Delete asks for the application's deletion, and does not wait.
func (a *App) Delete() {
	a.t.Helper()
	a.Kubectl("delete", "flinkapplication", AppName, "--wait=false")
}

// Kubectl runs kubectl in the application's namespace.
func (a *App) Kubectl(args ...string) string {
	a.t.Helper()
	output, err := a.env.Kubectl(a.t.Context(), "", append([]string{"--namespace", a.Namespace}, args...)...)
	require.NoError(a.t, err)
	return output
}

// Phases returns every phase that the application has entered, in order.
func (a *App) Phases() []v1beta1.Phase { return a.phases.all() }
