package scenery_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/internal/duel"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
)

func TestTheServerRewindsARiderToWhereAShooterDrewIt(t *testing.T) {
	for name, aboard := range map[string]bool{"aboard": true, "ashore": false} {
		d := duel.New(t, rough, scenery.Plugin{})
		middle := vec{0, 0.1, -9}
		if aboard {
			middle[2] = -2
		}
		ship := build(t, d.App, vec{8, 0.2, 8}, middle)
		target, err := d.Server.Spawn(middle.Add(vec{0, 0.1, -2}), 0)
		require.NoError(t, err)
		d.Play(1)
		// It goes round at 4 m/s, and so changes course by 4 m/s in each second.
		type picture struct {
			proxyTime, worldTime time.Duration
			fromShooter          vec
			shooter              vec
		}
		var pictures []picture
		var worst float64
		d.Owner.AfterFrame = func(time.Duration) {
			apart := harness.Seen[components.Shown](d.Owner, target).Position.Sub(duel.Own[components.Shown](d).Position)
			pictures = append(pictures, picture{d.Owner.Client.ProxyTime(), d.Owner.Client.Time(), apart, d.Body().Position})
		}
		d.EachTick(func() {
			require.NoError(t, scenery.Steer(d.App, ship, exact.Scale(exact.Forward(57*d.Now().Seconds()), 4), 0))
			for ran := ecs.Get[components.Clock](d.App, d.Owner.OnServer()).World; len(pictures) > 0 && pictures[0].worldTime <= ran; pictures = pictures[1:] {
				p := &pictures[0]
				pose, _, _ := d.Server.RewindFor(d.Owner.ID(), target, p.proxyTime, p.worldTime)
				worst = max(worst, exact.Distance(pose.Position.Sub(p.shooter), p.fromShooter))
			}
		})
		d.Play(2)
		worst = 0
		d.Play(6)
		t.Logf("%s: %.3f m", name, worst)
		assert.Less(t, worst, 0.15, name)
	}
}
