package mantle_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/course"
	"github.com/surefoot-go/surefoot/plugins/mantle"
	"github.com/surefoot-go/surefoot/systems"
)

// Room is checked before a climb starts, so among things that stand still no climb is cut short.
func TestEveryClimbThatStartsAmongRubbleIsCompleted(t *testing.T) {
	for seed, change := range []func(*components.Settings){
		func(*components.Settings) {},
		func(s *components.Settings) { s.FlatFoot, s.Facing = true, components.TurnToMovement },
		func(s *components.Settings) { s.Capsule = components.Capsule{Radius: 0.7, Height: 2.4} },
		func(s *components.Settings) {
			s.Capsule, s.StepHeight = components.Capsule{Radius: 0.15, Height: 0.6}, 0.1
		},
		func(s *components.Settings) { s.Plane = components.SideScrolling },
	} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
		var rubble []collision.Geometry
		for i := range 150 {
			width, depth, base := between(0.05, 1.5), between(0.05, 1.5), max(0, between(-4, 3))
			part := course.Box(-width, base, -depth, width, base+between(0.2, 2.5), depth)
			if i%4 == 0 {
				part = collision.Must(collision.Ramp(vec{0, base, depth}, vec{0, base + between(0.5, 2.5), -depth}, 2*width))
			}
			rubble = append(rubble, part.Turned(between(0, 360)).Moved(vec{between(-18, 18), 0, between(-18, 18)}))
		}
		settings, server, mesh := components.DefaultSettings(), &systems.Server{}, course.Mesh(t, rubble...)
		change(&settings)
		app, err := ecs.New(systems.Kind{Name: "climber", Settings: &settings, Plugins: []ecs.Plugin{mantle.Plugin{}}},
			systems.Movement{Level: &collision.Level{Solid: mesh}}, server)
		require.NoError(t, err)
		var climbers []ecs.Entity
		for range 20 {
			e, err := server.SpawnKind("climber", vec{between(-15, 15), 6, between(-15, 15)}, 0)
			require.NoError(t, err)
			climbers = append(climbers, e)
		}
		ends := map[mantle.Ended]int{}
		ecs.On(app, func(_ ecs.Entity, end mantle.Ended) { ends[end]++ })
		for range 600 {
			for _, e := range climbers {
				state, input := ecs.Get[components.Movement](app, e), ecs.Get[components.Input](app, e)
				if input.Jump = random.IntN(8) == 0; random.IntN(25) == 0 {
					way := exact.Normalize(vec{between(-18, 18), state.Position[1], between(-18, 18)}.Sub(state.Position))
					input.Stick = mgl64.Vec2{way[0], way[2]}
				}
				hit, _ := mesh.Overlap(collision.Capsule{Position: state.Position, Radius: state.Capsule.Radius, Height: state.Capsule.Height})
				require.Less(t, hit.Depth, 1e-3, "case %d: %+v", seed, state)
			}
			require.NoError(t, app.Update(time.Duration(between(5, 100))*time.Millisecond))
		}
		assert.Greater(t, ends[mantle.Ended{Style: mantle.Mantle, Completed: true}], 10, "case %d", seed)
		assert.Zero(t, ends[mantle.Ended{Style: mantle.Mantle}]+ends[mantle.Ended{Style: mantle.Vault}], "case %d: %v", seed, ends)
	}
}
