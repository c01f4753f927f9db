package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/transport"
	"github.com/surefoot-go/surefoot/systems"
)

// Config sets up a Host. The zero value listens on a free port of loopback.
type Config struct {
	// Listen and Transport are the arguments of transport.Listen. Transport.Handler gets every path that
	// the host does not answer itself.
	Listen    string
	Transport transport.Config
	// TickRate is the ticks a second, from 1 to 1,000. Default 60.
	TickRate int
	// Metrics, if set, is served at /metrics on the Admin address, and never to players.
	Metrics http.Handler
	// Admin is a host:port that serves /healthz and /metrics in plain HTTP, with no
	// login, so keep it private. Without it, /healthz is on the game's port.
	Admin string
	// Wrap runs before the first tick, and can put something between the listener and the server, such as
	// a record.Recorder. The game must close the listener that Wrap returns.
	Wrap func(*transport.Listener) (net.Listener, error)
	// Tick runs in place of the app's Update, and should call it.
	Tick func(dt time.Duration) error
	// OnDrain runs once, between two ticks, when newcomers are first refused.
	OnDrain func()
	// Logger hears of the start, the drain and the stop, and is Transport.Logger's
	// default. If nil, only errors and warnings are logged, to slog's default logger.
	Logger *slog.Logger
}

// Host is a running server. It is safe for concurrent use, but a system or
// OnDrain that calls Do, Drain, Wait or Close would wait for itself.
type Host struct {
	config   Config
	log      *slog.Logger
	server   *systems.Server
	listener *transport.Listener
	admin    *admin
	services []Service

	ticks    atomic.Uint64
	lastTick atomic.Pointer[time.Time]
	draining atomic.Bool
	ticking  sync.WaitGroup
	// closing is closed by the first Close, whose result is closeErr.
	closing   chan struct{}
	closeOnce sync.Once
	closeErr  error

	// mu is held while the app is in use.
	mu                    sync.Mutex
	tickTime, longestTick time.Duration
}

// Start listens, gives the listener to server, which is one of app's plugins, and
// ticks the app on another goroutine until Close. From then on, reach the app only
// from its systems or through Do. A tick's error is logged, and the match goes on.
func Start(app *ecs.App, server *systems.Server, config Config) (*Host, error) {
	rate := cmp.Or(config.TickRate, 60)
	switch {
	case app == nil || server == nil:
		return nil, errors.New("host: Start needs an app and its *systems.Server")
	case server.Listener != nil:
		return nil, errors.New("host: the server already has a Listener: leave it nil, or use Config.Wrap")
	case rate < 1 || rate > 1000:
		return nil, fmt.Errorf("host: TickRate is %d, want 1 to 1000", rate)
	}
	if config.Tick == nil {
		config.Tick = app.Update
	}
	h := &Host{config: config, server: server, log: cmp.Or(config.Logger, slog.New(slog.DiscardHandler)), closing: make(chan struct{})}
	h.services = servicesOf(app)
	h.lastTick.Store(new(time.Now()))
	if err := h.open(); err != nil {
		return nil, errors.Join(err, h.release())
	}
	h.log.Info("listening", "addr", h.Bound(), "address", h.Address())
	h.ticking.Go(func() { h.run(time.Second / time.Duration(rate)) })
	return h, nil
}

func (h *Host) open() (err error) {
	listening := h.config.Transport
	pages := http.NewServeMux()
	if listening.Handler != nil {
		pages.Handle("/", listening.Handler)
	}
	if h.config.Admin == "" {
		h.handleHealth(pages)
		if h.config.Metrics != nil {
			cmp.Or(h.config.Logger, slog.Default()).Warn("the metrics are not served: set host.Config.Admin to a private address")
		}
	} else if h.admin, err = h.serveAdmin(); err != nil {
		return err
	}
	listening.Handler = pages
	listening.Logger = cmp.Or(listening.Logger, h.config.Logger)
	if h.listener, err = transport.Listen(h.config.Listen, listening); err != nil {
		return err
	}
	var listener net.Listener = h.listener
	if h.config.Wrap != nil {
		if listener, err = h.config.Wrap(h.listener); err != nil {
			return err
		}
	}
	h.server.Listener = listener
	return nil
}

func (h *Host) run(interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for last := time.Now(); ; {
		select {
		case <-h.closing:
			return
		case <-ticker.C:
			now := time.Now()
			h.Do(func() { h.tick(now.Sub(last)) })
			last = now
		}
	}
}

func (h *Host) tick(dt time.Duration) {
	start := time.Now()
	if err := h.config.Tick(dt); err != nil {
		// One character's fault is no reason to end the match for all.
		cmp.Or(h.config.Logger, slog.Default()).Error("a tick failed", "error", err)
	}
	end := time.Now()
	h.tickTime += end.Sub(start)
	h.longestTick = max(h.longestTick, end.Sub(start))
	h.ticks.Add(1)
	h.lastTick.Store(&end)
}

// Do calls f between two ticks, when it may use the app and the server.
func (h *Host) Do(f func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	f()
}

// Ticks counts the ticks that have ended.
func (h *Host) Ticks() uint64 { return h.ticks.Load() }

// URL is where Transport.Handler is served.
func (h *Host) URL() string { return h.listener.URL() }

// Address is what transport.Dial takes.
func (h *Host) Address() string { return h.listener.Address() }

// Bound is the host:port of the game's own socket.
func (h *Host) Bound() string { return h.listener.Bound() }

// AdminBound is the host:port of the Admin socket, or "" if there is none.
func (h *Host) AdminBound() string {
	if h.admin == nil {
		return ""
	}
	return h.admin.bound
}

func (h *Host) players() (count int) {
	h.Do(func() { count = len(h.server.Clients(nil)) })
	return count
}

// Drain refuses newcomers, and returns once the last player has left and each Service
// is drained, or ctx is done, or the host is closed. The match goes on until Close.
func (h *Host) Drain(ctx context.Context) {
	if !h.drainServices() {
		h.listener.Drain()
	}
	if !h.draining.Swap(true) {
		h.log.Info("draining", "players", h.players())
		if h.config.OnDrain != nil {
			h.Do(h.config.OnDrain)
		}
	}
	for check := time.Tick(100 * time.Millisecond); h.players() > 0 || !h.servicesAreDrained(); {
		select {
		case <-ctx.Done():
			return
		case <-h.closing:
			return
		case <-check:
		}
	}
}

// Close stops the ticks, tells each client why, closes each Service, and waits up to
// 2 s for the clients to hear. A later call waits for the first, and returns the same.
func (h *Host) Close(reason string) error {
	h.closeOnce.Do(func() {
		close(h.closing)
		h.ticking.Wait()
		players := h.players()
		h.Do(func() { h.server.Close(reason) })
		h.closeErr = errors.Join(h.closeServices(), h.release())
		h.log.Info("stopped", "reason", reason, "players", players, "ticks", h.Ticks(),
			"mean_tick", h.tickTime/time.Duration(max(1, h.Ticks())), "longest_tick", h.longestTick)
	})
	return h.closeErr
}

// release closes whatever open got as far as.
func (h *Host) release() (err error) {
	if h.listener != nil {
		err = h.listener.Close()
	}
	if h.admin != nil {
		err = errors.Join(err, h.admin.close())
	}
	return err
}
