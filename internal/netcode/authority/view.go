package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// MaxWait is the longest that a character stands still for its owner to receive the scenery round it.
// After that the server moves it among the scenery as it is, and corrects the owner.
const MaxWait = 5 * time.Second

// arrivalReach is further, in metres, than a character runs or falls in a round trip.
const arrivalReach = 12

// boundView keeps a client from colliding with the scenery as it was at a time of its choosing.
func (o *Owner) boundView(w *Worker, move []uint32) {
	r, views := w.Runner, o.Seat.Views
	if r.World.IsFixed() {
		return
	}
	asked := uint16(move[wire.LaneView])
	view := views.Allow(asked, w.Tick.Now-o.staleAfter())
	views.NoteMove(view, uint16(move[wire.LaneFlips]), r.Clock.World)
	if r.World.Scenery == nil {
		return
	}
	r.Views, r.ViewBefore, o.view = views, o.view, *view
	o.overdue = r.Books.Arrival.Waited > MaxWait || o.overdue && view.Room(geom.From(r.State.Position)) < r.World.Scenery.Reach
	name := view.Name
	if o.overdue {
		name = world.LiveView
	}
	if name != asked {
		move[wire.LaneView] = uint32(name)
		o.corrections.explain(wire.CauseWorld)
	}
}

// awaitScenery has a character that the server has put somewhere in this tick wait until its owner has
// the pieces that are new round it. A game often builds a floor and puts a character on it at once.
func (c *Character) awaitScenery(w *Worker) {
	if k := &c.Owner.corrections; c.Owner.Seat.controlDue || k.due && k.cause&wire.CauseTeleport != 0 {
		r := c.bind(w)
		near := geom.Cube(geom.From(r.World.OnDeck(r.State, r.Clock).Position), arrivalReach)
		k.noticeWrites(r)
		r.Books.Arrival.Snapshot = uint32(r.World.Scenery.Awaited(&near, c.Owner.Seat.Views.Oldest()))
		k.remember(r)
	}
}
