package session

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/queue"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

const (
	// maxDatagrams are queued each way; then the oldest is dropped.
	maxDatagrams = 256
	// StaleAfter is how long a datagram may wait to be sent.
	StaleAfter = 200 * time.Millisecond
	// linger is how long a closed connection has to deliver its last words.
	linger = 2 * time.Second
)

// mailbox is the packets that wait in one direction.
type mailbox struct{ datagrams, messages queue.Queue }

// Conn is a net.Conn over a Carrier. Its methods only touch queues, which
// goroutines fill and empty.
type Conn struct {
	carrier Carrier
	terms   Terms
	born    time.Time
	client  bool
	// alive ends when the carrier is to be aborted, and done closes once it has
	// been and every goroutine has returned.
	alive                     context.Context
	abort                     context.CancelFunc
	done                      chan struct{}
	wakeStream, wakeDatagrams chan struct{}
	heard                     atomic.Bool

	mu       sync.Mutex
	in, out  mailbox
	seq      uint64
	probe    probe
	pongOwed bool
	// empties counts the empty datagrams that wait for the stream.
	empties int
	err     error
	// farewell is the last frame to write, after the messages.
	farewell []byte
	deadline *time.Timer
}

var _ net.Conn = (*Conn)(nil)

func newConn(carrier Carrier, terms Terms) *Conn {
	c := &Conn{
		carrier: carrier, terms: terms, born: time.Now(),
		done:       make(chan struct{}),
		wakeStream: make(chan struct{}, 1), wakeDatagrams: make(chan struct{}, 1),
	}
	c.alive, c.abort = context.WithCancel(context.Background())
	return c
}

func (c *Conn) start(frames *decoder, greeting []byte) {
	var running sync.WaitGroup
	running.Go(func() { c.readStream(frames) })
	running.Go(func() { c.writeStream(greeting) })
	if c.carrier.Datagrams != nil {
		running.Go(c.readDatagrams)
		running.Go(c.writeDatagrams)
	}
	if c.carrier.Lane != nil {
		c.carrier.Lane.Start(c.receiveDatagram, c.keepAlive)
	}
	// A server leaves this to QUIC, which a frozen page still answers. A client
	// cannot: quic-go raises a timeout that it is told of to 5 s.
	if c.carrier.Datagrams == nil || c.client {
		running.Go(c.watch)
	}
	if c.carrier.Ping != nil {
		running.Go(c.pingCarrier)
	}
	context.AfterFunc(c.alive, func() {
		c.carrier.Abort()
		running.Wait()
		c.mu.Lock()
		if c.deadline != nil {
			c.deadline.Stop()
		}
		c.out = mailbox{}
		c.mu.Unlock()
		close(c.done)
	})
}

func (c *Conn) now() time.Duration { return time.Since(c.born) }

func wake(sleeper chan struct{}) {
	select {
	case sleeper <- struct{}{}:
	default:
	}
}

// post queues a packet, or closes the connection if messages have piled up.
func (c *Conn) post(box *mailbox, data []byte, reliable bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	q := &box.datagrams
	switch {
	case c.err != nil:
		return c.err
	case reliable:
		q = &box.messages
		if q.Bytes()+queue.Cost(len(data)) > c.terms.QueuedBytes {
			c.close(rules.Backlog)
			return c.err
		}
	case q.Len() == maxDatagrams:
		q.Drop()
	}
	c.seq++
	q.Push(c.now(), c.seq, data)
	return nil
}

// SendDatagram implements net.Conn.
func (c *Conn) SendDatagram(data []byte) error { return c.send(data, false) }

// SendMessage implements net.Conn.
func (c *Conn) SendMessage(data []byte) error { return c.send(data, true) }

func (c *Conn) send(data []byte, reliable bool) error {
	if err := rules.CheckSize(len(data), reliable); err != nil {
		return err
	}
	if !reliable && len(data) == 0 && c.carrier.Datagrams != nil {
		return c.sendEmpty()
	}
	if lane := c.carrier.Lane; !reliable && lane != nil && c.Err() == nil && lane.Send(data) {
		return nil
	}
	err := c.post(&c.out, data, reliable)
	if reliable || c.carrier.Datagrams == nil {
		wake(c.wakeStream)
	} else {
		wake(c.wakeDatagrams)
	}
	return err
}

// sendEmpty uses the stream, as Chromium never hands an empty datagram to a page.
func (c *Conn) sendEmpty() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.empties = min(c.empties+1, maxDatagrams)
		wake(c.wakeStream)
	}
	return c.err
}

// Receive implements net.Conn.
func (c *Conn) Receive() (net.Packet, bool) {
	if c.carrier.Lane != nil {
		c.carrier.Lane.Poll()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.in.messages.Earlier(&c.in.datagrams) {
		return net.Packet{Data: c.in.messages.Pop(), Reliable: true}, true
	}
	if c.in.datagrams.Len() > 0 {
		return net.Packet{Data: c.in.datagrams.Pop()}, true
	}
	return net.Packet{}, false
}

// Close implements net.Conn.
func (c *Conn) Close(reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.close(reason)
}

func (c *Conn) close(reason string) {
	reason = rules.Reason(reason)
	c.end(&net.ClosedError{Reason: reason}, appendFrame(nil, kindClose, []byte(reason)))
}

// end says farewell and leaves it to the peer to hang up: hanging up first
// could destroy what is still on its way.
func (c *Conn) end(err error, farewell []byte) {
	if c.err != nil {
		return
	}
	c.err, c.farewell = err, farewell
	c.deadline = time.AfterFunc(linger, c.abort)
	wake(c.wakeStream)
}

// hangUp ends a connection whose peer is no longer listening.
func (c *Conn) hangUp(err *net.ClosedError) {
	c.mu.Lock()
	if c.err == nil {
		c.err = err
	}
	c.mu.Unlock()
	c.abort()
}

// Err implements net.Conn.
func (c *Conn) Err() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.err
}

// RemoteAddr implements net.Conn.
func (c *Conn) RemoteAddr() string { return c.carrier.RemoteAddr }

// Done is closed once the connection has ended and released everything.
func (c *Conn) Done() <-chan struct{} { return c.done }
