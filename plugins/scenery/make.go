package scenery

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// Body describes something solid.
type Body struct {
	// Size makes it a box about Position, and Material is then "" or one of the plugin's.
	Size     mgl64.Vec3
	Material string
	// Mesh, in their place, is one of the plugin's.
	Mesh     *collision.Mesh
	Position mgl64.Vec3
	Yaw      float64
	// OneWay makes it block only from above.
	OneWay bool
	// Tag is the game's own, to tell a client what to draw.
	Tag uint16
}

// Build makes a body on the server, at rest. With an error it changes nothing.
func Build(app *ecs.App, b Body) (ecs.Entity, error) {
	s := ecs.Resource[world.Scenery](app)
	mesh := slices.Index(s.Meshes, b.Mesh)
	material := slices.IndexFunc(s.Materials, func(name string) bool { return strings.EqualFold(name, b.Material) })
	var err error
	switch {
	case b.Mesh != nil && (b.Size != mgl64.Vec3{} || b.Material != ""):
		err = errors.New("it has a Mesh, and so wants no Size or Material")
	case b.Mesh != nil && mesh < 0:
		err = errors.New("its Mesh is not among scenery.Plugin's Meshes")
	case b.Material != "" && material < 0:
		err = fmt.Errorf("its Material %q is not among scenery.Plugin's Materials", b.Material)
	}
	var e ecs.Entity
	if err == nil {
		form := components.Form{Solid: true, OneWay: b.OneWay, Mesh: uint16(mesh + 1), Material: uint16(material + 1), Size: b.Size, Tag: b.Tag}
		e, err = add(app, &form, b.Position, b.Yaw)
	}
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("building a body: %w", err)
	}
	return e, nil
}

// Mark makes a zone on the server, at rest. It has no Name, ID or Path. With an error it changes nothing.
func Mark(app *ecs.App, z collision.Zone) (ecs.Entity, error) {
	if z.Name != "" || z.ID != 0 || z.Path != nil {
		return ecs.Entity{}, errors.New("marking a zone: it wants no Name, ID or Path: give it a Tag, and Steer it")
	}
	e, err := add(app, &components.Form{Shape: z.Shape, Size: z.Size, Water: z.Water, Tag: z.Tag, Data: z.Data}, z.Position, z.Yaw)
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("marking a zone: %w", err)
	}
	return e, nil
}

func serverOf(app *ecs.App) (*systems.Server, *world.Scenery, error) {
	server, s := systems.ServerOf(app), ecs.Resource[world.Scenery](app)
	switch {
	case !s.InUse:
		return nil, nil, errors.New("the app has no scenery.Plugin")
	case server == nil:
		return nil, nil, errors.New("only the server can")
	}
	s.SetTime(server.Time())
	return server, s, nil
}

func add(app *ecs.App, form *components.Form, position mgl64.Vec3, yaw float64) (ecs.Entity, error) {
	server, s, err := serverOf(app)
	if err != nil {
		return ecs.Entity{}, err
	}
	c := components.Scenery{Form: *form, Motion: components.Motion{Since: server.Time(), Position: position, Yaw: yaw}}
	if c.Number, err = s.FreeNumber(); err != nil {
		return ecs.Entity{}, err
	}
	if err := s.Check(&c); err != nil {
		return ecs.Entity{}, err
	}
	if app.World().IsLocked() {
		return ecs.Entity{}, errors.New("the world is locked: do it in a system or an event's handler, not in a step or a query")
	}
	e := app.World().NewEntity()
	ecs.Set(app, e, c)
	if _, err := server.Replicate(e); err != nil {
		ecs.RemoveEntity(app, e)
		return ecs.Entity{}, err
	}
	return e, nil
}
