// .ci/platformer runs this in a copy of the game, which stays short by having no tests of its own.
package main

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

func start(t *testing.T, players int) (*harness.Match, []*harness.Player) {
	w, err := loadWorld()
	require.NoError(t, err)
	r := &rules{world: w}
	r.server = &systems.Server{Admit: r.admit, SnapshotRate: 30}
	match, err := harness.New(harness.Config{Plugins: w.plugins, Server: r.server, ServerPlugins: []ecs.Plugin{r}})
	require.NoError(t, err)
	var all []*harness.Player
	for i := range players {
		p, err := match.Join(harness.PlayerConfig{Link: simlink.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.03}, FPS: float64(45 + 33*i), Spectator: i >= seats})
		require.NoError(t, err)
		all = append(all, p)
	}
	// Bots hold the free seats meanwhile, and may have stunned those who came first.
	require.NoError(t, match.Run(2*time.Second))
	return match, all
}

func TestAHeroClingsToAWallAndJumpsOffIt(t *testing.T) {
	match, players := start(t, seats)
	p := players[0]
	require.NoError(t, match.Server.Teleport(p.OnServer(), mgl64.Vec3{24.3, 7.2, 0}))
	harness.Own[components.Input](p).Stick = mgl64.Vec2{1, 0}
	require.NoError(t, match.RunUntil(2*time.Second, func() bool { return harness.Own[Moves](p).Wall == -1 }))
	harness.Own[components.Input](p).Jump = true
	require.NoError(t, match.Run(100*ms))
	velocity := harness.Own[components.Movement](p).Velocity
	assert.True(t, velocity[0] < -5 && velocity[1] > 8, "%v", velocity)
}

func TestAStompStunsAndScores(t *testing.T) {
	match, players := start(t, seats)
	victim := players[2].OnServer()
	require.Zero(t, modifier.Stun.Level(match.App, victim))
	before := harness.OnServer[Player](players[3]).Score
	over := ecs.Get[components.Movement](match.App, victim).Position.Add(mgl64.Vec3{0, 2.1, 0})
	require.NoError(t, match.Server.Teleport(players[3].OnServer(), over))
	require.NoError(t, match.RunUntil(2*time.Second, func() bool { return modifier.Stun.Level(match.App, victim) > 0 }))
	assert.GreaterOrEqual(t, harness.OnServer[Player](players[3]).Score, before+2)
	assert.Empty(t, players[2].Corrections)
}

func TestBotsPlayTheSameMatchEachTime(t *testing.T) {
	play := func() (places []mgl64.Vec3) {
		match, _ := start(t, 0)
		require.NoError(t, match.Run(20*time.Second))
		ecs.Each(match.App, func(_ ecs.Entity, state *components.Movement) { places = append(places, state.Position) })
		return places
	}
	first := play()
	require.Len(t, first, seats)
	assert.Equal(t, first, play())
}

func TestTwoPlayersAmongBotsAreNeverCorrected(t *testing.T) {
	match, players := start(t, 2)
	stomps, random := harness.Listen[Stomped](match.App), rand.New(rand.NewPCG(1, 2))
	for range 600 {
		for _, p := range players {
			input := harness.Own[components.Input](p)
			input.Stick, input.Rise = mgl64.Vec2{float64(random.IntN(3) - 1), 0}, float64(random.IntN(3)-1)
			input.Jump, input.JumpHeld, input.Drop = random.IntN(2) == 0, random.IntN(4) > 0, random.IntN(6) == 0
			harness.Own[Buttons](p).Dash = random.IntN(5) == 0
		}
		require.NoError(t, match.Run(300*ms))
	}
	assert.NotEmpty(t, stomps.Events)
	for _, p := range players {
		assert.NotZero(t, harness.Own[components.Movement](p).Wraps)
		assert.Empty(t, p.Corrections)
	}
}

func TestLandingOnAnIdlePlayerScoresOnce(t *testing.T) {
	match, players := start(t, seats)
	stomps := harness.Listen[Stomped](match.App)
	require.NoError(t, match.Server.Teleport(players[2].OnServer(), mgl64.Vec3{16, 6, 0}))
	require.NoError(t, match.Server.Teleport(players[3].OnServer(), mgl64.Vec3{16, 7.5, 0}))
	require.NoError(t, match.Run(10*time.Second))
	assert.Len(t, stomps.Events, 1)
	assert.InDelta(t, 6, harness.Own[components.Movement](players[3]).Position[1], 0.01, "it has come down")

	require.NoError(t, match.Server.Teleport(players[3].OnServer(), mgl64.Vec3{16, 7.5, 0}))
	require.NoError(t, match.Run(time.Second))
	assert.Len(t, stomps.Events, 2, "a new jump scores again")
}

func TestTheLadderIsClimbedFromItsLeftEdge(t *testing.T) {
	match, players := start(t, seats)
	p := players[0]
	for _, leg := range []struct{ from, rise, to float64 }{{6, 1, 11}, {11, -1, 6}} {
		require.NoError(t, match.Server.Teleport(p.OnServer(), mgl64.Vec3{5.05, leg.from, 0}))
		require.NoError(t, match.Run(500*ms))
		harness.Own[components.Input](p).Rise = leg.rise
		require.NoError(t, match.Run(2*time.Second))
		assert.InDelta(t, leg.to, harness.Own[components.Movement](p).Position[1], 0.01)
		harness.Own[components.Input](p).Rise = 0
	}
}
