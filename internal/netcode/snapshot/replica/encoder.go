package replica

import (
	"github.com/surefoot-go/surefoot/internal/sys/prefetch"
	"github.com/surefoot-go/surefoot/net"
)

// Encoder writes snapshots. It caches each encoded body for all the viewers that
// share its baseline. Each goroutine needs its own.
type Encoder struct {
	table *Table
	// snapshot is the snapshot to which the cached bodies belong.
	snapshot int64
	// cache is a hash table, laid out so that the bodies of one reference lie
	// together in the order of their sources. used counts its entries.
	cache []cached
	used  int
	// demand counts, by baseline age, the steady entries written since the last snapshot began.
	demand [steadyAges]int
	// long holds the bodies that are too long to be stored in an encoding.
	long net.BitWriter

	// ahead are the expected viewer's slots that have yet to be prefetched.
	ahead []slot

	// The remaining fields are scratch memory for one viewer's snapshot.
	picks, chosen []pick
	pending       []pendingEntry
	datagrams     []*datagram
	head          net.BitWriter
	marks         markRuns
}

type cached struct {
	// tag is zero in an empty entry.
	tag uint64
	encoding
}

// encoding is an entry's encoded body. head has its first bits. tail has the remaining bits if
// they fit, or else the position at which the body starts in Encoder.long.
type encoding struct {
	head, tail uint64
	length     int32
}

const (
	headBits   = 55
	inlineBits = headBits + 56
	// probeStep is large, since the neighbours of an occupied cache entry are likely to be occupied too.
	probeStep = 0x9e3779b1
)

// NewEncoder returns an encoder of the table's sources.
func (t *Table) NewEncoder() *Encoder {
	t.encoders = append(t.encoders, &Encoder{table: t, cache: make([]cached, 64)})
	return t.encoders[len(t.encoders)-1]
}

// catchUp empties the cache if it belongs to an earlier snapshot.
func (e *Encoder) catchUp() {
	if e.snapshot == e.table.snapshot {
		return
	}
	e.snapshot = e.table.snapshot
	if len(e.cache) > max(16*e.used, 1024) {
		e.cache = make([]cached, len(e.cache)/2)
	}
	if e.used > 0 {
		clear(e.cache)
	}
	e.used = 0
	e.long.Reset()
}

func tagOf(index int32, key reference) uint64 {
	return uint64(index) | uint64(key.newer)<<32 | uint64(key.older)<<40 | uint64(key.audience)<<48 | uint64(key.firstEvents)<<52 | 1<<63
}

func firstPlace(tag uint64) uint64 { return tag + (tag>>32)*0x9e3779b97f4a7c15>>40 }

// place returns the cache entry that has a tag, or the empty entry where the tag belongs.
func (e *Encoder) place(tag uint64) *cached {
	mask := uint64(len(e.cache) - 1)
	for at := firstPlace(tag); ; at += probeStep {
		if c := &e.cache[at&mask]; c.tag == tag || c.tag == 0 {
			return c
		}
	}
}

func (e *Encoder) findOrEncode(index int32, key reference) encoding {
	c := e.place(tagOf(index, key))
	if c.tag == 0 {
		c = e.add(index, key)
	}
	return c.encoding
}

func (e *Encoder) add(index int32, key reference) *cached {
	e.used++
	if 2*e.used > len(e.cache) {
		old := e.cache
		e.cache = make([]cached, 2*len(old))
		for _, c := range old {
			if c.tag != 0 {
				*e.place(c.tag) = c
			}
		}
	}
	start := e.begin()
	e.table.sources[index].write(&e.long, key)
	tag := tagOf(index, key)
	c := e.place(tag)
	*c = cached{tag, e.since(start)}
	return c
}

// begin starts a body on a byte boundary, so that since can read it back.
func (e *Encoder) begin() (start int) {
	e.long.Bits(0, -e.long.Len()&7)
	return e.long.Len()
}

func (e *Encoder) since(start int) encoding {
	length := e.long.Len() - start
	var r net.BitReader
	r.Reset(e.long.Data()[start/8:])
	body := encoding{head: r.Bits(min(length, headBits)), tail: uint64(start), length: int32(length)}
	if length <= inlineBits {
		body.tail = r.Bits(max(0, length-headBits))
		e.long.Truncate(start)
	}
	return body
}

// Prefetching all of a viewer's slots at once would stall the processor. So they are
// prefetched a few at a time, while the previous viewer is being written.
const (
	mostAhead   = 256
	slotsAtOnce = 28
)

// Expect names the viewer that will be written after the next, so that its slots can be prefetched.
func (e *Encoder) Expect(v *Viewer) {
	prefetch.Slice(e.ahead)
	e.ahead = v.slots[:min(len(v.slots), mostAhead)]
	for block := range min(len(v.wheel), mostAhead/64) {
		prefetch.Value(&v.wheel[block][v.table.snapshot&(wheelSize-1)])
	}
	e.fetchAhead()
}

func (e *Encoder) fetchAhead() {
	count := min(len(e.ahead), slotsAtOnce)
	prefetch.Slice(e.ahead[:count])
	e.ahead = e.ahead[count:]
}
