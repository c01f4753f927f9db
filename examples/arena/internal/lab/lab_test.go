package lab_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func send[T any](t *testing.T, player *harness.Player, message T) {
	t.Helper()
	require.NoError(t, systems.SendToServer(player.Client, message))
}

// enter returns a visitor, and every status that it is sent.
func enter(match *arenatest.Match, rtt time.Duration) (*harness.Player, *[]game.LabStatus) {
	var statuses []game.LabStatus
	player := match.Enter("", rtt, ecs.Func("statuses", func(app *ecs.App) error {
		ecs.On(app, func(_ ecs.Entity, got systems.Received[game.LabStatus]) { statuses = append(statuses, got.Message) })
		return nil
	}))
	match.Play(time.Second)
	return player, &statuses
}

func TestTheRubberBandShowsOnlyWithImmediateDelivery(t *testing.T) {
	for delivery := range game.Delivery(game.DeliveryCount) {
		t.Run(delivery.String(), func(t *testing.T) {
			match := arenatest.New(t, true)
			visitor, _ := enter(match, 200*time.Millisecond)
			send(t, visitor, game.LabSettings{Delivery: delivery})
			arenatest.Own[components.Input](visitor).Stick = mgl64.Vec2{0, -1}
			match.Play(time.Second)

			// It runs towards -Z, and this is what its player sees.
			furthest, pullBack := 1e9, 0.0
			visitor.AfterFrame = func(time.Duration) {
				z := arenatest.Own[components.Shown](visitor).Position[2]
				furthest = min(furthest, z)
				pullBack = max(pullBack, z-furthest)
			}
			send(t, visitor, game.SnareMe{})
			match.Play(time.Second)

			assert.Equal(t, 2, modifier.Snare.Level(visitor.App, visitor.Character()))
			t.Logf("pulled back %.3f m by %d corrections", pullBack, len(visitor.Corrections))
			if delivery == game.Immediate {
				assert.Greater(t, pullBack, 0.5)
			} else {
				assert.Less(t, pullBack, 0.02)
			}
			assert.Equal(t, delivery == game.Acknowledged, len(visitor.Corrections) == 0)
		})
	}
}

func TestTheLabTouchesOnlyItsVisitor(t *testing.T) {
	match := arenatest.New(t, true)
	visitor, statuses := enter(match, 0)
	other, _ := enter(match, 0)
	settings := game.LabSettings{Delivery: game.Immediate, Peaceful: true}
	send(t, visitor, settings)
	send(t, visitor, game.SnareMe{})
	match.Play(500 * time.Millisecond)

	const wait = 500 * time.Millisecond
	assert.Equal(t, []game.LabStatus{{On: true, EffectWait: wait}, {On: true, Settings: settings, EffectWait: wait}}, *statuses)
	assert.True(t, arenatest.Own[game.Player](visitor).Peaceful)
	assert.InDelta(t, 0, exact.Distance(arenatest.Own[debugdraw.Ghost](visitor).Position, game.Arena().Spawns[0].Position), 0.05)

	assert.Zero(t, modifier.Snare.Level(match.App, other.OnServer()))
	assert.Equal(t, game.Acknowledged, ecs.Get[rules.Fighter](match.App, other.OnServer()).Delivery)
	if ghost := ecs.Get[debugdraw.Ghost](other.App, other.Sees(visitor.OnServer())); ghost != nil {
		assert.Zero(t, *ghost)
	}
}

func TestBotsShotsPassThroughAPeacefulVisitor(t *testing.T) {
	match := arenatest.New(t, true)
	visitor, _ := enter(match, 0)
	send(t, visitor, game.LabSettings{Peaceful: true})
	for token, hits := range map[string]uint64{game.BotToken("Yak"): 0, game.Token("Ada"): 1} {
		shooter, before := match.Enter(token, 0), match.Rules.Effects()
		match.Place(shooter, game.Arena().Spawns[0].Position.Add(mgl64.Vec3{0, 0, 3}))
		arenatest.Own[game.AttackInput](shooter).Fire = true
		match.Play(time.Second)
		assert.Equal(t, hits, match.Rules.Effects()-before, token)
		match.Place(shooter, game.Arena().Spawns[1].Position)
	}
}

func TestRequestsAreRateLimitedAndTheNewestSettingsWin(t *testing.T) {
	match := arenatest.New(t, true)
	visitor, statuses := enter(match, 0)
	for i := range 200 {
		send(t, visitor, game.LabSettings{Delivery: game.Delivery(i % 2)})
		send(t, visitor, game.SnareMe{})
		match.Play(10 * time.Millisecond)
	}
	send(t, visitor, game.LabSettings{Delivery: game.Authority})
	send(t, visitor, game.LabSettings{Delivery: game.DeliveryCount})
	match.Play(time.Second)

	assert.EqualValues(t, 2, match.Rules.Effects())
	assert.LessOrEqual(t, len(*statuses), 23)
	assert.Equal(t, game.Authority, (*statuses)[len(*statuses)-1].Settings.Delivery)
}

func TestALabThatIsOffSaysSoAndDoesNothing(t *testing.T) {
	match := arenatest.New(t, false)
	visitor, statuses := enter(match, 0)
	send(t, visitor, game.LabSettings{Delivery: game.Immediate, Peaceful: true})
	send(t, visitor, game.SnareMe{})
	match.Play(time.Second)

	assert.Equal(t, []game.LabStatus{{On: false, EffectWait: 500 * time.Millisecond}}, *statuses)
	assert.Zero(t, match.Rules.Effects())
	assert.False(t, arenatest.Own[game.Player](visitor).Peaceful)
	assert.Nil(t, arenatest.Own[debugdraw.Ghost](visitor))
}
