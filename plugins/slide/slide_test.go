package slide_test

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
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

// fast runs at 8 m/s, and is 6 m on after 1 s.
func fast(surfaces ...collision.Surface) systems.Movement {
	settings := components.DefaultSettings()
	settings.Gait.Speed, settings.BrakingFriction = 8, 0
	return systems.Movement{Settings: &settings, Level: &collision.Level{Surfaces: surfaces}}
}

// runUp brings a runner to the origin at 8 m/s towards -Z, and presses slide.
func runUp(t *testing.T, s course.Stage, movement systems.Movement, parts ...collision.Geometry) (*course.Run, *harness.Heard[slide.Ended]) {
	r := s.Start(t, course.Mesh(t, parts...), vec{0, 0, 6}, movement, slide.Plugin{}).Hold(0, -1, 1000)
	harness.Own[slide.Input](r.Player).Slide = true
	return r, harness.Listen[slide.Ended](r.Match.App)
}

func stateOf(r *course.Run) *slide.State { return harness.Own[slide.State](r.Player) }

// From 9 m/s to 2 at 6 m/s² is 77/12 m. The gait's brakes add 4/33.6 m.
const slideLength = 77.0/12 + 4/33.6

func TestASlideBrakesEvenly(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		r, ended := runUp(t, s, fast(), course.Box(-5, 1, -4, 5, 2, -2))
		from := r.At()
		r.Hold(0, 0, 500)
		assert.InDelta(t, 6, r.Velocity().Len(), 0.01)
		assert.InDelta(t, 0.9, r.State().Capsule.Height, 0)
		r.Hold(0, 0, 1000).Finish()
		assert.InDelta(t, slideLength, r.At().Sub(from).Len(), 0.005)
		assert.InDelta(t, 1.76, r.State().Capsule.Height, 0)
		assert.Equal(t, []slide.Ended{{Reason: slide.Stopped}}, ended.Events)
	})
}

// On a slope that falls 1 in 4, gravity's horizontal pull is g sin cos = 9.8 × 4/17.
func TestASlopePullsASlide(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		hill := collision.Must(collision.Ramp(vec{0, 0, -20}, vec{0, 8, 12}, 10))
		r := s.Start(t, course.Mesh(t, hill), vec{0, 6.55, 6}, fast(), slide.Plugin{}).Hold(0, -1, 1000)
		from := r.At()
		harness.Own[slide.Input](r.Player).Slide = true
		r.Hold(0, 0, 1000)
		const slowing = 6 - 9.8*4/17
		assert.InDelta(t, 9-slowing, r.Velocity().Len(), 0.01)
		assert.InDelta(t, 9-slowing/2, from[2]-r.At()[2], 0.01)
		r.Finish()
	})
}

func TestTheStickSteersASlide(t *testing.T) {
	for _, fps := range []float64{20, 240} {
		r, _ := runUp(t, course.Stage{FPS: fps, Footing: course.Level}, fast())
		r.Hold(1, 0, 1000)
		// These are the integrals of (9 - 6t) sin(wt) and cos(wt) over 1 s.
		const w = math.Pi / 3
		sin, cos := math.Sincos(w)
		r.IsAt(vec{(9-3*cos)/w - 6*sin/(w*w), 0, -(3*sin/w + 6*(1-cos)/(w*w))}, 0.01)
	}
}

func TestASlideOnIceAndOnAConveyor(t *testing.T) {
	patch := course.Box(-5, 0, -30, 5, 0.001, 10).WithMaterial("patch")
	r, _ := runUp(t, course.Plain, fast(collision.Surface{Material: "patch", Friction: 0.5}), patch)
	assert.InDelta(t, 9-3, r.Hold(0, 0, 1000).Velocity().Len(), 0.02)

	r, _ = runUp(t, course.Plain, fast(collision.Surface{Material: "patch", Conveyor: vec{0, 0, -2}}), patch)
	assert.InDelta(t, -(9-6)-2, r.Hold(0, 0, 1000).State().Velocity[2], 0.02)
}

func TestHowASlideEnds(t *testing.T) {
	r, ended := runUp(t, course.Plain, fast())
	r.Hold(0, 0, 200).Jump().Hold(0, 0, 200)
	assert.InDelta(t, -7.8, r.Velocity()[2], 0.01, "a jump keeps the speed")
	r.Hold(0, -1, 2000).Finish()
	assert.Equal(t, []slide.Ended{{Reason: slide.Jumped}}, ended.Events, "a held button starts no second slide")

	r, ended = runUp(t, course.Plain, fast())
	r.Hold(0, 0, 200)
	harness.Own[slide.Input](r.Player).Slide = false
	r.Finish()
	assert.Equal(t, []slide.Ended{{Reason: slide.Released}}, ended.Events)

	r, ended = runUp(t, course.Plain, fast(), course.Box(-5, 0, -4, 5, 3, -3))
	r.Hold(0, -1, 500).Finish()
	assert.Equal(t, []slide.Ended{{Reason: slide.Stopped}}, ended.Events)

	r, ended = runUp(t, course.Plain, fast(), course.Box(-5, 0, -4, 5, 3, -1))
	r.Hold(0, -1, 500).Finish()
	assert.Empty(t, ended.Events, "with a wall just ahead it does not start")
}

func TestASliderCrawlsOutFromUnderARoof(t *testing.T) {
	r, _ := runUp(t, course.Plain, fast(), course.Box(-5, 1, -9, 5, 2, -2))
	r.Hold(0, -1, 1800).Jump().Hold(0, -1, 100)
	assert.True(t, stateOf(r).Crawling)
	assert.InDelta(t, 0, r.Velocity().Sub(vec{0, 0, -1.5}).Len(), 0.01)
	r.Hold(0, -1, 2000).Finish()
	assert.False(t, stateOf(r).Crawling)
	assert.InDelta(t, 1.76, r.State().Capsule.Height, 0)
}

func TestAnInterruptionEndsASlide(t *testing.T) {
	course.OnEveryInterruption(t, func(t *testing.T, interrupt course.Interruption) {
		r, ended := runUp(t, course.Plain, fast())
		r.Hold(0, 0, 100)
		require.NoError(t, interrupt(r.Match.App, r.OnServer()))
		r.Hold(0, 0, 800).Finish()
		assert.Equal(t, []slide.Ended{{Reason: slide.Interrupted}}, ended.Events)
		assert.Zero(t, r.Velocity().Len())
		assert.InDelta(t, 1.76, r.State().Capsule.Height, 0)
	})
}

func TestCrouchingOutOfASprintSlides(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t), vec{0, 0, 20}, slide.Plugin{OnCrouch: true}, stance.Plugin{}, sprint.Plugin{})
	viewer := r.Match.Enter(harness.PlayerConfig{})
	started := harness.Listen[slide.Started](viewer.App)
	crouchAfter := func(level uint8) {
		harness.Own[sprint.Input](r.Player).Level, harness.Own[stance.Input](r.Player).Stance = level, stance.Stand
		r.Hold(0, -1, 1200)
		harness.Own[stance.Input](r.Player).Stance = stance.Crouch
		r.Hold(0, -1, 500)
	}
	crouchAfter(0)
	assert.Empty(t, started.Events, "a run is too slow")
	crouchAfter(1)
	assert.Len(t, started.Events, 1)
	assert.True(t, harness.Seen[slide.State](viewer, r.OnServer()).Sliding)
	assert.InDelta(t, 0.81, harness.Seen[stance.Eye](viewer, r.OnServer()).Height, 0.001)
	r.Finish()
}

func TestASavedSlideGoesOn(t *testing.T) {
	r, _ := runUp(t, course.Plain, fast())
	r.Hold(0, 0, 400)
	data, err := save.Character(r.Match.App, r.OnServer())
	require.NoError(t, err)
	saved, err := save.Open(r.Match.App, data)
	require.NoError(t, err)
	twin, err := saved.Spawn()
	require.NoError(t, err)
	ecs.Get[slide.Input](r.Match.App, twin).Slide = true
	r.Hold(0, 0, 1500)
	assert.InDelta(t, -slideLength, ecs.Get[components.Movement](r.Match.App, twin).Position[2], 0.01)
}

func TestBadParametersAreNamed(t *testing.T) {
	_, err := ecs.New(slide.Plugin{StopSpeed: 7}, &systems.Server{})
	assert.ErrorContains(t, err, "StopSpeed is 7")
}

func TestCheck(t *testing.T) {
	sliding := 0
	plugintest.Check(t, slide.Plugin{MinSpeed: 3}, plugintest.OnOwner(func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
		if ecs.Get[slide.State](app, e).Sliding {
			sliding++
		}
		return nil
	}))
	assert.Greater(t, sliding, 20)
}

func TestTuningLengthensASlide(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t), vec{0, 0, 6}, fast(), slide.Plugin{})
	require.NoError(t, systems.Tune(r.Match.App, r.OnServer(), systems.Acknowledged(), func(p *slide.Plugin) { p.Braking /= 2 }))
	r.Hold(0, -1, 1000)
	harness.Own[slide.Input](r.Player).Slide = true
	r.Hold(0, 0, 2600).Finish()
	r.IsAt(vec{0, 0, -77.0/6 - 4/33.6}, 0.01)
}
