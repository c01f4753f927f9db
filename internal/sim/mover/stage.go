package mover

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

// elbowRoom is how far round its capsule, in metres, a character must know the scenery in order to move.
const elbowRoom = 0.5

// showWorld gives the motor the level as this end has it, for what happens between moves.
func (r *Runner) showWorld() {
	w, m := r.World, &r.Motor
	m.Level, m.Switches, m.WaterZones = w.Level, w.Switches, w.HasWaterZones()
	m.Pieces, r.view = nil, nil
	if w.Scenery != nil {
		m.Pieces = w.Scenery
	}
}

// Level returns the level as it is at the end of the move, for a step's queries.
func (r *Runner) Level() collision.Moment {
	m := &r.Motor
	if r.view != nil {
		return r.stage.ForSteps.At(m.To, m.Switches)
	}
	return m.Level.At(m.To, m.Switches)
}

// UseScenery lets the store's runners move among scenery. Only the plugin calls it, so no other game links that code.
func (s *Store) UseScenery() { s.amongScenery = (*Runner).runAmongScenery }

// setSwitches gives the motor the level's switches as a move's owner knew them.
func (r *Runner) setSwitches(move []uint32) {
	r.Motor.Switches = r.stage.Switches(r.World, uint16(move[wire.LaneFlips]))
}

// setStage gives the motor the scenery as a move's owner knew it.
func (r *Runner) setStage(move []uint32) {
	w, m := r.World, &r.Motor
	if name := uint16(move[wire.LaneView]); name != world.LiveView {
		r.view = r.Views.Named(name)
	}
	likely := r.roomAt(r.State.Position)
	likely.Grow(float64(exact.Len(r.State.Velocity) * m.Seconds))
	m.Pieces = r.stage.Set(w, r.Views, r.view, &r.ViewBefore, &likely, m.From, m.To)
	m.Level, r.switches = r.stage.ForMotor, m.Switches
	r.layEdits()
	if m.Arriving = r.Books.Arrival.Pending; m.Arriving && r.hasNews() {
		r.rejoinDeck()
	}
	m.DeckWas, m.Rides = world.DeckAsMet(r.State, r.Clock)
	m.DeckID = r.Clock.Riding.ID
}

func (r *Runner) leaveStage() {
	r.Motor.Rides, r.Motor.Arriving = false, false
	r.showWorld()
}

// noteDeck notes where the motor's level has the character's deck at its world time, if that is scenery.
func (r *Runner) noteDeck() {
	r.Clock.Riding = r.World.RidingIn(r.Motor.Level, r.State.Deck, r.Clock.World)
}

// rejoinDeck puts a character that has been waiting back on its deck, which may have gone far meanwhile.
func (r *Runner) rejoinDeck() {
	if body := r.Motor.Level.Body(int(r.State.Deck) - 1); body != nil && body.ID == r.Clock.Riding.ID {
		place := world.OnDeckIn(r.Motor.Level, r.State, r.Clock)
		r.State.Position, r.State.Yaw = place.Position, place.Yaw
		r.Start = place.Position
		r.noteDeck()
		r.plugins.Begin()
	}
}

// roomAt returns the box that a character needs to know at a position.
func (r *Runner) roomAt(position mgl64.Vec3) geom.Box {
	b := geom.Cube(geom.From(position), r.State.Capsule.Radius+elbowRoom)
	b.Hi.Y += r.State.Capsule.Height - r.State.Capsule.Radius
	return b
}

// hasNews reports whether the move's view is as new as the character's last teleport.
func (r *Runner) hasNews() bool {
	awaited := r.Books.Arrival.Snapshot
	return r.view == nil || awaited == 0 || int32(uint32(r.view.Snapshot)-awaited) >= 0
}

// knows reports whether the move has all the scenery round a position.
func (r *Runner) knows(position mgl64.Vec3) bool {
	room := r.roomAt(position)
	return r.view == nil || r.view.Knows(&room)
}

// Place puts the character somewhere else, on its feet. If the move does not know the scenery
// there, the character stays suspended until a move does.
func (r *Runner) Place(position mgl64.Vec3) {
	if !r.knows(position) {
		r.Motor.Suspend(position)
		r.Books.Arrival.Pending = true
		r.Books.Arrival.Unplaced = true
		r.suspended = true
		return
	}
	r.Motor.Place(position)
	if r.World.Scenery != nil {
		r.Books.Arrival.Unplaced = false
		r.Books.Arrival.Pending = true
		r.noteDeck()
	}
}

// Wrap is Motor.Wrap, which may leave the character where the move does not know the scenery.
func (r *Runner) Wrap(offset mgl64.Vec3) {
	r.Motor.Wrap(offset)
	if !r.knows(r.State.Position) {
		r.Books.Arrival.Pending = true
		r.suspended = true
	}
}

// runAmongScenery is simulate, but never where the move's owner did not know the scenery. Such
// a move is taken back, and only lets time pass. Owner and server decide that alike.
func (r *Runner) runAmongScenery(move []uint32, effects *EffectLog) {
	r.setStage(move)
	if !r.hasNews() || !r.knows(r.State.Position) {
		r.wait(move, effects)
		return
	}
	emitted, mayStray := len(r.Emitted), r.view != nil && r.view.Known != geom.Everywhere()
	if mayStray {
		r.copyStates(r.undo, r.states)
	}
	r.settleEdits(uint16(move[wire.LaneFlips]))
	if r.Books.Arrival.Unplaced {
		r.Motor.Place(r.State.Position)
	}
	r.Books.Arrival = books.Arrival{}
	r.simulate(move, effects)
	r.noteDeck()
	if !mayStray || r.suspended {
		return
	}
	way := r.Motor.Bounds()
	way.Grow(elbowRoom / 2)
	if r.view.Knows(&way) && !r.stage.Strayed() {
		return
	}
	r.copyStates(r.states, r.undo)
	r.stage.Unsettle()
	r.layEdits()
	r.Emitted = r.Emitted[:emitted]
	r.LoadInput(move)
	r.begin(r.Delta, r.Motor.To-r.Motor.From)
	r.Books.Arrival.Reach = float32(way.Hi.Sub(way.Lo).Len())
	r.wait(move, effects)
}

// wait spends a move with the character held where it is, or over its deck. Effects still run.
func (r *Runner) wait(move []uint32, effects *EffectLog) {
	r.Motor.Rest()
	effects.RunUpTo(r, uint16(move[wire.LaneEffects]))
	r.WaitUntil(r.Motor.To)
	r.Books.Arrival.Pending = true
	r.Books.Arrival.Waited += r.Delta
	if r.hasNews() {
		r.rejoinDeck()
	}
}
