package picture

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
	"github.com/surefoot-go/surefoot/internal/state/schema"
)

// coastFor is how long a character that has jumped from a deck is still drawn
// with it, so that it lands where it took off.
const coastFor = 1500 * time.Millisecond

// Placer picks the space of each of one character's rows, on the server.
type Placer struct {
	space world.Space
	// These are as the last row had them.
	teleports    uint8
	yaw, deckYaw float64
	// These are as the last Pace found them.
	pacedAt        time.Duration
	speed, braking float64
}

// Subject is a character as a row is about to record it.
type Subject struct {
	State *components.Movement
	// Place is State's, on the deck as the server has that.
	Place  world.Place
	Facing components.Facing
	// WorldTime is its own, and Stamp is the row's.
	WorldTime, Stamp time.Duration
}

// Space returns the space of the last row.
func (p *Placer) Space() world.Space { return p.space }

// Idle reports whether Place would leave a row as it is.
func (p *Placer) Idle(state *components.Movement) bool {
	return state.Deck == 0 && p.space == world.Space{}
}

// Place rewrites a row's position and yaw in the space that Choose has just picked.
func (p *Placer) Place(f *catalog.RowFormat, level *collision.Level, row []uint32, s *Subject) {
	space := p.space
	place := space.ToLocal(space.Pose(level, s.WorldTime), s.Place)
	for axis, column := range f.Position {
		row[column.At] = column.Quantize(place.Position[axis])
	}
	row[f.Yaw.At] = schema.QuantizeAngle(place.Yaw)
	row[f.Deck.At] = uint32(space.Deck)
	row[f.Space] = spaceLane(space)
}

// Choose picks the space that suits the character's next row.
func (p *Placer) Choose(level *collision.Level, s *Subject) world.Space {
	last := p.space
	next := world.Space{Since: last.Since}
	inFlight := last.Deck != 0 && s.State.Mode == components.Falling && s.State.Teleports == p.teleports
	switch {
	case s.State.Deck != 0:
		next.Deck = s.State.Deck
		next.Turning = p.turnsWithDeck(s, level.Pose(int(s.State.Deck)-1, s.WorldTime).Yaw)
	case inFlight && (!last.Coasting || s.Stamp-last.Since < coastFor):
		next = last
		next.Coasting = true
	}
	if next != last {
		next.Since = s.Stamp.Truncate(time.Millisecond)
	}
	p.space = next
	p.teleports = s.State.Teleports
	return next
}

// turnsWithDeck tells from the last two rows whether the deck carries the body
// round, or the body holds a heading, as one that follows the view does.
func (p *Placer) turnsWithDeck(s *Subject, deckYaw float64) bool {
	turn := exact.Turn(p.yaw, s.Place.Yaw)
	deckTurn := exact.Turn(p.deckYaw, deckYaw)
	p.yaw = s.Place.Yaw
	p.deckYaw = deckYaw
	slack := math.Abs(deckTurn) / 4
	switch {
	case p.space.Deck != s.State.Deck:
		return s.Facing == components.TurnToMovement
	case p.space.Coasting:
		// The last two rows were not both on the deck.
	case math.Abs(turn) < slack:
		return false
	case math.Abs(turn-deckTurn) < slack:
		return true
	}
	return p.space.Turning
}
