package replica

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/net"
)

// Table is a server's sources. Viewers know them by a small index, and look
// them up in dense arrays: at a hundred entities a client, following pointers
// would be most of the work.
type Table struct {
	Format *Format
	// Interval is the time between snapshots.
	Interval time.Duration

	sources []*Source
	free    []int32
}

// Add returns a new source for the entity with this network id.
func (t *Table) Add(id uint32) *Source {
	source := newSource(id, t.Format, t.Interval)
	if last := len(t.free) - 1; last >= 0 {
		source.Index, t.free = t.free[last], t.free[:last]
		t.sources[source.Index] = source
	} else {
		source.Index, t.sources = int32(len(t.sources)), append(t.sources, source)
	}
	return source
}

// Remove frees the index of a source that no viewer shows any more.
func (t *Table) Remove(index int32) { t.sources[index], t.free = nil, append(t.free, index) }

// Len returns a number above every index.
func (t *Table) Len() int { return len(t.sources) }

// Encoder writes snapshots. It keeps each entry that it has encoded for all the
// viewers that share a baseline. Each goroutine needs its own.
type Encoder struct {
	table    *Table
	snapshot int64
	cache    []cached
	// overflow continues the sources' chains of encodings.
	overflow []encoding
	bits     net.BitWriter
	picks    []pick
	bySlot   []pick
}

// cached is all that most viewers need of a source.
type cached struct {
	first encoding
	quiet [audiences]uint8
}

type encoding struct {
	key reference
	// head is the first headBits of the entry, which for most is all of it.
	head          uint64
	start, length int32
	// next is an index in overflow, plus one.
	next int32
}

const headBits = 55

// Begin starts a snapshot, which every source must have recorded.
func (e *Encoder) Begin(table *Table, snapshot int64) {
	e.table, e.snapshot, e.overflow = table, snapshot, e.overflow[:0]
	e.cache = slices.Grow(e.cache[:0], table.Len())[:table.Len()]
	clear(e.cache)
	for i, source := range table.sources {
		if source != nil {
			e.cache[i].quiet = source.quiet
		}
	}
	e.bits.Reset()
}

// find returns a source's newest row, coded against a baseline.
func (e *Encoder) find(index int32, key reference) *encoding {
	first := &e.cache[index].first
	if first.length == 0 {
		*first = e.encode(index, key)
		return first
	}
	for found := first; ; found = &e.overflow[found.next-1] {
		if found.key == key {
			return found
		}
		if found.next == 0 {
			found.next = int32(len(e.overflow) + 1)
			e.overflow = append(e.overflow, e.encode(index, key))
			return &e.overflow[len(e.overflow)-1]
		}
	}
}

func (e *Encoder) encode(index int32, key reference) encoding {
	e.bits.Bits(0, -e.bits.Len()&7) // from a whole byte, to read the head back
	start := e.bits.Len()
	e.table.sources[index].write(&e.bits, key)
	length := e.bits.Len() - start
	var r net.BitReader
	r.Reset(e.bits.Data()[start/8:])
	return encoding{key: key, head: r.Bits(min(length, headBits)), start: int32(start), length: int32(length)}
}
