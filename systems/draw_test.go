package systems_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// stilts draws every character a metre up.
var stilts = ecs.Func("stilts", func(app *ecs.App) error {
	return app.AddSystem(ecs.Draw, "stilts", func(time.Duration) error {
		ecs.Each(app, func(_ ecs.Entity, shown *components.Shown) { shown.Position[1]++ })
		return nil
	})
})

func TestEveryRoleButADedicatedServerDraws(t *testing.T) {
	for name, c := range map[string]struct {
		server *systems.Server
		lift   float64
	}{
		"offline":   {&systems.Server{}, 1},
		"hosted":    {&systems.Server{Listener: simlink.New(1), Hosted: true}, 1},
		"dedicated": {&systems.Server{Listener: simlink.New(1)}, 0},
	} {
		app, err := ecs.New(c.server, stilts)
		require.NoError(t, err)
		e, err := c.server.Spawn(mgl64.Vec3{}, 0)
		require.NoError(t, err)
		ecs.Get[components.Input](app, e).Stick = east
		for range 10 {
			require.NoError(t, app.Update(20*ms))
		}
		at := ecs.Get[components.Movement](app, e).Position
		assert.Equal(t, at.Add(mgl64.Vec3{0, c.lift, 0}), ecs.Get[components.Shown](app, e).Position, name)

		require.NoError(t, app.AddSystem(ecs.Logic, "trap", func(time.Duration) error { return c.server.Teleport(e, mgl64.Vec3{50, 0, 0}) }))
		require.NoError(t, app.Update(20*ms))
		assert.Equal(t, 50.0, ecs.Get[components.Shown](app, e).Position.X(), "%s shows a teleport in its own frame", name)
	}
}

func TestAClientsLogicReadsWhatDrawLeft(t *testing.T) {
	g := newGame(t, nil, stilts)
	p := g.join(lagged, 144)
	p.input().Stick = east
	var read components.Shown
	require.NoError(t, p.App.AddSystem(ecs.Logic, "camera", func(time.Duration) error {
		read = *own[components.Shown](p)
		return nil
	}))
	g.run(second)
	assert.Equal(t, p.state().Position.Add(mgl64.Vec3{0, 1, 0}), read.Position)
}
