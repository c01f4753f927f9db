// Package predict is a client's side of the character that it owns. It makes
// and runs moves, combines and sends them, and reconciles with a correction.
package predict

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// Owner is one client's control of one character, from the start of an epoch.
type Owner struct {
	Entity arche.Entity
	ID     components.NetID
	Kind   *catalog.Catalog
	// Events wait here for the caller to deliver and clear.
	Events []Event
	// Ejected is how far new moves have pushed the character out of solids. The caller smooths the jump,
	// and clears the field.
	Ejected mgl64.Vec3

	runner *mover.Runner
	sets   *world.History
	views  *world.Views
	epoch  uint8
	moves  savedMoves
	// remainder is frame time that no move has taken yet.
	remainder time.Duration
	// missed is how much of this frame's time makes up for a hitch. Its moves have a centred stick and no
	// presses.
	missed time.Duration
	// restarting lasts from a respawn, or a change of kind or level, until the owner has compared its world
	// time with a snapshot from after the server took its first move.
	restarting bool
	// roundTrip is from before the restart, since a stall inflates the estimates that follow it.
	roundTrip time.Duration

	next    nextMove
	pending pendingMove
	// urgent says that a sealed move awaits sending.
	urgent bool

	effects     mover.EffectLog
	ledger      ledger
	corrections corrections
	// heldEffect is the number of the last effect that holdsBack has delayed, until the world time heldUntil.
	heldEffect uint16
	heldUntil  time.Duration

	// worldLead is how far the server finds the character's world time ahead, smoothed. serverIdling says
	// that the server is running idle moves.
	worldLead    time.Duration
	serverIdling bool
	// serverTime is the newest snapshot's time, in units. serverRan is how far snapshots have advanced
	// since the last frame.
	serverTime int64
	serverRan  time.Duration
}

// New starts an epoch on a character that already has the state from control. previous is the last epoch's
// Owner if the client had the same character, and otherwise nil.
func New(r *mover.Runner, sets *world.History, views *world.Views, e arche.Entity, control *wire.Control, previous *Owner) *Owner {
	kind := r.Catalog.Kinds[control.Kind]
	size, zero := len(control.State), kind.Moves.Zero
	o := &Owner{
		Entity: e, ID: components.NetID(control.Entity), Kind: kind, runner: r, sets: sets, views: views, epoch: control.Epoch,
		next:    nextMove{input: slices.Clone(zero), state: make([]byte, size)},
		pending: pendingMove{input: slices.Clone(zero), state: make([]byte, size)},
	}
	o.moves.Moves = []components.SavedMove{{Input: slices.Clone(zero), After: slices.Clone(control.State)}}
	o.effects.Newest = r.Store.Books(e).Effects

	counts := r.Store.EventCounts(e)
	if previous != nil {
		o.ledger, o.restarting, o.roundTrip = previous.ledger, true, previous.roundTrip
		o.SettleEvents(control.Events, counts)
		return o
	}
	o.ledger.layouts = kind.Types.Events
	o.ledger.open(counts)
	// These events have happened since the server handed the character over.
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

// Restore replaces an entity that the game has removed, and gives the new entity the state after the last
// move.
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

// Acknowledged returns the character's state after the newest move that the server has acknowledged.
func (o *Owner) Acknowledged() components.Movement {
	saved := o.saved()
	move := &saved.Moves[max(0, saved.Acknowledged-saved.Moves[0].Number)]
	return o.Kind.MovementIn(move.After)
}

// HearSnapshot reads the owner's part of a snapshot's header.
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
		// The list holds twice as many effects as the server does, since a replay can need effects that
		// the server no longer announces.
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
