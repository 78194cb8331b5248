package harness

import (
	"context"
	"errors"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/util/cert"

	"github.com/flinkoperator/flinkoperator/integ/image"
)

// InjectSidecars has a real admission webhook add a container named sidecar to each Deployment in the namespace.
func (a *App) InjectSidecars() {
	a.t.Helper()
	ctx, core := a.t.Context(), a.env.Kube.CoreV1()
	archive, err := image.Webhook(ctx)
	require.NoError(a.t, err)
	require.NoError(a.t, a.env.cluster.Load(ctx, archive))

	// It lives in another namespace, so that the application's holds only the application.
	name, home := a.Namespace, metav1.NamespaceDefault
	certificate, key, err := cert.GenerateSelfSignedCertKey(name+"."+home+".svc", nil, nil)
	require.NoError(a.t, err)
	meta := metav1.ObjectMeta{Name: name, Labels: map[string]string{"webhook": name}}
	_, podErr := core.Pods(home).Create(ctx, &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{Containers: []corev1.Container{{
		Name: "webhook", Image: image.WebhookName, Env: []corev1.EnvVar{{Name: "CERTIFICATE", Value: string(certificate)}, {Name: "KEY", Value: string(key)}},
	}}}}, metav1.CreateOptions{})
	_, serviceErr := core.Services(home).Create(ctx, &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Selector: meta.Labels, Ports: []corev1.ServicePort{{Port: 443, TargetPort: intstr.FromInt32(8443)}},
	}}, metav1.CreateOptions{})
	webhooks := a.env.Kube.AdmissionregistrationV1().MutatingWebhookConfigurations()
	_, webhookErr := webhooks.Create(ctx, &admissionv1.MutatingWebhookConfiguration{ObjectMeta: meta, Webhooks: []admissionv1.MutatingWebhook{{
		Name:              "sidecar.test.flink.k8s.io",
		ClientConfig:      admissionv1.WebhookClientConfig{CABundle: certificate, Service: &admissionv1.ServiceReference{Namespace: home, Name: name}},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: a.Namespace}},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Create},
			Rule:       admissionv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"deployments"}},
		}},
		SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
	}}}, metav1.CreateOptions{})
	a.t.Cleanup(func() {
		ctx, now := context.WithoutCancel(ctx), metav1.DeleteOptions{GracePeriodSeconds: new(int64(0))}
		assert.NoError(a.t, errors.Join(webhooks.Delete(ctx, name, now), core.Services(home).Delete(ctx, name, now), core.Pods(home).Delete(ctx, name, now)))
	})
	require.NoError(a.t, errors.Join(podErr, serviceErr, webhookErr))

	a.Await("the webhook to take effect", func() bool {
		first, _ := a.env.Kubectl(ctx, "", "--namespace", a.Namespace, "create", "deployment", "trial", "--image=trial", "--dry-run=server",
			"--output=jsonpath={.spec.template.spec.containers[0].name}")
		return first == "sidecar"
	})
}
