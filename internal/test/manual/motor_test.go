package manual

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestSettingsChangeTheRun(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Gait.Speed, settings.AirJumps = 7, 1
	movement := systems.Movement{Settings: &settings} // list it on the server and on every client

	match, player := newMatch(t, nil, movement)
	harness.Own[components.Input](player).Stick = mgl64.Vec2{1, 0}
	require.NoError(t, match.Run(time.Second))
	assert.InDelta(t, 7, harness.OnServer[components.Movement](player).Velocity.X(), 0.01)
}

func TestALiftCarriesItsRider(t *testing.T) {
	level, slab := &collision.Level{}, collision.Must(collision.NewMesh(collision.Box(mgl64.Vec3{-2, -1, -2}, mgl64.Vec3{2, 0, 2})))
	level.Bodies = []collision.Body{
		{Name: "lift", Mesh: slab, Path: collision.Shuttle{To: mgl64.Vec3{0, 4, 0}, Period: 6 * time.Second}},
	}

	match, player := newMatch(t, nil, systems.Movement{Level: level})
	assert.NoError(t, match.RunUntil(4*time.Second, func() bool { return harness.Own[components.Movement](player).Position.Y() > 3.9 }))
	assert.Empty(t, player.Corrections)
}

func TestEqualMassesHoldEachOther(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Blocks, settings.Mass = true, 80

	match, player := newMatch(t, nil, systems.Movement{Settings: &settings})
	spawn(t, match, mgl64.Vec3{4, 0, 0})
	harness.Own[components.Input](player).Stick = mgl64.Vec2{1, 0}
	require.NoError(t, match.Run(2*time.Second))
	assert.InDelta(t, 4-2*settings.Capsule.Radius, harness.OnServer[components.Movement](player).Position.X(), 0.02)
	assert.Empty(t, player.Corrections)
}
