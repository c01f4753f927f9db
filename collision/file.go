package collision

import "errors"

// FileOptions says how to read a level file. The zero value gives the defaults.
type FileOptions struct {
	// Scale is the metres in one of the file's units: 0.01 for centimetres. For
	// Tiled and LDtk the unit is a tile's width. Default 1.
	Scale float64
	// ZUp turns a file with +Z up so that +Y is: (x, y, z) becomes (x, z, -y).
	ZUp bool
	// Scene names the glTF scene or LDtk level to load. Default: the file's default scene, or its first.
	Scene string
	// Project is the path from a Tiled map to the project file that has its classes.
	// Default: the nearest .tiled-project file, in the map's folder or above.
	Project string
	// MaxBytes limits the file together with the files that it refers to. Default 256 MiB.
	MaxBytes int
	// MaxTriangles limits the triangles, counting every instance. Default 4,000,000.
	MaxTriangles int
	// TopDown reads a 2D map as seen from above, not from the side.
	TopDown bool
	// Depth is a 2D map's thickness or, from above, the height of its walls, in metres. Default 2.
	Depth float64
}

// ErrTooLarge is wrapped by every loader's error about a limit on size.
var ErrTooLarge = errors.New("level too large")
