package attach_test

import (
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

const staff components.Layers = 4

// lane has a player who rides a small carrier, which is one of the staff, from the origin along +X.
type lane struct {
	*trip
	carrier ecs.Entity
}

func meshOf(t *testing.T, parts ...collision.Geometry) *collision.Mesh {
	mesh, err := collision.NewMesh(slices.Concat(parts...))
	require.NoError(t, err)
	return mesh
}

func newLane(t *testing.T, seat vec, obstacles ...collision.Geometry) lane {
	level := &collision.Level{
		Solid:  meshOf(t, append(obstacles, collision.Box(vec{-99, -1, -99}, vec{99, 0, 99}))...),
		Layers: []collision.MaterialLayers{{Material: "field", Layers: staff}},
		OneWay: []string{"plank"},
		Bodies: []collision.Body{{Name: "door", Off: true, Mesh: meshOf(t, collision.Box(vec{6, 0, -50}, vec{6.1, 9, 50}))}},
	}
	small := components.DefaultSettings()
	small.Passes, small.Capsule = staff, components.Capsule{Radius: 0.2, Height: 1}
	match := harness.Start(t, harness.Config{Seed: 1, Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Level: level}, attach.Plugin{}, systems.Kind{Name: "staff", Settings: &small}}
	}})
	l := lane{trip: &trip{Test: match, t: t}}
	var err error
	l.carrier, err = match.Server.SpawnKind("staff", vec{}, 0)
	require.NoError(t, err)
	l.passenger = match.Enter(harness.PlayerConfig{Link: simlink.Conditions{RTT: 200 * ms, Jitter: 15 * ms, Loss: 0.03}, FPS: 75})
	require.NoError(t, attach.Mount(l.App, l.passenger.OnServer(), l.carrier, seat, systems.Acknowledged()))
	l.Play(time.Second)
	return l
}

func (l lane) drive(x, z float64, d time.Duration) {
	ecs.Get[components.Input](l.App, l.carrier).Stick = mgl64.Vec2{x, z}
	l.Play(d)
}

func (l lane) carrierAt() vec { return ecs.Get[components.Movement](l.App, l.carrier).Position }

func wallWithGap(width, height float64) collision.Geometry {
	return slices.Concat(collision.Box(vec{6, 0, -50}, vec{6.3, 9, -width / 2}), collision.Box(vec{6, 0, width / 2}, vec{6.3, 9, 50}),
		collision.Box(vec{6, height, -width / 2}, vec{6.3, 9, width / 2}))
}

func TestWhatStopsACharacterOnFootEndsItsRide(t *testing.T) {
	for name, obstacle := range map[string]collision.Geometry{
		"a thin field":  collision.Box(vec{6, 0, -50}, vec{6.1, 9, 50}).WithMaterial("field"),
		"a thick field": collision.Box(vec{6, 0, -50}, vec{16, 9, 50}).WithMaterial("field"),
		"a low gap":     wallWithGap(3, 1.2),
		"a narrow gap":  wallWithGap(0.5, 4),
	} {
		l := newLane(t, vec{0.6, 0.2, 0}, obstacle)
		l.drive(1, 0, 4*time.Second)
		require.Greater(t, l.carrierAt()[0], 15.0, name)
		assert.False(t, l.rides(), name)
		assert.InDelta(t, 5.7, l.position(l.passenger)[0], 0.2, name)
		assert.Empty(t, l.passenger.Corrections, name)
	}
}

func TestADoorThatClosesBetweenThemEndsTheRide(t *testing.T) {
	l := newLane(t, vec{-4, 0, 0})
	l.drive(1, 0, 1600*ms)
	l.drive(0, 0, time.Second)
	require.InDelta(t, 8, l.carrierAt()[0], 1)
	require.NoError(t, l.Server.Switch("door", true, 0))
	l.drive(1, 0, 3*time.Second)
	assert.False(t, l.rides())
	assert.Less(t, l.position(l.passenger)[0], 6.0)
}

func TestASeatThatSticksOutCatchesOnNothingThatTheCarrierClears(t *testing.T) {
	for _, seat := range []vec{{0, 0.2, 0.6}, {0, 0, -4}, {-3, 0.5, 1}, {2, 0, 2}, {0, 3, 0}} {
		l := newLane(t, seat, wallWithGap(1, 2))
		teleports := harness.Listen[systems.Teleported](l.App)
		l.drive(1, 0, 1500*ms)
		l.drive(0, 1, time.Second) // a sharp turn along the wall's far side
		l.drive(1, 0, 1500*ms)
		l.drive(0, 0, 1500*ms)
		assert.True(t, l.rides(), seat)
		assert.Less(t, l.position(l.passenger).Sub(l.carrierAt().Add(seat)).Len(), 0.05, seat)
		assert.Empty(t, teleports.Events, seat)
		assert.Empty(t, l.passenger.Corrections, seat)
	}
}

func TestARiderDropsThroughAOneWayFloorWithItsCarrier(t *testing.T) {
	l := newLane(t, vec{0, 0.5, 0}, collision.Box(vec{-9, 5, -9}, vec{9, 5, 9}).WithMaterial("plank"))
	require.NoError(t, l.Server.Teleport(l.carrier, vec{0, 5.01, 0}))
	l.Play(time.Second)
	ecs.Get[components.Input](l.App, l.carrier).Drop = true
	l.Play(2500 * ms)
	assert.True(t, l.rides())
	assert.InDelta(t, 0.5, l.position(l.passenger)[1], 0.05)
}

func TestTheServerCanMountFromAnywhere(t *testing.T) {
	l := newLane(t, pillion, wallWithGap(0.1, 1))
	require.NoError(t, l.Server.Teleport(l.passenger.OnServer(), vec{40, 0, 0}))
	l.Play(time.Second)
	require.NoError(t, attach.Mount(l.App, l.passenger.OnServer(), l.carrier, pillion, systems.Acknowledged()))
	l.Play(2 * time.Second)
	assert.Less(t, l.position(l.passenger).Sub(pillion).Len(), 0.05)
}
