package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
)

// Kind names a transport.
type Kind string

// The transports. The empty Kind means Auto.
const (
	Auto         Kind = "auto"
	WebTransport Kind = "webtransport"
	WebSocket    Kind = "websocket"
)

// DialConfig sets up a Dial. The zero value gives the defaults.
type DialConfig struct {
	// Transport forces one transport, in any letter case. Default Auto.
	Transport Kind
	// FallbackAfter is WebTransport's head start. Then WebSocket is tried beside
	// it, and the first to connect wins. Default 2 s.
	FallbackAfter time.Duration
	// RootCAs, an *x509.CertPool, replaces the system's roots on native clients.
	RootCAs *trust.CertPool
	// Insecure allows an http address with no pin, and a browser's WebSocket,
	// which cannot check a pin. Without it both are allowed only to loopback, and
	// to the very origin that served the page.
	Insecure bool
	// NoLane keeps a native client's datagrams inside QUIC, as a browser's are. By default they travel in
	// encrypted UDP packets of their own, beside the QUIC connection, which costs the server far less.
	NoLane bool
}

// Conn is a client's net.Conn.
type Conn struct {
	net.Conn
	kind   Kind
	secure bool
	done   <-chan struct{}
}

// Transport is WebTransport or WebSocket.
func (c *Conn) Transport() Kind { return c.kind }

// Secure reports whether the connection is encrypted, and the server was
// verified by the address's pin or by a real certificate.
func (c *Conn) Secure() bool { return c.secure }

// Done is closed once the connection has ended, at most 2 s after Close. Wait
// for it before the process exits, or the server may never hear the reason.
func (c *Conn) Done() <-chan struct{} { return c.done }

// Dial connects to a Listener's Address, within 10 s unless ctx has a deadline.
// Its error may wrap net.ErrWrongPin or a *net.RefusedError; neither leads to a
// fallback. In a browser, call it from a goroutine and not from a JavaScript
// callback.
func Dial(ctx context.Context, addr string, config DialConfig) (*Conn, error) {
	a, err := parseAddress(addr)
	if err != nil {
		return nil, fmt.Errorf("transport: %w", err)
	}
	ctx, cancel := session.DialContext(ctx)
	defer cancel()
	d := dialer{DialConfig: config, address: a, verified: a.https || a.pin != nil}
	conn, err := d.dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("transport: dial %s: %w", a.host, err)
	}
	return conn, nil
}

type dialer struct {
	DialConfig
	address
	// verified is false if the pin has to be fetched.
	verified bool
}

func (d dialer) dial(ctx context.Context) (conn *Conn, err error) {
	kind := Kind(strings.ToLower(string(cmp.Or(d.Transport, Auto))))
	switch {
	case kind != Auto && kind != WebTransport && kind != WebSocket:
		return nil, fmt.Errorf("DialConfig.Transport is %q, want %q, %q or %q", d.Transport, Auto, WebTransport, WebSocket)
	case d.FallbackAfter < 0:
		return nil, fmt.Errorf("DialConfig.FallbackAfter is %v, want at least 0", d.FallbackAfter)
	case !d.verified && !d.Insecure && !d.plainIsHarmless():
		return nil, errors.New("the address has no pin: use the whole address that the server gives, an https one, or DialConfig.Insecure")
	case !d.verified:
		if d.pin, err = d.fetchPin(ctx); err != nil {
			return nil, err
		}
	}
	if kind == Auto {
		return d.race(ctx)
	}
	return d.attempt(ctx, kind)
}

func (d dialer) attempt(ctx context.Context, kind Kind) (*Conn, error) {
	dial, secure := d.webTransport, d.verified
	if kind == WebSocket {
		dial, secure = d.webSocket, secure && (d.https || pinsWebSocket)
	}
	conn, err := dial(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", kind, err)
	}
	return &Conn{Conn: conn, kind: kind, secure: secure, done: conn.Done()}, nil
}

// race gives WebTransport a head start, which ends early if it fails.
func (d dialer) race(ctx context.Context) (*Conn, error) {
	type result struct {
		conn *Conn
		err  error
	}
	results := make(chan result)
	decided := make(chan struct{})
	defer close(decided)
	start := func(kind Kind) {
		conn, err := d.attempt(ctx, kind)
		select {
		case results <- result{conn, err}:
		case <-decided:
			if err == nil {
				conn.Close("connected by another transport")
			}
		}
	}

	go start(WebTransport)
	headStart := cmp.Or(d.FallbackAfter, 2*time.Second)
	if deadline, ok := ctx.Deadline(); ok {
		headStart = min(headStart, time.Until(deadline)/2) // leave the fallback its turn
	}
	fallback := session.After(headStart)
	var firstErr error
	for {
		select {
		case <-fallback:
		case r := <-results:
			_, refused := errors.AsType[*net.RefusedError](r.err)
			if r.err == nil || refused || errors.Is(r.err, net.ErrWrongPin) {
				return r.conn, r.err
			}
			if firstErr != nil {
				return nil, fmt.Errorf("%w; %w", firstErr, r.err)
			}
			firstErr = r.err
		}
		if fallback != nil {
			fallback = nil
			go start(WebSocket)
		}
	}
}
