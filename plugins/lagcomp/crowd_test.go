package lagcomp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestShotsLandOnAFarRunnerThatIsDrawnLate(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 8000}}, nil, gun)
	shooter := g.join(vec{}, lagged, 90)
	target := g.spawn(vec{0, 0, -70})
	runners := []ecs.Entity{target}
	for i := range 150 {
		runners = append(runners, g.spawn(vec{0, 0, 5 + float64(i)/3}))
	}
	require.NoError(t, g.Run(second))
	shooter.BeforeFrame = func(time.Duration) {
		for _, e := range runners {
			ecs.Get[components.Input](g.App, e).Stick = paceAt(g.Now())
		}
	}
	g.run(6 * second)

	shots, hits := 0, 0
	ecs.On(g.App, func(_ ecs.Entity, event fired) {
		shots++
		if hit, ok := lagcomp.Trace(g.App, event.Shot, far); ok && hit.Character == target {
			hits++
		}
	})
	shooter.AfterFrame = func(time.Duration) { aimAt(shooter.App, shooter.Character(), shooter.Sees(target)) }
	g.run(100 * ms)
	harness.Own[trigger](shooter).Hold = true
	g.run(5 * second)
	assert.Greater(t, shots, 40)
	assert.GreaterOrEqual(t, hits, shots-1)
	_, at, _ := g.Server.RewindFor(shooter.ID(), target, shooter.Client.ProxyTime(), shooter.Client.Time())
	assert.Greater(t, shooter.Client.ProxyTime()-at, 200*ms, "it is drawn late")
}
