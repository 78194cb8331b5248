package v1beta1

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxSpecBytes leaves room for the metadata and the status within the 1.5 MiB that etcd takes by default.
const maxSpecBytes = 768 << 10

// ValidateSize refuses a spec that may leave no room for a status.
func (a *FlinkApplication) ValidateSize() *field.Error {
	// A spec that was decoded can be encoded.
	if encoded, _ := json.Marshal(&a.Spec); len(encoded) > maxSpecBytes {
		return field.Forbidden(field.NewPath("spec"), "it takes more than 768 KiB; move long values into a ConfigMap or the image")
	}
	return nil
}
