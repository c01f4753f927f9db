package collision

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

const (
	maxMeshTriangles = 1 << 24
	// maxReach is how far from the origin anything may be, in metres. Out there a
	// float64 still resolves a thousandth of the finest tolerance.
	maxReach = 1e7
)

// Solid is static geometry. *Mesh is the usual one. Implement it to keep the
// level in a physics engine of your own: the motor asks only for the triangles
// near a character, and does its own sweeps, so that prediction stays exact.
type Solid interface {
	// AppendTriangles appends every triangle that overlaps the box from lo to hi,
	// and may append more. Server and clients must give the same triangles in
	// the same order. It may be called from several goroutines at once.
	AppendTriangles(dst Geometry, lo, hi mgl64.Vec3) Geometry
	// Hash identifies the geometry. A client whose hash differs is refused.
	Hash() uint64
}

// Mesh is geometry in a bounding-volume tree. It never changes, so any number
// of goroutines, levels and bodies may share one. A nil Mesh is empty.
type Mesh geom.Tree

// NewMesh builds a mesh of up to 16,777,216 triangles, within 10,000 km of the
// origin. Triangles without area are left out.
func NewMesh(g Geometry) (*Mesh, error) {
	if len(g) > maxMeshTriangles {
		return nil, fmt.Errorf("collision: %d triangles, the limit is %d", len(g), maxMeshTriangles)
	}
	tris, kept := make([]geom.Tri, len(g)), 0
	names, indexOf, material := []string{""}, map[string]uint32{"": 0}, uint32(0)
	for i := range g {
		t := &g[i]
		a, b, c := geom.From(t.A), geom.From(t.B), geom.From(t.C)
		if !a.Within(maxReach) || !b.Within(maxReach) || !c.Within(maxReach) {
			return nil, fmt.Errorf("collision: triangle %d has corners %v, %v and %v, want numbers within %g m of the origin",
				i, t.A, t.B, t.C, maxReach)
		}
		if !tris[kept].Set(a, b, c) {
			continue
		}
		if t.Material != names[material] {
			var known bool
			if material, known = indexOf[t.Material]; !known {
				material = uint32(len(names))
				names, indexOf[t.Material] = append(names, t.Material), material
			}
		}
		tris[kept].Material = material
		kept++
	}
	return (*Mesh)(geom.NewTree(tris[:kept], names)), nil
}

var emptyTree = geom.NewTree(nil, []string{""})

func (m *Mesh) tree() *geom.Tree {
	if m == nil {
		return emptyTree
	}
	return (*geom.Tree)(m)
}

// Len returns the number of triangles.
func (m *Mesh) Len() int { return len(m.tree().Tris()) }

// Bounds returns the corners of the least box around the mesh.
func (m *Mesh) Bounds() (lo, hi mgl64.Vec3) {
	b := m.tree().Bounds()
	return b.Lo.Vec3(), b.Hi.Vec3()
}

// Hash identifies the triangles, their order and their materials.
func (m *Mesh) Hash() uint64 { return m.tree().Hash() }

// AppendTriangles appends the triangles near the box from lo to hi.
func (m *Mesh) AppendTriangles(dst Geometry, lo, hi mgl64.Vec3) Geometry {
	return Moment{solid: m}.AppendTriangles(dst, lo, hi)
}
