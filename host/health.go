package host

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"
)

// stalledAfter is how long a host may go without ending a tick and count as healthy.
const stalledAfter = 5 * time.Second

// What Health returns.
var (
	// ErrStalled means that no tick has ended for 5 s.
	ErrStalled = errors.New("stalled")
	// ErrDraining means that the match goes on, but takes no newcomers.
	ErrDraining = errors.New("draining")
)

// Health returns nil, ErrStalled, ErrDraining or the error of a Service. It never waits for a tick.
func (h *Host) Health() error {
	if err := h.liveness(); err != nil {
		return err
	}
	if h.draining.Load() {
		return ErrDraining
	}
	for _, service := range h.services {
		if err := service.Health(); err != nil {
			return err
		}
	}
	return nil
}

// liveness fails only if a restart would help. A restart while the store is failing would lose play.
func (h *Host) liveness() error {
	if time.Since(*h.lastTick.Load()) > stalledAfter {
		return ErrStalled
	}
	return nil
}

func (h *Host) handleHealth(mux *http.ServeMux) {
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { answer(w, h.Health()) })
	mux.HandleFunc("GET /livez", func(w http.ResponseWriter, _ *http.Request) { answer(w, h.liveness()) })
}

func answer(w http.ResponseWriter, err error) {
	w.Header().Set("Cache-Control", "no-store")
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// admin serves /healthz and /metrics on a port that players cannot reach.
type admin struct {
	http    http.Server
	bound   string
	serving sync.WaitGroup
}

func (h *Host) serveAdmin() (*admin, error) {
	listener, err := net.Listen("tcp", h.config.Admin)
	if err != nil {
		return nil, fmt.Errorf("the admin address: %w", err)
	}
	mux := http.NewServeMux()
	h.handleHealth(mux)
	if h.config.Metrics != nil {
		mux.Handle("GET /metrics", h.config.Metrics)
	}
	a := &admin{bound: listener.Addr().String(), http: http.Server{
		Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(h.log.Handler(), slog.LevelWarn),
	}}
	a.serving.Go(func() { _ = a.http.Serve(listener) }) // it returns only when closed
	h.log.Info("serving /healthz, /livez and /metrics", "admin", a.bound)
	return a, nil
}

func (a *admin) close() error {
	defer a.serving.Wait()
	return a.http.Close()
}
