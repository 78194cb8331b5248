package lifecycle

import (
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/revision"
)

// Review is what follows from one generation of a spec alone. It costs as much as the rest of a Step, so it is worth keeping.
type Review struct {
	generation    int64
	hash, attempt string
	// objection is empty for a valid spec.
	objection string
}

// Renewed returns the Review of the application's spec. The receiver is an earlier one of the same application, or zero.
func (r Review) Renewed(app *v1beta1.FlinkApplication) Review {
	if r.hash != "" && r.generation == app.Generation {
		return r
	}
	review := Review{generation: app.Generation, hash: revision.Hash(&app.Spec), attempt: revision.Attempt(&app.Spec)}
	if errs := app.Validate(); len(errs) > 0 {
		review.objection = flink.Shorten(errs.ToAggregate().Error())
	}
	return review
}
