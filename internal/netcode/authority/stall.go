package authority

import (
	"bytes"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// A stall is a gap of over pace.IdleAbove in either direction of an owner's connection. While the
// owner's patience lasts, the server leaves the character where its last move left it, waits for
// the missing moves, and lets those moves use the world as the owner last knew it. Viewers are sent
// a guess meanwhile: see guess.go.

// staleSlack is how much longer than the round trip an update may take to show in an owner's
// moves. It covers loss and a slow frame.
const staleSlack = 400 * time.Millisecond

// staleAfter returns how long ago an update may have been sent and still be unknown to the move
// that is about to run. It is the one rule for all that a move names: characters, scenery and switches.
func (o *Owner) staleAfter() time.Duration {
	return min(o.Seat.Link.Stats.RTT+staleSlack, world.MaxStale) + o.Seat.patience.Gap()
}

// NoteAcknowledged records that the client has read a snapshot that was sent at a server time.
func (s *Seat) NoteAcknowledged(sent time.Duration) { s.acknowledged = sent }

// AwaitsMoves reports whether the client has made moves that the server is still waiting for.
func (s *Seat) AwaitsMoves() bool {
	return s.Character != nil && s.Character.Owner.reported > s.Character.Owner.received
}

// mayWait reports whether the server would wait for the owner's missing moves.
func (o *Owner) mayWait(tick *Tick) bool {
	return !o.waitEnded && !o.balance.Idling() && o.Seat.isPatient(tick)
}

// isPatient reports whether the client's patience covers a stall now. A stall may overdraw the
// patience by the time that the first packet takes to arrive, and by more once packets do arrive.
func (s *Seat) isPatient(tick *Tick) bool {
	overdraft := pace.MaxOverdraft
	if s.Link.Silence >= pace.IdleAbove {
		overdraft = s.Link.Stats.RTT / 2
	}
	return s.patience.Covers(tick.Patience, overdraft)
}

// spendPatience ends a tick, and reports whether the server is waiting for the owner's moves.
func (o *Owner) spendPatience(tick *Tick) (waiting bool) {
	s := o.Seat
	late := o.balance.Behind() || !o.started && o.heldTooLong()
	waiting = late && o.mayWait(tick)
	unacknowledged := tick.Now - s.acknowledged - tick.SnapshotInterval
	// The first comparison spares most ticks a read of the link, which is not in the CPU cache.
	deaf := o.started && !late && unacknowledged > pace.IdleAbove && unacknowledged > s.Link.Stats.RTT+pace.IdleAbove
	if waiting || deaf && s.isPatient(tick) {
		s.patience.Spend(tick.Length)
	} else {
		s.patience.Regain(tick.Length)
	}
	return waiting
}

// endWait gives up on the moves that a stall has held up, so that what the server is about to do
// to the character happens in the present. The owner could otherwise sit out a stun in the gap.
// The gap is filled as viewers saw it, so the character is hit where it was drawn.
func (c *Character) endWait(w *Worker) {
	if o := c.Owner; o != nil && o.balance.Behind() {
		c.idle(w, !o.balance.Idling() && c.guess.canComeTrue())
	}
}

// EndWait is endWait for a caller that has not locked the store.
func (c *Character) EndWait(w *Worker) {
	w.Runner.Store.Lock()
	defer w.Runner.Store.Unlock()
	c.endWait(w)
}

// watchWrites ends a tick of waiting. It keeps the state, so that the game's writes can be told from it.
func (c *Character) watchWrites(w *Worker) {
	if o := c.Owner; o.started && len(o.unwritten) == 0 {
		o.unwritten = append(o.unwritten, c.bind(w).Saved()...)
	}
}

// isWrittenTo reports whether the game has written to the character while the server was waiting.
func (o *Owner) isWrittenTo(r *mover.Runner) bool {
	return len(o.unwritten) > 0 && !bytes.Equal(o.unwritten, r.Saved())
}

// takeBackWrites undoes what the game has written during a stall, so that the time before the
// writes can be filled first. It appends the state with the writes to a buffer, for redoWrites.
func (o *Owner) takeBackWrites(r *mover.Runner, written []byte) []byte {
	if len(o.unwritten) > 0 {
		written = append(written, r.Saved()...)
		r.Restore(o.unwritten)
	}
	return written
}

// redoWrites sets the fields that the game wrote again.
func (o *Owner) redoWrites(r *mover.Runner, written []byte) {
	if len(o.unwritten) == 0 {
		return
	}
	state := r.Saved()
	fields := r.Catalog.Types.State.Fields
	for i := range fields {
		if field := &fields[i]; field.Differs(o.unwritten, written) {
			copy(field.In(state), field.In(written))
		}
	}
	r.Restore(state)
	o.unwritten = o.unwritten[:0]
}

// excuseHitch makes time for the moves that the owner made while the server itself was frozen. The
// world has paused, so those moves put the character's world time ahead, until the owner steers it back.
// They are excused as far as that lead is allowed.
func (c *Character) excuseHitch(w *Worker) {
	const spare = 100 * time.Millisecond
	o := c.Owner
	extra := o.queue.duration() - o.balance.Owed()
	leadWithout := w.Runner.Clock.World + o.balance.Owed() - w.Tick.Now
	if excused := min(extra, w.Tick.Dropped, maxWorldLead-spare-leadWithout); excused > 0 {
		o.balance.Credit(excused)
		c.skip(excused)
	}
}
