package record

import (
	"encoding/binary"
	"hash/crc32"
	"sync"
)

// digests sums up what a server does in one tick, alike for recorder and player.
type digests struct {
	// senders are the connections that have sent or been closed in this tick.
	senders  []*sender
	listing  sync.Mutex
	state    uint64
	hasState bool
}

// sender is one connection's part of the digests.
type sender struct {
	id     int64
	sum    uint32
	listed bool
	// head is here because crc32 would move a local to the heap.
	head [5]byte
}

// add takes a datagram, a message or the reason for a close.
func (d *digests) add(s *sender, what kind, data []byte) {
	if !s.listed {
		d.listing.Lock()
		s.listed = true
		s.sum = 0
		d.senders = append(d.senders, s)
		d.listing.Unlock()
	}
	s.head[0] = byte(what)
	binary.LittleEndian.PutUint32(s.head[1:], uint32(len(data)))
	s.sum = crc32.Update(crc32.Update(s.sum, castagnoli, s.head[:]), castagnoli, data)
}

func (d *digests) addState(digest uint64) {
	const odd = 0x9e3779b97f4a7c15
	d.state, d.hasState = (d.state+1)*odd+digest, true
}

func (d *digests) reset() {
	for _, s := range d.senders {
		s.listed = false
	}
	clear(d.senders)
	d.senders = d.senders[:0]
	d.state = 0
	d.hasState = false
}
