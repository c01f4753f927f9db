package authority

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/internal/netcode/link"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// A character waits a round trip for its first move. maxHold is the longest round trip that counts.
const maxHold = 750 * time.Millisecond

// Seat is a client's control of characters. It lasts as long as the connection, and holds at most one
// character at a time.
type Seat struct {
	Link *link.Link
	// Sets and Views are the nearby characters and the scenery that the client has been sent, which its
	// moves name.
	Sets      *world.History
	Views     *world.Views
	Character *Character

	// epoch counts hand-overs and respawns. Packets from an earlier epoch are ignored.
	epoch uint8
	// controlDue says that the client has yet to be told of the present epoch.
	controlDue bool
	// told is the character that the client knows it controls, or nil.
	told *Character
	// final holds the last events of a character that has been taken away, until they are sent.
	final wire.FinalEvents
	// recent holds the last events of a new character, which snapshots may not have brought the client,
	// until they are sent.
	recent wire.RecentEvents

	// patience belongs to the connection, so that a respawn does not refill it.
	patience pace.Patience
	// acknowledged is when the server sent the newest snapshot that the client has read.
	acknowledged time.Duration
}

// Owner is one client's control of one character, from the start of an epoch.
type Owner struct {
	Seat *Seat
	// A character stands still from the hand-over until its first move arrives, so that the owner starts
	// with no correction. held is how long it has stood.
	held    time.Duration
	started bool
	// startedAt is the server's time at the start, and played is the length of the owner's moves since.
	startedAt, played time.Duration
	// late is how much world time the owner has yet to make up of what it lost before its first move.
	late time.Duration
	// unplayed is how much of that time the owner may still fill with moves, just after the start.
	unplayed time.Duration
	balance  pace.Balance
	// waitEnded says that the server will not wait out the present gap in the owner's moves.
	waitEnded bool
	// unwritten is the state from before the game's writes during a stall, packed. It is empty outside a stall.
	unwritten []byte
	// flips is the count of switches that the last move used.
	flips uint16
	// view is the view of the scenery that the last move used.
	view world.View
	// overdue says that the client has taken too long to receive the scenery round it.
	overdue bool

	queue moveQueue
	// received is the number of the newest move that has been queued, and done of the newest that has run
	// or been skipped.
	received, done int64
	// reported is the number of the newest move in any report. It is past received while earlier moves are
	// missing.
	reported int64
	// last is the last move that ran. Idle moves and the guess take their input from it.
	last []uint32
	// lead is how far the character's world time was ahead of the server's after the last move.
	lead time.Duration

	corrections corrections
	effects     mover.EffectLog
	// deadlines has the deadline of each effect in effects.
	deadlines []time.Duration

	// room is the first memory of queue and last. Every tick uses them, and apart they would each be on another page.
	room struct {
		last  [16]uint32
		moves [6]queuedMove
		lanes [6 * 16]uint32
	}
}

// Take gives an empty seat a character that has no owner.
func (s *Seat) Take(w *Worker, c *Character) {
	s.Character = c
	s.recent = c.Source().RecentEvents()
	c.Owner = &Owner{Seat: s}
	c.Owner.useRoom()
	c.Owner.effects.Newest = w.Runner.Store.Books(c.Entity).Effects
	s.nextEpoch()
}

func (o *Owner) useRoom() {
	o.queue, o.last = moveQueue{o.room.moves[:0], o.room.lanes[:0]}, o.room.last[:0]
}

// Restart makes the owner begin again from the server's state. Moves in flight are dropped.
func (s *Seat) Restart(w *Worker) {
	o := s.Character.Owner
	s.Character.forceEffects(w, o.effects.Newest)
	*o = Owner{Seat: s, effects: o.effects, corrections: corrections{events: o.corrections.events}}
	o.useRoom()
	s.nextEpoch()
}

// Release empties the seat. It reports whether the client had been told of the character, in which case
// the client has heard the character's events as its owner.
func (s *Seat) Release(w *Worker) (knew bool) {
	c, store := s.Character, w.Runner.Store
	if store.ECS.Alive(c.Entity) {
		c.EndWait(w)
		c.forceEffects(w, c.Owner.effects.Newest)
		state := store.Movement(c.Entity)
		store.ResetInput(c.Entity, c.Kind, state.ViewYaw, state.ViewPitch)
		knew = s.told == c
	}
	if knew {
		s.told = nil
		s.final = wire.FinalEvents{Counts: slices.Clone(store.EventCounts(c.Entity)), Events: c.Owner.corrections.events}
	}
	c.Owner = nil
	s.Character = nil
	s.nextEpoch()
	return knew
}

func (s *Seat) nextEpoch() {
	s.Views.ForgetMoves()
	if !s.controlDue {
		s.epoch++
	}
	s.controlDue = true
}

// Describe fills in the owner's part of a snapshot's header.
func (s *Seat) Describe(head *wire.Snapshot) {
	if s.Character == nil || !s.Character.Owner.started {
		return
	}
	o := s.Character.Owner
	head.Owner = true
	head.Epoch = s.epoch
	head.Move = o.received
	head.Idling = o.balance.Idling()
	head.WorldLead = o.lead
}
