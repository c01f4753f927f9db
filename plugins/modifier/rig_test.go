package modifier_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	ms       = time.Millisecond
	second   = time.Second
	runSpeed = 5.0
)

var (
	forward                 = mgl64.Vec2{0, -1}
	immediate, acknowledged = systems.Immediate(), systems.Acknowledged()

	lagged = harness.PlayerConfig{Link: simlink.Conditions{RTT: 200 * ms}}
	rough  = simlink.Conditions{RTT: 200 * ms, Jitter: 20 * ms, Loss: 0.05, Duplicates: 0.02}
)

// target is one player, and what the server does to it.
type target struct {
	*harness.Player
	t     testing.TB
	match *harness.Match
	// pullBack is how far a player that only goes forward has been dragged back.
	pullBack float64
}

func newTarget(t testing.TB, config harness.PlayerConfig, plugins ...ecs.Plugin) *target {
	t.Helper()
	plugins = append(plugins, using("modifiers", modifier.Boost))
	match, err := harness.New(harness.Config{Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	require.NoError(t, err)
	p := &target{t: t, match: match}
	p.Player, err = match.Join(config)
	require.NoError(t, err)
	furthest := 0.0
	p.AfterFrame = func(time.Duration) {
		furthest = min(furthest, p.own().Position[2])
		p.pullBack = max(p.pullBack, p.own().Position[2]-furthest)
	}
	p.play(500 * ms)
	return p
}

// atEachRate runs a test on a rough link, at slow and fast frames.
func atEachRate(t *testing.T, test func(t *testing.T, config harness.PlayerConfig)) {
	for _, fps := range []float64{30, 60, 240} {
		t.Run(fmt.Sprint(fps, " fps"), func(t *testing.T) { test(t, harness.PlayerConfig{Link: rough, FPS: fps}) })
	}
}

func (p *target) play(d time.Duration) {
	p.t.Helper()
	require.NoError(p.t, p.match.Run(d))
}

func (p *target) input() *components.Input { return ecs.Get[components.Input](p.App, p.Character()) }

func (p *target) own() *components.Movement {
	return ecs.Get[components.Movement](p.App, p.Character())
}

func (p *target) truth() *components.Movement {
	return ecs.Get[components.Movement](p.match.App, p.OnServer())
}

func (p *target) speed() float64 { return -p.truth().Velocity[2] }

func (p *target) run() *target {
	p.input().Stick = forward
	p.play(second)
	return p
}

func (p *target) apply(kind modifier.Kind, level int, d time.Duration, delivery systems.Delivery) modifier.Handle {
	p.t.Helper()
	handle, err := kind.Apply(p.match.App, p.OnServer(), level, d, delivery)
	require.NoError(p.t, err)
	return handle
}

func (p *target) knock(velocity mgl64.Vec3, delivery systems.Delivery) {
	p.t.Helper()
	require.NoError(p.t, modifier.Knockback(p.match.App, p.OnServer(), velocity, delivery))
}

func (p *target) level(kind modifier.Kind) int { return kind.Level(p.match.App, p.OnServer()) }

// agrees lets go of the stick, and requires that both ends finish with the same bits.
func (p *target) agrees(corrections int) {
	p.t.Helper()
	p.BeforeFrame, p.input().Stick = nil, mgl64.Vec2{}
	p.play(3 * second)
	require.Equal(p.t, *p.truth(), *p.own())
	require.LessOrEqual(p.t, len(p.Corrections), corrections, "%v", p.Corrections)
	for _, correction := range p.Corrections {
		require.NotZero(p.t, correction.Causes, "%v", correction)
	}
}

// diary lists the modifier events that an app's game hears.
func diary(app *ecs.App) *[]string {
	var lines []string
	note := func(id modifier.ID, what ...any) { lines = append(lines, fmt.Sprint(id.Name(app), what)) }
	ecs.On(app, func(_ ecs.Entity, e modifier.Added) { note(e.Kind, "added", e.Level) })
	ecs.On(app, func(_ ecs.Entity, e modifier.Changed) { note(e.Kind, e.From, "to", e.To) })
	ecs.On(app, func(_ ecs.Entity, e modifier.Removed) { note(e.Kind, "removed", e.Level) })
	ecs.On(app, func(_ ecs.Entity, e modifier.Refused) { note(e.Kind, "refused", e.Asked, "allowed", e.Allowed) })
	return &lines
}

// graded has levels whose speed is a tenth less each.
func graded(name string, levels int) modifier.Kind {
	kind := modifier.Kind{Name: name}
	for i := range levels {
		kind.Levels = append(kind.Levels, modifier.Level{Speed: new(max(0.9-0.1*float64(i), 0))})
	}
	return kind
}

// stepping makes a plugin of one step that works on a kind.
func stepping(phase systems.Phase, kind modifier.Kind, step func(m *systems.Move, stack modifier.Stack)) ecs.Plugin {
	return ecs.Func("stepping", func(app *ecs.App) error {
		stack := modifier.Use(app, kind)
		return systems.OnMove(app, phase, "stepping", func(m *systems.Move) { step(m, stack) })
	})
}

// offline is a server with one character of its own, whose moves are as long as the test says.
type offline struct {
	t   testing.TB
	app *ecs.App
	e   ecs.Entity
}

func newOffline(t testing.TB, height float64, plugins ...ecs.Plugin) offline {
	t.Helper()
	server := &systems.Server{}
	app, err := ecs.New(append(plugins, server)...)
	require.NoError(t, err)
	e, err := server.Spawn(mgl64.Vec3{0, height, 0}, 0)
	require.NoError(t, err)
	return offline{t, app, e}
}

func (o offline) play(d, frame time.Duration) {
	for ; d > 0; d -= frame {
		require.NoError(o.t, o.app.Update(min(d, frame)))
	}
}

func (o offline) state() *components.Movement { return ecs.Get[components.Movement](o.app, o.e) }

func (o offline) apply(kind modifier.Kind, level int, d time.Duration) modifier.Handle {
	o.t.Helper()
	handle, err := kind.Apply(o.app, o.e, level, d, immediate)
	require.NoError(o.t, err)
	return handle
}
