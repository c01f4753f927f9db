package scenery

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/systems"
)

// Body describes something solid.
type Body struct {
	// Size makes the body a box centred on Position. Material is then "" or one of Plugin.Materials.
	Size     mgl64.Vec3
	Material string
	// Mesh is one of Plugin.Meshes, in place of Size and Material.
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
	return addNow(app, "building a body", func(s *world.Scenery, now time.Duration) (components.Form, world.Motion, error) {
		form, err := b.form(s)
		return form, world.Motion{Since: now, Position: b.Position, Yaw: b.Yaw}, err
	})
}

func (b *Body) form(s *world.Scenery) (form components.Form, err error) {
	mesh := slices.Index(s.Meshes, b.Mesh)
	material := slices.IndexFunc(s.Materials, func(name string) bool { return strings.EqualFold(name, b.Material) })
	switch {
	case b.Mesh != nil && (b.Size != mgl64.Vec3{} || b.Material != ""):
		err = errors.New("it has a Mesh, and so wants no Size or Material")
	case b.Mesh != nil && mesh < 0:
		err = errors.New("its Mesh is not among scenery.Plugin's Meshes")
	case b.Material != "" && material < 0:
		err = fmt.Errorf("its Material %q is not among scenery.Plugin's Materials", b.Material)
	}
	return components.Form{Solid: true, OneWay: b.OneWay, Mesh: uint16(mesh + 1), Material: uint16(material + 1), Size: b.Size, Tag: b.Tag}, err
}

// Mark makes a zone on the server, at rest. It has no Name, ID or Path. With an error it changes nothing.
func Mark(app *ecs.App, z collision.Zone) (ecs.Entity, error) {
	return addNow(app, "marking a zone", func(_ *world.Scenery, now time.Duration) (components.Form, world.Motion, error) {
		form, err := zoneForm(&z)
		return form, world.Motion{Since: now, Position: z.Position, Yaw: z.Yaw}, err
	})
}

func zoneForm(z *collision.Zone) (form components.Form, err error) {
	if z.Name != "" || z.ID != 0 || z.Path != nil {
		err = errors.New("it wants no Name, ID or Path: give it a Tag, and Steer it")
	}
	return components.Form{Shape: z.Shape, Size: z.Size, Water: z.Water, Tag: z.Tag, Data: z.Data}, err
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

// addNow adds the piece that describe gives for the server's time.
func addNow(app *ecs.App, doing string, describe func(*world.Scenery, time.Duration) (components.Form, world.Motion, error)) (e ecs.Entity, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", doing, err)
		}
	}()
	server, s, err := serverOf(app)
	if err != nil {
		return e, err
	}
	form, motion, err := describe(s, server.Time())
	if err != nil {
		return e, err
	}
	return add(app, 0, &form, motion)
}

// add makes a piece on the server. With an id of zero, the server chooses one.
func add(app *ecs.App, id components.NetID, form *components.Form, motion world.Motion) (_ ecs.Entity, err error) {
	s, c := ecs.Resource[world.Scenery](app), components.Scenery{Form: *form, Motion: components.Motion(motion)}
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
	if id != 0 {
		ecs.Set(app, e, id)
	}
	if _, err := systems.ServerOf(app).Replicate(e); err != nil {
		ecs.RemoveEntity(app, e)
		return ecs.Entity{}, err
	}
	return e, nil
}
