package harness

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// WatchPhases reports each change of phase of a namespace's one application, until the context ends.
// It watches, because polling would miss a short phase.
func (e *Env) WatchPhases(ctx context.Context, namespace string, report func(v1beta1.Phase)) error {
	// With no version, a watch fails whenever the API server's cache has not heard of etcd's newest one.
	watcher, err := e.Flink.FlinkV1beta1().FlinkApplications(namespace).Watch(ctx, metav1.ListOptions{ResourceVersion: "0"})
	if err != nil {
		return err
	}
	go func() {
		defer watcher.Stop()
		var last v1beta1.Phase
		for event := range watcher.ResultChan() {
			if app, ok := event.Object.(*v1beta1.FlinkApplication); ok && app.Status.Phase != last {
				last = app.Status.Phase
				report(last)
			}
		}
	}()
	return nil
}
