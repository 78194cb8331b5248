//go:build integration && slow

package integ

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/flinkoperator/flinkoperator/integ/harness"
	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
)

func TestArgumentsTakeValuesFromTheEnvironment(t *testing.T) {
	t.Parallel()
	const password = `my "p#ss" \ $(DB) $1 wörd`
	for _, version := range []string{harness.Flink1, harness.Flink2} {
		t.Run(version, func(t *testing.T) {
			app := env.NewApp(t, version)
			app.Kubectl("create", "secret", "generic", "db", "--from-literal=word="+password, "--from-literal=number=hunter2hunter2")
			spec := flinkContainer(harness.Patch{"envFrom": []harness.Patch{{"prefix": "DB_", "secretRef": harness.Patch{"name": "db"}}}})
			spec["programArgs"], spec["programArgsList"] = nil, []string{"--dir", app.Dir, "--word", "is $(DB_word)", "$$(DB_word)", "$(ABSENT) $$ $DB_word"}
			app.Deploy(spec)
			calls := app.MainArgs()
			assert.Len(t, calls, 2, "one call for pre-flight, and one for the job")
			for _, arguments := range calls {
				assert.Equal(t, []string{"--dir", app.Dir, "--word", "is " + password, "$(DB_word)", "$(ABSENT) $$ $DB_word"}, arguments)
			}

			// Java's complaint about a number quotes it.
			app.Patch(harness.Patch{"programArgsList": []string{"--dir", app.Dir, "--records", "$(DB_number)"}})
			app.AwaitCondition(v1beta1.ConditionReady, metav1.ConditionFalse, `For input string: "$(DB_number)"`)
			assert.NotContains(t, app.Kubectl("get", "flinkapplications,events", "--output=yaml"), "hunter2")

			app.Patch(harness.Patch{"programArgsList": []string{"--dir", app.Dir, "--word", "$(DB_number)"}})
			app.AwaitStarts(2)
			app.AssertStateKept(0)
			assert.NotContains(t, app.Kubectl("logs", "--selector=flink-deployment-type=jobmanager", "--tail=-1"), "hunter2")
		})
	}
}
