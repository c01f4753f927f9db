// Package arenatest plays the arena's rules on a simulated clock, for tests.
package arenatest

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/lab"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// Match is an arena whose errors fail the test.
type Match struct {
	*harness.Test
	Rules *rules.Rules
	t     testing.TB
}

// New starts a match, with the lab on or off.
func New(t testing.TB, labOn bool) *Match {
	t.Helper()
	server := &systems.Server{}
	r := rules.New(server)
	match := harness.Start(t, harness.Config{
		Plugins: game.Plugins, Server: server, Seed: 1,
		ServerPlugins: []ecs.Plugin{r, lab.Plugin{Server: server, Rules: r, On: labOn}},
	})
	return &Match{match, r, t}
}

// Enter adds a player, and waits until it plays.
func (m *Match) Enter(token string, rtt time.Duration, plugins ...ecs.Plugin) *harness.Player {
	m.t.Helper()
	return m.Test.Enter(harness.PlayerConfig{Client: &systems.Client{Token: token}, Link: simlink.Conditions{RTT: rtt}, Plugins: plugins})
}

// Place moves a player's character, and waits until all have seen it and it can be hit.
func (m *Match) Place(player *harness.Player, position mgl64.Vec3) {
	m.t.Helper()
	require.NoError(m.t, m.Server.Respawn(player.OnServer(), position, 0))
	m.Play(2 * time.Second)
}

// Own returns a component of a player's character, as the player has it.
func Own[T any](player *harness.Player) *T { return ecs.Get[T](player.App, player.Character()) }

// Heard collects an app's events of one type.
func Heard[T any](app *ecs.App) *[]T {
	var events []T
	ecs.On(app, func(_ ecs.Entity, event T) { events = append(events, event) })
	return &events
}
