package replica

import (
	"math/bits"
	"unsafe"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
)

// ledger records which of a viewer's recent datagrams have arrived.
type ledger struct {
	// before is the last snapshot before the viewer's first.
	before int64
	// acked is the newest snapshot of which the client has read any datagram. For every
	// snapshot up to settled, what arrived is known, or never will be.
	acked, settled int64
	// arrived has bit n set if any of the snapshot n before settled arrived. Entries in
	// its lost datagrams no longer count as sent.
	arrived uint64
	sent    [maxDepth]sentSnapshot
	// ends has datagram.end for each datagram, in snapshots of more than one datagram.
	ends *[maxDepth][wire.MaxParts]uint16
}

type sentSnapshot struct {
	bytes uint16
	parts uint8
}

// Delivery counts datagrams that have arrived or been lost.
type Delivery struct {
	Arrived, Lost int
	// Bytes is the size of the datagrams that arrived.
	Bytes int
}

// Add counts other's datagrams too.
func (d *Delivery) Add(other Delivery) {
	d.Arrived, d.Lost, d.Bytes = d.Arrived+other.Arrived, d.Lost+other.Lost, d.Bytes+other.Bytes
}

func (l *ledger) note(snapshot int64, datagrams []*datagram, bytes int) {
	l.sent[snapshot%maxDepth] = sentSnapshot{bytes: uint16(bytes), parts: uint8(len(datagrams))}
	if len(datagrams) == 1 {
		return
	}
	if l.ends == nil {
		l.ends = new([maxDepth][wire.MaxParts]uint16)
	}
	for i := range datagrams {
		l.ends[snapshot%maxDepth][i] = uint16(datagrams[i].end)
	}
}

// Acked returns the newest snapshot of which the client has read any datagram.
func (v *Viewer) Acked() int64 { return v.ledger.acked }

// Answered reports whether the client has acknowledged any snapshot.
func (v *Viewer) Answered() bool { return v.ledger.acked > v.ledger.before }

// Acknowledge records what the client has read, up to a snapshot. It returns the datagrams whose fate was not known before.
func (v *Viewer) Acknowledge(newest int64, ack *wire.Ack) (news Delivery) {
	l := &v.ledger
	if newest < l.acked || newest > v.written {
		return news
	}
	l.acked = newest
	// More datagrams of the newest snapshot may still arrive. The client ignores late datagrams of older snapshots.
	last := newest
	if ack.Parts[0] != wire.AllParts {
		last--
	}
	if last <= l.settled {
		return news
	}
	l.arrived <<= uint64(last - l.settled)
	for snapshot := max(l.settled, newest-wire.AckedSnapshots, v.written-maxDepth) + 1; snapshot <= last; snapshot++ {
		parts := ack.Parts[newest-snapshot]
		if parts != 0 {
			l.arrived |= 1 << (last - snapshot)
		}
		v.settle(snapshot, parts, &news)
	}
	l.settled = last
	return news
}

// settle counts a snapshot's datagrams, and marks the entries of the lost datagrams as unsent.
func (v *Viewer) settle(snapshot int64, parts uint32, news *Delivery) {
	l := &v.ledger
	sent := l.sent[snapshot%maxDepth]
	lost := ^parts & uint32(1<<sent.parts-1)
	arrived := int(sent.parts) - bits.OnesCount32(lost)
	news.Arrived += arrived
	news.Lost += int(sent.parts) - arrived
	news.Bytes += int(sent.bytes) * arrived / int(max(sent.parts, 1))
	for ; lost != 0; lost &= lost - 1 {
		from, to := 0, len(v.slots)
		if part := bits.TrailingZeros32(lost); sent.parts > 1 {
			ends := &l.ends[snapshot%maxDepth]
			to = int(ends[part])
			if part > 0 {
				from = int(ends[part-1])
			}
		}
		for index := from; index < to; index++ {
			v.takeBack(index, snapshot)
		}
	}
}

func (v *Viewer) takeBack(index int, snapshot int64) {
	s := &v.slots[index]
	bit := uint64(1) << (s.visited - uint32(snapshot))
	if s.sent&bit == 0 {
		return
	}
	s.sent &^= bit
	// An entity at a reduced rate would otherwise wait a whole period for its next entry.
	if s.rung > 0 && s.sent&(bit-1) == 0 {
		v.schedule(index, v.written+1)
	}
}

// PrefetchLedger loads what Acknowledge reads of every report into the CPU cache.
func (v *Viewer) PrefetchLedger() {
	prefetch.Bytes(unsafe.Pointer(&v.written), 1)
	prefetch.Bytes(unsafe.Pointer(&v.ledger), unsafe.Offsetof(v.ledger.sent))
}
