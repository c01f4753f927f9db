package scenery_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestACharacterThatIsPutOnADistantDeckStaysOnIt(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, scenery.Plugin{})
		ship := build(t, d.App, vec{12, 0.2, 12}, vec{300, 50, 0})
		require.NoError(t, scenery.Steer(d.App, ship, vec{3, 0, 0}, 0))
		for i, put := range []func(e ecs.Entity, to vec) error{d.Server.Teleport, func(e ecs.Entity, to vec) error { return d.Server.Respawn(e, to, 0) }} {
			require.NoError(t, d.Server.Teleport(d.Owner.OnServer(), vec{}))
			d.Play(1.5)
			pose, _ := scenery.PoseOf(d.App, ship)
			require.NoError(t, put(d.Owner.OnServer(), pose.Position.Add(vec{0, 0.1, 0})))
			d.Play(1.5)
			assert.InDelta(t, 50.1, d.Body().Position[1], 0.01, "way %d", i)
		}
	})
}

func TestWorkersChangeNothingOnASteeredDeck(t *testing.T) {
	play := func(workers int) (places []vec) {
		server := &systems.Server{Workers: workers, Interest: systems.Interest{Radius: 9}}
		match, err := harness.New(harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return []ecs.Plugin{scenery.Plugin{}} }})
		require.NoError(t, err)
		ship := build(t, match.App, vec{30, 0.2, 30}, vec{0, 0.1, 0})
		var players []*harness.Player
		for i := range 40 {
			_, err := server.Spawn(vec{float64(i) / 4, 1, 3}, 0)
			require.NoError(t, err)
			p, err := match.Dial(harness.PlayerConfig{Link: rough.Conditions, FPS: 30})
			require.NoError(t, err)
			players = append(players, p)
		}
		for i := range 25 {
			require.NoError(t, scenery.Steer(match.App, ship, exact.Forward(float64(20*i)), 10))
			require.NoError(t, match.Run(100*time.Millisecond))
		}
		for _, p := range players {
			assert.Empty(t, p.Corrections)
		}
		ecs.Each(match.App, func(_ ecs.Entity, state *components.Movement) {
			assert.NotZero(t, state.Deck)
			places = append(places, state.Position)
		})
		return places
	}
	assert.Equal(t, play(0), play(3))
}
