package world

import (
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
)

// source is the scenery as it is, or as a view has it, with or without a character's edits.
type source interface {
	collision.Additions
	motor.Pieces
	bounds(index int, from, to time.Duration) (_ geom.Box, exists bool)
	sample(index int) (_ Sample, exists bool)
}

// Stage makes the level that one move collides with. Each goroutine needs its own.
type Stage struct {
	// ForMotor and ForSteps are that level. Only the queries of steps count as Strayed.
	ForMotor, ForSteps *collision.Level

	// from is the level that those were made from.
	from            *collision.Level
	viewed, earlier viewed
	pieces          nearby
	steps           watched
	switches        []collision.Switch

	// overlay is between pieces and the scenery while the character has edits.
	overlay        overlay
	shapes         shapeCache
	editedSwitches []collision.Switch
	likely         geom.Box
	scratch        []int
}

// Set readies the stage for a move between two world times, which will mostly stay within a box.
// With no view, it has the scenery as it is. Otherwise views are the owner's, and before is the view of the move before. Lay must follow.
func (s *Stage) Set(w *World, views *Views, view, before *View, likely *geom.Box, from, to time.Duration) motor.Pieces {
	if s.from != w.Level {
		s.from = w.Level
		s.ForMotor, s.ForSteps = w.Level.With(&s.pieces), w.Level.With(&s.steps)
	}
	s.steps = watched{nearby: &s.pieces, known: geom.Everywhere()}
	s.overlay.source, s.overlay.scenery, s.overlay.shapes = w.Scenery, w.Scenery, &s.shapes
	s.pieces.scenery = w.Scenery
	s.Unsettle()
	if s.viewed.vicinity = nil; view != nil {
		s.scratch = views.vicinity.cover(w.Scenery, *likely, s.scratch)
		s.viewed = viewed{scenery: w.Scenery, view: *view, from: from, to: to, vicinity: &views.vicinity}
		if before.Name != view.Name && before.Name != 0 {
			s.earlier = viewed{scenery: w.Scenery, view: *before, from: from, to: to}
			s.viewed.earlier = &s.earlier
		}
		s.overlay.source = &s.viewed
		s.steps.known = view.Known
		s.steps.reach = geom.Cube(likely.Lo.Add(likely.Hi).Scale(0.5), w.Scenery.Reach)
	}
	s.likely, s.pieces.from, s.pieces.to = *likely, from, to
	return &s.pieces
}

// Strayed reports whether a step has queried a place that is within the scenery's Reach, and that the view lacks.
func (s *Stage) Strayed() bool { return s.steps.strayed }

// nearby answers most of a move's queries from one search of the tree.
type nearby struct {
	source
	box      geom.Box
	from, to time.Duration
	// boxes are those of the indexes. With too many to be worth it, box is empty.
	indexes []int
	boxes   []geom.Box
	// inFlight says that the queries are those of a loose object's flight. scenery is the one under the source.
	inFlight bool
	scenery  *Scenery
}

func (n *nearby) fill(b *geom.Box, from, to time.Duration) {
	const crowded = 64
	n.box, n.from, n.to = *b, from, to
	n.indexes = n.source.Near(n.indexes[:0], volumeOf(*b), from, to)
	n.boxes = n.boxes[:0]
	if len(n.indexes) > crowded {
		n.box.Lo.X = n.box.Hi.X + 1
		return
	}
	for _, index := range n.indexes {
		bounds, _ := n.bounds(index, from, to)
		n.boxes = append(n.boxes, bounds)
	}
}

// Near implements collision.Additions.
func (n *nearby) Near(dst []int, v collision.Volume, from, to time.Duration) []int {
	if n.inFlight {
		return n.scenery.dropUnbuilt(n.source, n.source.Near(dst, v, from, to), len(dst), to)
	}
	box := boxOf(v)
	if !n.box.Contains(&box) || from < n.from || to > n.to {
		return n.source.Near(dst, v, from, to)
	}
	for i := range n.boxes {
		if n.boxes[i].Meets(&box) {
			dst = append(dst, n.indexes[i])
		}
	}
	return dst
}

// watched notes whether a query goes where the view has not all the pieces.
type watched struct {
	*nearby
	known, reach geom.Box
	strayed      bool
}

// Near implements collision.Additions.
func (w *watched) Near(dst []int, v collision.Volume, from, to time.Duration) []int {
	if box := boxOf(v); !w.known.Contains(&box) && box.Meets(&w.reach) {
		if inReach := box.Overlap(&w.reach); !w.known.Contains(&inReach) {
			w.strayed = true
		}
	}
	return w.nearby.Near(dst, v, from, to)
}

// IsFixed reports whether every move collides with the level just as the world has it.
func (w *World) IsFixed() bool { return w.Scenery == nil && len(w.flips) == 0 }

// HasWaterZones reports whether any zone of the level or its scenery may be water.
func (w *World) HasWaterZones() bool {
	return w.hasWaterZones || w.Scenery != nil && w.Scenery.hasWater
}
