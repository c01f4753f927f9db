package zipline_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/examples/zipline"
	"github.com/surefoot-go/surefoot/plugins/modifier"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var cable = zipline.Plugin{From: mgl64.Vec3{0, 2.8, 1}, To: mgl64.Vec3{0, 2.8, -30}}

func ride(t *testing.T, rate float64) (*harness.Test, ecs.Entity) {
	match := harness.Start(t, harness.Config{TickRate: rate, Plugins: func() []ecs.Plugin { return []ecs.Plugin{cable, modifier.Plugin{}} }})
	e := match.Spawn(mgl64.Vec3{})
	ecs.Get[components.Input](match.App, e).Jump = true
	match.Until(func() bool { return ecs.Get[zipline.State](match.App, e).Riding })
	return match, e
}

// At 6 m/s² a rider reaches 12 m/s after 2 s and 12 m.
func TestARideIsTheSameAtAnyRate(t *testing.T) {
	for _, rate := range []float64{20, 200} {
		match, e := ride(t, rate)
		match.Play(3 * time.Second)
		assert.InDelta(t, 0, ecs.Get[components.Movement](match.App, e).Position.Sub(mgl64.Vec3{0, 2.8 - 1.76, -24}).Len(), 0.001)
		match.Play(2 * time.Second)
		assert.True(t, ecs.Get[components.Movement](match.App, e).Grounded(), "it drops off the end")
	}
}

func TestAKnockbackEndsARide(t *testing.T) {
	match, e := ride(t, 60)
	match.Play(time.Second)
	require.NoError(t, modifier.Knockback(match.App, e, mgl64.Vec3{1, 0, 0}, systems.Immediate()))
	match.Play(600 * time.Millisecond)
	assert.True(t, ecs.Get[components.Movement](match.App, e).Grounded())
}

func TestCheck(t *testing.T) { plugintest.Check(t, cable) }
