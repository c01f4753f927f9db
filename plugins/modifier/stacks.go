package modifier

import (
	"math/bits"
	"slices"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// stackStore gives each kind a stack of its own. Its instances are a level and
// a time, and proxies see only each kind's level.
type stackStore struct {
	*registry
	stackAccess
	// known has a bit for each kind.
	known uint64
}

func (k *kind) bit() uint64 { return 1 << k.index }

// open returns a character's stack, which later moves will then visit.
func (st *stackStore) open(m *systems.Move, k *kind) *stack {
	st.state.Of(m).active |= k.bit()
	return &st.inMove(m)[k.index]
}

func (st *stackStore) add(m *systems.Move, k *kind, instance slot) bool {
	s := st.open(m, k)
	s.push(instance.Level, instance.Left, instance.Number)
	s.settle(m, k)
	return true
}

func (st *stackStore) hold(m *systems.Move, k *kind, level int) {
	s := st.open(m, k)
	k.gather(&s.Holding, level)
	s.restrict(m, k)
}

func (st *stackStore) remove(m *systems.Move, which selection) {
	s := &st.inMove(m)[which.Kind]
	for i := s.count() - 1; i >= 0; i-- {
		if which.covers(s.Numbers[i]) {
			s.drop(i)
		}
	}
	s.settle(m, st.kinds[which.Kind])
}

// resolve returns the level of the holds and of the instances with more than so many ticks left.
func (s *stack) resolve(k *kind, holds tally, outlasting uint32) int {
	total, count := int(holds.Value), int(holds.Count)
	for i := range s.count() {
		if s.Left[i] > outlasting {
			total, count = k.combine(total, count, int(s.Levels[i]))
		}
	}
	return k.levelOf(total, count)
}

// settle brings the level that the game sees up to date, and returns it.
func (s *stack) settle(m *systems.Move, k *kind) int {
	from, to := uint8(s.Level), uint8(s.resolve(k, s.Held, 0))
	s.Level = uint16(to)
	if from != to {
		k.announce(m, from, to)
	}
	return int(to)
}

func (st *stackStore) restrict(m *systems.Move, k *kind) { st.inMove(m)[k.index].restrict(m, k) }

func (st *stackStore) restrictAll(m *systems.Move) {
	stacks := st.inMove(m)
	for active := st.state.Of(m).active & st.known; active != 0; active &= active - 1 {
		i := bits.TrailingZeros64(active)
		stacks[i].restrict(m, st.kinds[i])
	}
}

func (s *stack) restrict(m *systems.Move, k *kind) {
	level := &k.levels[s.resolve(k, s.Holding, 0)]
	level.forbid(m)
	// A root that ends within the move is left to pace.
	if level.Root && k.levels[s.resolve(k, s.Holding, ticksOf(m.Delta)-1)].Root {
		m.Rooted = true
	}
}

func (st *stackStore) adjust(m *systems.Move) {
	state, stacks := st.state.Of(m), st.inMove(m)
	speed := pace{1, 1, m.Seconds}
	var stepping uint64
	var levels [maxStacks]uint8
	state.active &= st.known
	for active := state.active; active != 0; active &= active - 1 {
		i := bits.TrailingZeros64(active)
		k, s := st.kinds[i], &stacks[i]
		levels[i] = st.run(m, k, s, &speed)
		if levels[i] > 0 && k.Step != nil {
			stepping |= k.bit()
		}
		if s.Level == 0 {
			state.active &^= k.bit()
		}
	}
	speed.apply(m)
	for ; stepping != 0; stepping &= stepping - 1 {
		i := bits.TrailingZeros64(stepping)
		st.kinds[i].Step(m, int(levels[i]))
	}
}

// run spends the move on one kind, and returns the level that it began at.
func (st *stackStore) run(m *systems.Move, k *kind, s *stack, speed *pace) uint8 {
	s.Held, s.Holding = s.Holding, tally{}
	level := s.settle(m, k)
	before := &k.levels[level]
	after, share := before, 1.0
	ticks := ticksOf(m.Delta)
	if lasted := s.age(ticks); lasted > 0 {
		if next := s.settle(m, k); lasted < ticks {
			after, share = &k.levels[next], float64(lasted)/float64(ticks)
		}
	}
	st.spend(m, k, before, after, share, speed)
	return uint8(level)
}

func (st *stackStore) level(m *systems.Move, k *kind) int { return int(st.inMove(m)[k.index].Level) }

func (st *stackStore) bar(m *systems.Move, k *kind, level uint16) {
	st.inMove(m)[k.index].Barred = level
}

func (st *stackStore) barred(m *systems.Move, k *kind) uint16 { return st.inMove(m)[k.index].Barred }

// stackOf returns a copy of an entity's stack, which is empty if it has none.
func (st *stackStore) stackOf(e ecs.Entity, k *kind) stack {
	if stacks := st.of(e); stacks != nil {
		return stacks[k.index]
	}
	return stack{}
}

func (st *stackStore) levelOf(e ecs.Entity, k *kind) int { return int(st.stackOf(e, k).Level) }

func (st *stackStore) barredOf(e ecs.Entity, k *kind) uint16 { return st.stackOf(e, k).Barred }

func (st *stackStore) longest(e ecs.Entity, k *kind) uint32 {
	s := st.stackOf(e, k)
	return slices.Max(s.Left[:])
}

func (st *stackStore) hasNumber(e ecs.Entity, k *kind, number uint16) bool {
	s := st.stackOf(e, k)
	return slices.Contains(s.Numbers[:s.count()], number)
}

func (st *stackStore) list(into []Instance, e ecs.Entity, only *kind) []Instance {
	stacks, character := st.of(e), systems.IDOf(st.app, e)
	simulated := st.simulates(e)
	for i, k := range st.kinds {
		if stacks == nil || stacks[i].Level == 0 || only != nil && k != only {
			continue
		}
		s := &stacks[i]
		if !simulated {
			into = append(into, st.describe(k, int(s.Level)))
			continue
		}
		if s.Held.Count > 0 {
			into = append(into, st.describe(k, k.levelOf(int(s.Held.Value), int(s.Held.Count))))
		}
		for j := range s.count() {
			instance := st.describe(k, int(s.Levels[j]))
			instance.Left = durationOf(s.Left[j])
			instance.Handle = Handle{character, k.id, s.Numbers[j]}
			into = append(into, instance)
		}
	}
	return into
}
