//go:build integration && slow

package nodes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/flinkoperator/flinkoperator/integ/cluster"
)

// The nodes' network plugin enforces no policy. This file stands in for that part, for TCP into the worker's pods.

// enforcePolicies keeps the worker's firewall as a namespace's policies ask, until the test ends.
func enforcePolicies(t *testing.T, worker cluster.Worker, namespace string) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		wait.UntilWithContext(t.Context(), func(ctx context.Context) {
			rules, err := firewallRules(ctx, namespace)
			if err == nil {
				err = worker.Filter(ctx, rules)
			}
			assert.True(t, err == nil || ctx.Err() != nil, "%v", err)
		}, time.Second)
	}()
	t.Cleanup(func() {
		<-done
		assert.NoError(t, worker.Filter(context.Background(), nil))
	})
}

func firewallRules(ctx context.Context, namespace string) ([]string, error) {
	policies, policiesErr := env.Kube.NetworkingV1().NetworkPolicies(namespace).List(ctx, metav1.ListOptions{})
	pods, podsErr := env.Kube.CoreV1().Pods("").List(ctx, metav1.ListOptions{})
	if err := cmp.Or(policiesErr, podsErr); err != nil {
		return nil, err
	}
	addressed := slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.Status.PodIP == "" })
	var accepts, drops []string
	for _, policy := range policies.Items {
		for _, target := range addressed {
			if target.Namespace != namespace || !selects(&policy.Spec.PodSelector, target.Labels) {
				continue
			}
			to := "ip daddr " + target.Status.PodIP
			drops = append(drops, to+" ip protocol tcp drop")
			for _, rule := range policy.Spec.Ingress {
				for _, from := range sourcesOf(rule, namespace, addressed) {
					for _, ports := range portsOf(rule, target) {
						accepts = append(accepts, fmt.Sprintf("ip saddr %s %s tcp dport %s accept", from, to, ports))
					}
				}
			}
		}
	}
	return slices.Concat([]string{"ct state established,related accept"}, accepts, drops), nil
}

func selects(selector *metav1.LabelSelector, set labels.Set) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return err == nil && parsed.Matches(set)
}

// sourcesOf knows a namespace by its name alone.
func sourcesOf(rule networkingv1.NetworkPolicyIngressRule, namespace string, pods []corev1.Pod) (addresses []string) {
	if len(rule.From) == 0 {
		return []string{"0.0.0.0/0"}
	}
	for _, pod := range pods {
		if slices.ContainsFunc(rule.From, func(peer networkingv1.NetworkPolicyPeer) bool {
			inNamespace := (peer.NamespaceSelector == nil && pod.Namespace == namespace) || selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: pod.Namespace})
			return peer.IPBlock == nil && inNamespace && (peer.PodSelector == nil || selects(peer.PodSelector, pod.Labels))
		}) {
			addresses = append(addresses, pod.Status.PodIP)
		}
	}
	return addresses
}

func portsOf(rule networkingv1.NetworkPolicyIngressRule, target corev1.Pod) (ranges []string) {
	const all = "1-65535"
	if len(rule.Ports) == 0 {
		return []string{all}
	}
	for _, port := range rule.Ports {
		switch {
		case *port.Protocol != corev1.ProtocolTCP:
		case port.Port == nil:
			ranges = append(ranges, all)
		case port.Port.Type == intstr.Int:
			ranges = append(ranges, fmt.Sprintf("{ %d-%d }", port.Port.IntVal, *cmp.Or(port.EndPort, &port.Port.IntVal)))
		default:
			for _, container := range target.Spec.Containers {
				for _, declared := range container.Ports {
					if declared.Name == port.Port.StrVal {
						ranges = append(ranges, fmt.Sprint(declared.ContainerPort))
					}
				}
			}
		}
	}
	return ranges
}
