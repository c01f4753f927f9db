package lagcomp_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// Both stand still on the deck, so a change of helm must change neither the picture nor a shot.
func TestAShipmateIsDrawnAndHitInItsPlaceThroughChangesOfHelm(t *testing.T) {
	for _, blocks := range []bool{false, true} {
		for _, place := range []vec{{1.2, 0, 0}, {0, 0, -1.2}, {1, 0, -3}} {
			t.Run(fmt.Sprint(blocks, place), func(t *testing.T) {
				g := newGame(t, &systems.Server{}, nil, gun, scenery.Plugin{})
				ship := g.build(vec{12, 0.4, 12}, vec{0, 4.8, 0})
				mate, shooter := g.Spawn(place.Add(vec{0, 5, 0})), g.join(vec{0, 5, 0}, lagged, 144)
				ecs.Get[components.Settings](g.App, mate).Blocks = blocks
				harness.OnServer[components.Settings](shooter).Blocks = blocks
				harness.Own[components.Input](shooter).Yaw = exact.YawOf(place)
				g.Play(second)

				var shots, hits int
				var strays float64
				ecs.On(g.App, func(_ ecs.Entity, f fired) {
					shots++
					if hit, _ := lagcomp.Trace(g.App, f.Shot, far); hit.Character == mate {
						hits++
					}
				})
				shooter.AfterFrame = func(time.Duration) {
					deck, _ := scenery.PoseOf(shooter.App, shooter.Sees(ship))
					drawn := deck.ToLocal(harness.Seen[components.Shown](shooter, mate).Position)
					strays = max(strays, math.Hypot(drawn[0]-place[0], drawn[2]-place[2]))
					harness.Own[trigger](shooter).Pull = true
				}
				for turn := range 6 {
					require.NoError(t, scenery.Steer(g.App, ship, vec{float64(turn%2*6 - 3), 0, 0}, 0))
					g.Play(1130 * ms)
				}
				assert.Less(t, strays, 0.02)
				assert.Greater(t, shots, 300)
				assert.Equal(t, shots, hits)
			})
		}
	}
}
