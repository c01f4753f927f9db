package replica

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// Table is a server's sources. Viewers know them by a small index, and look
// them up in dense arrays: at a hundred entities a client, following pointers
// would be most of the work.
type Table struct {
	// Positions are by source index, and the caller sets them. An entity that is Nowhere counts as near to every viewer.
	Positions []mgl64.Vec3

	interval time.Duration
	depth    int
	// snapshot is the number of the newest snapshot, and now is its time in stampUnits.
	snapshot, now int64

	sources   []*Source
	summaries []summary
	free      []int32
	// leaving lists the sources removed since the newest snapshot, and departed lists those removed just before it.
	leaving, departed []int32
	// stirred lists the sources that departed or woke in the newest snapshot.
	stirred []int32
	// moving counts the sources that changed in the newest snapshot.
	moving int

	encoders []*Encoder
	// prepared is indexed by age and then by source. It is empty for an age that is little used.
	prepared       [steadyAges][]prepared
	oldestPrepared int
}

// summary is all that most viewers need to know of a source.
type summary struct {
	// changed has the low bits of the last snapshot in which each audience's lanes changed.
	changed [audiences]uint32
	// woke says that the last change ended a rest long enough for viewers' slots to sleep.
	woke, gone bool
}

// Nowhere is the position of an entity that has none.
var Nowhere = mgl64.Vec3{math.NaN()}

// Start readies the table for snapshots that are so far apart.
func (t *Table) Start(interval time.Duration) {
	t.interval = interval
	t.depth = DepthFor(interval)
}

// Add returns a new source for the entity with this network id.
func (t *Table) Add(id uint32, format *Format) *Source {
	source := newSource(t, id, format)
	if last := len(t.free) - 1; last >= 0 {
		source.Index = t.free[last]
		t.free = t.free[:last]
	} else {
		source.Index = int32(len(t.sources))
		t.sources = append(t.sources, nil)
		t.summaries = append(t.summaries, summary{})
		t.Positions = append(t.Positions, Nowhere)
	}
	t.sources[source.Index] = source
	t.summaries[source.Index] = summary{}
	return source
}

// Remove ends a source. Viewers drop it in the next snapshot.
func (t *Table) Remove(source *Source) { t.leaving = append(t.leaving, source.Index) }

// Depth returns how many snapshots a character's rows last.
func (t *Table) Depth() int { return t.depth }

// Len returns an upper bound on the sources' indexes.
func (t *Table) Len() int { return len(t.sources) }

// Begin starts a snapshot. Every viewer must have been written the previous snapshot. Record
// every source, and then call End. Snapshots are numbered consecutively.
func (t *Table) Begin(snapshot int64, now time.Duration) {
	t.snapshot = snapshot
	t.now = int64(now / stampUnit)
	for _, index := range t.departed {
		t.sources[index] = nil
		t.free = append(t.free, index)
	}
	t.departed, t.leaving = t.leaving, t.departed[:0]
	for _, index := range t.departed {
		t.summaries[index].gone = true
	}
	t.chooseAges()
}

// End readies the snapshot for viewers.
func (t *Table) End() {
	t.stirred = append(t.stirred[:0], t.departed...)
	t.moving = 0
	for index := range t.summaries {
		s := &t.summaries[index]
		if s.changed[Public] == uint32(t.snapshot) {
			t.moving++
		}
		if s.woke {
			s.woke = false
			t.stirred = append(t.stirred, int32(index))
		}
	}
}

// quiet counts the snapshots since an audience's lanes of a source changed.
func (t *Table) quiet(index int32, audience Audience) uint32 {
	return uint32(t.snapshot) - t.summaries[index].changed[audience]
}
