package collision_test

import (
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
)

func TestAZoneIsTouchedByItsShape(t *testing.T) {
	type v = mgl64.Vec3
	touches := func(z collision.Zone, foot, way v) bool {
		z.Name = "zone"
		level := &collision.Level{Zones: []collision.Zone{z}}
		require.NoError(t, level.Validate())
		return len(level.Indexed().At(time.Second, nil).Zones(nil, collision.Capsule{Position: foot, Radius: 0.5, Height: 2}, way, time.Second)) == 1
	}
	box := collision.Zone{Size: v{2, 2, 2}}
	turned := collision.Zone{Size: v{2, 2, 2}, Yaw: 45}
	sphere := collision.Zone{Size: v{2}, Shape: components.SphereShape}
	cylinder := collision.Zone{Size: v{2, 2}, Shape: components.CylinderShape}
	passing := collision.Zone{Size: v{0.1, 1, 0.1}, Path: collision.Shuttle{From: v{-50, 0, 0}, To: v{50, 0, 0}, Period: 2 * time.Second}}
	for i, c := range []struct {
		zone      collision.Zone
		hit, miss v
		way       v
	}{
		{box, v{1.35, 0, 1.35}, v{1.36, 0, 1.36}, v{}},
		{box, v{0, -2.99, 0}, v{0, -3.01, 0}, v{}},
		{turned, v{1.9, 0, 0}, v{1.1, 0, 1.1}, v{}},
		{sphere, v{1.05, 0.55, 0}, v{1.07, 0.57, 0}, v{}},
		{cylinder, v{1.05, 0, 1.05}, v{1.07, 0, 1.07}, v{}},
		{cylinder, v{0.9, 0.99, 0}, v{0.9, 1.01, 0}, v{}},
		{sphere, v{-40, -1, 1.49}, v{-40, -1, 1.51}, v{90, 0, 0}},
		{box, v{-40, 0, 0}, v{-42, 0, 0}, v{39, 0, 0}},
		{passing, v{0, -1, 0.54}, v{0, -1, 0.56}, v{}},
	} {
		assert.True(t, touches(c.zone, c.hit, c.way), "case %d", i)
		assert.False(t, touches(c.zone, c.miss, c.way), "case %d", i)
	}
}

// counted is a path that states its bounds, and counts its calls.
type counted struct {
	collision.Shuttle
	calls *int
}

func (c counted) At(t time.Duration) collision.Pose {
	*c.calls++
	return c.Shuttle.At(t)
}

func TestTheBroadPhaseChangesNoAnswerAndAsksFewPaths(t *testing.T) {
	random, calls := rand.New(rand.NewPCG(1, 1)), 0
	anywhere := func(reach float64) mgl64.Vec3 {
		return mgl64.Vec3{reach * random.Float64(), random.Float64(), reach * random.Float64()}
	}
	box, err := collision.NewMesh(collision.Box(mgl64.Vec3{}, mgl64.Vec3{3, 2, 1}))
	require.NoError(t, err)
	bounded, unbounded := &collision.Level{}, &collision.Level{}
	for i := range 300 {
		from := anywhere(200)
		path := collision.Shuttle{From: from, To: from.Add(anywhere(5)), Period: time.Second, Spin: 50}
		bounded.Bodies = append(bounded.Bodies, collision.Body{Name: strconv.Itoa(i), Mesh: box, Path: counted{path, &calls}})
		unbounded.Bodies = append(unbounded.Bodies, collision.Body{Name: strconv.Itoa(i), Mesh: box, Path: struct{ collision.Path }{path}})
	}
	indexed, hits := bounded.Indexed(), 0
	for i := range 300 {
		from, way, at := anywhere(200), anywhere(20), time.Duration(i)*time.Second/7
		want, met := unbounded.Indexed().At(at, nil).Ray(from, way)
		got, _ := indexed.At(at, nil).Ray(from, way)
		require.Equal(t, want.Point, got.Point)
		if met {
			hits++
		}
	}
	assert.Greater(t, hits, 30)
	assert.Less(t, calls, 300*10)
}

// straying goes outside the bounds that it states.
type straying struct{ collision.Shuttle }

func (straying) Bounds() collision.Volume { return collision.Volume{} }

func TestBadZonesAndBoundsAreRefused(t *testing.T) {
	unit := mgl64.Vec3{1, 1, 1}
	for text, zones := range map[string][]collision.Zone{
		`Zones[0] "a": its Size`: {{Name: "a"}},
		"needs a Name":           {{Size: unit}},
		`both named "a"`:         {{Name: "a", Size: unit}, {Name: "a", Size: unit}},
		"its Path has Bounds":    {{Name: "a", Size: unit, Path: straying{collision.Shuttle{To: unit, Period: time.Second}}}},
	} {
		assert.ErrorContains(t, (&collision.Level{Zones: zones}).Validate(), text)
	}
	one, other := collision.Level{Zones: []collision.Zone{{Tag: 1}}}, collision.Level{Zones: []collision.Zone{{Tag: 2}}}
	assert.NotEqual(t, one.Hash(), other.Hash())
}
