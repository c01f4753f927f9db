package wallrun_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/course"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const (
	radius = 0.34
	// runUp is how far a runner goes in its first second. A jump rises 0.9 m in toApex seconds.
	runUp, toApex = 5 - 25.0/32, 4.2 / 9.8
)

// wall has its face at x = 0, towards +X, and ends so far towards -Z.
func wall(length float64) collision.Geometry { return course.Box(-1, 0, -length, 0, 6, 10) }

// leap has a runner jump at z = 0, at 5 m/s towards -Z, with the wall 0.2 m to its left.
func leap(t *testing.T, s course.Stage, parts ...collision.Geometry) (*course.Run, *harness.Heard[wallrun.Ended]) {
	r := s.Start(t, course.Mesh(t, parts...), vec{radius + 0.2, 0, runUp}, wallrun.Plugin{}).Hold(0, -1, 1000).Jump()
	return r, harness.Listen[wallrun.Ended](r.Match.App)
}

func stateOf(r *course.Run) *wallrun.State { return harness.Own[wallrun.State](r.Player) }

// sunk returns how far a runner has sunk some seconds after its apex, under 0.98 m/s² up to 1 m/s.
func sunk(seconds float64) float64 {
	gaining := min(seconds, 1/0.98)
	return 0.49*gaining*gaining + seconds - gaining
}

func TestARunRisesAsAJumpAndThenSinks(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		r, ended := leap(t, s, wall(30))
		from := r.At()
		r.Hold(0, -1, 1600)
		assert.Equal(t, wallrun.Left, stateOf(r).Side)
		r.IsAt(vec{radius + 0.02, 0.9 - sunk(1.6-toApex), from[2] - 8}, 0.02)
		r.Hold(0, -1, 500).Finish()
		assert.Equal(t, []wallrun.Ended{{Reason: wallrun.TimedOut}}, ended.Events)
		assert.Less(t, r.TopSpeed, 7.0, "no frame pops")
	})
}

func TestTheWallsEndIsFoundAtAnyFrameRate(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		r, ended := leap(t, s, wall(4.2))
		r.Hold(0, -1, 1100)
		const held, free = 4.2/5 - toApex, 1.1 - 4.2/5
		var drift float64
		if s.Footing != course.Level { // a fall goes straight on, while the deck turns under it at 10° a second
			drift = 5 * free * free * 10 * math.Pi / 180
		}
		r.IsAt(vec{radius + 0.02 + drift, 0.9 - sunk(held) - 0.98*held*free - 4.9*free*free, -5.5}, 0.03)
		r.Finish()
		assert.Equal(t, []wallrun.Ended{{Reason: wallrun.WallEnded}}, ended.Events)
	})
}

// The runner comes at the wall obliquely, and has it in reach 0.6 s into its jump, on the way down.
func TestAFallingRunnerIsCaughtAtAnyFrameRate(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		s.Straight = true
		r := s.Start(t, course.Mesh(t, wall(30)), vec{radius + 0.3 + 0.28*(runUp+3), 0, 0.96 * runUp}, wallrun.Plugin{})
		r.Hold(-0.28, -0.96, 1000).Jump().Hold(-0.28, -0.96, 1000)
		const fall = 9.8 * (0.6 - toApex)
		const braking = (fall - 1) / 30
		assert.InDelta(t, 0.9-fall*fall/19.6-braking*(fall+1)/2-(0.4-braking), r.At()[1], 0.015)
		assert.InDelta(t, radius+0.02, r.At()[0], 0.001)
		landed := harness.Listen[systems.Landed](r.App)
		r.Hold(0, -1, 600).Finish()
		assert.Len(t, landed.Events, 1)
	})
}

func TestAJumpLeavesTheWallForAnother(t *testing.T) {
	r, ended := leap(t, course.Plain, wall(30), course.Box(3, 0, -30, 4, 9, 10))
	viewer := r.Match.Enter(harness.PlayerConfig{})
	started := harness.Listen[wallrun.Started](viewer.App)
	r.Hold(0, -1, 600).Jump().Hold(0, -1, 100)
	assert.InDelta(t, 4.2-0.98, r.Velocity()[1], 0.15)
	assert.InDelta(t, math.Hypot(4, 5), math.Hypot(r.Velocity()[0], r.Velocity()[2]), 0.01)
	r.Hold(0, -1, 900)
	seen := harness.Seen[wallrun.State](viewer, r.OnServer())
	assert.Equal(t, wallrun.Right, seen.Side)
	assert.InDelta(t, 0, seen.Yaw, 0.01)
	r.Finish()
	assert.Equal(t, wallrun.Started{Side: wallrun.Right}, started.Events[len(started.Events)-1])
	assert.Equal(t, []wallrun.Ended{{Reason: wallrun.Jumped}, {Reason: wallrun.Released}}, ended.Events)
}

func TestOneWallGivesOneRunBeforeALanding(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t, wall(30)), vec{radius + 0.1, 0, runUp}, wallrun.Plugin{JumpOff: new(0.0)})
	started := harness.Listen[wallrun.Started](r.App)
	r.Hold(0, -1, 1000).Jump().Hold(0, -1, 400).Jump().Hold(0, -1, 1300)
	assert.Len(t, started.Events, 1)
	r.Jump().Hold(0, -1, 300).Finish()
	assert.Len(t, started.Events, 2)
}

func TestARunFollowsACurve(t *testing.T) {
	tower := collision.Must(collision.Cylinder(vec{-6, 0, 0}, 6, 6, 48))
	r, _ := leap(t, course.Plain, tower)
	for range 15 {
		from := r.At().Sub(vec{-6, 0, 0}).Normalize()
		r.Hold(from[2], -from[0], 100)
	}
	assert.Equal(t, wallrun.Left, stateOf(r).Side)
	assert.InDelta(t, 6+radius, math.Hypot(r.At()[0]+6, r.At()[2]), 0.05)
	assert.InDelta(t, 5, math.Hypot(r.Velocity()[0], r.Velocity()[2]), 0.25)
	r.Finish()
}

func TestWhatStartsNoRun(t *testing.T) {
	for name, parts := range map[string][]collision.Geometry{
		"a low wall":     {course.Box(-1, 0, -30, 0, 1.2, 10)},
		"a post":         {course.Box(-1, 0, -1.5, 0, 6, -1)},
		"a corner ahead": {wall(30), course.Box(0, 0, -2, 5, 6, -1.2)},
		"a far wall":     {wall(30).Moved(vec{-0.2, 0, 0})},
	} {
		r, ended := leap(t, course.Plain, parts...)
		r.Hold(0, -1, 1000).Finish()
		assert.Empty(t, ended.Events, name)
	}
}

func TestAnObstacleStopsARun(t *testing.T) {
	r, ended := leap(t, course.Plain, wall(30), course.Box(0, 0, -6, 5, 6, -5))
	r.Hold(0, -1, 1500).Finish()
	assert.Equal(t, []wallrun.Ended{{Reason: wallrun.Stopped}}, ended.Events)
	r.IsAt(vec{radius + 0.02, 0, -5 + radius}, 0.01)
}

func TestAnInterruptionDropsTheRunner(t *testing.T) {
	course.OnEveryInterruption(t, func(t *testing.T, interrupt course.Interruption) {
		r, ended := leap(t, course.Plain, wall(30))
		r.Hold(0, -1, 300)
		require.NoError(t, interrupt(r.Match.App, r.OnServer()))
		r.Hold(0, -1, 800)
		assert.True(t, r.State().Grounded())
		r.Finish()
		assert.Equal(t, []wallrun.Ended{{Reason: wallrun.Interrupted}}, ended.Events)
	})
}

func TestASavedRunGoesOn(t *testing.T) {
	r, _ := leap(t, course.Plain, wall(30))
	r.Hold(0, -1, 500)
	from := harness.OnServer[components.Movement](r.Player).Position
	data, err := save.Character(r.Match.App, r.OnServer())
	require.NoError(t, err)
	saved, err := save.Open(r.Match.App, data)
	require.NoError(t, err)
	twin, err := saved.Spawn()
	require.NoError(t, err)
	ecs.Get[components.Input](r.Match.App, twin).Stick = mgl64.Vec2{0, -1}
	r.Hold(0, -1, 800)
	at := ecs.Get[components.Movement](r.Match.App, twin).Position
	assert.InDelta(t, from[2]-4, at[2], 0.11)
	assert.InDelta(t, 0.9-sunk(-at[2]/5-toApex), at[1], 0.01)
}

func TestBadParametersAreNamed(t *testing.T) {
	_, err := ecs.New(wallrun.Plugin{Gravity: new(2.0)}, &systems.Server{})
	assert.ErrorContains(t, err, "Gravity is 2")
}

func TestCheck(t *testing.T) {
	alley := course.Mesh(t, course.Box(-2, 0, -40, -0.6, 9, 40), course.Box(0.6, 0, -40, 2, 9, 40))
	running := 0
	plugintest.Check(t, wallrun.Plugin{MinSpeed: 2}, plugintest.Level(&collision.Level{Solid: alley}, vec{}),
		plugintest.OnOwner(func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
			if ecs.Get[wallrun.State](app, e).Side != wallrun.None {
				running++
			}
			return nil
		}))
	assert.Greater(t, running, 50)
}

func TestTuningLengthensARunThatIsUnderWay(t *testing.T) {
	r, ended := leap(t, course.Plain, wall(30))
	require.NoError(t, systems.Tune(r.Match.App, r.OnServer(), systems.Acknowledged(), func(p *wallrun.Plugin) {
		p.Duration, p.Gravity = 2*p.Duration, new(0.0)
	}))
	r.Hold(0, -1, 2800)
	r.IsAt(vec{radius + 0.02, 0.9, -14}, 0.02)
	r.Hold(0, -1, 300).Finish()
	assert.Equal(t, []wallrun.Ended{{Reason: wallrun.TimedOut}}, ended.Events)
}
