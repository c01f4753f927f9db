package ecs_test

import (
	"errors"
	"testing"
	"time"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
)

func nothing(time.Duration) error { return nil }

// system is a plugin of one system, which logs its name.
func system(log *[]string, phase ecs.Phase, name string, order ...ecs.Order) ecs.Plugin {
	return ecs.Func(name, func(app *ecs.App) error {
		return app.AddSystem(phase, name, func(time.Duration) error {
			*log = append(*log, name)
			return nil
		}, order...)
	})
}

func TestSystemsRunByPhaseThenOrderThenName(t *testing.T) {
	var log []string
	plugins := []ecs.Plugin{
		system(&log, ecs.Send, "a"),
		system(&log, ecs.Logic, "b", ecs.After("d"), ecs.After("absent").IfPresent()),
		system(&log, ecs.Logic, "c"),
		system(&log, ecs.Logic, "d"),
		system(&log, ecs.Logic, "e", ecs.Before("c"), ecs.Before("a")),
		system(&log, ecs.Receive, "f"),
	}
	for range plugins {
		plugins, log = append(plugins[1:], plugins[0]), nil
		app, err := ecs.New(plugins...)
		require.NoError(t, err)
		require.NoError(t, app.Update(time.Second))
		assert.Equal(t, []string{"f", "d", "b", "e", "c", "a"}, log)
	}
}

type gravity struct{ Pull float64 }

func (g gravity) Build(app *ecs.App) error {
	*ecs.Resource[gravity](app) = g
	return nil
}

func TestAFaultAtStartIsNamed(t *testing.T) {
	var log []string
	plugin := func(build func(app *ecs.App)) ecs.Plugin {
		return ecs.Func("mine", func(app *ecs.App) error {
			build(app)
			return nil
		})
	}
	for want, plugins := range map[string][]ecs.Plugin{
		"frame schedule: cycle: b runs after c runs after b": {
			system(&log, ecs.Logic, "a", ecs.After("b")), system(&log, ecs.Logic, "b", ecs.After("c")), system(&log, ecs.Logic, "c", ecs.After("b")),
		},
		`frame schedule: "a" is ordered against "z", which is missing`:             {system(&log, ecs.Logic, "a", ecs.Before("z"))},
		`frame schedule: "a" in phase send cannot run before "b" in phase receive`: {system(&log, ecs.Send, "a", ecs.Before("b")), system(&log, ecs.Receive, "b")},
		`plugin mine: frame schedule: "a" is added twice`:                          {system(&log, ecs.Logic, "a"), plugin(func(a *ecs.App) { _ = a.AddSystem(ecs.Send, "a", nothing) })},
		"ecs: plugin ecs_test.gravity is listed twice":                             {gravity{}, &gravity{}},
		"plugin mine: needs plugin ecs_test.gravity":                               {plugin(func(a *ecs.App) { a.Require(gravity{}) })},
		"plugin mine: late":                {plugin(func(a *ecs.App) { a.AtStart(func() error { return errors.New("late") }) })},
		"ecs: plugin 2 of 2 is nil":        {gravity{}, (*gravity)(nil)},
		"plugin mine: its function is nil": {ecs.Func("mine", nil)},
	} {
		_, err := ecs.New(plugins...)
		assert.EqualError(t, err, want)
	}
	_, err := ecs.New(system(&log, "lunch", "a"))
	require.ErrorContains(t, err, `phase "lunch"`)
	_, err = ecs.NewIn(&ecs.World{})
	require.ErrorContains(t, err, "NewWorld")
	app, err := ecs.New()
	require.NoError(t, err)
	assert.PanicsWithValue(t, "ecs: the handler of int is nil", func() { ecs.On[int](app, nil) })
}

func TestAnIncludedPluginGivesWayToAListedOne(t *testing.T) {
	includer := ecs.Func("a", func(app *ecs.App) error {
		app.Include(gravity{9.8})
		return nil
	})
	for want, plugins := range map[float64][]ecs.Plugin{9.8: {includer}, 1.6: {includer, gravity{1.6}}} {
		app, err := ecs.New(plugins...)
		require.NoError(t, err)
		assert.Equal(t, want, ecs.Resource[gravity](app).Pull)
	}
}

func TestASystemCanBeAddedLater(t *testing.T) {
	var log []string
	app, err := ecs.New(system(&log, ecs.Logic, "b"))
	require.NoError(t, err)
	require.ErrorContains(t, app.AddSystem(ecs.Logic, "a", nothing, ecs.After("z")), "missing")
	require.NoError(t, app.AddSystem(ecs.Logic, "a", func(time.Duration) error { return app.Update(0) }, ecs.After("b")))
	require.ErrorContains(t, app.Update(0), "system a: ecs: Update was called from")
	require.ErrorContains(t, app.Update(-1), "negative")
	assert.Equal(t, []string{"b"}, log)
}

func TestEventsComeInOrderBetweenSystems(t *testing.T) {
	var log []string
	app, err := ecs.New(system(&log, ecs.Send, "after"))
	require.NoError(t, err)
	e := app.World().NewEntity()
	ecs.On(app, func(who ecs.Entity, text string) {
		assert.Equal(t, e, who)
		log = append(log, text)
	})
	ecs.On(app, func(who ecs.Entity, _ int) {
		log = append(log, "number")
		ecs.Emit(app, who, "from a handler")
	})
	require.NoError(t, app.AddSystem(ecs.Logic, "emit", func(time.Duration) error {
		ecs.Emit(app, e, "first")
		ecs.Emit(app, e, 1)
		ecs.Emit(app, e, "third")
		ecs.Emit(app, e, gravity{}) // nobody listens
		log = append(log, "emitted")
		return nil
	}))
	ecs.Emit(app, e, "from outside")
	require.NoError(t, app.Update(0))
	assert.Equal(t, []string{"from outside", "emitted", "first", "number", "third", "from a handler", "after"}, log)
}

func TestHandlersThatNeverStopAreAnError(t *testing.T) {
	app, err := ecs.New()
	require.NoError(t, err)
	ecs.On(app, func(who ecs.Entity, n int) { ecs.Emit(app, who, n+1) })
	ecs.Emit(app, ecs.Entity{}, 0)
	require.ErrorContains(t, app.Update(0), "keep emitting int")
	require.NoError(t, app.Update(0))
}

func TestAccessToComponents(t *testing.T) {
	type unheardOf struct{}
	world := arche.NewWorld()
	app, err := ecs.NewIn(&world)
	require.NoError(t, err)
	e, gone := world.NewEntity(), world.NewEntity()
	world.RemoveEntity(gone)
	assert.Nil(t, ecs.Get[gravity](app, e))
	for _, entity := range []ecs.Entity{e, gone, {}} {
		ecs.Set(app, entity, gravity{1})
		ecs.Set(app, entity, gravity{2})
	}
	assert.Nil(t, ecs.Get[gravity](app, gone))
	var found []gravity
	ecs.Each(app, func(who ecs.Entity, g *gravity) {
		found = append(found, *g)
		assert.Nil(t, ecs.Get[unheardOf](app, who))
	})
	assert.Equal(t, []gravity{{2}}, found)
	assert.False(t, world.IsLocked())
}

func TestAStartHookThatAnotherAddsBlamesNoPlugin(t *testing.T) {
	_, err := ecs.New(ecs.Func("first to ask", func(a *ecs.App) error {
		a.AtStart(func() error {
			a.AtStart(func() error { return errors.New("the whole app is wrong") })
			return nil
		})
		return nil
	}))
	assert.EqualError(t, err, "the whole app is wrong")
}
