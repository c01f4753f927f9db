package scenery

import (
	"fmt"
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// AdvanceSystem is the server's system that notes what has moved or gone, just before systems.ServerMove.
const AdvanceSystem = "scenery.advance"

// Plugin lets the server change the world. Both ends list it alike.
type Plugin struct {
	// Meshes are those that a Body can have, each in its own space.
	Meshes []*collision.Mesh
	// Materials are those that a box can be made of.
	Materials []string
}

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	if most := max(len(p.Meshes), len(p.Materials)); most >= math.MaxUint16 {
		return fmt.Errorf("it lists %d Meshes or Materials, want fewer than %d", most, math.MaxUint16)
	}
	shared := struct {
		Meshes    []uint64
		Materials []string
	}{Materials: p.Materials}
	for i, mesh := range p.Meshes {
		if mesh == nil {
			return fmt.Errorf("its Meshes[%d] is nil", i)
		}
		shared.Meshes = append(shared.Meshes, mesh.Hash())
	}
	systems.Tuning(app, shared)
	systems.Replicated[components.Scenery](app)
	s := ecs.Resource[world.Scenery](app)
	if s.InUse {
		return nil // it is being built again, for a kind
	}
	*s = world.Scenery{InUse: true, Meshes: p.Meshes, Materials: p.Materials}
	server := systems.ServerOf(app)
	if server == nil {
		return nil
	}
	exists := func(id components.NetID) bool {
		e, found := systems.Find(app, id)
		return found && ecs.Get[components.Scenery](app, e) != nil
	}
	return app.AddSystem(ecs.Simulate, AdvanceSystem, func(time.Duration) error {
		s.Advance(server.Time(), exists)
		ecs.Each(app, func(_ ecs.Entity, c *components.Scenery) {
			if c.Motion.Velocity != [3]float64{} {
				c.Near = (*world.Motion)(&c.Motion).At(server.Time()).Position
			}
		})
		return nil
	}, ecs.Before(systems.ServerMove))
}

// PoseOf returns where to draw a body or a zone in this frame. A client's is smooth
// through every change of course. It reports false for any other entity.
func PoseOf(app *ecs.App, e ecs.Entity) (collision.Pose, bool) {
	c := ecs.Get[components.Scenery](app, e)
	if c == nil {
		return collision.Pose{}, false
	}
	track := ecs.Resource[world.Scenery](app).Track(c.Number)
	if track == nil {
		return collision.Pose{}, false
	}
	if server := systems.ServerOf(app); server != nil {
		return track.At(server.Time()), true
	}
	return track.At(systems.ClientOf(app).Time()), true
}
