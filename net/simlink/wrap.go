package simlink

import (
	"errors"
	"time"

	"github.com/surefoot-go/surefoot/net"
	"github.com/surefoot-go/surefoot/net/internal/rules"
)

// Wrap adds faults to conn, both ways, on top of those that it has. The Link
// takes conn over. now is its clock, which must never go back.
//
// Packets move only during the Link's own method calls, so each direction is
// later by up to the time between calls. Close sends what is held at once.
func Wrap(conn net.Conn, c Conditions, seed uint64, now func() time.Duration) (*Link, error) {
	if conn == nil {
		return nil, errors.New("simlink: Wrap needs a connection")
	}
	if now == nil {
		return nil, errors.New("simlink: Wrap needs a clock")
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	link, _ := new(wire).open(c, seed, 0, now)
	link.inner, link.addr = conn, conn.RemoteAddr()
	return link, nil
}

// pump lets the real connection play the far end.
func (l *Link) pump(now time.Duration) {
	if l.closeErr != nil || l.in.closeErr != nil {
		return
	}
	l.forward(now)
	// Asked first, so that no packet slips in between the last one and the close.
	err := l.inner.Err()
	for range maxDatagrams {
		packet, ok := l.inner.Receive()
		if !ok {
			if err != nil {
				l.in.closeAt, l.in.closeErr = l.in.reliableArrival(&l.wire.faults, now), err
			}
			return
		}
		if !packet.Reliable {
			l.in.sendDatagram(&l.wire.faults, now, packet.Data)
		} else if !l.in.sendMessage(&l.wire.faults, now, packet.Data) {
			l.close(now, rules.Backlog)
			return
		}
	}
}

// forward sends the packets that are due. A failure shows in inner.Err.
func (l *Link) forward(now time.Duration) {
	for {
		packet, ok := l.peer.in.receive(now)
		switch {
		case !ok:
			return
		case packet.Reliable:
			_ = l.inner.SendMessage(packet.Data)
		default:
			_ = l.inner.SendDatagram(packet.Data)
		}
	}
}
