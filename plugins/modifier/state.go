package modifier

import (
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	maxKinds     = 64
	maxInstances = 8

	// tick divides every move's length, so timers lose nothing to rounding.
	tick = 50 * time.Microsecond
	// endless is the time left of an instance that has no duration.
	endless = math.MaxUint32
	// byStep marks the numbers of predicted instances, so that they never meet the server's.
	byStep = 1 << 15
)

// State is the part of a character's modifiers that no kind has to itself. Read
// a kind with Kind.Level.
type State struct {
	// active has a bit for each kind with anything in its stack, so that an idle
	// move reads no stack.
	active uint64
	// predicted and applied count the instances that steps and the server have added.
	predicted, applied uint16
	// Knockbacks counts the character's knockbacks, and wraps.
	Knockbacks uint8
	// carried is set while a knockback carries the character through a root.
	carried bool
}

// stack is one character's instances of one kind, oldest first. It has no padding.
type stack struct {
	Left    [maxInstances]uint32 // in ticks
	Numbers [maxInstances]uint16
	Levels  [maxInstances]uint8 // zero past the last
	// Holding gathers this move's holds, and Held is the last move's.
	Holding, Held tally
	Level         uint16 `net:"proxy,discrete,max=31"`
	// Barred is the lowest level that the server has refused the owner, or zero.
	Barred uint16
}

// tally is instances on their way to becoming one level.
type tally struct{ Value, Count uint8 }

func (s *stack) count() (n int) {
	for n < maxInstances && s.Levels[n] != 0 {
		n++
	}
	return n
}

func (s *stack) push(level uint8, left uint32, number uint16) {
	n := s.count()
	if n == maxInstances {
		s.drop(0)
		n--
	}
	s.Levels[n], s.Left[n], s.Numbers[n] = level, left, number
}

func (s *stack) drop(i int) {
	copy(s.Left[i:], s.Left[i+1:])
	copy(s.Numbers[i:], s.Numbers[i+1:])
	copy(s.Levels[i:], s.Levels[i+1:])
	const last = maxInstances - 1
	s.Left[last], s.Numbers[last], s.Levels[last] = 0, 0, 0
}

// age runs the timers, and returns how long the last instance to end lasted, or zero.
func (s *stack) age(ticks uint32) (lasted uint32) {
	for i := s.count() - 1; i >= 0; i-- {
		switch left := s.Left[i]; {
		case left <= ticks:
			lasted = max(lasted, left, 1)
			s.drop(i)
		case left != endless:
			s.Left[i] -= ticks
		}
	}
	return lasted
}

// Predicted state has a fixed size, so an app takes the smallest of these that
// holds its kinds.
type (
	stacks8  struct{ Kinds [8]stack }
	stacks12 struct{ Kinds [12]stack }
	stacks16 struct{ Kinds [16]stack }
	stacks24 struct{ Kinds [24]stack }
	stacks32 struct{ Kinds [32]stack }
	stacks48 struct{ Kinds [48]stack }
	stacks64 struct{ Kinds [maxKinds]stack }
)

// store reaches a character's stacks during a move and outside one.
type store struct {
	inMove func(m *systems.Move) []stack
	of     func(e ecs.Entity) []stack
}

func newStore(app *ecs.App, kinds []*kind) store {
	switch n := len(kinds); {
	case n <= 8:
		return storeIn(app, kinds, func(s *stacks8) []stack { return s.Kinds[:] })
	case n <= 12:
		return storeIn(app, kinds, func(s *stacks12) []stack { return s.Kinds[:] })
	case n <= 16:
		return storeIn(app, kinds, func(s *stacks16) []stack { return s.Kinds[:] })
	case n <= 24:
		return storeIn(app, kinds, func(s *stacks24) []stack { return s.Kinds[:] })
	case n <= 32:
		return storeIn(app, kinds, func(s *stacks32) []stack { return s.Kinds[:] })
	case n <= 48:
		return storeIn(app, kinds, func(s *stacks48) []stack { return s.Kinds[:] })
	}
	return storeIn(app, kinds, func(s *stacks64) []stack { return s.Kinds[:] })
}

func storeIn[T any](app *ecs.App, kinds []*kind, stacks func(*T) []stack) store {
	state := systems.Predicted[T](app)
	for i, k := range kinds {
		// Of all that differs in a stack, its level says most.
		path := fmt.Sprintf("Kinds[%d]", i)
		state.Label(path+".Level", k.PluginName()+".Level").Label(path, k.PluginName())
	}
	return store{
		inMove: func(m *systems.Move) []stack { return stacks(state.Of(m)) },
		of: func(e ecs.Entity) []stack {
			if component := ecs.Get[T](app, e); component != nil {
				return stacks(component)
			}
			return nil
		},
	}
}
