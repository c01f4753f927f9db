package ladder_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const (
	ms     = time.Millisecond
	second = time.Second
)

var (
	towards, away, right = mgl64.Vec2{0, -1}, mgl64.Vec2{0, 1}, mgl64.Vec2{1, 0}
	below, above         = vec{0, 0, 2}, vec{0, 4, -2}
	rough                = simlink.Conditions{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.05}
	fourMetres           = ladder.Plugin{Ladders: []ladder.Ladder{{Height: 4}}}
)

// tower is 4 m high, with its face through the origin.
func tower(t testing.TB, yaw float64) *collision.Level {
	mesh, err := collision.NewMesh(slices.Concat(
		collision.Box(vec{-50, -1, -50}, vec{50, 0, 50}), collision.Box(vec{-5, 0, -20}, vec{5, 4, 0}).Turned(yaw)))
	require.NoError(t, err)
	return &collision.Level{Solid: mesh}
}

// Effects for the server to apply.
type (
	throw struct{ Velocity vec }
	drag  struct{}
)

var effects = ecs.Func("effects", func(app *ecs.App) error {
	_ = systems.Effect(app, func(m *systems.Move, _ drag) { m.Push = vec{0, 0, 0.1} })
	return systems.Effect(app, func(m *systems.Move, e throw) { m.Launch(e.Velocity) })
})

type climber struct {
	*harness.Player
	match *harness.Test
	t     testing.TB
}

func start(t testing.TB, at vec, fps float64, plugins ...ecs.Plugin) climber {
	t.Helper()
	if plugins == nil {
		plugins = []ecs.Plugin{fourMetres, systems.Movement{Level: tower(t, 0)}, modifier.Plugin{}, effects}
	}
	server := &systems.Server{Admit: func(systems.Applicant) (systems.Admission, error) { return systems.Admission{Position: at}, nil }}
	match := harness.Start(t, harness.Config{Server: server, Seed: 1, Plugins: func() []ecs.Plugin { return plugins }})
	player := match.Enter(harness.PlayerConfig{Link: rough, FPS: fps})
	return climber{player, match, t}
}

// halfway returns a climber that hangs still, 2 m up.
func halfway(t testing.TB, plugins ...ecs.Plugin) climber {
	t.Helper()
	c := start(t, below, 144, plugins...)
	c.until(towards, func() bool { return c.state().Position[1] > 2 })
	c.hold(mgl64.Vec2{}, 500*ms)
	require.True(t, c.climbing())
	return c
}

func (c climber) input() *components.Input    { return harness.Own[components.Input](c.Player) }
func (c climber) state() *components.Movement { return harness.Own[components.Movement](c.Player) }
func (c climber) climbing() bool              { return harness.Own[ladder.State](c.Player).Climbing() }
func (c climber) off() bool                   { return !c.climbing() }

// hold returns how far the character went.
func (c climber) hold(stick mgl64.Vec2, d time.Duration) vec {
	c.t.Helper()
	from := c.state().Position
	c.input().Stick = stick
	require.NoError(c.t, c.match.Run(d))
	return c.state().Position.Sub(from)
}

func (c climber) until(stick mgl64.Vec2, done func() bool) {
	c.t.Helper()
	c.input().Stick = stick
	require.NoError(c.t, c.match.RunUntil(5*second, done), "%+v", c.state())
}

func (c climber) restsUncorrected() {
	c.t.Helper()
	c.hold(mgl64.Vec2{}, 2*second)
	assert.Empty(c.t, c.Corrections)
	assert.Equal(c.t, harness.OnServer[components.Movement](c.Player), c.state())
}

func TestUpAndDownAtAnyFrameRateAndYaw(t *testing.T) {
	for _, fps := range []float64{15, 30, 144, 240} {
		for _, yaw := range []float64{0, 37, 180} {
			t.Run(fmt.Sprint(fps, " fps at ", yaw), func(t *testing.T) {
				c := start(t, exact.RotateY(below, yaw), fps,
					ladder.Plugin{Ladders: []ladder.Ladder{{Height: 4, Yaw: yaw}}}, systems.Movement{Level: tower(t, yaw)})
				landings := harness.Listen[systems.Landed](c.App)
				in := exact.Forward(yaw)
				stick := mgl64.Vec2{in[0], in[2]}

				c.until(stick, c.climbing)
				began := c.match.Now()
				c.until(stick, c.off)
				assert.InDelta(t, 4.4/2.5, (c.match.Now() - began).Seconds(), 0.1)
				c.hold(stick, 500*ms)
				assert.True(t, c.state().Grounded())
				assert.InDelta(t, 4, c.state().Position[1], 0.021)
				assert.Greater(t, c.state().Position.Dot(in), 1.0)

				c.until(stick.Mul(-1), c.climbing)
				assert.Greater(t, c.state().Position[1], 3.7)
				c.until(stick.Mul(-1), c.off)
				assert.True(t, c.state().Grounded())
				assert.InDelta(t, 0, c.state().Position[1], 0.021)
				assert.Empty(t, landings.Events)
				c.restsUncorrected()
			})
		}
	}
}

func TestStickAndView(t *testing.T) {
	for name, want := range map[string]struct {
		input components.Input
		speed vec
	}{
		"at rest":             {components.Input{}, vec{}},
		"towards":             {components.Input{Stick: towards}, vec{0, 2.5, 0}},
		"half":                {components.Input{Stick: towards.Mul(0.5)}, vec{0, 1.25, 0}},
		"askew":               {components.Input{Stick: mgl64.Vec2{0.6, -0.8}}, vec{0, 2.5, 0}},
		"away":                {components.Input{Stick: away}, vec{0, -2.5, 0}},
		"glancing down":       {components.Input{Stick: towards, Pitch: -30}, vec{0, 2.5, 0}},
		"looking down":        {components.Input{Stick: towards, Pitch: -60}, vec{0, -2.5, 0}},
		"away, looking down":  {components.Input{Stick: away, Pitch: -60}, vec{0, -2.5, 0}},
		"along the rungs":     {components.Input{Stick: right}, vec{1.25, 0, 0}},
		"by Rise":             {components.Input{Rise: -1}, vec{0, -2.5, 0}},
		"no faster with both": {components.Input{Stick: towards, Rise: 1}, vec{0, 2.5, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			c := halfway(t)
			*c.input() = want.input
			moved := c.hold(want.input.Stick, 250*ms)
			assert.InDelta(t, 0, moved.Mul(4).Sub(want.speed).Len(), 0.02)
		})
	}
}

func TestPassersByDoNotGrab(t *testing.T) {
	for name, pass := range map[string]struct {
		from  vec
		stick mgl64.Vec2
	}{
		"along the wall":  {vec{-2, 0, 0.4}, right},
		"beside it":       {vec{1, 0, 2}, towards},
		"along the top":   {vec{-2, 4, 0.05}, right},
		"away from it":    {vec{0, 0, 0.4}, away},
		"in from the top": {vec{0, 4, 0.05}, towards},
	} {
		c := start(t, pass.from, 144)
		c.AfterFrame = func(time.Duration) { require.True(t, c.off(), name) }
		c.hold(pass.stick, second)
	}
}

func TestMovingOffTheSideFalls(t *testing.T) {
	c := halfway(t)
	c.until(right, c.off)
	assert.Equal(t, components.Falling, c.state().Mode)
	c.restsUncorrected()
}

func TestAJumpLeavesBackwardsAndSpendsNoAirJump(t *testing.T) {
	settings := components.DefaultSettings()
	settings.AirJumps = 1
	c := halfway(t, fourMetres, systems.Movement{Level: tower(t, 0), Settings: &settings})
	jumps := harness.Listen[systems.Jumped](c.App)
	c.input().Jump = true
	c.hold(towards, 10*ms)
	assert.InDelta(t, 0, c.state().Velocity.Sub(vec{0, 4.2, 3}).Len(), 0.15)
	c.hold(towards, 300*ms)
	assert.True(t, c.off())
	assert.Len(t, jumps.Events, 1)
	assert.Zero(t, c.state().AirJumpsUsed)
	c.restsUncorrected()
}

func TestAHangingLadderIsCaughtByAJumpAndLeftByADrop(t *testing.T) {
	c := start(t, below, 144, ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{0, 1.5, 0}, Height: 2.5}}}, systems.Movement{Level: tower(t, 0)})
	c.hold(towards, second)
	require.True(t, c.off())
	c.input().Jump = true
	c.until(towards, func() bool { return c.state().Position[1] > 2 })
	c.until(away, c.off)
	assert.Equal(t, components.Falling, c.state().Mode)
	c.restsUncorrected()
}

func TestASwimmerClimbsOut(t *testing.T) {
	level := tower(t, 0)
	level.Water = []collision.Volume{{Min: vec{-9, -1, 0}, Max: vec{9, 3, 9}}}
	c := start(t, vec{0, 1, 2}, 144, fourMetres, systems.Movement{Level: level})
	require.Equal(t, components.Swimming, c.state().Mode)
	c.until(towards, func() bool { return c.state().Grounded() && c.state().Position[1] > 3.9 })
	c.restsUncorrected()
}

func TestASideScrollerClimbsByRiseAndStepsOffSideways(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Plane = components.SideScrolling
	geometry, err := collision.TileGrid{Text: ". ###\n. ...\n. ...\n#####"}.Geometry()
	require.NoError(t, err)
	mesh, err := collision.NewMesh(geometry)
	require.NoError(t, err)
	c := start(t, vec{1.5, 1, 0}, 144, systems.Movement{Level: &collision.Level{Solid: mesh}, Settings: &settings},
		ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{1.5, 1, -0.4}, Height: 3}}})
	c.input().Rise = 1
	c.hold(mgl64.Vec2{}, 2*second)
	c.input().Rise = 0
	c.until(right, c.state().Grounded)
	assert.InDelta(t, 4, c.state().Position[1], 0.021)
	c.restsUncorrected()
}

func TestRootAndStunHoldAndASlowSlows(t *testing.T) {
	for _, want := range []struct {
		kind  modifier.Kind
		speed float64
	}{{modifier.Root, 0}, {modifier.Stun, 0}, {modifier.Slow, 1.25}} {
		c := halfway(t)
		_, err := want.kind.Apply(c.match.App, c.OnServer(), 1, second, systems.Acknowledged())
		require.NoError(t, err)
		c.hold(mgl64.Vec2{}, 300*ms)
		c.input().Jump = want.speed == 0
		assert.InDelta(t, want.speed, 2*c.hold(towards, 500*ms).Len(), 0.02, want.kind.Name)
		assert.True(t, c.climbing())
		c.until(towards, c.state().Grounded)
		c.restsUncorrected()
	}
}

func TestBeingThrownOrDraggedLetsGo(t *testing.T) {
	c := halfway(t)
	require.NoError(t, systems.Apply(c.match.App, c.OnServer(), throw{vec{0, 1, 6}}, systems.Acknowledged()))
	c.until(towards, c.off)
	assert.InDelta(t, 6, c.state().Velocity[2], 0.2)
	c.restsUncorrected()

	c = halfway(t)
	require.NoError(t, systems.Apply(c.match.App, c.OnServer(), drag{}, systems.Acknowledged()))
	c.until(towards, c.off)
	c.hold(towards, 350*ms)
	assert.True(t, c.off(), "it grabs nothing for a while")
	c.until(towards, c.climbing)
	c.restsUncorrected()
}

func TestATeleportLetsGo(t *testing.T) {
	c := halfway(t)
	require.NoError(t, c.match.Server.Teleport(c.OnServer(), above))
	c.hold(mgl64.Vec2{}, second)
	assert.True(t, c.off())
	assert.True(t, c.state().Grounded())
	assert.InDelta(t, 0, c.state().Position.Sub(above).Len(), 0.021)
}

func TestTheBodyFacesTheLadderAndOthersSeeIt(t *testing.T) {
	for _, extra := range []ecs.Plugin{effects, turninplace.Plugin{}} {
		c := halfway(t, fourMetres, systems.Movement{Level: tower(t, 0)}, extra)
		c.input().Yaw = 120
		viewer, err := c.match.Join(harness.PlayerConfig{Link: rough})
		require.NoError(t, err)
		c.hold(mgl64.Vec2{}, 2*second)
		seen := harness.Seen[components.Movement](viewer, c.OnServer())
		assert.Zero(t, seen.Yaw)
		assert.GreaterOrEqual(t, seen.Mode, components.FirstCustomMode)
		assert.EqualValues(t, 1, harness.Seen[ladder.State](viewer, c.OnServer()).Ladder)
	}
}

func TestAClimberWhoIsAtNoLadderFalls(t *testing.T) {
	c := halfway(t)
	harness.OnServer[ladder.State](c.Player).Ladder = 999
	c.hold(mgl64.Vec2{}, second)
	assert.EqualValues(t, 1, harness.Own[ladder.State](c.Player).Ladder, "its position says which ladder it is on")
	harness.OnServer[components.Movement](c.Player).Position[0] = 3
	c.until(mgl64.Vec2{}, c.state().Grounded)
	assert.True(t, c.off())
}

func TestBadConfigIsNamed(t *testing.T) {
	for want, plugin := range map[string]ladder.Plugin{
		"Speed is -1":             {Speed: -1},
		"JumpOff is NaN":          {JumpOff: new(math.NaN())},
		"LookDown is 91":          {LookDown: 91},
		"Regrab is -1s":           {Regrab: new(-second)},
		"Ladders[1].Height is 0":  {Ladders: []ladder.Ladder{{Height: 1}, {}}},
		"Ladders[0].Foot is +Inf": {Ladders: []ladder.Ladder{{Height: 1, Foot: vec{math.Inf(1), 0, 0}}}},
	} {
		_, err := ecs.New(&systems.Server{}, plugin)
		assert.ErrorContains(t, err, want)
	}
}

func TestCheck(t *testing.T) {
	frames := 0
	stayNear := func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
		if at := ecs.Get[components.Movement](app, e).Position; ecs.Get[ladder.State](app, e).Climbing() {
			frames++
		} else if math.Abs(at[0]) > 0.3 || math.Abs(at[2]) > 0.6 {
			ecs.Get[components.Input](app, e).Stick = mgl64.Vec2{-at[0], -at[2]}.Normalize()
		}
		return nil
	}
	plugintest.Check(t, fourMetres, plugintest.With(modifier.Plugin{}), plugintest.Level(tower(t, 0), below), plugintest.OnOwner(stayNear))
	assert.Greater(t, frames, 500)
}

func BenchmarkClimb(b *testing.B) {
	server := &systems.Server{}
	app, err := ecs.New(server, fourMetres, systems.Movement{Level: tower(b, 0)})
	require.NoError(b, err)
	e, err := server.Spawn(vec{0, 0, 0.4}, 0)
	require.NoError(b, err)
	b.ReportAllocs()
	for frame := 0; b.Loop(); frame++ {
		ecs.Get[components.Input](app, e).Rise = float64(1 - frame/60%2*2)
		_ = app.Update(16 * ms)
	}
}

func TestALadderBelongsToOneLevel(t *testing.T) {
	level := tower(t, 0)
	c := start(t, below, 144, ladder.Plugin{Ladders: []ladder.Ladder{{Height: 4, Level: "keep"}}}, systems.Movement{Level: level})
	assert.Zero(t, c.hold(towards, 2*second)[1])
	for _, name := range []string{"keep", "cellar"} {
		require.NoError(t, c.match.Server.ChangeLevel(name, level))
		c.hold(mgl64.Vec2{}, second)
		c.hold(towards, 500*ms)
		assert.Equal(t, name == "keep", c.climbing(), name)
	}
	assert.Empty(t, c.Corrections)
}

func TestAStackOfLaddersIsClimbedBothWays(t *testing.T) {
	stack := ladder.Plugin{Ladders: []ladder.Ladder{{Height: 1}, {Foot: vec{0, 3, 0}, Height: 1}, {Foot: vec{0, 1, 0}, Height: 2}}}
	c := start(t, below, 144, stack, systems.Movement{Level: tower(t, 0)})
	c.until(towards, func() bool { return c.state().Grounded() && c.state().Position[1] > 3.9 })
	c.until(away, c.climbing)
	c.until(away, c.off)
	assert.InDelta(t, 0, c.state().Position[1], 0.1, "it lets go only at the ground")
	c.restsUncorrected()
}

func TestAFloorBetweenTwoLaddersEndsADescent(t *testing.T) {
	mesh, err := collision.NewMesh(slices.Concat(collision.Box(vec{-5, -0.2, 0}, vec{5, 0, 5}), collision.Box(vec{-5, -4, -5}, vec{5, 4, 0})))
	require.NoError(t, err)
	stack := ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{0, -4, 0}, Height: 4}, {Height: 4}}}
	c := halfway(t, stack, systems.Movement{Level: &collision.Level{Solid: mesh}})
	c.until(away, c.off)
	assert.True(t, c.state().Grounded())
}
