package contact

import (
	"cmp"
	"slices"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/internal/sim/motor"
	"github.com/surefoot-go/surefoot/internal/sim/world"
)

const (
	// slop is an overlap that is left alone. Rows are no finer.
	slop = 0.005
	// A character backs out of an overlap at backRate times its depth a second, up to maxBack m/s.
	backRate = 8
	maxBack  = 3
	// give is the share of their reach by which a character may sink into one that
	// it pushes, while it waits to hear that the other has yielded.
	give = 0.6
	// closeBy is further than a new sample moves anybody, in metres.
	closeBy = 4
)

// Solver puts the characters of a set in the way of one move at a time. Each goroutine needs its own.
type Solver struct {
	Self
	Motor *motor.Motor
	Crowd *world.Crowd
	// Set is the move's, or nil, and Before that of the move before.
	Set, Before *world.Set

	// AnyClose is set by Meet if the next set could put somebody against the self.
	AnyClose bool

	// coasted says that the self is in the air, and has made its deck's share of the move.
	coasted bool

	search world.Search
	near   []components.Other
	// touches are those who are touched as the move begins.
	touches []pressing
	widen   func(radius float64)
}

// pressing is a touch, and how fast the self may go towards the other.
type pressing struct {
	Met
	pace float64
	// blocker is its index in Motor.Others.
	blocker int
	// deck is the velocity of what carries the other.
	deck vec
}

// relative returns a velocity of the self's as the other's deck sees it. A rider's is so already.
func (p *pressing) relative(state *components.Movement) vec {
	if state.Deck != 0 {
		return geom.From(state.Velocity)
	}
	return geom.From(state.Velocity).Sub(p.deck)
}

// Clear leaves nobody in the motor's way.
func (s *Solver) Clear() {
	s.Set = nil
	s.Motor.Others = s.Motor.Others[:0]
	s.Motor.Cover.Widen = nil
	s.touches = s.touches[:0]
}

// Start notes who the self is, once its deck has carried it.
func (s *Solver) Start(id components.NetID, memory *components.Meeting) {
	m := s.Motor
	s.Self = Self{ID: id, Position: geom.From(m.State.Position), State: m.State, Settings: m.Settings, Memory: memory.Touches, Carrier: memory.Carrier, Level: m.Level, Time: m.To}
}

// Meet moves the self out of overlaps, or along with a head that it stands on, and
// gives the motor its blockers. It returns the new memory.
func (s *Solver) Meet() (memory Memory) {
	m := s.Motor
	if s.widen == nil {
		s.widen = s.widenTo
	}
	if s.coasted = s.isAmongRiders(); s.coasted {
		m.CoastEarly()
		s.Position = geom.From(s.State.Position)
	}
	radius := float64(flatLen(geom.From(m.State.Velocity))*m.Seconds) + touchMargin
	s.AnyClose = false
	shove := s.gather(-1, radius)
	m.Cover = motor.Cover{Centre: s.Position, Radius: radius}

	// The deepest are those whose sides matter most.
	slices.SortFunc(s.touches, func(a, b pressing) int { return cmp.Or(cmp.Compare(b.depth, a.depth), cmp.Compare(a.ID, b.ID)) })
	for i := range s.touches {
		shove = shove.Add(s.press(&s.touches[i]))
		if i < len(memory) {
			memory[i] = s.touches[i].pack()
		}
	}
	if shove != (vec{}) {
		s.shove(shove)
	}
	m.Cover.Widen = s.widen
	return memory
}

// isAmongRiders reports whether the self is in the air off a deck, near a blocker whom a deck carries.
func (s *Solver) isAmongRiders() bool {
	inherited := flatLen(geom.From(s.State.Inherited))
	if inherited == 0 {
		return false
	}
	near := float64(inherited*s.Motor.Seconds) + closeBy
	return slices.ContainsFunc(s.Within(near), func(c *world.Character) bool {
		if c.ID == s.ID || !c.BlockedBy(s.Settings) || s.deckOf(c) == 0 {
			return false
		}
		course := c.CourseTo(s.Level, s.Time)
		return flatLen(course.End().Sub(s.Position)) < near
	})
}

// deckOf returns the deck that carries another, if the move has that.
func (s *Solver) deckOf(c *world.Character) uint16 {
	if c.Space.Deck == 0 || !s.Level.IsOn(int(c.Space.Deck)-1, s.Time, s.Motor.Switches) {
		return 0
	}
	return c.Space.Deck
}

// Earlier returns a character as the move before had it, if that was another sample.
func (s *Solver) Earlier(c *world.Character) *world.Character {
	// The server's own characters meet fresh samples, which move too little to be worth the search.
	if s.Before == s.Set || s.Set.Whole {
		return nil
	}
	return s.Before.Find(c.ID)
}

// Within returns at least the set's characters within a distance of the self's axis, itself among them.
func (s *Solver) Within(distance float64) []*world.Character {
	return s.search.Within(s.Crowd, s.Set, s.Position, distance)
}

// gather adds the blockers that the self could touch by going more than from, and
// up to to. It returns how far a head carries it.
func (s *Solver) gather(from, to float64) (carried vec) {
	m, own := s.Motor, s.State.Capsule.Radius
	var met Met
	for _, c := range s.Within(to + own) {
		if c.ID == s.ID || !c.BlockedBy(s.Settings) || from >= 0 && s.has(c.ID) {
			continue
		}
		s.Locate(c, s.Earlier(c), &met)
		s.AnyClose = s.AnyClose || met.Apart.Len2() < closeBy*closeBy
		if reach := to + own + c.Capsule.Radius; !met.touching && met.Apart.FlatDot(met.Apart) > reach*reach {
			continue
		}
		blocker := motor.Blocker{Position: s.Position.Add(met.Apart), Capsule: c.Capsule, ID: c.ID, Deck: s.deckOf(c), Standable: c.Standable}
		switch {
		case from >= 0:
		case c.Standable && s.standsOn(&blocker, &met, &carried):
		case met.touching:
			deck := s.Level.Pose(int(blocker.Deck)-1, s.Time).VelocityAt(s.State.Position)
			s.touches = append(s.touches, pressing{Met: met, blocker: len(m.Others), deck: geom.From(deck)})
		}
		m.Others = append(m.Others, blocker)
	}
	return carried
}

func (s *Solver) has(id components.NetID) bool {
	return slices.ContainsFunc(s.Motor.Others, func(b motor.Blocker) bool { return b.ID == id })
}

func (s *Solver) widenTo(radius float64) {
	cover := &s.Motor.Cover
	radius += touchMargin
	s.gather(cover.Radius, radius)
	cover.Radius = radius
}

// standsOn reports whether the self was on a head as the move began, and sets how far that carries it.
func (s *Solver) standsOn(blocker *motor.Blocker, met *Met, carried *vec) bool {
	before := cmp.Or(s.Before.Find(met.ID), met.Character)
	course := before.CourseTo(s.Level, s.Motor.From)
	if deck := before.Space.Deck; deck != 0 && deck == s.State.Deck || s.coasted {
		// The deck's share of this move has been made, for the self as for the head.
		seconds := course.Seconds
		course = before.CourseTo(s.Level, s.Time)
		course.Seconds = seconds
	}
	was := *blocker
	was.Position = s.Position.Add(s.follow(before, &course))
	sunk := was.Top() - s.Position.Y
	if !was.Holds(s.Position, s.State.Capsule.Radius) || before.Teleports != met.Teleports || sunk > s.Settings.StepHeight {
		return false
	}
	switch {
	case s.State.Grounded() && sunk > -slop:
		*carried = blocker.Position.Sub(was.Position)
		s.State.Deck = blocker.Deck // so that it does not skid when the other boards or leaves
	case blocker.Top() <= s.Position.Y:
		return false
	}
	// A head that has risen through the foot lifts it.
	carried.Y = blocker.Top() - s.Position.Y
	return true
}

// press decides how fast the self may go towards one whom it touches, and returns how far it must give way.
func (s *Solver) press(p *pressing) (shove vec) {
	m, own, mass := s.Motor, s.Settings, s.mass()
	stick := vec{X: m.Input.Stick[0], Z: m.Input.Stick[1]}
	velocity := p.relative(s.State)
	p.pressed = p.depth > -slop && (p.pressed || stick.Dot(p.side) > 0 || velocity.Dot(p.side) > 0)

	// One who moves away leaves room.
	away := p.Course.Velocity.Dot(p.side)
	if p.Course.Ended {
		away = 0
	}
	p.pace = geom.Max(away, 0)
	overlap := p.depth + float64(p.pace*m.Seconds) - slop
	yields := p.pressed || mass > 0 && p.Mass >= mass
	switch {
	case Outweighs(p.Mass, mass) && away < 0 && p.depth > 0:
		p.pace = away
		if gain := float64(away*p.Mass/(p.Mass+mass)) - velocity.Dot(p.side); gain < 0 {
			s.State.Velocity = geom.From(s.State.Velocity).AddScaled(p.side, gain).Vec3()
		}
		overlap += float64(away * m.Seconds)
	case Outweighs(mass, p.Mass):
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
// Those whom it overlaps stay just touching it.
func (s *Solver) shove(by vec) {
	m := s.Motor
	moved := m.Shove(by).Flat()
	for i := range s.touches {
		if p := &s.touches[i]; p.depth > 0 {
			m.Others[p.blocker].Position = m.Others[p.blocker].Position.Add(moved)
		}
	}
}

// KeepPace follows the motor's step, which began in a state. The motor takes
// every blocker to stand still, and stops at one. This gives back the speed at
// which that one is leaving, so that a follower runs on smoothly.
func (s *Solver) KeepPace(before *components.Movement) {
	for i := range s.touches {
		p := &s.touches[i]
		apart := s.Motor.Others[p.blocker].Position.Sub(geom.From(s.State.Position))
		if p.pace <= 0 || flatLen(apart) > p.Reach+slop {
			continue
		}
		if lost := geom.Min(p.relative(before).Dot(p.side), p.pace) - p.relative(s.State).Dot(p.side); lost > 0 {
			s.State.Velocity = geom.From(s.State.Velocity).AddScaled(p.side, lost).Vec3()
		}
	}
}
