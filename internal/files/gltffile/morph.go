package gltffile

import (
	"fmt"

	schema "github.com/qmuntal/gltf"
)

// morph is the default weights of a mesh's morph targets, or a node's in their place.
type morph struct {
	weights []float64
	// active lists the targets whose weight is not zero. No other is read.
	active []int
}

type target struct {
	offsets *accessor
	weight  float64
}

func newMorph(weights []float64) morph {
	m := morph{weights: weights}
	for i, weight := range weights {
		if weight != 0 {
			m.active = append(m.active, i)
		}
	}
	return m
}

// targets opens the morph targets that move p's vertices.
func (f *file) targets(p *primitive, m morph) ([]target, error) {
	if len(m.active) > 0 && len(m.weights) != len(p.source.Targets) {
		return nil, fmt.Errorf("there are %d morph weights for %d targets", len(m.weights), len(p.source.Targets))
	}
	var targets []target
	for _, i := range m.active {
		index, ok := p.source.Targets[i][schema.POSITION]
		if !ok {
			continue
		}
		offsets, err := f.perVertex(p, index, schema.AccessorVec3)
		if err != nil {
			return nil, fmt.Errorf("morph target %d: %w", i, err)
		}
		targets = append(targets, target{offsets, m.weights[i]})
	}
	return targets, nil
}
