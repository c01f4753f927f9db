package lagcomp_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/lagcomp"
	"github.com/surefoot-go/surefoot/plugins/plugintest"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

var north = vec{0, 0, -1}

func TestTheFirstThingInTheWayIsHit(t *testing.T) {
	g := newGame(t, nil, walled(t), gun)
	shooter, near, behind := g.Spawn(vec{}), g.Spawn(vec{0, 0, -5}), g.Spawn(vec{0, 0, -15})
	g.Spawn(vec{10, 0, -15})
	g.Play(second)
	trace := func(origin, way vec, ray lagcomp.Ray) lagcomp.Hit {
		hit, _ := lagcomp.Trace(g.App, lagcomp.Shot{Origin: origin, Direction: way, Shooter: systems.IDOf(g.App, shooter)}, ray)
		return hit
	}

	hit := trace(vec{0, 1, 0}, north.Mul(3), lagcomp.Ray{Length: math.Inf(1)})
	assert.Equal(t, near, hit.Character)
	assert.InDelta(t, 4.66, hit.Distance, 1e-9)
	assert.InDelta(t, 0, hit.Point.Sub(vec{0, 1, -4.66}).Len()+hit.Normal.Add(north).Len(), 1e-9)

	assert.Equal(t, behind, trace(vec{0, 1, 0}, north, lagcomp.Ray{Length: 100, Skip: func(e ecs.Entity) bool { return e == near }}).Character)
	assert.Zero(t, trace(vec{0, 1, 0}, north, lagcomp.Ray{Length: 4.6}))
	assert.Zero(t, trace(vec{0.4, 1, 0}, north, far))
	assert.Equal(t, near, trace(vec{0.4, 1, 0}, north, lagcomp.Ray{Length: 100, Radius: 0.1}).Character)
	assert.InDelta(t, 1.76, trace(vec{0, 9, -5}, vec{0, -1, 0}, far).Point[1], 0.021, "from straight above")
	assert.Equal(t, near, trace(vec{0, 1, -5.1}, north, far).Character, "from inside")

	for _, radius := range []float64{0, 0.2} {
		wall := trace(vec{10, 1, 0}, north, lagcomp.Ray{Length: math.Inf(1), Radius: radius})
		assert.True(t, wall.Character.IsZero())
		assert.Equal(t, "brick", wall.Material)
		assert.InDelta(t, 10-radius, wall.Distance, 0.002)
	}
	nan := math.NaN()
	assert.Zero(t, trace(vec{nan, 1, 0}, north, far))
	assert.Zero(t, trace(vec{0, 1, 0}, vec{}, far))
	assert.Zero(t, trace(vec{0, 1, 0}, vec{nan, 0, -1}, far))
	assert.Zero(t, trace(vec{0, 1, 0}, north, lagcomp.Ray{Length: nan}))
}

func TestTraceAgreesWithSmallSteps(t *testing.T) {
	g := newGame(t, nil, &collision.Level{}, gun)
	target := g.Spawn(vec{})
	ecs.Get[components.Settings](g.App, target).Gravity = 0
	g.Play(100 * ms)
	random, hits := rand.New(rand.NewPCG(1, 1)), 0
	anywhere := func(size float64) vec {
		return vec{random.Float64() - 0.5, random.Float64() - 0.5, random.Float64() - 0.5}.Mul(size).Add(vec{0, 0.88, 0})
	}
	for range 500 {
		origin, radius := anywhere(5), float64(random.IntN(2))*0.2
		way, want := anywhere(2).Sub(origin).Normalize(), -1.0
		for d := 0.0; d < 6 && want < 0; d += 0.001 {
			if p := origin.Add(way.Mul(d)); p.Sub(vec{0, min(max(p[1], 0.34), 1.42), 0}).Len() <= 0.34+radius {
				want, hits = d, hits+1
			}
		}
		hit, found := lagcomp.Trace(g.App, lagcomp.Shot{Origin: origin, Direction: way}, lagcomp.Ray{Length: 6, Radius: radius})
		require.Equal(t, want >= 0, found)
		require.InDelta(t, max(want, 0), hit.Distance, 0.0011)
	}
	assert.Greater(t, hits, 100)
}

func TestOverlapListsTheExposedNearestFirst(t *testing.T) {
	g := newGame(t, nil, walled(t), gun)
	shooter, further, nearer := g.Spawn(vec{10, 0, -8}), g.Spawn(vec{13, 0, -9}), g.Spawn(vec{9, 0, -9})
	g.Spawn(vec{10, 0, -11})
	g.Spawn(vec{20, 0, -9})
	g.Play(second)
	hits := lagcomp.Overlap(g.App, lagcomp.Shot{Origin: vec{10, 1, -9}, Shooter: systems.IDOf(g.App, shooter)}, 3, nil)
	require.Len(t, hits, 2)
	assert.Equal(t, []ecs.Entity{nearer, further}, []ecs.Entity{hits[0].Character, hits[1].Character})
	assert.InDelta(t, 0.66, hits[0].Distance, 1e-9)
}

func TestAMovingWallBlocksWhereTheShooterSawIt(t *testing.T) {
	level := walled(t)
	level.Bodies = []collision.Body{{
		Name: "shutter", Mesh: mesh(t, collision.Box(vec{-1, 0, -5.1}, vec{1, 3, -5})),
		Path: collision.Shuttle{To: vec{100, 0, 0}, Period: 20 * second},
	}}
	g := newGame(t, nil, level, gun)
	g.Play(second)
	_, then := lagcomp.Trace(g.App, lagcomp.Shot{Origin: vec{0, 1, 0}, Direction: north}, far)
	_, now := lagcomp.Trace(g.App, lagcomp.Shot{Origin: vec{0, 1, 0}, Direction: north, WorldTime: second}, far)
	assert.True(t, then)
	assert.False(t, now)
}

func TestTheRewindIsBounded(t *testing.T) {
	for name, c := range map[string]struct {
		plugin lagcomp.Plugin
		rtt    time.Duration
		want   time.Duration
	}{
		"by a fast link": {rtt: 20 * ms, want: 285 * ms},
		"by the cap":     {rtt: 600 * ms, want: 500 * ms},
		"by MaxRewind":   {lagcomp.Plugin{MaxRewind: 150 * ms}, 20 * ms, 150 * ms},
		"by Slack":       {lagcomp.Plugin{Slack: 100 * ms}, 20 * ms, 135 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, nil, nil, gun, c.plugin)
			shooter, runner := g.join(vec{}, simlink.Conditions{RTT: c.rtt}, 144), g.Spawn(vec{0, 0, -5})
			ecs.Get[components.Input](g.App, runner).Stick[0] = 1
			g.Play(3 * second)
			hits := lagcomp.Overlap(g.App, lagcomp.Shot{Origin: vec{0, 1, 0}, Shooter: systems.IDOf(g.App, shooter.OnServer())}, 100, nil)
			require.Len(t, hits, 1)
			behind := ecs.Get[components.Movement](g.App, runner).Position[0] - hits[0].Pose.Position[0]
			assert.InDelta(t, c.want.Seconds(), behind/8.6, 0.02)
		})
	}
}

func TestAShotAtAnEarlierLifeMisses(t *testing.T) {
	g := newGame(t, nil, nil, gun)
	shooter, target := g.join(vec{}, lagged, 144), g.Spawn(vec{0, 0, -5})
	g.Play(second)
	s := score(g.App, target)
	shoot := func() {
		aimAt(shooter.App, shooter.Character(), shooter.Sees(target))
		harness.Own[trigger](shooter).Pull = true
	}
	shoot()
	require.NoError(t, g.Server.Respawn(target, vec{5, 0, 0}, 0))
	g.Play(second)
	assert.Zero(t, s.hits)
	shoot()
	g.Play(second)
	assert.Equal(t, 1, s.hits)
}

func TestTheOwnerForetellsTheVerdict(t *testing.T) {
	g := newGame(t, nil, nil, gun)
	shooter, target := g.join(vec{}, rough, 144), g.join(vec{0, 0, -20}, rough, 90)
	g.pace(target)
	g.snipe(shooter, target.OnServer(), false)
	s := score(shooter.App, shooter.Sees(target.OnServer()))
	g.Play(5 * second)
	assert.Greater(t, s.hits, 40)
	assert.Less(t, s.quantile(1), 0.005)
}

func TestBadConfigIsNamed(t *testing.T) {
	_, err := ecs.New(&systems.Server{}, lagcomp.Plugin{MaxRewind: 2 * second})
	require.ErrorContains(t, err, "MaxRewind is 2s")
	_, err = ecs.New(&systems.Server{}, lagcomp.Plugin{Slack: -1})
	require.ErrorContains(t, err, "Slack is -1ns")
}

func TestCheck(t *testing.T) { plugintest.Check(t, gun, plugintest.With(rockets(nil))) }

func BenchmarkTrace(b *testing.B) {
	g := newGame(b, nil, walled(b), gun)
	shooter := g.join(vec{}, lagged, 60)
	for i := range 100 {
		g.Spawn(vec{float64(i) - 50, 0, -8})
	}
	g.Play(second)
	shot := lagcomp.Shot{Origin: vec{0, 1, 0}, Direction: north, Shooter: systems.IDOf(g.App, shooter.OnServer()), ProxyTime: g.Server.Time() - 300*ms}
	b.ReportAllocs()
	for b.Loop() {
		lagcomp.Trace(g.App, shot, far)
	}
}
