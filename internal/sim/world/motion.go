package world

import (
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/netcode/wire"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// These limit a motion, in metres and degrees a second, and in metres from the origin and from a holder.
const (
	maxSpeed = 1000
	maxSpin  = 3600
	maxPlace = 1e6
	maxGrip  = 10
)

// Motion is a components.Motion as a path.
type Motion components.Motion

// Steered returns the motion that has a pose at a world time, and goes on for so long, or with zero for ever.
// It begins on a whole unit of time, and has velocity and spin as precisely as clients are sent them.
func Steered(pose collision.Pose, t, length time.Duration) Motion {
	sent := (Motion{Velocity: pose.Velocity, Spin: pose.Spin}).rounded()
	m := Motion{Since: t.Truncate(wire.Unit), Position: pose.Position, Yaw: pose.Yaw, Velocity: sent.Velocity, Spin: sent.Spin}
	if early := (t - m.Since).Seconds(); m.Moves() {
		m.Position, m.Yaw = exact.AddScaled(m.Position, m.Velocity, -early), m.Yaw-float64(m.Spin*early)
	}
	if length > 0 {
		m.For = length + t - m.Since
	}
	return m
}

// At implements collision.Path.
func (m *Motion) At(t time.Duration) collision.Pose {
	seconds, goesOn := m.elapsed(t)
	pose := collision.Pose{Position: exact.AddScaled(m.Position, m.Velocity, seconds), Yaw: exact.WrapAngle(m.Yaw + float64(m.Spin*seconds))}
	if goesOn {
		pose.Velocity, pose.Spin = m.Velocity, m.Spin
	}
	return pose
}

// elapsed returns for how many seconds the motion has run by a world time, and whether it is still running.
func (m *Motion) elapsed(t time.Duration) (seconds float64, goesOn bool) {
	gone := t - m.Since
	if goesOn = m.For <= 0 || gone < m.For; !goesOn {
		gone = m.For
	}
	return float64(gone) / float64(time.Second), goesOn
}

// Moves reports whether the motion has any velocity or spin.
func (m *Motion) Moves() bool { return m.Velocity != mgl64.Vec3{} || m.Spin != 0 }

// restsFrom reports whether the pose is the same at all times from one on.
func (m *Motion) restsFrom(t time.Duration) bool {
	return !m.Moves() || m.For > 0 && m.Since+m.For <= t
}

// places returns a box that holds the motion's positions between two times.
func (m *Motion) places(from, to time.Duration) geom.Box {
	first, _ := m.elapsed(from)
	last, _ := m.elapsed(to)
	position, velocity := geom.From(m.Position), geom.From(m.Velocity)
	start := position.Add(velocity.Scale(first))
	box := geom.Box{Lo: start, Hi: start}
	box.Include(position.Add(velocity.Scale(last)))
	return box
}

// rounded returns the motion as clients are sent it. A piece at rest is sent exactly,
// so that it fits its neighbours as a level's shapes do. A moving piece is sent often, and so in fewer bits.
func (m Motion) rounded() Motion {
	if !m.Moves() {
		m.Velocity, m.Spin = mgl64.Vec3{}, 0 // neither is sent, so neither may be a negative zero
		return m
	}
	thousandths := func(v float64) float64 { return math.Round(float64(v*1000))/1000 + 0 }
	for axis := range m.Position {
		m.Position[axis] = thousandths(m.Position[axis])
		m.Velocity[axis] = float64(float32(m.Velocity[axis])) + 0
	}
	m.Yaw = thousandths(m.Yaw)
	m.Spin = float64(float32(m.Spin)) + 0
	return m
}

// Validate reports a motion that nothing can have.
func (m *Motion) Validate() error {
	switch {
	case !geom.From(m.Position).Within(maxPlace):
		return fmt.Errorf("its position is %v, want one within %g m of the origin", m.Position, maxPlace)
	case !(math.Abs(m.Yaw) <= maxPlace):
		return fmt.Errorf("its yaw is %v", m.Yaw)
	case !geom.From(m.Velocity).Within(maxSpeed):
		return fmt.Errorf("its velocity is %v, want at most %d m/s", m.Velocity, maxSpeed)
	case !(math.Abs(m.Spin) <= maxSpin):
		return fmt.Errorf("its spin is %v, want at most %d degrees a second", m.Spin, maxSpin)
	case !geom.From(m.Grip).Within(maxGrip):
		return fmt.Errorf("its grip is %v, want one within %d m of its holder", m.Grip, maxGrip)
	case m.For < 0:
		return fmt.Errorf("its duration is %v, want none below zero", m.For)
	}
	return nil
}
