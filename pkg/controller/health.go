package controller

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/sirupsen/logrus"
)

// ServeHealth answers the kubelet's probes, and serves Go's profiles, until stop is called.
func ServeHealth(ctx context.Context, port int, ready func() bool, log *logrus.Logger) (stop func(), _ error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", fmt.Sprintf(":%d", port))
	if err != nil {
		return nil, fmt.Errorf("cannot serve the health endpoints; free port %d or set operator.profilerPort: %w", port, err)
	}
	server := &http.Server{Handler: healthHandler(ready), ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	go func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.WithError(err).Error("The health endpoints have stopped")
		}
	}()
	return func() { _ = server.Close() }, nil
}

func healthHandler(ready func() bool) http.Handler {
	ok := func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") }
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", ok)
	// This is the path under Lyft's operator.
	mux.HandleFunc("GET /healthcheck", ok)
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if !ready() {
			http.Error(w, "the caches are not filled yet", http.StatusServiceUnavailable)
			return
		}
		ok(w, r)
	})
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	return mux
}
