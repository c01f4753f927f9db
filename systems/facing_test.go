package systems_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAStandingCharacterTurnsAtItsIdleRate(t *testing.T) {
	for _, c := range []struct {
		idleRate, want float64
		stick          mgl64.Vec2
	}{{0, 25, still}, {600, 150, still}, {20, 5, still}, {600, 25, forward}} {
		settings := components.DefaultSettings()
		settings.Facing, settings.TurnRate, settings.IdleTurnRate = components.TurnToView, 100, c.idleRate
		g := newGame(t, nil, systems.Movement{Settings: &settings})
		e := g.spawn(mgl64.Vec3{})
		*ecs.Get[components.Input](g.App, e) = components.Input{Yaw: 170, Stick: c.stick}
		g.run(250 * ms)
		assert.InDelta(t, c.want, ecs.Get[components.Movement](g.App, e).Yaw, 1e-6)
	}
}
