package server

import (
	"crypto/ed25519"
	"crypto/tls"
	"errors"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/surefoot-go/surefoot/host"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/session/store"
	"github.com/surefoot-go/surefoot/ticket"
)

// Config sets up a Server. The zero value listens on a free port of loopback.
type Config struct {
	// Listen, PublicHost, TLS, ResetKey and Limits are the transport's.
	Listen, PublicHost string
	TLS                *tls.Config
	ResetKey           []byte
	Limits             net.Limits

	Settings Settings
	// TickRate is the ticks a second. Default 60.
	TickRate int
	// Page is served at "/".
	Page http.Handler
	// Admin is a host:port that serves /healthz, /livez and /metrics. Without it there are no metrics.
	Admin string
	// Record names a file to record the match to. It must be new or empty.
	Record string
	// RecordKey encrypts the recording. By default it is the user's own key.
	RecordKey []byte
	// TicketKey makes the server take only tickets that it has signed, unless Guests is set.
	TicketKey ed25519.PublicKey
	Guests    bool
	// Store keeps the characters of players who join by ticket. The caller must close it.
	Store store.Store
	// SendTo is the address of a server, or a file of some, for the players of a drain.
	// SigningKey signs their tickets. Those servers must have the same Store.
	SendTo     string
	SigningKey ed25519.PrivateKey
	// Logger hears of clients, of faults and of the drain. By default nobody does.
	Logger *slog.Logger
}

// Server is a running match. It is safe for concurrent use.
type Server struct {
	*host.Host
	match     *match
	recording *recording
	sendTo    string
	// started guards Host from the requests that come before Start returns.
	started atomic.Bool
}

// Start listens, and plays the match until Close.
func Start(config Config) (*Server, error) {
	m, err := newMatch(config.Settings, config.Logger)
	if err != nil {
		return nil, err
	}
	s := &Server{match: m, sendTo: config.SendTo}
	hosting := host.Config{
		Listen: config.Listen,
		Transport: transport.Config{
			Handler: s.pages(config.Page), TLS: config.TLS, ResetKey: config.ResetKey,
			PublicHost: config.PublicHost, Limits: config.Limits,
		},
		TickRate: config.TickRate,
		Admin:    config.Admin,
		Tick:     s.tick,
		Wrap:     func(listener *transport.Listener) (net.Listener, error) { return s.open(listener, &config) },
		Logger:   config.Logger,
	}
	if config.Admin != "" {
		registry := prometheus.NewRegistry()
		registry.MustRegister(m.collector, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
		hosting.Metrics = promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4})
	}
	if s.Host, err = host.Start(m.app, m.server, hosting); err != nil {
		return nil, err
	}
	s.started.Store(true)
	return s, nil
}

// open sets up what needs the listener, before the first tick.
func (s *Server) open(listener *transport.Listener, config *Config) (_ net.Listener, err error) {
	keeper := s.match.rules.Keeper
	keeper.Guests, keeper.Key, keeper.Store = config.Guests, config.SigningKey, config.Store
	if config.TicketKey != nil {
		keeper.Tickets = ticket.NewChecker(listener.Address(), time.Now(), config.TicketKey)
	}
	if config.Record == "" {
		return listener, nil
	}
	if s.recording, err = startRecording(config, listener); err != nil {
		return nil, err
	}
	return s.recording.recorder, nil
}

func (s *Server) tick(dt time.Duration) error {
	start := time.Now()
	defer func() { s.match.collector.ObserveTick(time.Since(start)) }()
	if s.recording != nil {
		return s.recording.recorder.Tick(dt, s.match.app.Update)
	}
	return s.match.app.Update(dt)
}

// Status returns the match as the last tick left it.
func (s *Server) Status() (status Status) {
	s.Do(func() {
		status = Status{Players: s.match.players(), Moves: s.match.server.Totals().Moves, Effects: s.match.rules.Effects(), Ticks: s.Ticks()}
		status.Arrivals, status.Away = s.match.arrivals, s.match.rules.Keeper.Away()
	})
	return status
}

// Close ends the match, tells each client why, and finishes the recording. Call it once.
func (s *Server) Close(reason string) error {
	err := s.Host.Close(reason)
	if s.recording != nil {
		err = errors.Join(err, s.recording.finish())
	}
	return err
}
