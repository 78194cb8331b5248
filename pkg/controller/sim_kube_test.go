package controller

import (
	"context"
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
)

// simKube implements kube.
type simKube struct{ *simOperator }

func (k simKube) request(name string, serve func(*kubesim.Server) (*v1beta1.FlinkApplication, error)) (*v1beta1.FlinkApplication, error) {
	s := k.sim
	k.writes++
	return send(k.simOperator, name, s.faults.kubeRisk, func() (*v1beta1.FlinkApplication, error) {
		if s.faults.serverDown > 0 {
			return nil, apierrors.NewServiceUnavailable("the API server is down")
		}
		if s.chance(s.faults.conflictRisk) {
			s.reached["write conflict"] = true
			s.annotate()
		}
		app, err := serve(s.server)
		return app.DeepCopy(), err
	})
}

func (k simKube) write(verb string, object object, serve func(*kubesim.Server) error) error {
	_, err := k.request(verb+" "+kubesim.Kind(object)+" "+object.GetName(), func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) {
		return nil, serve(server)
	})
	return err
}

func (k simKube) getApp(_ context.Context, key cache.ObjectName) (*v1beta1.FlinkApplication, error) {
	return k.request("get the application", func(*kubesim.Server) (*v1beta1.FlinkApplication, error) {
		if app := k.sim.app(); app != nil {
			return app, nil
		}
		return nil, apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	})
}

func (k simKube) updateStatus(_ context.Context, app *v1beta1.FlinkApplication) (*v1beta1.FlinkApplication, error) {
	return k.request("write status", func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) { return server.UpdateStatus(app) })
}

func (k simKube) setFinalizers(_ context.Context, app *v1beta1.FlinkApplication, finalizers []string) (*v1beta1.FlinkApplication, error) {
	return k.request("set finalizers", func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) {
		return kubesim.Update(server, app, func(live *v1beta1.FlinkApplication) bool {
			live.Finalizers = slices.Clone(finalizers)
			return !slices.Equal(app.Finalizers, finalizers)
		})
	})
}

func (k simKube) create(_ context.Context, object object) error {
	return k.write("create", object, func(server *kubesim.Server) error { return server.Create(object) })
}

func (k simKube) route(_ context.Context, service *corev1.Service, to corev1.ServiceSpec) error {
	return k.write("route", service, func(server *kubesim.Server) error {
		_, err := kubesim.Patch(server, service, func(live *corev1.Service) bool {
			before := live.Spec
			live.Spec.Selector, live.Spec.Ports = to.Selector, to.Ports
			return !reflect.DeepEqual(before, live.Spec)
		})
		return err
	})
}

func (k simKube) setData(_ context.Context, record *corev1.ConfigMap, data map[string]string) error {
	return k.write("change", record, func(server *kubesim.Server) error {
		_, err := kubesim.Patch(server, record, func(live *corev1.ConfigMap) bool {
			before := live.Data
			live.Data = data
			return !maps.Equal(before, data)
		})
		return err
	})
}

func (k simKube) remove(_ context.Context, object object) error {
	_, hasPods := object.(*appsv1.Deployment)
	if hasPods && !k.dead() {
		k.sim.checkRemoval(object)
	}
	return k.write("delete", object, func(server *kubesim.Server) error { return server.Delete(object, hasPods) })
}

func (k simKube) removeHighAvailabilityData(_ context.Context, _, clusterName string) error {
	_, err := k.request("delete the HA data of "+clusterName, func(*kubesim.Server) (*v1beta1.FlinkApplication, error) {
		if cluster := k.sim.cluster(clusterName); cluster != nil {
			cluster.DeleteHighAvailabilityData()
		}
		return nil, nil
	})
	return err
}
