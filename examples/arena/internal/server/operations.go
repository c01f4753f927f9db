package server

import (
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// stalledAfter is how long the match may go without a tick and count as healthy.
const stalledAfter = 5 * time.Second

func (s *Server) handleOperations(mux *http.ServeMux) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(s.match.collector, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.HandleFunc("GET /healthz", s.health)
}

func (s *Server) health(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case time.Since(*s.lastTick.Load()) > stalledAfter:
		http.Error(w, "stalled", http.StatusServiceUnavailable)
	case s.draining.Load():
		http.Error(w, "draining", http.StatusServiceUnavailable)
	default:
		fmt.Fprintln(w, "ok")
	}
}

// admin serves /healthz and /metrics on a port that players cannot reach.
type admin struct {
	http    http.Server
	serving sync.WaitGroup
}

func (s *Server) serveAdmin(addr string) (*admin, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("the admin address: %w", err)
	}
	mux := http.NewServeMux()
	s.handleOperations(mux)
	a := &admin{http: http.Server{
		Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}}
	a.serving.Go(func() { _ = a.http.Serve(listener) }) // it returns only when closed
	s.log.Info("serving /healthz and /metrics", "admin", listener.Addr().String())
	return a, nil
}

func (a *admin) close() error {
	defer a.serving.Wait()
	return a.http.Close()
}
