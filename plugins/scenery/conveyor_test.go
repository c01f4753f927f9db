package scenery_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestABuiltConveyorRunsTheWayThatItIsTurned(t *testing.T) {
	level := &collision.Level{Surfaces: []collision.Surface{{Material: "belt", Conveyor: mgl64.Vec3{2, 0, 0}}}}
	match := harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin {
		return []ecs.Plugin{systems.Movement{Level: level}, scenery.Plugin{Materials: []string{"belt"}}}
	}})
	_, err := scenery.Build(match.App, scenery.Body{Size: mgl64.Vec3{60, 1, 8}, Position: mgl64.Vec3{0, -0.5, 0}, Yaw: 90, Material: "belt"})
	require.NoError(t, err)
	rider := match.Enter(harness.PlayerConfig{Link: simlink.Conditions{RTT: 120 * time.Millisecond, Loss: 0.03}})
	viewer := match.Enter(harness.PlayerConfig{})
	match.Play(time.Second)

	from := harness.Own[components.Movement](rider).Position
	harness.Own[components.Input](rider).Jump = true
	match.Play(2 * time.Second)
	assert.InDelta(t, 0, harness.Own[components.Movement](rider).Position.Sub(from).Sub(mgl64.Vec3{0, 0, -4}).Len(), 0.02)
	seen := harness.Seen[components.Movement](viewer, rider.OnServer())
	assert.InDelta(t, -2, seen.Velocity[2], 0.15)
	assert.InDelta(t, 0, seen.OwnVelocity().Len(), 0.15, "a proxy's legs are still")
	assert.Empty(t, rider.Corrections)
}
