package collision

import (
	"fmt"
	"slices"
	"strings"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// MaterialLayers puts a material on collision layers, in the level's Solid and in its bodies.
type MaterialLayers struct {
	// Material is matched with Triangle.Material in any letter case.
	Material string
	Layers   components.Layers
}

// LayersOf returns the layers that a material is on.
func (l *Level) LayersOf(material string) components.Layers {
	for i := 0; l != nil && i < len(l.Layers); i++ {
		if strings.EqualFold(l.Layers[i].Material, material) {
			return l.Layers[i].Layers
		}
	}
	return 0
}

func (l *Level) validateLayers() error {
	for i, entry := range l.Layers {
		for j, earlier := range l.Layers[:i] {
			if strings.EqualFold(earlier.Material, entry.Material) {
				return fmt.Errorf("level: Layers[%d] and Layers[%d] are both for %q", j, i, entry.Material)
			}
		}
	}
	return nil
}

// Passing returns the moment without the materials that are on any of these
// layers. For what a character collides with, give it Settings.Passes.
func (m Moment) Passing(layers components.Layers) Moment {
	m.passes = layers
	return m
}

// dropPassed takes out of a query's scene the triangles that the moment passes.
func (m Moment) dropPassed(q *query) {
	if m.passes != 0 && m.level != nil && len(m.level.Layers) > 0 {
		q.scene.Tris = slices.DeleteFunc(q.scene.Tris, func(t *geom.Tri) bool { return m.level.LayersOf(q.scene.Material(t))&m.passes != 0 })
	}
}
