//go:build integration && slow

package integ

import (
	"testing"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/integ/image"
)

func TestKafkaPipelineOnFlink2WithPresto(t *testing.T) {
	testKafkaPipeline(t, harness.Flink2, image.Presto)
}
