//go:build !js

package transport

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	stdnet "net"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/origin"
	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/hub"
	"github.com/surefoot-go/surefoot/net/internal/trust"
	"github.com/surefoot-go/surefoot/net/internal/ws"
	"github.com/surefoot-go/surefoot/net/internal/wt"
)

// Config sets up a Listener. The zero value gives the defaults.
type Config struct {
	// Handler gets the HTTP requests for every path but three under /surefoot/.
	Handler http.Handler
	// TLS supplies real certificates, and the TCP port then speaks only HTTPS.
	// If nil, the listener makes and renews its own. An autocert.Manager's
	// TLSConfig works as it is.
	TLS *tls.Config
	// PublicHost is the host, or host:port, that Address and URL name. It defaults
	// to the one listened on, or to 127.0.0.1 if that is every interface.
	PublicHost string
	// Limits count both transports together.
	Limits net.Limits
	// Logger hears of refusals, HTTP errors and a small UDP buffer. If nil,
	// nothing is logged but a panic in Handler, to slog's default logger.
	Logger *slog.Logger
	// ResetKey is a secret of at least 16 random bytes that outlives the process.
	// With it, a server that restarts after a crash tells its WebTransport clients
	// so, and they need not wait to time out. Give each machine its own. By default
	// one is derived from the key in TLS.Certificates, if there is one.
	ResetKey []byte
}

// Listener is a net.Listener for both transports. It is safe for concurrent use.
type Listener struct {
	hub      *hub.Hub
	identity *trust.Identity
	handler  http.Handler
	bound    string
	public   address
	close    func() error
}

var _ net.Listener = (*Listener)(nil)

// Listen serves on host:port, over UDP and TCP. "" means a free port on
// loopback, and ":4433" that port on every interface.
func Listen(addr string, config Config) (*Listener, error) {
	l, err := listen(cmp.Or(addr, "127.0.0.1:0"), config, time.Now)
	if err != nil {
		return nil, fmt.Errorf("transport: %w", err)
	}
	return l, nil
}

func listen(addr string, config Config, now func() time.Time) (*Listener, error) {
	h, err := hub.New(config.Limits, config.Logger)
	if err != nil {
		return nil, err
	}
	identity, err := trust.NewIdentity(config.TLS, now)
	if err != nil {
		return nil, err
	}
	tcp, udp, err := bind(addr)
	if err != nil {
		return nil, err
	}
	public, err := publicAddress(config, addr, tcp.Addr().(*stdnet.TCPAddr))
	if err != nil {
		return nil, errors.Join(err, tcp.Close(), udp.Close())
	}
	quic, err := wt.Serve(udp, identity.ServerConfig(), config.ResetKey, h)
	if err != nil {
		return nil, errors.Join(err, tcp.Close())
	}
	l := &Listener{hub: h, identity: identity, handler: config.Handler, bound: tcp.Addr().String(), public: public}
	web := &http.Server{
		Handler:           http.HandlerFunc(l.route),
		ReadHeaderTimeout: h.Limits.HandshakeTimeout,
		ReadTimeout:       h.Limits.HandshakeTimeout + h.Limits.IdleTimeout,
		IdleTimeout:       h.Limits.IdleTimeout,
		MaxHeaderBytes:    64 << 10,
		ConnState:         exemptHijacked,
		ErrorLog:          newErrorLog(config.Logger),
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := web.Serve(secure(tcp, h, identity.ServerConfig(), public.https)); !errors.Is(err, http.ErrServerClosed) {
			h.Log.Error("the TCP listener failed", "error", err)
		}
	})
	l.close = sync.OnceValue(func() error {
		h.Close()
		defer serving.Wait()
		return errors.Join(web.Close(), quic.Close())
	})
	return l, nil
}

func publicAddress(config Config, asked string, bound *stdnet.TCPAddr) (address, error) {
	host, port := bound.IP.String(), strconv.Itoa(bound.Port)
	if bound.IP.IsUnspecified() {
		host = "127.0.0.1"
	} else if config.TLS != nil {
		host, _, _ = stdnet.SplitHostPort(asked) // a certificate is for a name
	}
	if h, p, err := stdnet.SplitHostPort(config.PublicHost); err == nil {
		host, port = h, p
	} else if config.PublicHost != "" {
		host = strings.Trim(config.PublicHost, "[]")
	}
	a := address{https: config.TLS != nil, host: strings.ToLower(stdnet.JoinHostPort(host, port))}
	if parsed, err := parseAddress(a.String()); err != nil || parsed != a {
		return a, fmt.Errorf("Config.PublicHost is %q, want a host or host:port", config.PublicHost)
	}
	return a, nil
}

func (l *Listener) route(w http.ResponseWriter, r *http.Request) {
	switch path := r.URL.Path; {
	case path == connectPath:
		ws.Upgrade(l.hub, w, r)
	case path == pinPath || path == certificatesPath:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Access-Control-Allow-Origin", "*") // any handshake shows the same
		if path == pinPath {
			fmt.Fprintln(w, l.identity.Pin())
			return
		}
		for _, certificate := range l.identity.Chain() {
			fmt.Fprintf(w, "%x\n", certificate)
		}
	case l.handler != nil:
		if l.hub.AllowsOrigin(r.Header.Get("Origin"), r.Host) {
			r = origin.Allow(r)
		}
		l.handler.ServeHTTP(w, r)
	default:
		http.NotFound(w, r)
	}
}

// Address is all that Dial needs: URL, and the pin unless Config.TLS was given.
// The first address works for as long as the listener runs, and one taken after
// a renewal for 30 days.
func (l *Listener) Address() string {
	a := l.public
	if chain := l.identity.Chain(); chain != nil {
		a.pin = new(trust.Sum(chain[0]))
	}
	return a.String()
}

// URL is where Config.Handler is served. It ends in a slash.
func (l *Listener) URL() string { return l.public.String() }

// Bound is the host:port of the listener's own socket.
func (l *Listener) Bound() string { return l.bound }

// Accept implements net.Listener.
func (l *Listener) Accept() (net.Conn, bool) { return l.hub.Accept() }

// Drain refuses new connections. The open ones go on, and so does Config.Handler.
func (l *Listener) Drain() { l.hub.Drain() }

// Close implements net.Listener. It waits up to 2 s for clients to hear why.
func (l *Listener) Close() error { return l.close() }
