package lagcomp

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/systems"
)

// Shot is a line of fire, and the moment that its shooter was looking at. It is
// flat and takes 68 bytes, so an event can hold it.
type Shot struct {
	// Origin and Direction, a unit vector, are the game's to change: for a
	// muzzle, or for spread from Move.Rand.
	Origin, Direction mgl64.Vec3
	// WorldTime is when the shooter saw platforms, and ProxyTime when it saw others.
	WorldTime, ProxyTime time.Duration
	Shooter              components.NetID
}

// Aimer makes shots in a step.
type Aimer struct {
	picture systems.InputHandle[picture]
	ride    systems.OptionalHandle[attach.State]
}

// Use gives a plugin lag compensation. Call it from Build.
func Use(app *ecs.App) Aimer {
	app.Include(Plugin{})
	return Aimer{systems.Input[picture](app), systems.Optional[attach.State](app)}
}

// Shot returns a shot along the view. It starts eyeHeight above the character's feet, as they
// were drawn in the frame in which the player aimed. Call it before the motor.
//
// A passenger is drawn fixed to its carrier, a little apart from its simulated position, so its
// client reports the difference. That is limited to attach.State.Leeway, and stops at walls.
func (a Aimer) Shot(m *systems.Move, eyeHeight float64) Shot {
	seen, start := a.picture.Of(m), m.StartOnDeck()
	shot := Shot{
		Origin:    start.Add(mgl64.Vec3{0, eyeHeight, 0}),
		Direction: m.View(),
		WorldTime: m.Time,
		Shooter:   m.ID,
	}
	// A combined move began some frames before the last frame that was drawn.
	if since := m.Delta - time.Duration(seen.Frame)*grain; seen.Frame > 0 && since > 0 {
		since = min(since+usualSpare, m.Delta)
		shot.Origin, shot.WorldTime = shot.Origin.Add(travelled(m, start, shot.Origin, since)), m.Time+since
	}
	if ride := a.ride.Of(m); ride != nil && seen.Lean != (mgl64.Vec3{}) {
		lean := exact.Scale(exact.Normalize(seen.Lean), min(exact.Len(seen.Lean), ride.Leeway()))
		shot.Origin = shot.Origin.Add(unobstructed(m, shot.Origin, lean))
	}
	shot.ProxyTime = shot.WorldTime - time.Duration(seen.Lag)*grain
	return shot
}

// travelled returns how far the eye goes in the first part of a move, in which the feet were at start.
func travelled(m *systems.Move, start, eye mgl64.Vec3, part time.Duration) mgl64.Vec3 {
	carried := exact.Scale(m.State.Position.Sub(start), float64(part)/float64(m.Delta))
	return unobstructed(m, eye, exact.AddScaled(carried, m.State.Velocity, float64(part)/float64(time.Second)))
}

// unobstructed cuts short an offset of the eye that the client has chosen, so that it never passes through a wall.
func unobstructed(m *systems.Move, eye, way mgl64.Vec3) mgl64.Vec3 {
	const eyeRadius = 0.05
	if hit, blocked := m.Level().Sweep(ball(eye, eyeRadius), way); blocked {
		return exact.Scale(way, hit.Fraction)
	}
	return way
}

func ball(centre mgl64.Vec3, radius float64) collision.Capsule {
	return collision.Capsule{Position: centre.Sub(mgl64.Vec3{0, radius, 0}), Radius: radius}
}
