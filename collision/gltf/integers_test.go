package gltf_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
)

func TestIntegersMayBeSpeltAsDecimals(t *testing.T) {
	file := primitive(`,"mode":4.0,"material":0e0`, `{"bufferView":0.00,"componentType":5.126E+3,"type":"VEC3","count":30e-1}`)
	file["nodes"], file["materials"] = `[{"mesh":0.0,"translation":[-2.0,2.5e-1,1e1]}]`, `[{"name":"ice \" 1.0"}]`
	got, err := read(file.glb(), collision.FileOptions{})
	require.NoError(t, err)
	plain := must(read(parts{"nodes": `[{"mesh":0,"translation":[-2,0.25,10]}]`}.glb(), collision.FileOptions{}))
	assert.Equal(t, plain.WithMaterial(`ice " 1.0`), got)

	_, err = read(parts{"nodes": `[{"mesh":0.5}]`}.glb(), collision.FileOptions{})
	assert.ErrorContains(t, err, `unexpected number 0.5 in "Nodes.mesh"`)
}
