package motor

import (
	"cmp"
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// The functions here return a velocity after some time and the displacement on
// the way. Along a straight line they are exact, so frame rate changes nothing.

// drive is the parameters with which a character pursues the stick.
type drive struct {
	top, acceleration, braking float64
	friction, brakingFriction  float64
}

func (g *drive) set(gait *components.Gait, scale *components.Scales, friction, brakingFriction, grip float64) {
	g.top = float64(gait.Speed * scale.Speed)
	g.acceleration = float64(gait.Acceleration * scale.Acceleration * grip)
	g.braking = float64(gait.Braking * scale.Braking * grip)
	g.friction = float64(friction * scale.Friction * grip)
	g.brakingFriction = float64(brakingFriction * scale.BrakingFriction * grip)
}

// driveOfMode sets g for the mode that the character is in.
func (m *Motor) driveOfMode(g *drive) {
	p, set := m.Proposal, m.Settings
	switch m.State.Mode {
	case components.Flying:
		g.set(&set.Fly, &p.Scale, set.FluidFriction, set.FluidFriction, 1)
	case components.Swimming:
		g.set(&set.Swim, &p.Scale, set.FluidFriction, set.FluidFriction, 1)
	default:
		m.driveOnFoot(g)
	}
}

func (m *Motor) driveOnFoot(g *drive) {
	p := m.Proposal
	friction := p.GroundFriction(m.Settings)
	g.set(&p.Gait, &p.Scale, friction.Steering, friction.Braking, cmp.Or(m.State.Grip, 1))
}

// stopSpeed is where braking by friction alone, which never ends, is cut off.
const stopSpeed = 1e-4

// split returns the stick's direction, and its length up to 1.
func split(stick vec) (vec, float64) {
	length := stick.Len()
	if length < 1e-9 {
		return vec{}, 0
	}
	return stick.Scale(1 / length), geom.Min(length, 1)
}

func (g *drive) pursue(v, stick vec, t float64) (end, moved vec) {
	way, amount := split(stick)
	top := float64(g.top * amount)
	if !(top > 0) {
		return g.brake(v, 0, t)
	}
	var braked vec
	if v.Len2() > top*top*(1+1e-9) {
		v, braked = g.brake(v, top, t)
		braked, top = braked.AddScaled(v, -t), v.Len()
	}
	// Steering between two halves of acceleration is accurate to second order.
	half := float64(0.5 * t)
	v, first := accelerate(v, way, g.acceleration, top, half)
	v, second := accelerate(steer(v, way, float64(g.friction*t)), way, g.acceleration, top, half)
	return v, first.Add(second).Add(braked)
}

// steer solves v' = -f (v - |v| way) over f t = amount. It keeps |v| + v·way
// constant while the sideways part decays.
func steer(v, way vec, amount float64) vec {
	speed, along := v.Len(), v.Dot(way)
	decay := exact.Exp(-amount)
	across := v.AddScaled(way, -along).Scale(decay)
	return across.AddScaled(way, 0.5*(speed+along-float64((speed-along)*decay*decay)))
}

// accelerate pushes v along way. At the speed limit, the push only turns it.
func accelerate(v, way vec, rate, limit, t float64) (end, moved vec) {
	end = v.AddScaled(way, rate*t)
	limit2 := float64(limit * limit)
	if end.Len2() <= limit2 || !(rate > 0) {
		return end, v.Add(end).Scale(0.5 * t)
	}
	along := v.Dot(way)
	free := (math.Sqrt(geom.Max(0, float64(along*along)+limit2-v.Len2())) - along) / rate
	free = geom.Clamp(free, 0, t)
	reached := v.AddScaled(way, rate*free)
	end = end.Scale(limit / end.Len())
	return end, v.Add(reached).Scale(0.5*free).AddScaled(reached.Add(end), 0.5*(t-free))
}

// brake solves speed' = -braking - brakingFriction * speed, down to target.
func (g *drive) brake(v vec, target, t float64) (end, moved vec) {
	speed := v.Len()
	if speed == 0 {
		return vec{}, vec{}
	}
	k := geom.Max(0, g.brakingFriction)
	rate := geom.Max(0, g.braking) + float64(k*speed)
	once, twice := decayIntegrals(k, t)
	left, braking := speed-float64(rate*once), t
	if left < target {
		// Newton's method finds when the target is reached; from below it cannot overshoot.
		need := (speed - target) / rate
		left, braking = target, need
		for range 8 {
			if once, twice = decayIntegrals(k, braking); need-once < 1e-8 {
				break
			}
			braking = geom.Min(t, braking+(need-once)/geom.Max(1e-9, 1-float64(k*once)))
		}
	} else if left < stopSpeed && rate > 0 {
		left = target
	}
	distance := float64(speed*braking) - float64(rate*twice) + float64(target*(t-braking))
	return v.Scale(left / speed), v.Scale(distance / speed)
}

// decayIntegrals integrates exp(-k t) from zero, once and twice.
func decayIntegrals(k, t float64) (once, twice float64) {
	x := float64(k * t)
	if x < 1e-3 { // the closed form would cancel to noise
		series := 0.5 - float64(x*(1.0/6-float64(x*(1.0/24))))
		return float64(t * (1 - float64(x*series))), float64(t * t * series)
	}
	once = (1 - exact.Exp(-x)) / k
	return once, (t - once) / k
}

// gravitate applies gravity, which adds no speed beyond terminal.
func gravitate(vy, gravity, terminal, t float64) (end, moved float64) {
	end = vy - float64(gravity*t)
	limit := -math.Copysign(terminal, gravity)
	if (end-limit)*gravity >= 0 {
		return end, float64(0.5 * (vy + end) * t)
	}
	free := (vy - limit) / gravity
	if free <= 0 {
		return vy, float64(vy * t)
	}
	return limit, float64(0.5*(vy+limit)*free) + float64(limit*(t-free))
}
