package world

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
)

// IsPiece reports whether a deck is a piece of scenery.
func (w *World) IsPiece(deck uint16) bool { return w.Scenery != nil && int(deck) > len(w.Level.Bodies) }

// DeckAsMet returns where a character's last move had its deck, if that is a piece of scenery.
func DeckAsMet(state *components.Movement, clock *components.Clock) (pose collision.Pose, ok bool) {
	r := &clock.Riding
	return collision.Pose{Position: r.Position, Yaw: r.Yaw, Velocity: r.Velocity, Spin: r.Spin}, r.Deck != 0 && r.Deck == state.Deck
}

// OnDeck returns a character's place, taken along to where this end has its deck.
func (w *World) OnDeck(state *components.Movement, clock *components.Clock) Place {
	return OnDeckIn(w.Level, state, clock)
}

// OnDeckIn is OnDeck for the deck as a level has it.
func OnDeckIn(level *collision.Level, state *components.Movement, clock *components.Clock) Place {
	place := Place{state.Position, state.Yaw}
	met, rides := DeckAsMet(state, clock)
	if !rides {
		return place
	}
	body := level.Body(int(state.Deck) - 1)
	if body == nil || body.ID != clock.Riding.ID {
		return place
	}
	here := body.Path.At(clock.World)
	if here.Position == met.Position && here.Yaw == met.Yaw {
		return place // the way there and back would round
	}
	return Place{here.ToWorld(met.ToLocal(place.Position)), exact.WrapAngle(place.Yaw + exact.Turn(met.Yaw, here.Yaw))}
}

// Carried returns where its deck takes a character from one world time to another.
func (w *World) Carried(state *components.Movement, from, to time.Duration) mgl64.Vec3 {
	if state.Deck == 0 || from == to {
		return state.Position
	}
	deck := int(state.Deck) - 1
	return w.Level.Pose(deck, to).ToWorld(w.Level.Pose(deck, from).ToLocal(state.Position))
}

// CarriedPlace returns where the deck under a place takes it from one world time to another.
// It is for a spawn point that a game has worked out by the server's clock.
func (w *World) CarriedPlace(place Place, from, to time.Duration) Place {
	if from == to || w.Still == nil {
		return place
	}
	hit, found := w.At(from).DeckUnder(place.Position, motor.DeckBelow)
	if !found {
		return place
	}
	then, now := hit.Body.Path.At(from), hit.Body.Path.At(to)
	if then.Position == now.Position && then.Yaw == now.Yaw {
		return place
	}
	return Place{now.ToWorld(then.ToLocal(place.Position)), place.Yaw + exact.Turn(then.Yaw, now.Yaw)}
}

// RidingIn returns where a level has a deck at a world time, if the deck is a piece of scenery.
func (w *World) RidingIn(level *collision.Level, deck uint16, t time.Duration) components.Riding {
	body := level.Body(int(deck) - 1)
	if !w.IsPiece(deck) || body == nil {
		return components.Riding{}
	}
	pose := body.Path.At(t)
	return components.Riding{Deck: deck, ID: body.ID, Position: pose.Position, Yaw: pose.Yaw, Velocity: pose.Velocity, Spin: pose.Spin}
}

// Bodies yields the track of each body that is in play.
func (s *Scenery) Bodies(yield func(*Track) bool) {
	for _, k := range s.tracks {
		if k.IsLive() && k.body != nil && !yield(k) {
			return
		}
	}
}

// IsUnique reports whether no other body has a body's shape and tag.
func (s *Scenery) IsUnique(k *Track) bool {
	for other := range s.Bodies {
		if other != k && other.form == k.form {
			return false
		}
	}
	return true
}

// Sway returns how far from where its rows had it a viewer can draw a character that has been on a deck within a box.
// Viewers draw decks at another time than their riders.
func (w *World) Sway(b *geom.Box) (metres float64) {
	const farAsAnything = 4 * Radius
	under := *b
	under.Grow(motor.DeckBelow)
	w.near = w.unbuilt.BodiesNear(w.near[:0], volumeOf(under), 0, 0)
	for _, i := range w.near {
		switch path := w.Level.Bodies[i].Path.(type) {
		case nil:
		case collision.BoundedPath:
			metres = max(metres, swayOn(path, b))
		default:
			return farAsAnything
		}
	}
	if w.Scenery == nil {
		return metres
	}
	w.near = w.Scenery.Within(w.near[:0], &under)
	for _, slot := range w.near {
		if k := w.Scenery.tracks[slot]; k.body != nil && (len(k.motions) > 1 || k.motions[0].Moves()) {
			own := k.filed.Hi.Sub(k.filed.Lo).Len()
			if slices.ContainsFunc(k.motions, func(m Motion) bool { return m.Spin != 0 || m.Yaw != k.motions[0].Yaw }) {
				own += Swing(b) // a character that has stepped off is eased away from the deck's turn
			}
			metres = max(metres, own)
		}
	}
	return metres
}

// swayOn returns how far a deck on a path can carry a point that was once within a box.
func swayOn(path collision.BoundedPath, b *geom.Box) float64 {
	origins := boxOf(path.Bounds())
	travel := origins.Hi.Sub(origins.Lo).Len()
	if shuttle, known := path.(collision.Shuttle); known && shuttle.Spin == 0 {
		return travel
	}
	both := origins.Union(b)
	return travel + Swing(&both)
}

// Swing returns how far a turn about one point of a box can move another.
func Swing(b *geom.Box) float64 { return float64(2 * b.Hi.Sub(b.Lo).Flat().Len()) }
