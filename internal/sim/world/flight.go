package world

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// A loose object's motion is a sample. Whoever needs its pose flies it on from there in fixed steps, each
// rounded as a sample is sent, so every end finds the same path from any sample of it.

const (
	// FlightStep is the length of one call of a flight function.
	FlightStep = 20 * time.Millisecond
	// longestFlight is how far a sample is flown on. It bounds the work for a client that hears nothing.
	longestFlight = 1500 * time.Millisecond
	// strongestPull is the acceleration, in m/s², within which an object is sure to be found near a character.
	strongestPull = 40
)

// Flight is one way for loose objects to move.
type Flight struct {
	Name string
	// Fly returns the pose of an object one FlightStep after the moment of a level.
	Fly func(id components.NetID, form *components.Form, pose collision.Pose, level collision.Moment) collision.Pose
}

// Launch returns the motion of a loose object that is let go with a pose at a world time.
func Launch(pose collision.Pose, t time.Duration) Motion {
	m := Motion{Since: t.Truncate(wire.Unit), For: longestFlight, Position: pose.Position, Yaw: exact.WrapAngle(pose.Yaw), Velocity: pose.Velocity, Spin: pose.Spin}
	return m.rounded()
}

func (m *Motion) start() collision.Pose {
	return collision.Pose{Position: m.Position, Yaw: m.Yaw, Velocity: m.Velocity, Spin: m.Spin}
}

// flightRange returns a box that holds a loose object's positions up to a world time.
func (m *Motion) flightRange(t time.Duration) geom.Box {
	seconds := min(max(t-m.Since, 0)+FlightStep, m.For).Seconds()
	return geom.Cube(geom.From(m.Position), float64(seconds*(exact.Len(m.Velocity)+float64(strongestPull/2*seconds))))
}

// step returns a flying object's next sample. The object comes to rest after a step that it began and ended
// with no velocity, unless a body is about to strike it. It also stops where its function gives it a pose that nothing can have.
func (s *Scenery) step(p *Sample, m *Motion, level collision.Moment) Motion {
	level = level.Earlier(level.Time() - m.Since)
	pose := m.start()
	pose.Position = freed(level, pose.Position, p.Radius())
	next := Launch(s.Flights[p.form.Loose-1].Fly(p.ID, &p.form, pose, level), m.Since+FlightStep)
	next.For = m.For - FlightStep
	switch {
	case next.Validate() != nil:
		return Motion{Since: next.Since, Position: m.Position, Yaw: m.Yaw}
	case next.For == 0 || !m.Moves() && !next.Moves() && !p.isAboutToBeStruck(next.Position, level):
		return Motion{Since: next.Since, Position: next.Position, Yaw: next.Yaw}
	}
	return next
}

// isAboutToBeStruck reports whether a moving body will reach an object at rest before the server has tested the object twice more.
func (h *Shape) isAboutToBeStruck(centre mgl64.Vec3, level collision.Moment) bool {
	_, struck := level.SweepDuring(h.ballAt(centre), mgl64.Vec3{}, 3*resampleEvery)
	return struck
}

// flyOn takes a motion through the whole steps up to a world time.
func (s *Scenery) flyOn(p *Sample, m *Motion, level collision.Moment, t time.Duration) {
	for m.For > 0 && m.Since+FlightStep <= t {
		*m = s.step(p, m, level)
	}
}

// Fly returns the pose at a world time of a loose object that nobody holds. The level is the stage's, at any moment.
func (s *Stage) Fly(p *Sample, level collision.Moment, t time.Duration) collision.Pose {
	m := *p.Motion
	s.pieces.inFlight = true
	defer func() { s.pieces.inFlight = false }()
	return s.overlay.scenery.flyFrom(p, &m, level, t)
}

// dropUnbuilt takes out of indexes, from start on, the pieces that were built after a world time. Only the server
// knows a piece's past, but a flight begins in the past, and must not bounce off a wall that was built behind it.
func (s *Scenery) dropUnbuilt(pieces source, indexes []int, start int, t time.Duration) []int {
	if !s.AllowsEdits() {
		return indexes // nothing counts choices
	}
	return indexes[:start+len(slices.DeleteFunc(indexes[start:], func(index int) bool {
		m := pieces.Motion(index)
		return m.Choices == 0 && m.Since > t
	}))]
}

// flyFrom returns an object's pose at a world time, from a sample that it leaves at the last whole step.
func (s *Scenery) flyFrom(p *Sample, m *Motion, level collision.Moment, t time.Duration) collision.Pose {
	s.flyOn(p, m, level, t)
	if m.For == 0 || t <= m.Since {
		return m.start()
	}
	next, share := s.step(p, m, level), float64(t-m.Since)/float64(FlightStep)
	return collision.Pose{
		Position: exact.Lerp(m.Position, next.Position, share), Yaw: exact.WrapAngle(m.Yaw + float64(exact.Turn(m.Yaw, next.Yaw)*share)),
		Velocity: exact.Lerp(m.Velocity, next.Velocity, share), Spin: exact.Mix(m.Spin, next.Spin, share),
	}
}

// Held returns the pose of a loose object in the grip of a character with a pose. A wall pushes the object back.
func (p *Sample) Held(holder collision.Pose, level collision.Moment) collision.Pose {
	grip := p.Motion.Grip
	from, out := holder.Position.Add(mgl64.Vec3{0, grip[1], 0}), exact.RotateY(mgl64.Vec3{grip[0], 0, grip[2]}, holder.Yaw)
	if hit, blocked := level.Sweep(p.ballAt(from), out); blocked {
		out = exact.Scale(out, hit.Fraction)
	}
	return collision.Pose{Position: from.Add(out), Yaw: holder.Yaw, Velocity: holder.Velocity}
}

// Radius returns that of the ball as which a loose object flies.
func (h *Shape) Radius() float64 { return float64(h.form.Size[0] / 2) }

func (h *Shape) ballAt(centre mgl64.Vec3) collision.Capsule {
	return collision.Capsule{Position: centre.Sub(mgl64.Vec3{0, h.Radius(), 0}), Radius: h.Radius()}
}

// isOff reports whether nothing collides with a piece. A loose object is solid only at rest.
func isOff(form *components.Form, m *Motion) bool {
	return form.Loose != 0 && (!form.Solid || m.For > 0 || m.Holder != 0)
}
