package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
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
	// takeOff is the position in the last row that was on a deck.
	takeOff geom.Vec
	// Largest is the greatest radius and height that the capsule has had. A viewer draws one
	// row's capsule on the way to the next row's position.
	Largest components.Capsule
}

// leg holds the positions in some consecutive rows. The zero value has no rows.
type leg struct {
	box          geom.Box
	since, until time.Duration
	// coast is how far the space of a jump from a deck can carry the character. spins says that such a space turns.
	coast               float64
	used, onDeck, spins bool
}

func (l *leg) include(other *leg) {
	if !l.used {
		*l = *other
	} else if other.used {
		l.box, l.since, l.until = l.box.Union(&other.box), min(l.since, other.since), max(l.until, other.until)
		l.coast, l.onDeck, l.spins = geom.Max(l.coast, other.coast), l.onDeck || other.onDeck, l.spins || other.spins
	}
}

// NoteExtent adds the row that Record has just filled. depth is how many rows the server remembers.
func (c *Character) NoteExtent(w *Worker, stamp time.Duration, depth int) {
	// These cover the rounding of a row's place, in metres, and of its time.
	const slack, early = 0.05, 2 * time.Millisecond
	if c.Extent == nil {
		c.Extent = new(Extent)
	}
	x, state := c.Extent, w.Runner.Store.Movement(c.Entity)
	if g := c.guess; g != nil && g.recorded {
		state = &g.movement
	}
	position := geom.From(state.Position)
	row := leg{box: geom.Cube(position, slack), since: stamp - early, until: stamp + early, used: true, onDeck: !c.placer.Idle(state)}
	if space := c.placer.Space(); space.Coasting {
		// The space keeps the deck's height, so Sway must still find the deck.
		row.box.Include(x.takeOff)
		row.noteCoast(space.Pose(w.Runner.World.Level, stamp), position, time.Duration(depth)*w.Tick.SnapshotInterval+2*maxWorldLead)
	} else {
		x.takeOff = position
	}
	x.Largest.Radius, x.Largest.Height = geom.Max(x.Largest.Radius, state.Capsule.Radius), geom.Max(x.Largest.Height, state.Capsule.Height)
	x.add(&row, depth)
}

// noteCoast allows for a space that goes on from a pose for a while, with the character at a position in it.
func (l *leg) noteCoast(space collision.Pose, position geom.Vec, lasts time.Duration) {
	l.coast = float64(exact.Len(space.Velocity) * lasts.Seconds())
	if l.spins = space.Spin != 0; l.spins {
		l.coast += float64(2 * position.Sub(geom.From(space.Position)).Flat().Len())
	}
}

func (x *Extent) add(row *leg, depth int) {
	if x.rows >= depth/extentLegs {
		x.newest, x.rows = (x.newest+1)%len(x.legs), 0
		x.legs[x.newest], x.whole = x.last, leg{}
		for i := range x.legs {
			x.whole.include(&x.legs[i])
		}
	}
	x.legs[x.newest].include(row)
	x.whole.include(row)
	x.last = *row
	x.rows++
}

// Whole returns a box that holds the capsule in every remembered row, and whether any row is relative to a deck.
func (x *Extent) Whole() (_ geom.Box, onDeck bool) { return x.withCapsule(x.whole.box), x.whole.onDeck }

// Swayed is Whole for a character that has been on a deck. A viewer draws decks at a later time than their riders,
// and so draws the character away from its rows.
func (x *Extent) Swayed(w *world.World) geom.Box {
	box := x.withCapsule(x.whole.box)
	sway := w.Sway(&box) + x.whole.coast
	if x.whole.spins {
		sway += world.Swing(&box)
	}
	box.Grow(sway)
	return box
}

// At returns a box that holds the capsule in the rows between which a proxy time falls. The time must be within
// the newer half of those remembered.
func (x *Extent) At(t time.Duration) geom.Box {
	found := geom.Nowhere()
	for i := range x.legs {
		if l := &x.legs[i]; l.used && l.since <= t && (t <= l.until || i == x.newest) {
			found = found.Union(&l.box)
		}
	}
	return x.withCapsule(found)
}

func (x *Extent) withCapsule(feet geom.Box) geom.Box {
	feet.Grow(x.Largest.Radius)
	feet.Hi.Y += x.Largest.Height
	return feet
}
