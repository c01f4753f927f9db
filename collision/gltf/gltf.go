package gltf

import (
	"io"
	"io/fs"
	"path"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/internal/load"
	"github.com/surefoot-go/surefoot/internal/textfile"
)

// Load reads the named file from fsys, and its external buffers from beside it.
// Its errors name the file.
func Load(fsys fs.FS, name string, options collision.FileOptions) (collision.Geometry, error) {
	return load.File(fsys, name, func(r io.Reader) (collision.Geometry, error) {
		return (&file{fsys: fsys, dir: path.Dir(name)}).read(r, options)
	})
}

// Read reads a GLB file, or a glTF file with embedded buffers, from r. A scene
// without triangles is an error.
func Read(r io.Reader, options collision.FileOptions) (collision.Geometry, error) {
	return new(file).read(r, options)
}

// file is one load in progress. It opens buffers and meshes on first use.
type file struct {
	document
	options collision.FileOptions
	fsys    fs.FS
	dir     string
	chunk   []byte // a GLB's binary chunk

	bytesRead     int
	sparseEntries int
	accessors     map[int]*accessor
	meshes        map[int]*mesh
	joints        int
	skins         map[int]skin
	// parents has each node's parent, or none.
	parents     []int
	jointWorlds map[int]transform
}

func (f *file) read(r io.Reader, options collision.FileOptions) (geometry collision.Geometry, err error) {
	if f.options, err = load.Resolve(options); err != nil {
		return nil, err
	}
	data, err := load.Bytes(r, &f.options, 0)
	if err != nil {
		return nil, err
	}
	f.bytesRead = len(data)
	f.accessors = map[int]*accessor{}
	f.meshes = map[int]*mesh{}
	f.skins = map[int]skin{}
	f.jointWorlds = map[int]transform{}
	text, chunk, err := splitGLB(data)
	if err != nil {
		return nil, err
	}
	f.chunk = chunk
	text, err = textfile.Decode(text)
	if err != nil {
		return nil, err
	}
	if err := f.decode(text); err != nil {
		return nil, err
	}
	placements, err := f.walkScene()
	if err != nil {
		return nil, err
	}
	return f.geometry(placements)
}
