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
	"github.com/surefoot-go/surefoot/collision/ldtk"
	"github.com/surefoot-go/surefoot/collision/obj"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// LoadScene reads the named file of any format from fsys, with its objects. Its errors name the file.
func LoadScene(fsys fs.FS, name string, options collision.FileOptions) (*scene.Scene, error) {
	switch extension := path.Ext(name); strings.ToLower(extension) {
	case ".obj":
		geometry, err := obj.Load(fsys, name, options)
		// Without vertices either, it is no OBJ file at all.
		if bare, _ := errors.AsType[load.NoFaces](err); err != nil && bare.Vertices == 0 {
			return nil, err
		}
		var box load.Bounds
		box.AddGeometry(geometry, 0)
		return &scene.Scene{Geometry: geometry, Bounds: box.Volume}, nil
	case ".gltf", ".glb":
		return gltf.LoadScene(fsys, name, options)
	case ".tmx", ".tmj":
		return tiled.Load(fsys, name, options)
	case ".ldtk", ".ldtkl":
		return ldtk.Load(fsys, name, options)
	default:
		err := fmt.Errorf("extension %q: %w: use .tmx, .tmj, .ldtk, .gltf, .glb or .obj", extension, errors.ErrUnsupported)
		return nil, &fs.PathError{Op: "load", Path: name, Err: err}
	}
}

// LoadScenePath reads the file at an operating system path. Its tilesets, templates and
// buffers may be in any folder, so for a file that you do not trust, call LoadScene with an os.Root's FS.
func LoadScenePath(name string, options collision.FileOptions) (*scene.Scene, error) {
	whole, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	root := filepath.VolumeName(whole) + string(filepath.Separator)
	s, err := LoadScene(os.DirFS(root), filepath.ToSlash(strings.TrimPrefix(whole, root)), options)
	return s, named(err, name)
}

// named gives an error the file's name as the caller spelt it.
func named(err error, name string) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		pathErr.Path = name
	}
	return err
}
