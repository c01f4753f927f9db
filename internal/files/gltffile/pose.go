package gltffile

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// maxDeformations bounds the work of posing. A triangle counts once for each
// morph target that moves it, and once for each set of four joints.
const maxDeformations = 64_000_000

// pose is a primitive as one node shows it: morphed, and then skinned.
type pose struct {
	positions  *accessor
	targets    []target
	skin       skin
	influences []influences
}

func checkDeformations(placements []placement) error {
	left := maxDeformations
	for _, p := range placements {
		each := len(p.morph.active)
		if p.skin != nil {
			each += p.mesh.influenceSets
		}
		triangles := p.instances.count * p.mesh.triangles
		if each > 0 && triangles > left/each {
			return load.TooLarge("morph targets and skins deform triangles more than %d times", maxDeformations)
		}
		left -= triangles * each
	}
	return nil
}

func (f *file) pose(p *primitive, placed *placement) (shape pose, err error) {
	shape = pose{positions: p.positions, skin: placed.skin}
	if shape.targets, err = f.targets(p, placed.morph); err != nil {
		return shape, err
	}
	if shape.skin != nil {
		shape.influences, err = f.influences(p)
	}
	return shape, err
}

// vertex also reports whether the skin turns the surface inside out there.
func (p *pose) vertex(index int) (point mgl64.Vec3, mirrored bool, err error) {
	point = p.positions.vector(index).Vec3()
	for _, t := range p.targets {
		point = exact.AddScaled(point, t.offsets.vector(index).Vec3(), t.weight)
	}
	if p.skin == nil {
		return point, false, nil
	}
	blend, err := p.skin.blend(p.influences, index)
	if err != nil {
		return point, false, err
	}
	return blend.point(point), blend.mirrors(), nil
}

// perVertex opens an accessor that must have an element for each of p's vertices.
func (f *file) perVertex(p *primitive, index int, want schema.AccessorType) (*accessor, error) {
	a, err := f.accessor(index, want)
	if err != nil {
		return nil, err
	}
	if a.count != p.positions.count {
		return nil, fmt.Errorf("accessor %d has %d elements, for %d vertices", index, a.count, p.positions.count)
	}
	return a, nil
}
