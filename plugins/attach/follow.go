package attach

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// catchUp is how fast a rider goes to its seat, in m/s on top of its carrier's speed.
	catchUp = 12
	// A ride ends once obstacles have kept the rider strayDistance from its seat and its carrier for strayFor.
	strayDistance, strayFor = 2, 750 * time.Millisecond
	// arrived is the distance, in metres, within which a rider counts as having reached a point.
	arrived = 0.05
	// beside is how near its carrier a rider must be to swing out to its seat again. A wide rider
	// cannot come as close to a wall as a narrow carrier can.
	beside = 1
	// drawnLag is longer than the drawn carrier trails the simulated carrier, in seconds.
	drawnLag = 0.75
)

// follow moves a rider to its seat. The rider collides all the way, and is only ever teleported
// with its carrier or by the server's Mount, so whatever stops it on foot stops it as a rider too.
func (r *rules) follow(m *systems.Move, s *State, carrier *components.Other) {
	if s.found && carrier.Teleports != s.teleports || s.summoned && s.adrift > strayFor {
		m.Teleport(carrier.Position)
		m.State.Mode = r.mode.ID()
		s.anchorAt(carrier.Position)
	}
	s.found, s.teleports = true, carrier.Teleports
	m.Slide(mgl64.Vec3{}) // it leaves any floor or deck

	from, seat := m.State.Position, carrier.Position.Add(exact.RotateY(s.Seat, carrier.Yaw))
	carried := exact.Scale(carrier.Velocity, m.Seconds)
	rest := seat.Sub(from).Sub(carried)
	way := exact.AddScaled(carried, exact.Normalize(rest), min(exact.Len(rest), exact.Mul(catchUp, m.Seconds)))
	switch went := m.Shift(way); {
	case exact.Distance(went, way) < arrived && isClear(m, m.State.Position, carrier.Position):
		s.anchorAt(carrier.Position)
		if s.seated {
			s.adrift = 0 // only late news of the carrier, as after a stall, has left it behind
		}
	case s.anchored:
		m.State.Position = from
		moveTo(m, s.anchor)
		fallthrough
	case s.adrift > strayFor:
		detour(m, s, carrier.Position, seat)
	}
	s.leeway = exact.Mul(s.leeway, exact.Exp(-m.Seconds/drawnLag)) + exact.Distance(from, m.State.Position)

	m.State.Velocity, s.carried = carrier.Velocity, carrier.Velocity
	switch {
	case min(exact.Distance(m.State.Position, seat), exact.Distance(m.State.Position, carrier.Position)) < strayDistance:
		s.adrift, s.seated = 0, true
	case s.adrift > strayFor && !s.summoned:
		m.State.Velocity, s.carried = mgl64.Vec3{}, mgl64.Vec3{}
		Rider{r}.Dismount(m)
	}
}

func (s *State) anchorAt(position mgl64.Vec3) {
	s.anchor, s.anchored, s.summoned = position, true, false
}

// detour takes a rider to its seat by way of its carrier's own position. That keeps a seat which
// sticks out from catching on a door frame or a pillar that the carrier clears.
func detour(m *systems.Move, s *State, carrier, seat mgl64.Vec3) {
	// A way that is clear only in the other direction leads down through a one-way floor, as Input.Drop does.
	if moveTo(m, carrier) > beside && isClear(m, carrier, m.State.Position) {
		if _, overlaps := m.Level().Overlap(capsuleAt(m, carrier)); !overlaps {
			m.State.Position = carrier
		}
	}
	s.anchorAt(m.State.Position)
	if exact.Distance(m.State.Position, carrier) <= beside {
		moveTo(m, seat)
	}
}

// moveTo slides a rider towards a point, and returns the distance that is left.
func moveTo(m *systems.Move, point mgl64.Vec3) float64 {
	m.Shift(point.Sub(m.State.Position))
	return exact.Distance(m.State.Position, point)
}

// isClear reports whether the rider could move in a straight line between two positions.
func isClear(m *systems.Move, from, to mgl64.Vec3) bool {
	_, blocked := m.Level().Sweep(capsuleAt(m, from), to.Sub(from))
	return !blocked
}

// capsuleAt returns the rider's capsule, lifted clear of a floor that it would stand on.
func capsuleAt(m *systems.Move, position mgl64.Vec3) collision.Capsule {
	own := m.State.Capsule
	return collision.Capsule{Position: position.Add(mgl64.Vec3{0, arrived, 0}), Radius: own.Radius, Height: own.Height - arrived}
}
