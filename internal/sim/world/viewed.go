package world

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// viewed is the scenery as a view has it, as a level's additions.
type viewed struct {
	scenery *Scenery
	view    View
	// from and to are the times of the move. A piece is in the view if it touches the known box between them.
	from, to time.Duration
	// earlier is the view of the move before, if that was another.
	earlier *viewed
	// vicinity is nil except for a move.
	vicinity *vicinity
	// A move asks about one piece many times in a row. No piece has the index zero.
	lastIndex int
	lastPiece *Piece
}

func (v *viewed) piece(index int) *Piece {
	if v.vicinity == nil {
		return v.lookUp(index)
	}
	if index != v.lastIndex {
		v.lastIndex, v.lastPiece = index, v.lookUp(index)
	}
	return v.lastPiece
}

func (v *viewed) lookUp(index int) *Piece {
	slot := indexOf(index)
	// Outside the box, the two ends may hold different pieces.
	if l := v.scenery.latestBy(slot, v.view.Snapshot); l != nil && l.still {
		if l.box.Meets(&v.view.Known) {
			return l.piece
		}
	} else if p := v.scenery.PieceAsOf(slot, v.view.Snapshot); p != nil {
		if bounds := p.Bounds(v.from, v.to); bounds.Meets(&v.view.Known) {
			return p
		}
	}
	return nil
}

// AllHave reports whether a deck is in every view that a move may name with the snapshot that is being sent, at a world time.
func (h *Views) AllHave(scenery *Scenery, deck uint16, t time.Duration) bool {
	has := func(v *View) bool {
		return (&viewed{scenery: scenery, view: *v, from: t, to: t}).piece(int(deck)-1) != nil
	}
	return scenery.Track(deck).IsLive() && has(h.Newest()) && has(h.Oldest())
}

func (v *viewed) bounds(index int, from, to time.Duration) (_ geom.Box, exists bool) {
	if l := v.scenery.latestBy(indexOf(index), v.view.Snapshot); l != nil && l.still {
		return l.box, !l.off && l.box.Meets(&v.view.Known)
	}
	if p := v.piece(index); p != nil && !p.off {
		return p.Bounds(from, to), true
	}
	return geom.Box{}, false
}

func (v *viewed) sample(index int) (Sample, bool) {
	if p := v.piece(index); p != nil {
		return p.asSample(index), true
	}
	return Sample{}, false
}

// Near implements collision.Additions.
func (v *viewed) Near(dst []int, volume collision.Volume, from, to time.Duration) []int {
	return v.scenery.near(v, v.vicinity, dst, volume, from, to)
}

// Body implements collision.Additions.
func (v *viewed) Body(index int) *collision.Body {
	if p := v.piece(index); p != nil {
		return p.body
	}
	return nil
}

// Zone implements collision.Additions.
func (v *viewed) Zone(index int) *collision.Zone {
	if p := v.piece(index); p != nil {
		return p.zone
	}
	return nil
}

// Exists implements collision.Additions.
func (v *viewed) Exists(index int, _ time.Duration) bool {
	p := v.piece(index)
	return p != nil && !p.off
}

// Motion implements motor.Pieces.
func (v *viewed) Motion(index int) *components.Motion {
	if p := v.piece(index); p != nil {
		return (*components.Motion)(&p.Motion)
	}
	return nil
}

// HasNews implements motor.Pieces.
func (v *viewed) HasNews() bool { return v.earlier != nil }

// Believed implements motor.Pieces.
func (v *viewed) Believed(index int, t time.Duration) (collision.Pose, bool) {
	if v.earlier == nil {
		return collision.Pose{}, false
	}
	was, is := v.earlier.piece(index), v.piece(index)
	if was == nil || is == nil || was.ID != is.ID || was.Places != is.Places || was.Motion == is.Motion || is.form.Loose != 0 {
		return collision.Pose{}, false
	}
	return was.Motion.At(t), true
}

// BelievedNear implements motor.Pieces.
func (v *viewed) BelievedNear(dst []int, volume collision.Volume, t time.Duration) []int {
	if v.earlier == nil {
		return dst
	}
	start := len(dst)
	dst = v.earlier.Near(dst, volume, t, t)
	near := slices.DeleteFunc(dst[start:], func(index int) bool {
		_, steered := v.Believed(index, t)
		return !steered
	})
	return dst[:start+len(near)]
}
