package levelfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
	"github.com/surefoot-go/surefoot/collision/obj"
)

// Load reads all the triangles of an OBJ or glTF file from fsys. It keeps their order, winding and
// material names, and drops any triangle with two equal corners. Its errors name the file.
func Load(fsys fs.FS, name string, options collision.FileOptions) (collision.Geometry, error) {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".obj":
		return obj.Load(fsys, name, options)
	case ".gltf", ".glb":
		return gltf.Load(fsys, name, options)
	default:
		err := fmt.Errorf("extension %q: %w: use .obj, .gltf or .glb, or LoadScene for Tiled and LDtk", extension, errors.ErrUnsupported)
		return nil, &fs.PathError{Op: "load", Path: name, Err: err}
	}
}

// LoadPath reads the file at an operating system path. A glTF file's external
// buffers must be in its folder or below; to allow more, call Load with os.DirFS.
func LoadPath(name string, options collision.FileOptions) (collision.Geometry, error) {
	geometry, err := Load(os.DirFS(filepath.Dir(name)), filepath.Base(name), options)
	return geometry, named(err, name)
}
