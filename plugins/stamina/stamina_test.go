package stamina_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

const ms = time.Millisecond

func own(d *duel.Duel) stamina.State { return *duel.Own[stamina.State](d) }
func sprints(d *duel.Duel) bool      { return duel.Own[sprint.State](d).Level > 0 }

func run(d *duel.Duel, level uint8) {
	d.Input().Stick, duel.Own[sprint.Input](d).Level = duel.Forward, level
}

func TestItRunsDryAndRecoversInStepWithTheServer(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, stamina.Plugin{}, sprint.Plugin{})
		drained, recovered := duel.Listen[stamina.Drained](d), duel.Listen[stamina.Recovered](d)
		frame := 1/link.FPS + 0.002
		run(d, 1)
		d.Play(2)
		require.InDelta(t, 32, own(d).Value, 34*frame)
		require.InDelta(t, 32.0/34, d.Until(func() bool { return own(d).Drained }), 2*frame)
		d.Play(1)
		require.InDelta(t, 10, own(d).Value, 10*frame)
		require.InDelta(t, 5, d.Speed(), 0.001)
		require.True(t, duel.OnProxy[stamina.State](d).Drained)
		require.InDelta(t, 1, d.Until(func() bool { return sprints(d) }), 2*frame+0.017)

		run(d, 0)
		from := own(d).Value
		d.Play(2)
		require.InDelta(t, from+40, own(d).Value, 20*frame)
		d.Agrees(0)
		require.Equal(t, stamina.State{Value: 100}, *duel.OnServer[stamina.State](d))
		drained.AllWere(t, stamina.Drained{})
		recovered.AllWere(t, stamina.Recovered{})
	})
}

func TestRestGivesTheSameAtAnyFrameRate(t *testing.T) {
	for _, frame := range []time.Duration{2 * ms, 24 * ms, 120 * ms} {
		server := &systems.Server{}
		app, err := ecs.New(stamina.Plugin{}, server)
		require.NoError(t, err)
		e, err := server.Spawn(mgl64.Vec3{}, 0)
		require.NoError(t, err)
		require.NoError(t, systems.Apply(app, e, stamina.Set{}, systems.Immediate()))
		for range 3 * time.Second / frame {
			require.NoError(t, app.Update(frame))
		}
		require.InDelta(t, 40, ecs.Get[stamina.State](app, e).Value, 1e-9)
	}
}

func TestOnlyStartingASprintNeedsItsShare(t *testing.T) {
	d := duel.New(t, duel.Lag(144, 100*ms), sprint.Plugin{}, stamina.Plugin{Max: 200, Regain: new(0.0)})
	duel.Apply(d, stamina.Set{Value: 9.9}, systems.Acknowledged())
	d.Play(0.3)
	run(d, 1)
	d.Play(0.3)
	require.False(t, sprints(d))
	duel.Apply(d, stamina.Add{Amount: 0.2}, systems.Acknowledged())
	d.Until(func() bool { return own(d).Value < 1 })
	require.True(t, sprints(d))
	d.Agrees(0)
}

func TestDrainByLevelAndDrainedSpeed(t *testing.T) {
	d := duel.New(t, duel.Lag(100, 100*ms), sprint.Plugin{}, stamina.Plugin{Drain: []float64{0, 80}, DrainedSpeed: new(0.5)})
	run(d, 1)
	d.Play(1)
	require.Equal(t, 100.0, own(d).Value)
	run(d, 2)
	d.Play(1)
	require.InDelta(t, 20, own(d).Value, 0.01)
	d.Play(1.5)
	require.InDelta(t, 2.5, d.Speed(), 0.001)
	d.Agrees(0)
}

func TestTheServerSetsItWithOneCorrection(t *testing.T) {
	for name, set := range map[string]func(*duel.Duel){
		"by an effect": func(d *duel.Duel) { duel.Apply(d, stamina.Set{Value: 40}, systems.Immediate()) },
		"by a write":   func(d *duel.Duel) { duel.OnServer[stamina.State](d).Value = 40 },
	} {
		d := duel.New(t, duel.Lag(60, 150*ms), stamina.Plugin{})
		set(d)
		d.Play(0.3)
		require.InDelta(t, 47, own(d).Value, 3, name)
		d.Agrees(1)
	}
}

func TestItStaysWithinItsRange(t *testing.T) {
	d := duel.New(t, duel.Link{}, stamina.Plugin{DrainedRegain: new(0.0)})
	for _, written := range []float64{math.NaN(), 1e9, -5, math.Inf(1)} {
		duel.OnServer[stamina.State](d).Value = written
		d.Play(0.2)
		if written > 0 {
			require.Equal(t, stamina.State{Value: 100}, own(d))
		} else {
			require.Equal(t, stamina.State{Drained: true}, own(d))
		}
	}
}

type (
	feat struct {
		Dodge bool `net:"press"`
		Climb bool
	}
	tally struct {
		Climbed time.Duration
		Dodges  uint8
	}
)

func feats(name string) ecs.Plugin {
	return ecs.Func(name, func(app *ecs.App) error {
		input, done, pool := systems.Input[feat](app), systems.Predicted[tally](app), stamina.Use(app)
		return systems.OnMove(app, systems.Abilities, "feats", func(m *systems.Move) {
			if input.Of(m).Dodge && !pool.Spend(m, -1) && pool.Spend(m, 30) {
				done.Of(m).Dodges++
			}
			if input.Of(m).Climb && pool.Drain(m, 50) {
				done.Of(m).Climbed += m.Delta
			}
		})
	})
}

func TestAnyPluginCanSpendIt(t *testing.T) {
	dodges := func(plugins ...ecs.Plugin) uint8 {
		d := duel.New(t, duel.Rough(240, 150*ms), plugins...)
		for range 5 {
			duel.Own[feat](d).Dodge = true
			d.Play(0.05)
		}
		d.Agrees(0)
		return duel.OnServer[tally](d).Dodges
	}
	require.EqualValues(t, 3, dodges(stamina.Plugin{}, feats("built first")))
	require.EqualValues(t, 3, dodges(stamina.Plugin{}, feats("then built last")))
	require.EqualValues(t, 5, dodges(feats("with no stamina")))
}

func TestARunningCostStopsTheRegain(t *testing.T) {
	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, stamina.Plugin{}, feats("feats"))
		duel.Own[feat](d).Climb = true
		d.Play(3.5)
		require.InDelta(t, 2, duel.OnServer[tally](d).Climbed.Seconds(), 1/link.FPS+0.017)
		require.InDelta(t, 15, own(d).Value, 1)
		d.Agrees(0)
	})
}

func TestABadValueIsNamed(t *testing.T) {
	duel.Refuses(t, stamina.Plugin{Max: -1}, "Max is -1")
	duel.Refuses(t, stamina.Plugin{Drain: []float64{1, math.NaN()}}, "Drain[1] is NaN")
	duel.Refuses(t, stamina.Plugin{RecoverShare: new(20.0)}, "RecoverShare is 20, want 0 to 1")
}
