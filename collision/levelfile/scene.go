package levelfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
	"github.com/surefoot-go/surefoot/collision/internal/plan"
	"github.com/surefoot-go/surefoot/collision/ldtk"
	"github.com/surefoot-go/surefoot/collision/obj"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
	"github.com/surefoot-go/surefoot/internal/files/load"
)

// LoadScene reads the named file of any format from fsys, with its objects. Its errors name the file.
func LoadScene(fsys fs.FS, name string, options collision.FileOptions) (*scene.Scene, error) {
	extension := path.Ext(name)
	format := strings.ToLower(extension)
	if format == ".json" {
		format = formatOfJSON(fsys, name, options)
	}
	switch format {
	case ".obj":
		geometry, err := obj.Load(fsys, name, options)
		// Without vertices either, it is no OBJ file at all.
		if bare, _ := errors.AsType[load.NoFaces](err); err != nil && bare.Vertices == 0 {
			return nil, err
		}
		var box load.Bounds
		box.AddGeometry(geometry, 0)
		return &scene.Scene{Geometry: geometry, Bounds: box.Volume, Is3D: true}, nil
	case ".gltf", ".glb":
		return gltf.LoadScene(fsys, name, options)
	case ".tmx", ".tmj", ".xml":
		return tiled.Load(fsys, name, options)
	case ".ldtk", ".ldtkl":
		return ldtk.Load(fsys, name, options)
	default:
		err := fmt.Errorf("extension %q: %w: use .tmx, .tmj, .json, .ldtk, .gltf, .glb or .obj", extension, errors.ErrUnsupported)
		return nil, &fs.PathError{Op: "load", Path: name, Err: err}
	}
}

// formatOfJSON returns the usual extension of the format that a file is in. A file that
// cannot be read counts as Tiled's, whose loader then names the fault.
func formatOfJSON(fsys fs.FS, name string, options collision.FileOptions) string {
	var keys struct{ Orientation, JSONVersion, Asset json.RawMessage }
	_, err := load.File(fsys, name, func(r io.Reader) ([]byte, error) {
		files, err := plan.NewFiles(fsys, collision.FileOptions{MaxBytes: options.MaxBytes})
		if err != nil {
			return nil, err
		}
		text, err := files.Text(r)
		if err != nil {
			return nil, err
		}
		return text, load.JSON(text, &keys)
	})
	switch {
	case err != nil || keys.Orientation != nil:
	case keys.JSONVersion != nil:
		return ".ldtk"
	case keys.Asset != nil:
		return ".gltf"
	}
	return ".tmj"
}

// LoadScenePath reads the file at an operating system path. Its tilesets, templates, project and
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
