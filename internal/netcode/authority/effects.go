package authority

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
)

// effectGrace is how much longer than the round trip an acknowledged effect waits.
const effectGrace = 150 * time.Millisecond

// Announce starts an acknowledged effect on its way to the character's owner.
// It runs by itself after longest, if the owner has not taken it up.
func (c *Character) Announce(w *Worker, effect *wire.Payload, longest time.Duration) {
	o := c.Owner
	if len(o.effects.List) == wire.MaxEffects {
		c.forceEffects(w, o.effects.List[0].Number)
	}
	effect.Number = o.effects.Newest + 1
	o.effects.Add(effect)
	o.deadlines = append(o.deadlines, w.Tick.Now+min(o.Seat.Link.Stats.RTT+effectGrace, longest))
}

// enforceDeadlines keeps an owner from dodging an effect by going silent.
func (c *Character) enforceDeadlines(w *Worker) {
	o := c.Owner
	upTo := w.Runner.Store.Clock(c.Entity).Effects
	for i, deadline := range o.deadlines {
		if number := o.effects.List[i].Number; deadline <= w.Tick.Now && wire.Later(number, upTo) {
			upTo = number
		}
	}
	c.forceEffects(w, upTo)
}

// forceEffects runs the effects up to a number that the owner has not taken up,
// and forgets all that have run.
func (c *Character) forceEffects(w *Worker, upTo uint16) {
	o, clock := c.Owner, w.Runner.Store.Clock(c.Entity)
	if wire.Later(upTo, clock.Effects) {
		c.Change(w, wire.CauseEffect, func() { o.effects.RunUpTo(w.Runner, upTo) })
	}
	ran := 0
	for ran < len(o.effects.List) && !wire.Later(o.effects.List[ran].Number, clock.Effects) {
		ran++
	}
	o.effects.DropOldest(ran)
	o.deadlines = slices.Delete(o.deadlines, 0, ran)
}
