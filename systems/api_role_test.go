package systems_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAnAppNamesItsRole(t *testing.T) {
	g := newGame(t, nil)
	p := g.join(lagged, 144)
	require.Same(t, g.Server, systems.ServerOf(g.App))
	require.Same(t, p.Client, systems.ClientOf(p.App))
	require.Nil(t, systems.ServerOf(p.App))
	require.Nil(t, systems.ClientOf(g.App))
}

func TestARoleIsKnownToAPluginThatIsBuiltBeforeIt(t *testing.T) {
	var server *systems.Server
	var client *systems.Client
	early := ecs.Func("a", func(app *ecs.App) error {
		server, client = systems.ServerOf(app), systems.ClientOf(app)
		return nil
	})
	host, guest := &systems.Server{}, &systems.Client{}
	_, err := ecs.New(early, host)
	require.NoError(t, err)
	require.Same(t, host, server)
	require.Nil(t, client)

	_, err = ecs.New(early, guest)
	require.NoError(t, err)
	require.Same(t, guest, client)
	require.Nil(t, server)
}

func TestAMoveStartsWhereTheDeckWas(t *testing.T) {
	deck := collision.Body{
		Name: "deck", Mesh: mesh(t, collision.Box(mgl64.Vec3{-1, -1, -1}, mgl64.Vec3{1, 0, 1})),
		Path: collision.Shuttle{To: mgl64.Vec3{10, 0, 0}, Period: 20 * second},
	}
	var start, carried, seconds float64
	g := newGame(t, nil, systems.Movement{Level: &collision.Level{Bodies: []collision.Body{deck}}}, ecs.Func("probe", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Prepare, "probe", func(m *systems.Move) {
			start, carried, seconds = m.Start[0], m.State.Position[0], m.Seconds
		})
	}))
	g.spawn(mgl64.Vec3{})
	g.run(5 * second)
	require.InDelta(t, seconds, carried-start, 1e-9)

	_, now := g.Server.Level().Ray(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, -2, 0})
	_, then := g.Server.LevelAt(0).Ray(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, -2, 0})
	require.False(t, now)
	require.True(t, then)
}
