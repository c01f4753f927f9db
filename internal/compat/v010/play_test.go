package v010_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

func TestShippedAbilities(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	landings := harness.Listen[systems.Landed](g.me.App)
	turns := harness.Listen[turninplace.Started](g.me.App)
	rested := harness.OnServer[stamina.State](g.me).Value

	g.input().Stick = forward
	g.run(1)
	assert.InDelta(t, 6, g.speed(), 0.01)

	harness.Own[sprint.Input](g.me).Level = 1
	g.run(1)
	assert.Greater(t, g.speed(), 6.5)
	assert.EqualValues(t, 1, harness.Seen[sprint.State](g.watcher, g.me.OnServer()).Level)
	assert.Less(t, harness.OnServer[stamina.State](g.me).Value, rested)

	harness.Own[sprint.Input](g.me).Level = 0
	harness.Own[gait.Input](g.me).Gait = gait.Walk
	g.run(1)
	assert.Less(t, g.speed(), 5.0)

	g.input().Stick = mgl64.Vec2{}
	g.input().Jump = true
	g.run(1.5)
	assert.NotEmpty(t, landings.Events)

	g.input().Yaw = 120
	g.run(1.5)
	assert.NotEmpty(t, turns.Events)

	harness.Own[stance.Input](g.me).Stance = stance.Crouch
	g.run(1)
	assert.Less(t, g.state().Capsule.Height, components.DefaultSettings().Capsule.Height)

	shown := harness.Seen[components.Shown](g.watcher, g.me.OnServer())
	assert.InDelta(t, 0, shown.Position.Sub(g.state().Position).Len(), 0.01)
	assert.Empty(t, g.me.Corrections)
}

func TestAGamesOwnAbility(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	seen := harness.Listen[dashed](g.watcher.App)

	harness.Own[heroInput](g.me).Dash = true
	g.run(1.5)
	assert.InDelta(t, -4, g.state().Position[2], 0.05)
	assert.Len(t, seen.Events, 1)

	harness.Own[heroInput](g.me).Hover = true
	g.run(2)
	assert.InDelta(t, 2, harness.Own[components.Movement](g.me).Position[1], 0.1)

	require.NoError(t, systems.Apply(g.App, g.me.OnServer(), reload{Rounds: 3}, systems.Acknowledged()))
	g.run(1)
	assert.EqualValues(t, 5, harness.Seen[heroState](g.watcher, g.me.OnServer()).Ammo)
	assert.Empty(t, g.me.Corrections)
}

func TestAnAbilityPassesThePluginTest(t *testing.T) {
	plugintest.Check(t, hero{}, plugintest.With(lagcomp.Plugin{}), plugintest.Length(2*time.Second), plugintest.Seed(3))
}

func TestModifiersAndDeliveries(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	added := harness.Listen[modifier.Added](g.me.App)
	me := g.me.OnServer()
	g.input().Stick = forward

	handle := must(tar.Apply(g.App, me, 1, modifier.UntilRemoved, systems.Acknowledged()))
	g.run(1.5)
	assert.InDelta(t, 1.5, g.speed(), 0.01)
	assert.Equal(t, []modifier.Added{{Kind: tar.ID(), Level: 1}}, added.Events)
	require.NoError(t, modifier.Remove(g.App, handle, systems.Acknowledged()))
	g.run(1)
	assert.Zero(t, tar.Level(g.App, me))
	assert.Empty(t, g.me.Corrections)

	must(modifier.Snare.Apply(g.App, me, 1, 2*time.Second, clientauth.Delivery(clientauth.Snare)))
	g.run(0.1)
	assert.Equal(t, 1, must(clientauth.StatusOf(g.App, me)).Grants)
	g.run(1)
	assert.InDelta(t, 3, g.speed(), 0.01)

	g.input().Stick = mgl64.Vec2{}
	g.run(2)
	g.me.Corrections = nil
	require.NoError(t, modifier.Knockback(g.App, me, mgl64.Vec3{3, 3, 0}, systems.Immediate()))
	g.run(2)
	require.NotEmpty(t, g.me.Corrections)
	assert.NotZero(t, g.me.Corrections[0].Cause&systems.CauseEffect)

	target := mgl64.Vec3{-5, 0, -12}
	require.NoError(t, forced.Apply(g.App, me, systems.Acknowledged(), forced.Options{}, forced.ArcTo(target, 1, time.Second)))
	g.run(2)
	assert.InDelta(t, 0, g.state().Position.Sub(target).Len(), 0.1)
}

func TestADoorShuts(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	require.NoError(t, g.Server.Switch("door", true, 500*time.Millisecond))
	g.input().Stick = forward
	g.run(3)
	assert.InDelta(t, -7.8+g.state().Capsule.Radius, g.state().Position[2], 0.05)
	assert.Empty(t, g.me.Corrections)

	hit, ok := g.Server.Level().Ray(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{0, 0, -20})
	require.True(t, ok)
	assert.Equal(t, "door", hit.Body.Name)
}

func TestAFerryCarries(t *testing.T) {
	g := start(t, mgl64.Vec3{20, 1.1, 0})
	g.run(6)
	assert.EqualValues(t, 2, g.state().Deck)
	assert.Less(t, g.state().Position[2], -3.0)
	assert.Empty(t, g.me.Corrections)
}

func TestWaterAndLadders(t *testing.T) {
	g := start(t, mgl64.Vec3{-20, 1, 0})
	assert.Equal(t, components.Swimming, g.state().Mode)

	require.NoError(t, g.Server.Respawn(g.me.OnServer(), mgl64.Vec3{40, 0, 0}, 0))
	g.run(0.5)
	g.input().Stick = forward
	onTop := func() bool { return g.state().Grounded() && g.state().Position[1] > 3.9 }
	require.NoError(t, g.RunUntil(5*time.Second, onTop))
}

func TestAShotHitsWhatWasDrawn(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	target := must(g.Server.Spawn(mgl64.Vec3{0, 0, -5}, 0))
	var hits []ecs.Entity
	ecs.On(g.App, func(_ ecs.Entity, f fired) {
		if hit, ok := lagcomp.Trace(g.App, f.Shot, lagcomp.Ray{Length: 50}); ok {
			hits = append(hits, hit.Character)
		}
	})
	g.run(1)
	// The target leaves before the shot reaches the server.
	ecs.Get[components.Input](g.App, target).Stick = mgl64.Vec2{1, 0}
	g.run(0.1)
	harness.Own[heroInput](g.me).Fire = true
	g.run(1)
	assert.Equal(t, []ecs.Entity{target}, hits)
}

func TestCharactersBlock(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	guard := must(g.Server.Spawn(mgl64.Vec3{0, 0, -4}, 0))
	ecs.Get[components.Settings](g.App, guard).Blocks = true
	harness.OnServer[components.Settings](g.me).Blocks = true
	g.run(1)
	g.input().Stick = forward
	g.run(2)
	assert.InDelta(t, -4+2*g.state().Capsule.Radius, g.state().Position[2], 0.1)
}

func TestEntitiesAndMessages(t *testing.T) {
	g := start(t, mgl64.Vec3{})
	said := harness.Listen[systems.Received[chat]](g.App)
	told := harness.Listen[systems.Received[chat]](g.watcher.App)
	gone := harness.Listen[systems.Despawned](g.me.App)

	near := g.App.World().NewEntity()
	ecs.Set(g.App, near, coin{Position: mgl64.Vec3{1, 0, 1}, Worth: 7})
	id := must(g.Server.Replicate(near))
	far := g.App.World().NewEntity()
	ecs.Set(g.App, far, coin{Position: mgl64.Vec3{500, 0, 0}})
	must(g.Server.Replicate(far))
	require.NoError(t, systems.SendToServer(g.me.Client, chat{Word: 1}))
	require.NoError(t, systems.SendToAll(g.Server, chat{Word: 2}))
	g.run(1)

	var worth []uint8
	ecs.Each(g.me.App, func(_ ecs.Entity, c *coin) { worth = append(worth, c.Worth) })
	assert.Equal(t, []uint8{7}, worth)
	mine, ok := systems.Find(g.me.App, id)
	require.True(t, ok)
	assert.Equal(t, components.Proxy, *ecs.Get[components.Role](g.me.App, mine))
	assert.Equal(t, []systems.Received[chat]{{From: g.me.ID(), Message: chat{Word: 1}}}, said.Events)
	assert.Len(t, told.Events, 1)

	require.NoError(t, g.Server.Despawn(near))
	g.run(1)
	assert.Len(t, gone.Events, 1)
	assert.Len(t, g.Server.Clients(nil), 2)
	assert.InDelta(t, link.RTT, g.me.Client.Stats().RTT, float64(50*time.Millisecond))
}
