package harness_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

func start(t *testing.T, config harness.Config, player harness.PlayerConfig) (*harness.Match, *harness.Player) {
	t.Helper()
	match, err := harness.New(config)
	require.NoError(t, err)
	p, err := match.Join(player)
	require.NoError(t, err)
	return match, p
}

// frames collects the lengths of an app's frames.
func frames(t *testing.T, app *ecs.App) *[]time.Duration {
	var lengths []time.Duration
	require.NoError(t, app.AddSystem(ecs.Logic, "frames", func(dt time.Duration) error {
		lengths = append(lengths, dt)
		return nil
	}))
	return &lengths
}

func TestEachEndRunsAtItsOwnRate(t *testing.T) {
	match, p := start(t, harness.Config{TickRate: 30}, harness.PlayerConfig{})
	ticks, own := frames(t, match.App), frames(t, p.App)
	began := match.Now()
	require.NoError(t, match.Run(10*time.Second))
	assert.Equal(t, 10*time.Second, match.Now()-began)
	assert.Equal(t, []int{300, 1440}, []int{len(*ticks), len(*own)})

	require.NoError(t, p.SetFPS(50))
	p.ClockRate, *own = 1.5, nil
	require.NoError(t, match.Run(time.Second))
	require.Len(t, *own, 50)
	assert.Equal(t, 30*ms, (*own)[49])
}

func TestAFreezeEndsInOneLongFrame(t *testing.T) {
	match, p := start(t, harness.Config{}, harness.PlayerConfig{})
	ticks, own := frames(t, match.App), frames(t, p.App)
	match.FreezeServer(300 * ms)
	p.Freeze(500 * ms)
	require.NoError(t, p.NextFrame())
	require.Len(t, *own, 1)
	assert.InDelta(t, 0.5, (*own)[0].Seconds(), 0.014)
	assert.InDelta(t, 0.3, (*ticks)[0].Seconds(), 0.034)
}

func TestTheSeedDecidesTheMatch(t *testing.T) {
	play := func(seed uint64) systems.Stats {
		match, p := start(t, harness.Config{Seed: seed}, harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * ms, Jitter: 50 * ms, Loss: 0.2}})
		require.NoError(t, match.Run(5*time.Second))
		stats, _ := p.ServerStats()
		return stats
	}
	assert.Equal(t, play(1), play(1))
	assert.NotEqual(t, play(1), play(2))
}

func TestPluginsGoWhereTheyAreListed(t *testing.T) {
	built := map[string]int{}
	plugin := func(name string) []ecs.Plugin {
		return []ecs.Plugin{ecs.Func(name, func(*ecs.App) error { built[name]++; return nil })}
	}
	start(t, harness.Config{Plugins: func() []ecs.Plugin { return plugin("shared") }, ServerPlugins: plugin("server")}, harness.PlayerConfig{Plugins: plugin("client")})
	assert.Equal(t, map[string]int{"shared": 2, "server": 1, "client": 1}, built)
}

func TestCorrectionsAndEventsAreKept(t *testing.T) {
	match, p := start(t, harness.Config{}, harness.PlayerConfig{Link: simlink.Conditions{RTT: 100 * ms}})
	heard := harness.Listen[systems.Teleported](p.App)
	require.NoError(t, match.Server.Teleport(p.OnServer(), [3]float64{9, 0, 0}))
	require.NoError(t, match.RunUntil(time.Second, func() bool { return len(p.Corrections) > 0 }))
	assert.Equal(t, systems.CauseTeleport, p.Corrections[0].Causes)
	assert.Equal(t, []ecs.Entity{p.Character()}, heard.Who)
}

func TestASpectatorHasNoCharacter(t *testing.T) {
	server := &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) { return systems.Admission{Spectator: true}, nil }}
	_, p := start(t, harness.Config{Server: server}, harness.PlayerConfig{Spectator: true})
	assert.NotZero(t, p.ID())
	assert.Nil(t, harness.Own[components.Movement](p))
	assert.Nil(t, harness.OnServer[components.Movement](p))
	assert.Nil(t, harness.Seen[components.Movement](p, ecs.Entity{}))
}

func TestErrorsNameTheirCause(t *testing.T) {
	_, err := harness.New(harness.Config{TickRate: math.NaN()})
	require.ErrorContains(t, err, "TickRate is NaN")

	match, _ := start(t, harness.Config{}, harness.PlayerConfig{})
	_, err = match.Join(harness.PlayerConfig{FPS: -1})
	require.ErrorContains(t, err, "FPS is -1")
	_, err = match.Join(harness.PlayerConfig{Link: simlink.Conditions{Loss: 2}})
	require.ErrorContains(t, err, "Loss is 2")
	require.ErrorContains(t, match.Run(-1), "cannot run")
	require.ErrorContains(t, match.RunUntil(50*ms, func() bool { return false }), "still waiting after 50ms")

	match.Server.Admit = func(systems.Applicant) (systems.Admission, error) { return systems.Admission{}, errors.New("banned") }
	_, err = match.Join(harness.PlayerConfig{})
	require.ErrorContains(t, err, "player 2")
	require.ErrorContains(t, err, "banned")
}
