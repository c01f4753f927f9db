package easing_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/easing"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const (
	ms     = time.Millisecond
	second = time.Second
)

func mesh(parts ...collision.Geometry) *collision.Mesh {
	m, err := collision.NewMesh(slices.Concat(parts...))
	if err != nil {
		panic(err)
	}
	return m
}

func onFloor(parts ...collision.Geometry) *collision.Level {
	return &collision.Level{Solid: mesh(append(parts, collision.Box(vec{-99, -1, -99}, vec{99, 0, 99}))...)}
}

var step = collision.Box(vec{2, 0, -50}, vec{5, 0.4, 50})

// figures are the extremes of what one app drew, in metres.
type figures struct {
	// plain and eased are the largest vertical moves in a frame, of the feet and of the head.
	plain, eased, plainHead, easedHead float64
	lift                               float64
	last                               easing.Drawn
	lastFeet                           float64
}

func (f *figures) add(app *ecs.App, e ecs.Entity, lastHeight *float64) {
	drawn, feet := *ecs.Get[easing.Drawn](app, e), ecs.Get[components.Shown](app, e).Position[1]
	height := ecs.Get[components.Movement](app, e).Capsule.Height
	if *lastHeight != 0 {
		eased := feet - f.lastFeet
		plain := eased - drawn.Lift + f.last.Lift
		f.plain = max(f.plain, math.Abs(plain))
		f.eased = max(f.eased, math.Abs(eased))
		f.plainHead = max(f.plainHead, math.Abs(plain+height-*lastHeight))
		f.easedHead = max(f.easedHead, math.Abs(eased+drawn.Height-f.last.Height))
	}
	f.lift = max(f.lift, math.Abs(drawn.Lift))
	f.last = drawn
	f.lastFeet = feet
	*lastHeight = height
}

// walk is one character, drawn at 60 fps by its owner, another player and a hosted server.
type walk struct {
	*harness.Test
	t     *testing.T
	actor *harness.Player
	drawn map[string]*figures
}

func newWalk(t *testing.T, level *collision.Level) *walk {
	match := harness.Start(t, harness.Config{Seed: 1, Server: &systems.Server{Hosted: true}, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Level: level}, stance.Plugin{}, easing.Plugin{}}
	}})
	config := harness.PlayerConfig{FPS: 60, Link: simlink.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.03}}
	actor := match.Enter(config)
	viewer := match.Enter(config)
	w := &walk{match, t, actor, map[string]*figures{}}
	w.run(2 * second)
	for who, app := range map[string]*ecs.App{"owner": actor.App, "proxy": viewer.App, "host": match.App} {
		e, _ := systems.Find(app, systems.IDOf(match.App, actor.OnServer()))
		w.drawn[who] = &figures{}
		var height float64
		require.NoError(t, app.AddSystem(ecs.Send, "measure", func(time.Duration) error {
			w.drawn[who].add(app, e, &height)
			return nil
		}, ecs.After("server.faults").IfPresent(), ecs.After("easing")))
	}
	return w
}

func (w *walk) run(d time.Duration) *walk {
	w.Play(d)
	return w
}

func (w *walk) hold(x, z float64) *walk {
	harness.Own[components.Input](w.actor).Stick = mgl64.Vec2{x, z}
	return w
}

func TestStepsAreEased(t *testing.T) {
	flight := collision.Must(collision.Stairs(vec{2, 0, 0}, vec{5, 2, 0}, 4, 10))
	top := collision.Box(vec{5, 0, -2}, vec{50, 2, 2})
	for name, c := range map[string]struct {
		level *collision.Level
		stick mgl64.Vec2
		time  time.Duration
		most  float64
	}{
		"a 0.4 m step":  {onFloor(step), mgl64.Vec2{1, 0}, 2 * second, 0.07},
		"slowly":        {onFloor(step), mgl64.Vec2{0.3, 0}, 5 * second, 0.06},
		"at a slant":    {onFloor(step), mgl64.Vec2{0.4, 0.9}, 4 * second, 0.06},
		"a 0.2 m stair": {onFloor(flight, top), mgl64.Vec2{1, 0}, 2 * second, 0.07},
	} {
		w := newWalk(t, c.level).hold(c.stick[0], c.stick[1]).run(c.time).hold(0, 0).run(second)
		for who, f := range w.drawn {
			t.Logf("%s, %s: %.3f m in a frame, eased %.3f; lift %.3f", name, who, f.plain, f.eased, f.lift)
			assert.Less(t, f.eased, min(c.most, f.plain), "%s, %s", name, who)
			assert.Zero(t, f.last.Lift, "%s, %s", name, who)
		}
		assert.Empty(t, w.actor.Corrections)
	}
}

func TestStancesAreEased(t *testing.T) {
	w := newWalk(t, onFloor()).run(100 * ms)
	harness.Own[stance.Input](w.actor).Stance = stance.Crouch
	w.run(2 * second)
	for who, f := range w.drawn {
		t.Logf("%s: %.3f m in a frame, eased %.3f", who, f.plainHead, f.easedHead)
		assert.Less(t, f.easedHead, min(0.1, f.plainHead/2), who)
		assert.InDelta(t, harness.Own[components.Movement](w.actor).Capsule.Height, f.last.Height, 1e-9, who)
	}
}

func TestNothingElseLags(t *testing.T) {
	hill := func(rise, width float64) *collision.Level {
		return onFloor(
			collision.Must(collision.Ramp(vec{2, 0, 0}, vec{5, rise, 0}, width)),
			collision.Box(vec{5, 0, -width / 2}, vec{7, rise, width / 2}),
			collision.Must(collision.Ramp(vec{10, 0, 0}, vec{7, rise, 0}, width)))
	}
	lift := func(to vec, parts ...collision.Geometry) *collision.Level {
		deck := mesh(append(parts, collision.Box(vec{-9, -1, -9}, vec{9, 0, 9}))...)
		return &collision.Level{Bodies: []collision.Body{{Name: "lift", Mesh: deck, Path: collision.Shuttle{To: to, Period: 20 * second}}}}
	}
	cross := func(w *walk) { w.hold(1, 0).run(3 * second) }
	ride := func(w *walk) { w.run(2 * second) }
	jump := func(w *walk) {
		harness.Own[components.Input](w.actor).Jump = true
		w.run(2 * second)
	}
	for name, c := range map[string]struct {
		level *collision.Level
		play  func(*walk)
		most  float64
	}{
		"a ramp":           {hill(1.5, 8), cross, 0},
		"a steep ramp":     {hill(2.9, 8), cross, 0},
		"a narrow ramp":    {hill(1.5, 0.8), cross, 0.01},
		"a lift":           {lift(vec{0, 30, 0}), ride, 0},
		"a step on a lift": {lift(vec{20, 30, 0}, collision.Box(vec{0.36, 0, -2}, vec{2, 0.3, 2})), ride, 0.01},
		"a jump":           {onFloor(), jump, 0},
		"a jump by a step": {onFloor(step.Moved(vec{-1.64, 0, 0})), jump, 0},
		"a teleport": {onFloor(step), func(w *walk) {
			require.NoError(t, w.run(100*ms).Server.Teleport(w.actor.OnServer(), vec{2.1, 0.4, 0}))
			w.run(second)
		}, 0},
	} {
		w := newWalk(t, c.level)
		c.play(w)
		for who, f := range w.drawn {
			assert.Greater(t, f.plain, 0.03, "%s, %s", name, who)
			assert.LessOrEqual(t, f.lift, c.most, "%s, %s", name, who)
		}
	}
}

func TestATeleportEndsTheEasing(t *testing.T) {
	w := newWalk(t, onFloor(step)).hold(1, 0)
	require.NoError(t, w.RunUntil(2*second, func() bool { return harness.Own[easing.Drawn](w.actor).Lift < -0.1 }))
	harness.Own[components.Movement](w.actor).Teleports++
	require.NoError(t, w.actor.NextFrame())
	assert.Zero(t, harness.Own[easing.Drawn](w.actor).Lift)
}

func TestOneClientMayEaseByItself(t *testing.T) {
	match, err := harness.New(harness.Config{})
	require.NoError(t, err)
	player, err := match.Join(harness.PlayerConfig{Plugins: []ecs.Plugin{easing.Plugin{}}})
	require.NoError(t, err)
	assert.Equal(t, 1.76, harness.Own[easing.Drawn](player).Height)
}

func TestANegativeTimeIsRefused(t *testing.T) {
	_, err := ecs.New(&systems.Server{}, easing.Plugin{Step: -ms})
	assert.ErrorContains(t, err, "Step is -1ms")
}
