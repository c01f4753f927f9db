// Package picture turns a character into rows, and rows into what a viewer
// sees. Clients draw with it and the server rewinds with it, so the two agree.
package picture

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/replica"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/catalog"
)

// A character that changes space is eased from the old to the new. On the level
// that takes half as long again as the viewer's decks are ahead of its proxies,
// so that it never seems to go backwards. In height it is quick, so that nobody floats.
const (
	minEase    = 150 * time.Millisecond
	maxEase    = replica.KeepFor
	heightEase = minEase
)

// History is an entity's rows, on the server or on a client.
type History interface {
	// RowAt returns the newest row that is no newer than t, or nil.
	RowAt(t time.Duration) []uint32
}

// View is what one viewer has of one character in one frame.
type View struct {
	Format  *catalog.RowFormat
	World   *world.World
	History History
	Span    replica.Span
	// ProxyTime and WorldTime are the viewer's. Overdue is how far ProxyTime is past the span.
	ProxyTime, WorldTime, Overdue time.Duration
}

// Seen is a character as a viewer draws it.
type Seen struct {
	world.Place
	Capsule components.Capsule
	// Velocity is relative to the deck.
	Velocity  mgl64.Vec3
	Teleports uint8
	// Deck is the one that it stands on, or zero. GoesWith is that, or the deck that it has jumped from.
	Deck, GoesWith uint16
}

// See places the character. It depends on nothing but the rows and the viewer's two times.
func (v *View) See() Seen {
	f := v.Format
	v.Span = Uncut(f, v.Span)
	from, to := v.Span.From, v.Span.To
	seen := Seen{Capsule: f.CapsuleIn(from), Teleports: uint8(from[f.Teleports.At])}
	if neverOnADeck := from[f.Space]|from[f.Deck.At]|to[f.Space]|to[f.Deck.At] == 0; neverOnADeck {
		seen.Place, seen.Velocity = v.between(placeIn(f, from), placeIn(f, to))
	} else {
		v.seeOnDecks(&seen)
	}
	return seen
}

// LacksDeck reports whether the character is placed on a piece of scenery that the viewer has not been sent.
func (v *View) LacksDeck() bool {
	for _, row := range [...][]uint32{v.Span.From, v.Span.To} {
		if deck := int(row[v.Format.Deck.At]); deck != 0 && v.World.Level.Body(deck-1) == nil {
			return true
		}
	}
	return false
}

// Uncut holds a span at one of its rows if a teleport lies within it.
func Uncut(f *catalog.RowFormat, span replica.Span) replica.Span {
	switch {
	case span.From[f.Teleports.At] == span.To[f.Teleports.At]:
		return span
	case span.Switched():
		return replica.Span{From: span.To, To: span.To}
	}
	return replica.Span{From: span.From, To: span.From}
}

// seeOnDecks draws a character with its space, plus what is left of the jump
// that each recent change of space would have made.
func (v *View) seeOnDecks(seen *Seen) {
	f, now := v.Format, v.ProxyTime
	space := spaceIn(f, v.Span.To, now)
	if space.Since > now {
		space = spaceIn(f, v.Span.From, now)
	}
	seen.Place, seen.Velocity = v.placeBy(space)
	if seen.GoesWith = space.Deck; !space.Coasting {
		seen.Deck = space.Deck
	}
	actual, _ := v.placeBy(world.Space{})
	ahead := v.WorldTime - now
	ease := min(max(ahead.Abs()*3/2, minEase), maxEase)
	for space.Since > now-ease && space.Since <= now {
		row := v.History.RowAt(space.Since - 1)
		if row == nil || uint8(row[f.Teleports.At]) != seen.Teleports || spaceIn(f, row, now).Since >= space.Since {
			break
		}
		earlier := spaceIn(f, row, now)
		before := earlier.Carry(v.World.Level, actual, space.Since, ahead)
		after := space.Carry(v.World.Level, actual, space.Since, ahead)
		age := float64(now - space.Since)
		seen.addJump(before, after, 1-age/float64(ease), max(0, 1-age/float64(heightEase)))
		space = earlier
	}
	seen.Yaw = exact.WrapAngle(seen.Yaw)
	v.keepAboveFloor(seen, actual.Position[1])
}

// addJump moves the character by a share of the way from after back to before.
func (s *Seen) addJump(before, after world.Place, share, heightShare float64) {
	jump := before.Position.Sub(after.Position)
	s.Position = s.Position.Add(mgl64.Vec3{float64(jump[0] * share), float64(jump[1] * heightShare), float64(jump[2] * share)})
	s.Yaw += float64(exact.Turn(after.Yaw, before.Yaw) * share)
}

// keepAboveFloor stops a character that is drawn down with a sinking deck at the
// first still surface under its actual height.
func (v *View) keepAboveFloor(seen *Seen, height float64) {
	// unseen is a drop too small to be worth a sweep.
	const unseen = 0.01
	drop := height - seen.Position[1]
	if drop < unseen || v.World.Still == nil {
		return
	}
	// A thinner capsule clears the walls of a shaft that the rider leans on.
	probe := collision.Capsule{Position: seen.Position, Radius: float64(seen.Capsule.Radius * 0.9), Height: seen.Capsule.Height}
	probe.Position[1] = height
	floors := v.World.Still.At(0, nil)
	if seen.Deck == 0 {
		floors = v.World.At(v.WorldTime) // it has left its deck, and may land on any other
	}
	if hit, met := floors.Sweep(probe, mgl64.Vec3{0, -drop, 0}); met {
		seen.Position[1] = height - float64(drop*hit.Fraction)
	}
}

// placeBy returns where the character is drawn if it goes with one space, and its velocity.
func (v *View) placeBy(space world.Space) (world.Place, mgl64.Vec3) {
	start := v.ProxyTime - v.Overdue - time.Duration(v.Span.Share*float64(v.Span.Length))
	from := v.placeOf(v.Span.From, start, space)
	to := v.placeOf(v.Span.To, start+v.Span.Length, space)
	local, velocity := v.between(from, to)
	pose := space.Pose(v.World.Level, v.WorldTime)
	return space.ToWorld(pose, local), exact.RotateY(velocity, pose.Yaw)
}

// placeOf returns the place of a row from time t, in a space that may not be its own.
func (v *View) placeOf(row []uint32, t time.Duration, space world.Space) world.Place {
	own := spaceIn(v.Format, row, t)
	place := placeIn(v.Format, row)
	if own == space {
		return place
	}
	inWorld := own.ToWorld(own.Pose(v.World.Level, t), place)
	return space.ToLocal(space.Pose(v.World.Level, t), inWorld)
}

// between returns the place within the span, given its two ends in one space, and the velocity.
func (v *View) between(from, to world.Place) (place world.Place, velocity mgl64.Vec3) {
	span := &v.Span
	place.Position = exact.Lerp(from.Position, to.Position, span.Share)
	place.Yaw = exact.WrapAngle(from.Yaw + float64(span.Share*exact.Turn(from.Yaw, to.Yaw)))
	if span.Length > 0 {
		velocity = exact.Scale(to.Position.Sub(from.Position), float64(time.Second)/float64(span.Length))
	}
	// A landing that a lost snapshot held is drawn when it happened.
	if span.Early > 0 && v.Format.ModeIn(span.From) != components.Walking && v.Format.ModeIn(span.To) == components.Walking {
		place.Position[1] = to.Position[1]
		if !span.Switched() {
			place.Position[1] = exact.Mix(from.Position[1], to.Position[1], span.Share/(1-span.Early))
		}
	}
	return place, velocity
}
