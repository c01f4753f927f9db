package authority

import (
	"fmt"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// Move runs the character's moves of this tick: the owner's moves, or moves that the server makes if there
// is no owner.
// It reports whether Settle must follow.
func (c *Character) Move(w *Worker) (unsettled bool) {
	w.prefetchOwners()
	r := c.bind(w)
	c.validateWrites(w)
	if c.Owner == nil {
		w.prefetchState()
		drive(w)
		w.prefetchSurroundings()
	} else {
		c.replay(w)
	}
	c.lastPlace = r.State.Position
	c.publish(w)
	w.prefetchKnownWorld()
	return c.Owner != nil && !c.settleAtOnce(w)
}

// validateWrites undoes the game's writes that no move could start from: invalid Settings, or a position
// that is not finite.
func (c *Character) validateWrites(w *Worker) {
	r := w.Runner
	if !r.SettingsAre(c.settings) {
		if err := r.Settings.Validate(); err != nil {
			*r.Settings = *c.settings
			w.noteFault(fmt.Errorf("character %d keeps its last settings: %w", c.ID, err))
		}
		if !c.ownsSettings {
			c.settings, c.ownsSettings = new(components.Settings), true
		}
		*c.settings = *r.Settings
	}
	if !mover.Finite(r.State.Position) {
		r.Repair(c.lastPlace)
		if c.Owner != nil {
			c.Owner.corrections.demand(wire.CauseServerWrite)
		}
	}
}

// drive moves a character that the server controls, by the length of the tick.
func drive(w *Worker) {
	w.lanes = append(w.lanes[:0], w.Runner.Catalog.Moves.Zero...)
	start := (w.Tick.Now - w.Tick.Length).Truncate(wire.Unit)
	for left := w.Tick.Time() - start; left > 0; left -= wire.MaxMove {
		w.Runner.TakeInput(w.lanes)
		runOwnMove(w, w.lanes, left)
	}
}

// runOwnMove runs one move of the server's own making, among characters and scenery as they are now. left
// is the time still to fill, of which the move takes as much as it can.
func runOwnMove(w *Worker, move []uint32, left time.Duration) {
	r, now := w.Runner, w.Tick.Time()
	wire.SetDuration(move, min(left, wire.MaxMove))
	r.SkipWorldTo(now - left - 2*maxWorldLead)
	move[wire.LaneSkew] = mover.SkewFor(r.Clock.World + left - now)
	r.Sets = &r.World.Everyone
	move[wire.LaneSet] = uint32(r.Sets.NewestName())
	move[wire.LaneFlips] = uint32(r.World.Flips)
	move[wire.LaneView] = world.LiveView
	r.Run(move, nil)
}

// replay runs the owner's queued moves, as far as the time balance allows.
func (c *Character) replay(w *Worker) {
	o, r := c.Owner, w.Runner
	if !o.started && !o.tryStart(w) {
		return
	}
	o.balance.Elapse(w.Tick.Length)
	o.late = max(0, o.late-w.Tick.Length/lateDivisor)
	if o.isWrittenTo(r) {
		c.endWait(w)
	}
	if len(o.queue.moves) == 0 {
		w.prefetchState()
		w.prefetchSurroundings()
		return
	}
	o.corrections.noticeWrites(r)
	w.prefetchState()
	if w.Tick.Dropped > 0 {
		c.excuseHitch(w)
	}
	if o.unplayed > 0 {
		o.excuseLateStart(w.Tick)
	}
	last := c.runQueue(w, o.excessMoves())
	w.prefetchSurroundings()
	o.waitEnded, o.unwritten = false, o.unwritten[:0]
	o.corrections.remember(r)
	// Only the tick's last check matters, since its hash covers the earlier moves too.
	if last.checked {
		o.corrections.expect(last.check)
	}
}

// tryStart reports whether a character that was just handed over can start.
func (o *Owner) tryStart(w *Worker) bool {
	if o.Seat.controlDue {
		return false
	}
	tick := w.Tick
	o.held += tick.Length
	switch {
	case len(o.queue.moves) > 0:
		first := min(o.queue.duration(), o.held+mover.MaxFrame)
		o.balance = pace.Start(first - tick.Length)
		o.late = max(0, tick.Now-w.Runner.Clock.World)
		o.unplayed = min(o.late, o.held) - first
	case o.heldTooLong() && !o.mayWait(tick):
		// Nobody will fill the wait with moves, so it must not leave world time and timers behind.
		w.Runner.WaitUntil((tick.Now - tick.Length).Truncate(wire.Unit))
		o.balance.Silence()
	default:
		return false
	}
	o.started, o.startedAt = true, tick.Now
	return true
}

// excuseLateStart makes time for the moves with which an owner fills a late start. The owner may learn
// how late it is only from a snapshot that follows its first move.
func (o *Owner) excuseLateStart(tick *Tick) {
	if tick.Now-o.startedAt > o.staleAfter() {
		o.unplayed = 0
	} else if extra := o.queue.duration() - o.balance.Owed(); extra >= pace.LeastLate/2 {
		extra = min(extra, o.unplayed)
		o.balance.Credit(extra)
		o.unplayed -= extra
	}
}

// heldTooLong reports whether the first move should have arrived by now.
func (o *Owner) heldTooLong() bool { return o.held > min(o.Seat.Link.Stats.RTT, maxHold)+maxHold }

// excessMoves returns how many of the oldest queued moves must be skipped to keep within the time balance.
func (o *Owner) excessMoves() (excess int) {
	wanted := o.queue.duration()
	for allowed := o.balance.Allow(wanted); wanted > allowed; excess++ {
		wanted -= wire.Duration(o.queue.input(excess))
	}
	return excess
}

// runQueue skips the oldest skip moves, and runs as many of the rest as one tick may. It returns the last
// move that it ran or skipped.
func (c *Character) runQueue(w *Worker, skip int) queuedMove {
	o, r := c.Owner, w.Runner
	end := min(len(o.queue.moves), skip+w.Tick.MaxMoves)
	for i := skip; i < end; i++ {
		c.runQueued(w, o.queue.moves[i].number, o.queue.input(i))
	}
	last := o.queue.moves[end-1]
	o.skipTo(last.number)
	copy(o.last, o.queue.input(end-1))
	o.queue.drop(end)
	if !o.balance.Behind() { // the rest of a stall's moves will make the time up
		o.lead = r.Clock.World - w.Tick.Now
		o.late = min(o.late, max(0, -o.lead))
	}
	if skip == end || r.Rewritten {
		r.LoadInput(o.last)
	}
	r.ShowInput()
	return last
}

func (c *Character) runQueued(w *Worker, number int64, move []uint32) {
	o, r := c.Owner, w.Runner
	o.skipTo(number - 1)
	o.boundWorldTime(w, move)
	o.boundSet(w, move)
	o.boundFlips(w, move)
	o.boundView(w, move)
	c.boundEffects(w, move)
	r.Run(move, &o.effects)
	if edits := r.Edits(); edits != nil {
		o.Seat.Views.NoteEdits(edits, r.Motor.From, r.Motor.To)
	}
	o.balance.Spend(r.Delta)
	c.ran(r.Delta)
	o.done = number
	o.played += r.Delta
	o.Seat.Link.Stats.Moves++
}

// skipTo gives up on every move up to a number that has not run.
func (o *Owner) skipTo(number int64) {
	if number > o.done {
		o.Seat.Link.Stats.SkippedMoves += uint64(number - o.done)
		o.done = number
		o.corrections.explain(wire.CauseTiming)
	}
}

// idle moves a character whose owner has fallen silent, so that nobody hangs in the air. The stick
// is centred, unless asGuessed.
func (c *Character) idle(w *Worker, asGuessed bool) {
	o := c.Owner
	left := o.balance.Idle(wire.Unit)
	if left == 0 {
		return
	}
	r := c.bind(w)
	o.corrections.noticeWrites(r)
	w.realState = o.takeBackWrites(r, w.realState[:0])
	if asGuessed {
		r.ClearPresses(o.last)
	} else {
		r.LetGo(o.last)
	}
	c.ran(left)
	for ; left > 0; left -= wire.MaxMove {
		runOwnMove(w, o.last, left)
		o.Seat.Link.Stats.IdleMoves++
	}
	o.redoWrites(r, w.realState)
	r.Books.Meeting.Set = 0 // it names a whole set, which the owner lacks
	c.lastPlace = r.State.Position
	c.publish(w)
	o.corrections.explain(wire.CauseTiming)
	o.corrections.remember(r)
	o.lead = r.Clock.World - w.Tick.Now
	r.LoadInput(o.last)
	r.ShowInput()
}
