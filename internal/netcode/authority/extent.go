package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// extentLegs is into how many legs the remembered snapshots are divided.
const extentLegs = 8

// Extent bounds where a character's remembered rows have had it, so that a shot need rewind only the characters near its line.
type Extent struct {
	// legs is a ring. It has two more than the remembered snapshots fill: the newest, and one that is partly forgotten.
	legs   [extentLegs + 2]leg
	newest int
	// rows counts those in the newest leg. last is the newest row alone, with which the next leg begins.
	rows int
	last leg
	// whole holds every leg.
	whole leg
	// Largest is the greatest height or width that the capsule has had.
	Largest float64
}

// leg holds the capsule in some consecutive rows. The zero value has no rows.
type leg struct {
	box          geom.Box
	since, until time.Duration
	used, onDeck bool
}

func (l *leg) include(other *leg) {
	if !l.used {
		*l = *other
	} else if other.used {
		*l = leg{l.box.Union(&other.box), min(l.since, other.since), max(l.until, other.until), true, l.onDeck || other.onDeck}
	}
}

// NoteExtent adds the row that Record has just filled. depth is how many rows the server remembers.
func (c *Character) NoteExtent(w *Worker, stamp time.Duration, depth int) {
	// These cover the rounding of a row's place, in metres, and of its time.
	const slack, early = 0.05, 2 * time.Millisecond
	if c.Extent == nil {
		c.Extent = new(Extent)
	}
	state := w.Runner.Store.Movement(c.Entity)
	if g := c.guess; g != nil && g.recorded {
		state = &g.movement
	}
	row := leg{box: geom.Cube(geom.From(state.Position), state.Capsule.Radius+slack), since: stamp - early, until: stamp + early, used: true, onDeck: !c.placer.Idle(state)}
	row.box.Hi.Y += state.Capsule.Height
	x := c.Extent
	x.Largest = geom.Max(x.Largest, geom.Max(state.Capsule.Height, 2*state.Capsule.Radius))
	if x.rows >= depth/extentLegs {
		x.newest, x.rows = (x.newest+1)%len(x.legs), 0
		x.legs[x.newest], x.whole = x.last, leg{}
		for i := range x.legs {
			x.whole.include(&x.legs[i])
		}
	}
	x.legs[x.newest].include(&row)
	x.whole.include(&row)
	x.last = row
	x.rows++
}

// Whole returns a box that holds every remembered row, and whether any of them is relative to a deck.
func (x *Extent) Whole() (_ geom.Box, onDeck bool) { return x.whole.box, x.whole.onDeck }

// At returns a box that holds the rows between which a proxy time falls. The time must be within the newer half of those remembered.
func (x *Extent) At(t time.Duration) geom.Box {
	found := leg{box: geom.Nowhere()}
	for i := range x.legs {
		if l := &x.legs[i]; l.used && l.since <= t && (t <= l.until || i == x.newest) {
			found.include(l)
		}
	}
	return found.box
}

// Shifts calls visit, perhaps more than once, for each character that the owner may draw away from its interpolated pose.
func (c *Character) Shifts(w *Worker, visit func(*world.Character)) {
	store, sets := w.Runner.Store, c.Owner.Seat.Sets
	settings, carrier := store.Settings(c.Entity), store.Books(c.Entity).Meeting.Carrier
	if !settings.Blocks && carrier == 0 {
		return
	}
	for _, spell := range sets.Spells {
		for _, other := range sets.Named(spell.Name).Characters {
			if other.BlockedBy(settings) || other.ID == carrier {
				visit(other)
			}
		}
	}
}
