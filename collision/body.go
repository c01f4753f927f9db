package collision

import (
	"fmt"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Body is a part of a level that moves, or that the server can switch off.
type Body struct {
	// Name is unique in the level.
	Name string
	// Mesh is in the body's own space, which is world space if it has no Path.
	Mesh *Mesh
	// Path moves the body. A body without a path is a door.
	Path Path
	// Off makes the body start switched off.
	Off bool
	// OneWay makes the whole body one-way, as Level.OneWay does a material.
	OneWay bool
	// ID is the entity's network id, for a body that was made during play. Such a body has no Name.
	ID components.NetID
}

// Path is a body's motion.
type Path interface {
	// At returns the pose at a world time. It must be continuous, depend on
	// nothing else and give the same bits on every machine: see package exact.
	At(t time.Duration) Pose
}

// Pose is where a body is and how it moves.
type Pose struct {
	Position mgl64.Vec3
	// Yaw is in degrees, about the body's own origin. Positive turns left.
	Yaw float64
	// Velocity and Spin are the derivatives of Position and Yaw, per second.
	Velocity mgl64.Vec3
	Spin     float64
}

// ToWorld takes a point from the body's space to the world's.
func (p Pose) ToWorld(local mgl64.Vec3) mgl64.Vec3 {
	return geom.From(local).Turned(exact.SinCos(p.Yaw)).Add(geom.From(p.Position)).Vec3()
}

// ToLocal takes a point from the world's space to the body's.
func (p Pose) ToLocal(world mgl64.Vec3) mgl64.Vec3 {
	sin, cos := exact.SinCos(p.Yaw)
	return geom.From(world).Sub(geom.From(p.Position)).Turned(-sin, cos).Vec3()
}

// VelocityAt returns the velocity of the body's point that is now at world.
func (p Pose) VelocityAt(world mgl64.Vec3) mgl64.Vec3 {
	arm := geom.From(world).Sub(geom.From(p.Position))
	return geom.From(p.Velocity).AddScaled(geom.Vec{X: arm.Z, Z: -arm.X}, p.Spin*(math.Pi/180)).Vec3()
}

// Shuttle is a Path that goes to and fro at constant speed, and may spin.
type Shuttle struct {
	From, To mgl64.Vec3
	// Period is the time there and back. It may be zero if From and To are equal.
	Period time.Duration
	// Spin is in degrees a second.
	Spin float64
	// Start is the world time until which the body rests at From.
	Start time.Duration
}

// At returns the pose at a world time.
func (s Shuttle) At(t time.Duration) Pose {
	if t < s.Start {
		return Pose{Position: s.From}
	}
	t -= s.Start
	pose := Pose{Position: s.From, Spin: s.Spin}
	if s.Spin != 0 {
		pose.Yaw = exact.WrapAngle(float64(s.Spin * (float64(t) / 1e9)))
	}
	if s.Period > 0 {
		way, phase, rate := geom.From(s.To).Sub(geom.From(s.From)), t%s.Period, 2e9/float64(s.Period)
		if back := s.Period - phase; back <= phase {
			phase, rate = back, -rate
		}
		pose.Position = geom.From(s.From).AddScaled(way, float64(2*phase)/float64(s.Period)).Vec3()
		pose.Velocity = way.Scale(rate).Vec3()
	}
	return pose
}

func (s Shuttle) validate() error {
	switch {
	case !geom.From(s.From).Within(maxReach) || !geom.From(s.To).Within(maxReach):
		return fmt.Errorf("its From and To are %v and %v, want numbers within %g m of the origin", s.From, s.To, maxReach)
	case s.Period < 0 || s.Period == 0 && s.From != s.To:
		return fmt.Errorf("its Period is %v, want more than 0", s.Period)
	case !(math.Abs(s.Spin) <= 1e5):
		return fmt.Errorf("its Spin is %g, want at most 100000 degrees a second", s.Spin)
	}
	return nil
}

// shuttleOf returns the Shuttle that a path is or points to.
func shuttleOf(p Path) (Shuttle, bool) {
	if s, ok := p.(*Shuttle); ok && s != nil {
		return *s, true
	}
	s, ok := p.(Shuttle)
	return s, ok
}

// Switch is the state of one body: On from world time At, and the opposite before.
type Switch struct {
	On bool
	At time.Duration
}

// IsOn reports whether the body blocks at a world time.
func (s Switch) IsOn(t time.Duration) bool { return s.On == (t >= s.At) }
