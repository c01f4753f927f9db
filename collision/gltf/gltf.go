package gltf

import (
	"io"
	"io/fs"
	"path"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/internal/files/gltffile"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// Load reads the named file from fsys, and its external buffers from beside it.
// Its errors name the file.
func Load(fsys fs.FS, name string, options collision.FileOptions) (collision.Geometry, error) {
	return load.File(fsys, name, func(r io.Reader) (collision.Geometry, error) {
		return gltffile.Source{Reader: r, FS: fsys, Dir: path.Dir(name), Options: options}.Geometry()
	})
}

// LoadScene is Load with an object for each node that has a name or a physics shape, whose properties are the node's
// extras, and whose class is the extra "class" or "type". The scene may have no triangles.
func LoadScene(fsys fs.FS, name string, options collision.FileOptions) (*scene.Scene, error) {
	return load.File(fsys, name, func(r io.Reader) (*scene.Scene, error) {
		return gltffile.Source{Reader: r, FS: fsys, Dir: path.Dir(name), Options: options}.Scene()
	})
}

// Read reads a GLB file, or a glTF file with embedded buffers, from r. A scene
// without triangles is an error.
func Read(r io.Reader, options collision.FileOptions) (collision.Geometry, error) {
	return gltffile.Source{Reader: r, Options: options}.Geometry()
}
