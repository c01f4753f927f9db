package forced_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const (
	ms     = time.Millisecond
	second = time.Second
	// hair allows for figures that are kept as float32s.
	hair = 1e-5
)

// frames divide none of the tests' durations, but for the first.
var frames = []time.Duration{ms, 7 * ms, 16750 * time.Microsecond, 53 * ms, 123 * ms}

var curves = forced.Plugin{Curves: map[string]forced.Curve{
	"roll":  {{Time: 110 * ms, Offset: vec{0, 0, -1}}, {Time: 310 * ms, Offset: vec{1, 0, -3}}},
	"vault": {{Offset: vec{5, 5, 5}}, {Time: 200 * ms, Offset: vec{5, 6.5, 5}}, {Time: 400 * ms, Offset: vec{5, 6.5, 3}}},
}}

// puppet is an offline character whose moves are as long as the test says.
type puppet struct {
	t      testing.TB
	app    *ecs.App
	server *systems.Server
	e      ecs.Entity
	frame  time.Duration
	start  vec
	ended  []forced.Ended
	// inStep runs once, inside the next move.
	inStep func(m *systems.Move, mover *forced.Mover)
}

func newPuppet(t testing.TB, frame time.Duration, at vec, plugins ...ecs.Plugin) *puppet {
	t.Helper()
	p := &puppet{t: t, server: &systems.Server{}, frame: frame}
	hand := ecs.Func("hand", func(app *ecs.App) error {
		mover := forced.Use(app)
		return systems.OnMove(app, systems.Abilities, "hand", func(m *systems.Move) {
			if step := p.inStep; step != nil {
				p.inStep = nil
				step(m, mover)
			}
		})
	})
	var err error
	p.app, err = ecs.New(append(plugins, p.server, curves, modifier.Plugin{}, hand)...)
	require.NoError(t, err)
	p.e, err = p.server.Spawn(at, 0)
	require.NoError(t, err)
	ecs.On(p.app, func(_ ecs.Entity, ended forced.Ended) { p.ended = append(p.ended, ended) })
	p.start = p.state().Position
	return p
}

func (p *puppet) state() *components.Movement { return ecs.Get[components.Movement](p.app, p.e) }

func (p *puppet) play(d time.Duration) *puppet {
	for ; d > 0; d -= p.frame {
		require.NoError(p.t, p.app.Update(min(d, p.frame)))
	}
	return p
}

// run gets the character up to 5 m/s along -Z, and measures from there.
func (p *puppet) run() *puppet {
	ecs.Get[components.Input](p.app, p.e).Stick = mgl64.Vec2{0, -1}
	p.start = p.play(second).state().Position
	return p
}

func (p *puppet) force(options forced.Options, legs ...forced.Leg) *puppet {
	p.t.Helper()
	require.NoError(p.t, forced.Apply(p.app, p.e, systems.Immediate(), options, legs...))
	return p
}

func (p *puppet) modify(kind modifier.Kind, d time.Duration) *puppet {
	p.t.Helper()
	_, err := kind.Apply(p.app, p.e, 1, d, systems.Immediate())
	require.NoError(p.t, err)
	return p
}

func (p *puppet) hasMoved(want vec, within float64) {
	p.t.Helper()
	moved := p.state().Position.Sub(p.start)
	assert.InDeltaSlice(p.t, want[:], moved[:], within, "moved %v in frames of %v", moved, p.frame)
}

func (p *puppet) hasVelocity(want vec, within float64) {
	p.t.Helper()
	assert.InDeltaSlice(p.t, want[:], p.state().Velocity[:], within, "%v in frames of %v", p.state().Velocity, p.frame)
}

func east(speed float64, d time.Duration) forced.Leg { return forced.Constant(vec{speed, 0, 0}, d) }
