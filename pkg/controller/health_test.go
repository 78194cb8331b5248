package controller

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/sirupsen/logrus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHealthEndpoints(t *testing.T) {
	for _, test := range []struct {
		path  string
		ready bool
		want  int
	}{
		{"/healthz", false, http.StatusOK},
		{"/healthcheck", false, http.StatusOK},
		{"/readyz", false, http.StatusServiceUnavailable},
		{"/readyz", true, http.StatusOK},
		{"/debug/pprof/heap", false, http.StatusOK},
		{"/other", true, http.StatusNotFound},
	} {
		reply := httptest.NewRecorder()
		healthHandler(func() bool { return test.ready }).ServeHTTP(reply, httptest.NewRequestWithContext(t.Context(), http.MethodGet, test.path, nil))
		assert.Equal(t, test.want, reply.Code, "%+v", test)
	}
}

func TestHealthNamesABusyPort(t *testing.T) {
	other, err := new(net.ListenConfig).Listen(t.Context(), "tcp", ":0")
	require.NoError(t, err)
	defer func() { _ = other.Close() }()
	port := other.Addr().(*net.TCPAddr).Port

	_, err = ServeHealth(t.Context(), port, func() bool { return true }, logrus.New())
	assert.ErrorContains(t, err, fmt.Sprintf("free port %d or set operator.profilerPort", port))
}
