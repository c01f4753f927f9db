package simlink

import (
	"sync"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

// wire is both ends of a link, in one allocation.
type wire struct {
	mu sync.Mutex
	faults
	now  func() time.Duration
	ends [2]Link
}

// Link is one end of a simulated connection, and a net.Conn. Faults set at
// either end apply to both directions.
type Link struct {
	wire *wire
	peer *Link
	in   path
	addr string
	// closedAt is when this end closed itself, and closeErr why.
	closedAt time.Duration
	closeErr error
	// inner is the connection that Wrap joined to the other end.
	inner net.Conn
}

var _ net.Conn = (*Link)(nil)

func (w *wire) open(c Conditions, seed, index uint64, now func() time.Duration) (near, far *Link) {
	w.faults, w.now = faults{Conditions: c, outageEnd: past, stallEnd: past}, now
	for i := range w.ends {
		end := &w.ends[i]
		end.wire = w
		end.peer = &w.ends[1-i]
		end.closedAt = never
		end.in.init(seed, 2*index+uint64(i))
	}
	return &w.ends[0], &w.ends[1]
}

// enter locks the link and brings it up to date.
func (l *Link) enter() time.Duration {
	l.wire.mu.Lock()
	now := l.wire.now()
	if l.inner != nil {
		l.pump(now)
	}
	return now
}

func (l *Link) leave() { l.wire.mu.Unlock() }

// SendDatagram implements net.Conn.
func (l *Link) SendDatagram(data []byte) error { return l.send(data, false) }

// SendMessage implements net.Conn.
func (l *Link) SendMessage(data []byte) error { return l.send(data, true) }

func (l *Link) send(data []byte, reliable bool) error {
	if err := rules.CheckSize(len(data), reliable); err != nil {
		return err
	}
	now := l.enter()
	defer l.leave()
	err := l.put(now, data, reliable)
	if l.inner != nil {
		l.forward(now)
	}
	return err
}

func (l *Link) put(now time.Duration, data []byte, reliable bool) error {
	if err := l.err(now); err != nil {
		return err
	}
	if !reliable {
		l.peer.in.sendDatagram(&l.wire.faults, now, data)
	} else if !l.peer.in.sendMessage(&l.wire.faults, now, data) {
		l.close(now, rules.Backlog)
		return l.closeErr
	}
	return nil
}

// Receive implements net.Conn.
func (l *Link) Receive() (net.Packet, bool) {
	now := l.enter()
	defer l.leave()
	end := min(l.closedAt, l.in.closeAt)
	packet, ok := l.in.receive(min(now, end))
	if !ok && now >= end {
		l.in.release()
	}
	return packet, ok
}

// Close implements net.Conn. The peer learns of it after the messages sent
// before it.
func (l *Link) Close(reason string) {
	now := l.enter()
	defer l.leave()
	l.close(now, reason)
}

func (l *Link) close(now time.Duration, reason string) {
	if l.err(now) != nil {
		return
	}
	reason = rules.Reason(reason)
	l.closedAt, l.closeErr = now, &net.ClosedError{Reason: reason}
	l.peer.in.closeAt = l.peer.in.reliableArrival(&l.wire.faults, now)
	l.peer.in.closeErr = &net.ClosedError{Reason: reason, Remote: true}
	if l.inner != nil {
		// Nobody will pump a closed link, so what it holds goes at once.
		l.forward(never)
		l.inner.Close(reason)
	}
}

// Err implements net.Conn.
func (l *Link) Err() error {
	now := l.enter()
	defer l.leave()
	return l.err(now)
}

func (l *Link) err(now time.Duration) error {
	if l.closeErr == nil && now >= l.in.closeAt {
		return l.in.closeErr
	}
	return l.closeErr
}

// RemoteAddr implements net.Conn.
func (l *Link) RemoteAddr() string { return l.addr }

// SetConditions applies c to the packets sent from now on.
func (l *Link) SetConditions(c Conditions) error {
	if err := c.Validate(); err != nil {
		return err
	}
	l.enter()
	defer l.leave()
	l.wire.Conditions = c
	return nil
}

// Outage drops every datagram that is sent, or would arrive, in the next d.
// Messages wait until it is over.
func (l *Link) Outage(d time.Duration) {
	now := l.enter()
	defer l.leave()
	w := l.wire
	w.outageEnd = max(w.outageEnd, after(now, d))
	for i := range w.ends {
		w.ends[i].in.datagrams.DropBetween(now, w.outageEnd)
		w.ends[i].in.hold(now, w.outageEnd)
	}
}

// Stall holds everything for d, including what is in flight, and then delivers
// it all at once.
func (l *Link) Stall(d time.Duration) {
	now := l.enter()
	defer l.leave()
	w := l.wire
	w.stallEnd = max(w.stallEnd, after(now, d))
	for i := range w.ends {
		w.ends[i].in.hold(now, w.stallEnd)
	}
}

// after is now+d, with room left to add delays when d means "for ever".
func after(now, d time.Duration) time.Duration { return now + min(d, never/4) }
