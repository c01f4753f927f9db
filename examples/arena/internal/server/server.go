package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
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
	// Admin is a host:port that serves /healthz and /metrics in place of the game's own.
	Admin string
	// Record names a file to record the match to. It must be new or empty.
	Record string
	// Logger hears of clients, of faults and of the drain. By default nobody does.
	Logger *slog.Logger
}

// Server is a running match. It is safe for concurrent use.
type Server struct {
	log       *slog.Logger
	listener  *transport.Listener
	admin     *admin
	recording *recording

	stop     chan struct{}
	ticking  sync.WaitGroup
	lastTick atomic.Pointer[time.Time]
	draining atomic.Bool

	// mu guards the match, and status, which holds only the figures of its ticks.
	mu     sync.Mutex
	match  *match
	status Status
}

// Start listens, and plays the match until Close.
func Start(config Config) (*Server, error) {
	rate := cmp.Or(config.TickRate, 60)
	if rate < 1 || rate > 1000 {
		return nil, fmt.Errorf("TickRate is %d, want 1 to 1000", rate)
	}
	s := &Server{log: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), stop: make(chan struct{})}
	s.lastTick.Store(new(time.Now()))
	if err := s.open(config); err != nil {
		return nil, errors.Join(err, s.release())
	}
	s.log.Info("listening", "addr", s.Bound(), "address", s.Address(), "lab", config.Settings.Lab)
	s.ticking.Go(func() { s.run(time.Second / time.Duration(rate)) })
	return s, nil
}

func (s *Server) open(config Config) (err error) {
	if s.match, err = newMatch(config.Settings, s.log); err != nil {
		return err
	}
	pages := http.NewServeMux()
	if config.Page != nil {
		pages.Handle("/", config.Page)
	}
	if config.Admin == "" {
		s.handleOperations(pages)
	} else if s.admin, err = s.serveAdmin(config.Admin); err != nil {
		return err
	}
	s.listener, err = transport.Listen(config.Listen, transport.Config{
		Handler: pages, TLS: config.TLS, ResetKey: config.ResetKey,
		PublicHost: config.PublicHost, Limits: config.Limits, Logger: s.log,
	})
	if err != nil {
		return err
	}
	s.match.door.Listener = s.listener
	if config.Record != "" {
		if s.recording, err = startRecording(config.Record, config.Settings, s.listener, s.log); err != nil {
			return err
		}
		s.match.door.Listener = s.recording.recorder
	}
	return nil
}

func (s *Server) run(interval time.Duration) {
	ticks := time.NewTicker(interval)
	defer ticks.Stop()
	for last := time.Now(); ; {
		select {
		case <-s.stop:
			return
		case <-ticks.C:
			now := time.Now()
			s.tick(now.Sub(last))
			last = now
			s.lastTick.Store(&now)
		}
	}
}

func (s *Server) tick(dt time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	start := time.Now()
	if s.recording != nil {
		err = s.recording.recorder.Tick(dt, s.match.app.Update)
	} else {
		err = s.match.app.Update(dt)
	}
	took := time.Since(start)
	s.match.collector.ObserveTick(took)
	s.status.Ticks++
	s.status.TickTime, s.status.LongestTick = s.status.TickTime+took, max(s.status.LongestTick, took)
	if err != nil {
		// One character's fault is no reason to end the match for all.
		s.log.Error("a tick failed", "error", err)
	}
}

// URL is the page's.
func (s *Server) URL() string { return s.listener.URL() }

// Address is what transport.Dial takes.
func (s *Server) Address() string { return s.listener.Address() }

// Bound is the host:port that the game is bound to.
func (s *Server) Bound() string { return s.listener.Bound() }

// Status returns the match as the last tick left it.
func (s *Server) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	status := s.status
	status.Players, status.Moves, status.Effects = s.match.players(), s.match.server.Totals().Moves, s.match.rules.Effects()
	return status
}

// Drain refuses newcomers, and returns once the last player has left or ctx is
// done. The match goes on until Close.
func (s *Server) Drain(ctx context.Context) {
	s.listener.Drain()
	s.draining.Store(true)
	s.log.Info("draining", "players", len(s.Status().Players))
	for check := time.Tick(100 * time.Millisecond); len(s.Status().Players) > 0; {
		select {
		case <-ctx.Done():
			return
		case <-check:
		}
	}
}

// Close ends the match, tells each client why, and finishes the recording. Call it once.
func (s *Server) Close(reason string) error {
	close(s.stop)
	s.ticking.Wait()
	status := s.Status()
	s.mu.Lock()
	s.match.server.Close(reason)
	s.mu.Unlock()
	err := s.release()
	s.log.Info("stopped", "reason", reason, "players", len(status.Players), "ticks", status.Ticks,
		"mean_tick", status.TickTime/time.Duration(max(1, status.Ticks)), "longest_tick", status.LongestTick)
	return err
}

// release closes whatever open got as far as.
func (s *Server) release() (err error) {
	if s.recording != nil {
		err = s.recording.finish()
	}
	if s.listener != nil {
		err = errors.Join(err, s.listener.Close())
	}
	if s.admin != nil {
		err = errors.Join(err, s.admin.close())
	}
	return err
}
