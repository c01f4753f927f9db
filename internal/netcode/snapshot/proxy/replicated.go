package proxy

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// showReplicated gives an entity the replicated components that it had within a span.
func (s *Set) showReplicated(e *remote, span replica.Span) {
	format := e.replica.Format()
	s.showParts(e.entity, e.format, format, span)
	e.format = format
}

// showParts is showReplicated for an entity that was last shown in an old format, which may be nil.
func (s *Set) showParts(e ecs.Entity, old, format *replica.Format, span replica.Span) {
	kind := s.store.Catalog.KindFor(format)
	if old != format && old != nil {
		s.removeOutdated(e, old, format)
	}
	for _, part := range format.Parts {
		g := kind.Part(part.Type)
		if g == nil {
			continue // no honest server sends it
		}
		present, has := span.From[part.At] != 0, s.store.ECS.HasUnchecked(e, g.Component)
		switch {
		case present && !has:
			s.store.Editor.Add(e, g.Component)
		case has && !present:
			s.store.Editor.Remove(e, g.Component)
		}
		if present {
			g.Show(s.store.ECS.GetUnchecked(e, g.Component), partOf(span, part))
		}
	}
}

// partOf returns a span of one part's lanes. It holds still if the part is gone by the end.
func partOf(span replica.Span, part replica.Placed) replica.Span {
	span.From = span.From[part.At:]
	span.To = span.To[part.At:]
	if span.To[0] == 0 {
		return replica.Span{From: span.From, To: span.From}
	}
	return span
}

// removeOutdated takes away the components that an entity's new format lacks.
func (s *Set) removeOutdated(e ecs.Entity, old, format *replica.Format) {
	for _, part := range old.Parts {
		if id := s.store.Catalog.Part(part.Type).Component; !format.Has(part.Type) && s.store.ECS.Has(e, id) {
			s.store.Editor.Remove(e, id)
		}
	}
}

// guess is how a thing is drawn off the line between its samples.
type guess struct {
	// at is where it was last drawn, and velocity is how it was going.
	at, velocity mgl64.Vec3
	// offset hides the jump where a guess proved wrong.
	offset mgl64.Vec3
}

// carryOn keeps a thing that takes turns going through a turn that was lost,
// which its lateness does not cover.
func (s *Set) carryOn(e *remote, span replica.Span, overdue, dt time.Duration) {
	limit := e.replica.Lateness()
	if e.guess == nil && (overdue == 0 || limit == 0) {
		return
	}
	g, lanes := s.placingPart(e, span)
	if g == nil {
		e.guess = nil
		return
	}
	from, _ := g.PositionIn(lanes.From)
	to, _ := g.PositionIn(lanes.To)
	var velocity mgl64.Vec3
	if lanes.Length > 0 {
		velocity = exact.Scale(to.Sub(from), 1/lanes.Length.Seconds())
	}
	ahead := exact.Scale(velocity, min(overdue, limit).Seconds())
	at := exact.Lerp(from, to, lanes.Share).Add(ahead)
	if e.guess == nil {
		e.guess = &guess{}
	} else if e.guessed && e.hasNewSample() {
		e.guess.offset = exact.AddScaled(e.guess.at, e.guess.velocity, dt.Seconds()).Sub(at)
	}
	offset := s.Smoother.decay(e.guess.offset, dt)
	g.Shift(s.store.ECS.GetUnchecked(e.entity, g.Component), ahead.Add(offset))
	*e.guess = guess{at: at.Add(offset), velocity: velocity, offset: offset}
	e.guessed = overdue > 0
	if !e.guessed && offset == (mgl64.Vec3{}) {
		e.guess = nil
	}
}

// placingPart returns the component that gives a thing its position all through a span, if any does.
func (s *Set) placingPart(e *remote, span replica.Span) (*catalog.Group, replica.Span) {
	for _, part := range e.replica.Format().Parts {
		g := s.store.Catalog.Part(part.Type)
		if _, places := g.PositionIn(span.From[part.At:]); places && span.From[part.At]&span.To[part.At] != 0 {
			return g, partOf(span, part)
		}
	}
	return nil, span
}
