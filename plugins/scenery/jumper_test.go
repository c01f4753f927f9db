package scenery_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

// drawnOnDeck returns where a player's screen has one of the server's characters, from the middle of the ship.
func (v *voyage) drawnOnDeck(viewer *harness.Player, character ecs.Entity) vec {
	pose, _ := scenery.PoseOf(viewer.App, viewer.Sees(v.ship))
	return pose.ToLocal(harness.Seen[components.Shown](viewer, character).Position)
}

func TestAJumperOnASteeredShipIsDrawnWhereItSeesItself(t *testing.T) {
	for name, helm := range map[string]struct {
		at     func(seconds float64) (speed, spin float64)
		within float64
	}{
		"circling": {func(float64) (float64, float64) { return 6, 25 }, 0.2},
		"weaving":  {func(s float64) (float64, float64) { return 5 + 2*math.Sin(s), 25 * math.Sin(1.3*s) }, 0.2},
		"jolting":  {func(s float64) (float64, float64) { return 2 + 4*float64(int(s/1.3)%2), 0 }, 0.5},
	} {
		for _, fps := range []float64{60, 144} {
			t.Run(fmt.Sprint(name, fps), func(t *testing.T) {
				v := newVoyage(t, fps)
				jumper, viewer := v.board(vec{3, 0, 3}), v.board(vec{-12, 0, -12})
				var trail []vec
				var furthest, longestStep float64
				var last vec
				jumper.AfterFrame = func(time.Duration) { trail = append(trail, v.drawnOnDeck(jumper, jumper.OnServer())) }
				for tick := range 600 {
					pose, _ := scenery.PoseOf(v.App, v.ship)
					speed, spin := helm.at(float64(tick) / 60)
					require.NoError(t, scenery.Steer(v.App, v.ship, exact.Scale(exact.Forward(pose.Yaw), speed), spin))
					if tick >= 90 && tick%90 == 0 {
						harness.Own[components.Input](jumper).Jump = true
					}
					v.Play(time.Second / 60)
					drawn := v.drawnOnDeck(viewer, jumper.OnServer())
					if tick >= 90 {
						away := func(p vec) float64 { return exact.Distance(p, drawn) }
						nearest := slices.MinFunc(trail[len(trail)-int(fps):], func(a, b vec) int { return int(math.Copysign(1, away(a)-away(b))) })
						furthest, longestStep = max(furthest, away(nearest)), max(longestStep, away(last))
					}
					last = drawn
				}
				assert.Less(t, furthest, helm.within, "metres from where it has been in the last second")
				assert.Less(t, longestStep, helm.within, "metres in a tick")
				assert.Empty(t, jumper.Corrections)
			})
		}
	}
}
