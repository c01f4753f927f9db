package link

import (
	"errors"
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/net"
)

// Stage is how far a client has got with joining.
type Stage uint8

// The stages, in order.
const (
	// Greeting waits for the hello.
	Greeting Stage = iota
	// Welcomed waits for the first snapshot to be acknowledged, which shows
	// that datagrams pass and measures the round trip.
	Welcomed
	Joined
)

// Limits are the fields of systems.Limits that bound one connection.
type Limits struct {
	HandshakeTimeout, IdleTimeout time.Duration
	PacketRate                    int
}

func (l *Limits) burst() float64 { return 2 * float64(l.PacketRate) }

// Peer is the server's end of a client's connection.
type Peer struct {
	Link
	Stage Stage
	// Clock watches for a client whose time runs too fast.
	Clock pace.ClientClock

	limits    *Limits
	age       time.Duration
	allowance Allowance
	// heard says that a packet arrived in this tick.
	heard bool
	// closedFor is why this end closed the connection, if it has.
	closedFor string
}

// NewPeer wraps a connection that was accepted at a real time.
func NewPeer(conn net.Conn, id components.ClientID, limits *Limits, now time.Duration) Peer {
	p := Peer{Link: New(conn), Clock: pace.NewClientClock(now), limits: limits, allowance: Allowance(limits.burst())}
	p.Stats.Client = id
	return p
}

// Elapse begins a tick. frame is the real time since the last tick, and tick is how much of the frame is
// simulated.
func (p *Peer) Elapse(frame, tick time.Duration) {
	rate := float64(p.limits.PacketRate)
	// What a stall held up arrives all at once.
	heldUp := float64((p.Silence + frame).Seconds() * rate)
	p.allowance.Earn(frame, rate, max(p.limits.burst(), heldUp))
	p.age += tick
	p.Silence += tick
	p.heard = false
}

// NextPacket returns the client's next packet that is within its rate.
func (p *Peer) NextPacket() (net.Packet, bool) {
	for !p.Closed() {
		packet, ok := p.Receive()
		if !ok {
			break
		}
		p.heard = true
		p.allowance.Spend(len(packet.Data))
		switch {
		case p.allowance >= 0:
			return packet, true
		case packet.Reliable || float64(p.allowance) < -p.limits.burst():
			p.Close(fmt.Sprintf("over the limit of %d packets a second", p.limits.PacketRate))
		default:
			p.Stats.OverRate++
		}
	}
	return net.Packet{}, false
}

// CheckTimeouts closes a connection that has been slow to join, or silent, for too long.
func (p *Peer) CheckTimeouts() {
	switch {
	case p.Stage != Joined && p.age > p.limits.HandshakeTimeout:
		p.Refuse(wire.Refused, fmt.Sprintf("the handshake took over %v", p.limits.HandshakeTimeout))
	case p.Stage == Joined && p.Silence > p.limits.IdleTimeout:
		p.Close(fmt.Sprintf("timed out: the client sent nothing for %v", p.limits.IdleTimeout))
	}
}

// MeasureRTT adds one round trip to the estimate.
func (p *Peer) MeasureRTT(sample time.Duration) {
	rtt := &p.Stats.RTT
	if *rtt == 0 {
		*rtt = sample
	}
	// One sample that a stall held up says little about the next, so a sample is capped.
	*rtt += (min(sample, 2**rtt+50*time.Millisecond) - *rtt) / 8
}

// Refuse closes the connection of a client that cannot join.
func (p *Peer) Refuse(code wire.RefusalCode, detail string) {
	p.Close(wire.Refusal{Code: code, Detail: detail}.Reason())
}

// Close ends the connection, unless this end already has.
func (p *Peer) Close(reason string) {
	if !p.Closed() {
		p.closedFor = reason
		p.FlushMessages()
		p.Conn.Close(reason)
	}
}

// Closed reports whether this end has closed the connection.
func (p *Peer) Closed() bool { return p.closedFor != "" }

// Ended reports whether either end has closed the connection. For a client that was heard in this tick it
// does not ask the transport: if the client has left since, the next tick will show it.
func (p *Peer) Ended() bool { return p.Closed() || !p.heard && p.Conn.Err() != nil }

// EndReason says why a connection has ended.
func (p *Peer) EndReason() string {
	if p.Closed() {
		return p.closedFor
	}
	err := p.Conn.Err()
	if closed, ok := errors.AsType[*net.ClosedError](err); ok {
		return closed.Reason
	}
	return err.Error()
}
