package forced

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// plan gathers the pieces of one move into what the motor is asked for.
type plan struct {
	override components.Override
	push     mgl64.Vec3
	ticks    uint32 // overridden so far
	airborne bool
	// carried is how far a deck that the character is not standing on takes it in this move.
	carried mgl64.Vec3
}

func (f *Mover) step(m *systems.Move) {
	if f.state.Of(m).count == 0 {
		return
	}
	s := f.open(m)
	if m.Rooted {
		f.stopIf(m, s, func(move *move) bool { return !move.IgnoreRoot })
	}
	s.renumber(m)
	carried, rest := s.followDeck(m)
	p := plan{carried: carried, override: components.Override{Velocity: m.State.OwnVelocity()}, airborne: m.State.Mode == components.Falling}
	// The move is cut wherever a leg ends, so that the next begins at that instant.
	for spent, whole := uint32(0), ticksOf(m.Delta); spent < whole && s.count > 0; {
		ticks := whole - spent
		for i, move := range s.live() {
			length := s.current(i).Ticks
			ticks = min(ticks, length-min(move.Elapsed, length))
		}
		if ticks > 0 {
			f.spend(m, s, &p, ticks, spent == 0)
		}
		f.finishLegs(m, s)
		spent += ticks
	}
	s.publish()
	if !p.override.Vertical || m.State.Grounded() {
		rest[1] = 0
	}
	m.Push = m.Push.Add(p.push).Add(rest)
	if p.ticks > 0 {
		m.Override = p.override
		// As a share of Seconds, a whole move leaves the motor no sliver of time.
		m.Override.Seconds = m.Seconds * (float64(p.ticks) / float64(ticksOf(m.Delta)))
	}
}

// spend runs every move for a piece of time in which no leg ends.
func (f *Mover) spend(m *systems.Move, s *State, p *plan, ticks uint32, first bool) {
	at := place{m.State.Position.Add(p.carried).Add(p.override.Displacement).Add(p.push), m.State.Yaw, m.Scale.Forced}
	ruler := s.ruler()
	for i := range s.live() {
		move, l := &s.moves[i], s.current(i).inWorld(m)
		// Within a move, the position is a guess that a wall may prove wrong. An aim is kept only once it has
		// been taken from a true position.
		if l.aim(at.position, move.Elapsed); first && l.Shape != radial {
			*s.current(i) = l
		}
		from, to, vertical := move.Elapsed, move.Elapsed+ticks, move.vertical(&l)
		move.Elapsed = to
		if move.Additive {
			p.push = p.push.Add(l.travel(f.clips.of(m, &l), from, to, at, vertical))
		}
		if i != ruler {
			continue
		}
		d, there := l.travel(f.clips.of(m, &l), from, to, at, vertical), at
		there.position = at.position.Add(d)
		velocity := exact.Scale(l.travel(f.clips.of(m, &l), to-1, to, there, vertical), 1/tickSeconds)
		p.add(m, d, velocity, ticks, vertical)
		f.face(m, &l, to)
		p.override.InWorld = p.override.InWorld || l.Shape == toTarget && l.Of == 0
		if to == l.Ticks && move.Legs == 1 {
			p.override.Velocity = s.endVelocity(move, vertical, p.override.Velocity)
		}
	}
}

// add appends a piece of the override. If any piece rules height, the motor
// applies gravity to none, so the others' fall is worked out here.
func (p *plan) add(m *systems.Move, d, velocity mgl64.Vec3, ticks uint32, vertical bool) {
	o := &p.override
	switch {
	case vertical:
		o.Vertical, p.airborne = true, m.State.Mode == components.Walking || m.State.Mode == components.Falling
	case p.airborne:
		seconds := float64(float64(ticks) * tickSeconds)
		velocity[1] = o.Velocity[1] - float64(m.Settings.Gravity*m.Scale.Gravity*seconds)
		d[1] = float64(0.5 * (o.Velocity[1] + velocity[1]) * seconds)
	}
	o.Displacement, o.Velocity = o.Displacement.Add(d), velocity
	p.ticks += ticks
}

func (f *Mover) finishLegs(m *systems.Move, s *State) {
	for i := int(s.count) - 1; i >= 0; i-- {
		switch move := &s.moves[i]; {
		case move.Elapsed < s.current(i).Ticks:
		case move.Legs > 1:
			s.dropLegs(i, 1)
		default:
			f.end(m, s, i, true)
		}
	}
}
