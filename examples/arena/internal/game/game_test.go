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
		strings.Repeat("山", 16): strings.Repeat("山", 16), "می\u200cرود": "می\u200cرود",
	} {
		name, bot, err := game.ParseToken(game.Token(given))
		require.NoError(t, err, given)
		assert.Equal(t, want, name.String())
		assert.False(t, bot)
	}
	for given, cause := range map[string]string{
		strings.Repeat("a", 17): "17 characters", strings.Repeat("🐐", 13): "52 bytes", "a\xffb": "not UTF-8",
		"a\x1b[2J": "U+001B", "a\nb": "U+000A", "a\x00b": "U+0000", "a\u009bb": "U+009B",
		"a\u202eb": "U+202E", "a\u2066b": "U+2066", "a\u200fb": "U+200F", "a\u061cb": "U+061C", "a\u2028b": "U+2028",
	} {
		_, err := game.ParseName(given)
		assert.ErrorContains(t, err, cause, "%q", given)
	}
}

func TestANameFromAServerIsSafeToPrint(t *testing.T) {
	name := game.Name{'a' | 0x1b<<8 | 0xff<<16 | 'b'<<24}
	assert.Equal(t, "a\ufffd\ufffdb", name.String())
}
