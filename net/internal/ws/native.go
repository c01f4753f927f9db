//go:build !js

package ws

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"

	"github.com/coder/websocket"

	"github.com/surefoot-go/surefoot/net/internal/hub"
	"github.com/surefoot-go/surefoot/net/internal/session"
	"github.com/surefoot-go/surefoot/net/internal/trust"
)

// Upgrade offers the hub a request's connection, and returns at once.
func Upgrade(h *hub.Hub, w http.ResponseWriter, r *http.Request) {
	// The hub checks the origin, and says why it refuses.
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
	if err != nil {
		return // Accept has answered
	}
	carrier := newCarrier(socket, r.RemoteAddr)
	carrier.Ping = socket.Ping
	h.Offer(carrier, r.Header.Get("Origin"), r.Host)
}

// Dial connects to a ws or wss URL. It verifies the server by pin or, if that
// is nil, by roots.
func Dial(ctx context.Context, rawURL string, pin *trust.Pin, roots *trust.CertPool) (*session.Conn, error) {
	u, err := parseURL(rawURL, pin)
	if err != nil {
		return nil, err
	}
	ctx, cancel := session.DialContext(ctx)
	defer cancel()
	var remote string
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { remote = info.Conn.RemoteAddr().String() },
	})
	client := NewClient(pin, roots)
	defer client.CloseIdleConnections()
	socket, _, err := websocket.Dial(traced, u.String(), &websocket.DialOptions{HTTPClient: client})
	if err != nil {
		return nil, err
	}
	return session.Join(ctx, newCarrier(socket, remote))
}

// NewClient returns a client for one request. It follows no redirect, which
// could lead away from TLS.
func NewClient(pin *trust.Pin, roots *trust.CertPool) *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:                  http.ProxyFromEnvironment,
			TLSClientConfig:        trust.ClientConfig(pin, roots),
			DisableKeepAlives:      true,
			MaxResponseHeaderBytes: 64 << 10,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func newCarrier(socket *websocket.Conn, remote string) session.Carrier {
	socket.SetReadLimit(-1) // a message is never held whole, and frames have limits
	return session.Carrier{Stream: &stream{socket: socket}, Abort: func() { _ = socket.CloseNow() }, RemoteAddr: remote}
}

type stream struct {
	socket  *websocket.Conn
	message io.Reader
}

func (s *stream) Read(p []byte) (int, error) {
	for {
		if s.message == nil {
			kind, message, err := s.socket.Reader(context.Background())
			if websocket.CloseStatus(err) != -1 {
				return 0, io.EOF
			} else if err != nil {
				return 0, err
			}
			if s.message = message; kind != websocket.MessageBinary {
				return 0, errText
			}
		}
		n, err := s.message.Read(p)
		if err == io.EOF { //nolint:errorlint // wrapped, it means that the socket ended
			s.message, err = nil, nil
		}
		if n > 0 || err != nil {
			return n, err
		}
	}
}

func (s *stream) Write(p []byte) (int, error) {
	if err := s.socket.Write(context.Background(), websocket.MessageBinary, p); err != nil {
		return 0, err
	}
	return len(p), nil
}

func parseURL(text string, pin *trust.Pin) (*url.URL, error) {
	u, err := url.Parse(text)
	if err != nil || schemes[u.Scheme] == "" || u.Hostname() == "" {
		return nil, errURL(text)
	}
	u.Scheme, u.Fragment = schemes[u.Scheme], ""
	if pin != nil && u.Scheme == "ws" {
		return nil, errors.New("a pin needs a wss URL: ws has no certificate to check")
	}
	return u, nil
}
