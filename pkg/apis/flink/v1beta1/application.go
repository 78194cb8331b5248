package v1beta1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// +genclient
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=flinkapp
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.parallelism,statuspath=.status.jobStatus.parallelism,selectorpath=.status.selector
// +kubebuilder:metadata:annotations="api-approved.kubernetes.io=unapproved"
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Cluster Health",type=string,JSONPath=`.status.clusterStatus.health`
// +kubebuilder:printcolumn:name="Job Health",type=string,JSONPath=`.status.jobStatus.health`
// +kubebuilder:printcolumn:name="Healthy TMs",type=string,priority=1,JSONPath=`.status.clusterStatus.healthyTaskManagers`
// +kubebuilder:printcolumn:name="Total TMs",type=string,priority=1,JSONPath=`.status.clusterStatus.numberOfTaskManagers`
// +kubebuilder:printcolumn:name="Job Restarts",type=integer,JSONPath=`.status.jobStatus.jobRestartCount`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Reason",type=string,priority=1,JSONPath=`.status.reason`
// +kubebuilder:validation:XValidation:rule="oldSelf.hasValue() || self.metadata.name.matches('^[a-z]([-a-z0-9]{0,52}[a-z0-9])?$')",optionalOldSelf=true,message="metadata.name becomes part of Service names: use at most 54 lower-case letters, digits and hyphens, starting with a letter"

// FlinkApplication is one stateful Apache Flink job and the cluster that runs it.
type FlinkApplication struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What should run.
	Spec FlinkApplicationSpec `json:"spec"`
	// What runs, and what the operator is doing about it.
	// +optional
	Status FlinkApplicationStatus `json:"status,omitzero"`

	// SpecError says why the stored spec does not decode. Spec is then empty.
	SpecError string `json:"-"`
	// StatusError says why the stored status does not decode. Status is then empty.
	StatusError string `json:"-"`
}

// +kubebuilder:object:root=true

// FlinkApplicationList is a list of FlinkApplications.
type FlinkApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []FlinkApplication `json:"items"`
}

// UnmarshalJSON keeps a decoding error on the one resource, where it would otherwise fail a whole list or watch.
func (a *FlinkApplication) UnmarshalJSON(data []byte) error {
	var parts struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta `json:"metadata"`
		Spec            json.RawMessage   `json:"spec"`
		Status          json.RawMessage   `json:"status"`
	}
	if err := kubejson.Unmarshal(data, &parts); err != nil {
		return err
	}
	*a = FlinkApplication{TypeMeta: parts.TypeMeta, ObjectMeta: parts.Metadata}
	if a.SpecError = endlessQuantity(parts.Spec); a.SpecError == "" {
		a.Spec, a.SpecError = decodePart[FlinkApplicationSpec](parts.Spec)
	}
	a.Status, a.StatusError = decodePart[FlinkApplicationStatus](parts.Status)
	if a.SpecError != "" {
		// The way out of a deletion has to work whatever else is wrong with the spec.
		deletion, _ := decodePart[struct {
			Mode DeleteMode `json:"deleteMode"`
		}](parts.Spec)
		a.Spec.DeleteMode = deletion.Mode
	}
	return nil
}

func decodePart[T any](data json.RawMessage) (T, string) {
	var part, empty T
	if len(data) == 0 {
		return empty, ""
	}
	if err := kubejson.Unmarshal(data, &part); err != nil {
		return empty, err.Error()
	}
	return part, ""
}
