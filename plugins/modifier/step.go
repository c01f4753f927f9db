package modifier

import (
	"math"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// tally is the running total and count of some holds, from which their level is resolved.
type tally struct{ Value, Count uint8 }

// combine adds an instance to the total of count others.
func (k *kind) combine(total, count, level int) (int, int) {
	switch {
	case count == 0:
		return level, 1
	case k.Resolve == Max || k.Resolve == Multiply:
		return max(total, level), count + 1
	case k.Resolve == Min:
		return min(total, level), count + 1
	}
	return total + level, count + 1
}

// levelOf turns the total of count instances into a level.
func (k *kind) levelOf(total, count int) int {
	if k.Resolve == Average && count > 1 {
		total = (total + count/2) / count
	}
	return min(total, k.top())
}

// gather adds a hold to a move's others.
func (k *kind) gather(holds *tally, level int) {
	if holds.Count < defaultLimit || k.Resolve != Average {
		total, count := k.combine(int(holds.Value), int(holds.Count), level)
		*holds = tally{uint8(min(total, math.MaxUint8)), uint8(min(count, defaultLimit))}
	}
}

// forbid applies a level's restrictions, all but a root.
func (f *parameters) forbid(m *systems.Move) {
	m.NoJump = m.NoJump || f.NoJump
	m.NoTurn = m.NoTurn || f.NoTurn
	if f.NoAbilities {
		m.BlockAbilities()
	}
}

// pace is the scale of top speed as a move begins and as it ends.
type pace struct {
	before, after float64
	// tail is the seconds left of the move when the scale changes from before to after.
	tail float64
}

// spend scales the move by one kind, whose parameters change after a share of it.
func (r *registry) spend(m *systems.Move, k *kind, before, after *parameters, share float64, speed *pace) {
	if k.OnlySprinting && !r.sprinting(m) {
		return
	}
	scale(m, before, after, share)
	if before.Root && !after.Root && !r.state.Of(m).carried {
		m.State.Velocity[0] = m.State.Inherited[0]
		m.State.Velocity[2] = m.State.Inherited[2]
		speed.before = 0
	}
	speed.before, speed.after = speed.before*before.Speed, speed.after*after.Speed
	if before != after {
		speed.tail = min(speed.tail, m.Seconds*(1-share))
	}
}

func (r *registry) sprinting(m *systems.Move) bool {
	state := r.sprint.Of(m)
	return state != nil && state.Level > 0
}

// scale weighs two levels by their shares of the move, in all but top speed.
func scale(m *systems.Move, before, after *parameters, share float64) {
	by, gravity := before.Scales, before.gravity(m)
	if before != after {
		gravity = exact.Mix(after.gravity(m), gravity, share)
		by.Acceleration = exact.Mix(after.Acceleration, by.Acceleration, share)
		by.Braking = exact.Mix(after.Braking, by.Braking, share)
		by.Friction = exact.Mix(after.Friction, by.Friction, share)
		by.BrakingFriction = exact.Mix(after.BrakingFriction, by.BrakingFriction, share)
		by.AirControl = exact.Mix(after.AirControl, by.AirControl, share)
		by.Forced = exact.Mix(after.Forced, by.Forced, share)
	}
	m.Scale.Gravity *= gravity
	m.Scale.Acceleration *= by.Acceleration
	m.Scale.Braking *= by.Braking
	m.Scale.Friction *= by.Friction
	m.Scale.BrakingFriction *= by.BrakingFriction
	m.Scale.AirControl *= by.AirControl
	m.Scale.Forced *= by.Forced
}

// apply scales top speed. Where that changes within the move, it goes only as
// far as the character could follow in the tail. A plain average would let it
// speed up or brake from the move's start, by more the longer the frame.
func (p *pace) apply(m *systems.Move) {
	gait, friction := &m.Gait, m.Settings.BrakingFriction
	switch m.State.Mode {
	case components.Flying:
		gait, friction = &m.Settings.Fly, m.Settings.FluidFriction
	case components.Swimming:
		gait, friction = &m.Settings.Swim, m.Settings.FluidFriction
	}
	scale, top := p.after, gait.Speed*m.Scale.Speed
	switch {
	case !(top > 0) || math.IsInf(top, 0):
	case p.after > p.before:
		scale = min(p.after, p.before+gait.Acceleration*m.Scale.Acceleration*p.tail/top)
	case p.after < p.before:
		rate := gait.Braking*m.Scale.Braking/top + float64(friction*m.Scale.BrakingFriction*p.before)
		scale = max(p.after, p.before-float64(rate*p.tail))
	}
	m.Scale.Speed *= scale
}
