package wire

import (
	"time"

	"github.com/surefoot-go/surefoot/net"
)

const maxMilliseconds = 1<<13 - 1

// Snapshot is the head of each datagram of a snapshot. Package replica writes its entities.
type Snapshot struct {
	Number int64 // low SnapshotBits
	Time   int64 // low TimeBits, in units
	// Part is the datagram's place in the snapshot.
	Part int
	RTT  time.Duration
	// Owner says that the rest is there, for a client whose moves are arriving.
	Owner bool
	Epoch uint8
	Move  int64 // the newest received, low MoveBits
	// Idling says that the server is moving the character for want of moves.
	Idling bool
	// WorldLead is how far the character's world time is ahead of the server's.
	WorldLead time.Duration
}

// Write begins a packet.
func (p *Snapshot) Write(w *net.BitWriter) {
	Begin(w, KindSnapshot)
	w.Bits(uint64(p.Number), SnapshotBits)
	w.Bits(uint64(p.Time), TimeBits)
	w.Bool(p.Part > 0)
	if p.Part > 0 {
		w.Bits(uint64(p.Part), partBits)
	}
	w.Uint(uint64(min(p.RTT.Milliseconds(), maxMilliseconds)))
	w.Bool(p.Owner)
	if p.Owner {
		w.Bits(uint64(p.Epoch), 8)
		w.Bits(uint64(p.Move), MoveBits)
		w.Bool(p.Idling)
		w.Int(p.WorldLead.Milliseconds())
	}
}

// Read reads what Write wrote.
func (p *Snapshot) Read(r *net.BitReader) {
	*p = Snapshot{Number: int64(r.Bits(SnapshotBits)), Time: int64(r.Bits(TimeBits))}
	if r.Bool() {
		p.Part = int(r.Bits(partBits))
	}
	p.RTT = time.Duration(r.Count(maxMilliseconds)) * time.Millisecond
	p.Owner = r.Bool()
	if p.Owner {
		p.Epoch = uint8(r.Bits(8))
		p.Move = int64(r.Bits(MoveBits))
		p.Idling = r.Bool()
		p.WorldLead = time.Duration(min(max(r.Int(), -maxMilliseconds), maxMilliseconds)) * time.Millisecond
	}
}
