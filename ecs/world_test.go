package ecs_test

import (
	"testing"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
)

func TestResourceFollowsTheWorld(t *testing.T) {
	app := newApp(t)
	world := app.World()
	assert.Same(t, ecs.Resource[burning](app), arche.GetResource[burning](world))

	id := arche.AddResource(world, &badge{Number: 5})
	assert.Equal(t, 5, ecs.Resource[badge](app).Number)
	world.Resources().Remove(id)
	arche.AddResource(world, &badge{Number: 6})
	assert.Equal(t, 6, ecs.Resource[badge](app).Number)
	world.Resources().Remove(id)
	assert.Zero(t, ecs.Resource[badge](app).Number)
}

func TestANewAppKeepsTheGamesResourcesAndNotTheOldApps(t *testing.T) {
	world := arche.NewWorld()
	arche.AddResource(&world, &badge{Number: 5})
	count := ecs.Func("count", func(app *ecs.App) error {
		ecs.Resource[burning](app).Left += ecs.Resource[badge](app).Number
		return nil
	})
	first, err := ecs.NewIn(&world, count)
	require.NoError(t, err)
	own := ecs.Resource[burning](first)

	_, err = ecs.NewIn(&world, count, ecs.Func("fails", nil))
	require.Error(t, err)
	assert.Same(t, own, arche.GetResource[burning](&world))

	second, err := ecs.NewIn(&world, count)
	require.NoError(t, err)
	assert.Equal(t, 5, ecs.Resource[burning](second).Left)
	assert.NotSame(t, own, ecs.Resource[burning](second))
	assert.Same(t, own, ecs.Resource[burning](first))
}

func TestAListenerSeesTheValueThatSetAdds(t *testing.T) {
	app, seen := newApp(t), ""
	callback := listener.NewCallback(func(_ *arche.World, e arche.EntityEvent) {
		seen = ecs.Get[badge](app, e.Entity).Text
		ecs.RemoveEntity(app, e.Entity)
	}, event.ComponentAdded)
	app.World().SetListener(&callback)
	ecs.Set(app, app.World().NewEntity(), badge{Text: "ada"})
	assert.Equal(t, "ada", seen)
}

func TestAResetStopsTheAppWhereverItHappens(t *testing.T) {
	for name, arrange := range map[string]func(*ecs.App){
		"between frames": func(app *ecs.App) { app.World().Reset() },
		"in a system": func(app *ecs.App) {
			require.NoError(t, app.AddSystem(ecs.Input, "reset", func(time.Duration) error { app.World().Reset(); return nil }))
		},
		"in a handler": func(app *ecs.App) {
			ecs.On(app, func(ecs.Entity, burning) { app.World().Reset() })
			ecs.On(app, func(ecs.Entity, badge) { t.Error("a later event was delivered") })
			ecs.Emit(app, ecs.Entity{}, burning{})
			ecs.Emit(app, ecs.Entity{}, badge{})
		},
	} {
		app := newApp(t)
		first, second := app.World().NewEntity(), app.World().NewEntity()
		require.NoError(t, app.AddSystem(ecs.Logic, "later", func(time.Duration) error { t.Error("a later system ran"); return nil }))
		arrange(app)
		assert.ErrorContains(t, app.Update(0), "world has been reset", name)

		next, err := ecs.NewIn(app.World())
		require.NoError(t, err)
		require.Equal(t, first, app.World().NewEntity(), "arche uses the id again")
		assert.False(t, ecs.Alive(app, first) || ecs.Alive(app, second), name)
		assert.ErrorContains(t, app.Err(), "world has been reset", name)
		assert.NoError(t, next.Update(0), name)
	}
}
