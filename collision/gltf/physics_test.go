package gltf_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/gltf"
	"github.com/surefoot-go/surefoot/collision/scene"
)

// steps are two, 1 m and 2 m high, from x = 0 to 2.
var steps = append(collision.Box(mgl64.Vec3{0, 0, -1}, mgl64.Vec3{1, 1, 1}), collision.Box(mgl64.Vec3{1, 0, -1}, mgl64.Vec3{2, 2, 1})...)

// exported is a file of some nodes and physics shapes, whose mesh 0 has some triangles.
func exported(generator, nodes, shapes string, mesh collision.Geometry) string {
	var data []byte
	for _, t := range mesh {
		for _, p := range []mgl64.Vec3{t.A, t.B, t.C} {
			data, _ = binary.Append(data, binary.LittleEndian, []float32{float32(p[0]), float32(p[1]), float32(p[2])})
		}
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0", "generator": %q}, "nodes": [%s],
 "extensions": {"OMI_physics_shape": {"shapes": [%[3]s]}, "OMI_collider": {"colliders": [%[3]s]}}, "extensionsRequired": ["OMI_physics_body"],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [{"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": %d}],
 "bufferViews": [{"buffer": 0, "byteLength": %d}], "buffers": [{"byteLength": %[5]d, "uri": "data:;base64,%s"}]}`,
		generator, nodes, shapes, 3*len(mesh), len(data), base64.StdEncoding.EncodeToString(data))
}

func sceneOf(text string, options collision.FileOptions) (*scene.Scene, error) {
	return gltf.LoadScene(fstest.MapFS{"a.gltf": {Data: []byte(text)}}, "a.gltf", options)
}

func levelOf(t *testing.T, nodes, shapes string, rules scene.Rules) *collision.Level {
	t.Helper()
	s, err := sceneOf(exported("Godot Engine v4.3", nodes, shapes, steps), collision.FileOptions{})
	require.NoError(t, err)
	rules.Warn = func(error) {}
	level, err := s.Level(rules)
	require.NoError(t, err)
	return level
}

// topAt is -1 where nothing is.
func topAt(level *collision.Level, x float64) float64 {
	hit, found := level.At(0, nil).Ray(mgl64.Vec3{x, 20, 0.001}, mgl64.Vec3{0, -40, 0})
	if !found {
		return -1
	}
	return hit.Point[1]
}

// volumeOf is positive for a closed surface that is wound outwards.
func volumeOf(g collision.Geometry) (volume float64) {
	for _, t := range g {
		volume += t.A.Dot(t.B.Cross(t.C)) / 6
	}
	return volume
}

const collider = `"extensions": {"OMI_physics_body": {"collider": {"shape": 0}}}`

func TestEachPhysicsShapeHasItsSizeAndVolume(t *testing.T) {
	for shape, want := range map[string]struct {
		size   mgl64.Vec3
		volume float64
	}{
		`{"type": "box"}`: {mgl64.Vec3{1, 1, 1}, 1},
		`{"type": "box", "box": {"size": [1, 2, 3]}}`:                      {mgl64.Vec3{1, 2, 3}, 6},
		`{"type": "box", "size": [1, 2, 3]}`:                               {mgl64.Vec3{1, 2, 3}, 6},
		`{"type": "sphere", "sphere": {"radius": 1}}`:                      {mgl64.Vec3{2, 2, 2}, 4 * math.Pi / 3},
		`{"type": "cylinder", "cylinder": {"radius": 1, "height": 3}}`:     {mgl64.Vec3{2, 3, 2}, 3 * math.Pi},
		`{"type": "capsule", "capsule": {"radius": 1, "height": 5}}`:       {mgl64.Vec3{2, 5, 2}, 13 * math.Pi / 3},
		`{"type": "capsule", "capsule": {"radiusTop": 0.5, "height": 5}}`:  {mgl64.Vec3{1, 6, 1}, 17 * math.Pi / 12},
		`{"type": "cylinder", "cylinder": {"radiusTop": 0, "height": 12}}`: {mgl64.Vec3{1, 12, 1}, math.Pi},
		`{"type": "trimesh", "trimesh": {"mesh": 0}}`:                      {mgl64.Vec3{2, 2, 2}, 6},
		`{"type": "convex", "convex": {"mesh": 0}}`:                        {mgl64.Vec3{2, 2, 2}, 7},
	} {
		s, err := sceneOf(exported("", `{"mesh": 0, "translation": [5, 6, 7], "scale": [1, 1, -1], `+collider+`}`, shape, steps), collision.FileOptions{})
		require.NoError(t, err, shape)
		assert.InDelta(t, 0, s.Objects[0].Size.Sub(want.size).Len(), 1e-9, shape)
		assert.InEpsilon(t, want.volume, volumeOf(s.Objects[0].Geometry), 0.07, shape)
		assert.True(t, s.Bounds.Contains(s.Objects[0].Centre), shape)
	}
	for shape, want := range map[string]string{
		``: "physics shape 0 is out of range", `{"type": "torus"}`: `its "torus" shape: unsupported`, `{"type": "convex"}`: "mesh -1 is out of range",
		`{"type": "sphere", "radius": -1}`: "a size is negative", `{"type": "box", "size": 4}`: "physics shapes: not valid glTF",
	} {
		_, err := sceneOf(exported("", `{`+collider+`}`, shape, steps), collision.FileOptions{})
		assert.ErrorContains(t, err, want)
	}
}

func TestAGodotBodyIsWhatItsShapesAre(t *testing.T) {
	const box = `{"type": "box", "box": {"size": [1, 8, 1]}}`
	// body is a node with a shape at x = 0 and a mesh, beside a mesh of no body at x = 10.
	body := func(name, ofBody, ofShape string) string {
		return fmt.Sprintf(`{"name": %q, "children": [1, 2], "extras": {"dy": 1}, "extensions": {"OMI_physics_body": {%s}}},
			{"name": "CollisionShape3D", "extensions": {%s}}, {"name": "MeshInstance3D", "mesh": 0}, {"name": "Hill", "mesh": 0, "translation": [9.5, 0, 0]}`, name, ofBody, ofShape)
	}
	const static, area = `"motion": {"type": "static"}`, `"trigger": {"nodes": [1]}`
	const solid, trigger, first = `"OMI_physics_body": {"collider": {"shape": 0}}`, `"OMI_physics_body": {"trigger": {"shape": 0}}`, `"OMI_physics_shape": {"shape": 0}`
	for nodes, want := range map[string]string{
		body("Wall", static, solid):                                         "4 -1 -1, 0 zones, 0 water, 0 bodies",
		body("SpawnRoom", "", solid):                                        "4 -1 -1, 0 zones, 0 water, 0 bodies",
		body("Wall", `"type": "static"`, first):                             "4 -1 -1, 0 zones, 0 water, 0 bodies",
		body("Wall", `"type": "static"`, `"OMI_collider": {"collider": 0}`): "4 -1 -1, 0 zones, 0 water, 0 bodies",
		body("Coin", area, trigger):                                         "-1 -1 1, 0 zones, 0 water, 0 bodies",
		body("Coin", `"type": "trigger"`, first):                            "-1 -1 1, 0 zones, 0 water, 0 bodies",
		body("Crate", `"motion": {"type": "dynamic"}`, solid):               "-1 -1 1, 0 zones, 0 water, 0 bodies",
		body("Water", area, trigger):                                        "-1 -1 1, 0 zones, 1 water, 0 bodies",
		body("Ladder2", area, trigger):                                      "4 -1 1, 1 zones, 0 water, 0 bodies",
		body("Lift", `"motion": {"type": "kinematic"}`, solid):              "4 -1 1, 0 zones, 0 water, 1 bodies",
	} {
		l := levelOf(t, nodes, box, lifts)
		assert.Equal(t, want, fmt.Sprintf("%.3g %.3g %.3g, %d zones, %d water, %d bodies",
			topAt(l, 0.2), topAt(l, 1.5), topAt(l, 10), len(l.Zones), len(l.Water), len(l.Bodies)), nodes)
	}
}

func TestGodotsSuffixes(t *testing.T) {
	for name, want := range map[string][]float64{
		"Steps": {1, 1}, "Protocol": {1, 1}, "Steps-col": {1, -1}, "Steps_ColOnly.001": {1, -1}, "Steps$col2": {1, -1},
		"Steps-convcol": {1.5, -1}, "Steps-convcolonly": {1.5, -1}, "Steps-noimp": {-1, 1}, "Steps-navmesh": {-1, 1}, "Steps-rigid": {-1, 1},
		"Water2-colonly": {-1, 1},
	} {
		l := levelOf(t, fmt.Sprintf(`{"name": %q, "mesh": 0}, {"mesh": 0, "translation": [9.5, 0, 0]}`, name), "", scene.Rules{})
		assert.InDeltaSlice(t, want, []float64{topAt(l, 0.5), topAt(l, 10)}, 1e-9, name)
	}
}

func TestACollectionIsNoSpaceOfItsOwn(t *testing.T) {
	l := levelOf(t, `{"name": "Water", "children": [1]}, {"name": "Pool", "mesh": 0, "translation": [9, 0, 0]}`, "", scene.Rules{})
	assert.Equal(t, []collision.Volume{{Min: mgl64.Vec3{9, 0, -1}, Max: mgl64.Vec3{10, 1, 1}}, {Min: mgl64.Vec3{10, 0, -1}, Max: mgl64.Vec3{11, 2, 1}}}, l.Water)
}

func TestALiftMovesAlongItsEditorsAxes(t *testing.T) {
	const blender = "Khronos glTF Blender I/O v4.2.57"
	for _, c := range []struct {
		generator, extras string
		zUp               bool
		want              mgl64.Vec3
		message           string
	}{
		{generator: blender, extras: `"dz": 3`, want: mgl64.Vec3{0, 3, 0}},
		{generator: blender, extras: `"dx": 1, "dy": 2, "dz": 0`, want: mgl64.Vec3{1, 0, -2}},
		{generator: blender, extras: `"dy": 2`, want: mgl64.Vec3{0, 0, -2}, message: `use "dz" to go up`},
		{zUp: true, extras: `"dz": 3`, want: mgl64.Vec3{0, 3, 0}},
		{generator: "Godot Engine v4.3", extras: `"dz": 3`, want: mgl64.Vec3{0, 0, 3}},
		{extras: `"dy": 0, "dz": 3`, want: mgl64.Vec3{0, 0, 3}},
		{extras: `"dz": 3`, message: `use "dy" to go up`},
	} {
		s, err := sceneOf(exported(c.generator, `{"name": "Lift", "mesh": 0, "extras": {`+c.extras+`}}`, "", steps), collision.FileOptions{ZUp: c.zUp})
		require.NoError(t, err)
		message := ""
		level, err := s.Level(scene.Rules{Platforms: lifts.Platforms, Warn: func(w error) { message += w.Error() }})
		if c.want == (mgl64.Vec3{}) {
			assert.ErrorContains(t, err, c.message)
			continue
		}
		require.NoError(t, err)
		path := level.Bodies[0].Path.(collision.Shuttle)
		assert.Equal(t, c.want, path.To.Sub(path.From), c)
		assert.Equal(t, c.message == "", message == "", message)
		assert.Contains(t, message, c.message)
	}
}

// rubble is boxes on a grid, so that many corners share a plane or a line.
func rubble(boxes int, random *rand.Rand) (g collision.Geometry) {
	for range boxes {
		at := mgl64.Vec3{float64(random.IntN(9)), float64(random.IntN(9)), float64(random.IntN(9))}
		g = append(g, collision.Box(at, at.Add(mgl64.Vec3{1, 1, 1}))...)
	}
	return g
}

func TestAHullIsClosedAndHoldsEveryCorner(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 20 {
		mesh := rubble(1+5*trial, random).Turned(float64(trial % 4 * 17))
		s, err := sceneOf(exported("", `{"name": "a-convcol", "mesh": 0}, {"name": "b", "mesh": 0}`, "", mesh), collision.FileOptions{})
		require.NoError(t, err)
		edges, outside := map[[2]mgl64.Vec3]int{}, 0.0
		for _, side := range s.Objects[0].Geometry {
			for _, e := range [][2]mgl64.Vec3{{side.A, side.B}, {side.B, side.C}, {side.C, side.A}} {
				edges[e]++
			}
			normal := side.B.Sub(side.A).Cross(side.C.Sub(side.A)).Normalize()
			for _, inner := range s.Objects[1].Geometry {
				outside = max(outside, normal.Dot(inner.A.Sub(side.A)), normal.Dot(inner.B.Sub(side.A)))
			}
		}
		assert.Less(t, outside, 1e-4, trial)
		for e := range edges {
			require.Equal(t, 1, edges[[2]mgl64.Vec3{e[1], e[0]}], trial)
		}
	}
}

func BenchmarkHull(b *testing.B) {
	for _, boxes := range []int{100, 1000} {
		text := exported("", `{"name": "a-convcol", "mesh": 0}`, "", rubble(boxes, rand.New(rand.NewPCG(1, 2))))
		b.Run(fmt.Sprint(boxes), func(b *testing.B) {
			for b.Loop() {
				_, err := sceneOf(text, collision.FileOptions{})
				require.NoError(b, err)
			}
		})
	}
}

func FuzzLoadScene(f *testing.F) {
	f.Add(`{"name": "Lift-convcol", "mesh": 0, "extras": {"dz": 1}, "children": [1]}, {`+collider+`}`, `{"type": "capsule", "capsule": {"radiusTop": 1}}`)
	f.Add(`{"name": "Water", "mesh": 0, "rotation": [0.1, 0.3, 0, 1]}, {"name": "Ladder", "mesh": 0, "scale": [1, 1, 0]}`, `{"type": ""}`)
	f.Add(`{"name": "Water", "extensions": {"OMI_collider": {"collider": 0}}}`, `{"type": "hull", "mesh": 0, "isTrigger": true}`)
	f.Fuzz(func(t *testing.T, nodes, shapes string) {
		s, err := sceneOf(exported("Blender", nodes, shapes, steps), collision.FileOptions{MaxTriangles: 10000})
		if err != nil {
			return
		}
		if level, err := s.Level(scene.Rules{Platforms: lifts.Platforms, Warn: func(error) {}}); err == nil {
			assert.NoError(t, level.Validate())
		}
	})
}

func TestAShapeThatGodotCannotExportIsAWarning(t *testing.T) {
	s, err := sceneOf(exported("Godot Engine v4.3", `{"name": "Terrain", "mesh": 0, "children": [1]},
		{"name": "StaticBody3D", "children": [2], "extensions": {"OMI_physics_body": {"motion": {"type": "static"}}}},
		{"name": "CollisionShape3D", `+collider+`}`, `{"": {}, "type": ""}`, steps), collision.FileOptions{})
	require.NoError(t, err)
	var warnings []error
	level, err := s.Level(scene.Rules{Warn: func(w error) { warnings = append(warnings, w) }})
	require.NoError(t, err)
	assert.InDelta(t, 1, topAt(level, 0.5), 1e-9)
	require.Len(t, warnings, 1)
	assert.ErrorContains(t, warnings[0], `node 2 "CollisionShape3D": its physics shape has no type`)
}

func TestAPlaneCanBeALadderOrAZone(t *testing.T) {
	plane := collision.Geometry{{B: mgl64.Vec3{0.5, 0, 0}, C: mgl64.Vec3{0.5, 3, 0}}, {B: mgl64.Vec3{0.5, 3, 0}, C: mgl64.Vec3{0, 3, 0}}}
	s, err := sceneOf(exported("Blender", `{"name": "Ladder.001", "mesh": 0}, {"name": "Finish", "mesh": 0}`, "", plane), collision.FileOptions{})
	require.NoError(t, err)
	level, err := s.Level(scene.Rules{Zones: map[string]uint16{"finish": 1}, Warn: func(error) {}})
	require.NoError(t, err)
	assert.Equal(t, []mgl64.Vec3{{0.5, 3, 1}, {0.5, 3, 0.01}}, []mgl64.Vec3{level.Zones[0].Size, level.Zones[1].Size})
}
