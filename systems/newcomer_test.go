package systems_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAServerWriteHasItsCauseWheneverItComes(t *testing.T) {
	for name, before := range map[string]func(player){
		"a respawn":   func(p player) { require.NoError(t, p.game.Server.Respawn(p.OnServer(), vec{}, 0)) },
		"a hand-over": func(p player) { require.NoError(t, p.game.Server.Possess(p.ID(), p.game.spawn(vec{3}))) },
		"a teleport":  func(p player) { require.NoError(t, p.game.Server.Teleport(p.OnServer(), vec{3})) },
		"a silence":   func(p player) { p.Link.Outage(1600 * ms); p.game.run(1500 * ms) },
	} {
		for _, after := range []time.Duration{20 * ms, 60 * ms, 130 * ms} {
			g := newGame(t, nil, gears)
			p := g.join(simlink.Conditions{RTT: 100 * ms}, 20)
			g.run(300 * ms)
			before(p)
			g.run(after)
			onServer[components.Settings](p).Gait.Speed, onServer[gearState](p).Gear = 7, 3
			g.run(800 * ms)
			var causes systems.Causes
			for _, c := range p.Corrections {
				assert.NotZero(t, c.Causes, "%v after %s", after, name)
				causes |= c.Causes
			}
			assert.NotZero(t, causes&systems.CauseServerWrite, "%v after %s", after, name)
			assert.Equal(t, 7.0, own[components.Settings](p).Gait.Speed)
		}
	}
}

// The message that gives a client its character can be lost, and arrive a round trip late.
func TestANewcomersAcknowledgedEffectCostsNoCorrection(t *testing.T) {
	g := newGame(t, nil, gears)
	for i := range 20 {
		joining, err := g.Dial(harness.PlayerConfig{Link: simlink.Conditions{RTT: 300 * ms, Loss: 0.15}, FPS: 60})
		require.NoError(t, err)
		p := player{joining, g}
		g.until(func() bool { return !p.OnServer().IsZero() })
		g.run(time.Duration(i%3) * 17 * ms)
		servers := heard[shifted](g.App)
		apply(p, setGear{4}, systems.Acknowledged())
		g.run(1600 * ms)
		assert.Empty(t, p.Corrections, "player %d", i)
		assert.Len(t, *servers, 1)
		p.Leave()
	}
}

func TestHoldingBackTheFirstMovesDodgesNoEffect(t *testing.T) {
	g := newGame(t, nil, gears)
	p, conn := g.joinGappy(harness.PlayerConfig{Link: simlink.Conditions{RTT: 40 * ms}, FPS: 60})
	require.NoError(t, g.Server.Respawn(p.OnServer(), vec{}, 0))
	p.BeforeFrame = func(time.Duration) { p.input().Stick = east }
	conn.begin(gap{up: true, held: true}, 750*ms)
	g.run(50 * ms)
	conn.gap.down = true
	apply(p, freeze{10 * second}, systems.Acknowledged())
	g.run(2 * second)
	assert.Less(t, p.serverState().Position[0], 1.0)
}

func TestAsManyFullEffectsAsCanWaitCostNoCorrection(t *testing.T) {
	type bulky struct{ Data [16]float64 }
	var order []float64
	g := newGame(t, nil, ecs.Func("bulky", func(app *ecs.App) error {
		return systems.Effect(app, func(_ *systems.Move, e bulky) {
			if systems.ServerOf(app) != nil {
				order = append(order, e.Data[0])
			}
		})
	}))
	p := g.join(rough, 60)
	for range 5 {
		g.run(second)
		var want []float64
		for i := range 32 {
			var effect bulky
			for j := range effect.Data {
				effect.Data[j] = float64(i+j) + 0.1
			}
			want = append(want, effect.Data[0])
			apply(p, effect, systems.Acknowledged())
		}
		order = nil
		g.run(second)
		assert.Equal(t, want, order)
	}
	assert.Empty(t, p.Corrections)
}

func TestAViewerThatIsGivenACharacterHearsEachOfItsEventsOnce(t *testing.T) {
	g := newGame(t, nil, gears)
	p := g.watch(simlink.Conditions{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.2}, 60)
	npc, mine := g.spawn(vec{}), heard[shifted](p.App)
	g.run(second)
	var want []shifted
	for round := range 12 {
		for i := range 8 {
			if i == 4+round%4 {
				require.NoError(t, g.Server.Possess(p.ID(), npc))
			}
			want = append(want, shifted{uint8(len(want))})
			require.NoError(t, systems.Apply(g.App, npc, setGear(want[len(want)-1]), systems.Immediate()))
			g.run(time.Duration(20+round) * ms)
		}
		g.run(1500 * ms)
		require.Equal(t, want, *mine, "round %d", round)
		require.NoError(t, g.Server.Release(npc))
		g.run(1500 * ms)
	}
}
