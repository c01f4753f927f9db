package structure

import (
	"reflect"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
)

type (
	name    struct{ Text string }
	count   struct{ N [3]int }
	childOf struct{ arche.Relation }
)

func heldNames(e *Editor) (names []string) {
	for _, held := range e.held {
		names = append(names, held.value.Interface().(name).Text)
	}
	return names
}

func TestTheRowsThatArcheWillMoveAreHeld(t *testing.T) {
	world := arche.NewWorld()
	editor := Editor{World: &world}
	nameID, countID, childID := arche.ComponentID[name](&world), arche.ComponentID[count](&world), arche.ComponentID[childOf](&world)
	add := func(text string, ids ...arche.ID) arche.Entity {
		e := world.NewEntity(append(ids, nameID)...)
		(*name)(world.Get(e, nameID)).Text = text
		return e
	}
	child := func(text string, parent arche.Entity) arche.Entity {
		e := add(text, childID)
		world.Relations().Set(e, childID, parent)
		return e
	}
	first := add("first")
	add("middle")
	add("last")
	add("elsewhere", countID)
	mother, father := world.NewEntity(), world.NewEntity()
	eldest := child("eldest", mother)
	child("youngest", mother)
	child("cousin", father)

	for e, want := range map[arche.Entity][]string{first: {"first", "last"}, eldest: {"eldest", "youngest"}, world.NewEntity(countID): nil} {
		from := editor.hold(e)
		assert.Equal(t, want, heldNames(&editor))
		editor.release(from)
	}
	for _, spare := range editor.types[0].spare {
		assert.True(t, spare.IsZero(), "a copy keeps nothing alive once the change is over")
	}
	assert.False(t, world.IsLocked())
}

func TestPointersAreFoundAtAnyDepth(t *testing.T) {
	assert.False(t, HoldsPointers(reflect.TypeFor[count]()))
	assert.True(t, HoldsPointers(reflect.TypeFor[[2]struct{ inner struct{ list []int } }]()))
	assert.True(t, HoldsPointers(reflect.TypeFor[struct{ Err error }]()))
}
