package contact

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

// A new sample can show that a head turned, stopped or rose a round trip ago. So the self
// stands on a copy of the head, kept in Meeting.HeadAt. The copy moves at the sample's velocity
// and is eased towards the sample's position, which neither jerks the rider nor drops it.

const (
	// The copy closes its distance from the head at these rates a second, and horizontally at up to maxCatchUp m/s.
	catchUpRate, liftRate = 8, 15
	maxCatchUp            = 6
	// lostHead is the distance, in metres, at which the copy is given up.
	lostHead = 16
	// headroom is how far above a rider a ceiling is looked for, in metres.
	headroom = 4
)

// carries reports whether a character stands on the self's head.
func (s *Self) carries(c *world.Character) bool { return c.Head != 0 && c.Head == s.ID }

// isStacked reports whether either of the self and a character is over the other's standable head.
// If both jump, old samples can sink the upper into the lower, which must not push them apart.
func (s *Self) isStacked(met *Met) bool {
	own, other, higher := s.State.Capsule, met.Capsule, met.Course.From.Y-s.Position.Y
	return s.Settings.Standable && higher > own.Height/2 && motor.Supports(met.Apart, own.Radius, other.Radius) ||
		met.Standable && -higher > other.Height/2 && motor.Supports(met.Apart, other.Radius, own.Radius)
}

// isOverhead reports whether a character stands on the self's head, or is in the air just above it.
func (s *Self) isOverhead(met *Met) bool {
	if !s.Settings.Standable || met.Mode != components.Falling {
		return s.carries(met.Character)
	}
	above := met.Course.From.Y - s.Position.Y - s.State.Capsule.Height
	return above >= -slop && above < headroom && motor.Supports(met.Apart, s.State.Capsule.Radius, met.Capsule.Radius)
}

// rideHead carries the self along with the head that its last move ended on, and gives
// the motor that head.
func (s *Solver) rideHead() {
	m, c := s.Motor, s.Character(s.Last.Head)
	if c == nil || !c.Standable || !c.BlockedBy(s.Settings) || !s.State.Grounded() || cmp.Or(s.Before.Find(c.ID), c).Teleports != c.Teleports {
		return
	}
	was := geom.From(s.Last.HeadAt)
	if s.State.Deck != 0 {
		was = was.Add(s.Position.Sub(s.start))
	}
	course := c.CourseTo(s.Level, s.Time)
	top := was.AddScaled(course.Velocity, course.Seconds-c.CourseTo(s.Level, m.From).Seconds)
	if c.Mode == components.Falling {
		top.Y = was.Y
	}
	behind := s.Position.Add(s.follow(c, &course)).Raised(c.Capsule.Height).Sub(top)
	isOn := motor.Supports(s.Position.Sub(was), c.Capsule.Radius, s.State.Capsule.Radius) && math.Abs(was.Y-s.Position.Y) <= s.Settings.StepHeight
	if !isOn || behind.Len2() > lostHead*lostHead {
		return
	}
	top = top.Add(limited(eased(behind.Flat(), catchUpRate, m.Seconds), float64(maxCatchUp*m.Seconds))).Add(eased(vec{Y: behind.Y}, liftRate, m.Seconds))

	s.State.Deck = s.deckOf(c) // so that the self does not skid when the head boards or leaves a deck
	way := top.Sub(was).Flat().Raised(top.Y - s.Position.Y)
	blocked := way.Sub(m.Carry(way))
	// What stops the self has probably stopped the head too. So the copy goes on only as far as the head is known to have.
	known := course.From.Raised(c.Capsule.Height - slop)
	for _, part := range [...]vec{blocked.Flat(), {Y: geom.Max(blocked.Y, 0)}} {
		if length2 := part.Len2(); length2 > 0 {
			top = top.AddScaled(part, -geom.Clamp(top.Sub(known).Dot(part)/length2, 0, 1))
		}
	}
	s.Position = geom.From(s.State.Position)
	m.Others = append(m.Others, motor.Blocker{Position: top.Raised(-c.Capsule.Height), Capsule: c.Capsule, ID: c.ID, Deck: s.State.Deck, Standable: true})
}

// eased returns the part of a distance that is closed in so many seconds.
func eased(distance vec, rate, seconds float64) vec {
	if distance.Len2() < 1e-3*1e-3 {
		return distance
	}
	return distance.Scale(geom.Min(float64(rate*seconds), 1))
}

// catchRisenHead reports whether a head has risen through the self's foot since the last move.
// If so the self stays on top, and the result is how far this move lifts it.
func (s *Solver) catchRisenHead(head *motor.Blocker, met *Met) (lift float64, risen bool) {
	sunk := head.Top() - s.Position.Y
	if sunk <= 0 || !head.Holds(s.Position, s.State.Capsule.Radius) {
		return 0, false
	}
	before := cmp.Or(s.Before.Find(met.ID), met.Character)
	course := before.CourseTo(s.Level, s.Time)
	course.Seconds = before.CourseTo(s.Level, s.Motor.From).Seconds
	if before.Teleports != met.Teleports || s.follow(before, &course).Y+before.Capsule.Height > geom.Max(s.Settings.StepHeight, before.Capsule.Height/2) {
		return 0, false
	}
	if s.State.Velocity[1] > 0 {
		return geom.Min(sunk, float64(maxCatchUp*s.Motor.Seconds)), true
	}
	// The self lands where it is, and rideHead eases it up.
	head.Position.Y -= sunk
	return 0, true
}

// NoteHead records in a move's memory the head that the move has ended on, if any.
func (s *Solver) NoteHead(memory *books.Meeting) {
	if !s.State.Grounded() {
		return
	}
	foot := geom.From(s.State.Position)
	for i := range s.Motor.Others {
		if o := &s.Motor.Others[i]; o.Standable && math.Abs(o.Top()-foot.Y) <= slop && o.Holds(foot, s.State.Capsule.Radius) {
			memory.Head, memory.HeadAt = o.ID, o.Position.Raised(o.Capsule.Height).Vec3()
			return
		}
	}
}

// roomAbove returns how far a rider, and any others that stand on it, can be lifted.
func (s *Solver) roomAbove(rider *world.Character, others []*world.Character) float64 {
	// A thinner capsule clears a wall that the rider leans on.
	foot := rider.CourseTo(s.Level, s.Time).From
	probe := collision.Capsule{Position: foot.Vec3(), Radius: float64(0.9 * rider.Capsule.Radius), Height: rider.Capsule.Height}
	room := float64(headroom)
	if hit, blocked := s.Level.At(s.Time, s.Motor.Switches).Passing(rider.Passes).Sweep(probe, mgl64.Vec3{0, headroom, 0}); blocked {
		room = float64(headroom * hit.Fraction)
	}
	for _, c := range others {
		if c.Head == rider.ID && c.CourseTo(s.Level, s.Time).From.Y > foot.Y {
			room = geom.Min(room, s.roomAbove(c, others))
		}
	}
	return room
}
