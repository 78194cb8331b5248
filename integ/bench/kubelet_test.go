//go:build bench

package bench

import (
	"context"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	appsinformers "k8s.io/client-go/informers/apps/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// kubelet stands in for Kubernetes' own part in running a pod. Each Deployment of the example has one.
type kubelet struct {
	env  *harness.Env
	fake *jobManagers
	ip   string
}

// runDeployments also stands in for the Deployment controller and the garbage collector. Each operator gets the status that it reads.
func (k kubelet) runDeployments(b *testing.B, forPeer bool) {
	deployments, pods := k.env.Kube.AppsV1().Deployments(namespace), k.env.Kube.CoreV1().Pods(namespace)
	k.follow(b, appsinformers.NewDeploymentInformer(k.env.Kube, namespace, 0, nil), func(ctx context.Context, object metav1.Object) (func() error, error) {
		deployment := object.(*appsv1.Deployment)
		name, stop := deployment.Name, k.startProcess(&deployment.Spec.Template.ObjectMeta, &deployment.Spec.Template.Spec)
		if forPeer {
			return func() error { stop(); return nil }, k.reportAvailable(ctx, name)
		}
		return func() error {
			stop()
			podErr := pods.Delete(ctx, name, *metav1.NewDeleteOptions(0))
			_, err := deployments.Patch(ctx, name, types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
			return errors.Join(podErr, err)
		}, k.createPod(ctx, deployment)
	})
}

func (k kubelet) reportAvailable(ctx context.Context, deployment string) error {
	_, err := k.env.Kube.AppsV1().Deployments(namespace).Patch(ctx, deployment, types.MergePatchType,
		[]byte(`{"status":{"replicas":1,"readyReplicas":1,"availableReplicas":1}}`), metav1.PatchOptions{}, "status")
	return err
}

// runPods is for a cluster with real controllers, whose scheduler leaves these pods alone.
func (k kubelet) runPods(b *testing.B) {
	k.follow(b, coreinformers.NewPodInformer(k.env.Kube, namespace, 0, nil), func(ctx context.Context, object metav1.Object) (func() error, error) {
		pod := object.(*corev1.Pod).DeepCopy()
		stop := k.startProcess(&pod.ObjectMeta, &pod.Spec)
		return func() error { stop(); return nil }, k.reportReady(ctx, pod)
	})
}

// follow starts each object once, and calls what that has returned when the object is deleted.
func (k kubelet) follow(b *testing.B, informer cache.SharedIndexInformer, start func(context.Context, metav1.Object) (stop func() error, _ error)) {
	ctx, queue := b.Context(), workqueue.NewTyped[string]()
	context.AfterFunc(ctx, queue.ShutDown)
	enqueue := func(object any) {
		// Only an object with no metadata has no key.
		key, _ := cache.DeletionHandlingMetaNamespaceKeyFunc(object)
		queue.Add(key)
	}
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: enqueue, DeleteFunc: enqueue, UpdateFunc: func(_, after any) { enqueue(after) }})
	require.NoError(b, err)
	go informer.RunWithContext(ctx)

	var stops sync.Map
	work := func(key string) error {
		defer queue.Done(key)
		object, exists, _ := informer.GetStore().GetByKey(key)
		if !exists || object.(metav1.Object).GetDeletionTimestamp() != nil {
			if stop, started := stops.LoadAndDelete(key); started {
				return stop.(func() error)()
			}
		} else if _, started := stops.Load(key); !started {
			stop, err := start(ctx, object.(metav1.Object))
			stops.Store(key, stop)
			return err
		}
		return nil
	}
	var workers sync.WaitGroup
	b.Cleanup(workers.Wait)
	for range 4 {
		workers.Go(func() {
			for key, done := queue.Get(); !done; key, done = queue.Get() {
				if err := work(key); err != nil && ctx.Err() == nil && !apierrors.IsNotFound(err) {
					b.Errorf("standing in for %s: %v", key, err)
				}
			}
		})
	}
}

func (k kubelet) startProcess(pod *metav1.ObjectMeta, spec *corev1.PodSpec) (stop func()) {
	_, stop = k.fake.startProcess(pod.Labels[workload.LabelApp], pod.Annotations[workload.LabelCluster], workload.Role(pod.Labels[workload.LabelRole]), flinktest.SettingsOf(spec))
	return stop
}

func (k kubelet) createPod(ctx context.Context, deployment *appsv1.Deployment) error {
	template := deployment.Spec.Template
	template.Name, template.Spec.NodeName = deployment.Name, "node"
	pod, err := k.env.Kube.CoreV1().Pods(namespace).Create(ctx, &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	return k.reportReady(ctx, pod)
}

func (k kubelet) reportReady(ctx context.Context, pod *corev1.Pod) error {
	pod.ResourceVersion, pod.Status.Phase, pod.Status.PodIP = "", corev1.PodRunning, k.ip
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	for _, container := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name: container.Name, Image: container.Image, Ready: true,
			State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}},
		})
	}
	_, err := k.env.Kube.CoreV1().Pods(namespace).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
	return err
}
