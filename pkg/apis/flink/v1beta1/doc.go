// +kubebuilder:object:generate=true
// +groupName=flink.k8s.io

// Package v1beta1 defines the FlinkApplication resource: its types, defaults and validation.
// The CRD and the resource reference are generated from it.
package v1beta1
