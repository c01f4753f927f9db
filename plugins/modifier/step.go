package modifier

import (
	"math"
	"math/bits"
	"time"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/systems"
)

// combine adds an instance to the total of count others.
func (k *kind) combine(total, count, level int) (int, int) {
	switch {
	case count == 0:
		return level, 1
	case k.Resolve == Max:
		return max(total, level), count + 1
	case k.Resolve == Min:
		return min(total, level), count + 1
	}
	return total + level, count + 1
}

// resolve returns the level of the holds and of the instances with more than so many ticks left.
func (k *kind) resolve(s *stack, holds tally, outlasting uint32) int {
	total, count := int(holds.Value), int(holds.Count)
	for i := range s.count() {
		if s.Left[i] > outlasting {
			total, count = k.combine(total, count, int(s.Levels[i]))
		}
	}
	if k.Resolve == Average && count > 1 {
		total = (total + count/2) / count
	}
	return min(total, k.top())
}

// settle brings the level that the game sees up to date, and returns it.
func (k *kind) settle(m *systems.Move, s *stack) int {
	from, to := uint8(s.Level), uint8(k.resolve(s, s.Held, 0))
	switch {
	case from == to:
	case from == 0:
		k.added.Emit(m, Added{k.id, to})
	case to == 0:
		k.removed.Emit(m, Removed{k.id, from})
	default:
		k.changed.Emit(m, Changed{k.id, from, to})
	}
	if s.Level = uint16(to); to > from {
		k.levels[to].start(m)
	}
	return int(to)
}

func ticksOf(d time.Duration) uint32 { return uint32((d + tick - 1) / tick) }

func (r *registry) restrictAll(m *systems.Move) {
	for active := r.state.Of(m).active & r.known; active != 0; active &= active - 1 {
		i := bits.TrailingZeros64(active)
		r.kinds[i].restrict(m, &r.inMove(m)[i])
	}
}

func (k *kind) restrict(m *systems.Move, s *stack) {
	level := &k.levels[k.resolve(s, s.Holding, 0)]
	m.NoJump, m.NoTurn = m.NoJump || level.NoJump, m.NoTurn || level.NoTurn
	// A root that ends within the move is left to pace.
	if level.Root && k.levels[k.resolve(s, s.Holding, ticksOf(m.Delta)-1)].Root {
		m.Rooted = true
	}
	if level.NoAbilities {
		m.BlockAbilities()
	}
}

// pace is the scale of top speed as a move begins and as it ends.
type pace struct {
	before, after float64
	// tail is the seconds left of the move when the one gives way to the other.
	tail float64
}

func (r *registry) adjust(m *systems.Move) {
	state := r.state.Of(m)
	if state.active == 0 && !state.carried {
		return
	}
	stacks, speed := r.inMove(m), pace{1, 1, m.Seconds}
	var stepping uint64
	var levels [maxKinds]uint8
	state.active &= r.known
	for active := state.active; active != 0; active &= active - 1 {
		i := bits.TrailingZeros64(active)
		k, s := r.kinds[i], &stacks[i]
		if levels[i] = r.run(m, k, s, &speed); levels[i] > 0 && k.Step != nil {
			stepping |= k.bit()
		}
		if s.Level == 0 {
			state.active &^= k.bit()
		}
	}
	speed.apply(m)
	for ; stepping != 0; stepping &= stepping - 1 {
		i := bits.TrailingZeros64(stepping)
		r.kinds[i].Step(m, int(levels[i]))
	}
	if state.carried {
		state.carried = carry(m)
	}
}

// run spends the move on one kind, and returns the level that it began at.
func (r *registry) run(m *systems.Move, k *kind, s *stack, speed *pace) uint8 {
	s.Held, s.Holding = s.Holding, tally{}
	level := k.settle(m, s)
	before, after, share := &k.levels[level], &k.levels[level], 1.0
	ticks := ticksOf(m.Delta)
	if lasted := s.age(ticks); lasted > 0 {
		if next := k.settle(m, s); lasted < ticks {
			after, share = &k.levels[next], float64(lasted)/float64(ticks)
		}
	}
	if k.OnlySprinting && !r.sprinting(m) {
		return uint8(level)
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
	return uint8(level)
}

func (r *registry) sprinting(m *systems.Move) bool {
	state := r.sprint.Of(m)
	return state != nil && state.Level > 0
}

// scale weighs two levels by their shares of the move, in all but top speed.
func scale(m *systems.Move, before, after *figures, share float64) {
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
