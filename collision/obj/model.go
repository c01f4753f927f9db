package obj

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/internal/polygon"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

const maxCorners = 1 << 16

// model is a parsed file. Faces are resolved last, since some files list them
// before their vertices.
type model struct {
	options   collision.FileOptions
	vertices  []mgl64.Vec3
	corners   []int32 // of all faces in turn, as indices into vertices
	faces     []face
	materials []materialRun
	triangles int
}

type face struct{ line, corners int }

type materialRun struct {
	firstFace int
	name      string
}

// push appends, and doubles a full slice: append's gentler growth would copy a
// large model several times over.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func (m *model) useMaterial(name string) {
	if last := &m.materials[len(m.materials)-1]; last.firstFace == len(m.faces) {
		last.name = name
		return
	}
	m.materials = append(m.materials, materialRun{firstFace: len(m.faces), name: name})
}

func (m *model) geometry() (collision.Geometry, error) {
	if len(m.faces) == 0 {
		return nil, load.NoFaces{Vertices: len(m.vertices)}
	}
	geometry := make(collision.Geometry, 0, m.triangles)
	corners, materials := m.corners, m.materials
	var cutter polygon.Cutter
	var points []mgl64.Vec3
	for i, f := range m.faces {
		if len(materials) > 1 && materials[1].firstFace == i {
			materials = materials[1:]
		}
		points = points[:0]
		for _, index := range corners[:f.corners] {
			if int(index) >= len(m.vertices) {
				return nil, &LineError{f.line, fmt.Errorf("vertex index %d is out of range: the file has %d vertices", index+1, len(m.vertices))}
			}
			points = append(points, m.vertices[index])
		}
		corners = corners[f.corners:]
		if len(points) == 3 {
			geometry = load.Append(geometry, points[0], points[1], points[2], materials[0].name)
			continue
		}
		triangles, ok := cutter.Cut(points)
		if !ok {
			return nil, &LineError{f.line, load.TooLarge("concave faces with too many corners (%d here): triangulate on export", f.corners)}
		}
		for _, t := range triangles {
			geometry = load.Append(geometry, points[t[0]], points[t[1]], points[t[2]], materials[0].name)
		}
	}
	if len(geometry) == 0 {
		return nil, errors.New("no faces with three different corners")
	}
	return geometry, nil
}
