package nav

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

// strip is a floor from x = -4 to 4 that something at x = 0 can close.
func strip() collision.Geometry { return box(-4, -1, -2, 4, 0, 2) }

func doorway(width float64) collision.Geometry {
	return append(box(-0.1, 0, -3, 0.1, 3, -width/2), box(-0.1, 0, width/2, 0.1, 3, 3)...)
}

func TestTheMeshHasTheLimitsOfTheSettings(t *testing.T) {
	slope := func(degrees float64) collision.Geometry {
		run := 1.5 / math.Tan(degrees*math.Pi/180)
		return append(collision.Must(collision.Ramp(v3{-run, 0, 0}, v3{0, 1.5, 0}, 4)), box(0, 0, -2, 4, 1.5, 2)...)
	}
	stairs := func(steps int, run, width float64) collision.Geometry {
		return append(collision.Must(collision.Stairs(v3{-run, 0, 0}, v3{0, 1.5, 0}, width, steps)), box(0, 0, -2, 4, 1.5, 2)...)
	}
	kerb := append(collision.Must(collision.Ramp(v3{-0.2, 0, 0}, v3{0, 0.35, 0}, 4)), box(0, 0, -2, 4, 0.35, 2)...)
	planks := box(0, 0, -2, 0.5, 0.3, 2)
	for x := 0.6; x < 3.5; x += 0.37 {
		planks = append(planks, box(x, 0.5, -2, x+0.29, 0.6, 2)...)
	}
	for _, c := range []struct {
		name     string
		obstacle collision.Geometry
		top      float64
		passes   bool
	}{
		{"the highest step", box(0, 0, -2, 4, 0.45, 2), 0.45, true},
		{"a higher step", box(0, 0, -2, 4, 0.47, 2), 0.47, false},
		{"a thin low fence", box(0, 0, -2, 0, 0.5, 2), 0, false},
		{"a thin sill", box(0, 0, -2, 0.02, 0.3, 2), 0, true},
		{"a steep kerb", kerb, 0.35, true},
		{"planks with cracks", planks, 0.6, true},
		{"the steepest slope", slope(45), 1.5, true},
		{"a steeper slope", slope(47), 1.5, false},
		{"narrow stairs", stairs(8, 2.4, 1.2), 1.5, true},
		{"steep stairs", stairs(6, 1.5, 2), 1.5, true},
		{"a lintel over the head", box(0, 1.8, -3, 1, 2, 3), 0, true},
		{"a lower lintel", box(0, 1.7, -3, 1, 2, 3), 0, false},
		{"a rail at the waist", box(0, 1, -3, 0.02, 1.02, 3), 0, false},
		{"a door of 1 m", doorway(1), 0, true},
		{"a door narrower than the capsule", doorway(0.67), 0, false},
	} {
		for _, yaw := range []float64{0, 17, 45} {
			t.Run(fmt.Sprint(c.name, " at ", yaw), func(t *testing.T) {
				level, turn := levelOf(t, append(strip(), c.obstacle...).Turned(yaw)), collision.Pose{Yaw: yaw}
				mesh := baked(t, level, walkOnly)
				path := pathOf(mesh, turn.ToWorld(v3{-3.2, 0, 0}), turn.ToWorld(v3{3, c.top, 0}))
				require.Equal(t, c.passes, path.Status == Complete)
				assert.NoError(t, follow(level, mesh.Settings(), path, 60))
			})
		}
	}
}

func TestAKindHasItsOwnCapsuleAndLayers(t *testing.T) {
	from, to := v3{-3, 0, 0}, v3{3, 0, 0}
	door := levelOf(t, strip(), doorway(1.1))
	assert.Equal(t, Complete, pathOf(baked(t, door, Options{}), from, to).Status)
	assert.Equal(t, Partial, pathOf(baked(t, door, Options{Settings: giant}), from, to).Status)

	rat := settingsWith(func(s *components.Settings) { s.Capsule = components.Capsule{Radius: 0.15, Height: 0.3} })
	assert.Equal(t, Complete, pathOf(baked(t, levelOf(t, strip(), doorway(0.45)), Options{Settings: rat}), from, to).Status)
	assert.Equal(t, Partial, pathOf(baked(t, levelOf(t, strip(), box(0, 0, -3, 0, 3, 3)), Options{Settings: rat}), from, to).Status)

	field := levelOf(t, strip(), box(0, 0, -3, 0.1, 3, 3).WithMaterial("Field"))
	field.Layers = []collision.MaterialLayers{{Material: "field", Layers: 2}}
	ghost := settingsWith(func(s *components.Settings) { s.Passes = 2 })
	assert.Equal(t, Partial, pathOf(baked(t, field, Options{}), from, to).Status)
	assert.Equal(t, Complete, pathOf(baked(t, field, Options{Settings: ghost}), from, to).Status)
}

func TestFloorsOverFloorsAreKeptApart(t *testing.T) {
	level := levelOf(t, ground(10), box(-2, 2.8, -2, 2, 3, 2), collision.Must(collision.Ramp(v3{8, 0, 0}, v3{2, 3, 0}, 2)))
	mesh := baked(t, level, walkOnly)
	path := pathOf(mesh, v3{}, v3{0, 3, 0})
	require.Equal(t, Complete, path.Status)
	assert.Greater(t, path.Length(), 14.0)
	assert.NoError(t, follow(level, mesh.Settings(), path, 60))
	_, clear := mesh.NewQuery().Straight(v3{-1, 0, 0}, v3{1, 3, 0})
	assert.False(t, clear)
}

func TestTheInsideOfABlockIsNotGround(t *testing.T) {
	q := baked(t, levelOf(t, box(-10, -3, -10, 10, 0, 10), box(-3, 0, -3, 3, 9, 3)), walkOnly).NewQuery()
	at, ok := q.Nearest(v3{1, -2, 0}, 5)
	require.True(t, ok)
	assert.InDelta(t, 3.4, at[0], 0.2)
	assert.Zero(t, at[1])
}

func TestDeepWaterIsNotGround(t *testing.T) {
	for depth, want := range map[float64]Status{0.8: Complete, 1.3: Partial} {
		level := levelOf(t, strip())
		level.Water = []collision.Volume{{Min: v3{-1, -1, -3}, Max: v3{1, depth, 3}}}
		assert.Equal(t, want, pathOf(baked(t, level, walkOnly), v3{-3, 0, 0}, v3{3, 0, 0}).Status)
	}
}

func TestATopDownCharacterNeedsNoFloorButKeepsOutOfPits(t *testing.T) {
	walls := levelOf(t, box(0, 0, -3, 1, 2, 3))
	path := pathOf(baked(t, walls, Options{Settings: topDown}), v3{-1, 0, 0}, v3{2, 0, 0})
	require.Equal(t, Complete, path.Status)
	assert.NoError(t, follow(walls, topDown, path, 60))

	pit := tileLevel(t, [][]byte{[]byte("..o..")}, collision.TileGrid{TopDown: true, Size: 2, Legend: map[rune]collision.Tile{'o': {Shape: collision.TilePit}}})
	assert.Equal(t, Partial, pathOf(baked(t, pit, Options{Settings: topDown}), v3{1, 0, 1}, v3{9, 0, 1}).Status)
}

func TestALevelFarFromTheOriginIsTheSame(t *testing.T) {
	far := v3{5e6, 3e4, -7e6}
	level := levelOf(t, append(strip(), doorway(1)...).Moved(far))
	path := pathOf(baked(t, level, Options{}), far.Add(v3{-3, 0, 1}), far.Add(v3{3, 0, 1}))
	require.Equal(t, Complete, path.Status)
	assert.InDelta(t, 6.3, path.Length(), 0.15)
}

// ownSolid is a game's own geometry, which states no bounds.
type ownSolid struct{ collision.Solid }

func TestASolidOfTheGamesOwn(t *testing.T) {
	level := &collision.Level{Solid: ownSolid{meshOf(t, strip(), doorway(1))}}
	_, err := Bake(context.Background(), level, Options{})
	require.ErrorContains(t, err, "set Options.Bounds")
	mesh := baked(t, level, Options{Bounds: &collision.Volume{Min: v3{-5, -1, -5}, Max: v3{5, 5, 5}}})
	assert.Equal(t, Complete, pathOf(mesh, v3{-3, 0, 1}, v3{3, 0, 1}).Status)
}

func TestAnEmptyLevelHasNoGround(t *testing.T) {
	mesh := baked(t, nil, Options{})
	assert.Equal(t, OffMesh, pathOf(mesh, v3{}, v3{1, 0, 0}).Status)
	_, ok := mesh.NewQuery().Nearest(v3{}, math.Inf(1))
	assert.False(t, ok)
}

func TestAPlainIsCrossedInOneLine(t *testing.T) {
	mesh, rng := baked(t, levelOf(t, box(-100, -5, -100, 100, 0, 100)), Options{}), seeded(0)
	for range 500 {
		from, to := v3{between(rng, -99, 99), 0, between(rng, -99, 99)}, v3{between(rng, -99, 99), 0, between(rng, -99, 99)}
		require.Equal(t, []v3{from, to}, positionsOf(pathOf(mesh, from, to)))
	}
}

func TestProgressAndCancellation(t *testing.T) {
	level, last, all := levelOf(t, ground(12)), 0, 0
	baked(t, level, Options{Progress: func(done, total int) {
		assert.Equal(t, last+1, done)
		last, all = done, total
	}})
	assert.Equal(t, all, last)

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	_, err := Bake(ctx, level, Options{Progress: func(done, _ int) {
		if last = done; done == 3 {
			cancel()
		}
	}})
	require.ErrorIs(t, err, context.Canceled)
	assert.Less(t, last, all/2)
}

func TestBadOptionsAreNamed(t *testing.T) {
	_, err := Bake(context.Background(), levelOf(t, ground(5000)), Options{Progress: func(int, int) { t.Error("it began to bake") }})
	require.ErrorIs(t, err, collision.ErrTooLarge)
	for want, o := range map[string]Options{
		"Capsule.Radius is 0":                  {Settings: components.Settings{Gravity: 1}},
		"MaxDrop is -1":                        {MaxDrop: -1},
		"PlaneAt is NaN":                       {PlaneAt: math.NaN()},
		"Costs[0]: Factor is 0.5":              {Costs: []Cost{{Material: "road", Factor: 0.5}}},
		"Costs[0]: want exactly one":           {Costs: []Cost{{Factor: 2}}},
		`Costs[0]: the level has no zone "la"`: {Costs: []Cost{{Zone: "la", Factor: 2}}},
		"Ladders[0] has":                       {Ladders: []collision.Zone{{}}},
		"Bounds is":                            {Bounds: &collision.Volume{Min: v3{1, 0, 0}}},
	} {
		_, err := Bake(context.Background(), levelOf(t, strip()), o)
		assert.ErrorContains(t, err, want)
	}
}

func TestSpiralStairsWindOverThemselves(t *testing.T) {
	parts := []collision.Geometry{ground(6), collision.Must(collision.Cylinder(v3{}, 0.4, 14, 8))}
	for i := range 60 {
		y := 0.2 * float64(i+1)
		parts = append(parts, collision.Must(collision.Prism([]mgl64.Vec2{{0, 0}, {2.4, -0.45}, {2.4, 0.45}}, y-0.1, y)).Turned(20*float64(i)))
	}
	level := levelOf(t, parts...)
	mesh, low, high := baked(t, level, walkOnly), v3{5, 0, 5}, collision.Pose{Yaw: 20 * 57}.ToWorld(v3{1.5, 11.6, 0})
	for _, path := range []*Path{pathOf(mesh, low, high), pathOf(mesh, high, low)} {
		require.Equal(t, Complete, path.Status)
		assert.True(t, mesh.NewQuery().Valid(path.Corners))
		assert.NoError(t, follow(level, mesh.Settings(), path, 60))
	}
}

// Whatever the triangles, polygons are convex, portals go both ways, and what an island promises a search finds.
func TestAJumbleOfTrianglesGivesASoundMesh(t *testing.T) {
	for seed := range 2 * *seeds {
		rng := seeded(seed)
		soup := box(-14, 0, -14, 14, 0, 14)
		for i := range 150 {
			centre, tilt := v3{between(rng, -14, 14), between(rng, 0, 5), between(rng, -14, 14)}, between(rng, 0, 2)
			corner := func() v3 { return centre.Add(v3{between(rng, -4, 4), between(rng, -tilt, tilt), between(rng, -4, 4)}) }
			soup = append(soup, collision.Triangle{A: corner(), B: corner(), C: corner(), Material: []string{"", "mud", "grate"}[i%3]})
		}
		level, o := levelOf(t, soup), walkOnly
		level.OneWay, o.Costs = []string{"grate"}, []Cost{{Material: "mud", Factor: 3}}
		mesh := baked(t, level, o)
		g, q := mesh.current.Load(), mesh.NewQuery()
		for at, n := range g.allNodes() {
			for _, v := range n.Vertices {
				require.True(t, n.Contains(v.X, v.Z), "seed %d", seed)
			}
			for _, out := range n.portals {
				require.True(t, slices.ContainsFunc(g.node(out.to).portals, func(back portal) bool { return back.to == at }), "seed %d", seed)
			}
			to, _ := q.Random(rng, n.Vertices[0].Vec3(), 0)
			if _, status := q.NearestReachable(n.Vertices[0].Vec3(), to); status == Complete {
				require.Equal(t, Complete, q.Path(&Path{}, n.Vertices[0].Vec3(), to), "seed %d", seed)
			}
		}
	}
}

func TestAPlainHasTheGroundThatSamplingWouldFind(t *testing.T) {
	// A zone with a cost, however far overhead, has each of its tiles sampled.
	sky := Options{Costs: []Cost{{Zone: "sky", Factor: 2}}}
	for _, size := range []float64{0.8, 5, 21.7, 21.9, 22.1, 22.3, 30} {
		level := levelOf(t, box(0, -1, 0, size, 0, 3.1))
		level.Zones = []collision.Zone{{Name: "sky", Position: v3{0, 50, 0}, Size: v3{200, 1, 200}}}
		var corners [2][]v3
		for i, o := range []Options{{}, sky} {
			for p := range baked(t, level, o).Polygons() {
				corners[i] = append(corners[i], p.Corners...)
			}
		}
		assert.ElementsMatch(t, corners[1], corners[0], "%v m", size)
	}
}

func TestAOneMetreDoorIsOpenAtAnyPlaceAndAngle(t *testing.T) {
	room := slices.Concat(ground(4), box(-0.5, 0, -5, 0.5, 3, -0.5), box(-0.5, 0, 0.5, 0.5, 3, 5))
	for i := range 16 {
		pose := collision.Pose{Yaw: float64(i / 4 * 15), Position: v3{0.031 * float64(i), 0, 0.043 * float64(i)}}
		level := levelOf(t, room.Turned(pose.Yaw).Moved(pose.Position), box(-9, -1, -9, -8, 0, -8))
		path := pathOf(baked(t, level, walkOnly), pose.ToWorld(v3{-3, 0, 2}), pose.ToWorld(v3{3, 0, -2}))
		require.Equal(t, Complete, path.Status, pose)
		assert.NoError(t, follow(level, components.DefaultSettings(), path, 60))
	}
}

func TestATopDownLevelWithNoFloorIsOpenFarFromItsWalls(t *testing.T) {
	s := components.DefaultSettings()
	s.Plane = components.TopDown
	mesh := baked(t, levelOf(t, box(-1, -1, -1, 1, 2, 1)), Options{Settings: s})
	assert.Equal(t, Complete, pathOf(mesh, v3{-40, 0, 0}, v3{60, 0, 0}).Status)
}
