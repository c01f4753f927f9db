package mover

import (
	"unsafe"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// showWorld gives the motor the level as this end has it, for what happens between moves.
func (r *Runner) showWorld() {
	r.Motor.UseLevel(r.World.Level, r.World.Scenery != nil)
	r.Motor.Switches = r.World.Switches
}

// setStage gives the motor the level as a move's owner knew it.
func (r *Runner) setStage(move []uint32) {
	w, m := r.World, &r.Motor
	if w.IsFixed() {
		return
	}
	level, hasPieces := r.stage.Level(w, r.Sets, world.Name(move[wire.LaneSet]))
	m.UseLevel(r.stage.WithWater(w, level, r.State.Position, m.To), hasPieces)
	m.Switches = r.stage.Switches(w, uint16(move[wire.LaneFlips]))
	m.DeckWas, m.Rides = world.DeckAsMet(r.State, r.Clock)
}

// leaveStage notes where the move has had a deck that is scenery.
func (r *Runner) leaveStage() {
	if r.World.IsFixed() {
		return
	}
	r.Clock.Riding = components.Riding{}
	if deck := r.State.Deck; r.World.IsPiece(deck) {
		pose := r.Motor.Level.Pose(int(deck)-1, r.Motor.To)
		r.Clock.Riding = components.Riding{Deck: deck, Position: pose.Position, Yaw: pose.Yaw}
	}
	r.Motor.Rides = false
	r.showWorld()
}

// SceneryIn reads a piece of scenery from a row, and reports whether that is one.
func (s *Store) SceneryIn(format *replica.Format, row []uint32) (_ *components.Scenery, ok bool) {
	if s.scenery == nil {
		s.scenery = catalog.Find[components.Scenery](s.Catalog.Replicated)
	}
	for _, part := range format.Parts {
		if part.Type == s.scenery.Part && format.Kind == replica.Thing && row[part.At] != 0 {
			s.scenery.Show(unsafe.Pointer(&s.piece), replica.Span{From: row[part.At:], To: row[part.At:]})
			return &s.piece, true
		}
	}
	return nil, false
}
