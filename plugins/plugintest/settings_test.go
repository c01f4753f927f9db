package plugintest_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
)

func TestBuoyancyAndSlopeJumpsArePredicted(t *testing.T) {
	type vec = mgl64.Vec3
	settings := components.DefaultSettings()
	settings.SlopeJump = 1
	settings.Buoyancy = 1
	shore := duel.Level(t, duel.Floor(100), collision.Must(collision.Ramp(vec{1, 0, 0}, vec{11, 4, 0}, 8)))
	shore.Level.Water = []collision.Volume{{Min: vec{11, 0, -50}, Max: vec{100, 4, 50}}}
	shore.Settings = &settings

	duel.Everywhere(t, func(t *testing.T, link duel.Link) {
		d := duel.New(t, link, shore)
		d.Input().Stick = duel.East
		d.Play(1)
		d.Input().Jump = true
		d.Until(func() bool { return !d.Body().Grounded() })
		require.Greater(t, d.Body().Velocity[1], 5.5)
		d.Until(func() bool { return d.Body().Mode == components.Swimming })
		d.Play(2)
		d.Agrees(0)
		require.InDelta(t, 4-0.61*1.76, d.Body().Position[1], 0.001)
	})
	plugintest.Check(t, shore, plugintest.Level(nil, vec{9, 4, 0}))
}
