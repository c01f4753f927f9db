package course_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/curses"
	"github.com/surefoot-go/surefoot/examples/dash"
	"github.com/surefoot-go/surefoot/examples/glider"
	"github.com/surefoot-go/surefoot/examples/grapple"
	"github.com/surefoot-go/surefoot/examples/zipline"
	"github.com/surefoot-go/surefoot/plugins/ability"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/clientauth"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/internal/course"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/slide"
	"github.com/surefoot-go/surefoot/plugins/softpush"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/plugins/wallrun"
	"github.com/surefoot-go/surefoot/systems"
)

type vec = mgl64.Vec3

// alley has tall walls on both sides, hurdles across it, a conveyor and a turning crate.
func alley(t *testing.T) *collision.Level {
	parts := []collision.Geometry{
		course.Box(-2, 0, -40, -0.9, 9, 40), course.Box(0.9, 0, -40, 2, 9, 40),
		course.Box(-0.9, 0, -1, 0.9, 0.01, 1).WithMaterial("belt"),
	}
	for _, z := range []float64{-12, -5, 5, 12} {
		parts = append(parts, course.Box(-0.9, 0, z, 0.9, 1, z+0.4))
	}
	crate, err := collision.NewMesh(course.Box(-0.3, 0, -0.3, 0.3, 1.3, 0.3))
	assert.NoError(t, err)
	return &collision.Level{
		Solid:    course.Mesh(t, parts...),
		Bodies:   []collision.Body{{Name: "crate", Mesh: crate, Path: collision.Shuttle{From: vec{0, 0, 8}, To: vec{0, 0, 10}, Period: 4 * time.Second, Spin: 40}}},
		Surfaces: []collision.Surface{{Material: "belt", Conveyor: vec{0, 0, -2}}},
	}
}

func TestEveryPluginTogether(t *testing.T) {
	frames := map[string]int{}
	count := func(name string, isOn bool) {
		if isOn {
			frames[name]++
		}
	}
	// Left to chance, the character would mostly lie prone, glide or hang on its hook.
	runDownTheAlley := func(app *ecs.App, e ecs.Entity, random *rand.Rand) error {
		count("mantle", ecs.Get[mantle.State](app, e).Style != mantle.None)
		count("slide", ecs.Get[slide.State](app, e).Sliding)
		count("wallrun", ecs.Get[wallrun.State](app, e).Side != wallrun.None)
		if ecs.Get[components.Clock](app, e).World%(3*time.Second) < 2400*time.Millisecond {
			input := ecs.Get[components.Input](app, e)
			input.Stick, input.Yaw = mgl64.Vec2{0.2, -0.95}, 0
			*ecs.Get[stance.Input](app, e) = stance.Input{}
			*ecs.Get[gait.Input](app, e) = gait.Input{}
			*ecs.Get[glider.Input](app, e) = glider.Input{}
			ecs.Get[grapple.Input](app, e).Fire = random.IntN(500) == 0
		}
		return nil
	}
	plugintest.Check(t, mantle.Plugin{}, plugintest.Level(alley(t), vec{}), plugintest.Among(2), plugintest.OnOwner(runDownTheAlley), plugintest.With(
		slide.Plugin{MinSpeed: 3, OnCrouch: true}, wallrun.Plugin{MinSpeed: 2},
		sprint.Plugin{}, stamina.Plugin{}, stance.Plugin{}, gait.Plugin{Events: true}, turninplace.Plugin{}, softpush.Plugin{},
		ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{-0.9, 0, 0}, Yaw: 90, Height: 9}}},
		modifier.Plugin{}, modifier.Stun, curses.All, forced.Plugin{}, ability.Plugin{}, clientauth.Plugin{}, attach.Plugin{}, scenery.Plugin{},
		dash.Plugin{}, grapple.Plugin{}, glider.Plugin{}, zipline.Plugin{From: vec{0, 3.5, -6}, To: vec{0, 3, -11}}, systems.Tunable{},
	))
	t.Log(frames)
	for _, name := range []string{"mantle", "slide", "wallrun"} {
		assert.Greater(t, frames[name], 10, name)
	}
}
