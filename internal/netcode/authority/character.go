// Package authority is the server's side of a character. It queues an owner's
// moves, replays and checks them, and decides when the owner is corrected.
//
// In a tick a character goes through ReadMoves, Move, Settle and SendUpdates.
// The first two can run on any worker.
package authority

import (
	"errors"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/contact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/net"
)

// Tick is the server's present.
type Tick struct {
	// Now is the sum of all ticks, and Length is this one's.
	Now, Length time.Duration
	// MaxMoves is how many of one owner's moves it runs.
	MaxMoves int
	// SnapshotInterval is the time between snapshots.
	SnapshotInterval time.Duration
	// Patience is each client's budget for stalls.
	Patience time.Duration
}

// Time returns the world time.
func (t *Tick) Time() time.Duration { return t.Now.Truncate(wire.Unit) }

// Event is something that happened to a character, for the game to hear.
type Event struct {
	Entity arche.Entity
	wire.Payload
}

// Outbox collects what must reach the game.
type Outbox struct {
	Events []Event
	// Faults are the game's own mistakes.
	Faults error
}

// Worker is one goroutine's tools.
type Worker struct {
	Runner *mover.Runner
	Tick   *Tick
	Out    *Outbox
	// Hooks are nil on all but the goroutine that calls Update.
	Hooks Hooks

	lanes      []uint32
	coder      wire.MoveCoder
	writer     net.BitWriter
	correction wire.Correction
	// realState holds a character's state while its guess runs, or while it idles.
	realState []byte
}

// Character is one that the server simulates.
type Character struct {
	Entity arche.Entity
	ID     components.NetID
	Kind   *catalog.Catalog
	// Owner is nil unless a client controls it.
	Owner *Owner
	// source points to what viewers are sent, which its format may replace.
	source **replica.Source

	cache *motor.Cache
	// settings are the last that were found valid.
	settings components.Settings
	// lastPlace is where its last move left it.
	lastPlace mgl64.Vec3
	stamper   pace.Stamper
	placer    picture.Placer
	// guess is nil until an owner's moves have been late.
	guess *guess
}

// NewCharacter makes an entity a character of a kind.
func NewCharacter(w *Worker, e arche.Entity, id components.NetID, kind *catalog.Catalog, source **replica.Source) *Character {
	c := &Character{Entity: e, ID: id, source: source, cache: new(motor.Cache)}
	c.SetKind(w, kind)
	return c
}

// SetKind gives the character a kind's components and Settings.
func (c *Character) SetKind(w *Worker, kind *catalog.Catalog) {
	store := w.Runner.Store
	store.Make(c.Entity, c.Kind, kind)
	c.Kind = kind
	c.guess = nil
	c.settings = *mover.Part[components.Settings](store, c.Entity, kind.Settings.Component)
}

// Source returns what viewers are sent.
func (c *Character) Source() *replica.Source { return *c.source }

func (c *Character) bind(w *Worker) *mover.Runner {
	w.Runner.Bind(c.Entity, c.ID, c.Kind, c.cache)
	return w.Runner
}

// Change runs code on the character between its moves, and has its owner corrected at once.
func (c *Character) Change(w *Worker, cause wire.Cause, change func()) {
	store := w.Runner.Store
	store.Lock()
	defer store.Unlock()
	c.endWait(w)
	r := c.bind(w)
	if c.Owner != nil {
		c.Owner.corrections.noticeWrites(r)
	}
	r.Mend(c.lastPlace)
	r.BeginInstant()
	change()
	r.End()
	c.lastPlace = r.State.Position
	c.publish(w)
	if c.Owner != nil {
		c.Owner.corrections.demand(cause)
		c.Owner.corrections.remember(r)
		c.Owner.unwritten = c.Owner.unwritten[:0]
	}
}

// publish hands what has just run to the game, the owner and viewers.
func (c *Character) publish(w *Worker) {
	r := w.Runner
	for i := range r.Emitted {
		event := &r.Emitted[i]
		if r.Catalog.Events[event.Type].ForProxies {
			c.Source().Emit(event)
		}
		if c.Owner != nil {
			c.Owner.corrections.keepEvent(event)
		}
		w.Out.Events = append(w.Out.Events, Event{c.Entity, *event})
	}
	r.Emitted = r.Emitted[:0]
	w.noteFault(r.TakeFault())
}

func (w *Worker) noteFault(fault error) {
	if fault != nil {
		w.Out.Faults = errors.Join(w.Out.Faults, fault)
	}
}

// Record fills in the character's part of a row, and returns the row's time.
func (c *Character) Record(w *Worker, row []uint32) time.Duration {
	stamp := c.stamp(w.Tick.Now)
	if wanted := c.wantsGuess(w.Tick, stamp); wanted || c.guess.inUse() {
		return c.recordGuess(w, row, stamp, wanted)
	}
	if c.guess != nil {
		c.guess.recorded = false
	}
	c.fillRow(w, row, stamp)
	return stamp
}

// stamp returns the server time that the character's state belongs to.
func (c *Character) stamp(now time.Duration) time.Duration {
	switch o := c.Owner; {
	case o == nil || !o.started:
		return c.stamper.Follow(now)
	case o.Seat.patience.Gap() > 0:
		return c.stamper.CatchUp(now)
	}
	return c.stamper.Stamp(now)
}

func (c *Character) fillRow(w *Worker, row []uint32, stamp time.Duration) {
	store := w.Runner.Store
	rows := &c.Kind.Rows
	for _, state := range rows.Proxied {
		state.Record(row, store.Part(c.Entity, state.Component))
	}
	if row[rows.Blocks.At] != 0 && store.Clock(c.Entity).Meeting.Carrier != 0 {
		row[rows.Blocks.At] = 0
	}
	if state := store.Movement(c.Entity); !c.placer.Idle(state) {
		clock := store.Clock(c.Entity)
		subject := picture.Subject{State: state, Place: w.Runner.World.OnDeck(state, clock), Facing: c.settings.Facing, WorldTime: clock.World, Stamp: stamp}
		c.placer.Place(rows, w.Runner.World.Level, row, &subject)
	}
}

// Pace returns the velocity that goes with the row that Record has just filled.
func (c *Character) Pace(w *Worker) replica.Pace {
	store := w.Runner.Store
	input := mover.Part[components.Input](store, c.Entity, c.Kind.Input.Component)
	state, clock := store.Movement(c.Entity), store.Clock(c.Entity)
	worldTime := clock.World
	if g := c.guess; g != nil && g.recorded {
		state, worldTime = &g.movement, g.worldTime
	}
	pace := c.placer.Pace(w.Runner.World.Level, state, input.Stick, worldTime)
	pace.Head = uint32(clock.Meeting.Head)
	return pace
}

// Sees returns where the character's owner drew another at a recent world time, given how that was interpolated.
func (c *Character) Sees(w *Worker, id components.NetID, seen *picture.Seen, t time.Duration) mgl64.Vec3 {
	store := w.Runner.Store
	state, clock := store.Movement(c.Entity), store.Clock(c.Entity)
	// A shooter on the same deck fires from where its moves have that, which is not smoothed.
	if drawn, ok := c.Owner.Seat.Views.DeckAsDrawn(w.Runner.World, seen.Deck, t, seen.Deck != state.Deck); ok {
		seen.Position = drawn.ToWorld(w.Runner.World.Level.Pose(int(seen.Deck)-1, t).ToLocal(seen.Position))
	}
	met := contact.NewPicture(w.Runner.World, c.Owner.Seat.Sets, state, store.Settings(c.Entity), &clock.Meeting, t)
	if met.ID = c.ID; !met.Moves() {
		return seen.Position
	}
	since := min(max(clock.World-t, 0), world.MaxAhead)
	met.Position = geom.From(exact.AddScaled(w.Runner.World.Carried(state, clock.World, clock.World-since), state.Velocity, -since.Seconds()))
	return seen.Position.Add(met.Shift(id, seen.Position, seen.Teleports))
}

// ForgetDeck is for a new level, in which the deck that the character knew is gone.
func (c *Character) ForgetDeck() { c.placer, c.guess = picture.Placer{}, nil }
