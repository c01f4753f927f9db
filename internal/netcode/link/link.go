// Package link wraps a connection. A Link, at either end, keeps statistics and paces the game's messages.
// A Peer adds the server's side: the stage of joining, the packet rate, timeouts and the round trip.
package link

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/net"
)

// AddCounts adds the counts of another connection to s.
func AddCounts(s, other *components.Stats) {
	s.PacketsIn += other.PacketsIn
	s.PacketsOut += other.PacketsOut
	s.BytesIn += other.BytesIn
	s.BytesOut += other.BytesOut
	s.Malformed += other.Malformed
	s.OverRate += other.OverRate
	s.Moves += other.Moves
	s.SkippedMoves += other.SkippedMoves
	s.IdleMoves += other.IdleMoves
	s.Corrections += other.Corrections
	s.ProxyUpdates += other.ProxyUpdates
	s.Effects += other.Effects
	s.DeferredUpdates += other.DeferredUpdates
	s.StarvedUpdates += other.StarvedUpdates
}

// Link is one connection. Its sends report no error: a connection that fails
// says so through its Err.
type Link struct {
	Conn  net.Conn
	Stats components.Stats
	// Silence is the time since the last well-formed packet.
	Silence time.Duration

	messages messages
}

// New wraps a connection.
func New(conn net.Conn) Link {
	return Link{Conn: conn, Stats: components.Stats{Addr: conn.RemoteAddr()}}
}

// SendReliable sends a packet that will arrive once and in order.
func (l *Link) SendReliable(w *net.BitWriter) { _ = l.Conn.SendMessage(l.counted(w.Data())) }

// SendDatagram sends a packet that may be lost.
func (l *Link) SendDatagram(w *net.BitWriter) { l.Send(w.Data()) }

// Send is SendDatagram for bytes.
func (l *Link) Send(datagram []byte) { _ = l.Conn.SendDatagram(l.counted(datagram)) }

func (l *Link) counted(data []byte) []byte {
	l.Stats.PacketsOut++
	l.Stats.BytesOut += uint64(len(data))
	return data
}

// Receive returns the next packet that is within the size limits.
func (l *Link) Receive() (net.Packet, bool) {
	for {
		packet, ok := l.Conn.Receive()
		if !ok {
			return packet, false
		}
		size := len(packet.Data)
		l.Stats.PacketsIn++
		l.Stats.BytesIn += uint64(size)
		if size <= net.MaxDatagram || packet.Reliable && size <= net.MaxMessage {
			return packet, true
		}
		l.Stats.Malformed++
	}
}

// Handled counts a malformed packet, or ends the silence.
func (l *Link) Handled(err error) {
	if err != nil {
		l.Stats.Malformed++
	} else {
		l.Silence = 0
	}
}
