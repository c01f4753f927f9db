package wallrun

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/traverse"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// hips and shoulders are where a wall is looked for, as shares of the capsule's height.
	hips, shoulders = 0.4, 0.8
	// mostLean is the vertical part of the normal of a wall that leans by 15°.
	mostLean = 0.26
	// lead is how long before a wall is in reach a run starts, in seconds. It is the longest move, so that
	// at no frame rate does the character hit the wall first.
	lead = 0.125
)

// wall is an upright surface beside the character.
type wall struct {
	collision.Hit
	// out is its horizontal normal, and along the way to run.
	out, along mgl64.Vec3
	// gap is between it and the capsule.
	gap float64
}

// towardsWall returns the direction to a side of a way.
func (side Side) towardsWall(way mgl64.Vec3) mgl64.Vec3 {
	if side == Left {
		return mgl64.Vec3{way[2], 0, -way[0]}
	}
	return mgl64.Vec3{-way[2], 0, way[0]}
}

// findWall looks for a wall within a distance of a point, to one side of a way.
func (p *Plugin) findWall(m *systems.Move, from, way mgl64.Vec3, side Side, distance float64) (wall, bool) {
	hit, found := m.Level().Ray(from, exact.Scale(side.towardsWall(way), distance))
	if !found || math.Abs(hit.Normal[1]) > mostLean || p.Allow != nil && !p.Allow(m, hit) {
		return wall{}, false
	}
	out := exact.Normalize(traverse.Flat(hit.Normal))
	return wall{Hit: hit, out: out, along: side.towardsWall(out), gap: exact.Dot(from.Sub(hit.Point), out) - m.State.Capsule.Radius}, true
}

func atHeight(m *systems.Move, share float64) mgl64.Vec3 {
	return m.State.Position.Add(traverse.Up(float64(share * m.State.Capsule.Height)))
}

// catch starts a run. It follows the motor, because only then have the character and a
// moving wall both reached the end of the move.
func (r *runner) catch(m *systems.Move) {
	if m.State.Mode != components.Falling {
		return
	}
	p, s, stick := r.config.Of(m), r.state.Of(m), traverse.Stick(m)
	if s.cooldown > 0 || exact.Len(stick) < firm || m.NoJump || isHindered(m) || m.Settings.Plane != components.NoPlane {
		return
	}
	// A ray that is square to an oblique approach is longer than the gap.
	distance := float64(1.5*(m.State.Capsule.Radius+p.Reach)) + float64(lead*exact.Len(traverse.Flat(m.State.OwnVelocity())))
	for _, side := range [...]Side{Left, Right} {
		if w, found := p.findWall(m, atHeight(m, hips), exact.Normalize(stick), side, distance); found && r.start(m, &w, side) {
			return
		}
	}
}

// start begins a run on a wall, if the character is set to run along it.
func (r *runner) start(m *systems.Move, w *wall, side Side) bool {
	const (
		// retreat is the speed away from a wall, in m/s, at which a character is leaving it.
		retreat = 0.5
		// otherWall is the least angle between two walls that allows a second run.
		otherWall = 45
	)
	p, s := r.config.Of(m), r.state.Of(m)
	velocity := traverse.VelocityAgainst(m, &w.Hit)
	speed, approach := exact.Dot(velocity, w.along), -exact.Dot(velocity, w.out)
	isAlong := speed >= p.MinSpeed-1e-6 && approach > -retreat && approach <= speed && wantsToRun(m, w.along, w.out)
	isNear := w.gap <= p.Reach+float64(lead*max(approach, 0))
	isSame := s.tired && math.Abs(exact.Turn(s.lastWall, exact.YawOf(w.out))) < otherWall
	if !isAlong || !isNear || isSame || !p.hasRoom(m, w, side, velocity) {
		return false
	}
	*s = State{
		Side: side, Yaw: exact.YawOf(w.along),
		speed: speed, topSpeed: max(speed/max(m.Scale.Speed, 1), m.Gait.Speed), approach: max(approach, 0),
	}
	if w.gap > p.Reach {
		s.flight = (w.gap - p.Reach) / approach
	}
	m.State.Mode = r.mode.ID()
	traverse.Hold(m, &w.Hit)
	m.State.Velocity = velocity
	s.memory = r.watcher.Remember(m)
	r.started.Emit(m, Started{side})
	return true
}

// hasRoom reports whether the wall is tall and long enough, and nothing is in the way ahead or just underfoot.
func (p *Plugin) hasRoom(m *systems.Move, w *wall, side Side, velocity mgl64.Vec3) bool {
	const (
		lookAhead = 0.2 // seconds
		// aside keeps the check of the way ahead off a wall that curves inwards, in metres.
		aside = 0.2
	)
	ahead := exact.Scale(w.along, float64(lookAhead*exact.Dot(velocity, w.along)))
	distance := m.State.Capsule.Radius + w.gap + p.Reach
	for _, from := range [...]mgl64.Vec3{atHeight(m, shoulders), atHeight(m, hips).Add(ahead)} {
		if _, found := p.findWall(m, from, w.along, side, distance); !found {
			return false
		}
	}
	if _, isLanding := m.Floor(m.Settings.StepHeight); isLanding && velocity[1] <= 0 {
		return false
	}
	end := m.State.Position.Add(ahead)
	return m.IsClear(m.State.Position, end) || m.IsClear(m.State.Position, exact.AddScaled(end, w.out, aside))
}
