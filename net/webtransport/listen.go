//go:build !js

package webtransport

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"log/slog"
	stdnet "net"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/hub"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/wt"
)

// Config sets up a Listener. The zero value gives the defaults.
type Config struct {
	// TLS supplies real certificates. If nil, the listener makes and renews its own.
	TLS    *tls.Config
	Limits net.Limits
	// Logger hears of refusals and of a small UDP buffer. If nil, nothing is logged.
	Logger *slog.Logger
	// ResetKey is a secret of at least 16 random bytes that outlives the process.
	// With it, a server that restarts after a crash tells its clients
	// so, and they need not wait to time out. Give each machine its own. By default
	// one is derived from the key in TLS.Certificates, if there is one.
	ResetKey []byte
}

// Listener is a net.Listener on a UDP port. It is safe for concurrent use.
type Listener struct {
	hub      *hub.Hub
	identity *trust.Identity
	addr     string
	close    func() error
}

var _ net.Listener = (*Listener)(nil)

// Listen serves on host:port. "" means a free port on loopback.
func Listen(addr string, config Config) (*Listener, error) {
	l, err := listen(cmp.Or(addr, "127.0.0.1:0"), config)
	if err != nil {
		return nil, fmt.Errorf("webtransport: %w", err)
	}
	return l, nil
}

func listen(addr string, config Config) (*Listener, error) {
	h, err := hub.New(config.Limits, config.Logger)
	if err != nil {
		return nil, err
	}
	identity, err := trust.NewIdentity(config.TLS, time.Now)
	if err != nil {
		return nil, err
	}
	socket, err := stdnet.ListenPacket("udp", addr)
	if err != nil {
		return nil, err
	}
	server, err := wt.Serve(socket.(*stdnet.UDPConn), identity.ServerConfig(), config.ResetKey, h)
	if err != nil {
		return nil, err
	}
	return &Listener{hub: h, identity: identity, addr: socket.LocalAddr().String(), close: sync.OnceValue(func() error {
		h.Close()
		return server.Close()
	})}, nil
}

// Bound is the host:port of the listener's own socket.
func (l *Listener) Bound() string { return l.addr }

// Pin is the SHA-256 of the current certificate in hex, or "" if Config.TLS was
// given. It changes every five days.
func (l *Listener) Pin() string { return l.identity.Pin() }

// Accept implements net.Listener.
func (l *Listener) Accept() (net.Conn, bool) { return l.hub.Accept() }

// Drain refuses new connections, and leaves the open ones alone.
func (l *Listener) Drain() { l.hub.Drain() }

// Close implements net.Listener. It waits up to 2 s for clients to hear why.
func (l *Listener) Close() error { return l.close() }
