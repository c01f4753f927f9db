package stored

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/animator"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/forced"
	"github.com/surefoot-go/surefoot/plugins/gait"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/modifier/kindfile"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/plugins/sprint"
	"github.com/surefoot-go/surefoot/plugins/stamina"
	"github.com/surefoot-go/surefoot/plugins/stance"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

const (
	tick              = 10 * time.Millisecond
	ladderTag, mudTag = 7, 8
)

var (
	hex  = modifier.Kind{Name: "hex", Resolve: modifier.Sum, Levels: []modifier.Level{{Speed: new(0.9)}, {Speed: new(0.8)}, {Speed: new(0.7)}}}
	roll = forced.Clip{
		Name:  "roll",
		Curve: forced.Curve{{Time: time.Second, Offset: mgl64.Vec3{0, 0, -4}}, {Time: 2 * time.Second, Offset: mgl64.Vec3{3, 0, -5}}},
		Yaws:  []float64{0, 90},
	}
)

// score is a component that is saved and not predicted, and burn is a modifier's payload.
type (
	score struct{ Points int }
	burn  struct {
		Damage float32
		Ticks  uint8
	}
)

// spell is a game's own predicted state, with each kind of field that a save treats specially.
type spell struct {
	Mana    float64
	Runes   [3]int8
	ReadyAt time.Duration `save:"time"`
	Caster  components.NetID
	Scratch uint8 `save:"-"`
}

func level(t testing.TB) *collision.Level {
	mesh := func(parts ...collision.Geometry) *collision.Mesh {
		var all collision.Geometry
		for _, part := range parts {
			all = append(all, part...)
		}
		m, err := collision.NewMesh(all)
		require.NoError(t, err)
		return m
	}
	return &collision.Level{
		Solid: mesh(collision.Box(mgl64.Vec3{-200, -1, -200}, mgl64.Vec3{200, 0, 200}), collision.Box(mgl64.Vec3{48, 0, -9}, mgl64.Vec3{62, 9, -2})),
		Bodies: []collision.Body{{
			Name: "ferry", Mesh: mesh(collision.Box(mgl64.Vec3{-5, 0, -5}, mgl64.Vec3{5, 1, 5})),
			Path: collision.Shuttle{From: mgl64.Vec3{-50, 1, 0}, To: mgl64.Vec3{-50, 1, 40}, Period: 20 * time.Second, Spin: 15},
		}},
		Water: []collision.Volume{{Min: mgl64.Vec3{90, 0, -10}, Max: mgl64.Vec3{110, 8, 10}}},
		Zones: []collision.Zone{
			{Name: "rungs", Size: mgl64.Vec3{1, 9, 1}, Position: mgl64.Vec3{60, 4.5, -1.5}, Tag: ladderTag},
			{Name: "mud", Size: mgl64.Vec3{20, 4, 20}, Position: mgl64.Vec3{0, 1, 100}, Tag: mudTag},
		},
	}
}

// plain lists every plugin that has state, with no option set. v0.2.0 kept its modifiers in stacks.
func plain(t testing.TB) []ecs.Plugin {
	return append(common(t), sprint.Plugin{}, stamina.Plugin{}, stance.Plugin{}, gait.Plugin{}, turninplace.Plugin{})
}

// full sets every option that changes what is saved. v0.2.0 kept its modifiers in a pool.
func full(t testing.TB) []ecs.Plugin {
	kinds, err := kindfile.Load("testdata/v0.2.0/kinds.json")
	require.NoError(t, err)
	gallop := []components.Gait{{Speed: 8, Acceleration: 24, Braking: 20}, {Speed: 10, Acceleration: 24, Braking: 20}}
	heavy := components.DefaultSettings()
	heavy.Gait.Speed, heavy.Mass = 4, 120
	return append(common(t), kinds, modifier.Plugin{Instances: 24}, systems.Tunable{},
		sprint.Plugin{HoldOutsideAngle: true}, stamina.Plugin{}, stance.Plugin{EyeHeight: 1.6, Crouch: stance.Posture{EyeHeight: 1.05}}, gait.Plugin{Events: true},
		turninplace.Plugin{Sets: []turninplace.Set{{StartAngle: 50}, {StartAngle: 30}}, ChooseSet: func(*systems.Move) int { return 2 }},
		systems.Kind{Name: "knight", Settings: &heavy, Plugins: []ecs.Plugin{sprint.Plugin{Levels: gallop}, stamina.Plugin{Max: 200}, systems.Tunable{}, hex}},
		ecs.Func("tags", func(app *ecs.App) error {
			modifier.UseTags(app, "curse")
			return nil
		}),
	)
}

func common(t testing.TB) []ecs.Plugin {
	return []ecs.Plugin{
		systems.Movement{Level: level(t)}, hex, roll, attach.Plugin{}, animator.Plugin{},
		ladder.Plugin{ZoneTag: ladderTag, Ladders: []ladder.Ladder{{Foot: mgl64.Vec3{55, 0, -2}, Height: 9}, {Foot: mgl64.Vec3{50, 0, -2}, Height: 9}}},
		ecs.Func("game", func(app *ecs.App) error {
			save.Component[score](app)
			systems.Predicted[spell](app)
			scenery.Watch(app)
			slow := modifier.Use(app, modifier.Slow)
			return systems.OnMove(app, systems.Abilities, "mud", func(m *systems.Move) {
				if m.State.Position[2] > 90 {
					slow.Hold(m, 1)
				}
			})
		}),
	}
}

// world is a server with no clients, and the character that a scene is about.
type world struct {
	*systems.Server
	t    testing.TB
	app  *ecs.App
	hero ecs.Entity
}

func start(t testing.TB, plugins []ecs.Plugin) *world {
	w := &world{Server: &systems.Server{}, t: t}
	var err error
	w.app, err = ecs.New(append(plugins, w.Server)...)
	require.NoError(t, err)
	return w
}

func (w *world) run(d time.Duration) {
	for range d / tick {
		require.NoError(w.t, w.app.Update(tick))
	}
}

func (w *world) must(err error) {
	w.t.Helper()
	require.NoError(w.t, err)
}

func (w *world) apply(kind modifier.Kind, d time.Duration) {
	_, err := kind.Apply(w.app, w.hero, 1, d, systems.Immediate())
	w.must(err)
}

func (w *world) applyWith(name string, options modifier.Options) {
	_, err := modifier.Kind{Name: name}.ApplyWith(w.app, w.hero, options, systems.Immediate())
	w.must(err)
}

func of[T any](w *world) *T { return ecs.Get[T](w.app, w.hero) }
