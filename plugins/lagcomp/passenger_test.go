package lagcomp_test

import (
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/attach"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var pillion = vec{0, 0.5, 0.7}

// swerve makes a player run to and fro, turn and jump.
func (g game) swerve(p *harness.Player) {
	p.BeforeFrame = func(dt time.Duration) {
		input := harness.Own[components.Input](p)
		input.Stick, input.Jump = paceAt(g.Now()), g.Now()%(1900*ms) < 20*ms
		input.Yaw += 150 * dt.Seconds()
	}
}

func TestAPassengersShotStartsAtItsDrawnEye(t *testing.T) {
	for _, fps := range []float64{45, 240} {
		g := newGame(t, nil, nil, gun, attach.Plugin{})
		driver, gunner := g.join(vec{}, rough, 60), g.join(vec{1, 0, 0}, rough, fps)
		require.NoError(t, attach.Mount(g.App, gunner.OnServer(), driver.OnServer(), pillion, systems.Acknowledged()))
		g.Play(second)
		g.swerve(driver)
		var drawn vec
		worst := 0.0
		gunner.BeforeFrame = func(time.Duration) { drawn = harness.Own[components.Shown](gunner).Position.Add(vec{0, eye, 0}) }
		ecs.On(gunner.App, func(_ ecs.Entity, f fired) { worst = max(worst, f.Shot.Origin.Sub(drawn).Len()) })
		predicted, judged := harness.Listen[fired](gunner.App), harness.Listen[fired](g.App)
		harness.Own[trigger](gunner).Hold = true
		g.Play(7 * second)
		// Within a move that combines several frames, the eye is extrapolated by its velocity.
		assert.Less(t, worst, map[float64]float64{45: 0.01, 240: 0.07}[fps], "%g fps", fps)
		require.Greater(t, len(judged.Events), 50)
		assert.Equal(t, predicted.Events[:50], judged.Events[:50])
		assert.Empty(t, gunner.Corrections)
	}
}

func TestAHostsShotStartsAtItsDrawnEyeAsAPassenger(t *testing.T) {
	g := newGame(t, &systems.Server{Hosted: true}, nil, gun, attach.Plugin{})
	driver, host := g.join(vec{}, lagged, 60), g.Spawn(vec{1, 0, 0})
	require.NoError(t, attach.Mount(g.App, host, driver.OnServer(), pillion, systems.Immediate()))
	g.Play(second)
	g.swerve(driver)
	shots := harness.Listen[fired](g.App)
	for i := range 30 {
		g.Play(100 * ms)
		drawn := ecs.Get[components.Shown](g.App, host).Position.Add(vec{0, eye, 0})
		ecs.Get[trigger](g.App, host).Pull = true
		g.Play(20 * ms)
		require.Less(t, shots.Events[i].Shot.Origin.Sub(drawn).Len(), 0.05)
	}
}

func TestAPassengerThatLiesAboutItsEyeGainsNothingAtRestOrThroughAWall(t *testing.T) {
	g := newGame(t, nil, walled(t), gun, attach.Plugin{})
	horse, cheat := g.Spawn(vec{10, 0, -9.5}), g.join(vec{10, 0, -9}, lagged, 60)
	require.NoError(t, attach.Mount(g.App, cheat.OnServer(), horse, vec{0, 1, 0}, systems.Acknowledged()))
	g.Play(5 * second)
	cheat.BeforeFrame = func(time.Duration) { harness.Own[components.Shown](cheat).Position[2] -= 3 }
	shots := harness.Listen[fired](g.App)
	harness.Own[trigger](cheat).Hold = true
	g.Play(second)
	assert.InDelta(t, -9.5, shots.Events[3].Shot.Origin[2], 0.02)
	ecs.Get[components.Input](g.App, horse).Stick = mgl64.Vec2{1, 0}
	g.Play(3 * second)
	for _, f := range shots.Events {
		require.Greater(t, f.Shot.Origin[2], -10.0)
	}
}

func TestATargetThatHasJustMountedIsHitWhereItWasDrawn(t *testing.T) {
	g := newGame(t, nil, nil, gun, attach.Plugin{})
	horse, target, shooter := g.Spawn(vec{4, 0, -8}), g.join(vec{0, 0, -8}, lagged, 60), g.join(vec{}, lagged, 60)
	g.Play(second)
	var drawn []vec
	var last vec
	shooter.BeforeFrame = func(time.Duration) { last = harness.Seen[components.Shown](shooter, target.OnServer()).Position }
	ecs.On(shooter.App, func(ecs.Entity, fired) { drawn = append(drawn, last) })
	shots, worst := 0, 0.0
	ecs.On(g.App, func(_ ecs.Entity, f fired) {
		for _, hit := range lagcomp.Overlap(g.App, f.Shot, 20, nil) {
			if hit.Character == target.OnServer() {
				worst = max(worst, hit.Pose.Position.Sub(drawn[shots]).Len())
				shots++
			}
		}
	})
	harness.Own[trigger](shooter).Hold = true
	require.NoError(t, attach.Mount(g.App, target.OnServer(), horse, pillion, systems.Acknowledged()))
	g.Play(1500 * ms)
	assert.Greater(t, shots, 9)
	// The target crosses 4 m in 0.3 s, and viewers begin that at a snapshot.
	assert.Less(t, worst, 0.7)
}
