package systems_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAcknowledgedEffectsNeedNoCorrection(t *testing.T) {
	for _, link := range []simlink.Conditions{{}, rough, {RTT: 300 * ms, Jitter: 20 * ms, Loss: 0.05}} {
		for _, fps := range []float64{30, 240} {
			g := newGame(t, nil, gears)
			p := g.join(link, fps)
			mine, servers := heard[shifted](p.App), heard[shifted](g.App)
			p.input().Stick = forward
			furthest := 0.0
			p.AfterFrame = func(time.Duration) {
				require.LessOrEqual(t, p.state().Position[2], furthest, "pulled back")
				furthest = p.state().Position[2]
			}
			var want []shifted
			for gear := range uint8(30) {
				apply(p, freeze{100 * ms}, systems.Acknowledged())
				apply(p, setGear{gear}, systems.Acknowledged())
				want = append(want, shifted{gear})
				g.run(177 * ms)
			}
			p.restsInAgreement(0)
			assert.Equal(t, want, *mine)
			assert.Equal(t, want, *servers)
			assert.Greater(t, furthest, -10.0, "the effects held it up")
		}
	}
}

func TestGoingSilentDoesNotDodgeAnEffect(t *testing.T) {
	for name, silence := range map[string]func(player){
		"outage": func(p player) { p.Link.Outage(1500 * ms) },
		"stall":  func(p player) { p.Link.Stall(1500 * ms) },
		"freeze": func(p player) { p.Freeze(1500 * ms) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, nil, gears)
			p := g.join(simlink.Conditions{RTT: 100 * ms}, 144)
			g.run(second)
			mine, servers := heard[shifted](p.App), heard[shifted](g.App)
			silence(p)
			apply(p, setGear{5}, systems.Acknowledged())
			apply(p, throw{mgl64.Vec3{10, 4, 0}}, systems.Acknowledged())
			g.run(230 * ms)
			assert.Empty(t, *servers, "it waits for the round trip and 150 ms")
			g.run(80 * ms)
			assert.Len(t, *servers, 1)
			g.run(1200 * ms)
			thrown := p.serverState().Position[0]
			p.restsInAgreement(2)
			assert.InDelta(t, 9, thrown, 1)
			assert.InDelta(t, thrown, p.state().Position[0], 0.1, "once only")
			assert.Equal(t, []shifted{{5}}, *mine)
			assert.Equal(t, []shifted{{5}}, *servers)
		})
	}
}

func TestEffectWaitCapsTheDeadline(t *testing.T) {
	for name, c := range map[string]struct {
		wait, rtt   time.Duration
		corrections int
	}{
		"the default is short of a slow link": {0, 700 * ms, 1},
		"a longer one covers it":              {second, 700 * ms, 0},
		"a shorter one cuts a fair link off":  {50 * ms, 200 * ms, 1},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, &systems.Server{Limits: systems.Limits{EffectWait: c.wait}}, gears)
			p := g.join(simlink.Conditions{RTT: c.rtt}, 144)
			p.input().Stick = forward
			g.run(3 * second)
			corrections := heard[systems.Corrected](p.App)
			apply(p, freeze{second}, systems.Acknowledged())
			g.run(3 * second)
			assert.Len(t, *corrections, c.corrections)
		})
	}
}

func TestEffectWaitIsChecked(t *testing.T) {
	for _, wait := range []time.Duration{-ms, 500, 6 * second} {
		_, err := harness.New(harness.Config{Server: &systems.Server{Limits: systems.Limits{EffectWait: wait}}})
		assert.ErrorContains(t, err, "Limits.EffectWait")
	}
}

func TestAFloodOfEffectsRunsEachOnceInOrder(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(rough, 144)
	servers := heard[shifted](g.App)
	var want []shifted
	for gear := range uint8(200) {
		apply(p, setGear{gear}, systems.Acknowledged())
		want = append(want, shifted{gear})
	}
	p.restsInAgreement(2)
	assert.Equal(t, want, *servers)
}

func TestAnAcknowledgedEffectOutlivesItsClient(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.join(lagged, 144)
	e := p.OnServer()
	apply(p, freeze{time.Hour}, systems.Acknowledged())
	require.NoError(t, g.Server.Release(e))
	assert.Equal(t, time.Hour, ecs.Get[gearState](g.App, e).Frozen)
	require.NoError(t, systems.Apply(g.App, e, freeze{time.Hour}, systems.Acknowledged()))
	assert.Equal(t, 2*time.Hour, ecs.Get[gearState](g.App, e).Frozen, "on an NPC it is immediate")
}

func TestApplyNamesWhatIsWrong(t *testing.T) {
	var fromStep error
	meddler := ecs.Func("meddler", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Abilities, "meddler", func(m *systems.Move) {
			if m.Input.Jump {
				fromStep = systems.Apply(app, m.Entity, freeze{second}, systems.Immediate())
			}
		})
	})
	g := newGame(t, nil, gears, meddler)
	p := g.join(lagged, 144)
	now := systems.Immediate()
	require.ErrorContains(t, systems.Apply(p.App, p.Character(), freeze{}, now), "only the server")
	require.ErrorContains(t, systems.Apply(g.App, ecs.Entity{}, freeze{}, now), "not a character")
	require.ErrorContains(t, systems.Apply(g.App, p.OnServer(), shifted{}, now), "systems_test.shifted: no plugin")
	require.ErrorContains(t, systems.Apply(g.App, p.OnServer(), throw{mgl64.Vec3{0, math.NaN(), 0}}, now), "Velocity[1] is not finite")
	refusing := now.After(func(*ecs.App, ecs.Entity) error { return assert.AnError })
	require.ErrorIs(t, systems.Apply(g.App, p.OnServer(), freeze{second}, refusing), assert.AnError)

	ecs.Get[components.Input](g.App, g.spawn(mgl64.Vec3{})).Jump = true
	p.restsInAgreement(0)
	require.ErrorContains(t, fromStep, "a step or hook cannot")
}
