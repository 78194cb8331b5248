package scaling

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/lifecycle/model"
)

func TestTheAutoscalerBoundsWhatAJobsCodeAsksFor(t *testing.T) {
	for want, autoscaler := range map[int32]*v1beta1.Autoscaler{
		8:  {MaxParallelism: 8},
		4:  {MaxParallelism: 2},
		50: {MaxParallelism: 8, Mode: v1beta1.AutoscalerAdvise},
	} {
		scope := model.NewScope(&model.Inputs{Spec: &v1beta1.FlinkApplicationSpec{Autoscaler: autoscaler}}, &v1beta1.FlinkApplicationStatus{}, &model.Decision{})
		running := job{Steps: Steps{Scope: scope}, view: flink.View{Graph: flink.Graph{{ID: "a", Parallelism: 4, Required: 50, KeyGroups: 128}}}}
		assert.Equal(t, v1beta1.Parallelism{"a": want}, running.wanted(nil, nil, v1beta1.Parallelism{"a": 50}))
	}
}

func TestAdviceLeavesTheNextJobTheSizesOfItsCode(t *testing.T) {
	spec := &v1beta1.FlinkApplicationSpec{Parallelism: 2, Autoscaler: &v1beta1.Autoscaler{MaxParallelism: 32, Mode: v1beta1.AutoscalerAdvise}}
	steps := Steps{Scope: model.NewScope(&model.Inputs{Spec: spec}, &v1beta1.FlinkApplicationStatus{}, &model.Decision{})}
	had := v1beta1.Scaling{Base: v1beta1.Parallelism{"coded": 64, "scaled": 2}, Parallelism: v1beta1.Parallelism{"coded": 64, "scaled": 8}, Slots: 64}
	assert.Equal(t, v1beta1.Scaling{Parallelism: v1beta1.Parallelism{"scaled": 8}, Slots: 64}, steps.fitToSpec(had, false))
}
