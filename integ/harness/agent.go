package harness

import (
	"context"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
	"github.com/flinkoperator/flinkoperator/integ/ledger"
)

// The agent is a pod through which the node's data folder and processes are reached, alike on every provider.
const (
	agentName = "flinkoperator-test-agent"
	dataMount = "/data"
)

func (e *Env) startAgent(ctx context.Context, image string) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: agentName},
		Spec: corev1.PodSpec{
			HostPID:                       true,
			TerminationGracePeriodSeconds: new(int64(0)),
			Containers: []corev1.Container{{
				Name: "agent", Image: image, Command: []string{"sleep", "infinity"},
				SecurityContext: &corev1.SecurityContext{RunAsUser: new(int64(0))},
				VolumeMounts:    []corev1.VolumeMount{{Name: "data", MountPath: dataMount}},
			}},
			Volumes: []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
				HostPath: &corev1.HostPathVolumeSource{Path: cluster.DataPath, Type: new(corev1.HostPathDirectoryOrCreate)},
			}}},
		},
	}
	return Poll(ctx, "the agent pod", func() error {
		// A new cluster refuses pods until its service account exists.
		if _, err := e.Kube.CoreV1().Pods(metav1.NamespaceDefault).Create(ctx, pod, metav1.CreateOptions{}); err != nil && !apierrors.IsAlreadyExists(err) {
			return err
		}
		_, err := e.onNode(ctx, `chmod 777 "$1"`, dataMount)
		return err
	})
}

// onNode runs a shell script in the agent, as root.
func (e *Env) onNode(ctx context.Context, script string, args ...string) (string, error) {
	return e.exec(ctx, metav1.NamespaceDefault, agentName, append([]string{"bash", "-ec", script, "agent"}, args...)...)
}

// readFile returns nothing for a file that does not exist yet.
func (e *Env) readFile(ctx context.Context, file string) (string, error) {
	return e.onNode(ctx, `[[ ! -e $1 ]] || cat "$1"`, file)
}

// Ledger reads the ledger of the job whose --dir is dir.
func (e *Env) Ledger(ctx context.Context, dir string) (ledger.Ledger, error) {
	text, err := e.readFile(ctx, path.Join(dir, "ledger.log"))
	if err != nil {
		return nil, err
	}
	return ledger.Parse(text)
}

// AwaitRecords waits until the job whose --dir is dir has counted that many more records.
func (e *Env) AwaitRecords(ctx context.Context, dir string, records int) (ledger.Ledger, error) {
	entries, err := e.Ledger(ctx, dir)
	if err != nil {
		return nil, err
	}
	before := len(entries.Ticks())
	err = Poll(ctx, fmt.Sprintf("%d more records", records), func() (err error) {
		if entries, err = e.Ledger(ctx, dir); err != nil {
			return err
		}
		if counted := len(entries.Ticks()) - before; counted < records {
			return fmt.Errorf("%d were counted", counted)
		}
		return nil
	})
	return entries, err
}
