package scenery_test

import (
	"cmp"
	"flag"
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
	"github.com/surefoot-go/surefoot/internal/test/effort"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

var oracleSeeds = flag.Uint64("worlds", 0, "how many random worlds to compare with their levels, in place of the default")

// site is a world of boxes, ramps and water, which can be a level or scenery.
type site struct {
	ramp   *collision.Mesh
	bodies []scenery.Body
	water  []collision.Zone
}

// randomSite makes a long causeway of tiles over a pit, with holes, steps, walls and pools.
func randomSite(random *rand.Rand, length float64) *site {
	s := &site{ramp: meshOf(collision.Must(collision.Ramp(vec{0, 0, 2}, vec{0, 1.5, -2}, 3)))}
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	tile := max([]float64{0.25, 1.0 / 3, 1, 3}[random.IntN(4)], math.Sqrt(length*8/4000))
	for x := -4.0; x <= 4; x += tile {
		for z := 4.0; z > -length; z -= tile {
			if z > -3 || random.IntN(40) > 0 {
				s.bodies = append(s.bodies, scenery.Body{Size: vec{tile, 0.2, tile}, Position: vec{x, 2.9, z}})
			}
		}
	}
	for range 25 {
		at := vec{between(-5, 5), 3, between(-length, -4)}
		switch random.IntN(5) {
		case 0:
			s.bodies = append(s.bodies, scenery.Body{Mesh: s.ramp, Position: at, Yaw: between(-40, 40)})
		case 1:
			s.water = append(s.water, collision.Zone{Size: vec{3, 5, 3}, Position: at, Yaw: between(0, 90), Water: true})
		case 2:
			for i := range 24 {
				s.bodies = append(s.bodies, scenery.Body{Size: vec{0.5, 0.5, 0.5}, Position: at.Add(vec{float64(i%6) / 2, 0.25 + float64(i/6)/2, 0})})
			}
		default:
			s.bodies = append(s.bodies, scenery.Body{Size: vec{between(0.05, 2), between(0.1, 1.5), between(0.05, 2)}, Position: at, Yaw: between(0, 90)})
		}
	}
	return s
}

var pit = collision.Box(vec{-3000, -1, -3000}, vec{3000, 0, 3000})

func (s *site) asLevel() *collision.Level {
	all, level := slices.Clone(pit), new(collision.Level)
	for _, b := range s.bodies {
		shape, pose := collision.Box(b.Size.Mul(-0.5), b.Size.Mul(0.5)), collision.Pose{Position: b.Position, Yaw: b.Yaw}
		if b.Mesh != nil {
			shape = b.Mesh.AppendTriangles(nil, vec{-9, -9, -9}, vec{9, 9, 9})
		}
		for _, t := range shape {
			all = append(all, collision.Triangle{A: pose.ToWorld(t.A), B: pose.ToWorld(t.B), C: pose.ToWorld(t.C)})
		}
	}
	level.Solid = meshOf(all)
	for i, z := range s.water {
		z.Name = fmt.Sprint(i)
		level.Zones = append(level.Zones, z)
	}
	return level
}

func (s *site) build(t testing.TB, app *ecs.App) {
	for _, b := range s.bodies {
		_, err := scenery.Build(app, b)
		require.NoError(t, err)
	}
	for _, z := range s.water {
		_, err := scenery.Mark(app, z)
		require.NoError(t, err)
	}
}

// ranged is how far a ray along the view went, of 60 m.
type ranged struct{ Metres float64 }

var rangefinder = ecs.Func("rangefinder", func(app *ecs.App) error {
	state := systems.Predicted[ranged](app)
	return systems.OnMove(app, systems.Abilities, "rangefinder", func(m *systems.Move) {
		hit, _ := m.Level().Ray(m.State.Position.Add(vec{0, 1, 0}), exact.Scale(m.View(), 60))
		state.Of(m).Metres = exact.Mul(60, hit.Fraction)
	})
})

// frameResult is what one of the owner's frames came to.
type frameResult struct {
	Position vec
	Mode     components.Mode
	Range    float64
}

// playSite runs one seed's input through its world, as a level or as scenery.
func playSite(t *testing.T, seed uint64, built bool) (frames []frameResult) {
	random := rand.New(rand.NewPCG(seed, 1))
	settings := components.DefaultSettings()
	settings.Gait.Speed = []float64{5, 11, 40, 120}[seed%4]
	settings.Gait.Acceleration = 4 * settings.Gait.Speed
	site, level := randomSite(random, 4*settings.Gait.Speed), &collision.Level{Solid: meshOf(pit)}
	if !built {
		level = site.asLevel()
	}
	server := &systems.Server{
		Interest: systems.Interest{Radius: float64(20 * (seed / 4 % 2))},
		Admit: func(systems.Applicant) (systems.Admission, error) {
			return systems.Admission{Position: vec{0.1, 3, 0.2}}, nil
		},
	}
	match, err := harness.New(harness.Config{Server: server, Seed: seed, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Level: level, Settings: &settings}, scenery.Plugin{Meshes: []*collision.Mesh{site.ramp}}, rangefinder}
	}})
	require.NoError(t, err)
	if built {
		site.build(t, match.App)
	}
	link := simlink.Conditions{RTT: time.Duration(20+random.IntN(380)) * ms, Jitter: time.Duration(random.IntN(25)) * ms, Loss: 0.06 * random.Float64()}
	p, err := match.Join(harness.PlayerConfig{Link: link, FPS: []float64{25, 50, 125}[random.IntN(3)], Client: &systems.Client{NoCombining: true}})
	require.NoError(t, err)
	require.NoError(t, match.Run(4*time.Second))

	for start := match.Now(); len(frames) == 0 || match.Now()-start < 4*time.Second || len(frames)%25 != 0; {
		if input := harness.Own[components.Input](p); len(frames)%10 == 0 {
			way := exact.Forward(20*random.NormFloat64() + 4*harness.Own[components.Movement](p).Position[0])
			*input = components.Input{Stick: mgl64.Vec2{way[0], way[2]}, Jump: random.IntN(3) == 0, Yaw: 8 * random.NormFloat64()}
		}
		require.NoError(t, p.NextFrame())
		state := harness.Own[components.Movement](p)
		frames = append(frames, frameResult{state.Position, state.Mode, harness.Own[ranged](p).Metres})
	}
	require.NoError(t, match.Run(time.Second))
	assert.Empty(t, p.Corrections)
	return frames
}

func TestStillSceneryPlaysAsTheSameShapesDoInTheLevel(t *testing.T) {
	for seed := range cmp.Or(*oracleSeeds, effort.Pick[uint64](2, 8)) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			want, got := playSite(t, seed, false), playSite(t, seed, true)
			for i := range min(len(want), len(got)) {
				require.InDelta(t, 0, exact.Distance(want[i].Position, got[i].Position), 1e-6, "frame %d: want %v, got %v", i, want[i], got[i])
				require.InDelta(t, want[i].Range, got[i].Range, 1e-6, "frame %d", i)
				require.Equal(t, want[i].Mode, got[i].Mode, "frame %d", i)
			}
			assert.Less(t, want[len(want)-1].Position[2], -3.0, "it has gone somewhere")
		})
	}
}

func meshOf(g collision.Geometry) *collision.Mesh {
	mesh, err := collision.NewMesh(g)
	if err != nil {
		panic(err)
	}
	return mesh
}
