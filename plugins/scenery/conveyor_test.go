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
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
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

func TestAProxysLegsAreStillOnAConveyorOfTheLevelAndRunOffIt(t *testing.T) {
	movement := duel.Level(t, duel.Floor(100), collision.Box(vec{-2, 0, -14}, vec{2, 0.01, -2}).WithMaterial("belt"))
	movement.Level.Surfaces = []collision.Surface{{Material: "belt", Conveyor: vec{0, 0, -3}}}
	d := duel.New(t, duel.Lag(60, 100*ms), movement)
	d.Input().Stick = north
	d.Until(func() bool { return d.Body().Position[2] < -3 })
	d.Input().Stick = duel.Still
	d.Play(1.5)
	assert.InDelta(t, -3, duel.OnProxy[components.Movement](d).Velocity[2], 0.15)
	assert.InDelta(t, 0, duel.OnProxy[components.Movement](d).OwnVelocity().Len(), 0.15)
	d.Input().Stick = north
	d.Play(3)
	assert.InDelta(t, 5, duel.OnProxy[components.Movement](d).OwnVelocity().Len(), 0.15)
}
