package bots

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/examples/mud"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/navigate"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

var badLink = simlink.Conditions{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}

func addBot(t *testing.T, match *arenatest.Match, i int) *harness.Player {
	client := &systems.Client{Token: game.BotToken(nameOf(i))}
	player, err := match.Join(harness.PlayerConfig{
		Client: client, Link: badLink, FPS: 75, Plugins: []ecs.Plugin{Brain{Client: client, Seed: uint64(i)}},
	})
	require.NoError(t, err)
	return player
}

// doings names all that a character is doing, as the server has it.
func doings(app *ecs.App, e ecs.Entity) map[string]bool {
	state, pace := ecs.Get[components.Movement](app, e), ecs.Get[gait.State](app, e)
	doing := map[string]bool{
		"aim": pace.Aiming, pace.Gait.String(): true,
		ecs.Get[stance.State](app, e).Stance.String():              true,
		fmt.Sprint("sprint ", ecs.Get[sprint.State](app, e).Level): true,

		"drained":   ecs.Get[stamina.State](app, e).Drained,
		"turn":      ecs.Get[turninplace.State](app, e).Phase == turninplace.Turning,
		"climb":     ecs.Get[ladder.State](app, e).Climbing(),
		"swim":      state.Mode == components.Swimming,
		"ice":       state.Grounded() && state.Grip < 1,
		"lift":      state.Deck == game.Lift+1 && state.Position[1] > 2.5,
		"turntable": state.Deck == game.Turntable+1,
	}
	for _, kind := range []modifier.Kind{modifier.Snare, modifier.Root, modifier.Stun, modifier.Boost, mud.Kind} {
		doing[kind.Name] = kind.Level(app, e) > 0
	}
	return doing
}

func TestBotsUseEveryAbilityAndPredictItExactly(t *testing.T) {
	match := arenatest.New(t, false)
	dashes, jumps := arenatest.Heard[dash.Dashed](match.App), arenatest.Heard[systems.Jumped](match.App)
	knockbacks := arenatest.Heard[modifier.KnockedBack](match.App)
	var players []*harness.Player
	for i := range 6 {
		players = append(players, addBot(t, match, i))
	}
	unseen := []string{
		"run", "stroll", "walk", "strafe", "aim", "crouch", "prone", "sprint 1", "sprint 2", "drained", "turn",
		"climb", "swim", "ice", "lift", "turntable", "snare", "root", "stun", "boost", "mud",
	}
	for match.Now() < time.Minute || len(unseen) > 0 && match.Now() < 5*time.Minute {
		match.Play(100 * time.Millisecond)
		for _, p := range players {
			doing := doings(match.App, p.OnServer())
			unseen = slices.DeleteFunc(unseen, func(what string) bool { return doing[what] })
		}
	}

	assert.Empty(t, unseen)
	assert.NotEmpty(t, *dashes)
	assert.NotEmpty(t, *jumps)
	assert.NotEmpty(t, *knockbacks)
	for i, p := range players {
		report := Report{Causes: map[systems.Causes]int{}}
		for _, c := range p.Corrections {
			report.Causes[c.Causes]++
		}
		assert.Zero(t, report.Unexplained(), "bot %d: %v", i, p.Corrections)
		if game.Delivery(i%game.DeliveryCount) != game.Acknowledged {
			assert.NotEmpty(t, p.Corrections, "bot %d", i)
		}
	}
}

func TestABotFinishesEveryErrand(t *testing.T) {
	spawns := game.Arena().Spawns
	steering, err := navigation()
	require.NoError(t, err)
	for i := range errands() {
		for _, c := range []struct {
			kind  string
			spawn game.Spawn
		}{
			{game.Runner, spawns[i%len(spawns)]},
			{game.Runner, spawns[(i+3)%len(spawns)]},
			{game.Heavy, spawns[i%len(spawns)]},
		} {
			match := arenatest.New(t, false)
			client := &systems.Client{}
			m := newMind(client, uint64(i))
			player, err := match.Join(harness.PlayerConfig{Client: client, FPS: 40, Plugins: []ecs.Plugin{steering}})
			require.NoError(t, err)
			require.NoError(t, match.Server.SetKind(player.OnServer(), c.kind))
			require.NoError(t, match.Server.Respawn(player.OnServer(), c.spawn.Position, c.spawn.Yaw))
			match.Play(100 * time.Millisecond)
			falls := arenatest.Heard[systems.FellOut](match.App)

			errand := &errands()[i]
			m.app, m.errand = player.App, errand
			require.NoError(t, player.App.AddSystem(ecs.Input, "bot", m.think, ecs.After(navigate.System)))
			blocked := arenatest.Heard[navigate.Blocked](player.App)
			require.NoError(t, match.RunUntil(time.Minute, func() bool {
				return m.errand != errand || m.leg == len(errand.legs)
			}))
			about := fmt.Sprintf("errand %d as %q from %v, at %v", i, c.kind, c.spawn.Position, m.state.Position)
			assert.Same(t, errand, m.errand, about)
			assert.Empty(t, *falls, about)
			assert.Empty(t, *blocked, about)
			assert.Less(t, m.state.Position.Sub(errand.legs[len(errand.legs)-1].to).Len(), 1.5, about)
		}
	}
}

func TestBotsLeaveAPeacefulVisitorAlone(t *testing.T) {
	match := arenatest.New(t, true)
	visitor := match.Enter("Ada", 0)
	require.NoError(t, systems.SendToServer(visitor.Client, game.LabSettings{Peaceful: true}))
	match.Play(time.Second)
	shots := arenatest.Heard[game.Shot](match.App)
	addBot(t, match, 0)
	match.Play(30 * time.Second)
	assert.Empty(t, *shots)

	require.NoError(t, systems.SendToServer(visitor.Client, game.LabSettings{}))
	require.NoError(t, match.RunUntil(time.Minute, func() bool { return len(*shots) > 0 }))
}

func TestOnlyAnEffectOrAGrantExplainsACorrection(t *testing.T) {
	report := Report{Causes: map[systems.Causes]int{
		0: 1, systems.CauseTiming: 2, systems.CauseServerWrite: 4,
		systems.CauseEffect: 8, systems.CauseClaim: 16, systems.CauseEffect | systems.CauseClaim: 32,
	}}
	assert.Equal(t, 7, report.Unexplained())
}
