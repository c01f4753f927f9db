package modifier

import (
	"fmt"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

// maxStacks is the most kinds that can have a stack each.
const maxStacks = 64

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
	s.Levels[n] = level
	s.Left[n] = left
	s.Numbers[n] = number
}

func (s *stack) drop(i int) {
	copy(s.Left[i:], s.Left[i+1:])
	copy(s.Numbers[i:], s.Numbers[i+1:])
	copy(s.Levels[i:], s.Levels[i+1:])
	const last = maxInstances - 1
	s.Left[last] = 0
	s.Numbers[last] = 0
	s.Levels[last] = 0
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
// holds its kinds. Saves list the instances by name instead.
type (
	stacks8 struct {
		Kinds [8]stack `save:"-"`
	}
	stacks12 struct {
		Kinds [12]stack `save:"-"`
	}
	stacks16 struct {
		Kinds [16]stack `save:"-"`
	}
	stacks24 struct {
		Kinds [24]stack `save:"-"`
	}
	stacks32 struct {
		Kinds [32]stack `save:"-"`
	}
	stacks48 struct {
		Kinds [48]stack `save:"-"`
	}
	stacks64 struct {
		Kinds [maxStacks]stack `save:"-"`
	}
)

// stackAccess reaches a character's stacks during a move and outside one.
type stackAccess struct {
	inMove func(m *systems.Move) []stack
	inCopy func(c *save.Copy) []stack
	of     func(e ecs.Entity) []stack
}

func declareStacks(app *ecs.App, kinds []*kind) stackAccess {
	switch n := len(kinds); {
	case n <= 8:
		return stacksIn(app, kinds, func(s *stacks8) []stack { return s.Kinds[:] })
	case n <= 12:
		return stacksIn(app, kinds, func(s *stacks12) []stack { return s.Kinds[:] })
	case n <= 16:
		return stacksIn(app, kinds, func(s *stacks16) []stack { return s.Kinds[:] })
	case n <= 24:
		return stacksIn(app, kinds, func(s *stacks24) []stack { return s.Kinds[:] })
	case n <= 32:
		return stacksIn(app, kinds, func(s *stacks32) []stack { return s.Kinds[:] })
	case n <= 48:
		return stacksIn(app, kinds, func(s *stacks48) []stack { return s.Kinds[:] })
	}
	return stacksIn(app, kinds, func(s *stacks64) []stack { return s.Kinds[:] })
}

func stacksIn[T any](app *ecs.App, kinds []*kind, stacks func(*T) []stack) stackAccess {
	state := systems.Predicted[T](app)
	for i, k := range kinds {
		// Of all that differs in a stack, its level says most.
		path := fmt.Sprintf("Kinds[%d]", i)
		state.Label(path+".Level", k.PluginName()+".Level").Label(path, k.PluginName())
	}
	return stackAccess{
		inMove: func(m *systems.Move) []stack { return stacks(state.Of(m)) },
		inCopy: func(c *save.Copy) []stack { return stacks(save.State[T](c)) },
		of: func(e ecs.Entity) []stack {
			if component := ecs.Get[T](app, e); component != nil {
				return stacks(component)
			}
			return nil
		},
	}
}
