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
	"github.com/surefoot-go/surefoot/internal/netcode/pace"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/net"
)

// Tick is the server's present.
type Tick struct {
	// Now is the sum of all ticks so far, and Length is the length of this tick.
	Now, Length time.Duration
	// Dropped is the real time since the last tick that a hitch has left out of Length.
	Dropped time.Duration
	// MaxMoves is the most moves of one owner that a tick runs.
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

// Outbox collects the events and errors that must reach the game.
type Outbox struct {
	Events []Event
	// Faults are the game's own mistakes.
	Faults error
}

// Worker holds the runner and the scratch memory of one goroutine.
type Worker struct {
	Runner *mover.Runner
	Tick   *Tick
	Out    *Outbox
	Hooks  Hooks
	// Upcoming are the characters that the worker will move after the present one.
	Upcoming []*Character

	lanes      []uint32
	coder      wire.MoveCoder
	writer     net.BitWriter
	correction wire.Correction
	// realState holds a character's state while its guess runs, or while it idles.
	realState []byte
	// shared holds a character's movement with its deck as viewers know it.
	shared components.Movement
	// kept is the last result of keep.
	kept *components.Settings
}

// Character is a character that the server simulates.
type Character struct {
	Entity arche.Entity
	ID     components.NetID
	Kind   *catalog.Catalog
	// Owner is nil unless a client controls it.
	Owner *Owner
	// Despawned says that it has left play, and only waits to be removed.
	Despawned bool
	// Extent is nil unless the server has been asked who is near a line.
	Extent *Extent
	// source points to the character's history of snapshot rows, which a change of format replaces.
	source **replica.Source

	cache *motor.Cache
	// settings are the character's last valid Settings. Until the game changes them, characters of a kind share them.
	settings *components.Settings
	// ownsSettings says that they are a copy of its own, which the game has changed and may change again.
	ownsSettings bool
	// lastPlace is the position after the character's last move.
	lastPlace mgl64.Vec3
	recording
	// host is nil unless the server's own player is watching the character as a client moves it.
	host *hostView
}

// recording is what one series of a character's rows remembers from row to row.
type recording struct {
	stamper pace.Stamper
	placer  picture.Placer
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
	c.guess, c.host = nil, nil
	c.settings, c.ownsSettings = w.keep(mover.Part[components.Settings](store, c.Entity, kind.Settings.Component)), false
}

// keep returns a lasting copy of some settings. Most characters get the same copy, which then stays in the CPU cache.
func (w *Worker) keep(settings *components.Settings) *components.Settings {
	if w.kept == nil || *w.kept != *settings {
		w.kept = new(*settings)
	}
	return w.kept
}

// Source returns the character's history of snapshot rows.
func (c *Character) Source() *replica.Source { return *c.source }

func (c *Character) bind(w *Worker) *mover.Runner {
	w.Runner.Bind(c.Entity, c.ID, c.Kind, c.cache)
	return w.Runner
}

// Change runs code on the character between two moves, and has the owner corrected at once.
func (c *Character) Change(w *Worker, cause wire.Cause, change func()) {
	store := w.Runner.Store
	store.Lock()
	defer store.Unlock()
	c.endWait(w)
	r := c.bind(w)
	if c.Owner != nil {
		c.Owner.corrections.noticeWrites(r)
	}
	r.Repair(c.lastPlace)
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

// publish hands the events of the code that has just run to the game, the owner and viewers.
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
