package levelfile_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/levelfile"
)

const triangle = "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n"

func TestExtensionPicksTheLoader(t *testing.T) {
	rink, err := os.ReadFile("../gltf/testdata/rink.gltf")
	require.NoError(t, err)
	files := fstest.MapFS{"a.OBJ": {Data: []byte(triangle)}, "b.obj.glTF": {Data: rink}, "c.Glb": {Data: rink}}
	for name, triangles := range map[string]int{"a.OBJ": 1, "b.obj.glTF": 2, "c.Glb": 2} {
		g, err := levelfile.Load(files, name, collision.FileOptions{})
		require.NoError(t, err)
		assert.Len(t, g, triangles)
	}
	_, err = levelfile.Load(files, "d.fbx", collision.FileOptions{})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.ErrorContains(t, err, `d.fbx: extension ".fbx"`)
}

func TestAJSONFileIsReadByItsContent(t *testing.T) {
	for text, want := range map[string]string{
		`{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "properties": {"asset": 1}}`:      "map",
		"\ufeff" + `{"jsonVersion": "1.5.3", "levels": [{"identifier": "Cave", "pxWid": 8, "pxHei": 8}]}`: "Cave",
		`{"asset": {"version": "2.0"}, "scenes": [{"name": "Yard"}]}`:                                     "Yard",
	} {
		s, err := levelfile.LoadScene(fstest.MapFS{"map.JSON": {Data: []byte(text)}}, "map.JSON", collision.FileOptions{})
		require.NoError(t, err)
		assert.Equal(t, want, s.Name)
	}
	for text, want := range map[string]string{`{"name": "a package"}`: "not a Tiled map", "{\n,": "line 2: bad JSON"} {
		_, err := levelfile.LoadScene(fstest.MapFS{"map.json": {Data: []byte(text)}}, "map.json", collision.FileOptions{})
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadPath(t *testing.T) {
	name := filepath.Join(t.TempDir(), "my level.obj")
	_, err := levelfile.LoadPath(name, collision.FileOptions{})
	assert.ErrorIs(t, err, fs.ErrNotExist)
	assert.ErrorContains(t, err, name)

	require.NoError(t, os.WriteFile(name, []byte(triangle), 0o600))
	g, err := levelfile.LoadPath(name, collision.FileOptions{Scale: 2})
	require.NoError(t, err)
	assert.Equal(t, "[{[0 0 0] [0 0 2] [2 0 0] }]", fmt.Sprint(g))

	_, err = levelfile.LoadPath(name, collision.FileOptions{MaxBytes: 10})
	assert.ErrorIs(t, err, collision.ErrTooLarge)
	assert.ErrorContains(t, err, name)
}

func Example() {
	files := fstest.MapFS{ // in a game: an embed.FS, or os.DirFS
		"good.obj": {Data: []byte("v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3")},
		"bad.obj":  {Data: []byte("v 0 0 0\nv 0 0 1,5")},
	}
	fmt.Println(levelfile.Load(files, "good.obj", collision.FileOptions{}))
	fmt.Println(levelfile.Load(files, "bad.obj", collision.FileOptions{}))
	// Output:
	// [{[0 0 0] [0 0 1] [1 0 0] }] <nil>
	// [] load bad.obj: line 2: "1,5" has a comma: write a decimal point, and spaces between numbers
}
