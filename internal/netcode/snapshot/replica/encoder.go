package replica

import (
	"github.com/surefoot-go/surefoot/net"
)

// Encoder writes snapshots. It keeps each body that it has encoded for all the
// viewers that share a baseline. Each goroutine needs its own.
type Encoder struct {
	table *Table
	// snapshot is that of the bodies which it holds.
	snapshot int64
	// cache is a hash table, laid out so that the bodies of one reference lie
	// together in the order of their sources. used counts its entries.
	cache []cached
	used  int
	// demand counts the steady entries that it has written since the last snapshot began, by age.
	demand [steadyAges]int
	// long holds the bodies that do not fit an encoding.
	long net.BitWriter

	// ahead are the expected viewer's slots that have yet to be prefetched.
	ahead []slot

	// The rest is memory for one viewer's snapshot.
	picks, chosen []pick
	datagrams     []*datagram
	head          net.BitWriter
	marks         markRuns
}

type cached struct {
	// tag is zero where there is none.
	tag uint64
	encoding
}

// encoding is an entry's body. head has its first bits, and tail the next, if
// that is all. Otherwise tail says where it starts in the encoder's long.
type encoding struct {
	head, tail uint64
	length     int32
}

const (
	headBits   = 55
	inlineBits = headBits + 56
	// probeStep goes far, since an entry's neighbours are likely to be taken too.
	probeStep = 0x9e3779b1
)

// NewEncoder returns an encoder of the table's sources.
func (t *Table) NewEncoder() *Encoder {
	t.encoders = append(t.encoders, &Encoder{table: t, cache: make([]cached, 64)})
	return t.encoders[len(t.encoders)-1]
}

// catchUp forgets what belongs to an earlier snapshot.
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

// place returns the entry of the cache that has a tag, or the empty one where it belongs.
func (e *Encoder) place(tag uint64) *cached {
	mask := uint64(len(e.cache) - 1)
	for at := tag + (tag>>32)*0x9e3779b97f4a7c15>>40; ; at += probeStep {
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

// begin starts a body from a whole byte, so that since can read it back.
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
