package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Names that deploy/ gives the operator's objects.
const (
	OperatorNamespace  = "flink-operator"
	operatorDeployment = "flinkoperator"
	operatorSelector   = "app=flinkoperator"
	operatorConfigMap  = "flink-operator-config"
	operatorConfigKey  = "config"
)

// Operator controls the operator's pod. A test that disturbs it must not run in parallel with others.
type Operator struct {
	env        *Env
	formerLogs string
}

// install always restarts the pod, because the image's name does not change with its content.
func (o *Operator) install(ctx context.Context) error {
	archive, err := o.env.cluster.OperatorImage(ctx)
	if err != nil {
		return err
	}
	if err := o.env.cluster.Load(ctx, archive); err != nil {
		return err
	}
	log.Print("installing the operator")
	if err := o.Stop(ctx); err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	o.formerLogs = ""
	if _, err := o.env.Kubectl(ctx, "", "apply", "-k", filepath.Join(o.env.Root, "deploy")); err != nil {
		return err
	}
	return o.Start(ctx)
}

// Start returns once the operator's pod is ready.
func (o *Operator) Start(ctx context.Context) error {
	if err := o.scale(ctx, 1); err != nil {
		return err
	}
	err := Poll(ctx, "the operator to be ready", func() error {
		_, err := o.Pod(ctx)
		return err
	})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, o.currentLogs(ctx))
	}
	return nil
}

// Stop ends the operator gracefully. It stays down until Start.
func (o *Operator) Stop(ctx context.Context) error {
	o.formerLogs += o.currentLogs(ctx)
	if err := o.scale(ctx, 0); err != nil {
		return err
	}
	return Poll(ctx, "the operator to stop", func() error {
		pods, err := o.pods(ctx)
		if len(pods) > 0 {
			return fmt.Errorf("pod %s is still there", pods[0].Name)
		}
		return err
	})
}

// Kill ends the operator with SIGKILL, which deleting a pod never begins with. It stays down until Start.
func (o *Operator) Kill(ctx context.Context) error {
	pod, err := o.Pod(ctx)
	if err != nil {
		return err
	}
	if _, err := o.env.onNode(ctx, "kill -KILL "+containerProcess, containerID(pod)); err != nil {
		return err
	}
	return o.Stop(ctx)
}

// Pod returns the operator's pod if it is ready.
func (o *Operator) Pod(ctx context.Context) (*corev1.Pod, error) {
	pods, err := o.pods(ctx)
	if err != nil {
		return nil, err
	}
	if len(pods) != 1 {
		return nil, fmt.Errorf("the operator has %d pods", len(pods))
	}
	if statuses := pods[0].Status.ContainerStatuses; len(statuses) == 0 || !statuses[0].Ready {
		return nil, fmt.Errorf("the operator's pod is not ready: %s", pods[0].Status.String())
	}
	return &pods[0], nil
}

// Logs returns what the operator has logged since it was installed, across Stop and Kill.
func (o *Operator) Logs(ctx context.Context) string { return o.formerLogs + o.currentLogs(ctx) }

// Config returns the configuration file in the operator's ConfigMap.
func (o *Operator) Config(ctx context.Context) (string, error) {
	configMap, err := o.env.Kube.CoreV1().ConfigMaps(OperatorNamespace).Get(ctx, operatorConfigMap, metav1.GetOptions{})
	if err != nil {
		return "", err
	}
	return configMap.Data[operatorConfigKey], nil
}

// SetConfig replaces that file. The kubelet takes up to a minute or two to pass it on.
func (o *Operator) SetConfig(ctx context.Context, text string) error {
	patch, err := json.Marshal(Patch{"data": Patch{operatorConfigKey: text}})
	if err != nil {
		return err
	}
	_, err = o.env.Kube.CoreV1().ConfigMaps(OperatorNamespace).Patch(ctx, operatorConfigMap, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

// AnonymousMemory returns the operator's resident anonymous memory in bytes.
func (o *Operator) AnonymousMemory(ctx context.Context) (int, error) {
	pod, err := o.Pod(ctx)
	if err != nil {
		return 0, err
	}
	status, err := o.env.onNode(ctx, `grep RssAnon "/proc/`+containerProcess+`/status"`, containerID(pod))
	if err != nil {
		return 0, err
	}
	var kibibytes int
	_, err = fmt.Sscanf(status, "RssAnon: %d kB", &kibibytes)
	return kibibytes << 10, err
}

// containerProcess is shell for the id of the process in the container whose id is $1.
const containerProcess = `$(grep -ls "${1:?}" /proc/[0-9]*/cgroup | cut -d/ -f3)`

func containerID(pod *corev1.Pod) string {
	_, id, _ := strings.Cut(pod.Status.ContainerStatuses[0].ContainerID, "://")
	return id
}

func (o *Operator) scale(ctx context.Context, replicas int) error {
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas)
	_, err := o.env.Kube.AppsV1().Deployments(OperatorNamespace).Patch(ctx, operatorDeployment, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

func (o *Operator) pods(ctx context.Context) ([]corev1.Pod, error) {
	list, err := o.env.Kube.CoreV1().Pods(OperatorNamespace).List(ctx, metav1.ListOptions{LabelSelector: operatorSelector})
	if err != nil {
		return nil, err
	}
	return list.Items, nil
}

func (o *Operator) currentLogs(ctx context.Context) string {
	pods, err := o.pods(ctx)
	if err != nil {
		return fmt.Sprintln("no logs:", err)
	}
	var logs string
	for i := range pods {
		logs += o.env.podLogs(ctx, &pods[i])
	}
	return logs
}

// mustRunAlone is for what disturbs the operator, which all tests share. Package testing refuses Setenv in a parallel test.
func mustRunAlone(t testing.TB) { t.Setenv("INTEG_ALONE", t.Name()) }
