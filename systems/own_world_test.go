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

func TestAnExistingEntityBecomesACharacter(t *testing.T) {
	type statue struct{ Number uint8 }
	type label struct{ Text string }
	for _, replicatedFirst := range []bool{false, true} {
		g := newGame(t, nil, ecs.Func("statues", func(app *ecs.App) error { systems.Replicated[statue](app); return nil }))
		p, viewer := g.join(lagged, 144), g.watch(rough, 50)
		e := g.App.World().NewEntity()
		ecs.Set(g.App, e, label{"golem"})
		ecs.Set(g.App, e, statue{7})
		if replicatedFirst {
			g.run(second)
		}
		id, copyBefore := systems.IDOf(g.App, e), viewer.Sees(e)

		require.NoError(t, g.Server.MakeCharacter(e, "", mgl64.Vec3{3, 0, 4}, 90))
		g.run(second)
		assert.Equal(t, "golem", ecs.Get[label](g.App, e).Text)
		assert.EqualValues(t, 7, seen[statue](viewer, e).Number)
		assert.InDelta(t, 0, seen[components.Shown](viewer, e).Position.Sub(mgl64.Vec3{3, 0, 4}).Len(), 0.03)
		assert.InDelta(t, 90, seen[components.Shown](viewer, e).Yaw, 0.01)
		if replicatedFirst {
			assert.Equal(t, id, systems.IDOf(g.App, e))
			assert.Equal(t, copyBefore, viewer.Sees(e))
		}

		require.NoError(t, g.Server.Possess(p.ID(), e))
		g.run(second)
		p.input().Stick = east
		g.run(second)
		p.restsInAgreement(0)
		assert.Greater(t, p.state().Position.X(), 7.0)

		assert.ErrorContains(t, g.Server.MakeCharacter(e, "", mgl64.Vec3{}, 0), "already a character")
		assert.ErrorContains(t, g.Server.MakeCharacter(ecs.Entity{}, "", mgl64.Vec3{}, 0), "does not exist")
	}
}

func TestAfterAResetBothRolesReturnErrorsAndANewAppPlays(t *testing.T) {
	g := newGame(t, nil)
	p := g.join(lagged, 144)
	e := p.OnServer()
	g.App.World().Reset()
	p.App.World().Reset()

	_, spawning := g.Server.Spawn(mgl64.Vec3{}, 0)
	for _, err := range []error{
		g.App.Update(ms), p.App.Update(ms), spawning, g.Server.Despawn(e), g.Server.Teleport(e, mgl64.Vec3{}), p.Client.Connect(p.Link),
	} {
		assert.ErrorContains(t, err, "world has been reset")
	}
	assert.Zero(t, p.Character())
	p.Client.Close("reset")
	g.Server.Close("reset")

	server := &systems.Server{}
	app, err := ecs.NewIn(g.App.World(), server)
	require.NoError(t, err)
	npc, err := server.Spawn(mgl64.Vec3{}, 0)
	require.NoError(t, err)
	ecs.Get[components.Input](app, npc).Stick = east
	require.NoError(t, app.Update(200*ms))
	assert.Positive(t, ecs.Get[components.Movement](app, npc).Position.X())
}
