package contact

import (
	"cmp"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
)

const (
	// slop is an overlap that is left alone, in metres. Snapshots are no more precise.
	slop = 0.005
	// A character backs out of an overlap at backRate times its depth a second, up to maxBack m/s.
	backRate = 8
	maxBack  = 3
	// give is the share of their reach by which a character may sink into another that
	// it pushes, while it waits to hear that the other has yielded.
	give = 0.6
	// closeBy is further than a new sample moves any character, in metres.
	closeBy = 4
)

// Solver collides one move at a time with the characters of its set. Each goroutine needs its own.
type Solver struct {
	Self
	Motor *motor.Motor
	Crowd *world.Crowd
	// Set is the move's set, or nil. Before is the previous move's, or Set again if that is too old.
	Set, Before *world.Set

	// AnyClose is set by Meet if the next set could put a character against the self.
	AnyClose bool

	// start is where the self was before its deck carried it.
	start  vec
	search world.Search
	// These are memory for the queries of steps.
	near, counted []components.Other
	described     components.Other
	sample        world.Character
	// touches are the characters that the self touches as the move begins.
	touches []pressing
	// inPile says that the self overlaps too many characters to collide with any.
	inPile bool
	widen  func(radius float64)
}

// pressing is a touch during one move.
type pressing struct {
	Met
	// pace is how fast the self may move towards the other character.
	pace float64
	// blocker is the character's index in Motor.Others. A soft touch has none.
	blocker int
	// deck is the velocity of the deck that carries the character.
	deck vec
}

// relative returns the self's velocity relative to the other character's deck. On a deck, it is already relative.
func (p *pressing) relative(state *components.Movement) vec {
	if state.Deck != 0 {
		return geom.From(state.Velocity)
	}
	return geom.From(state.Velocity).Sub(p.deck)
}

// Clear forgets the last move's set, and removes the motor's blockers.
func (s *Solver) Clear() {
	s.Set = nil
	s.Motor.Others = s.Motor.Others[:0]
	s.Motor.Cover.Widen = nil
	s.touches = s.touches[:0]
}

// Start begins a move, once the character's deck has carried it. memory is the previous move's.
func (s *Solver) Start(id components.NetID, start vec, memory *books.Meeting, set, before *world.Set) {
	m := s.Motor
	s.Set, s.Before, s.start = set, before, start
	s.ID, s.Position, s.State, s.Settings = id, geom.From(m.State.Position), m.State, m.Settings
	s.Last, s.Level, s.Time, s.Earlier = *memory, m.Level, m.To, nil
	// The server's own moves have fresh samples, which jump too little to be worth the search.
	if before != set && !set.Whole {
		s.Earlier = before
	}
}

// Meet carries the self with a head that it stands on, moves it out of overlaps, gives the
// motor its blockers, and fills in memory.
func (s *Solver) Meet(memory *Memory) {
	m := s.Motor
	if s.widen == nil {
		s.widen = s.widenTo
	}
	if s.Last.Head != 0 {
		s.rideHead()
	}
	if s.isAmongRiders() {
		m.CoastEarly()
		s.Position = geom.From(s.State.Position)
	}
	radius := float64(flatLen(geom.From(m.State.Velocity))*m.Seconds) + touchMargin
	s.AnyClose, s.inPile = len(m.Others) > 0, false
	if lift := s.gather(radius, true); lift > 0 {
		m.Carry(vec{Y: lift})
	}
	m.Cover = motor.Cover{Centre: s.Position, Radius: radius}

	// The deepest touches are those whose sides matter most.
	slices.SortFunc(s.touches, func(a, b pressing) int { return cmp.Or(cmp.Compare(b.depth, a.depth), cmp.Compare(a.ID, b.ID)) })
	var shove, drift vec
	caged := s.arrivedInCage()
	for i := range s.touches {
		p := &s.touches[i]
		if p.soft {
			drift = drift.Add(s.drift(p))
		} else {
			shove = shove.Add(s.press(p))
		}
		if i < len(memory) {
			remembered := p.touch
			remembered.soft = p.soft || caged
			memory[i] = remembered.pack()
		}
	}
	if s.inPile {
		drift = s.leavePile()
	}
	if drift != (vec{}) {
		shove = shove.AddScaled(limited(drift, fastestDrift), m.Seconds)
	}
	if shove != (vec{}) {
		s.shove(shove)
	}
	if !s.inPile {
		m.Cover.Widen = s.widen
	}
}

// isAmongRiders reports whether the self has jumped from a deck, and is near a blocker that a deck carries.
func (s *Solver) isAmongRiders() bool {
	inherited := flatLen(geom.From(s.State.Inherited))
	if inherited == 0 {
		return false
	}
	near := float64(inherited*s.Motor.Seconds) + closeBy
	return slices.ContainsFunc(s.within(s.Position, near), func(c *world.Character) bool {
		if c.ID == s.ID || !c.BlockedBy(s.Settings) || s.deckOf(c) == 0 {
			return false
		}
		course := c.CourseTo(s.Level, s.Time)
		return flatLen(course.End().Sub(s.Position)) < near
	})
}

// deckOf returns the deck that carries a character, or zero if the move's level lacks it.
func (s *Solver) deckOf(c *world.Character) uint16 {
	if c.Space.Deck == 0 || !s.Level.IsOn(int(c.Space.Deck)-1, s.Time, s.Motor.Switches) {
		return 0
	}
	return c.Space.Deck
}

// within returns at least the set's characters within a horizontal distance of a point. The self may be among them.
func (s *Solver) within(point vec, distance float64) []*world.Character {
	return s.search.Within(s.Crowd, s.Set, point, distance, s.Time)
}

// gather gives the motor the blockers that the self could touch by moving a distance. The
// move's first call also lists the touches, and returns how far a rising head lifts the self.
func (s *Solver) gather(distance float64, first bool) (lift float64) {
	m, own := s.Motor, s.State.Capsule.Radius
	known, overlaps := len(m.Others), 0
	var met Met
	// In a pile the loop ends early, so the candidates are found a few at a time.
	tests := 4 * pile
	candidates, finished := s.search.FirstWithin(s.Crowd, s.Set, s.Position, distance+own, s.Time, tests)
	for i := 0; ; i++ {
		for i == len(candidates) && !finished {
			tests *= 4
			candidates, finished = s.search.FirstWithin(s.Crowd, s.Set, s.Position, distance+own, s.Time, tests)
		}
		if i == len(candidates) {
			return lift
		}
		c := candidates[i]
		if c.ID == s.ID || !c.BlockedBy(s.Settings) || slices.ContainsFunc(m.Others[:known], func(b motor.Blocker) bool { return b.ID == c.ID }) {
			continue
		}
		if s.isOutOfReach(c, distance) {
			continue
		}
		s.Locate(c, &met)
		s.AnyClose = s.AnyClose || met.Apart.Len2() < closeBy*closeBy
		if first && s.isOverhead(&met) {
			if !finished {
				candidates, finished = s.within(s.Position, distance+own), true
			}
			m.Others = append(m.Others, motor.Blocker{ID: c.ID, Deck: s.deckOf(c), Carried: true, Ceiling: met.Course.From.Y + s.roomAbove(c, candidates)})
		}
		if reach := distance + own + c.Capsule.Radius; s.carries(c) || !met.touching && met.Apart.FlatDot(met.Apart) > reach*reach {
			continue
		}
		blocker := motor.Blocker{Position: s.Position.Add(met.Apart), Capsule: c.Capsule, ID: c.ID, Deck: s.deckOf(c), Standable: c.Standable}
		if first && c.Standable {
			if by, risen := s.catchRisenHead(&blocker, &met); risen {
				lift, met.touching = geom.Max(lift, by), false
			}
		}
		if first && met.touching {
			deck := s.Level.Pose(int(blocker.Deck)-1, s.Time).VelocityAt(s.State.Position)
			s.touches = append(s.touches, pressing{Met: met, blocker: len(m.Others), deck: geom.From(deck)})
		}
		if !met.touching || !met.soft {
			m.Others = append(m.Others, blocker)
		} else if first && met.depth > 0 {
			if overlaps++; overlaps > pile {
				s.inPile, m.Others = true, m.Others[:known]
				s.touches = slices.DeleteFunc(s.touches, func(p pressing) bool { return !p.soft })
				return 0
			}
		}
	}
}

// isOutOfReach reports whether a character stays too far off to touch the self, to be close, or to block a
// move of a distance. It costs far less than Locate.
func (s *Solver) isOutOfReach(c *world.Character, distance float64) bool {
	if c.Space.Deck != 0 || s.carries(c) {
		return false
	}
	apart, goesOn := c.Position.Sub(s.Position), float64(min(max(s.Time-c.Stamp, 0), c.GoesOn))/float64(time.Second)
	width := s.State.Capsule.Radius + c.Capsule.Radius + 2*touchMargin
	reach := geom.Max(closeBy, geom.Max(maxDepth, distance)+width) + float64(flatLen(c.Velocity)*goesOn) + slop
	return apart.FlatDot(apart) > reach*reach
}

func (s *Solver) widenTo(radius float64) {
	radius += touchMargin
	s.gather(radius, false)
	s.Motor.Cover.Radius = radius
}

// press decides how fast the self may move towards a character that it touches, and returns how far the self must give way.
func (s *Solver) press(p *pressing) (shove vec) {
	m, own, mass := s.Motor, s.Settings, s.mass()
	velocity := p.relative(s.State)
	pushing := vec{X: m.Input.Stick[0], Z: m.Input.Stick[1]}.Dot(p.side) > 0 || velocity.Dot(p.side) > 0
	dropping := velocity.Y < 0 && p.Apart.Y < 0
	p.pressed = p.depth > -slop && (p.pressed || pushing || dropping)

	// A character that moves away leaves room.
	away := p.Course.Velocity.Dot(p.side)
	if p.Course.Ended {
		away = 0
	}
	// Whichever character caused an overlap backs out of it. If the two have rested
	// in one for a second, that character cannot or will not, and both give way until either
	// moves. So do two that come to touch while neither moves, in a crowd that is spreading out.
	switch {
	case pushing || away != 0:
		p.overlap = stopped
	case p.isNew && p.depth < 0 && velocity == (vec{}) && p.Course.Velocity == (vec{}):
		p.overlap = overdue
	case p.depth > 2*slop:
		p.overlap.run(s.Time)
	case p.overlap != overdue:
		p.overlap = stopped
	}
	p.pace = geom.Max(away, 0)
	overlap := p.depth + float64(p.pace*m.Seconds) - slop
	yields := p.pressed || mass > 0 && p.Mass >= mass || p.overlap == overdue
	switch {
	case Outweighs(p.Mass, mass) && away < 0 && p.depth > 0:
		p.pace = away
		if gain := float64(away*p.Mass/(p.Mass+mass)) - velocity.Dot(p.side); gain < 0 {
			s.State.Velocity = geom.From(s.State.Velocity).AddScaled(p.side, gain).Vec3()
		}
		overlap += float64(away * m.Seconds)
	case Outweighs(mass, p.Mass) && p.overlap != overdue:
		if overlap -= float64(give * p.Reach); overlap < 0 {
			p.pace = geom.Max(p.pace, float64(own.Gait.Speed*(1-p.Mass/mass)))
		}
	}
	room := float64(p.pace * m.Seconds)
	if overlap > 0 && yields {
		room -= geom.Min(float64(geom.Min(float64(overlap*backRate), maxBack)*m.Seconds), overlap)
	}
	if overlap <= 0 && p.pace >= 0 {
		room = geom.Max(room, -p.depth)
	}
	if room < 0 {
		shove = p.side.Scale(geom.Max(room, -p.depth))
	}
	m.Others[p.blocker].Position = s.Position.AddScaled(p.side, p.Reach+geom.Max(room, 0)).Raised(p.Apart.Y)
	return shove
}

// shove moves the self through other characters, though not through the level.
// The blockers that it overlaps move with it, so that they still just touch it.
func (s *Solver) shove(by vec) {
	m := s.Motor
	moved := m.Shove(by).Flat()
	for i := range s.touches {
		if p := &s.touches[i]; p.depth > 0 && !p.soft {
			m.Others[p.blocker].Position = m.Others[p.blocker].Position.Add(moved)
		}
	}
}

// KeepPace follows the motor's step, which began in the state before. The motor treats
// every blocker as standing still, and stops at it. This gives back the speed at which
// the blocker is moving away, so that a follower runs on smoothly.
func (s *Solver) KeepPace(before *components.Movement) {
	for i := range s.touches {
		p := &s.touches[i]
		if p.pace <= 0 || flatLen(s.Motor.Others[p.blocker].Position.Sub(geom.From(s.State.Position))) > p.Reach+slop {
			continue
		}
		if lost := geom.Min(p.relative(before).Dot(p.side), p.pace) - p.relative(s.State).Dot(p.side); lost > 0 {
			s.State.Velocity = geom.From(s.State.Velocity).AddScaled(p.side, lost).Vec3()
		}
	}
}
