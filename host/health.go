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

// Health returns nil, ErrStalled or ErrDraining. It never waits for a tick.
func (h *Host) Health() error {
	switch {
	case time.Since(*h.lastTick.Load()) > stalledAfter:
		return ErrStalled
	case h.draining.Load():
		return ErrDraining
	}
	return nil
}

func (h *Host) serveHealth(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if err := h.Health(); err != nil {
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
	mux.HandleFunc("GET /healthz", h.serveHealth)
	if h.config.Metrics != nil {
		mux.Handle("GET /metrics", h.config.Metrics)
	}
	a := &admin{bound: listener.Addr().String(), http: http.Server{
		Handler: mux, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute,
		ErrorLog: slog.NewLogLogger(h.log.Handler(), slog.LevelWarn),
	}}
	a.serving.Go(func() { _ = a.http.Serve(listener) }) // it returns only when closed
	h.log.Info("serving /healthz and /metrics", "admin", a.bound)
	return a, nil
}

func (a *admin) close() error {
	defer a.serving.Wait()
	return a.http.Close()
}
