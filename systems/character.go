package systems

import (
	"fmt"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
)

// attach makes a component part of every character.
func (c *core) attach(id arche.ID) {
	if !slices.Contains(c.attached, id) {
		c.attached = append(c.attached, id)
	}
}

// makeCharacter gives an entity whichever of a character's components it lacks.
func (c *core) makeCharacter(e ecs.Entity) {
	world := c.app.World()
	c.editor.Add(e, slices.DeleteFunc(slices.Clone(c.attached), func(id arche.ID) bool { return world.Has(e, id) })...)
	c.unpackInto(e, c.types.Spawn)
}

func (c *core) unpackInto(e ecs.Entity, packed []byte) {
	for _, state := range c.states {
		state.layout.Unpack(c.partOf(e, state.component), packed[state.offset:])
	}
}

// lockWorld keeps steps and hooks from adding or removing anything, which would
// leave the move's pointers stale. An open query is arche's way to lock.
func (c *core) lockWorld() {
	if c.locks++; c.locks == 1 {
		c.lock = c.app.World().Query(&c.everything)
	}
}

func (c *core) unlockWorld() {
	if c.locks--; c.locks == 0 {
		c.lock.Close()
		c.move.busy = false // a step may have panicked
	}
}

func (c *core) shownOf(e ecs.Entity) *components.Shown {
	return (*components.Shown)(c.partOf(e, c.shown))
}

func (c *core) movementOf(e ecs.Entity) *components.Movement {
	return (*components.Movement)(c.partOf(e, c.movement.state.component))
}

func (c *core) movementIn(packed []byte) (movement components.Movement) {
	c.movement.state.layout.Unpack(unsafe.Pointer(&movement), packed[c.movement.state.offset:])
	return movement
}

func (c *core) clockOf(e ecs.Entity) *components.Clock {
	return (*components.Clock)(c.partOf(e, c.clock.state.component))
}

// partOf returns one of the components that every character has.
func (c *core) partOf(e ecs.Entity, id arche.ID) unsafe.Pointer {
	p := c.app.World().GetUnchecked(e, id)
	if p == nil {
		panic(c.missing(id))
	}
	return p
}

func (c *core) missing(id arche.ID) string {
	info, _ := arche.ComponentInfo(c.app.World(), id)
	return fmt.Sprintf("systems: %v was removed from a character, whose components are fixed at spawn", info.Type)
}
