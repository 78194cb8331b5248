// Package kube is all that the controller reads from Kubernetes and writes to it: the caches, what they show, and the requests.
package kube

import (
	"context"
	"encoding/json"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	appsv1client "k8s.io/client-go/kubernetes/typed/apps/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	networkingv1client "k8s.io/client-go/kubernetes/typed/networking/v1"
	policyv1client "k8s.io/client-go/kubernetes/typed/policy/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/record"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/client/clientset/versioned"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// Object is a Deployment, Service, Ingress, ControllerRevision, ConfigMap, PodDisruptionBudget or NetworkPolicy.
type Object interface {
	metav1.Object
	runtime.Object
}

// API is all that a reconcile asks of the API server.
type API interface {
	GetApp(ctx context.Context, key cache.ObjectName) (*v1beta1.FlinkApplication, error)
	// UpdateStatus and SetFinalizers fail unless the application is unchanged.
	UpdateStatus(ctx context.Context, app *v1beta1.FlinkApplication) (*v1beta1.FlinkApplication, error)
	SetFinalizers(ctx context.Context, app *v1beta1.FlinkApplication, finalizers []string) (*v1beta1.FlinkApplication, error)

	GetDeployment(ctx context.Context, key cache.ObjectName) (*appsv1.Deployment, error)
	Create(ctx context.Context, object Object) error
	// TryCreate is a dry run of Create.
	TryCreate(ctx context.Context, object Object) error
	// Claim adds labels and owners to this very object.
	Claim(ctx context.Context, object Object, meta metav1.ObjectMeta) error
	// Scale fails if the Deployment's spec has changed. A request that arrives late could otherwise take TaskManagers from a later job.
	Scale(ctx context.Context, deployment *appsv1.Deployment, replicas int32) error
	// MarkPod sets or clears the deletion cost under which a ReplicaSet removes a pod before the others.
	MarkPod(ctx context.Context, key cache.ObjectName, doomed bool) error
	SetRules(ctx context.Context, live, wanted *networkingv1.Ingress) error
	// Route gives a Service another selector and other ports.
	Route(ctx context.Context, service *corev1.Service, to corev1.ServiceSpec) error
	// Refit makes a live accessory the wanted one.
	Refit(ctx context.Context, live, wanted Object) error
	// SetData fails with a conflict if the record has changed: a late or stale write would undo the one that names the final savepoint.
	SetData(ctx context.Context, stored *corev1.ConfigMap, data map[string]string) error
	// Remove deletes this very object. A Deployment stays until its pods are gone.
	Remove(ctx context.Context, object Object) error
	RemoveHighAvailabilityData(ctx context.Context, namespace, clusterName string) error

	// ReadLog returns the end of the log of a container that has crashed.
	ReadLog(ctx context.Context, namespace string, crash Crash) (string, error)
	// Put creates or replaces a ConfigMap that no cache holds.
	Put(ctx context.Context, configMap *corev1.ConfigMap) error
}

// Clients reaches the API server.
type Clients struct {
	flink      versioned.Interface
	apps       appsv1client.AppsV1Interface
	core       corev1client.CoreV1Interface
	networking networkingv1client.NetworkingV1Interface
	policy     rest.Interface
}

// NewClients uses protobuf for the built-in kinds.
func NewClients(restConfig *rest.Config) (*Clients, error) {
	flink, err := versioned.NewForConfig(restConfig)
	if err != nil {
		return nil, err
	}
	builtIn := rest.CopyConfig(restConfig)
	builtIn.ContentType = runtime.ContentTypeProtobuf
	apps, err := appsv1client.NewForConfig(builtIn)
	if err != nil {
		return nil, err
	}
	core, err := corev1client.NewForConfig(builtIn)
	if err != nil {
		return nil, err
	}
	policy, err := policyv1client.NewForConfig(builtIn)
	if err != nil {
		return nil, err
	}
	networking, err := networkingv1client.NewForConfig(builtIn)
	return &Clients{flink: flink, apps: apps, core: core, networking: networking, policy: policy.RESTClient()}, err
}

// GetApp implements API.
func (c *Clients) GetApp(ctx context.Context, key cache.ObjectName) (*v1beta1.FlinkApplication, error) {
	return c.flink.FlinkV1beta1().FlinkApplications(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
}

// UpdateStatus asks for the metadata alone in reply, since the rest is what was sent.
func (c *Clients) UpdateStatus(ctx context.Context, app *v1beta1.FlinkApplication) (*v1beta1.FlinkApplication, error) {
	result := c.flink.FlinkV1beta1().RESTClient().Put().Namespace(app.Namespace).Resource("flinkapplications").Name(app.Name).SubResource("status").
		SetHeader("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json").Body(app).Do(ctx)
	body, err := result.Raw()
	if err != nil {
		return nil, result.Error()
	}
	var reply metav1.PartialObjectMetadata
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, err
	}
	return WithMetadata(app, reply.ObjectMeta), nil
}

// WithMetadata returns an application as it is after a write of its status.
func WithMetadata(sent *v1beta1.FlinkApplication, metadata metav1.ObjectMeta) *v1beta1.FlinkApplication {
	written := *sent
	written.ObjectMeta, written.StatusError = metadata, ""
	return &written
}

// SetFinalizers implements API.
func (c *Clients) SetFinalizers(ctx context.Context, app *v1beta1.FlinkApplication, finalizers []string) (*v1beta1.FlinkApplication, error) {
	patch, err := json.Marshal(fields{"metadata": fields{"resourceVersion": app.ResourceVersion, "finalizers": finalizers}})
	if err != nil {
		return nil, err
	}
	return c.flink.FlinkV1beta1().FlinkApplications(app.Namespace).Patch(ctx, app.Name, types.MergePatchType, patch, metav1.PatchOptions{})
}

type fields map[string]any

func (c *Clients) resourceOf(object Object) (rest.Interface, string) {
	switch object.(type) {
	case *appsv1.Deployment:
		return c.apps.RESTClient(), "deployments"
	case *appsv1.ControllerRevision:
		return c.apps.RESTClient(), "controllerrevisions"
	case *corev1.Service:
		return c.core.RESTClient(), "services"
	case *networkingv1.Ingress:
		return c.networking.RESTClient(), "ingresses"
	case *networkingv1.NetworkPolicy:
		return c.networking.RESTClient(), "networkpolicies"
	case *policyv1.PodDisruptionBudget:
		return c.policy, "poddisruptionbudgets"
	case *corev1.Pod:
		return c.core.RESTClient(), "pods"
	case *corev1.ConfigMap:
		return c.core.RESTClient(), "configmaps"
	}
	panic(fmt.Sprintf("no client for %T", object))
}

// GetDeployment implements API.
func (c *Clients) GetDeployment(ctx context.Context, key cache.ObjectName) (*appsv1.Deployment, error) {
	return c.apps.Deployments(key.Namespace).Get(ctx, key.Name, metav1.GetOptions{})
}

func (c *Clients) creation(object Object) *rest.Request {
	client, resource := c.resourceOf(object)
	return client.Post().Namespace(object.GetNamespace()).Resource(resource).Body(object)
}

// Create implements API.
func (c *Clients) Create(ctx context.Context, object Object) error {
	return c.creation(object).Do(ctx).Error()
}

// TryCreate implements API.
func (c *Clients) TryCreate(ctx context.Context, object Object) error {
	return c.creation(object).Param("dryRun", metav1.DryRunAll).Do(ctx).Error()
}

// Claim implements API.
func (c *Clients) Claim(ctx context.Context, object Object, meta metav1.ObjectMeta) error {
	meta.UID = object.GetUID()
	return c.patch(ctx, object, types.StrategicMergePatchType, fields{"metadata": meta})
}

// Scale implements API.
func (c *Clients) Scale(ctx context.Context, deployment *appsv1.Deployment, replicas int32) error {
	return c.set(ctx, deployment, fields{"op": "test", "path": "/metadata/generation", "value": deployment.Generation}, fields{"op": "add", "path": "/spec/replicas", "value": replicas})
}

// MarkPod implements API.
func (c *Clients) MarkPod(ctx context.Context, key cache.ObjectName, doomed bool) error {
	var cost any
	if doomed {
		cost = DoomedCost
	}
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	return c.patch(ctx, pod, types.MergePatchType, fields{"metadata": fields{"annotations": fields{corev1.PodDeletionCost: cost}}})
}

// SetRules implements API.
func (c *Clients) SetRules(ctx context.Context, live, wanted *networkingv1.Ingress) error {
	protocol := fields{workload.AnnotationBackendProtocol: nil}
	if workload.LeadsOverTLS(wanted) {
		protocol[workload.AnnotationBackendProtocol] = wanted.Annotations[workload.AnnotationBackendProtocol]
	}
	return c.patch(ctx, live, types.MergePatchType, fields{"metadata": fields{"uid": live.UID, "annotations": protocol}, "spec": fields{"rules": wanted.Spec.Rules}})
}

// Remove implements API.
func (c *Clients) Remove(ctx context.Context, object Object) error {
	options := metav1.NewPreconditionDeleteOptions(string(object.GetUID()))
	if _, hasPods := object.(*appsv1.Deployment); hasPods {
		options.PropagationPolicy = new(metav1.DeletePropagationForeground)
	}
	client, resource := c.resourceOf(object)
	return client.Delete().Namespace(object.GetNamespace()).Resource(resource).Name(object.GetName()).Body(options).Do(ctx).Error()
}

// Route implements API.
func (c *Clients) Route(ctx context.Context, service *corev1.Service, to corev1.ServiceSpec) error {
	return c.set(ctx, service, fields{"op": "add", "path": "/spec/selector", "value": to.Selector}, fields{"op": "add", "path": "/spec/ports", "value": to.Ports})
}

// SetData implements API.
func (c *Clients) SetData(ctx context.Context, stored *corev1.ConfigMap, data map[string]string) error {
	return c.set(ctx, stored, fields{"op": "replace", "path": "/metadata/resourceVersion", "value": stored.ResourceVersion}, fields{"op": "add", "path": "/data", "value": data})
}

// set applies a JSON patch to this very object.
func (c *Clients) set(ctx context.Context, object Object, operations ...fields) error {
	return c.patch(ctx, object, types.JSONPatchType, append([]fields{{"op": "test", "path": "/metadata/uid", "value": object.GetUID()}}, operations...))
}

func (c *Clients) patch(ctx context.Context, object Object, kind types.PatchType, content any) error {
	patch, err := json.Marshal(content)
	if err != nil {
		return err
	}
	client, resource := c.resourceOf(object)
	return client.Patch(kind).Namespace(object.GetNamespace()).Resource(resource).Name(object.GetName()).Body(patch).Do(ctx).Error()
}

// RemoveHighAvailabilityData implements API.
func (c *Clients) RemoveHighAvailabilityData(ctx context.Context, namespace, clusterName string) error {
	return c.core.ConfigMaps(namespace).DeleteCollection(ctx, metav1.DeleteOptions{},
		metav1.ListOptions{LabelSelector: "type=flink-native-kubernetes,app=" + clusterName})
}

// EventSink is where events are recorded.
func (c *Clients) EventSink() record.EventSink {
	return &corev1client.EventSinkImpl{Interface: c.core.Events("")}
}
