package lagcomp_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

func TestShotsLandOnAFarRunnerThatIsDrawnLate(t *testing.T) {
	g := newGame(t, &systems.Server{Limits: systems.Limits{Bandwidth: 8000}}, nil, gun)
	shooter := g.join(vec{}, lagged, 90)
	target := g.Spawn(vec{0, 0, -70})
	runners := []ecs.Entity{target}
	for i := range 150 {
		runners = append(runners, g.Spawn(vec{0, 0, 5 + float64(i)/3}))
	}
	require.NoError(t, g.Run(second))
	shooter.BeforeFrame = func(time.Duration) {
		for _, e := range runners {
			ecs.Get[components.Input](g.App, e).Stick = paceAt(g.Now())
		}
	}
	g.Play(6 * second)

	assert.LessOrEqual(t, g.missesOn(shooter, target), 1)
	_, at, _ := g.Server.RewindFor(shooter.ID(), target, shooter.Client.ProxyTime(), shooter.Client.Time())
	assert.Greater(t, shooter.Client.ProxyTime()-at, 200*ms, "it is drawn late")
}

// missesOn has a shooter fire at a target as it is drawn for 5 s, and returns how many shots missed.
func (g game) missesOn(shooter *harness.Player, target ecs.Entity) (misses int) {
	shots := 0
	ecs.On(g.App, func(_ ecs.Entity, event fired) {
		shots++
		if hit, _ := lagcomp.Trace(g.App, event.Shot, lagcomp.Ray{Length: 100, Skip: func(e ecs.Entity) bool { return e != target }}); hit.Character != target {
			misses++
		}
	})
	shooter.AfterFrame = func(time.Duration) { aimAt(shooter.App, shooter.Character(), shooter.Sees(target)) }
	g.Play(100 * ms)
	harness.Own[trigger](shooter).Hold = true
	g.Play(5 * second)
	require.Greater(g.t, shots, 40)
	return misses
}

// dodging has a shooter, and another player 3 m away who blocks and keeps changing direction.
func dodging(t *testing.T) (g game, shooter, dodger *harness.Player) {
	g = newGame(t, nil, nil, gun, attach.Plugin{})
	shooter, dodger = g.join(vec{}, rough, 90), g.join(vec{0, 0, -3}, lagged, 60)
	harness.OnServer[components.Settings](shooter).Blocks = true
	harness.OnServer[components.Settings](dodger).Blocks = true
	dodger.BeforeFrame = func(time.Duration) { harness.Own[components.Input](dodger).Stick = paceAt(3 * g.Now()) }
	g.Play(second)
	return g, shooter, dodger
}

func TestShotsLandOnOneWhoIsDrawnWhereItIsMet(t *testing.T) {
	g, shooter, dodger := dodging(t)
	assert.Zero(t, g.missesOn(shooter, dodger.OnServer()))
}

func TestShotsLandOnARider(t *testing.T) {
	g, shooter, dodger := dodging(t)
	rider := g.Spawn(vec{0, 0, -4})
	require.NoError(t, attach.Mount(g.App, rider, dodger.OnServer(), vec{0, 0.5, -0.7}, systems.Immediate()))
	g.Play(second)
	assert.Zero(t, g.missesOn(shooter, rider))
}
