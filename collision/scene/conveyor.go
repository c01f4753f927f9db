package scene

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
)

// conveyorOf reads a conveyor's velocity from the first label, or parent of a label, that gives one.
func conveyorOf(labels ...*Label) (mgl64.Vec3, error) {
	for _, l := range labels {
		for ; l != nil; l = l.Parent {
			x, badX := l.Properties.number("conveyor_x")
			z, badZ := l.Properties.number("conveyor_z")
			if err := cmp.Or(badX, badZ); err != nil || x != 0 || z != 0 {
				return mgl64.Vec3{x, 0, z}, err
			}
		}
	}
	return mgl64.Vec3{}, nil
}

// conveyors gives each velocity materials of its own, since a level finds a surface by its material.
type conveyors struct{ byMaterial map[string]mgl64.Vec3 }

// name returns the material for a conveyor that is made of another material.
func (c *conveyors) name(material string, velocity mgl64.Vec3) string {
	if velocity == (mgl64.Vec3{}) {
		return material
	}
	if c.byMaterial == nil {
		c.byMaterial = map[string]mgl64.Vec3{}
	}
	material = strings.TrimSpace(fmt.Sprintf("%s conveyor %g %g", material, velocity[0], velocity[2]))
	c.byMaterial[material] = velocity
	return material
}

// mark returns triangles with a conveyor's materials. material is for triangles that have none.
func (c *conveyors) mark(g collision.Geometry, material string, velocity mgl64.Vec3) collision.Geometry {
	if velocity == (mgl64.Vec3{}) {
		return g
	}
	g = slices.Clone(g)
	for i := range g {
		g[i].Material = c.name(cmp.Or(g[i].Material, material), velocity)
	}
	return g
}

// addConveyor gives the level a conveyor's surface, once.
func (b *builder) addConveyor(material string, velocity mgl64.Vec3) error {
	const maxConveyors = 256
	if velocity == (mgl64.Vec3{}) || b.level.SurfaceOf(material).Conveyor != (mgl64.Vec3{}) {
		return nil
	}
	if len(b.level.Surfaces) == maxConveyors {
		return fmt.Errorf("%w: more than %d kinds of conveyor", collision.ErrTooLarge, maxConveyors)
	}
	b.level.Surfaces = append(b.level.Surfaces, collision.Surface{Material: material, Conveyor: velocity})
	return nil
}
