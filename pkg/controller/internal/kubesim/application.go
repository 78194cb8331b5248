package kubesim

import (
	"encoding/json"
	"reflect"

	kubejson "k8s.io/apimachinery/pkg/util/json"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

// UpdateStatus writes an application's status subresource. A write that changes nothing keeps the version.
func (s *Server) UpdateStatus(app *v1beta1.FlinkApplication) (*v1beta1.FlinkApplication, error) {
	return Update(s, app, func(live *v1beta1.FlinkApplication) bool {
		if reflect.DeepEqual(&live.Status, &app.Status) {
			return false
		}
		before := live.Status
		live.Status = throughJSON(app.Status)
		return !reflect.DeepEqual(&before, &live.Status)
	})
}

// SetSpec replaces an application's spec.
func (s *Server) SetSpec(app *v1beta1.FlinkApplication, spec v1beta1.FlinkApplicationSpec) error {
	_, err := Patch(s, app, func(live *v1beta1.FlinkApplication) bool {
		before := live.Spec
		live.Spec = throughJSON(spec)
		live.Generation++
		return !reflect.DeepEqual(&before, &live.Spec)
	})
	return err
}

// throughJSON loses what the API server would: fractions of seconds, and the difference between empty and unset.
func throughJSON[T any](value T) (decoded T) {
	data, err := json.Marshal(value)
	if err == nil {
		err = kubejson.Unmarshal(data, &decoded)
	}
	if err != nil {
		panic(err)
	}
	return decoded
}
