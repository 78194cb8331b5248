//go:build bench

package bench

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// fleet is copies of the example, as their user and their JobManagers see them.
type fleet struct {
	b     *testing.B
	env   *harness.Env
	fake  *jobManagers
	names []string
	// autoscaler is nil unless they have one.
	autoscaler *v1beta1.Autoscaler
}

func newFleet(b *testing.B, env *harness.Env, fake *jobManagers, size int) *fleet {
	f := &fleet{b: b, env: env, fake: fake, names: fleetNames(size)}
	b.Cleanup(func() {
		_, unknown := fake.requests()
		assert.Empty(b, unknown, "requests that the stand-in for Flink does not know")
		fake.with(f.names, func(app *fakeApp) { assert.NoError(b, app.fault) })
	})
	return f
}

func fleetNames(size int) (names []string) {
	for i := range size {
		names = append(names, fmt.Sprint("ledger-", i))
	}
	return names
}

func (f *fleet) example() *v1beta1.FlinkApplication {
	text, err := os.ReadFile(filepath.Join(f.env.Root, harness.ExampleManifest))
	require.NoError(f.b, err)
	var example v1beta1.FlinkApplication
	require.NoError(f.b, yaml.Unmarshal(text, &example))
	example.Spec.Autoscaler = f.autoscaler
	return &example
}

func (f *fleet) countSteady() (count int) {
	list, err := f.env.Flink.FlinkV1beta1().FlinkApplications(namespace).List(f.b.Context(), metav1.ListOptions{})
	require.NoError(f.b, err)
	for _, app := range list.Items {
		if status := app.Status.Autoscaler; status != nil && status.Reason == v1beta1.AutoscalerSteady {
			count++
		}
	}
	return count
}

// gaps returns each pause between two jobs of an application.
func (f *fleet) gaps() (gaps []time.Duration) {
	f.fake.with(f.names, func(app *fakeApp) { gaps = append(gaps, app.gaps...) })
	return gaps
}

// assertNoWarnings shows that the stand-ins have led the operator along the ordinary path.
func (f *fleet) assertNoWarnings() {
	warnings, err := f.env.Kube.CoreV1().Events(namespace).List(f.b.Context(), metav1.ListOptions{FieldSelector: "type=Warning"})
	require.NoError(f.b, err)
	messages := map[string]string{}
	for _, warning := range warnings.Items {
		messages[warning.Reason] = warning.Message
	}
	assert.Empty(f.b, messages)
}

// each makes its requests eight at a time.
func each(b *testing.B, count int, request func(ctx context.Context, i int) error) {
	group, ctx := errgroup.WithContext(b.Context())
	group.SetLimit(8)
	for i := range count {
		group.Go(func() error { return request(ctx, i) })
	}
	require.NoError(b, group.Wait())
}

// apply and update return when they began.
func (f *fleet) apply() time.Time {
	example, began := f.example(), time.Now()
	each(f.b, len(f.names), func(ctx context.Context, i int) error {
		app := example.DeepCopy()
		app.Name = f.names[i]
		_, err := f.env.Flink.FlinkV1beta1().FlinkApplications(namespace).Create(ctx, app, metav1.CreateOptions{})
		return err
	})
	return began
}

func (f *fleet) update(names []string) time.Time {
	began := time.Now()
	patch := fmt.Appendf(nil, `{"spec":{"restartNonce":"%d"}}`, began.UnixNano())
	each(f.b, len(names), func(ctx context.Context, i int) error {
		_, err := f.env.Flink.FlinkV1beta1().FlinkApplications(namespace).Patch(ctx, names[i], types.MergePatchType, patch, metav1.PatchOptions{})
		return err
	})
	return began
}

// awaitJobs returns how many of the applications have started a job since a moment, and how long the last took.
func (f *fleet) awaitJobs(names []string, since time.Time, limit time.Duration) (started int, took time.Duration) {
	var starts []time.Time
	if wait.PollUntilContextTimeout(f.b.Context(), 200*time.Millisecond, limit, true, func(context.Context) (bool, error) {
		starts = f.fake.startedSince(names, since)
		return len(starts) == len(names), nil
	}) != nil {
		return len(starts), time.Since(since)
	}
	return len(starts), starts[len(starts)-1].Sub(since)
}

// awaitRunning waits for the phase of every application. It is for the end of a rollout, since each look lists them all.
func (f *fleet) awaitRunning() {
	pause := max(200*time.Millisecond, time.Duration(len(f.names))*time.Millisecond)
	require.NoError(f.b, wait.PollUntilContextTimeout(f.b.Context(), pause, 3*harness.Patience, false, func(ctx context.Context) (bool, error) {
		var list struct {
			Items []struct{ Status struct{ Phase v1beta1.Phase } }
		}
		err := getJSON(ctx, f.env, path.Join("/apis", v1beta1.SchemeGroupVersion.String(), "namespaces", namespace, "flinkapplications"), &list)
		for _, app := range list.Items {
			if app.Status.Phase != v1beta1.PhaseRunning {
				return false, err
			}
		}
		return err == nil, err
	}), "waiting for the phase Running")
}
