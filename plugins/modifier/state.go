package modifier

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	// maxInstances is the size of a stack, and the default Limit in a pool.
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
	// active has a bit for each stack, or each slot of a pool, with anything in
	// it, so that an idle move reads none.
	active uint64 `save:"-"`
	// predicted numbers the instances that steps add, and applied counts those that the server has.
	predicted, applied uint16 `save:"-"`
	// Knockbacks counts the character's knockbacks, and wraps.
	Knockbacks uint8
	// carried is set while a knockback carries the character through a root.
	carried bool
}

// store keeps characters' instances: in a stack for each kind, or in a pool.
// Methods that take an entity work outside a move, and on any entity.
type store interface {
	add(m *systems.Move, k *kind, instance slot) (taken bool)
	hold(m *systems.Move, k *kind, level int)
	remove(m *systems.Move, which selection)
	// restrict forbids what one kind does, and restrictAll what all do.
	restrict(m *systems.Move, k *kind)
	restrictAll(m *systems.Move)
	// adjust scales the move, runs the timers and calls the kinds' steps.
	adjust(m *systems.Move)

	level(m *systems.Move, k *kind) int
	levelOf(e ecs.Entity, k *kind) int
	longest(e ecs.Entity, k *kind) (ticks uint32)
	hasNumber(e ecs.Entity, k *kind, number uint16) bool

	// A kind's bar is the lowest level that the server has refused the owner, or zero.
	bar(m *systems.Move, k *kind, level uint16)
	barred(m *systems.Move, k *kind) uint16
	barredOf(e ecs.Entity, k *kind) uint16

	save(c *save.Copy) []savedInstance
	restore(c *save.Copy, k *kind, instance slot, saved *savedInstance)
}

// selection picks instances to end. Holds are never among them.
type selection struct {
	// Tags, if any, pick among all kinds in place of Kind.
	Tags         uint64
	Kind, Number uint16
	Scope        scope
}

type scope uint8

const (
	// justOne is the instance with the number.
	justOne scope = iota
	// allSoFar spares those that the server has issued after the number.
	allSoFar
	every
)

// mayOvertake is more instances than can be issued while a removal is on its way.
const mayOvertake = 1024

func (s selection) covers(number uint16) bool {
	issuedSince := number < byStep && (number-s.Number-1)%byStep < mayOvertake
	return number == s.Number || s.Scope == every || s.Scope == allSoFar && !issuedSince
}

// unusedNumber advances a counter to a number that no instance of a kind has.
func (r *registry) unusedNumber(e ecs.Entity, k *kind, counter *uint16, mark uint16) uint16 {
	for {
		*counter++
		if number := *counter%byStep | mark; !r.store.hasNumber(e, k, number) {
			return number
		}
	}
}

func ticksOf(d time.Duration) uint32 { return uint32((d + tick - 1) / tick) }

func durationOf(ticks uint32) time.Duration {
	if ticks == endless {
		return UntilRemoved
	}
	return time.Duration(ticks) * tick
}
