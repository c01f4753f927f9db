package rules_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/examples/arena/internal/rules"
)

func TestAPickupIsTakenInPassingButNotByATeleportAcrossIt(t *testing.T) {
	match := arenatest.New(t, false)
	pickup, aside := game.Arena().Pickups[2], mgl64.Vec3{1.5, 0, 0}
	runner, err := match.Server.Spawn(pickup.Add(aside), 0)
	require.NoError(t, err)
	ecs.Set(match.App, runner, rules.Fighter{})
	match.Play(100 * time.Millisecond)
	require.NoError(t, match.Server.Teleport(runner, pickup.Sub(aside)))
	match.Play(100 * time.Millisecond)
	assert.Zero(t, match.Rules.Effects())

	ecs.Get[components.Movement](match.App, runner).Velocity = mgl64.Vec3{400, 0, 0}
	match.Play(100 * time.Millisecond)
	assert.EqualValues(t, 1, match.Rules.Effects())
}

// "arena characters" spawns each stored character for a moment, wherever it last stood.
func TestACharacterThatIsNoFighterTakesNoPickup(t *testing.T) {
	match := arenatest.New(t, false)
	match.Spawn(game.Arena().Pickups[0])
	match.Play(time.Second)
	assert.Zero(t, match.Rules.Effects())
}
