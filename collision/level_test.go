package collision

import (
	"math"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/exact"
)

func mustMesh(t *testing.T, g Geometry) *Mesh {
	mesh, err := NewMesh(g)
	require.NoError(t, err)
	return mesh
}

// rising is a game's own path.
type rising float64

func (r rising) At(t time.Duration) Pose {
	return Pose{Position: mgl64.Vec3{0, float64(r) * t.Seconds(), 0}, Velocity: mgl64.Vec3{0, float64(r), 0}}
}

func fullLevel(t *testing.T) *Level {
	bar := mustMesh(t, Box(mgl64.Vec3{0, 1, -0.1}, mgl64.Vec3{4, 2, 0.1}).WithMaterial("steel"))
	return &Level{
		Solid: mustMesh(t, Box(mgl64.Vec3{-9, -1, -9}, mgl64.Vec3{9, 0, 9}).WithMaterial("grass")),
		Bodies: []Body{
			{Name: "arm", Mesh: bar, Path: Shuttle{Spin: 90}},
			{Name: "door", Mesh: mustMesh(t, Box(mgl64.Vec3{6, 0, -1}, mgl64.Vec3{7, 3, 1})), Off: true},
			{Name: "rocket", Mesh: bar, Path: rising(100)},
		},
		Water:         []Volume{{Max: mgl64.Vec3{1, 1, 1}}},
		Surfaces:      []Surface{{Material: "ice", Friction: 0.1}},
		FallOutHeight: new(-50.0),
	}
}

func TestValidateNamesTheFault(t *testing.T) {
	require.NoError(t, fullLevel(t).Validate())
	for word, spoil := range map[string]func(*Level){
		"no Name":          func(l *Level) { l.Bodies[0].Name = "" },
		"both named":       func(l *Level) { l.Bodies[0].Name = "door" },
		"no Mesh":          func(l *Level) { l.Bodies[1].Mesh = nil },
		"Period":           func(l *Level) { l.Bodies[0].Path = &Shuttle{To: mgl64.Vec3{1}} },
		"Spin":             func(l *Level) { l.Bodies[0].Path = Shuttle{Spin: math.NaN()} },
		"From":             func(l *Level) { l.Bodies[0].Path = Shuttle{From: mgl64.Vec3{math.Inf(1)}} },
		"nil *Shuttle":     func(l *Level) { l.Bodies[0].Path = (*Shuttle)(nil) },
		"Path gives":       func(l *Level) { l.Bodies[0].Path = rising(math.NaN()) },
		"Water[0]":         func(l *Level) { l.Water[0].Min[1] = 2 },
		"Friction":         func(l *Level) { l.Surfaces[0].Friction = 0 },
		`both for "ICE`:    func(l *Level) { l.Surfaces = append(l.Surfaces, Surface{Material: "ICE", Friction: 1}) },
		"Conveyor [0 1 0]": func(l *Level) { l.Surfaces[0].Conveyor[1] = 1 },
		"FallOutHeight":    func(l *Level) { *l.FallOutHeight = math.NaN() },
	} {
		level := fullLevel(t)
		spoil(level)
		assert.ErrorContains(t, level.Validate(), word)
	}
}

func TestHashCoversEveryField(t *testing.T) {
	require.Equal(t, fullLevel(t).Hash(), fullLevel(t).Hash())
	require.Equal(t, (*Level)(nil).Hash(), (&Level{Solid: (*Mesh)(nil)}).Hash())
	seen := map[uint64]bool{fullLevel(t).Hash(): true}
	for i, change := range []func(*Level){
		func(l *Level) {
			l.Solid = mustMesh(t, Box(mgl64.Vec3{-9, -1, -9}, mgl64.Vec3{9, 0, 9}).WithMaterial("ice"))
		},
		func(l *Level) {
			l.Solid = mustMesh(t, Box(mgl64.Vec3{-9, -1, -9}, mgl64.Vec3{9, 1e-9, 9}).WithMaterial("grass"))
		},
		func(l *Level) { l.Bodies[0].Mesh = l.Bodies[1].Mesh },
		func(l *Level) { l.Bodies[0].Path = Shuttle{Spin: 90, Start: 1} },
		func(l *Level) { l.Bodies[0].Path = nil },
		func(l *Level) { l.Bodies[1].Off = false },
		func(l *Level) { l.Bodies[2].Path = rising(99) },
		func(l *Level) { l.Water[0].Max[1] = 2 },
		func(l *Level) { l.Surfaces[0].Friction = 0.2 },
		func(l *Level) { l.FallOutHeight = new(0.0) },
		func(l *Level) { l.FallOutHeight = nil },
	} {
		level := fullLevel(t)
		change(level)
		assert.False(t, seen[level.Hash()], "change %d", i)
		seen[level.Hash()] = true
	}
}

func TestAShuttlesVelocityIsItsDerivative(t *testing.T) {
	path := Shuttle{From: mgl64.Vec3{1, 2, 3}, To: mgl64.Vec3{7, 5, 3}, Period: 3 * time.Second, Spin: -70, Start: time.Second}
	assert.Equal(t, Pose{Position: path.From}, path.At(time.Second-1))
	assert.Equal(t, path.To, path.At(2500*time.Millisecond).Position)
	local := mgl64.Vec3{2, 0, -1}
	for at := time.Duration(0); at < 9*time.Second; at += 250 * time.Millisecond {
		pose := path.At(at)
		here := pose.ToWorld(local)
		assert.Less(t, exact.Distance(local, pose.ToLocal(here)), 1e-12)
		measured := path.At(at + time.Microsecond).ToWorld(local).Sub(here).Mul(1e6)
		assert.Less(t, exact.Distance(measured, pose.VelocityAt(here)), 1e-4, "at %v", at)
	}
}

func TestNewMesh(t *testing.T) {
	a, b := mgl64.Vec3{0, 0, 0}, mgl64.Vec3{1, 0, 0}
	mesh := mustMesh(t, Geometry{{A: a, B: b, C: b}, {A: a, B: b, C: b.Mul(2)}, {A: a, B: b, C: mgl64.Vec3{0, 2, 0}, Material: "x"}})
	assert.Equal(t, 1, mesh.Len(), "triangles without area are left out")
	lo, hi := mesh.Bounds()
	assert.Equal(t, Geometry{{A: a, B: b, C: mgl64.Vec3{0, 2, 0}, Material: "x"}}, mesh.AppendTriangles(nil, lo, hi))
	for _, bad := range []float64{math.NaN(), math.Inf(-1), 2e7} {
		_, err := NewMesh(Geometry{{}, {C: mgl64.Vec3{0, bad, 0}}})
		assert.ErrorContains(t, err, "triangle 1")
	}
}

func TestQueriesSeeBodiesAtTheirTime(t *testing.T) {
	level := fullLevel(t)
	from, east := mgl64.Vec3{-3, 1.5, -0.5}, mgl64.Vec3{20, 0, 0}
	_, met := level.At(0, nil).Ray(from, east)
	assert.False(t, met)
	hit, _ := level.At(time.Second, nil).Ray(from, east)
	assert.Equal(t, []any{"arm", "steel", mgl64.Vec3{-1, 0, 0}}, []any{hit.Body.Name, hit.Material, hit.Normal})
	assert.InDelta(t, -0.1, hit.Point[0], 1e-12)

	switches := level.Switches()
	door, _ := level.BodyIndex("door")
	switches[door] = Switch{On: true, At: 3 * time.Second}
	walker := Capsule{Position: mgl64.Vec3{5, 0, 0}, Radius: 0.5, Height: 2}
	_, met = level.At(3*time.Second-1, switches).Sweep(walker, east)
	assert.False(t, met, "the floor that it touches is not in the way")
	hit, _ = level.At(3*time.Second, switches).Sweep(walker, east)
	assert.InDelta(t, 0.5/20, hit.Fraction, 1e-9)

	_, met = level.At(0, nil).Overlap(walker)
	assert.False(t, met)
	for _, depth := range []float64{0.2, 0.7} {
		walker.Position[1] = -depth
		hit, _ = level.At(0, nil).Overlap(walker)
		assert.InDelta(t, depth, hit.Depth, 1e-12)
		assert.InDelta(t, 1, hit.Normal[1], 1e-12)
		assert.Nil(t, hit.Body)
	}
}

func TestRaysNeverSlipThroughSeams(t *testing.T) {
	heights := make([][]float64, 41)
	for z := range heights {
		heights[z] = make([]float64, 41)
	}
	mesh := mustMesh(t, Must(Heightfield(heights, 0.7)))
	lo, _ := mesh.Bounds()
	var group sync.WaitGroup
	for i := 1; i < 40; i++ {
		group.Go(func() {
			for _, reach := range []float64{2, 1e3, 1e20} {
				target, from := lo.Add(mgl64.Vec3{0.7 * float64(i), 0, 0.7 * float64(i)}), mgl64.Vec3{-30, 0.5, float64(i)}
				hit, met := mesh.Ray(from, target.Sub(from).Mul(reach))
				assert.True(t, met && exact.Distance(target, hit.Point) < 1e-9, "vertex %d, reach %v", i, reach)
			}
		})
	}
	group.Wait()
}

func TestBadQueriesMeetNothing(t *testing.T) {
	for _, world := range []Moment{{}, (*Level)(nil).At(0, nil), fullLevel(t).At(0, nil)} {
		for _, bad := range []float64{math.NaN(), math.Inf(1)} {
			_, ray := world.Ray(mgl64.Vec3{0, 5, 0}, mgl64.Vec3{0, -bad, 0})
			_, sweep := world.Sweep(Capsule{Radius: bad}, mgl64.Vec3{0, -1, 0})
			_, overlap := world.Overlap(Capsule{Position: mgl64.Vec3{bad}, Radius: 1})
			assert.False(t, ray || sweep || overlap)
		}
	}
}
