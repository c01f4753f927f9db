package tiled_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/collision/tiled"
)

func TestAPropertyMakesAConveyor(t *testing.T) {
	const factory = `<map orientation="orthogonal" width="4" height="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="16">
<tile id="1" type="belt"><properties><property name="conveyor_x" type="float" value="2"/></properties></tile></tileset>
<layer name="ground" width="4" height="1"><data encoding="csv">1,2,0,0</data></layer>
<objectgroup name="things"><object id="1" type="one-way" x="48" y="0" width="16" height="16">
<properties><property name="conveyor_x" value="-1.5"/></properties></object></objectgroup></map>`
	build := func(text string) (*collision.Level, error) {
		s, err := tiled.Load(fstest.MapFS{"a.tmx": {Data: []byte(text)}}, "a.tmx", collision.FileOptions{})
		require.NoError(t, err)
		return s.Level(scene.Rules{})
	}
	level, err := build(factory)
	require.NoError(t, err)
	for x, want := range map[float64]float64{0.5: 0, 1.5: 2, 3.5: -1.5} {
		assert.Equal(t, mgl64.Vec3{want, 0, 0}, level.At(0, nil).ConveyorUnder(mgl64.Vec3{x, 1, 0}, 0.3), "at %g", x)
	}
	_, err = build(strings.Replace(factory, "-1.5", "fast", 1))
	assert.ErrorContains(t, err, `"conveyor_x" is "fast"`)
}
