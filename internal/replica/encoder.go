package replica

import (
	"math/bits"

	"github.com/surefoot-go/surefoot/net"
)

// Encoder writes snapshots. It keeps each entry that it has encoded for all the
// viewers that share a baseline. Each goroutine needs its own.
type Encoder struct {
	table *Table
	// snapshot is the last that it has written for any viewer.
	snapshot int64
	// demand is the steady entries that its viewers took, by source.
	demand []ageSet
	// chains holds each source's first index in found, plus one.
	chains []int32
	found  []found
	bits   net.BitWriter
	picks  []pick
	bySlot []pick
	// single holds an entry that is in no chain, until the next.
	single encoding
}

// ageSet has a bit for each of the steadyAges.
type ageSet uint16

const steadyAges = 16

// steady is the baseline of a viewer that is sent an entity in every snapshot,
// and acknowledges each when it is so old. Nearly all entries have such a one.
func steady(age uint8) reference {
	return reference{age: uint32(age), newer: age, older: age + 1, audience: Public}
}

// encoding is an entry's bits. Most fit in head and tail, and any more are in
// the encoder's, from start.
type encoding struct {
	head, tail    uint64
	start, length int32
}

const (
	headBits   = 55
	inlineBits = headBits + 56
)

type found struct {
	encoding
	key reference
	// next goes on with the chain.
	next int32
}

// NewEncoder returns an encoder of the table's sources.
func (t *Table) NewEncoder() *Encoder {
	t.encoders = append(t.encoders, &Encoder{table: t})
	return t.encoders[len(t.encoders)-1]
}

// Prepare follows a source's Record. While its rows are in the cache, it encodes
// for all encoders the steady entries that viewers took of the last snapshot.
func (e *Encoder) Prepare(source *Source) {
	t, index := e.table, int(source.Index)
	var wanted, prepared ageSet
	for _, demand := range t.demands {
		if index < len(demand) {
			wanted |= demand[index]
		}
	}
	for stale := t.summaries[index].prepared; stale != 0; stale &= stale - 1 {
		t.prepared[bits.TrailingZeros16(uint16(stale))].heads[index] = 0
	}
	for ; wanted != 0; wanted &= wanted - 1 {
		age := bits.TrailingZeros16(uint16(wanted))
		if age <= int(source.quiet[Public]) {
			continue // its viewers hold this row already
		}
		e.bits.Reset()
		if entry := e.encode(source, steady(uint8(age))); entry.length <= inlineBits {
			t.prepared[age].heads[index], t.prepared[age].tails[index] = uint64(entry.length)<<headBits|entry.head, entry.tail
			prepared |= 1 << age
		}
	}
	t.summaries[index] = summary{source.quiet, prepared}
}

// catchUp forgets what belongs to an earlier snapshot.
func (e *Encoder) catchUp() {
	if t := e.table; e.snapshot != t.snapshot {
		e.snapshot, e.found, e.chains, e.demand = t.snapshot, e.found[:0], extend(e.chains, t.Len()), extend(e.demand, t.Len())
		clear(e.chains)
		clear(e.demand)
		e.bits.Reset()
	}
}

// find returns a source's newest row, coded against a baseline. It lasts until the next.
func (e *Encoder) find(index int32, key reference) *encoding {
	if age := key.newer; age < steadyAges && key == steady(age) {
		if e.demand[index] |= 1 << age; e.table.summaries[index].prepared>>age&1 != 0 {
			head := e.table.prepared[age].heads[index]
			e.single = encoding{head: head & (1<<headBits - 1), tail: e.table.prepared[age].tails[index], length: int32(head >> headBits)}
			return &e.single
		}
	}
	for at := e.chains[index]; at != 0; at = e.found[at-1].next {
		if e.found[at-1].key == key {
			return &e.found[at-1].encoding
		}
	}
	e.found = append(e.found, found{e.encode(e.table.sources[index], key), key, e.chains[index]})
	e.chains[index] = int32(len(e.found))
	return &e.found[len(e.found)-1].encoding
}

func (e *Encoder) encode(source *Source, key reference) encoding {
	start := e.begin()
	source.write(&e.bits, key)
	return e.since(start)
}

// begin starts an entry from a whole byte, so that since can read it back.
func (e *Encoder) begin() (start int) {
	e.bits.Bits(0, -e.bits.Len()&7)
	return e.bits.Len()
}

func (e *Encoder) since(start int) encoding {
	length := e.bits.Len() - start
	var r net.BitReader
	r.Reset(e.bits.Data()[start/8:])
	head := r.Bits(min(length, headBits))
	return encoding{head, r.Bits(max(0, min(length, inlineBits)-headBits)), int32(start), int32(length)}
}
