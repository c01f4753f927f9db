package modifier_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestHoppingEscapesNoSnare(t *testing.T) {
	for _, buffer := range []float64{0, 0.15} {
		settings := components.DefaultSettings()
		settings.JumpBuffer = buffer
		atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
			p := newTarget(t, config, systems.Movement{Settings: &settings}).run()
			p.BeforeFrame = func(time.Duration) { p.input().Jump = true }
			p.apply(modifier.Snare, 1, time.Minute, acknowledged)
			p.play(2 * second)
			assert.InDelta(t, runSpeed/2, p.speed(), 0.01)
			p.agrees(0)
		})
	}
}

// glider is a mode that knows nothing of modifiers, and takes back any character that falls.
func glider(velocity func(m *systems.Move) mgl64.Vec3) ecs.Plugin {
	return ecs.Func("glider", func(app *ecs.App) error {
		mode := systems.Mode(app, "glide", func(m *systems.Move) {
			m.State.Yaw, m.OwnFacing = m.Input.Yaw, true
			m.Slide(velocity(m))
		})
		return systems.OnMove(app, systems.Abilities, "glider", func(m *systems.Move) { m.State.Mode = mode.ID() })
	})
}

func steered(m *systems.Move) mgl64.Vec3 {
	return mgl64.Vec3{0, float64(7 * m.Input.Rise), float64(7 * m.Input.Stick[1])}
}

func cruising(*systems.Move) mgl64.Vec3 { return mgl64.Vec3{0, 0, -7} }

// glide runs a test on each kind of glider, 50 m up with the stick forward, in short and long frames.
func glide(t *testing.T, test func(o offline, frame time.Duration)) {
	for _, velocity := range []func(*systems.Move) mgl64.Vec3{steered, cruising} {
		for _, frame := range []time.Duration{ms, 17 * ms, 110 * ms} {
			o := newOffline(t, 50, modifier.Plugin{}, forced.Plugin{}, glider(velocity))
			o.play(ms, ms)
			o.state().Position = mgl64.Vec3{0, 50, 0}
			ecs.Get[components.Input](o.app, o.e).Stick = forward
			test(o, frame)
		}
	}
}

func TestARootOrAStunHoldsACustomMode(t *testing.T) {
	for _, kind := range []modifier.Kind{modifier.Root, modifier.Stun} {
		glide(t, func(o offline, frame time.Duration) {
			input := ecs.Get[components.Input](o.app, o.e)
			input.Rise, input.Yaw = 1, 90
			o.apply(kind, 1, second)
			o.play(second, frame)
			assert.Equal(t, mgl64.Vec3{0, 50, 0}, o.state().Position)
			assert.Equal(t, kind.Name == modifier.Stun.Name, o.state().Yaw == 0, "only a stun stops turning")
			o.play(second, frame)
			assert.InDelta(t, -7, o.state().Position[2], 0.01)
		})
	}
}

func TestAKnockbackFliesItsWholeWayInACustomMode(t *testing.T) {
	const flight = 2 * 4 / 9.8
	for _, stunned := range []bool{false, true} {
		glide(t, func(o offline, frame time.Duration) {
			require.NoError(t, modifier.Knockback(o.app, o.e, mgl64.Vec3{10, 4, 0}, immediate))
			want := mgl64.Vec3{10 * flight, 50, -7 * (2 - flight)}
			if stunned {
				o.apply(modifier.Stun, 1, 3*second)
				want[2] = 0
			}
			o.play(2*second, frame)
			assert.InDeltaSlice(t, want[:], o.state().Position[:], 0.01, "in frames of %v", frame)
		})
	}
}

func TestForcedMovesReplaceOrAddToACustomMode(t *testing.T) {
	for additive, glided := range map[bool]float64{false: -3.5, true: -7} {
		glide(t, func(o offline, frame time.Duration) {
			leg := forced.Constant(mgl64.Vec3{8, 0, 0}, second/2)
			require.NoError(t, forced.Apply(o.app, o.e, immediate, forced.Options{Additive: additive}, leg))
			o.play(second, frame)
			assert.InDeltaSlice(t, []float64{4, 50, glided}, o.state().Position[:], 0.01, "in frames of %v", frame)
		})
	}
}

func TestAKnockbackThrowsAStunnedClimberOffALadder(t *testing.T) {
	o := newOffline(t, 0, modifier.Plugin{}, ladder.Plugin{Ladders: []ladder.Ladder{{Foot: mgl64.Vec3{0, 0, -0.4}, Height: 9}}})
	ecs.Get[components.Input](o.app, o.e).Stick = forward
	o.play(second, 10*ms)
	require.True(t, ecs.Get[ladder.State](o.app, o.e).Climbing())
	require.NoError(t, modifier.Knockback(o.app, o.e, mgl64.Vec3{0, 4, 6}, immediate))
	o.apply(modifier.Stun, 1, 3*second)
	o.play(2*second, 10*ms)
	assert.True(t, o.state().Grounded())
	assert.Greater(t, o.state().Position[2], 7.0)
}

func TestHitsOnACustomModeCostNoCorrection(t *testing.T) {
	atEachRate(t, func(t *testing.T, config harness.PlayerConfig) {
		p := newTarget(t, config, glider(steered)).run()
		p.knock(throw, acknowledged)
		p.apply(modifier.Stun, 1, second, acknowledged)
		p.play(2 * second)
		p.agrees(0)
		assert.Greater(t, p.truth().Position[0], 8.0)
	})
}
