package systems_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/state/kinds"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/systems"
)

func speedOf(speed float64) func(*jets) { return func(j *jets) { j.Speed = speed } }

func TestTuningOneCharacter(t *testing.T) {
	for name, c := range map[string]struct {
		delivery    systems.Delivery
		corrections int
	}{"acknowledged": {systems.Acknowledged(), 0}, "immediate": {systems.Immediate(), 2}} {
		t.Run(name, func(t *testing.T) {
			g := newClassGame(t, 1, classes()...)
			p, other := g.joinKind("scout"), g.joinKind("scout")
			p.topSpeed()
			require.NoError(t, systems.Tune(g.App, p.OnServer(), c.delivery, speedOf(0.5)))
			g.run(second)
			require.NoError(t, systems.Tune(g.App, p.OnServer(), c.delivery, func(j *jets) { j.Speed, *j.Tank = j.Speed+1, 50 }))
			assert.InDelta(t, 7.5, p.topSpeed(), 1e-6, "an edit starts from the last")
			assert.InDelta(t, 10, other.topSpeed(), 1e-6)
			apply(p, refuel{}, systems.Acknowledged())
			apply(other, refuel{}, systems.Acknowledged())
			p.restsInAgreement(c.corrections)
			assert.Equal(t, [2]fuel{{50}, {30}}, [2]fuel{*own[fuel](p), *own[fuel](other)})

			// It outlasts a respawn, and goes with the character to a client that never heard of it.
			e := p.OnServer()
			require.NoError(t, g.Server.Respawn(e, vec{}, 0))
			late := g.joinKind("")
			require.NoError(t, g.Server.Possess(late.ID(), e))
			g.run(second)
			assert.InDelta(t, 7.5, late.topSpeed(), 1e-6)
			assert.Equal(t, fuel{50}, *own[fuel](late))
			late.restsInAgreement(0)
		})
	}
}

// dials shows its figures in predicted state.
type (
	dials   struct{ Figures [20]float64 }
	reading dials
)

func (d dials) Build(app *ecs.App) error {
	state := systems.Predicted[reading](app)
	return systems.OnMove(app, systems.Abilities, "dials", func(m *systems.Move) { *state.Of(m) = reading(d) })
}

func TestTheLastTuningWinsWhateverTheDeliveries(t *testing.T) {
	for name, immediateShare := range map[string]float64{"acknowledged": 0, "mixed": 0.3, "immediate": 1} {
		t.Run(name, func(t *testing.T) {
			g := newClassGame(t, 1, dials{}, systems.Tunable{})
			p := g.joinKind("")
			random := rand.New(rand.NewPCG(1, 0))
			var want dials
			immediates := 0
			for range 30 {
				for range 4 {
					delivery := systems.Acknowledged()
					if random.Float64() < immediateShare {
						delivery = systems.Immediate()
						immediates++
					}
					// So few values often repeat an edit, or take one back.
					at, value := random.IntN(2), float64(random.IntN(3))
					require.NoError(t, systems.Tune(g.App, p.OnServer(), delivery, func(d *dials) {
						assert.Equal(t, want, *d)
						d.Figures[at] = value
					}))
					want.Figures[at] = value
					g.run(time.Duration(random.IntN(3)) * 30 * ms)
				}
				g.run(second)
				require.Equal(t, reading(want), *onServer[reading](p))
				require.Equal(t, reading(want), *own[reading](p))
			}
			p.restsInAgreement(immediates)
		})
	}
}

func TestAnImmediateTuningBringsEarlierOnesWithIt(t *testing.T) {
	for name, last := range map[string]float64{"a new figure": 2, "the figure on its way": 1} {
		t.Run(name, func(t *testing.T) {
			g := newClassGame(t, 1, dials{}, systems.Tunable{})
			p := g.joinKind("")
			var want dials
			// These are more figures than one effect holds.
			for i := range want.Figures {
				want.Figures[i] = 1
				require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(d *dials) { *d = want }))
			}
			want.Figures[0] = last
			require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Immediate(), func(d *dials) { *d = want }))
			for range 20 {
				g.run(50 * ms)
				require.Equal(t, reading(want), *onServer[reading](p))
			}
			p.restsInAgreement(1)
		})
	}
}

func TestTuningAKindReachesItsCharactersNowAndLater(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	early, plain := g.joinKind("scout"), g.joinKind("")
	early.topSpeed()
	require.NoError(t, systems.TuneKind(g.App, "scout", systems.Acknowledged(), func(j *jets) { j.Speed, *j.Tank = 1.2, 99 }))
	late := g.joinKind("scout")
	assert.Equal(t, fuel{99}, *own[fuel](late))
	for p, want := range map[player]float64{early: 6, late: 6, plain: 5} {
		assert.InDelta(t, want, p.topSpeed(), 1e-6)
		p.restsInAgreement(0)
	}
	require.NoError(t, g.Server.SetKind(plain.OnServer(), "scout"))
	g.run(second)
	assert.InDelta(t, 6, plain.topSpeed(), 1e-6)
}

func TestABadTuningIsNamedAndChangesNothing(t *testing.T) {
	g := newClassGame(t, 1, classes()...)
	p, now := g.joinKind(""), systems.Immediate()
	for want, edit := range map[string]func(*jets){
		"Speed is negative":        speedOf(-1),
		"Speed is NaN":             speedOf(math.NaN()),
		"Name cannot be tuned":     func(j *jets) { j.Name = "other" },
		"Gears[2] cannot be tuned": func(j *jets) { j.Gears = append(j.Gears, 3) },
		"Gears[1] cannot be tuned": func(j *jets) { j.Gears = j.Gears[:1] },
	} {
		assert.ErrorContains(t, systems.Tune(g.App, p.OnServer(), now, edit), want)
		assert.ErrorContains(t, systems.TuneKind(g.App, "", now, edit), want)
	}
	assert.ErrorContains(t, systems.Tune(g.App, p.OnServer(), now, func(*sprint.Plugin) {}), "0 plugins of that type")
	assert.ErrorContains(t, systems.TuneKind(g.App, "giant", now, speedOf(1)), "does not list systems.Tunable")
	assert.ErrorContains(t, systems.Tune(p.App, p.Character(), now, speedOf(1)), "only the server")
	assert.InDelta(t, 5, p.topSpeed(), 1e-6)
	p.restsInAgreement(0)
}

func TestAnItemRaisesMaximumStamina(t *testing.T) {
	g := newClassGame(t, 1, sprint.Plugin{}, stamina.Plugin{}, systems.Tunable{})
	p := g.joinKind("")
	require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(s *stamina.Plugin) { s.Max = 150 }))
	p.restsInAgreement(0)
	assert.Equal(t, 150.0, own[stamina.State](p).Value)
}

// counted counts how often it is built.
type counted struct {
	Figure float64
	builds func()
}

func (c counted) Build(app *ecs.App) error {
	c.builds()
	return systems.OnMove(app, systems.Abilities, "counted", func(*systems.Move) {})
}

func TestATuningIsKeptWhileInUseAndThenForgotten(t *testing.T) {
	builds, server := 0, &systems.Server{}
	app, err := ecs.New(server, systems.Tunable{}, counted{builds: func() { builds++ }})
	require.NoError(t, err)
	e, err := server.Spawn(vec{}, 0)
	require.NoError(t, err)
	buildsFor := func(figure float64, seconds int) int {
		before := builds
		require.NoError(t, systems.Tune(app, e, systems.Immediate(), func(c *counted) { c.Figure = figure }))
		for range 10 * seconds {
			require.NoError(t, app.Update(second/10))
		}
		return builds - before
	}
	assert.Equal(t, 1, buildsFor(1, 60))
	assert.Equal(t, 1, buildsFor(2, 5))
	assert.Equal(t, 0, buildsFor(1, 60))
	assert.Equal(t, 1, buildsFor(2, 1))
}

// sharing keeps its handle in a resource, which its steps read and each Build writes.
type sharing struct {
	Speed, Boost float64
	// stepping counts the steps under way, and overlaps the builds that met one.
	stepping, overlaps *atomic.Int32
}

func (s sharing) Build(app *ecs.App) error {
	handle := ecs.Resource[systems.StateHandle[fuel]](app)
	*handle = systems.Predicted[fuel](app)
	runtime.Gosched()
	s.overlaps.Add(s.stepping.Load())
	return systems.OnMove(app, systems.Abilities, "sharing", func(m *systems.Move) {
		s.stepping.Add(1)
		defer s.stepping.Add(-1)
		runtime.Gosched()
		handle.Of(m).Left = s.Boost
	})
}

func TestAPluginIsNotBuiltWhileAWorkerRunsAStep(t *testing.T) {
	plugin := sharing{stepping: new(atomic.Int32), overlaps: new(atomic.Int32)}
	server := &systems.Server{Workers: 4}
	g := newGame(t, server, systems.Tunable{}, plugin)
	p := g.joinKind("")
	for range 200 {
		_, err := server.Spawn(vec{}, 0)
		require.NoError(t, err)
	}
	// Each tuning's program is dropped before the change arrives, so that a move has to build it.
	set := ecs.Resource[kinds.Set[systems.Move]](g.App)
	for i := range 10 {
		figure := float64(i + 1)
		require.NoError(t, systems.Tune(g.App, p.OnServer(), systems.Acknowledged(), func(s *sharing) { s.Boost = figure }))
		set.Age(time.Minute)
		set.Age(time.Minute)
		g.run(second / 2)
		assert.Equal(t, figure, ecs.Get[fuel](g.App, p.OnServer()).Left)
	}
	assert.Zero(t, plugin.overlaps.Load())
}
