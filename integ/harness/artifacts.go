package harness

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// saveArtifacts keeps what explains a failure. What cannot be read is saved as its error.
func (a *App) saveArtifacts(ctx context.Context) {
	kubectl := func(args ...string) string {
		return textOrError(a.env.Kubectl(ctx, "", append([]string{"--namespace", a.Namespace}, args...)...))
	}
	files := map[string]string{
		"operator.log":   a.env.Operator.Logs(ctx),
		"phases.txt":     fmt.Sprintln(a.Phases()),
		"events.txt":     kubectl("events"),
		"resources.yaml": kubectl("get", "flinkapplications,deployments,pods,services,configmaps,controllerrevisions", "--output=yaml"),
		"ledger.log":     textOrError(a.env.readFile(ctx, path.Join(a.Dir, "ledger.log"))),
		"files.txt":      textOrError(a.env.onNode(ctx, `find "$1"`, a.Dir)),
	}
	if pods, err := a.env.Kube.CoreV1().Pods(a.Namespace).List(ctx, metav1.ListOptions{}); assert.NoError(a.t, err) {
		for _, pod := range pods.Items {
			files[pod.Name+".log"] = a.env.podLogs(ctx, &pod)
		}
	}
	dir := filepath.Join(a.env.Root, "integ", "artifacts", a.Namespace)
	assert.NoError(a.t, os.MkdirAll(dir, 0o755))
	for name, text := range files {
		assert.NoError(a.t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	a.t.Logf("logs, events and resources are in %s", dir)
}

// podLogs returns the logs of each container, after those of its run before if it restarted.
func (e *Env) podLogs(ctx context.Context, pod *corev1.Pod) string {
	var logs strings.Builder
	add := func(container string, previous bool) {
		text, err := e.Kube.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Container: container, Previous: previous}).DoRaw(ctx)
		logs.WriteString(textOrError(string(text), err))
	}
	for _, container := range pod.Status.ContainerStatuses {
		if container.RestartCount > 0 {
			add(container.Name, true)
		}
		add(container.Name, false)
	}
	return logs.String()
}

func textOrError(text string, err error) string {
	if err != nil {
		return fmt.Sprintln(text, err)
	}
	return text
}
