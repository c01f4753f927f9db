//go:build !js

package websocket

import (
	"fmt"
	"log/slog"
	"net/http"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/hub"
	"github.com/surefoot-go/surefoot/net/internal/ws"
)

// Config sets up a Listener. The zero value gives the defaults.
type Config struct {
	// Limits apply once a request has arrived. Until then the http.Server is in
	// charge, so its ReadHeaderTimeout takes the place of HandshakeTimeout.
	Limits net.Limits
	// Logger hears of refusals. If nil, nothing is logged.
	Logger *slog.Logger
}

// Listener is a net.Listener that gets its connections as an http.Handler. It
// is safe for concurrent use.
type Listener struct{ hub *hub.Hub }

var _ net.Listener = (*Listener)(nil)

// NewListener returns a listener to mount on any path of an HTTP server.
func NewListener(config Config) (*Listener, error) {
	h, err := hub.New(config.Limits, config.Logger)
	if err != nil {
		return nil, fmt.Errorf("websocket: %w", err)
	}
	return &Listener{hub: h}, nil
}

// ServeHTTP turns a request into a connection. The limit per address goes by
// r.RemoteAddr, which middleware behind a proxy should set to the client's.
func (l *Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) { ws.Upgrade(l.hub, w, r) }

// Accept implements net.Listener.
func (l *Listener) Accept() (net.Conn, bool) { return l.hub.Accept() }

// Drain refuses new connections, and leaves the open ones alone.
func (l *Listener) Drain() { l.hub.Drain() }

// Close implements net.Listener. It waits up to 2 s for clients to hear why,
// and leaves the HTTP server running.
func (l *Listener) Close() error {
	l.hub.Close()
	return nil
}
