package scenery

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// AdvanceSystem is the server's system that keeps up with moving pieces, just before systems.ServerMove.
const AdvanceSystem = "scenery.advance"

// Plugin lets the server change the world. Both ends list it alike.
type Plugin struct {
	// Meshes are those that a Body can have, each in its own space.
	Meshes []*collision.Mesh `net:"-"`
	// Materials are those that a box can be made of.
	Materials []string
	// Reach is how far from its character a step's rays and sweeps are sure to hit scenery, up to
	// 10,000 m. Each owner is sent every piece within it, whatever Server.Interest says. Default 64 m.
	Reach float64
}

// MaxPieces is how many bodies and zones can be in play at once.
const MaxPieces = world.MaxPieces

// Build implements ecs.Plugin.
func (p Plugin) Build(app *ecs.App) error {
	if most := max(len(p.Meshes), len(p.Materials)); most >= math.MaxUint16 {
		return fmt.Errorf("it lists %d Meshes or Materials, want fewer than %d", most, math.MaxUint16)
	}
	if !(p.Reach >= 0 && p.Reach <= collision.MaxSize) {
		return fmt.Errorf("its Reach is %v, want 0 to %d m", p.Reach, collision.MaxSize)
	}
	shared := struct {
		Meshes    []uint64
		Materials []string
		Reach     float64
	}{Materials: p.Materials, Reach: cmp.Or(p.Reach, 64)}
	for i, mesh := range p.Meshes {
		if mesh == nil {
			return fmt.Errorf("its Meshes[%d] is nil", i)
		}
		shared.Meshes = append(shared.Meshes, mesh.Hash())
	}
	systems.Tuning(app, shared)
	p.Reach = shared.Reach
	systems.Config(app, p, p.share)
	s := ecs.Resource[world.Scenery](app)
	*s = world.Scenery{InUse: true, Meshes: p.Meshes, Materials: p.Materials, Reach: shared.Reach}
	server := systems.ServerOf(app)
	if server == nil {
		return nil
	}
	s.Serve()
	return app.AddSystem(ecs.Simulate, AdvanceSystem, func(time.Duration) error {
		s.Advance(server.Time())
		return nil
	}, ecs.Before(systems.ServerMove))
}

// share gives a kind's value the app's parameters, since all characters are in one world.
func (p Plugin) share(own *Plugin) error {
	sameMesh := func(a, b *collision.Mesh) bool { return a != nil && b != nil && a.Hash() == b.Hash() }
	otherMeshes := len(own.Meshes) > 0 && !slices.EqualFunc(own.Meshes, p.Meshes, sameMesh)
	otherMaterials := len(own.Materials) > 0 && !slices.Equal(own.Materials, p.Materials)
	if otherMeshes || otherMaterials || own.Reach != 0 && own.Reach != p.Reach {
		return errors.New("its Meshes, Materials and Reach belong to the world: list them in the app's own scenery.Plugin")
	}
	*own = p
	return nil
}

// PoseOf returns where to draw a body or a zone in this frame. A client's is smooth
// through every change of course. It reports false for any other entity.
func PoseOf(app *ecs.App, e ecs.Entity) (collision.Pose, bool) {
	c := ecs.Get[components.Scenery](app, e)
	if c == nil {
		return collision.Pose{}, false
	}
	var path collision.Path = (*world.Motion)(&c.Motion) // for a piece that is being despawned
	if track := ecs.Resource[world.Scenery](app).Track(c.Number); track != nil && track.ID == systems.IDOf(app, e) {
		path = track
	}
	if server := systems.ServerOf(app); server != nil {
		return path.At(server.Time()), true
	}
	return path.At(systems.ClientOf(app).Time()), true
}
