//go:build bench

package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// rollout is what the operator took for the whole fleet, and wrote for each application.
type rollout struct {
	took                     time.Duration
	statuses, events, writes float64
	peakMebibytes            float64
}

func (r fleetRun) measureRollout(work func()) rollout {
	ownWrites := func() float64 {
		if r.operator.isPeer {
			return 0
		}
		return r.operator.writes()
	}
	ownBefore, before := ownWrites(), writesByKind(r.b, r.env)
	peak, began := r.operator.watchPeak(), time.Now()
	defer peak()
	work()
	measured := rollout{took: time.Since(began), peakMebibytes: peak()}
	// The last clusters are removed, and the last events sent, after the phase is Running.
	time.Sleep(10 * time.Second)
	size, after := float64(min(len(r.names), 1000)), writesByKind(r.b, r.env)
	measured.writes = (ownWrites() - ownBefore) / size
	for _, kind := range slices.Sorted(maps.Keys(after)) {
		mean := (after[kind] - before[kind]) / size
		if mean >= 0.05 {
			r.b.Logf("%5.2f %s", mean, kind)
		}
		switch {
		case strings.Contains(kind, `resource="flinkapplications",scope="resource",subresource="status"`):
			measured.statuses += mean
		case strings.Contains(kind, `resource="events"`):
			measured.events += mean
		}
	}
	return measured
}

// compareWithBareClient stops the operator, and has a client that decides nothing make its writes for as many more applications.
// It returns the 99th percentile of the time that this client takes for a write of status.
func (r fleetRun) compareWithBareClient(deploy, update rollout) time.Duration {
	r.figures.add("writes/update", update.writes, r.targets.writes)
	r.figures.add("status-writes/update", update.statuses, noTarget)
	r.operator.stop()
	bare := r.newBareClient()
	for _, step := range []struct {
		name, cluster string
		ours          rollout
		work          func(context.Context, int, rollout) error
	}{{"deploy", firstCluster, deploy, bare.deploy}, {"update", secondCluster, update, bare.update}} {
		began := time.Now()
		each(r.b, len(r.names), func(ctx context.Context, i int) error { return step.work(ctx, i, step.ours) })
		bare.awaitPods(step.cluster)
		took := time.Since(began)
		r.figures.add("s-for-a-bare-client-to-"+step.name, took.Seconds(), noTarget)
		r.figures.add("times-that-to-"+step.name, step.ours.took.Seconds()/took.Seconds(), r.targets.timesBare)
	}
	oneWrite := percentile(slices.Concat(bare.statusTimes...), 99)
	r.figures.add("s-p99-for-its-write-of-status", oneWrite.Seconds(), noTarget)
	return oneWrite
}

const firstCluster, secondCluster = "aaaaaaaa", "bbbbbbbb"

// awaitPods gives the stand-in for the kubelet its time, as the operator has to.
func (c *bareClient) awaitPods(cluster string) {
	require.NoError(c.b, wait.PollUntilContextTimeout(c.b.Context(), time.Second, harness.Patience, true, func(ctx context.Context) (bool, error) {
		last := c.apps[len(c.apps)-1].Name
		pods, err := c.env.Kube.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: workload.LabelApp + "=" + last})
		running := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool {
			return pod.Annotations[workload.LabelCluster] != cluster || pod.Status.Phase != corev1.PodRunning
		})
		return len(running) == 2, err
	}), "waiting for the pods of the bare client's last application")
}

// bareClient writes copies of one application and of its objects, through the operator's own client.
type bareClient struct {
	*fleet
	api     *kube.Clients
	model   *v1beta1.FlinkApplication
	objects []unstructured.Unstructured
	apps    []*v1beta1.FlinkApplication
	created [][]kube.Object
	// statusTimes holds how long each write of each application's status took.
	statusTimes [][]time.Duration
}

func (r fleetRun) newBareClient() *bareClient {
	api, err := kube.NewClients(rest.CopyConfig(r.env.Config))
	require.NoError(r.b, err)
	// The first ones may hang in a further update.
	model, err := r.env.Flink.FlinkV1beta1().FlinkApplications(namespace).Get(r.b.Context(), r.names[len(r.names)-1], metav1.GetOptions{})
	require.NoError(r.b, err)
	listed, err := r.env.Kubectl(r.b.Context(), "", "get", "configmaps,networkpolicies,controllerrevisions,services,deployments", "--namespace", namespace, "--selector", workload.LabelApp+"="+model.Name, "-o", "json")
	require.NoError(r.b, err)
	var list unstructured.UnstructuredList
	require.NoError(r.b, list.UnmarshalJSON([]byte(listed)))
	// It has two revisions by now.
	first := slices.IndexFunc(list.Items, func(object unstructured.Unstructured) bool { return object.GetKind() == "ControllerRevision" })
	return &bareClient{
		fleet: r.fleet, api: api, model: model, objects: slices.Delete(list.Items, first, first+1),
		apps: make([]*v1beta1.FlinkApplication, len(r.names)), created: make([][]kube.Object, len(r.names)), statusTimes: make([][]time.Duration, len(r.names)),
	}
}

func (c *bareClient) deploy(ctx context.Context, i int, like rollout) (err error) {
	app := &v1beta1.FlinkApplication{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("bare-", i)}, Spec: c.model.Spec}
	if app, err = c.env.Flink.FlinkV1beta1().FlinkApplications(namespace).Create(ctx, app, metav1.CreateOptions{}); err != nil {
		return err
	}
	if c.apps[i], err = c.api.SetFinalizers(ctx, app, []string{v1beta1.Finalizer}); err != nil {
		return err
	}
	c.created[i], err = c.create(ctx, app.Name, firstCluster, func(*unstructured.Unstructured) bool { return true })
	return errors.Join(err, c.report(ctx, i, like))
}

func (c *bareClient) update(ctx context.Context, i int, like rollout) (err error) {
	name := c.apps[i].Name
	patch := []byte(`{"spec":{"restartNonce":"bare"}}`)
	if c.apps[i], err = c.env.Flink.FlinkV1beta1().FlinkApplications(namespace).Patch(ctx, name, types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
		return err
	}
	_, err = c.create(ctx, name, secondCluster, func(object *unstructured.Unstructured) bool {
		return object.GetKind() == "ControllerRevision" || strings.Contains(object.GetName(), c.model.Status.DeployHash)
	})
	for _, old := range c.created[i] {
		switch resource := resourceOf(old); {
		case resource != "controllerrevisions" && strings.Contains(old.GetName(), firstCluster):
			foreground := &metav1.DeleteOptions{}
			if resource == "deployments" {
				foreground.PropagationPolicy = new(metav1.DeletePropagationForeground)
			}
			err = errors.Join(err, c.request(c.env.Kube.CoreV1().RESTClient().Delete(), old).Body(foreground).Do(ctx).Error())
		case resource == "configmaps" || resource == "services":
			err = errors.Join(err, c.request(c.env.Kube.CoreV1().RESTClient().Patch(types.MergePatchType), old).Body([]byte(`{"metadata":{"annotations":{"changed":"yes"}}}`)).Do(ctx).Error())
		}
	}
	return errors.Join(err, c.report(ctx, i, like))
}

func resourceOf(object kube.Object) string {
	return strings.ToLower(object.GetObjectKind().GroupVersionKind().Kind) + "s"
}

func (c *bareClient) request(request *rest.Request, object kube.Object) *rest.Request {
	group := map[bool]string{true: "/apis/apps/v1", false: "/api/v1"}[resourceOf(object) == "deployments"]
	return request.AbsPath(path.Join(group, "namespaces", namespace, resourceOf(object), object.GetName()))
}

// create makes the wanted objects of the model, for another application and cluster.
func (c *bareClient) create(ctx context.Context, name, cluster string, wanted func(*unstructured.Unstructured) bool) (created []kube.Object, _ error) {
	for _, original := range c.objects {
		if !wanted(&original) {
			continue
		}
		text, err := json.Marshal(original.Object)
		if err != nil {
			return nil, err
		}
		decoded, _, err := scheme.Codecs.UniversalDeserializer().Decode([]byte(strings.NewReplacer(c.model.Name, name, c.model.Status.DeployHash, cluster).Replace(string(text))), nil, nil)
		if err != nil {
			return nil, err
		}
		object := decoded.(kube.Object)
		object.SetResourceVersion("")
		object.SetUID("")
		if original.GetKind() == "ControllerRevision" {
			object.SetName(name + "-" + cluster)
		}
		if service, isService := object.(*corev1.Service); isService && service.Spec.ClusterIP != corev1.ClusterIPNone {
			service.Spec.ClusterIP, service.Spec.ClusterIPs = "", nil
		}
		if err := c.api.Create(ctx, object); err != nil {
			return nil, err
		}
		object.GetObjectKind().SetGroupVersionKind(original.GroupVersionKind())
		created = append(created, object)
	}
	return created, nil
}

// report writes as many statuses and events as the operator did, on average over the fleet.
func (c *bareClient) report(ctx context.Context, i int, like rollout) (err error) {
	shareOf := func(mean float64) int { return int(math.Floor(mean*float64(i+1)) - math.Floor(mean*float64(i))) }
	for range shareOf(like.statuses) {
		app := *c.apps[i]
		app.Status = c.model.Status
		app.Status.Reason = app.ResourceVersion
		began := time.Now()
		if c.apps[i], err = c.api.UpdateStatus(ctx, &app); err != nil {
			return err
		}
		c.statusTimes[i] = append(c.statusTimes[i], time.Since(began))
	}
	for range shareOf(like.events) {
		_, err := c.env.Kube.CoreV1().Events(namespace).Create(ctx, &corev1.Event{
			ObjectMeta: metav1.ObjectMeta{GenerateName: c.apps[i].Name + "."}, InvolvedObject: corev1.ObjectReference{Namespace: namespace, Name: c.apps[i].Name},
			Reason: "Bare", Message: c.model.Status.Current.RestorePoint.Path,
		}, metav1.CreateOptions{})
		if err != nil {
			return err
		}
	}
	return nil
}
