package authority

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
)

// effectGrace is how much longer than the round trip an acknowledged effect waits.
const effectGrace = 150 * time.Millisecond

// Announce sends an acknowledged effect to the character's owner. If no move of the owner's has run the
// effect by its deadline, the server runs it. longest caps the wait.
func (c *Character) Announce(w *Worker, effect *wire.Payload, longest time.Duration) {
	o := c.Owner
	if len(o.effects.List) == wire.MaxEffects {
		c.forceEffects(w, o.effects.List[0].Number)
	}
	effect.Number = o.effects.Newest + 1
	o.effects.Add(effect)
	deadline := w.Tick.Now + o.Seat.Link.Stats.RTT + effectGrace
	if w.Runner.Awaits(effect, c.ID, nil) {
		deadline += mover.NamedWait
	}
	if last := len(o.deadlines) - 1; last >= 0 {
		deadline = max(deadline, o.deadlines[last]) // the owner takes effects up in order
	}
	o.deadlines = append(o.deadlines, min(deadline, w.Tick.Now+longest))
}

// Effects returns the acknowledged effects that are on their way to the seat's character.
func (s *Seat) Effects() []wire.Payload {
	if s.Character == nil {
		return nil
	}
	return s.Character.Owner.effects.List
}

// overdueEffects returns the number of the newest effect whose deadline is no later than a time,
// or of the newest effect that has run.
func (c *Character) overdueEffects(w *Worker, by time.Duration) uint16 {
	o := c.Owner
	upTo := w.Runner.Store.Books(c.Entity).Effects
	for i, deadline := range o.deadlines {
		if number := o.effects.List[i].Number; deadline <= by && wire.Later(number, upTo) {
			upTo = number
		}
	}
	return upTo
}

// enforceDeadlines keeps an owner from dodging an effect by going silent. An owner cannot run an effect
// until it has its character, so no effect is forced until effectGrace after the first move.
func (c *Character) enforceDeadlines(w *Worker) {
	o, ran := c.Owner, w.Runner.Store.Books(c.Entity).Effects
	upTo := c.overdueEffects(w, w.Tick.Now)
	o.waitEnded = o.waitEnded || upTo != ran
	if !o.started || w.Tick.Now-o.startedAt < effectGrace {
		upTo = ran
	}
	c.forceEffects(w, upTo)
}

// boundEffects keeps an owner from spending the grace after its first move on a burst of moves that it has
// held back.
func (c *Character) boundEffects(w *Worker, move []uint32) {
	o := c.Owner
	if len(o.effects.List) == 0 || o.played < effectGrace {
		return
	}
	overdue := c.overdueEffects(w, w.Tick.Now-w.Tick.Length)
	if overdue != w.Runner.Books.Effects && wire.Later(overdue, uint16(move[wire.LaneEffects])) {
		move[wire.LaneEffects] = uint32(overdue)
		o.corrections.explain(wire.CauseEffect)
	}
}

// forceEffects runs every waiting effect up to a number, and forgets the effects that have run.
func (c *Character) forceEffects(w *Worker, upTo uint16) {
	o, books := c.Owner, w.Runner.Store.Books(c.Entity)
	if wire.Later(upTo, books.Effects) {
		c.Change(w, wire.CauseEffect, func() { o.effects.RunUpTo(w.Runner, upTo) })
	}
	ran := 0
	for ran < len(o.effects.List) && !wire.Later(o.effects.List[ran].Number, books.Effects) {
		ran++
	}
	o.effects.DropOldest(ran)
	o.deadlines = slices.Delete(o.deadlines, 0, ran)
}

// Foresee calls read while the character is as it will be once its waiting effects have run and its
// refused edits are undone, and then puts the character back as it was. The events are dropped.
func (c *Character) Foresee(w *Worker, read func()) {
	store, scenery := w.Runner.Store, w.Runner.World.Scenery
	hasEffects := c.Owner != nil && wire.Later(c.Owner.effects.Newest, store.Books(c.Entity).Effects)
	hasRefusals := scenery != nil && scenery.Verdicts(c.ID).Refusals != 0
	if w.Runner.Busy || !hasEffects && !hasRefusals {
		read()
		return
	}
	store.Lock()
	defer store.Unlock()
	r := c.bind(w)
	before := slices.Clone(r.Saved())
	if hasEffects {
		r.BeginInstant()
		c.Owner.effects.RunUpTo(r, c.Owner.effects.Newest)
		r.End()
	}
	if hasRefusals { // only a step can give back what an edit cost, so it takes the shortest of moves
		w.lanes = r.RestingMove(w.lanes)
		runOwnMove(w, w.lanes, wire.Unit)
	}
	read()
	r.Restore(before)
	r.Emitted = r.Emitted[:0]
	_ = r.TakeFault() // the real run reports it
}
