//go:build !js

package wt

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/surefoot-go/surefoot/net/internal/session"
)

// smallestPacket is the size that QUIC requires of every path. The library's
// default of 1,280 leaves no room for the IP and UDP headers on a link of that
// size, as many VPNs have. A datagram of net.MaxDatagram bytes still fits.
const smallestPacket = 1200

var errReset = errors.New("the server has restarted, or has dropped this client")

// quicConfig allows little more than one session with one stream needs.
func quicConfig() *quic.Config {
	return &quic.Config{
		InitialPacketSize:                smallestPacket,
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
		RequireStreamCreditRelease:       true,
		MaxIncomingStreams:               4,
		MaxIncomingUniStreams:            8,
		InitialStreamReceiveWindow:       256 << 10,
		MaxStreamReceiveWindow:           256 << 10,
		InitialConnectionReceiveWindow:   512 << 10,
		MaxConnectionReceiveWindow:       512 << 10,
	}
}

// silenceBufferWarning stops quic-go from writing to the standard logger when
// the kernel grants a small UDP buffer, which is the default on Linux. This
// variable is its only switch. A server reports the same to its own logger.
var silenceBufferWarning = sync.OnceFunc(func() {
	const name = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"
	if _, chosen := os.LookupEnv(name); !chosen {
		_ = os.Setenv(name, "true")
	}
})

func hangUp(conn *quic.Conn, reason string) {
	_ = conn.CloseWithError(quic.ApplicationErrorCode(http3.ErrCodeNoError), reason)
}

func newCarrier(conn *quic.Conn, sess *webtransport.Session, s *webtransport.Stream, abort func()) session.Carrier {
	return session.Carrier{Stream: stream{s, conn}, Datagrams: sess, Abort: abort, RemoteAddr: conn.RemoteAddr().String()}
}

// stream tells an idle timeout, a reset and a hang-up from other failures.
type stream struct {
	*webtransport.Stream
	conn *quic.Conn
}

func (s stream) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	if err == nil {
		return n, nil
	}
	// Which of the stream, the session and the connection hears first is a race.
	causes := errors.Join(err, context.Cause(s.conn.Context()))
	switch {
	case errors.As(causes, new(*quic.IdleTimeoutError)):
		err = session.ErrIdle
	case errors.As(causes, new(*quic.StatelessResetError)):
		err = errReset
	case errors.As(causes, new(*webtransport.SessionError)), errors.As(causes, new(*webtransport.StreamError)),
		errors.As(causes, new(*quic.ApplicationError)), errors.As(causes, new(*http3.Error)):
		err = io.EOF
	}
	return n, err
}
