package controller

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/controller/internal/kubesim"
	"github.com/flinkoperator/flinkoperator/pkg/controller/kube"
	"github.com/flinkoperator/flinkoperator/pkg/workload"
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

func (k simKube) write(verb string, object kube.Object, serve func(*kubesim.Server) error) error {
	_, err := k.request(verb+" "+kubesim.Kind(object)+" "+object.GetName(), func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) {
		return nil, serve(server)
	})
	return err
}

func (k simKube) GetApp(_ context.Context, key cache.ObjectName) (*v1beta1.FlinkApplication, error) {
	return k.request("get the application", func(*kubesim.Server) (*v1beta1.FlinkApplication, error) {
		if app := kubesim.Get[*v1beta1.FlinkApplication](&k.sim.server.Store, key.Name); app != nil {
			return app, nil
		}
		return nil, apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	})
}

func (k simKube) UpdateStatus(_ context.Context, app *v1beta1.FlinkApplication) (*v1beta1.FlinkApplication, error) {
	k.statusWrites++
	stored, err := k.request("write status", func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) {
		stored, err := server.UpdateStatus(app)
		if err == nil {
			k.sim.checkOneOperator(k.reconciler.installation, app.UID)
		}
		return stored, err
	})
	if err != nil {
		return nil, err
	}
	return kube.WithMetadata(app, stored.ObjectMeta), nil
}

func (k simKube) SetFinalizers(_ context.Context, app *v1beta1.FlinkApplication, finalizers []string) (*v1beta1.FlinkApplication, error) {
	return k.request("set finalizers", func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) {
		return kubesim.Update(server, app, func(live *v1beta1.FlinkApplication) bool {
			live.Finalizers = slices.Clone(finalizers)
			return !slices.Equal(app.Finalizers, finalizers)
		})
	})
}

func (k simKube) Create(_ context.Context, object kube.Object) error {
	deployment, isDeployment := object.(*appsv1.Deployment)
	var id string
	if isDeployment {
		id = deployment.Spec.Template.Annotations[workload.LabelCluster]
	}
	life := k.sim.life()
	wasShown := life.shown[id]
	return k.write("create", object, func(server *kubesim.Server) error {
		err := server.Create(object)
		// The request has outlasted both the Deployment's creation by another, and its removal.
		life.returned[id] = life.returned[id] || (err == nil && life.shown[id] && !wasShown)
		return err
	})
}

func (k simKube) GetDeployment(_ context.Context, key cache.ObjectName) (deployment *appsv1.Deployment, _ error) {
	_, err := k.request("get "+key.Name, func(server *kubesim.Server) (*v1beta1.FlinkApplication, error) {
		if deployment = kubesim.Get[*appsv1.Deployment](&server.Store, key.Name).DeepCopy(); deployment == nil {
			return nil, apierrors.NewNotFound(schema.GroupResource{}, key.Name)
		}
		return nil, nil
	})
	return deployment, err
}

func (k simKube) TryCreate(_ context.Context, object kube.Object) error {
	return k.write("try to create", object, func(*kubesim.Server) error { return nil })
}

// change patches this very object.
func change[T kube.Object](k simKube, verb string, object T, edit func(T)) error {
	return k.write(verb, object, func(server *kubesim.Server) error {
		_, err := kubesim.Patch(server, object, func(live T) bool {
			before := live.DeepCopyObject()
			edit(live)
			return !reflect.DeepEqual(before, live)
		})
		return err
	})
}

func (k simKube) Claim(_ context.Context, claimed kube.Object, meta metav1.ObjectMeta) error {
	return change(k, "claim", claimed, func(live kube.Object) {
		maps.Copy(live.GetLabels(), meta.Labels)
		for _, owner := range meta.OwnerReferences {
			if !slices.Contains(live.GetOwnerReferences(), owner) {
				live.SetOwnerReferences(append(live.GetOwnerReferences(), owner))
			}
		}
	})
}

func (k simKube) Scale(_ context.Context, deployment *appsv1.Deployment, replicas int32) error {
	return change(k, "scale", deployment, func(live *appsv1.Deployment) {
		if live.Generation == deployment.Generation {
			live.Spec.Replicas = &replicas
		}
	})
}

func (k simKube) MarkPod(_ context.Context, key cache.ObjectName, doomed bool) error {
	pod := kubesim.Get[*corev1.Pod](&k.sim.server.Store, key.Name)
	if pod == nil {
		return nil
	}
	return change(k, fmt.Sprint("set doomed to ", doomed, " on"), pod, func(live *corev1.Pod) {
		if delete(live.Annotations, corev1.PodDeletionCost); doomed {
			live.Annotations[corev1.PodDeletionCost] = kube.DoomedCost
		}
	})
}

func (k simKube) SetRules(_ context.Context, ingress, wanted *networkingv1.Ingress) error {
	return change(k, "change", ingress, func(live *networkingv1.Ingress) {
		live.Annotations, live.Spec.Rules = wanted.Annotations, wanted.Spec.Rules
	})
}

func (k simKube) Route(_ context.Context, service *corev1.Service, to corev1.ServiceSpec) error {
	return change(k, "route", service, func(live *corev1.Service) { live.Spec.Selector, live.Spec.Ports = to.Selector, to.Ports })
}

func (k simKube) Refit(_ context.Context, live, wanted kube.Object) error {
	return change(k, "refit", live, func(live kube.Object) {
		live.SetLabels(wanted.GetLabels())
		reflect.ValueOf(live).Elem().FieldByName("Spec").Set(reflect.ValueOf(wanted).Elem().FieldByName("Spec"))
	})
}

func (k simKube) SetData(_ context.Context, record *corev1.ConfigMap, data map[string]string) error {
	return k.write("change", record, func(server *kubesim.Server) error {
		_, err := kubesim.Update(server, record, func(live *corev1.ConfigMap) bool {
			live.Data = data
			return true
		})
		return err
	})
}

func (k simKube) Remove(_ context.Context, object kube.Object) error {
	_, hasPods := object.(*appsv1.Deployment)
	if hasPods && !k.dead() {
		k.sim.judge.checkRemoval(object)
	}
	return k.write("delete", object, func(server *kubesim.Server) error { return server.Delete(object, hasPods) })
}

func (k simKube) ReadLog(_ context.Context, _ string, crash kube.Crash) (string, error) {
	_, err := k.request("read the log of "+crash.Pod, func(*kubesim.Server) (*v1beta1.FlinkApplication, error) { return nil, nil })
	return crash.LastLines, err
}

// Put stores nothing, since the operator never reads such a ConfigMap.
func (k simKube) Put(_ context.Context, configMap *corev1.ConfigMap) error {
	return k.write("put", configMap, func(*kubesim.Server) error { return nil })
}

func (k simKube) RemoveHighAvailabilityData(_ context.Context, _, clusterName string) error {
	_, err := k.request("delete the HA data of "+clusterName, func(*kubesim.Server) (*v1beta1.FlinkApplication, error) {
		if cluster := k.sim.cluster(clusterName); cluster != nil {
			cluster.DeleteHighAvailabilityData()
		}
		return nil, nil
	})
	return err
}
