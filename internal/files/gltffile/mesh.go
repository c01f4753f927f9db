package gltffile

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// The modes of a primitive. Those below modeTriangles are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// mesh holds only the primitives that have triangles.
type mesh struct {
	index      int
	primitives []primitive
	triangles  int
	morph      morph
	// influenceSets is the most that one of its primitives has.
	influenceSets int
}

type primitive struct {
	source             *primitiveJSON
	index              int // among its mesh's
	influenceSets      int
	mode               int
	positions, indices *accessor
	triangles          int
	material           string
}

func (f *file) mesh(index int) (*mesh, error) {
	if m := f.meshes[index]; m != nil {
		return m, nil
	}
	source, err := item(f.Meshes, index, "mesh")
	if err != nil {
		return nil, err
	}
	m := &mesh{index: index, morph: newMorph(source.Weights)}
	for i := range source.Primitives {
		p, err := f.primitive(&source.Primitives[i])
		if err != nil {
			return nil, fmt.Errorf("mesh %d, primitive %d: %w", index, i, err)
		}
		if p.triangles > f.options.MaxTriangles-m.triangles {
			return nil, load.TooManyTriangles(&f.options)
		}
		if p.triangles > 0 {
			p.index = i
			m.influenceSets = max(m.influenceSets, p.influenceSets)
			m.primitives, m.triangles = append(m.primitives, p), m.triangles+p.triangles
		}
	}
	f.meshes[index] = m
	return m, nil
}

func (f *file) primitive(source *primitiveJSON) (p primitive, err error) {
	p.source = source
	p.influenceSets = countInfluenceSets(source.Attributes)
	if p.mode = modeTriangles; source.Mode != nil {
		p.mode = *source.Mode
	}
	if p.mode < 0 || p.mode > modeFan {
		return p, fmt.Errorf("unknown mode %d", p.mode)
	}
	position, ok := source.Attributes[schema.POSITION]
	if !ok || p.mode < modeTriangles {
		return p, nil
	}
	if p.positions, err = f.accessor(position, schema.AccessorVec3); err != nil {
		return p, fmt.Errorf("POSITION: %w", err)
	}
	order := p.positions
	if source.Indices != nil {
		if p.indices, err = f.accessor(*source.Indices, schema.AccessorScalar); err != nil {
			return p, fmt.Errorf("indices: %w", err)
		}
		if order = p.indices; order.component == typeFloat32 {
			return p, fmt.Errorf("indices: accessor %d holds floats", *source.Indices)
		}
	}
	if _, ok := source.Extensions[draco]; ok && (p.positions.data == nil || order.data == nil) {
		return p, compressed(draco) // and no plain copy to fall back on
	}
	if source.Material != nil {
		material, err := item(f.Materials, *source.Material, "material")
		if err != nil {
			return p, err
		}
		p.material = material.Name
	}
	switch {
	case p.mode != modeTriangles:
		p.triangles = max(0, order.count-2)
	case order.count%3 == 0:
		p.triangles = order.count / 3
	default:
		return p, fmt.Errorf("%d corners do not make whole triangles", order.count)
	}
	return p, nil
}

// geometry counts before it allocates, since a few bytes of instancing can ask
// for any number of triangles.
func (f *file) geometry(placements []placement) (collision.Geometry, error) {
	total := f.triangles
	for _, p := range placements {
		if p.mesh.triangles > 0 && p.instances.count > (f.options.MaxTriangles-total)/p.mesh.triangles {
			return nil, load.TooManyTriangles(&f.options)
		}
		total += p.instances.count * p.mesh.triangles
	}
	if err := checkDeformations(placements); err != nil {
		return nil, err
	}
	geometry := make(collision.Geometry, 0, total-f.triangles)
	f.triangles = total
	for k := range placements {
		p := &placements[k]
		p.first = len(geometry)
		for i := 0; i < p.instances.count && p.mesh.triangles > 0; i++ {
			local, err := p.instances.transform(i)
			if err != nil {
				return nil, f.nodeError(p.node, fmt.Errorf("instance %d: %w", i, err))
			}
			if geometry, err = f.appendMesh(geometry, p, p.world.times(local)); err != nil {
				return nil, f.nodeError(p.node, err)
			}
		}
		p.end = len(geometry)
	}
	return geometry, nil
}

func (f *file) appendMesh(geometry collision.Geometry, placed *placement, world transform) (_ collision.Geometry, err error) {
	for i := range placed.mesh.primitives {
		p := &placed.mesh.primitives[i]
		if geometry, err = f.appendPrimitive(geometry, p, placed, world); err != nil {
			return nil, fmt.Errorf("mesh %d, primitive %d: %w", placed.mesh.index, p.index, err)
		}
	}
	return geometry, nil
}

func (f *file) appendPrimitive(geometry collision.Geometry, p *primitive, placed *placement, world transform) (collision.Geometry, error) {
	shape, err := f.pose(p, placed)
	if err != nil {
		return nil, err
	}
	mirrored := world.mirrors()
	for i := range p.triangles {
		var points [3]mgl64.Vec3
		mirroredCorners := 0
		for k, corner := range p.corners(i) {
			index, err := p.vertex(corner)
			if err != nil {
				return nil, err
			}
			point, mirroredBySkin, err := shape.vertex(index)
			if err != nil {
				return nil, fmt.Errorf("vertex %d: %w", index, err)
			}
			if mirroredBySkin != mirrored {
				mirroredCorners++
			}
			if points[k], err = load.Place(&f.options, world.point(point)); err != nil {
				return nil, err
			}
		}
		if mirroredCorners >= 2 {
			points[1], points[2] = points[2], points[1]
		}
		geometry = load.Append(geometry, points[0], points[1], points[2], p.material)
	}
	return geometry, nil
}

func (p *primitive) corners(triangle int) [3]int {
	switch p.mode {
	case modeStrip:
		odd := triangle % 2
		return [3]int{triangle, triangle + 1 + odd, triangle + 2 - odd}
	case modeFan:
		return [3]int{0, triangle + 1, triangle + 2}
	default:
		return [3]int{3 * triangle, 3*triangle + 1, 3*triangle + 2}
	}
}

func (p *primitive) vertex(corner int) (int, error) {
	if p.indices == nil {
		return corner, nil
	}
	index := p.indices.scalar(corner)
	if index < 0 || index >= float64(p.positions.count) {
		return 0, fmt.Errorf("vertex index %.0f is out of range: the primitive has %d vertices", index, p.positions.count)
	}
	return int(index), nil
}
