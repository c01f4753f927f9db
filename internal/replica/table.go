package replica

import (
	"time"
)

// Table is a server's sources. Viewers know them by a small index, and look
// them up in dense arrays: at a hundred entities a client, following pointers
// would be most of the work.
type Table struct {
	// Interval is the time between snapshots.
	Interval time.Duration

	sources []*Source
	free    []int32

	snapshot  int64
	summaries []summary
	// prepared holds steady entries, by age and then by source.
	prepared [steadyAges]steadyEntries
	encoders []*Encoder
	// demands are those of the encoders that wrote the last snapshot.
	demands [][]ageSet
}

// steadyEntries are encodings by source, split so that what every viewer reads
// fits the processor's first cache.
type steadyEntries struct {
	// A head has its entry's length above headBits, and is zero where there is none.
	heads, tails []uint64
}

// summary is all that most viewers need of a source.
type summary struct {
	quiet    [audiences]uint8
	prepared ageSet
}

// Add returns a new source for the entity with this network id.
func (t *Table) Add(id uint32, format *Format) *Source {
	source := newSource(id, format, t.Interval)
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

// Begin starts a snapshot. Every source must then be recorded and prepared,
// before any viewer is written.
func (t *Table) Begin(snapshot int64) {
	t.snapshot, t.summaries, t.demands = snapshot, extend(t.summaries, t.Len()), t.demands[:0]
	for age := range t.prepared {
		p := &t.prepared[age]
		p.heads, p.tails = extend(p.heads, t.Len()), extend(p.tails, t.Len())
	}
	for _, e := range t.encoders {
		if e.snapshot == snapshot-1 {
			t.demands = append(t.demands, e.demand)
		}
	}
}

func extend[T any](list []T, length int) []T { return append(list, make([]T, length-len(list))...) }
