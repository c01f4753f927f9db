package world

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// This file has what a move that makes edits asks of its stage.

// Settle takes out of a character's list the edits on which the move's view has a verdict, and reports
// whether there were any. Lay must then be called again.
func (s *Stage) Settle(edits *Edits, v *wire.Verdicts, flips uint16) bool {
	s.overlay.settled = edits.Settle(s.overlay.settled, v, flips)
	return len(s.overlay.settled) > 0
}

// Settled returns the edits that have left the list in this move.
func (s *Stage) Settled() []Settled { return s.overlay.settled }

// Unsettle is for a move that has been taken back.
func (s *Stage) Unsettle() { s.overlay.settled = s.overlay.settled[:0] }

// Lay puts a character's edits, which may be nil, over the stage, and returns the move's switches.
func (s *Stage) Lay(edits *Edits, switches []collision.Switch) []collision.Switch {
	o := &s.overlay
	o.laid, s.pieces.source = o.laid[:0], o.source
	if !edits.IsEmpty() || len(o.settled) > 0 {
		o.lay(edits)
		s.pieces.source = o
		switches = edits.switchOver(s.undoSwitches(switches), &s.editedSwitches)
	}
	s.pieces.fill(&s.likely, s.pieces.from, s.pieces.to)
	if around := s.viewed.vicinity; around != nil {
		around.noteMet(o.scenery, s.pieces.indexes)
	}
	return switches
}

// undoSwitches has a door whose switch was refused change back in this move, so that it pushes out whoever is in it.
func (s *Stage) undoSwitches(switches []collision.Switch) []collision.Switch {
	for i := range s.overlay.settled {
		if e := &s.overlay.settled[i]; e.Action == Switch && e.Refusal != 0 && int(e.Target) < len(switches) {
			s.editedSwitches = append(s.editedSwitches[:0], switches...)
			switches = s.editedSwitches
			if door := &switches[e.Target]; door.On != e.On {
				door.At = max(door.At, s.pieces.to)
			}
		}
	}
	return switches
}

// Find returns the piece with an ID, as the move has it.
func (s *Stage) Find(id components.NetID) (Sample, bool) { return s.overlay.find(id) }

// ShapeOf returns the shape of a form that Scenery.CheckPiece has passed.
func (s *Stage) ShapeOf(form *components.Form) *Shape { return s.shapes.of(s.overlay.scenery, form) }

// IsTaken reports whether the move has a body in the spot where a shape would be built.
func (s *Stage) IsTaken(h *Shape, pose collision.Pose) bool {
	return isTaken(&s.overlay, h, pose, s.pieces.to, &s.scratch)
}

// NearestLoose returns the loose object that is nearest to a capsule at a world time, within a
// gap, and its pose. It leaves out the objects that are held.
func (s *Stage) NearestLoose(c collision.Capsule, gap float64, level collision.Moment, t time.Duration) (nearest Sample, at collision.Pose, found bool) {
	o := &s.overlay
	low := geom.From(c.Position).Raised(c.Radius)
	spine := geom.Box{Lo: low, Hi: low.Raised(max(c.Height-c.Radius-c.Radius, 0))}
	around := spine
	around.Grow(c.Radius + gap)

	s.scratch = o.scenery.Within(s.scratch[:0], &around)
	for i, slot := range s.scratch {
		s.scratch[i] = indexOf(slot)
	}
	for _, p := range o.laid {
		s.scratch = append(s.scratch, p.index)
	}
	slices.Sort(s.scratch)
	gap = math.Nextafter(gap, math.Inf(1))
	for _, index := range slices.Compact(s.scratch) {
		piece, exists := o.sample(index)
		if !exists || piece.form.Loose == 0 || piece.Motion.Holder != 0 {
			continue
		}
		// The two ends' trees differ, so only this box may decide what is a candidate.
		if bounds := piece.swept.Plus(piece.Motion.flightRange(t)); !bounds.Meets(&around) {
			continue
		}
		pose := s.Fly(&piece, level, t)
		if own := spine.Gap(geom.From(pose.Position)) - c.Radius - piece.Radius(); own < gap {
			nearest, at, found, gap = piece, pose, true, own
		}
	}
	return nearest, at, found
}

// GapTo returns how far a point is from the box that holds a mesh at a pose.
func GapTo(mesh *collision.Mesh, pose collision.Pose, point mgl64.Vec3) float64 {
	return (*geom.Tree)(mesh).Bounds().Gap(geom.From(pose.ToLocal(point)))
}

// Gap returns how far a point is from the box that holds the shape at a pose.
func (h *Shape) Gap(pose collision.Pose, point mgl64.Vec3) float64 {
	return h.local.Gap(geom.From(pose.ToLocal(point)))
}
