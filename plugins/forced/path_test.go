package forced_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/systems"
)

func levelOf(t *testing.T, pieces ...collision.Geometry) systems.Movement {
	all := collision.Box(vec{-100, -1, -100}, vec{100, 0, 100})
	for _, piece := range pieces {
		all = append(all, piece...)
	}
	mesh, err := collision.NewMesh(all)
	require.NoError(t, err)
	return systems.Movement{Level: &collision.Level{Solid: mesh}}
}

func TestEveryShapeCoversItsDistanceAtAnyFrameRate(t *testing.T) {
	hop := forced.Arc(vec{0, 0, 2}, 1, 330*ms)
	for name, c := range map[string]struct {
		legs []forced.Leg
		want vec
	}{
		"constant":        {[]forced.Leg{east(16, 250*ms)}, vec{4, 0, 0}},
		"shorter than ms": {[]forced.Leg{east(1000, ms/2)}, vec{0.5, 0, 0}},
		"move to":         {[]forced.Leg{forced.MoveTo(vec{3, 0, -4}, 400*ms)}, vec{3, 0, -4}},
		"arc":             {[]forced.Leg{hop}, vec{0, 0, 2}},
		"arc to":          {[]forced.Leg{forced.ArcTo(vec{-6, 0, 1}, 2, 900*ms)}, vec{-6, 0, 1}},
		"even push":       {[]forced.Leg{forced.Radial(vec{-3, 1, -4}, 10, 0, 500*ms)}, vec{3, 0, 4}},
		"fading push":     {[]forced.Leg{forced.Radial(vec{-1, 0, 0}, 10, 5, 500*ms)}, vec{4 - 4/math.E, 0, 0}},
		"out of reach":    {[]forced.Leg{forced.Radial(vec{-6, 0, 0}, 10, 5, 500*ms)}, vec{}},
		"from the centre": {[]forced.Leg{forced.Radial(vec{}, 4, 0, 500*ms)}, vec{0, 0, 2}},
		"pull":            {[]forced.Leg{forced.Radial(vec{2, 0, 0}, -30, 5, 500*ms)}, vec{2, 0, 0}},
		"curve":           {[]forced.Leg{forced.Along("roll", 0)}, vec{1, 0, -3}},
		"turned curve":    {[]forced.Leg{forced.Along("roll", 90)}, vec{-3, 0, -1}},
		"chain":           {[]forced.Leg{east(10, 130*ms), forced.Along("roll", 0), east(-20, 45*ms)}, vec{1.4, 0, -3}},
		"chain in a move": {[]forced.Leg{east(100, 3*ms), east(-50, 2*ms), east(25, 4*ms)}, vec{0.3, 0, 0}},
		"chain with hops": {[]forced.Leg{east(10, 130*ms), hop, east(10, 170*ms), hop}, vec{3, 0, 4}},
		"chain to a spot": {[]forced.Leg{forced.Along("roll", 0), forced.MoveTo(vec{7, 0, 7}, 330*ms)}, vec{7, 0, 7}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, frame := range frames {
				p := newPuppet(t, frame, vec{}).force(forced.Options{Tag: 7}, c.legs...).play(2 * second)
				p.hasMoved(c.want, hair)
				assert.Equal(t, []forced.Ended{{Tag: 7, Completed: true}}, p.ended)
				assert.Zero(t, *ecs.Get[forced.State](p.app, p.e), "an idle state is all zero")
			}
		})
	}
}

func TestAnArcAndACurveRuleHeight(t *testing.T) {
	ledge := levelOf(t, collision.Box(vec{-5, 0, -9}, vec{5, 1.4, -1}))
	for _, frame := range frames {
		newPuppet(t, frame, vec{}).force(forced.Options{}, forced.Arc(vec{4, 1, 0}, 2, second)).play(500*ms).hasMoved(vec{2, 2.5, 0}, hair)
		newPuppet(t, frame, vec{}, ledge).force(forced.Options{}, forced.Along("vault", 0)).play(second).hasMoved(vec{0, 1.4, -2}, 0.001)
		newPuppet(t, frame, vec{}, ledge).force(forced.Options{}, forced.ArcTo(vec{0, 1.4, -4}, 2, second)).play(2*second).hasMoved(vec{0, 1.4, -4}, 0.01)
	}
}

func TestGravity(t *testing.T) {
	const fall = -0.5 * 9.8 * 0.25
	for _, frame := range frames {
		for _, c := range []struct {
			gravity    forced.Gravity
			rise, want float64
		}{{forced.ByPath, 0, fall}, {forced.ByPath, 2, 1}, {forced.Off, 0, 0}, {forced.On, 2, fall}} {
			p := newPuppet(t, frame, vec{0, 50, 0}).force(forced.Options{Gravity: c.gravity}, forced.Constant(vec{4, c.rise, 0}, 500*ms))
			p.play(500*ms).hasMoved(vec{2, c.want, 0}, hair)
		}
		// A level leg falls from the speed that a rising one left, and the reverse.
		up := forced.Constant(vec{0, 2, 0}, 130*ms)
		p := newPuppet(t, frame, vec{0, 50, 0}).force(forced.Options{}, up, east(4, 500*ms), up)
		p.play(760*ms).hasMoved(vec{2, 0.26 + 1 + fall + 0.26, 0}, hair)
	}
}

func TestAMoveIsSwept(t *testing.T) {
	wall, step := levelOf(t, collision.Box(vec{2, 0, -20}, vec{2.02, 5, 20})), levelOf(t, collision.Box(vec{2, 0, -20}, vec{20, 0.3, 20}))
	for _, frame := range frames {
		for _, options := range []forced.Options{{}, {Additive: true}} {
			leg := forced.Constant(vec{100, 0, 20}, 100*ms)
			newPuppet(t, frame, vec{}, wall).force(options, leg).play(second).hasMoved(vec{1.66, 0, 2}, 0.02)
			newPuppet(t, frame, vec{}, step).force(options, leg).play(second).hasMoved(vec{10, 0.3, 2}, 0.1)
		}
	}
}

func TestATargetIsReachedAfterALegThatAWallCutShort(t *testing.T) {
	wall := levelOf(t, collision.Box(vec{2, 0, -20}, vec{3, 5, 20}))
	for _, frame := range frames {
		p := newPuppet(t, frame, vec{}, wall).force(forced.Options{}, east(20, 330*ms), forced.MoveTo(vec{-3, 0, 1}, 400*ms))
		p.play(second).hasMoved(vec{-3, 0, 1}, hair)
	}
}

func TestEnds(t *testing.T) {
	for end, want := range map[forced.End]vec{forced.Rest: {}, forced.Resume: {0, 0, -5}, forced.Keep: {8, 0, 0}} {
		for _, frame := range frames {
			options := forced.Options{End: end}
			newPuppet(t, frame, vec{}).run().force(options, east(3, 100*ms), east(8, 150*ms)).play(250*ms).hasVelocity(want, hair)

			stopped := newPuppet(t, frame, vec{}).run().force(options, east(8, second)).play(250 * ms)
			require.NoError(t, forced.Stop(stopped.app, stopped.e, 0, systems.Immediate()))
			stopped.hasVelocity(want, hair)
		}
	}
}

func TestTheRestOfTheLastMoveIsTheCharactersOwn(t *testing.T) {
	for _, frame := range frames {
		p := newPuppet(t, frame, vec{}).run().force(forced.Options{End: forced.Resume}, east(16, 250*ms))
		p.play(second).hasMoved(vec{4, 0, -3.75}, hair)

		thrown := newPuppet(t, frame, vec{}).force(forced.Options{End: forced.Keep}, forced.Arc(vec{2, 3, 0}, 0.5, 500*ms))
		thrown.play(600*ms).hasVelocity(vec{4, 6 - 4 - 0.98, 0}, 0.001)
	}
}
