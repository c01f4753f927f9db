package mantle_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/internal/course"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

const radius = 0.34

// atWall touches the face of a block.
var atWall = vec{0, 0, radius}

// block has its face at z = 0, towards +Z.
func block(height, depth float64) collision.Geometry { return course.Box(-8, 0, -depth, 8, height, 0) }

// From the wall, the shortest way onto a ledge is straight up until the round foot is level with the edge, and then
// a quarter circle. The mantle walks on for a radius at 1.8 m/s, and the gait's brakes stop it in about 7 cm.
func TestAMantleEndsOnTheLedge(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		r := s.Start(t, course.Mesh(t, block(1.8, 5)), atWall, mantle.Plugin{})
		started, ended := harness.Listen[mantle.Started](r.Match.App), harness.Listen[mantle.Ended](r.Match.App)
		jumped, landed := harness.Listen[systems.Jumped](r.App), harness.Listen[systems.Landed](r.App)
		r.Jump().Hold(0, -1, 100).Hold(0, 0, 1000).Finish()

		r.IsAt(vec{0, 1.8, -radius - 0.01 - 0.075}, 0.015)
		assert.True(t, r.State().Grounded())
		require.Len(t, started.Events, 1)
		assert.Equal(t, mantle.Mantle, started.Events[0].Style)
		assert.InDelta(t, 1.8, started.Events[0].Height, 1e-3)
		assert.InDelta(t, (1.8-radius+radius*math.Pi/2+radius)/3, started.Events[0].Seconds, 0.015)
		assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle, Completed: true}}, ended.Events)
		assert.Less(t, r.TopSpeed, 1.6*3, "no frame pops")
		assert.Less(t, r.Highest, 1.82)
		assert.Zero(t, len(jumped.Events)+len(landed.Events))
	})
}

func TestAJumpCatchesAHigherLedge(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		r := s.Start(t, course.Mesh(t, block(2.7, 5)), atWall, mantle.Plugin{})
		r.Jump().Hold(0, -1, 500).Hold(0, 0, 1000).Finish()
		r.IsAt(vec{0, 2.7, -radius - 0.01 - 0.075}, 0.015)
		assert.Less(t, r.TopSpeed, 1.6*3)
	})
}

func TestAVaultKeepsSpeedAndDirection(t *testing.T) {
	course.OnEveryStage(t, func(t *testing.T, s course.Stage) {
		s.Straight = true
		// After 1 s from rest a runner has gone 5 - 25/32 m, and is 0.6 m from the wall.
		const run = 5 - 25.0/32
		r := s.Start(t, course.Mesh(t, block(1, 0.45)), vec{-0.5 * run, 0, radius + 0.6 + run*math.Sqrt(0.75)}, mantle.Plugin{})
		ended := harness.Listen[mantle.Ended](r.App)
		r.Hold(0.5, -math.Sqrt(0.75), 1000).Jump().Hold(0.5, -math.Sqrt(0.75), 1200)

		assert.Equal(t, []mantle.Ended{{Style: mantle.Vault, Completed: true}}, ended.Events)
		assert.InDelta(t, 0, r.Velocity().Sub(vec{2.5, 0, -5 * math.Sqrt(0.75)}).Len(), 0.02)
		// The way over the edge is 1.09 m of tangent, 0.34 m of arc and 0.51 m of top, for 1.45 m of ground.
		ahead := 1.2*5*math.Sqrt(0.75) - (1.94 - 1.45)
		r.IsAt(vec{ahead / math.Sqrt(3), 0, radius + 0.6 - ahead}, 0.04)
		assert.InDelta(t, 1, r.Highest, 0.02)
		r.Finish()
	})
}

func TestAVaultTurnsWithItsDeck(t *testing.T) {
	for _, s := range []course.Stage{{FPS: 30, Footing: course.Deck}, {FPS: 140, Footing: course.Scenery}} {
		r := s.Start(t, course.Mesh(t, block(1, 0.45)), vec{0, 0, radius + 0.6 + 5 - 25.0/32}, mantle.Plugin{})
		ended := harness.Listen[mantle.Ended](r.App)
		from := r.Hold(0, -1, 1000).At()
		// 1.5 m on, it is past the 1.09 m of tangent and the 0.34 m of arc.
		r.Jump().Hold(0, -1, 300)
		r.IsAt(vec{from[0], 1.01, -0.07}, 0.04)
		r.Hold(0, -1, 900)
		assert.InDelta(t, 5, r.Velocity().Len(), 0.02)
		r.Finish()
		assert.Equal(t, []mantle.Ended{{Style: mantle.Vault, Completed: true}}, ended.Events)
	}
}

func TestWhatCanBeClimbed(t *testing.T) {
	slope := collision.Must(collision.Ramp(vec{0, 1, 0}, vec{0, 3, -4}, 8))
	stairs := collision.Must(collision.Stairs(vec{}, vec{0, 3, -4}, 8, 12))
	for name, c := range map[string]struct {
		parts  []collision.Geometry
		climbs bool
	}{
		"the highest ledge":    {[]collision.Geometry{block(2.85, 5)}, true},
		"a wall":               {[]collision.Geometry{block(3, 5)}, false},
		"a step":               {[]collision.Geometry{block(0.45, 5)}, false},
		"stairs":               {[]collision.Geometry{stairs}, false},
		"a thin fence":         {[]collision.Geometry{block(1.5, 0.05)}, true},
		"a sloping top":        {[]collision.Geometry{block(1, 4), slope}, true},
		"a slab in the air":    {[]collision.Geometry{course.Box(-8, 1.8, -5, 8, 1.9, 0)}, true},
		"a low opening":        {[]collision.Geometry{block(1, 5), course.Box(-8, 2.7, -5, 8, 6, 0)}, false},
		"an opening that fits": {[]collision.Geometry{block(1, 5), course.Box(-8, 2.8, -5, 8, 6, 0)}, true},
		"a roof overhead":      {[]collision.Geometry{block(1.5, 5), course.Box(-8, 2.5, 0.3, 8, 3, 2)}, false},
		"a sill":               {[]collision.Geometry{block(1.5, 5), course.Box(-8, 0, -5, 8, 6, -0.2)}, false},
		"a narrow ledge":       {[]collision.Geometry{block(1.5, 5), course.Box(-8, 0, -5, 8, 6, -0.5)}, true},
		"a refused material":   {[]collision.Geometry{block(1.5, 5).WithMaterial("glass")}, false},
	} {
		t.Run(name, func(t *testing.T) {
			plugin := mantle.Plugin{Allow: func(_ *systems.Move, top collision.Hit) bool { return top.Material != "glass" }}
			r := course.Plain.Start(t, course.Mesh(t, c.parts...), atWall, plugin)
			ended := harness.Listen[mantle.Ended](r.App)
			r.Jump().Hold(0, -1, 450).Hold(0, 0, 1200).Finish()
			if c.climbs {
				assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle, Completed: true}}, ended.Events)
				assert.Greater(t, r.At()[1], 0.99)
			} else {
				assert.Empty(t, ended.Events)
			}
		})
	}
}

func TestACharacterOnTheLedgeLeavesNoRoom(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Blocks = true
	r := course.Plain.Start(t, course.Mesh(t, block(1.8, 5)), atWall, systems.Movement{Settings: &settings}, mantle.Plugin{})
	started := harness.Listen[mantle.Started](r.App)
	guard := r.Match.Spawn(vec{0, 1.8, -0.3})
	r.Hold(0, 0, 500).Jump().Hold(0, -1, 1200)
	assert.Empty(t, started.Events)

	require.NoError(t, r.Match.Server.Despawn(guard))
	r.Hold(0, 0, 500).Jump().Hold(0, -1, 1000).Finish()
	assert.Len(t, started.Events, 1)
}

func TestASwimmerClimbsOut(t *testing.T) {
	pool := systems.Movement{Level: &collision.Level{Water: []collision.Volume{{Min: vec{-9, 0, 0}, Max: vec{9, 2.7, 9}}}}}
	r := course.Plain.Start(t, course.Mesh(t, block(3, 20)), vec{0, 1.5, 2}, pool, mantle.Plugin{})
	require.Equal(t, components.Swimming, r.State().Mode)
	r.Hold(0, -1, 2000).Finish()
	assert.InDelta(t, 3, r.At()[1], 1e-6)
}

func TestAnInterruptionDropsTheClimber(t *testing.T) {
	course.OnEveryInterruption(t, func(t *testing.T, interrupt course.Interruption) {
		r := course.Stage{FPS: 60, Footing: course.Deck, Straight: true}.Start(t, course.Mesh(t, block(2, 5)), atWall, mantle.Plugin{Speed: 2})
		ended := harness.Listen[mantle.Ended](r.Match.App)
		r.Jump().Hold(0, -1, 200)
		require.NoError(t, interrupt(r.Match.App, r.OnServer()))
		r.Hold(0, 0, 1500).Finish()
		assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle}}, ended.Events)
		assert.InDelta(t, 0, r.At()[1], 1e-6)
		assert.InDelta(t, r.At()[2]-radius, r.At()[0], 0.1, "it keeps the deck's velocity")
	})
}

func TestALedgeThatVanishesDropsTheClimber(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t), atWall, mantle.Plugin{Speed: 2}, scenery.Plugin{})
	wall, err := scenery.Build(r.Match.App, scenery.Body{Size: vec{4, 2, 2}, Position: vec{0, 1, -1}})
	require.NoError(t, err)
	ended := harness.Listen[mantle.Ended](r.App)
	r.Hold(0, 0, 500).Jump().Hold(0, -1, 200)
	require.NoError(t, r.Match.Server.Despawn(wall))
	r.Hold(0, 0, 1500).Finish()
	assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle}}, ended.Events)
	r.IsAt(atWall, 0.03)
}

func TestAProxyHasWhatAnAnimatorNeeds(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t, block(1.8, 5)), atWall, mantle.Plugin{})
	viewer := r.Match.Enter(harness.PlayerConfig{})
	started, ended := harness.Listen[mantle.Started](viewer.App), harness.Listen[mantle.Ended](viewer.App)
	r.Hold(0, 0, 500)
	var progress float64
	viewer.AfterFrame = func(time.Duration) {
		if s := harness.Seen[mantle.State](viewer, r.OnServer()); s.Style == mantle.Mantle {
			assert.GreaterOrEqual(t, s.Progress, progress)
			progress = s.Progress
			edge := s.Edge(harness.Seen[components.Shown](viewer, r.OnServer()).Position)
			within := 0.03
			if progress > 0.9 {
				within = 0.1 // the next snapshot is from after the end, when the character has walked on
			}
			assert.InDelta(t, 0, edge.Sub(vec{0, 1.8, 0}).Len(), within, "the hands stay on the edge, at %g", progress)
		}
	}
	r.Jump().Hold(0, -1, 1500)
	assert.Greater(t, progress, 0.97)
	assert.Equal(t, []int{1, 1}, []int{len(started.Events), len(ended.Events)})
}

func TestASavedClimbGoesOnWhereItsDeckIsNow(t *testing.T) {
	r := course.Stage{FPS: 60, Footing: course.Deck}.Start(t, course.Mesh(t, block(1.8, 5)), atWall, mantle.Plugin{})
	r.Jump().Hold(0, -1, 100).Hold(0, 0, 300)
	require.Equal(t, mantle.Mantle, harness.OnServer[mantle.State](r.Player).Style)
	data, err := save.Character(r.Match.App, r.OnServer())
	require.NoError(t, err)
	r.Hold(1, 0, 1500).Hold(0, 0, 1000)

	saved, err := save.Open(r.Match.App, data)
	require.NoError(t, err)
	started, ended := harness.Listen[mantle.Started](r.Match.App), harness.Listen[mantle.Ended](r.Match.App)
	require.NoError(t, saved.Restore(r.OnServer()))
	r.Hold(0, 0, 1500)
	assert.Len(t, started.Events, 1)
	assert.Equal(t, []mantle.Ended{{Style: mantle.Mantle, Completed: true}}, ended.Events)
	r.IsAt(vec{0, 1.8, -radius - 0.01 - 0.075}, 0.015)
}

func TestTuningRaisesTheHighestLedge(t *testing.T) {
	r := course.Plain.Start(t, course.Mesh(t, block(4, 5)), atWall, mantle.Plugin{})
	require.NoError(t, systems.Tune(r.Match.App, r.OnServer(), systems.Acknowledged(), func(p *mantle.Plugin) { p.MaxHeight *= 2 }))
	r.Hold(0, 0, 400).Jump().Hold(0, -1, 1700).Finish()
	assert.InDelta(t, 4, r.At()[1], 1e-6)
	assert.ErrorContains(t, systems.Tune(r.Match.App, r.OnServer(), systems.Acknowledged(), func(p *mantle.Plugin) { p.Speed = -1 }), "Speed is -1")
}

func TestCheck(t *testing.T) {
	pit := course.Mesh(t, course.Box(-3, 0, -1.4, 3, 1, -1), course.Box(-3, 0, 1, 3, 2, 3), course.Box(1, 0, -3, 3, 1.5, 3), course.Box(-3, 0, -3, -1, 2.5, 3))
	climbing := 0
	plugintest.Check(t, mantle.Plugin{}, plugintest.Level(&collision.Level{Solid: pit}, vec{}),
		plugintest.OnOwner(func(app *ecs.App, e ecs.Entity, _ *rand.Rand) error {
			if ecs.Get[mantle.State](app, e).Style != mantle.None {
				climbing++
			}
			return nil
		}))
	assert.Greater(t, climbing, 100)
}
