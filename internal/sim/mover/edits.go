package mover

import (
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

// Access is a resource by which a built-in plugin reaches the runner behind a move. M is *systems.Move.
type Access[M any] struct{ Runner func(M) *Runner }

// Edits returns the bound character's edits to the world, or nil if its kind makes none.
func (r *Runner) Edits() *world.Edits {
	if r.editsState == nil {
		return nil
	}
	return StateOf[world.Edits](r, r.editsState)
}

// ForgetEdits is for a change of level.
func (r *Runner) ForgetEdits() {
	if edits := r.Edits(); edits != nil {
		*edits = world.Edits{}
	}
}

// Stage returns the world as the running move has it.
func (r *Runner) Stage() *world.Stage { return &r.stage }

// NextPieceID returns the ID of the piece that the character's next edit would build.
func (r *Runner) NextPieceID() components.NetID {
	return world.BuiltID(scramble(uint64(r.ID)<<32 | uint64(r.Books.Edits+1)))
}

// AddEdit adds an edit, which the rest of the move collides with. It reports false if the list is full.
func (r *Runner) AddEdit(e *world.Edit) bool {
	e.Serial = r.Books.Edits + 1
	// A place is a provisional piece's number. Left empty for a move, it tells plugins that their deck has gone.
	var freed uint64
	for _, settled := range r.stage.Settled() {
		freed |= 1 << settled.Place
	}
	if !r.Edits().Add(*e, freed) {
		return false
	}
	r.Books.Edits++
	r.layEdits()
	return true
}

// layEdits gives the motor the move's view with the character's edits laid over it.
func (r *Runner) layEdits() {
	edits := r.Edits()
	r.Motor.Switches = r.stage.Lay(edits, r.switches)
	for _, e := range edits.All {
		r.Motor.WaterZones = r.Motor.WaterZones || e.Water
	}
}

// settleEdits begins a move by dropping the edits on which its view has a verdict.
func (r *Runner) settleEdits(flips uint16) {
	edits := r.Edits()
	if edits.IsEmpty() {
		return
	}
	verdicts := r.World.Scenery.Verdicts(r.ID)
	if r.view != nil {
		verdicts = r.view.Verdicts
	}
	if verdicts.Character != uint32(r.ID) || !r.stage.Settle(edits, &verdicts, flips) {
		return
	}
	r.layEdits()
	for _, e := range r.stage.Settled() {
		switch {
		case e.Action == world.Build:
			r.renumber(world.NumberOf(e.Place))
		case e.Action == world.Remove && e.Refusal != 0:
			r.Motor.Arriving = true // the piece is back, perhaps round the character
		}
	}
}

// renumber has the character know a piece that it built by the server's number. A refused piece has none.
func (r *Runner) renumber(provisional uint16) {
	if r.State.Crusher == provisional {
		r.State.Crusher = 0
	}
	if number := r.Renumbered(provisional); number != 0 && r.State.Deck == provisional {
		r.State.Deck, r.Clock.Riding.Deck = number, number
	}
}

// Renumbered returns this move's number for what the last move knew by a number. It is zero for a refused piece.
func (r *Runner) Renumbered(deck uint16) uint16 {
	settled := r.stage.Settled()
	for i := range settled {
		if e := &settled[i]; e.Action == world.Build && world.NumberOf(e.Place) == deck && r.Delta > 0 {
			if piece, accepted := r.stage.Find(e.ID()); accepted {
				return piece.Number()
			}
			return 0
		}
	}
	return deck
}
