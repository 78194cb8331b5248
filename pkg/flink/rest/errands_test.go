package rest

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/flinkoperator/flinkoperator/pkg/flink"
)

func answer(fields string) http.HandlerFunc {
	return refuse(http.StatusBadRequest, "Caused by: java.io.IOException: flinkoperator-probe<"+fields+">")
}

// serveProbe names the uploads 1.jar, 2.jar and so on.
func serveProbe(t *testing.T, run, plan http.HandlerFunc) (*Client, *atomic.Int32) {
	var uploads atomic.Int32
	mux := http.NewServeMux()
	mux.HandleFunc("POST /jars/upload", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"filename":"/upload/%d.jar"}`, uploads.Add(1))
	})
	mux.Handle("POST /jars/{jar}/run", run)
	if plan != nil {
		mux.Handle("POST /jars/user.jar/plan", plan)
	}
	return serve(t, mux.ServeHTTP), &uploads
}

func TestTheProbeIsUploadedAgainOnlyWhenItIsGone(t *testing.T) {
	client, uploads := serveProbe(t, func(w http.ResponseWriter, r *http.Request) {
		if r.PathValue("jar") == "1.jar" {
			refuse(http.StatusInternalServerError, "Jar file /upload/1.jar does not exist")(w, r)
			return
		}
		answer("marked=true")(w, r)
	}, nil)
	for range 3 {
		marked, err := client.Marked(t.Context(), "s3://bucket")
		require.NoError(t, err)
		assert.True(t, marked)
	}
	assert.EqualValues(t, 2, uploads.Load())
}

func TestALookWithoutAnAnswerIsNeverEmpty(t *testing.T) {
	for text, run := range map[string]http.HandlerFunc{
		"gave no answer":      reply(http.StatusOK, "{}"),
		"IOException: denied": answer("failure=java.io.IOException%3A+denied"),
		"OutOfMemoryError":    refuse(http.StatusInternalServerError, "java.lang.OutOfMemoryError: Metaspace"),
		"a path of more than": answer("path=" + strings.Repeat("x", maxPathLength+1)),
		"no longer has":       refuse(http.StatusInternalServerError, "1.jar does not exist, 2.jar does not exist"),
	} {
		client, _ := serveProbe(t, run, nil)
		_, err := client.Newest(t.Context(), []string{"s3://bucket"})
		assert.ErrorContains(t, err, text)
	}
}

func TestOnlyFlinkCallsAProgramBroken(t *testing.T) {
	check := func(plan http.HandlerFunc) (flink.Verdict, error) {
		client, _ := serveProbe(t, answer("failure=java.lang.NoSuchMethodError%3A+moved"), plan)
		return client.Check(t.Context(), flink.Program{JarName: "user.jar"}, nil)
	}

	verdict, err := check(reply(http.StatusOK, "{}"))
	require.NoError(t, err)
	assert.Equal(t, flink.Verdict{Inconclusive: "NoSuchMethodError: moved"}, verdict)

	verdict, err = check(refuse(http.StatusInternalServerError, "a.UserException: crashed"))
	require.NoError(t, err)
	assert.Equal(t, flink.Verdict{Broken: "UserException: crashed"}, verdict)

	verdict, err = check(reply(http.StatusBadGateway, ""))
	assertUnknownEffect(t, err, "HTTP 502")
	assert.Empty(t, verdict.Broken)
}
