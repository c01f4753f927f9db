package turninplace_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/turninplace"
	"github.com/surefoot-go/surefoot/systems"
)

func TestTheClampDragsAStandingBodyAtTheIdleRate(t *testing.T) {
	settings := components.DefaultSettings()
	settings.Facing, settings.TurnRate, settings.IdleTurnRate = components.TurnToView, 50, 200
	for stick, want := range map[mgl64.Vec2]float64{{}: 20, {0, -1}: 5} {
		g := harness.Start(t, harness.Config{Plugins: func() []ecs.Plugin {
			// A turn this slow adds next to nothing.
			slow := []turninplace.Step{turninplace.Eased(60, time.Minute, 0)}
			return []ecs.Plugin{systems.Movement{Settings: &settings}, turninplace.Plugin{Steps: slow}}
		}})
		e := g.Spawn(mgl64.Vec3{})
		*ecs.Get[components.Input](g.App, e) = components.Input{Yaw: 175, Stick: stick}
		g.Play(100 * time.Millisecond)
		assert.InDelta(t, want, ecs.Get[components.Movement](g.App, e).Yaw, 0.05)
	}
}
