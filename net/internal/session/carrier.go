package session

import (
	"bufio"
	"context"
	"errors"
	"io"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

// ErrIdle is what a carrier's Read returns when its peer has gone silent.
var ErrIdle = errors.New("timed out: the peer stopped answering")

// Carrier is an established transport.
type Carrier struct {
	// Stream is reliable and ordered.
	Stream io.ReadWriter
	// Datagrams is nil where datagrams must share the stream. A server's carrier
	// that has them also keeps itself alive, and times out by itself.
	Datagrams Datagrams
	// Lane, if set, is a cheaper way for datagrams, beside Datagrams.
	Lane Lane
	// Ping, if set, waits for an answer that needs none of the peer's own code.
	Ping func(context.Context) error
	// Abort ends the transport and every call that is blocked on it.
	Abort      func()
	RemoteAddr string
}

// Datagrams is a carrier's unreliable channel.
type Datagrams interface {
	SendDatagram(data []byte) error
	ReceiveDatagram(ctx context.Context) ([]byte, error)
}

// Lane carries datagrams while it can.
type Lane interface {
	// Start has deliver called with each datagram that comes, and moved when the
	// peer sees this end at a new address. Neither may call the lane.
	Start(deliver func(datagram []byte), moved func())
	// Send reports false if the datagram must go another way.
	Send(datagram []byte) bool
	// Poll delivers what has come, and is waiting to be read in a batch.
	Poll()
	Close()
}

// DialContext gives ctx the default time to connect, unless it has a deadline.
func DialContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if _, ok := ctx.Deadline(); ok {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, 10*time.Second)
}

// Join is a client's side of the handshake. On an error it aborts the carrier.
func Join(ctx context.Context, carrier Carrier) (*Conn, error) {
	frames := newDecoder(carrier)
	stop := context.AfterFunc(ctx, carrier.Abort)
	terms, err := frames.greeting()
	if !stop() {
		return nil, ctx.Err()
	}
	if err != nil {
		carrier.Abort()
		if errors.Is(err, io.EOF) {
			err = errors.New("the server hung up during the handshake")
		}
		return nil, err
	}
	c := newConn(carrier, terms)
	c.client = true
	c.start(frames, nil)
	return c, nil
}

// Welcome is a server's side of the handshake.
func Welcome(carrier Carrier, terms Terms) *Conn {
	c := newConn(carrier, terms)
	c.start(newDecoder(carrier), appendFrame(nil, kindWelcome, terms.encode()))
	return c
}

// Refuse tells a client why it may not join. The Conn is already closed.
func Refuse(carrier Carrier, terms Terms, refusal *net.RefusedError) *Conn {
	c := newConn(carrier, terms)
	payload := append([]byte{byte(refusal.Cause)}, rules.Reason(refusal.Reason)...)
	c.end(&net.ClosedError{Reason: refusal.Reason}, appendFrame(nil, kindRefusal, payload))
	c.start(newDecoder(carrier), nil)
	return c
}

func newDecoder(carrier Carrier) *decoder { return &decoder{from: bufio.NewReader(carrier.Stream)} }
