package replica

import (
	"math/bits"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// ledger is which of a viewer's recent datagrams have arrived.
type ledger struct {
	// before is the last snapshot before the viewer's first.
	before int64
	// acked is the newest snapshot that the client has read any of. The fate of
	// all up to settled is known, or never will be.
	acked, settled int64
	// arrived has bit n set if the snapshot n before settled did. The slots of
	// any datagrams that it lost no longer count as sent.
	arrived uint64
	sent    [maxDepth]sentSnapshot
	// ends has the slot after each datagram's last, for snapshots of more than one.
	ends *[maxDepth][wire.MaxParts]uint16
}

type sentSnapshot struct {
	bytes uint16
	parts uint8
}

// Delivery is the fate of some datagrams.
type Delivery struct {
	Arrived, Lost int
	// Bytes are those of the ones that arrived.
	Bytes int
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

// Acked returns the newest snapshot that the client has read any of.
func (v *Viewer) Acked() int64 { return v.ledger.acked }

// Answered reports whether it has read any.
func (v *Viewer) Answered() bool { return v.ledger.acked > v.ledger.before }

// Acknowledge notes what the client has read, up to a snapshot, and returns what is news.
func (v *Viewer) Acknowledge(newest int64, ack *wire.Ack) (news Delivery) {
	l := &v.ledger
	if newest < l.acked || newest > v.written {
		return news
	}
	l.acked = newest
	// More may yet come of the newest. The client takes no more of any other.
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

// settle takes back the entries of a snapshot's lost datagrams.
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
	// One that takes turns would wait a whole period for the next.
	if s.rung > 0 && s.sent&(bit-1) == 0 {
		v.schedule(index, v.written+1)
	}
}
