package world

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// waterWithin is how near a zone of water must be to a move's start, for the move to know of it.
const waterWithin = 16

// Stage makes the level that one move meets. Each goroutine needs its own.
type Stage struct {
	pieces Pieces
	// named is the world's level with those pieces in place of its own, and from is which level that was.
	named, from *collision.Level

	wet      collision.Level
	water    []collision.Volume
	zones    []*collision.Zone
	switches []collision.Switch
}

// Level returns the level with the pieces of a set, and whether it has any.
// The server's own moves meet the scenery as it is.
func (s *Stage) Level(w *World, sets *History, name Name) (level *collision.Level, hasPieces bool) {
	switch {
	case w.Scenery == nil:
		return w.Level, false
	case sets.Whole:
		return w.Level, len(w.Scenery.tracks) > 0
	case s.from != w.Level:
		s.from = w.Level
		s.named = levels.With(w.Level, &s.pieces)
	}
	s.pieces = sets.Named(name).Pieces
	return s.named, len(s.pieces) > 0
}

// WithWater returns what Level has, with the zones of water near a place among its volumes.
func (s *Stage) WithWater(w *World, level *collision.Level, place mgl64.Vec3, t time.Duration) *collision.Level {
	if !w.hasWaterZones && !s.hasWater(w, level) {
		return level
	}
	place[1] -= waterWithin
	s.zones = level.At(t, nil).Zones(s.zones[:0], collision.Capsule{Position: place, Radius: waterWithin}, mgl64.Vec3{}, 0)
	s.water = append(s.water[:0], level.Water...)
	for _, z := range s.zones {
		if z.Water {
			centre, half := geom.From(z.At(t).Position), geom.From(z.Size).Scale(0.5)
			s.water = append(s.water, collision.Volume{Min: centre.Sub(half).Vec3(), Max: centre.Add(half).Vec3()})
		}
	}
	s.wet = *level
	s.wet.Water = s.water
	return &s.wet
}

func (s *Stage) hasWater(w *World, level *collision.Level) bool {
	if level != s.named {
		return w.Scenery != nil && w.Scenery.waters > 0
	}
	for _, piece := range s.pieces {
		if piece.of.Water {
			return true
		}
	}
	return false
}

// IsFixed reports whether every move meets the level just as the world has it.
func (w *World) IsFixed() bool { return w.Scenery == nil && len(w.flips) == 0 && !w.hasWaterZones }

// IsPiece reports whether a deck is a piece of scenery.
func (w *World) IsPiece(deck uint16) bool { return w.Scenery != nil && int(deck) > len(w.Level.Bodies) }

// DeckAsMet returns where a character's last move had its deck, if that is a piece of scenery.
func DeckAsMet(state *components.Movement, clock *components.Clock) (pose collision.Pose, ok bool) {
	r := &clock.Riding
	return collision.Pose{Position: r.Position, Yaw: r.Yaw}, r.Deck != 0 && r.Deck == state.Deck
}

// OnDeck returns a character's place, taken along to where this end has its deck.
func (w *World) OnDeck(state *components.Movement, clock *components.Clock) Place {
	place := Place{state.Position, state.Yaw}
	met, rides := DeckAsMet(state, clock)
	if !rides || w.Level.Body(int(state.Deck)-1) == nil {
		return place
	}
	here := w.Level.Pose(int(state.Deck)-1, clock.World)
	return Place{here.ToWorld(met.ToLocal(place.Position)), exact.WrapAngle(place.Yaw + exact.Turn(met.Yaw, here.Yaw))}
}

// DeckAsDrawn returns where a client had a piece of scenery at a recent world time, by the sets that
// its moves have named. Without hidden, that leaves out the offset by which it smooths the piece.
func (h *History) DeckAsDrawn(deck uint16, t time.Duration, hidden bool) (pose collision.Pose, ok bool) {
	var last collision.Path
	var offset mgl64.Vec3
	var yaw float64
	for _, spell := range h.Spells {
		body := h.Named(spell.Name).Pieces.Body(int(deck) - 1)
		if body == nil || spell.Since > t {
			continue
		}
		if last != nil && hidden {
			before, after := last.At(spell.Since), body.Path.At(spell.Since)
			left := exact.Exp(-float64(t-spell.Since) / float64(hideTime))
			offset = exact.AddScaled(offset, before.Position.Sub(after.Position), left)
			yaw += float64(exact.Turn(after.Yaw, before.Yaw) * left)
		}
		last = body.Path
	}
	if last == nil {
		return pose, false
	}
	pose = last.At(t)
	pose.Position = pose.Position.Add(offset)
	pose.Yaw += yaw
	return pose, true
}
