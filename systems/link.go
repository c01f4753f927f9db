package systems

import (
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/net"
)

// Stats describes one connection, from either end. Counts run from its start.
type Stats struct {
	Client components.ClientID
	Addr   string
	// RTT is the server's measure of the round trip. It includes the wait for
	// the client's next packet and the server's next tick.
	RTT time.Duration
	// Bytes are those handed to and by the transport, without its headers.
	PacketsIn, PacketsOut, BytesIn, BytesOut uint64
	// Malformed counts packets that were dropped as broken or oversized, and
	// OverRate those that the server dropped as too many.
	Malformed, OverRate uint64
	// Moves counts the owner's moves: on a client those sent, on the server those run.
	Moves uint64
	// SkippedMoves were lost or beyond the time balance. IdleMoves are those
	// that the server made up. A client counts neither.
	SkippedMoves, IdleMoves uint64
	// Corrections counts those begun on the server, and rewinds on a client.
	Corrections uint64
	// ProxyUpdates counts the entities in all snapshots that the server sent.
	ProxyUpdates uint64
	// ProxyDelay is how far a client shows proxies behind its newest snapshot.
	ProxyDelay time.Duration
}

func (s *Stats) add(other *Stats) {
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
}

// link is a connection that keeps its statistics.
type link struct {
	conn  net.Conn
	stats Stats
	// silence is the time since the last packet that made sense.
	silence time.Duration
}

// send reports no error: a connection that fails says so through its Err.
func (l *link) send(w *net.BitWriter, channel Channel) {
	data := w.Data()
	l.stats.PacketsOut++
	l.stats.BytesOut += uint64(len(data))
	if channel == Reliable {
		_ = l.conn.SendMessage(data)
	} else {
		_ = l.conn.SendDatagram(data)
	}
}

// receive returns the next packet that is within the size limits.
func (l *link) receive() (net.Packet, bool) {
	for {
		packet, ok := l.conn.Receive()
		if !ok {
			return packet, false
		}
		l.stats.PacketsIn++
		l.stats.BytesIn += uint64(len(packet.Data))
		if size := len(packet.Data); size <= net.MaxDatagram || packet.Reliable && size <= net.MaxMessage {
			return packet, true
		}
		l.stats.Malformed++
	}
}

// account notes how the handling of a packet went.
func (l *link) account(err error) {
	if err != nil {
		l.stats.Malformed++
	} else {
		l.silence = 0
	}
}
