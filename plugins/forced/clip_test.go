package forced_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

// spin goes 2 m ahead, and turns three quarters of the way round to the left.
var spin = forced.Clip{
	Name:  "spin",
	Curve: forced.Curve{{Time: 200 * ms, Offset: vec{0, 0, -1}}, {Time: 410 * ms, Offset: vec{0, 0, -2}}},
	Yaws:  []float64{200, 270},
}

func TestAClipTurnsTheBodyAlikeAtAnyFrameRate(t *testing.T) {
	for _, frame := range frames {
		for _, others := range [][]ecs.Plugin{{spin}, {spin, turninplace.Plugin{}}} {
			p := newPuppet(t, frame, vec{}, others...)
			ecs.Get[components.Settings](p.app, p.e).Facing = components.TurnToMovement
			p.force(forced.Options{}, forced.Along("spin", 90)).play(150 * ms)
			assert.InDelta(t, -120, p.state().Yaw, hair)
			p.play(second).hasMoved(vec{-2, 0, 0}, hair)
			assert.InDelta(t, 0, p.state().Yaw, hair, "it keeps the last key's yaw, in frames of %v", frame)
		}
	}
}

func TestOnlyAnOverridingClipThatMayTurnDoes(t *testing.T) {
	along := forced.Along("spin", 0)
	for name, start := range map[string]func(p *puppet){
		"no yaws":   func(p *puppet) { p.force(forced.Options{}, forced.Along("roll", 90)) },
		"additive":  func(p *puppet) { p.force(forced.Options{Additive: true}, along) },
		"overruled": func(p *puppet) { p.force(forced.Options{}, along).force(forced.Options{}, east(1, second)) },
		"stunned":   func(p *puppet) { p.modify(modifier.Stun, second).force(forced.Options{}, along) },
	} {
		p := newPuppet(t, 7*ms, vec{}, spin)
		start(p)
		assert.Zero(t, p.play(150*ms).state().Yaw, name)
	}
}

func TestBadClipsAreRefused(t *testing.T) {
	for want, clip := range map[string]forced.Clip{
		"1 Yaws for 2 keys":                                 {Name: "a", Curve: spin.Curve, Yaws: []float64{1}},
		"key 1 has the yaw NaN":                             {Name: "a", Curve: spin.Curve, Yaws: []float64{1, math.NaN()}},
		"no key after time 0":                               {Name: "a"},
		"two different plugins are named forced.Clip(roll)": {Name: "roll", Curve: spin.Curve},
	} {
		_, err := ecs.New(&systems.Server{}, curves, clip)
		assert.ErrorContains(t, err, want)
	}
}

func TestTheHandshakeComparesYaws(t *testing.T) {
	match, err := harness.New(harness.Config{ServerPlugins: []ecs.Plugin{spin}})
	require.NoError(t, err)
	other := spin
	other.Yaws = []float64{200, 271}
	_, err = match.Join(harness.PlayerConfig{Plugins: []ecs.Plugin{other}})
	assert.ErrorContains(t, err, "spin")
	assert.ErrorContains(t, err, "Yaws")
}

func TestFollowingPrefersTheOverridingCurve(t *testing.T) {
	p := newPuppet(t, 10*ms, vec{}, spin)
	following := func() (found []any) {
		p.inStep = func(m *systems.Move, mover *forced.Mover) {
			var names []string
			for name := range mover.Curves() {
				names = append(names, name)
			}
			if curve, elapsed, ok := mover.Following(m); ok {
				found = []any{names[curve], elapsed}
			}
		}
		p.play(10 * ms)
		return found
	}
	assert.Nil(t, following())
	p.force(forced.Options{}, forced.Along("roll", 0)).play(100 * ms)
	p.force(forced.Options{Additive: true}, forced.Along("spin", 0))
	assert.Equal(t, []any{"roll", 100 * ms}, following())
	p.force(forced.Options{}, east(1, second))
	assert.Equal(t, []any{"spin", 10 * ms}, following())
}
