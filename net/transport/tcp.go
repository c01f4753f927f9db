//go:build !js

package transport

import (
	"bufio"
	"cmp"
	"crypto/tls"
	"io"
	"log"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/surefoot-go/surefoot/net/internal/hub"
)

// bind opens one port number for both protocols. A port that the system picks
// for TCP may be taken for UDP, so port 0 gets several tries.
func bind(addr string) (net.Listener, *net.UDPConn, error) {
	_, port, _ := net.SplitHostPort(addr)
	for tries := 1; ; tries++ {
		tcp, err := net.Listen("tcp", addr)
		if err != nil {
			return nil, nil, err
		}
		udp, err := net.ListenUDP("udp", (*net.UDPAddr)(tcp.Addr().(*net.TCPAddr)))
		if err == nil {
			return tcp, udp, nil
		}
		_ = tcp.Close()
		if port != "0" && port != "" || tries == 20 {
			return nil, nil, err
		}
	}
}

// secure adds the hub's limits and TLS to a listener. Unless tlsOnly it speaks
// plain HTTP too, as a browser will not load a page under a self-signed
// certificate, while a native client can pin one.
func secure(tcp net.Listener, h *hub.Hub, config *tls.Config, tlsOnly bool) net.Listener {
	// WebSocket needs HTTP/1.1. Other protocols stay, such as ACME's challenge.
	others := slices.DeleteFunc(slices.Clone(config.NextProtos), func(name string) bool { return name == "h2" })
	config.NextProtos = append([]string{"http/1.1"}, others...)
	if tlsOnly {
		return tls.NewListener(gate{Listener: tcp, hub: h}, config)
	}
	return gate{Listener: tcp, hub: h, optionalTLS: config}
}

type gate struct {
	net.Listener
	hub         *hub.Hub
	optionalTLS *tls.Config
}

func (g gate) Accept() (net.Conn, error) {
	for {
		conn, err := g.Listener.Accept()
		if err != nil {
			return nil, err
		}
		release, ok := g.hub.AdmitSocket(conn.RemoteAddr().String())
		if !ok {
			_ = conn.Close()
			continue
		}
		conn = &socket{Conn: conn, release: sync.OnceFunc(release), patience: g.hub.Limits.IdleTimeout}
		if g.optionalTLS != nil {
			conn = newEitherConn(conn, g.optionalTLS)
		}
		return conn, nil
	}
}

// eitherConn is TLS or plain, by its first byte. It looks on first use, under
// the HTTP server's deadline, so that a silent client holds up nobody.
type eitherConn struct {
	net.Conn
	stream func() io.ReadWriter
}

func newEitherConn(conn net.Conn, config *tls.Config) eitherConn {
	const tlsHandshake = 0x16
	return eitherConn{conn, sync.OnceValue(func() io.ReadWriter {
		peeked := peekedConn{conn, bufio.NewReaderSize(conn, 16)}
		if first, err := peeked.reader.Peek(1); err == nil && first[0] == tlsHandshake {
			return tls.Server(peeked, config)
		}
		return peeked
	})}
}

func (c eitherConn) Read(p []byte) (int, error)  { return c.stream().Read(p) }
func (c eitherConn) Write(p []byte) (int, error) { return c.stream().Write(p) }

// NetConn returns the connection beneath, as a tls.Conn does.
func (c eitherConn) NetConn() net.Conn { return c.Conn }

type peekedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c peekedConn) Read(p []byte) (int, error) { return c.reader.Read(p) }

// errorLog sorts what net/http logs: any passer-by can fail a handshake, but a
// panic in the game's handler must not go unseen.
type errorLog struct{ logger *slog.Logger }

func newErrorLog(logger *slog.Logger) *log.Logger { return log.New(errorLog{logger}, "", 0) }

func (e errorLog) Write(p []byte) (int, error) {
	if line := strings.TrimSpace(string(p)); strings.HasPrefix(line, "http: panic") {
		cmp.Or(e.logger, slog.Default()).Error("the HTTP handler panicked", "error", line)
	} else if e.logger != nil {
		e.logger.Debug("HTTP error", "error", line)
	}
	return len(p), nil
}
