package world

import (
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// overlay is some scenery with one character's edits laid over it.
type overlay struct {
	source
	scenery *Scenery
	// shapes may be the scenery's own only on the goroutine that calls Update.
	shapes *shapeCache
	// pieces are by place in the list of edits, so that a later edit moves no Body that a step points to.
	pieces *[MaxEdits]editedPiece
	// laid has the last of those for each index.
	laid []*editedPiece
	// settled are the edits that the last move had, and this move has not.
	settled []Settled
}

// editedPiece is a piece as an edit leaves it. It holds the memory of its own body or zone.
type editedPiece struct {
	Piece
	index   int
	removed bool
	ownBody collision.Body
	ownZone collision.Zone
}

// lay puts a list of edits, which may be nil, over the source.
func (o *overlay) lay(edits *Edits) {
	o.laid = o.laid[:0]
	if o.pieces == nil && !edits.IsEmpty() {
		o.pieces = new([MaxEdits]editedPiece)
	}
	for _, action := range [...]Action{Build, Steer, Remove} {
		for place, e := range edits.All {
			if e.Action == action {
				o.layOne(place, e)
			}
		}
	}
}

func (o *overlay) layOne(place int, e *Edit) {
	was, motion := Sample{index: indexOf(place)}, e.Motion()
	if e.Action == Build {
		form := e.Form()
		was.Shape = o.shapes.of(o.scenery, &form)
	} else if found, exists := o.find(e.ID()); !exists {
		return
	} else if was = found; e.Action == Remove {
		motion = *found.Motion
	}
	p := &o.pieces[place]
	p.index, p.removed = was.index, e.Action == Remove
	p.set(was.Shape, e.ID(), &motion)
	p.object = was.in(&p.ownBody, &p.ownZone, &p.Motion, p.ID)
	p.off = p.off || p.removed
	o.laid = append(slices.DeleteFunc(o.laid, func(q *editedPiece) bool { return q.index == p.index }), p)
}

// edited returns nil for an index that no edit is about.
func (o *overlay) edited(index int) *editedPiece {
	for _, p := range o.laid {
		if p.index == index {
			return p
		}
	}
	return nil
}

// find returns the piece with an ID.
func (o *overlay) find(id components.NetID) (Sample, bool) {
	for _, p := range o.laid {
		if p.ID == id {
			return o.sample(p.index)
		}
	}
	if k := o.scenery.TrackOf(id); k != nil {
		if found, exists := o.source.sample(indexOf(k.Slot)); exists && found.ID == id {
			return found, true
		}
	}
	return Sample{}, false
}

func (o *overlay) sample(index int) (Sample, bool) {
	if p := o.edited(index); p != nil {
		return p.asSample(index), !p.removed
	}
	return o.source.sample(index)
}

func (o *overlay) bounds(index int, from, to time.Duration) (_ geom.Box, exists bool) {
	if p := o.edited(index); p != nil {
		return p.Bounds(from, to), !p.off
	}
	return o.source.bounds(index, from, to)
}

// Near implements collision.Additions.
func (o *overlay) Near(dst []int, v collision.Volume, from, to time.Duration) []int {
	box, start := boxOf(v), len(dst)
	dst = o.source.Near(dst, v, from, to)
	dst = dst[:start+len(slices.DeleteFunc(dst[start:], func(index int) bool { return o.edited(index) != nil }))]
	for _, p := range o.laid {
		if bounds := p.Bounds(from, to); !p.off && bounds.Meets(&box) {
			dst = append(dst, p.index)
		}
	}
	slices.Sort(dst[start:])
	return dst
}

// Body implements collision.Additions. It also has a body that has been removed, for a rider in mid-move.
func (o *overlay) Body(index int) *collision.Body {
	if p := o.edited(index); p != nil {
		return p.body
	}
	return o.source.Body(index)
}

// Zone implements collision.Additions.
func (o *overlay) Zone(index int) *collision.Zone {
	if p := o.edited(index); p != nil {
		return p.zone
	}
	return o.source.Zone(index)
}

// Exists implements collision.Additions.
func (o *overlay) Exists(index int, t time.Duration) bool {
	if p := o.edited(index); p != nil {
		return !p.off
	}
	return o.source.Exists(index, t)
}

// Motion implements motor.Pieces.
func (o *overlay) Motion(index int) *components.Motion {
	if p := o.edited(index); p != nil {
		return (*components.Motion)(&p.Motion)
	}
	return o.source.Motion(index)
}

// Believed implements motor.Pieces. The last move had a steered piece on the edit's course, whatever its view said.
func (o *overlay) Believed(index int, t time.Duration) (collision.Pose, bool) {
	if o.edited(index) != nil {
		return collision.Pose{}, false
	}
	for i := range o.settled {
		if e := &o.settled[i]; e.Action == Steer {
			if is, exists := o.source.sample(index); exists && is.ID == e.ID() && is.form.Loose == 0 {
				motion := e.Motion()
				return motion.At(t), true
			}
		}
	}
	return o.source.Believed(index, t)
}
