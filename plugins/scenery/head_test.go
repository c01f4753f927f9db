package scenery_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAHeadsRiderIsDrawnAsSmoothlyOnTilesAsOnOneSlab(t *testing.T) {
	largestStep := func(tiles int) (largest float64) {
		settings := components.DefaultSettings()
		settings.Blocks, settings.Standable = true, true
		admit := func(a systems.Applicant) (systems.Admission, error) {
			return systems.Admission{Position: mgl64.Vec3{0, 5 + 1.85*float64(a.Client-1), 0}}, nil
		}
		match := harness.Start(t, harness.Config{Server: &systems.Server{Admit: admit}, Plugins: func() []ecs.Plugin {
			return []ecs.Plugin{scenery.Plugin{}, systems.Movement{Settings: &settings}}
		}})
		length := 21 / float64(tiles)
		for i := range tiles {
			_, err := scenery.Build(match.App, scenery.Body{Position: mgl64.Vec3{0, 4.9, length * float64(i-tiles/2)}, Size: mgl64.Vec3{3, 0.2, length}})
			require.NoError(t, err)
		}
		config := harness.PlayerConfig{Link: simlink.Conditions{RTT: 60 * time.Millisecond}, FPS: 60}
		carrier := match.Enter(config)
		match.Play(time.Second)
		rider := match.Enter(config)
		match.Play(time.Second)
		last := harness.Seen[components.Shown](carrier, rider.OnServer()).Position
		carrier.AfterFrame = func(time.Duration) {
			at := harness.Seen[components.Shown](carrier, rider.OnServer()).Position
			last, largest = at, max(largest, at.Sub(last).Len())
		}
		for i := range 4 {
			harness.Own[components.Input](carrier).Stick[1] = float64(i%2*2 - 1)
			match.Play(time.Second)
		}
		require.InDelta(t, 6.76, last[1], 0.01)
		return largest
	}
	assert.InDelta(t, largestStep(1), largestStep(21), 0.01)
}
