// Package predict is a client's side of the character that it owns. It makes
// and runs moves, combines and sends them, and reconciles with a correction.
package predict

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/ledger"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Event is one that the game is to be given, or to have taken back.
type Event struct {
	wire.Payload
	Retracted bool
}

// Owner is one client's control of one character, from the start of an epoch.
type Owner struct {
	Entity arche.Entity
	ID     components.NetID
	Kind   *catalog.Catalog
	// Events wait here for the caller to deliver and clear.
	Events []Event
	// Ejected is how far new moves have jumped to get out of solids. It waits for the caller to hide and clear.
	Ejected mgl64.Vec3

	runner *mover.Runner
	sets   *world.History
	views  *world.Views
	epoch  uint8
	moves  savedMoves
	// remainder is the time that no move has taken yet.
	remainder time.Duration
	// missed is how much of this frame's moves makes up for a hitch, without input.
	missed time.Duration

	next    nextMove
	pending pendingMove
	// urgent says that a sealed move awaits sending.
	urgent bool

	effects     mover.EffectLog
	ledger      ledger.Ledger
	corrections corrections
	// heldEffect is the number of the last effect that holdsBack has delayed, until the world time heldUntil.
	heldEffect uint16
	heldUntil  time.Duration

	// worldLead and serverIdling are what the server last said of the character.
	worldLead    time.Duration
	serverIdling bool
	// serverTime is that of the newest snapshot, in units, and serverRan is how far it has advanced in this frame.
	serverTime int64
	serverRan  time.Duration
}

// New starts an epoch on a character that has the state which the server gave.
// For one that the client already owned, previous is the last epoch.
func New(r *mover.Runner, sets *world.History, views *world.Views, e arche.Entity, control *wire.Control, previous *Owner) *Owner {
	kind := r.Catalog.Kinds[control.Kind]
	size, zero := len(control.State), kind.Moves.Zero
	o := &Owner{
		Entity: e, ID: components.NetID(control.Entity), Kind: kind, runner: r, sets: sets, views: views, epoch: control.Epoch,
		next:    nextMove{input: slices.Clone(zero), state: make([]byte, size)},
		pending: pendingMove{input: slices.Clone(zero), state: make([]byte, size)},
	}
	o.moves.Moves = []components.SavedMove{{Input: slices.Clone(zero), After: slices.Clone(control.State)}}
	o.effects.Newest = r.Store.Clock(e).Effects

	counts := r.Store.EventCounts(e)
	if previous != nil {
		o.ledger = previous.ledger
		o.SettleEvents(control.Events, counts)
		return o
	}
	o.ledger.Layouts = kind.Types.Events
	o.ledger.Open(counts)
	// These have happened since the server handed it over.
	for i := range control.Events {
		o.deliver(&control.Events[i])
	}
	return o
}

// Component returns the SavedMoves for the caller to put on the entity.
func (o *Owner) Component() components.SavedMoves {
	return components.SavedMoves{Newest: newest(&o.moves).Number, Sent: o.moves.Sent, Acknowledged: o.moves.Acknowledged}
}

// Moves returns the saved moves, oldest first.
func (o *Owner) Moves() []components.SavedMove { return o.moves.Moves }

// Restore gives a new entity the state that the last move left, in place of one that was removed.
func (o *Owner) Restore(e arche.Entity) {
	o.Entity = e
	o.runner.Store.Unpack(e, o.Kind, newest(&o.moves).After)
}

func (o *Owner) bind() {
	o.runner.Bind(o.Entity, o.ID, o.Kind, nil)
	o.runner.Sets = o.sets
	o.runner.Views = o.views
}

func (o *Owner) saved() *savedMoves { return &o.moves }

func newest(saved *savedMoves) *components.SavedMove {
	return &saved.Moves[len(saved.Moves)-1]
}

// Acknowledged returns the character as the last move that reached the server left it.
func (o *Owner) Acknowledged() components.Movement {
	saved := o.saved()
	move := &saved.Moves[max(0, saved.Acknowledged-saved.Moves[0].Number)]
	return o.Kind.MovementIn(move.After)
}

// HearSnapshot takes what a snapshot says of the owner's moves.
func (o *Owner) HearSnapshot(head *wire.Snapshot) {
	if !head.Owner || head.Epoch != o.epoch {
		return
	}
	saved := o.saved()
	if move := wire.Unwrap(head.Move, wire.MoveBits, saved.Sent); move <= saved.Sent {
		saved.Acknowledged = max(saved.Acknowledged, move)
	}
	now := wire.Unwrap(head.Time, wire.TimeBits, o.serverTime)
	if o.serverTime != 0 {
		o.serverRan += time.Duration(now-o.serverTime) * wire.Unit
	}
	o.serverTime = now
	o.serverIdling = head.Idling
	o.worldLead += (head.WorldLead - o.worldLead) / 4
}

// HearAnnouncement adds the announced effects that are new.
func (o *Owner) HearAnnouncement(announcement *wire.Announcement) {
	if announcement.Epoch != o.epoch {
		return
	}
	for i := range announcement.Effects {
		effect := &announcement.Effects[i]
		if !wire.Later(effect.Number, o.effects.Newest) {
			continue
		}
		if announcement.Continues && effect.Number != o.effects.Newest+1 {
			return // the datagram with the older effects has yet to come
		}
		if o.holdsBack(effect) {
			return // the server announces it again in each tick
		}
		// Twice what the server holds, since a replay can reach back past any that it still announces.
		if len(o.effects.List) == 2*wire.MaxEffects {
			o.effects.DropOldest(1)
		}
		o.effects.Add(effect)
	}
}

// holdsBack reports whether an effect should wait for a set with the characters that it names.
func (o *Owner) holdsBack(effect *wire.Payload) bool {
	if !o.runner.Awaits(effect, o.ID, o.sets.Newest()) || !o.runner.Store.ECS.Alive(o.Entity) {
		return false
	}
	now := o.runner.Store.Clock(o.Entity).World
	if o.heldUntil == 0 || o.heldEffect != effect.Number {
		o.heldEffect, o.heldUntil = effect.Number, now+mover.NamedWait
	}
	return now < o.heldUntil
}

// SettleEvents squares what the game has been given with what really happened.
func (o *Owner) SettleEvents(truth []wire.Payload, counts []uint16) {
	o.ledger.Settle(truth, counts, o.deliver, o.retract)
}

func (o *Owner) deliver(event *wire.Payload) { o.Events = append(o.Events, Event{Payload: *event}) }

func (o *Owner) retract(event *wire.Payload) {
	o.Events = append(o.Events, Event{Payload: *event, Retracted: true})
}
