package collision

import "errors"

// FileOptions says how to read a level file. The zero value gives the defaults.
type FileOptions struct {
	// Scale is the metres in one of the file's units: 0.01 for centimetres. Default 1.
	Scale float64
	// ZUp turns a file with +Z up so that +Y is: (x, y, z) becomes (x, z, -y).
	ZUp bool
	// Scene names the glTF scene to load. Default: the file's default scene, or its first.
	Scene string
	// MaxBytes limits the file together with its external buffers. Default 256 MiB.
	MaxBytes int
	// MaxTriangles limits the triangles, counting every instance. Default 4,000,000.
	MaxTriangles int
}

// ErrTooLarge is wrapped by every loader's error about a limit on size.
var ErrTooLarge = errors.New("level too large")
