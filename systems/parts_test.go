package systems_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

// cargo takes over a third of what one entity may have, and is another type for each T.
type cargo[T any] struct{ Loads [55]float32 }

var cargoes = declares(func(app *ecs.App) {
	systems.Replicated[cargo[int8]](app)
	systems.Replicated[cargo[int16]](app)
	systems.Replicated[cargo[int32]](app)
})

func load[T any](g game, e ecs.Entity, amount float32) {
	var c cargo[T]
	c.Loads[54] = amount
	ecs.Set(g.App, e, c)
}

func TestTheSizeLimitIsForOneEntity(t *testing.T) {
	g := newGame(t, nil, cargoes)
	viewer := g.watch(lagged, 50)
	e, other := g.App.World().NewEntity(), g.App.World().NewEntity()
	load[int8](g, e, 1)
	load[int16](g, e, 2)
	load[int32](g, other, 3)
	g.run(second)
	assert.InDelta(t, 3, seen[cargo[int32]](viewer, other).Loads[54], 0)

	load[int32](g, e, 4)
	err := g.Run(second)
	require.ErrorContains(t, err, "over the limit of 600")
	require.ErrorContains(t, err, "cargo[int32]")
	g.run(second)
	assert.InDelta(t, 2, seen[cargo[int16]](viewer, e).Loads[54], 0, "what fitted is still sent")
	assert.Nil(t, seen[cargo[int32]](viewer, e))

	copyOf := viewer.Sees(e)
	ecs.Remove[cargo[int8]](g.App, e)
	g.run(second)
	assert.Equal(t, copyOf, viewer.Sees(e), "it is the same entity")
	assert.Nil(t, seen[cargo[int8]](viewer, e))
	assert.InDelta(t, 4, seen[cargo[int32]](viewer, e).Loads[54], 0)
}

func TestACharacterThatGainsAComponentRunsOnSmoothly(t *testing.T) {
	g := newGame(t, nil, cargoes)
	p, viewer := g.join(lagged, 144), g.watch(lagged, 50)
	p.input().Stick = east
	g.run(2 * second)
	var last mgl64.Vec3
	for frame := range 60 {
		if frame == 10 {
			load[int16](g, p.OnServer(), 7)
		}
		viewer.nextFrame()
		at := seen[components.Shown](viewer, p.OnServer()).Position
		if frame > 0 {
			require.InDelta(t, p.state().Velocity[0]/50, at[0]-last[0], 0.01)
		}
		last = at
	}
	assert.InDelta(t, 7, seen[cargo[int16]](viewer, p.OnServer()).Loads[54], 0)
	assert.InDelta(t, 7, own[cargo[int16]](p).Loads[54], 0)
	assert.Empty(t, p.Corrections)
}
