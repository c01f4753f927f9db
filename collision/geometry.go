package collision

import "github.com/go-gl/mathgl/mgl64"

// Triangle is one face of a level. It blocks from both sides.
type Triangle struct {
	A, B, C mgl64.Vec3
	// Material is the surface's name in the level file, or empty.
	Material string
}

// Geometry is a level's triangles as loaders and shapes produce them, in
// metres with +Y up. Join pieces with append, then call NewMesh.
type Geometry []Triangle
