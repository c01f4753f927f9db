package glider_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/glider"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
)

// From rest, both speeds settle at the same rate, so the path is a straight line of slope 1.5 in 8.
func TestAGlideFromSixMetresCoversThirtyTwo(t *testing.T) {
	for _, rate := range []float64{15, 240} {
		match := harness.Start(t, harness.Config{TickRate: rate, Plugins: func() []ecs.Plugin { return []ecs.Plugin{glider.Plugin{}} }})
		e := match.Spawn(mgl64.Vec3{0, 6, 0})
		ecs.Get[glider.Input](match.App, e).Glide = true
		match.Play(4 * time.Second)
		at := ecs.Get[components.Movement](match.App, e).Position
		assert.InDelta(t, -8*(4-1.0/3), at[2], 0.01)
		assert.InDelta(t, 6+at[2]*1.5/8, at[1], 0.001)

		match.Play(time.Second)
		assert.True(t, ecs.Get[components.Movement](match.App, e).Grounded())
		assert.False(t, ecs.Get[glider.State](match.App, e).Open)
	}
}

func TestCheck(t *testing.T) { plugintest.Check(t, glider.Plugin{}) }
