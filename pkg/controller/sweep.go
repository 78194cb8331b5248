package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
)

// sweep removes what deleted applications have left, and returns when the next of their records expires.
// The garbage collector does not, since the record is a second owner.
func (r *reconciler) sweep(ctx context.Context, key cache.ObjectName, app *v1beta1.FlinkApplication, left objects) (expiry time.Time, err error) {
	var due []*corev1.ConfigMap
	// A namesake that has yet to run a job may be waiting to resume, and would start empty.
	awaited := app != nil && app.Status.Current == nil && app.Status.Established == nil
	for _, record := range left.records {
		if expiresAt := workload.ReadRecord(record.Data).ExpiresAt; expiresAt.After(r.clock.Now()) {
			expiry = earliest(expiry, expiresAt)
		} else if record.DeletionTimestamp == nil && (expiresAt.IsZero() || !awaited) {
			due = append(due, record)
		}
	}
	if len(due)+len(removable(left)) == 0 {
		r.setElsewhere(key, false)
		return expiry, nil
	}
	if r.isElsewhere(key) {
		return expiry, nil
	}

	// The cache may not have seen the application that owns them.
	switch live, err := r.kube.getApp(ctx, key); {
	case apierrors.IsNotFound(err):
	case err != nil:
		return expiry, fmt.Errorf("checking that the application is gone: %w", err)
	case app == nil || live.UID != app.UID:
		r.setElsewhere(key, app == nil && r.settings().Selector != "")
		return expiry, nil
	}
	errs := []error{r.clear(ctx, left)}
	for _, record := range due {
		errs = append(errs, r.expire(ctx, record, left))
	}
	return expiry, errors.Join(errs...)
}

// isElsewhere spares a request at each change of another operator's objects. That one sweeps them up.
func (r *reconciler) isElsewhere(key cache.ObjectName) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.elsewhere[key]
}

func (r *reconciler) setElsewhere(key cache.ObjectName, elsewhere bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if elsewhere {
		r.elsewhere[key] = true
	} else {
		delete(r.elsewhere, key)
	}
}

// removable returns what can be deleted now of a deleted application's objects.
func removable(left objects) []object {
	now := asObjects(left.deployments)
	for _, service := range left.services {
		// A cluster's Service goes last, so that its high-availability data is not forgotten.
		if cluster := clusterOf(service); cluster == "" || left.ofCluster(cluster).active() == "" {
			now = append(now, service)
		}
	}
	now = slices.Concat(now, asObjects(left.ingresses), asObjects(left.revisions))
	// The network policy outlasts the pods that it guards.
	if left.active() == "" {
		now = append(now, left.accessories...)
	}
	return slices.DeleteFunc(now, func(object object) bool { return object.GetDeletionTimestamp() != nil })
}

func (r *reconciler) clear(ctx context.Context, left objects) error {
	var errs []error
	for _, object := range removable(left) {
		if service, ok := object.(*corev1.Service); ok && clusterOf(service) != "" {
			errs = append(errs, r.removeService(ctx, service))
		} else {
			errs = append(errs, ignoreNotFound(r.kube.remove(ctx, object)))
		}
	}
	return errors.Join(errs...)
}

// expire starts a record's time to live, or ends it. One that tells a namesake nothing has none.
func (r *reconciler) expire(ctx context.Context, stored *corev1.ConfigMap, left objects) error {
	if record := workload.ReadRecord(stored.Data); record.ExpiresAt.IsZero() {
		if record.ExpiresAt = r.clock.Now(); record.HasState() || record.Idle {
			record.ExpiresAt = record.ExpiresAt.Add(r.settings().RestorePointTTL)
		}
		// This write also proves that the cache had the record's last content.
		return ignoreNotFound(r.kube.setData(ctx, stored, record.Data()))
	}
	// Without its last owner, the garbage collector would take a cluster's Service before its pods.
	if owned := left.where(func(object metav1.Object) bool { return ownerOf(object) == ownerOf(stored) }); len(owned.deployments)+len(owned.services) > 0 {
		return nil
	}
	return ignoreNotFound(r.kube.remove(ctx, stored))
}

func (r *reconciler) removeService(ctx context.Context, service *corev1.Service) error {
	// The API server reads every ConfigMap of the namespace to find that data.
	if service.Labels[workload.LabelStandalone] == "" {
		if err := r.kube.removeHighAvailabilityData(ctx, service.Namespace, service.Name); err != nil {
			return err
		}
	}
	return ignoreNotFound(r.kube.remove(ctx, service))
}

func removeAll[T object](ctx context.Context, kube kube, all []T) error {
	var errs []error
	for _, object := range all {
		if object.GetDeletionTimestamp() == nil {
			errs = append(errs, ignoreNotFound(kube.remove(ctx, object)))
		}
	}
	return errors.Join(errs...)
}

func ignoreNotFound(err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
