package attach_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/save"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAPassengerThatIsRestoredOverAShipDropsOntoTheSpotBelow(t *testing.T) {
	m := harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin { return []ecs.Plugin{attach.Plugin{}, scenery.Plugin{}} }})
	ship, err := scenery.Build(m.App, scenery.Body{Size: vec{30, 1, 30}, Position: vec{0, 2, 0}})
	require.NoError(t, err)
	require.NoError(t, scenery.Steer(m.App, ship, vec{6, 0, 0}, 0))
	state := func(e ecs.Entity) components.Movement { return *ecs.Get[components.Movement](m.App, e) }
	aboard := func(e ecs.Entity) vec {
		pose, _ := scenery.PoseOf(m.App, ship)
		return pose.ToLocal(state(e).Position)
	}
	carrier, rider := m.Spawn(vec{0, 2.5, 0}), m.Spawn(vec{0, 2.5, 1})
	require.NoError(t, attach.Mount(m.App, rider, carrier, pillion, systems.Immediate()))
	ecs.Get[components.Input](m.App, carrier).Stick[0] = 1
	m.Play(time.Second)
	data, err := save.Character(m.App, rider)
	require.NoError(t, err)
	spot, velocity := aboard(rider), state(rider).Velocity

	m.Play(time.Second)
	saved, err := save.Open(m.App, data)
	require.NoError(t, err)
	restored, err := saved.Spawn()
	require.NoError(t, err)
	assert.Equal(t, velocity, state(restored).Velocity, "the ship's is not added again")
	m.Play(time.Second)
	assert.InDelta(t, 0, aboard(restored).Sub(vec{spot[0], 0.5, spot[2]}).Len(), 0.15)
}
