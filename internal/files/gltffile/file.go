// Package gltffile reads glTF 2.0 files, for their triangles or for an animation's root motion.
package gltffile

import (
	"errors"
	"io"
	"io/fs"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/internal/files/load"
	"github.com/surefoot-go/surefoot/internal/files/textfile"
)

// Source is a file to read.
type Source struct {
	Reader io.Reader
	// FS and Dir say where its external buffers are. With a nil FS it may have none.
	FS      fs.FS
	Dir     string
	Options collision.FileOptions
}

// Geometry returns the triangles of a scene.
func (s Source) Geometry() (collision.Geometry, error) {
	f, placements, err := s.walk()
	if err != nil {
		return nil, err
	}
	geometry, err := f.geometry(placements)
	if err == nil && len(geometry) == 0 {
		return nil, errors.New("the scene has no triangles")
	}
	return geometry, err
}

func (s Source) walk() (*file, []placement, error) {
	f, err := s.open()
	if err != nil {
		return nil, nil, err
	}
	if err := checkExtensions(f.ExtensionsRequired); err != nil {
		return nil, nil, err
	}
	placements, err := f.walkScene()
	return f, placements, err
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
	keys          int
	skins         map[int]skin
	// parents has each node's parent, or none.
	parents     []int
	jointWorlds map[int]transform
	// visits are the nodes of the scene, parents first.
	visits     []visit
	sceneLabel scene.Label
	// shapes are the document's physics shapes, once a node has needed them.
	shapes *shapeLists
	// triangles counts the triangles that have been made, and hullWork what convex hulls have cost.
	triangles, hullWork int
}

func (s Source) open() (f *file, err error) {
	f = &file{fsys: s.FS, dir: s.Dir}
	if f.options, err = load.Resolve(s.Options); err != nil {
		return nil, err
	}
	data, err := load.Bytes(s.Reader, &f.options, 0)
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
	return f, f.decode(text)
}
