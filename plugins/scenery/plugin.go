package scenery

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/netcode/snapshot/proxy"
	"github.com/surefoot-go/surefoot/internal/sim/mover"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// AdvanceSystem is the server's system that keeps up with moving pieces, just before systems.ServerMove.
const AdvanceSystem = "scenery.advance"

// Plugin lets the world change during play. List it with the same values on the server and on every client.
type Plugin struct {
	// Meshes are the meshes that a Body can have, each in its own space.
	Meshes []*collision.Mesh `net:"-"`
	// Materials are the materials that a box can be made of.
	Materials []string
	// Reach is how far from its character a step's rays and sweeps are sure to hit scenery, up to
	// 10,000 m. Each owner is sent every piece within it, whatever Server.Interest says. Default 64 m.
	Reach float64
	// Flights are the ways in which a Loose object can move, by name.
	Flights map[string]Flight `net:"-"`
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
	flights, err := listFlights(p.Flights)
	if err != nil {
		return err
	}
	shared := struct {
		Meshes    []uint64
		Materials []string
		Reach     float64
		Flights   []string
		Bounces   []Bounce
	}{Materials: p.Materials, Reach: cmp.Or(p.Reach, 64), Bounces: []Bounce{Ball, Crate}}
	for _, flight := range flights {
		shared.Flights = append(shared.Flights, flight.Name)
		if bounce, isBounce := p.Flights[flight.Name].(Bounce); isBounce {
			shared.Bounces = append(shared.Bounces, bounce)
		}
	}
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
	s.InUse, s.Meshes, s.Materials, s.Reach, s.Flights = true, p.Meshes, p.Materials, shared.Reach, flights
	s.HolderPose = func(id components.NetID) (collision.Pose, bool) { return holderPose(app, id) }
	ecs.Resource[mover.Store](app).UseScenery()
	server := systems.ServerOf(app)
	if server == nil {
		proxy.UseScenery(app)
		return nil
	}
	s.Serve()
	return app.AddSystem(ecs.Simulate, AdvanceSystem, func(time.Duration) error {
		s.Advance(server.Time())
		resampleLoose(app, s)
		return nil
	}, ecs.Before(systems.ServerMove))
}

// share gives a kind's value the app's parameters, since all characters are in one world.
func (p Plugin) share(own *Plugin) error {
	sameMesh := func(a, b *collision.Mesh) bool { return a != nil && b != nil && a.Hash() == b.Hash() }
	otherMeshes := len(own.Meshes) > 0 && !slices.EqualFunc(own.Meshes, p.Meshes, sameMesh)
	otherMaterials := len(own.Materials) > 0 && !slices.Equal(own.Materials, p.Materials)
	otherFlights := len(own.Flights) > 0 && !maps.EqualFunc(own.Flights, p.Flights, func(Flight, Flight) bool { return true })
	if otherMeshes || otherMaterials || otherFlights || own.Reach != 0 && own.Reach != p.Reach {
		return errors.New("its Meshes, Materials, Reach and Flights belong to the world: list them in the app's own scenery.Plugin")
	}
	*own = p
	return nil
}

// PoseOf returns where to draw a body, a zone or a loose object in this frame. On a client the pose is
// smoothed through every change of course. It reports false for any other entity.
func PoseOf(app *ecs.App, e ecs.Entity) (collision.Pose, bool) {
	c := ecs.Get[components.Scenery](app, e)
	if c == nil {
		return collision.Pose{}, false
	}
	var now time.Duration
	if server := systems.ServerOf(app); server != nil {
		now = server.Time()
	} else {
		now = systems.ClientOf(app).Time()
	}
	if track := ecs.Resource[world.Scenery](app).Track(c.Number); track != nil && track.ID == systems.IDOf(app, e) {
		return track.Pose(now), true
	}
	return (*world.Motion)(&c.Motion).At(now), true // for a piece that is being despawned
}
