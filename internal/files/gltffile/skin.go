package gltffile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	schema "github.com/qmuntal/gltf"

	"github.com/surefoot-go/surefoot/internal/files/load"
)

// maxJoints is for all of a file's skins together.
const maxJoints = 1_000_000

// skin has, for each joint, the map from a mesh's space to the scene's.
type skin []transform

// influences is a pair of JOINTS_n and WEIGHTS_n: four joints for each vertex.
type influences struct{ joints, weights *accessor }

func (f *file) skin(index int) (skin, error) {
	source, err := item(f.Skins, index, "skin")
	if err != nil {
		return nil, err
	}
	if f.skins[index] == nil {
		if f.skins[index], err = f.openSkin(source); err != nil {
			return nil, fmt.Errorf("skin %d: %w", index, err)
		}
	}
	return f.skins[index], nil
}

func (f *file) openSkin(source *schema.Skin) (s skin, err error) {
	if len(source.Joints) == 0 {
		return nil, errors.New("it has no joints")
	}
	f.joints += len(source.Joints)
	if f.joints > maxJoints {
		return nil, load.TooLarge("the skins have more than %d joints", maxJoints)
	}
	s = make(skin, len(source.Joints))
	for i, node := range source.Joints {
		if s[i], err = f.jointWorld(node); err != nil {
			return nil, fmt.Errorf("joint %d: %w", i, err)
		}
	}
	if source.InverseBindMatrices != nil {
		if err := f.applyInverseBinds(s, *source.InverseBindMatrices); err != nil {
			return nil, fmt.Errorf("inverseBindMatrices: %w", err)
		}
	}
	return s, nil
}

func (f *file) applyInverseBinds(s skin, index int) error {
	matrices, err := f.accessor(index, schema.AccessorMat4)
	switch {
	case err != nil:
		return err
	case matrices.component != typeFloat32:
		return fmt.Errorf("accessor %d does not hold floats", index)
	case matrices.count < len(s):
		return fmt.Errorf("accessor %d has %d matrices, for %d joints", index, matrices.count, len(s))
	}
	for i := range s {
		inverse, err := fromMatrix(matrices.matrix(i))
		if err != nil {
			return fmt.Errorf("joint %d: %w", i, err)
		}
		s[i] = s[i].times(inverse)
	}
	return nil
}

// jointWorld goes by a node's parents, as the walk of the scene may come to a
// joint after its mesh, or never.
func (f *file) jointWorld(node int) (transform, error) {
	if _, err := item(f.Nodes, node, "node"); err != nil {
		return transform{}, err
	}
	world := identity
	var unknown []int
	for at := node; at != none; at = f.parents[at] {
		if known, ok := f.jointWorlds[at]; ok {
			world = known
			break
		}
		unknown = append(unknown, at)
	}
	for _, at := range slices.Backward(unknown) {
		local, err := localTransform(&f.Nodes[at])
		if err != nil {
			return transform{}, f.nodeError(at, err)
		}
		world = world.times(local)
		f.jointWorlds[at] = world
	}
	return world, nil
}

func countInfluenceSets(attributes schema.PrimitiveAttributes) int {
	var joints, weights int
	for name := range attributes {
		if strings.HasPrefix(name, "JOINTS_") {
			joints++
		} else if strings.HasPrefix(name, "WEIGHTS_") {
			weights++
		}
	}
	return max(joints, weights)
}

func (f *file) influences(p *primitive) (sets []influences, err error) {
	sets = make([]influences, max(1, p.influenceSets))
	for i := range sets {
		set, n := &sets[i], strconv.Itoa(i)
		if set.joints, err = f.skinAttribute(p, "JOINTS_"+n); err != nil {
			return nil, err
		}
		if c := set.joints.component; c != typeUint8 && c != typeUint16 || set.joints.divisor != 0 {
			return nil, fmt.Errorf("JOINTS_%d must be unsigned bytes or shorts, and not normalized", i)
		}
		if set.weights, err = f.skinAttribute(p, "WEIGHTS_"+n); err != nil {
			return nil, err
		}
	}
	return sets, nil
}

func (f *file) skinAttribute(p *primitive, name string) (*accessor, error) {
	index, ok := p.source.Attributes[name]
	if !ok {
		return nil, fmt.Errorf("its node has a skin, but it has no %s", name)
	}
	a, err := f.perVertex(p, index, schema.AccessorVec4)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return a, nil
}

// blend mixes the joints of one vertex. It divides by the sum of their weights:
// where rounding left that short of 1, the vertex would be pulled to the origin.
func (s skin) blend(sets []influences, vertex int) (transform, error) {
	var sum, blend transform
	total := 0.0
	for _, set := range sets {
		joints := set.joints.vector(vertex)
		for k, weight := range set.weights.vector(vertex) {
			switch joint := int(joints[k]); {
			case weight == 0: // an unused place may name any joint
			case !(weight > 0) || math.IsInf(weight, 0):
				return blend, fmt.Errorf("a joint's weight is %v", weight)
			case joint >= len(s):
				return blend, fmt.Errorf("joint %d is out of range: the skin has %d", joint, len(s))
			default:
				sum.addScaled(&s[joint], weight)
				total += weight
			}
		}
	}
	if total == 0 {
		return blend, errors.New("its joints' weights are all zero")
	}
	blend.addScaled(&sum, 1/total)
	return blend, nil
}
