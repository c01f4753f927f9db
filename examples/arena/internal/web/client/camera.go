package client

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/systems"
)

// The camera's place from the character's eye, as (right, up, back).
var (
	following    = mgl64.Vec3{0.95, 0.5, 5.2}
	overShoulder = mgl64.Vec3{0.7, 0.25, 1.9}
)

const (
	// lensRadius keeps the corners of the near plane out of walls.
	lensRadius = 0.2
	// mostLag is how far the camera's height trails a jump, a stair or a change of stance.
	mostLag = 0.8
)

// camera follows the character from behind. Its zero value starts with a cut.
type camera struct {
	placed bool
	// height is the pivot's height, zoom how far it is towards overShoulder, and reach the share of its
	// arm that walls allow.
	height, zoom, reach float64
}

func ease(value, target, rate float64, dt time.Duration) float64 {
	return exact.Mix(target, value, math.Exp(-rate*dt.Seconds()))
}

// placeCamera lets dt pass, and returns where the camera is for the view as it is now.
func (s *Session) placeCamera(own ecs.Entity, dt time.Duration) mgl64.Vec3 {
	c, level := &s.camera, s.client.Level()
	state, shown := ecs.Get[components.Movement](s.app, own), ecs.Get[components.Shown](s.app, own)
	pivot := game.Eye(shown.Position, state.Capsule)
	if !c.placed {
		*c = camera{placed: true, height: pivot[1], reach: 1}
	}
	c.height = mgl64.Clamp(ease(c.height, pivot[1], 12, dt), pivot[1]-mostLag, pivot[1]+mostLag)
	c.zoom = ease(c.zoom, flag[float64](s.controls.held.has(Aim)), 12, dt)
	pivot[1] = c.height

	// Only the true capsule is sure to be clear of walls, so the camera sets out from its middle.
	middle := state.Position.Add(mgl64.Vec3{0, state.Capsule.Height / 2, 0})
	pivot = exact.Lerp(middle, pivot, clearShare(level, middle, pivot.Sub(middle)))

	offset := exact.Lerp(following, overShoulder, c.zoom)
	sin, cos := exact.SinCos(s.controls.pitch)
	arm := exact.RotateY(mgl64.Vec3{offset[0], offset[1]*cos - offset[2]*sin, offset[1]*sin + offset[2]*cos}, s.controls.yaw)
	c.reach = min(ease(c.reach, 1, 4, dt), clearShare(level, pivot, arm))
	return exact.AddScaled(pivot, arm, c.reach)
}

func clearShare(level collision.Moment, from, way mgl64.Vec3) float64 {
	lens := collision.Capsule{Position: from.Sub(mgl64.Vec3{0, lensRadius, 0}), Radius: lensRadius}
	if hit, blocked := level.Sweep(lens, way); blocked {
		return max(0, hit.Fraction-0.01/way.Len())
	}
	return 1
}

// aim is what a shot would do now.
type aim struct {
	direction, impact mgl64.Vec3
	// blocked says that something nearer is in the way of what the crosshair is on.
	onTarget, blocked bool
}

// takeAim finds what is under the crosshair, and the line to it from the character's eye.
func (s *Session) takeAim(own ecs.Entity) aim {
	state := ecs.Get[components.Movement](s.app, own)
	eye, lens := game.Eye(state.Position, state.Capsule), s.placeCamera(own, 0)
	view := game.Aim(s.controls.yaw, s.controls.pitch)

	// What lies between the camera and the character is no target.
	const ahead = 0.3
	wanted, _ := s.trace(own, exact.AddScaled(lens, view, eye.Sub(lens).Dot(view)+ahead), view)
	a := aim{direction: exact.Normalize(wanted.Sub(eye))}
	a.impact, a.onTarget = s.trace(own, eye, a.direction)
	a.blocked = exact.Distance(eye, a.impact) < min(exact.Distance(eye, wanted), game.AttackRange)-1
	return a
}

// trace returns where a shot would end among characters as they are drawn, and whether on one of them.
func (s *Session) trace(shooter ecs.Entity, from, direction mgl64.Vec3) (mgl64.Vec3, bool) {
	shot := lagcomp.Shot{
		Origin: from, Direction: direction, Shooter: systems.IDOf(s.app, shooter),
		WorldTime: s.client.Time(), ProxyTime: s.client.ProxyTime(),
	}
	if hit, ok := lagcomp.Trace(s.app, shot, lagcomp.Ray{Length: game.AttackRange}); ok {
		return hit.Point, !hit.Character.IsZero()
	}
	return exact.AddScaled(from, direction, game.AttackRange), false
}

func anglesOf(direction mgl64.Vec3) (yaw, pitch float64) {
	return exact.YawOf(direction), exact.Atan2(direction[1], math.Hypot(direction[0], direction[2]))
}
