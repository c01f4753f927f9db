package systems_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

func TestAStallOnASteeredShipCostsNothing(t *testing.T) {
	for i, gap := range everyGap {
		t.Run(fmt.Sprintf("%+v", gap), func(t *testing.T) {
			g := newGame(t, &systems.Server{SnapshotRate: []int{20, 60}[i/2%2], Admit: func(a systems.Applicant) (systems.Admission, error) {
				return systems.Admission{Position: vec{0, 1.25, 0}, Spectator: a.Token == "watch"}, nil
			}}, scenery.Plugin{})
			ship, err := scenery.Build(g.App, scenery.Body{Size: vec{90, 0.4, 90}, Position: vec{0, 1, 0}})
			require.NoError(t, err)
			p, conn := g.joinGappy(harness.PlayerConfig{Link: poor(200 * ms), FPS: 90})
			require.NoError(t, scenery.Steer(g.App, ship, vec{8, 0, 0}, 0))
			viewer := g.watch(lagged, 60)
			p.brawl(uint64(i))
			for beat := range 30 {
				if beat == 10 {
					conn.begin(gap, second)
				}
				require.NoError(t, scenery.Steer(g.App, ship, vec{8, 0, 4 * math.Sin(float64(beat)/4)}, float64(beat%7*3)))
				if beat%4 == 0 {
					_, err = scenery.Build(g.App, scenery.Body{Size: vec{1, 1, 1}, Position: p.state().Position.Add(vec{2, 0.5, 2})})
					require.NoError(t, err)
				}
				g.run(100 * ms)
			}
			require.NoError(t, scenery.Steer(g.App, ship, vec{}, 0))
			p.lostNothing()
			assert.NotZero(t, p.state().Deck)
			g.run(500 * ms)
			assert.InDelta(t, 0, exact.Distance(p.state().Position, seen[components.Shown](viewer, p.OnServer()).Position), 0.01)
		})
	}
}

func TestAViewerSeesAStalledPassengerStayInItsPlace(t *testing.T) {
	g := newGame(t, &systems.Server{Admit: func(a systems.Applicant) (systems.Admission, error) {
		return systems.Admission{Position: vec{3, 1.25, 0}, Spectator: a.Token == "watch"}, nil
	}}, scenery.Plugin{})
	ship, err := scenery.Build(g.App, scenery.Body{Size: vec{10, 0.4, 10}, Position: vec{0, 1, 0}})
	require.NoError(t, err)
	p, viewer := g.join(lagged, 60), g.watch(lagged, 60)
	beside := g.spawn(vec{-3, 1.25, 0})
	require.NoError(t, scenery.Steer(g.App, ship, vec{20, 0, 0}, 15))
	g.run(second)
	worst := 0.0
	viewer.AfterFrame = func(time.Duration) {
		apart := exact.Distance(seen[components.Shown](viewer, p.OnServer()).Position, seen[components.Shown](viewer, beside).Position)
		worst = max(worst, math.Abs(apart-6))
	}
	p.Link.Outage(second)
	g.run(400 * ms)
	require.NoError(t, scenery.Steer(g.App, ship, vec{10, 0, 10}, -15))
	g.run(second)
	p.lostNothing()
	assert.Less(t, worst, 0.05)
}
