package authority

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/picture"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/contact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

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
	if row[rows.Blocks.At] != 0 && store.Books(c.Entity).Meeting.Carrier != 0 {
		row[rows.Blocks.At] = 0
	}
	if state := store.Movement(c.Entity); !c.placer.Idle(state) {
		clock := store.Clock(c.Entity)
		subject := picture.Subject{State: state, Place: w.Runner.World.OnDeck(state, clock), Facing: c.settings.Facing, WorldTime: clock.World, Stamp: stamp}
		if scenery := w.Runner.World.Scenery; scenery.IsProvisional(state.Deck) {
			w.shared = *state
			w.shared.Deck, subject.State = scenery.SharedDeck(state, clock), &w.shared
		}
		space := c.placer.Choose(w.Runner.World.Level, &subject)
		if space.Coasting && c.Owner != nil {
			subject.Place = c.Owner.Seat.Views.OverDeck(w.Runner.World, c.ID, space.Deck, subject.Place, clock.World)
		}
		c.placer.Place(rows, w.Runner.World.Level, row, &subject)
	}
}

// Pace returns the velocity with which other characters' moves extrapolate the row that Record has just
// filled.
func (c *Character) Pace(w *Worker) replica.Pace {
	store := w.Runner.Store
	input := mover.Part[components.Input](store, c.Entity, c.Kind.Input.Component)
	state, clock := store.Movement(c.Entity), store.Clock(c.Entity)
	worldTime := clock.World
	if g := c.guess; g != nil && g.recorded {
		state, worldTime = &g.movement, g.worldTime
	}
	pace := c.placer.Pace(w.Runner.World.Level, state, input.Stick, worldTime)
	pace.Head = uint32(store.Books(c.Entity).Meeting.Head)
	return pace
}

// Sees returns where the character's owner drew another character at a recent world time. seen is the
// other character's interpolated pose.
func (c *Character) Sees(w *Worker, id components.NetID, seen *picture.Seen, t time.Duration) mgl64.Vec3 {
	store := w.Runner.Store
	state, clock := store.Movement(c.Entity), store.Clock(c.Entity)
	position, here := seen.Position, w.Runner.World
	met := contact.NewPicture(here, c.Owner.Seat.Sets, state, store.Settings(c.Entity), &store.Books(c.Entity).Meeting, t)
	if met.ID = c.ID; met.Moves() {
		since := min(max(clock.World-t, 0), world.MaxAhead)
		own := components.Movement{Position: here.OnDeck(state, clock).Position, Deck: state.Deck}
		met.Position = geom.From(exact.AddScaled(here.Carried(&own, clock.World, clock.World-since), state.Velocity, -since.Seconds()))
		position = position.Add(met.Shift(id, position, seen.Teleports))
	}
	// So far all is on decks as the server has them. A shooter on the same deck fires from the deck's simulated pose, which is not smoothed.
	if drawn, ok := c.Owner.Seat.Views.DeckAsDrawn(here, seen.GoesWith, t, seen.GoesWith != state.Deck); ok && !here.IsSteeredBy(seen.GoesWith, c.ID) {
		return drawn.ToWorld(here.Level.Pose(int(seen.GoesWith)-1, t).ToLocal(position))
	}
	return position
}

// EachDisplaced calls visit, perhaps more than once, for each character that the owner may draw away from its interpolated pose.
func (c *Character) EachDisplaced(w *Worker, visit func(*world.Character)) {
	store, sets := w.Runner.Store, c.Owner.Seat.Sets
	settings, carrier := store.Settings(c.Entity), store.Books(c.Entity).Meeting.Carrier
	if !settings.Blocks && carrier == 0 {
		return
	}
	for _, use := range sets.Uses {
		for _, other := range sets.Named(use.Name).Characters {
			if other.BlockedBy(settings) || other.ID == carrier {
				visit(other)
			}
		}
	}
}

// ForgetDeck drops what the character's rows remember of the last level.
func (c *Character) ForgetDeck() { c.placer, c.guess, c.host = picture.Placer{}, nil, nil }
