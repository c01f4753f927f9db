package modifier_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/systems"
)

func kindOf(level modifier.Level) modifier.Kind {
	return modifier.Kind{Name: "custom", Levels: []modifier.Level{level}}
}

func TestEachScaleReachesTheMotorAndUnsetIsOne(t *testing.T) {
	for want, level := range map[components.Scales]modifier.Level{
		{Speed: 1, Acceleration: 1, Braking: 1, Friction: 1, BrakingFriction: 1, Gravity: 1, AirControl: 1, Forced: 1}: {},
		{Speed: 2, Acceleration: 3, Braking: 4, Friction: 5, BrakingFriction: 6, Gravity: -7, AirControl: 0, Forced: 2}: {
			Speed: new(2.0), Acceleration: new(3.0), Braking: new(4.0), Friction: new(5.0),
			BrakingFriction: new(6.0), Gravity: new(-7.0), AirControl: new(0.0), ScalesForced: true,
		},
	} {
		var got components.Scales
		kind := kindOf(level)
		kind.Behave = behaving(modifier.Behaviour{Adjust: func(m *systems.Move, _ modifier.Active) { got = m.Scale }})
		o := newOffline(t, 0, kind)
		o.apply(kind, 1, second)
		o.play(10*ms, 10*ms)
		assert.Equal(t, want, got)
	}
}

func TestAKindsAdjustRunsAtItsLevelWhileItIsOn(t *testing.T) {
	spent := map[int]time.Duration{}
	kind := graded("chill", 2)
	kind.Behave = behaving(modifier.Behaviour{Adjust: func(m *systems.Move, on modifier.Active) { spent[on.Resolved] += m.Delta }})
	o := newOffline(t, 0, kind)
	o.apply(kind, 1, 300*ms)
	o.apply(kind, 2, 100*ms)
	o.play(second, 10*ms)
	assert.Equal(t, map[int]time.Duration{1: 200 * ms, 2: 100 * ms}, spent)
}

func TestSlowFallScalesGravity(t *testing.T) {
	o := newOffline(t, 200, modifier.Plugin{})
	o.apply(modifier.SlowFall, 1, 5*second)
	o.play(second, 16*ms)
	assert.InDelta(t, -0.98, o.state().Velocity[1], 1e-9)
}

func TestAGravityCurveGivesTheSameFallAtAnyFrameRate(t *testing.T) {
	glide := kindOf(modifier.Level{GravityCurve: []modifier.GravityPoint{{FallSpeed: 1, Scale: 1}, {FallSpeed: 4, Scale: 0}}})
	var heights []float64
	for _, frame := range []time.Duration{ms, 50 * ms} {
		o := newOffline(t, 200, glide)
		o.apply(glide, 1, modifier.UntilRemoved)
		o.play(4*second, frame)
		assert.InDelta(t, -4, o.state().Velocity[1], 0.001)
		heights = append(heights, o.state().Position[1])
	}
	assert.InDelta(t, heights[0], heights[1], 0.02)
}

func TestStopVertical(t *testing.T) {
	for when, want := range map[modifier.StopVertical][2]float64{
		modifier.Never: {3, -3}, modifier.Always: {0, 0}, modifier.IfFalling: {3, 0}, modifier.IfRising: {0, -3},
	} {
		for i, rise := range []float64{3, -3} {
			kind := kindOf(modifier.Level{StopVertical: when})
			o := newOffline(t, 50, kind)
			o.state().Velocity = mgl64.Vec3{1, rise, 0}
			o.apply(kind, 1, second)
			assert.Equal(t, mgl64.Vec3{1, want[i], 0}, o.state().Velocity)
			o.play(100*ms, 10*ms)
			assert.InDelta(t, want[i]-0.98, o.state().Velocity[1], 1e-9, "only as it starts")
		}
	}
}

func TestAnEndWithinAMoveCountsWhereItFalls(t *testing.T) {
	for _, kind := range []modifier.Kind{modifier.Snare, modifier.Boost, modifier.Root, modifier.Stun, modifier.SlowFall} {
		for lasts := 700 * ms; lasts < 750*ms; lasts += 12 * ms {
			var ends []mgl64.Vec3
			for _, frame := range []time.Duration{ms, 50 * ms} {
				o := newOffline(t, 0, modifier.Plugin{})
				if kind.Name == modifier.SlowFall.Name {
					o = newOffline(t, 100, modifier.Plugin{})
				}
				ecs.Get[components.Input](o.app, o.e).Stick = forward
				o.play(second, frame)
				o.apply(kind, 1, lasts)
				o.play(2*second, frame)
				ends = append(ends, o.state().Position)
			}
			// Rounding the end to a move of 50 ms would be out by up to 25 cm.
			assert.InDelta(t, 0, ends[0].Sub(ends[1]).Len(), 0.035, "%s for %v", kind.Name, lasts)
		}
	}
}

func TestHasteNeedsASprint(t *testing.T) {
	p := newTarget(t, lagged, sprint.Plugin{})
	p.apply(modifier.Haste, 1, modifier.UntilRemoved, acknowledged)
	assert.InDelta(t, runSpeed, p.run().speed(), 0.01)
	ecs.Get[sprint.Input](p.App, p.Character()).Level = 1
	assert.InDelta(t, 8.6*1.5, p.run().speed(), 0.01)
	p.agrees(0)
}

func TestARootLeavesTurningAndAbilitiesAndAStunDoesNot(t *testing.T) {
	type spell struct{ Cast bool }
	for _, c := range []struct {
		kind modifier.Kind
		free bool
	}{{modifier.Root, true}, {modifier.Stun, false}} {
		cast := false
		o := newOffline(t, 0, modifier.Plugin{}, ecs.Func("spell", func(app *ecs.App) error {
			input := systems.Input[spell](app)
			return systems.OnMove(app, systems.Abilities, "spell", func(m *systems.Move) { cast = cast || input.Of(m).Cast })
		}))
		o.state().Velocity[0] = 5
		start := o.state().Position
		o.apply(c.kind, 1, second)
		*ecs.Get[components.Input](o.app, o.e) = components.Input{Stick: forward, Yaw: 90, Jump: true}
		ecs.Get[spell](o.app, o.e).Cast = true
		o.play(300*ms, 10*ms)
		assert.Equal(t, start, o.state().Position)
		assert.Equal(t, c.free, o.state().Yaw == 90)
		assert.Equal(t, c.free, cast)
	}
}

func TestAKnockbackCarriesAStunnedCharacterInEitherOrder(t *testing.T) {
	free := newTarget(t, lagged)
	free.knock(throw, acknowledged)
	free.agrees(0)
	for _, delivery := range []systems.Delivery{immediate, acknowledged} {
		for _, stunFirst := range []bool{true, false} {
			p := newTarget(t, lagged)
			if stunFirst {
				p.apply(modifier.Stun, 1, 3*second, delivery)
			}
			p.knock(throw, delivery)
			if !stunFirst {
				p.apply(modifier.Stun, 1, 3*second, delivery)
			}
			p.play(300 * ms)
			p.run().play(second)
			p.agrees(1)
			assert.InDelta(t, 0, free.truth().Position.Sub(p.truth().Position).Len(), 0.01)
		}
	}
}

func TestALaterRootStopsAKnockbackButNotItsLift(t *testing.T) {
	o := newOffline(t, 0, modifier.Plugin{})
	require.NoError(t, modifier.Knockback(o.app, o.e, throw, immediate))
	o.play(100*ms, 10*ms)
	o.apply(modifier.Root, 1, 2*second)
	o.play(300*ms, 10*ms)
	assert.InDelta(t, 1, o.state().Position[0], 1e-9)
	assert.InDelta(t, 0.82, o.state().Position[1], 0.03)
}
