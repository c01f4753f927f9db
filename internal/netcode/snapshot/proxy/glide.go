package proxy

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// glide is a short cut for a character that goes straight from one sample to the
// next on the level, or rests there. It draws just what place would.
type glide struct {
	// span lasts until end. One of no Length lasts only until the next sample comes.
	span     replica.Span
	end      time.Duration
	replica  *replica.Replica
	format   *replica.Format
	velocity mgl64.Vec3
}

// glidesAt reports whether an entity's glide holds at a time.
func (e *remote) glidesAt(t time.Duration) bool {
	g := &e.glide
	return g.replica == e.replica && t < g.end && t > g.span.Start && g.format == e.replica.Format() && (g.span.Length > 0 || !e.hasNewSample())
}

// startGlide reports false for a span that takes more than gliding.
func (s *Set) startGlide(e *remote, rows *catalog.RowFormat, span *replica.Span, now time.Duration) bool {
	from, to, rp := span.From, span.To, e.replica
	onDecks := from[rows.Space]|from[rows.Deck.At]|to[rows.Space]|to[rows.Deck.At] != 0
	isCut := from[rows.Teleports.At] != to[rows.Teleports.At] || uint8(from[rows.Teleports.At]) != e.last.Teleports
	rests := span.Length == 0 && now >= rp.Samples[len(rp.Samples)-1].Time
	if onDecks || isCut || !e.drawn || e.guessed || span.Early > 0 || !rests && !(span.Share > 0 && span.Share < 1) {
		return false
	}
	e.mixer.Begin(rows, s.store.ECS, e.entity, span)
	g := &e.glide
	g.span = *span
	g.replica = rp
	g.format = rp.Format()
	g.end = math.MaxInt64
	g.velocity = mgl64.Vec3{}
	if !rests {
		g.end = span.Start + span.Length
		perSecond := float64(time.Second) / float64(span.Length)
		for axis := range g.velocity {
			column := &rows.Position[axis]
			g.velocity[axis] = (column.FloatIn(to) - column.FloatIn(from)) * perSecond
		}
	}
	settleMode(s.store.Movement(e.entity), rows, span, span)
	return true
}

func (s *Set) glide(e *remote, now, dt time.Duration) {
	span := &e.glide.span
	if span.Length > 0 {
		span.Share = float64(now-span.Start) / float64(span.Length)
	}
	if len(e.format.Parts) > 0 {
		s.showReplicated(e, *span)
	}
	e.mixer.Mix(&e.kind.Rows, s.store.ECS, e.entity, span)
	state := s.store.Movement(e.entity)
	state.Velocity = e.glide.velocity
	s.Smoother.draw(e, s.store.Shown(e.entity), &state.Position, state.Yaw, dt)
}

// settleMode sets what a proxy's mode and deck show, which is not just what its fields have.
func settleMode(state *components.Movement, rows *catalog.RowFormat, span, fields *replica.Span) {
	row := fields.From
	if fields.Switched() {
		row = fields.To
	}
	state.Mode = rows.ModeIn(row)
	if state.Grounded() && span.Share > 0 {
		// It is drawn leaving the ground from the start of the span.
		state.Mode = rows.ModeIn(span.To)
	}
	state.Deck = 0
	if state.Grounded() || state.Mode == components.Swimming || state.Mode >= components.FirstCustomMode {
		state.Deck = uint16(row[rows.Deck.At])
	}
}
