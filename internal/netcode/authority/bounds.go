package authority

import (
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// A character's world time may be this far from the server's before the server
// steers it, whatever its owner asks.
const maxWorldLead = 500 * time.Millisecond

// A character whose first move was late starts behind in world time. It must catch up by 1 part in
// lateDivisor of the time that passes. An honest owner catches up faster.
const lateDivisor = 40

// boundWorldTime keeps a client from colliding with moving bodies as they are at a time of its choosing.
func (o *Owner) boundWorldTime(w *Worker, move []uint32) {
	lead := w.Runner.Clock.World - w.Tick.Now
	lowest := -maxWorldLead - o.late - o.Seat.patience.Gap()
	if lowest <= lead && lead <= maxWorldLead {
		return
	}
	move[wire.LaneSkew] = mover.SkewFor(lead)
	o.corrections.explain(wire.CauseTiming)
	if lead < lowest-maxWorldLead {
		w.Runner.SkipWorldTo(w.Tick.Time() - wire.Duration(move))
	}
}

// boundSet keeps a client from colliding with other characters as they were at a time of its choosing.
func (o *Owner) boundSet(w *Worker, move []uint32) {
	r, asked := w.Runner, world.Name(move[wire.LaneSet])
	var name world.Name
	if r.World.Everyone.Unused() && r.World.Scenery == nil {
		r.Sets = &r.World.Everyone // as empty as the seat's, and in the cache
	} else {
		r.Sets = o.Seat.Sets
		name = r.Sets.Allow(asked, w.Tick.Now, o.staleAfter())
	}
	if name != asked {
		move[wire.LaneSet] = uint32(name)
		o.corrections.explain(wire.CauseWorld)
	}
	r.Sets.NoteMove(name, r.Clock.World)
	r.Diverged = o.corrections.cause != 0
}

// boundFlips keeps a client from ignoring a switch.
func (o *Owner) boundFlips(w *Worker, move []uint32) {
	asked := uint16(move[wire.LaneFlips])
	if asked == w.Runner.World.Flips {
		o.flips = asked
		return
	}
	o.flips = w.Runner.World.AllowFlips(asked, o.flips, w.Tick.Now, o.staleAfter())
	if o.flips != asked {
		move[wire.LaneFlips] = uint32(o.flips)
		o.corrections.explain(wire.CauseWorld)
	}
}
