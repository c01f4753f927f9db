package ladder_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/ladder"
	"github.com/surefoot-go/surefoot/systems"
)

func TestALongFrameDoesNotCarryAWalkerPastTheTop(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Gait.Speed = 12
	for _, fps := range []float64{8, 15, 144} {
		for _, z := range []float64{-6, -6.4, -6.8} {
			c := start(t, vec{0, 4, z}, fps, fourMetres, systems.Movement{Level: tower(t, 0), Settings: &settings})
			c.input().Pitch = -60
			c.until(away, func() bool { return c.climbing() || c.state().Position[2] > 2 })
			assert.True(t, c.climbing(), "from %v at %v fps", z, fps)
			assert.Empty(t, c.Corrections)
		}
	}
}

func TestALongFrameDoesNotDropAFallerPastALadder(t *testing.T) {
	short := ladder.Plugin{Ladders: []ladder.Ladder{{Foot: vec{0, 20, 0}, Height: 0.5}}}
	settings := components.DefaultSettings()
	settings.AirControl = 0
	for _, y := range []float64{100, 102, 104} {
		c := start(t, vec{0, y, 0.4}, 8, short, systems.Movement{Settings: &settings})
		c.until(towards, func() bool { return c.climbing() || c.state().Position[1] < 10 })
		c.hold(mgl64.Vec2{}, 500*ms)
		assert.True(t, c.climbing(), "from %v", y)
		assert.InDelta(t, 20, c.state().Position[1], 1)
	}
}

func TestATeleportPastALadderGrabsNothing(t *testing.T) {
	portal := ecs.Func("portal", func(app *ecs.App) error {
		return systems.OnMove(app, systems.Abilities, "portal", func(m *systems.Move) {
			if m.Input.Stick == towards && m.State.Position[2] > 0 {
				m.Teleport(vec{0, 0, -2})
			}
		})
	})
	c := start(t, below, 8, fourMetres, portal)
	c.hold(towards, 500*ms)
	require.False(t, c.climbing())
	assert.Less(t, c.state().Position[2], -2.0)
}
