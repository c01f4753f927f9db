//go:build !js

package wt

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/surefoot-go/surefoot/net/internal/hub"
	"github.com/surefoot-go/surefoot/net/internal/lane"
	"github.com/surefoot-go/surefoot/net/internal/session"
)

const (
	// With so many handshakes under way, a client must first prove its address,
	// so that forged packets cannot use up the limits.
	retryAbove = 64
	// wantedBuffer is what a server's socket needs to ride out a pause.
	wantedBuffer = 2 << 20
	// unlimited is for a session's flow control, as QUIC's own already bounds it.
	unlimited = 1 << 60
)

// Server offers a hub the sessions that arrive on a socket.
type Server struct {
	hub        *hub.Hub
	socket     *lane.Socket
	transport  *quic.Transport
	listener   *quic.Listener
	sessions   *webtransport.Server
	handshakes atomic.Int64
	running    sync.WaitGroup
}

// visitor is a QUIC connection's state, kept in its context.
type visitor struct {
	conn *quic.Conn
	// deadline ends a handshake that takes too long.
	since    time.Time
	deadline *time.Timer
	settle   func()
}

type visitorKey struct{}

// Serve takes over the socket, and closes it on an error.
// resetSecret is the game's own, or empty.
func Serve(socket *net.UDPConn, tlsConfig *tls.Config, resetSecret []byte, h *hub.Hub) (*Server, error) {
	key, err := resetKey(resetSecret, tlsConfig, socket.LocalAddr())
	if err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	shared, err := lane.ForServer(socket)
	if err != nil {
		return nil, err
	}
	s := &Server{hub: h, socket: shared}
	s.transport = &quic.Transport{
		Conn:                shared.QUIC(),
		StatelessResetKey:   key,
		ConnContext:         s.admit,
		VerifySourceAddress: func(net.Addr) bool { return s.handshakes.Load() >= retryAbove },
	}
	s.sessions = &webtransport.Server{
		H3:          &http3.Server{Handler: http.HandlerFunc(s.upgrade), MaxHeaderBytes: 16 << 10},
		CheckOrigin: func(*http.Request) bool { return true }, // the hub does, and says why
		// Safari is reported to refuse a server that leaves these settings out.
		Config: &webtransport.Config{MaxIncomingStreams: unlimited, MaxIncomingUniStreams: unlimited, MaxIncomingData: unlimited},
	}
	config := quicConfig()
	config.HandshakeIdleTimeout = h.Limits.HandshakeTimeout / 2 // quic-go allows twice this in all
	config.MaxIdleTimeout = h.Limits.IdleTimeout
	config.KeepAlivePeriod = session.KeepAlive(h.Limits.IdleTimeout)

	silenceBufferWarning()
	if s.listener, err = s.transport.Listen(http3.ConfigureTLSConfig(tlsConfig), config); err != nil {
		return nil, errors.Join(err, s.transport.Close(), s.socket.Close())
	}
	if size, ok := receiveBuffer(shared.QUIC()); ok && size < wantedBuffer {
		h.Log.Info("the UDP receive buffer is small, so a busy server may drop packets; on Linux raise net.core.rmem_max",
			"bytes", size, "wanted", wantedBuffer)
	}
	for range acceptors {
		s.running.Go(s.accept)
	}
	return s, nil
}

func (s *Server) admit(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
	release, ok := s.hub.AdmitSocket(client.RemoteAddr.String())
	if !ok {
		return nil, errors.New("too many connections")
	}
	s.handshakes.Add(1)
	v := &visitor{since: time.Now(), settle: sync.OnceFunc(func() { s.handshakes.Add(-1) })}
	context.AfterFunc(ctx, func() {
		v.settle()
		release()
	})
	return context.WithValue(ctx, visitorKey{}, v), nil
}

// quic-go refuses a connection when 32 others wait to be accepted, which a crowd can
// bring about on a busy machine. Each goroutine that waits in Accept takes one more.
const acceptors = 128

func (s *Server) accept() {
	for {
		conn, err := s.listener.Accept(context.Background())
		if err != nil {
			return
		}
		v := conn.Context().Value(visitorKey{}).(*visitor)
		v.settle()
		v.conn = conn
		v.deadline = time.AfterFunc(s.hub.Limits.HandshakeTimeout-time.Since(v.since), func() {
			hangUp(conn, "the handshake took too long")
		})
		s.running.Go(func() {
			_ = s.sessions.ServeQUICConn(conn) // returns when the connection is of no more use
			v.deadline.Stop()
			hangUp(conn, "")
		})
	}
}

func (s *Server) upgrade(w http.ResponseWriter, r *http.Request) {
	v := r.Context().Value(visitorKey{}).(*visitor)
	granted := s.grantLane(v.conn, w, r)
	sess, err := s.sessions.Upgrade(w, r)
	if err != nil {
		if granted != nil {
			granted.Close()
		}
		http.Error(w, "this is a game's WebTransport endpoint", http.StatusBadRequest)
		return
	}
	s.countUntilEnd(v.conn, granted)
	stream, err := sess.OpenStreamSync(v.conn.Context())
	// Stop also fails for a second session on one connection.
	if err != nil || !v.deadline.Stop() {
		hangUp(v.conn, "")
		return
	}
	carrier := newCarrier(v.conn, sess, stream, func() { hangUp(v.conn, "") })
	carrier.Lane = granted
	s.hub.Offer(carrier, r.Header.Get("Origin"), r.Host)
}

// Close drops whatever is still connected, so the hub is closed first.
func (s *Server) Close() error {
	err := errors.Join(s.listener.Close(), s.sessions.Close(), s.transport.Close(), s.socket.Close())
	s.running.Wait()
	return err
}
