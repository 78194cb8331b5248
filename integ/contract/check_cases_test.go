package contract

import (
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/apis/flink/v1beta1"
	"github.com/flinkoperator/flinkoperator/pkg/flink"
	"github.com/flinkoperator/flinkoperator/pkg/flink/flinktest"
)

// check leaves out the plan and the vertices, which have cases of their own.
func (s session) check(program flink.Program, directories ...string) flink.Verdict {
	s.t.Helper()
	verdict := must(s.Check(s.t.Context(), program, directories))(s)
	verdict.Plan, verdict.Parallelism = v1beta1.Plan{}, nil
	return verdict
}

var checkCases = []testCase{
	{"a check agrees with a submission about what fits", func(s session) {
		const noOperator = "no operator for the state"
		directory := s.newDirectory()
		savepoint := s.stop(s.run(s.ledger("--max-parallelism", "4"), ""), directory)
		dropping, rescaled, tooWide := s.ledger("--uid", "other"), s.ledger(), s.ledger()
		dropping.AllowNonRestoredState, rescaled.Parallelism, tooWide.Parallelism = true, 2, 5
		for _, row := range []struct {
			program flink.Program
			misfit  string
		}{
			{s.ledger("--max-parallelism", "4"), ""},
			{rescaled, ""},
			{dropping, ""},
			{s.ledger("--uid", "other"), noOperator},
			{s.ledger("--max-parallelism", "8"), "is 8, but its state was made with 4"},
			{s.ledger("--sink-max-parallelism", "8"), "is 8, but its state was made with 4"},
			{tooWide, "is 5, but its state allows at most 4"},
		} {
			verdict := s.check(row.program, directory)
			assert.Equal(s.t, flink.Verdict{Misfit: verdict.Misfit, NeedsSavepoint: row.misfit == noOperator}, verdict, "%+v", row)
			assert.Contains(s.t, verdict.Misfit, row.misfit)
			err := s.Submit(s.t.Context(), newID(), row.program, savepoint)
			assert.Equal(s.t, err == nil, verdict.Misfit == "", "%+v: %+v, but %v", row, verdict, err)
			s.cancelAll()
		}
	}},
	{"a check finds a broken program", func(s session) {
		for cause, program := range s.brokenPrograms() {
			verdict := s.check(program, s.newDirectory())
			assert.Contains(s.t, verdict.Broken, cause)
			assert.Equal(s.t, flink.Verdict{Broken: verdict.Broken}, verdict)
		}
	}},
	{"a check without a snapshot to read is inconclusive", func(s session) {
		forbidden := s.newDirectory()
		require.NoError(s.t, s.Mark(s.t.Context(), forbidden, true))
		s.setDenied(forbidden, true)
		defer s.setDenied(forbidden, false)
		for _, directories := range [][]string{nil, {s.newDirectory()}, {forbidden}} {
			verdict := s.check(s.ledger(), directories...)
			assert.NotEmpty(s.t, verdict.Inconclusive)
			assert.Equal(s.t, flink.Verdict{Inconclusive: verdict.Inconclusive}, verdict)
		}
	}},
	{"a check takes the class from the jar if none is named", func(s session) {
		program := s.ledger()
		program.EntryClass = ""
		assert.Equal(s.t, flink.Verdict{Inconclusive: "the job has no snapshot to compare with"}, s.check(program))
	}},
	{"a jar is fetched, also by a request that finds it missing", func(s session) {
		assert.Contains(s.t, must(s.Fetch(s.t.Context(), flink.Jar{URI: "local:///absent.jar"}))(s).Broken, "the image has no")
		_, err := s.Fetch(s.t.Context(), flink.Jar{URI: "file:///absent/${FLINK_DEPLOYMENT_TYPE}.jar?signature=secret"})
		s.refused(err, "Exception")
		assert.NotRegexp(s.t, "jobmanager|secret", err.Error())

		program := s.ledger()
		program.JarName, program.EntryClass, program.Jar.URI = "", "", flinktest.JarURI
		s.run(program, "")
		fetched := must(s.Fetch(s.t.Context(), program.Jar))(s)
		assert.Equal(s.t, flink.Verdict{SHA256: fetched.SHA256}, fetched)
		assert.Len(s.t, fetched.SHA256, 64)
		assert.Contains(s.t, must(s.Fetch(s.t.Context(), flink.Jar{URI: program.Jar.URI, Pinned: "ab"}))(s).Broken, "its SHA-256 is "+fetched.SHA256)
		assert.Empty(s.t, s.check(program).Broken)
	}},
	{"a check passes the arguments on and starts nothing", func(s session) {
		program, jobs := s.ledger(append([]string{"--tag", "check"}, awkwardArguments...)...), s.jobs()
		s.check(program, s.newDirectory())
		assert.Equal(s.t, program.Arguments, s.lastArguments())
		s.sleep(time.Second)
		assert.ElementsMatch(s.t, jobs, s.jobs())
	}},
}
