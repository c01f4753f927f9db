package rules_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/systems"
)

func TestASwitchOfKindIsPredictedAndKnownToProxies(t *testing.T) {
	match := arenatest.New(t, false)
	ada := match.Enter("Ada", 150*time.Millisecond)
	watcher := match.Enter("Bo", 50*time.Millisecond)
	match.Place(ada, mgl64.Vec3{-23.5, 0, 22})
	ada.BeforeFrame = func(time.Duration) { arenatest.Own[components.Input](ada).Stick = mgl64.Vec2{0, -1} }
	match.Play(time.Second)

	for _, want := range []struct {
		kind          string
		speed, radius float64
	}{{game.Heavy, 4, 0.44}, {game.Runner, 5, 0.34}} {
		// The second message is too soon, and would undo the first.
		for range 2 {
			require.NoError(t, systems.SendToServer(ada.Client, game.SwitchKind{}))
		}
		match.Play(2 * time.Second)

		proxy := watcher.Sees(ada.OnServer())
		assert.Equal(t, want.kind, systems.KindOf(match.App, ada.OnServer()))
		assert.Equal(t, want.kind, systems.KindOf(ada.App, ada.Character()))
		assert.Equal(t, want.kind, systems.KindOf(watcher.App, proxy))
		assert.InDelta(t, want.speed, arenatest.Own[components.Movement](ada).Velocity.Len(), 0.01)
		assert.InDelta(t, want.radius, ecs.Get[components.Movement](watcher.App, proxy).Capsule.Radius, 0.01)
		assert.Equal(t, "Ada", ecs.Get[game.Player](watcher.App, proxy).Name.String())
		assert.Equal(t, "Ada", arenatest.Own[game.Player](ada).Name.String())
	}
	for _, correction := range ada.Corrections {
		assert.Equal(t, systems.CauseEffect, correction.Causes)
	}
}

func TestOneBotInThreeIsHeavy(t *testing.T) {
	match := arenatest.New(t, false)
	var heavies []int
	for i := range 9 {
		bot := match.Enter(game.BotToken(fmt.Sprint("Bot ", i)), 0)
		if systems.KindOf(match.App, bot.OnServer()) == game.Heavy {
			heavies = append(heavies, i)
		}
	}
	assert.Equal(t, []int{2, 4, 6}, heavies)
}
