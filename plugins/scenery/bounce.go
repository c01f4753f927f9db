package scenery

import (
	"errors"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/valid"
)

// Bounce is the built-in Flight. Its fields have no defaults, so start from Ball or Crate. Speeds
// at a surface are relative to it, so an object rolls along with a deck and is struck by a moving wall.
// Conveyors carry it, and water slows it.
type Bounce struct {
	// Gravity is in m/s².
	Gravity float64
	// Drag is the share of the object's speed that the air takes in a second, for small values.
	Drag float64
	// Bounciness is the share of the object's speed into a surface that it gets back, and Grip the share
	// of its speed along the surface that it loses in that bounce.
	Bounciness, Grip float64
	// Friction slows the object as it rolls or slides on level ground, in m/s². It stays on a slope whose
	// gradient is under Friction / Gravity. A Surface's own friction scales it.
	Friction float64
	// Buoyancy is the lift of water on the fully submerged object, as a multiple of its weight. Over 1 it
	// floats, with 1 / Buoyancy of its height under water.
	Buoyancy float64
}

// The default flights, for loose objects that name no Flight.
var (
	Ball  = Bounce{Gravity: 9.8, Drag: 0.1, Bounciness: 0.6, Grip: 0.1, Friction: 1.5, Buoyancy: 3}
	Crate = Bounce{Gravity: 9.8, Bounciness: 0.15, Grip: 0.4, Friction: 7, Buoyancy: 1.6}
)

const (
	// maxContacts is how many surfaces one call handles. The object stays where the last of them stops it.
	maxContacts = 4
	// leastBounce is the speed into a surface, in m/s, below which an object stays on the surface.
	leastBounce = 0.7
)

func (b Bounce) validate() error {
	return errors.Join(
		valid.Range("Gravity", b.Gravity, -100, 100), valid.Range("Drag", b.Drag, 0, 100), valid.Range("Friction", b.Friction, 0, 1000),
		valid.Range("Bounciness", b.Bounciness, 0, 2), valid.Range("Grip", b.Grip, 0, 1), valid.Range("Buoyancy", b.Buoyancy, 0, 100),
	)
}

// Fly implements Flight.
func (b Bounce) Fly(object Piece, level collision.Moment, seconds float64) collision.Pose {
	f := flying{Bounce: &b, Pose: object.Pose, radius: object.Radius(), pull: mgl64.Vec3{0, -b.Gravity, 0}, left: seconds, drag: b.Drag}
	f.getClear(level)
	f.float(level)
	f.Yaw += float64(f.Spin * seconds)
	for range maxContacts {
		way, took := exact.Scale(exact.AddScaled(f.Velocity, f.pull, f.left/2), f.left), duration(f.left)
		hit, found := level.SweepDuring(f.ball(), way, took)
		if !found {
			f.advance(way, 1)
			break
		}
		level = level.Earlier(-duration(float64(f.left * hit.Fraction)))
		f.advance(way, hit.Fraction)
		surface, body := level.Level().SurfaceOf(hit.Material), level.Level().Pose(int(hit.Deck)-1, level.Time())
		f.touch(hit.Normal, body.VelocityAt(f.Position).Add(alongFloor(surface.ConveyorOn(body), hit.Normal)), surface.Friction)
	}
	// The air goes along with a deck that the object rolls on.
	f.Velocity = exact.AddScaled(f.ground, f.Velocity.Sub(f.ground), exact.Exp(-float64(f.drag*seconds)))
	return f.Pose
}

// alongFloor tilts a conveyor's velocity to follow its slope. The sides of a conveyor carry nothing.
func alongFloor(conveyor, normal mgl64.Vec3) mgl64.Vec3 {
	const steepest = 0.5 // the cosine of 60°
	if normal[1] < steepest {
		return mgl64.Vec3{}
	}
	conveyor[1] = -exact.Dot(conveyor, normal) / normal[1]
	return conveyor
}

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// flying is an object during one call of Fly.
type flying struct {
	*Bounce
	collision.Pose
	radius, drag float64
	// pull is its acceleration, which a surface that it rolls on changes, and left is the seconds still to go.
	pull mgl64.Vec3
	left float64
	// rolls says that it is on a floor. ground is the velocity of that floor, or of the water that it is in.
	rolls  bool
	ground mgl64.Vec3
}

func (f *flying) ball() collision.Capsule {
	return collision.Capsule{Position: f.Position.Sub(mgl64.Vec3{0, f.radius, 0}), Radius: f.radius}
}

// getClear pushes the object out of what has been built or moved into it.
func (f *flying) getClear(level collision.Moment) {
	for range maxContacts {
		hit, overlaps := level.Overlap(f.ball())
		if !overlaps {
			return
		}
		f.Position = exact.AddScaled(f.Position, hit.Normal, hit.Depth)
	}
}

func (f *flying) advance(way mgl64.Vec3, share float64) {
	took := float64(f.left * share)
	f.Position, f.Velocity = exact.AddScaled(f.Position, way, share), exact.AddScaled(f.Velocity, f.pull, took)
	f.left -= took
}

// touch bounces the object off a surface that has a velocity, or has it roll on the surface.
func (f *flying) touch(normal, surface mgl64.Vec3, roughness float64) {
	relative := f.Velocity.Sub(surface)
	into := -exact.Dot(relative, normal)
	along := exact.AddScaled(relative, normal, into)
	if into > leastBounce {
		f.Velocity = exact.AddScaled(exact.AddScaled(surface, along, 1-f.Grip), normal, float64(into*f.Bounciness))
		f.Spin = float64(f.Spin * (1 - f.Grip))
		return
	}
	f.Velocity = surface.Add(along)
	load := -exact.Dot(f.pull, normal)
	if load <= 0 {
		return
	}
	f.pull = exact.AddScaled(f.pull, normal, load)
	if f.rolls || f.Gravity == 0 {
		return // the first floor has applied the friction
	}
	f.rolls, f.ground, f.Spin = true, surface, 0
	// Friction is in proportion to how hard the floor pushes: to stop the object's fall, and then to hold it up.
	coefficient := float64(f.Friction*roughness) / math.Abs(f.Gravity)
	along = exact.Scale(exact.Normalize(along), max(0, exact.Len(along)-float64(coefficient*max(into, 0))))
	f.Velocity = surface.Add(along)
	friction, unchecked := float64(coefficient*load), exact.AddScaled(along, f.pull, f.left)
	if exact.Len(unchecked) <= float64(friction*f.left) {
		f.Velocity, f.pull = surface, mgl64.Vec3{}
	} else {
		f.pull = exact.AddScaled(f.pull, exact.Normalize(unchecked), -friction)
	}
}
