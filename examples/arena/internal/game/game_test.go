package game_test

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/examples/arena/internal/arenatest"
	"github.com/surefoot-go/surefoot/examples/arena/internal/game"
	"github.com/surefoot-go/surefoot/plugins/stance"
)

func TestSpawnsHavePlainFloorAhead(t *testing.T) {
	level := game.Arena().Level.At(0, nil)
	for _, spawn := range game.Arena().Spawns {
		for metres := range 11 {
			at := exact.AddScaled(spawn.Position, exact.Forward(spawn.Yaw), float64(metres))
			floor, ok := level.Sweep(collision.Capsule{Position: at.Add(mgl64.Vec3{0, 9, 0}), Radius: 0.5, Height: 2}, mgl64.Vec3{0, -10, 0})
			require.True(t, ok, "%v", at)
			assert.Equal(t, game.MaterialFloor, floor.Material, "%v", at)
		}
	}
}

func TestTheLiftsVelocityIsItsPathsDerivative(t *testing.T) {
	const step = time.Millisecond
	level := game.Arena().Level
	for at := step; at < 17*time.Second; at += 37 * step {
		rise := level.Pose(game.Lift, at+step).Position[1] - level.Pose(game.Lift, at-step).Position[1]
		require.InDelta(t, rise/(2*step).Seconds(), level.Pose(game.Lift, at).Velocity[1], 0.002, "at %v", at)
	}
}

func TestTheMapStopsWhomItShould(t *testing.T) {
	for name, c := range map[string]struct {
		from   mgl64.Vec3
		stick  mgl64.Vec2
		stance stance.Stance
		passes bool
	}{
		"the tunnel, standing": {mgl64.Vec3{-4, 0, 18.5}, mgl64.Vec2{1, 0}, stance.Stand, false},
		"the tunnel, crouched": {mgl64.Vec3{-4, 0, 18.5}, mgl64.Vec2{1, 0}, stance.Crouch, true},
		"the steep slope":      {mgl64.Vec3{0, 0, -8}, mgl64.Vec2{0, 1}, stance.Stand, false},
		"the stairs":           {mgl64.Vec3{0, 0, 12}, mgl64.Vec2{0, -1}, stance.Stand, true},
	} {
		match := arenatest.New(t, false)
		player := match.Enter("", 0)
		match.Place(player, c.from)
		arenatest.Own[components.Input](player).Stick, arenatest.Own[stance.Input](player).Stance = c.stick, c.stance
		match.Play(3 * time.Second)
		gone := exact.Distance(c.from, arenatest.Own[components.Movement](player).Position)
		assert.Equal(t, c.passes, gone > 7, "%s: went %.1f m", name, gone)
	}
}

func TestAShotIsPredictedAndWaitsForTheCooldown(t *testing.T) {
	match := arenatest.New(t, false)
	player, watcher := match.Enter("", 200*time.Millisecond), match.Enter("", 0)
	match.Play(time.Second)
	own, seen := arenatest.Heard[game.Shot](player.App), arenatest.Heard[game.Shot](watcher.App)
	fire := func(thenWait time.Duration) {
		ecs.Set(player.App, player.Character(), game.AttackInput{Fire: true, Weapon: game.Stun})
		match.Play(thenWait)
	}

	fire(10 * time.Millisecond)
	require.Len(t, *own, 1)
	assert.InDelta(t, game.Stun.Cooldown(), arenatest.Own[game.AttackState](player).Cooldown, float64(10*time.Millisecond))
	fire(game.Stun.Cooldown())
	require.Len(t, *own, 1)
	fire(time.Second)
	assert.Len(t, *own, 2)
	assert.Equal(t, *own, *seen)
	assert.Empty(t, player.Corrections)
}

func TestNames(t *testing.T) {
	for given, want := range map[string]string{
		"Ada": "Ada", "\ufeff Ada \r\n": "Ada", "<b>&\"%s": "<b>&\"%s", "bot:Ada": "bot:Ada", "": "",
		"❤\ufe0f": "❤\ufe0f", "👩\u200d🚀": "👩\u200d🚀", "Zoe\u0308": "Zoe\u0308",
		strings.Repeat("山", 16): strings.Repeat("山", 16), "می\u200cرود": "می\u200cرود",
	} {
		name, bot, err := game.ParseToken(game.Token(given))
		require.NoError(t, err, given)
		assert.Equal(t, want, name.String())
		assert.False(t, bot)
	}
	for cause, names := range map[string][]string{
		"too long":       {strings.Repeat("a", 17), strings.Repeat("🐐", 13)},
		"cannot be read": {"a\xffb"},
		"an invisible character": {
			"a\x1b[2J", "a\nb", "a\x00b", "a\u009bb", "a\u202eb", "a\u2066b", "a\u200fb", "a\u061cb", "a\u2028b",
			"a\u200bb", "Ada\u3164", "A\u034fda", "Ada\u2800",
		},
		"would be invisible": {
			"\u200d", "\u200c \u200c", "\u3164", "\u115f\u1160", "\uffa0", "\u2800\u2800", "\ufe0f", "\u0301", "\u17b4", "\u200b", "\U0001d159",
		},
	} {
		for _, given := range names {
			_, err := game.ParseName(given)
			require.ErrorContains(t, err, cause, "%+q", given)
			assert.NotRegexp(t, `byte|U\+|UTF`, err.Error())
		}
	}
}

func TestANameFromAServerIsSafeToPrint(t *testing.T) {
	name := game.Name{'a' | 0x1b<<8 | 0xff<<16 | 'b'<<24}
	assert.Equal(t, "a\ufffd\ufffdb", name.String())
}
