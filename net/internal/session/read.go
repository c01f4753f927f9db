package session

import (
	"errors"
	"fmt"
	"io"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

func (c *Conn) readStream(frames *decoder) {
	err := c.readFrames(frames)
	if errors.Is(err, ErrMalformed) {
		c.Close(err.Error())
		// Frames can no longer be told apart, but the peer's hang-up can be.
		_, _ = io.Copy(io.Discard, frames.from)
	}
	closed, ok := errors.AsType[*net.ClosedError](err)
	switch {
	case ok:
	case errors.Is(err, ErrIdle):
		closed = &net.ClosedError{Reason: ErrIdle.Error()}
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		closed = &net.ClosedError{Reason: "the connection was lost: the peer hung up"}
	default:
		closed = &net.ClosedError{Reason: rules.Reason("the connection was lost: " + err.Error())}
	}
	c.hangUp(closed)
}

func (c *Conn) readFrames(frames *decoder) error {
	for {
		k, payload, err := frames.next()
		if err != nil {
			return err
		}
		c.heard.Store(true)
		switch k {
		case kindMessage, kindDatagram:
			_ = c.post(&c.in, payload, k == kindMessage) // a closed end reads on, to see the hang-up
		case kindPing, kindPong:
			c.mu.Lock()
			if k == kindPing {
				c.pongOwed = true
			} else {
				c.probe.answered(c.now())
			}
			c.mu.Unlock()
			wake(c.wakeStream)
		case kindClose:
			return &net.ClosedError{Reason: rules.Reason(string(payload)), Remote: true}
		default:
			return fmt.Errorf("%w: a greeting after the handshake", ErrMalformed)
		}
	}
}

// readDatagrams leaves it to readStream to report a failed carrier.
func (c *Conn) readDatagrams() {
	for {
		data, err := c.carrier.Datagrams.ReceiveDatagram(c.alive)
		if err != nil {
			return
		}
		c.receiveDatagram(data)
	}
}

func (c *Conn) receiveDatagram(data []byte) {
	c.heard.Store(true)
	if len(data) <= net.MaxDatagram {
		_ = c.post(&c.in, data, false) // a closed end has no use for it
	}
}
