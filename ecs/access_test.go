package ecs_test

import (
	"fmt"
	"runtime/debug"
	"sync"
	"testing"

	arche "github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
)

type (
	badge struct {
		Text   string
		Number int
	}
	burning struct{ Left int }
)

func newApp(t *testing.T) *ecs.App {
	app, err := ecs.New()
	require.NoError(t, err)
	return app
}

var garbage []byte

// The collector races with the changes, so a failure can also end the process.
func TestStringsOutliveStructuralChanges(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(5))
	text := func(n int) string { return fmt.Sprintf("player %016d", n) }
	app, entities := newApp(t), make([]ecs.Entity, 400)
	for i := range 100_000 {
		e := &entities[i*7%len(entities)]
		b := ecs.Get[badge](app, *e)
		if b != nil && b.Text != text(b.Number) {
			t.Fatalf("after %d changes a badge reads %q, not %q", i, b.Text, text(b.Number))
		}
		switch {
		case b == nil || i%11 == 0:
			ecs.RemoveEntity(app, *e)
			*e = app.World().NewEntity()
			ecs.Set(app, *e, badge{text(i), i})
		case ecs.Get[burning](app, *e) == nil:
			ecs.Set(app, *e, burning{3})
		default:
			ecs.Remove[burning](app, *e)
		}
		garbage = make([]byte, 512)
	}
}

func TestRemovingWhatIsMissingDoesNothing(t *testing.T) {
	app := newApp(t)
	e := app.World().NewEntity()
	ecs.Set(app, e, badge{Text: "kept"})
	ecs.Remove[burning](app, e)
	assert.Equal(t, "kept", ecs.Get[badge](app, e).Text)
	ecs.Remove[badge](app, e)
	assert.Nil(t, ecs.Get[badge](app, e))
	for range 2 {
		ecs.RemoveEntity(app, e)
		ecs.Remove[badge](app, e)
		assert.False(t, ecs.Alive(app, e))
	}
}

func TestAPanicInEachUnlocksTheWorld(t *testing.T) {
	app := newApp(t)
	ecs.Set(app, app.World().NewEntity(), burning{})
	assert.PanicsWithValue(t, "the game's bug", func() {
		ecs.Each(app, func(ecs.Entity, *burning) {
			ecs.Each(app, func(ecs.Entity, *burning) { panic("the game's bug") })
		})
	})
	assert.False(t, app.World().IsLocked())
}

// The race detector is what this is for.
func TestFirstReadsCanComeFromSeveralWorkers(t *testing.T) {
	app := newApp(t)
	e := app.World().NewEntity(arche.ComponentID[burning](app.World()))
	lock := app.World().Query(arche.All())
	defer lock.Close()
	var workers sync.WaitGroup
	var resources [8]*badge
	for i := range resources {
		workers.Go(func() {
			assert.NotNil(t, ecs.Get[burning](app, e))
			assert.Nil(t, ecs.Get[badge](app, e))
			resources[i] = ecs.Resource[badge](app)
		})
	}
	workers.Wait()
	for _, resource := range resources {
		assert.Same(t, resources[0], resource)
	}
}

func TestASecondAppTakesTheWorldAndTheFirstSaysSo(t *testing.T) {
	world := arche.NewWorld()
	first, err := ecs.NewIn(&world)
	require.NoError(t, err)
	_, err = ecs.NewIn(&world, ecs.Func("broken", nil))
	require.Error(t, err)
	require.NoError(t, first.Update(0), "an app that failed to start took nothing")

	second, err := ecs.NewIn(&world)
	require.NoError(t, err)
	assert.ErrorContains(t, first.Update(0), "another app has been built over this app's world")
	assert.NoError(t, second.Update(0))
}

func TestAnAppThatWasNeverMadeSaysSo(t *testing.T) {
	for _, app := range []*ecs.App{nil, {}} {
		err := app.Update(0)
		require.ErrorContains(t, err, "make it with ecs.New")
		assert.Equal(t, err, app.AddSystem(ecs.Logic, "mine", nothing))
		assert.PanicsWithValue(t, err, func() { ecs.Get[badge](app, ecs.Entity{}) })
		assert.PanicsWithValue(t, err, func() { ecs.Emit(app, ecs.Entity{}, burning{}) })
	}
}
