package systems_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/systems"
)

// ripple returns the 95th percentile of how far steps are from their right length, as a share.
func ripple(steps []float64, right float64) float64 {
	var off []float64
	for _, step := range steps {
		off = append(off, math.Abs(step/right-1))
	}
	slices.Sort(off)
	return off[len(off)*95/100]
}

func TestAProxyGlides(t *testing.T) {
	for _, fps := range []float64{25, 50, 144} {
		t.Run(fmt.Sprint(fps), func(t *testing.T) {
			g := newGame(t, nil)
			p, viewer := g.join(rough, fps), g.watch(rough, 90)
			proxy := func() mgl64.Vec3 { return seen[components.Shown](viewer, p.OnServer()).Position }
			p.input().Stick = forward
			g.run(2 * second)
			steps := hops(viewer, proxy)
			g.run(20 * second)
			assert.Less(t, ripple(*steps, 5.0/90), 0.05)
			assert.Less(t, exact.Distance(proxy(), p.state().Position)/5, 0.45, "seconds behind")
			assert.InDelta(t, -5, seen[components.Movement](viewer, p.OnServer()).Velocity[2], 0.25)

			furthest := 0.0
			viewer.AfterFrame = func(time.Duration) { furthest = min(furthest, proxy()[2]) }
			p.restsInAgreement(1)
			assert.InDelta(t, p.state().Position[2], furthest, 0.02, "it stops where the player did")
			assert.Less(t, exact.Distance(proxy(), p.state().Position), 0.002)
			assert.Equal(t, components.Proxy, *seen[components.Role](viewer, p.OnServer()))
		})
	}
}

// Snapshots that come faster than an owner's frames often find no new move.
func TestTheProxyOfASlowOwnerGlides(t *testing.T) {
	for _, c := range []struct {
		fps       float64
		snapshots int
	}{{10, 20}, {20, 20}, {20, 60}, {30, 60}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			g := newGame(t, &systems.Server{SnapshotRate: c.snapshots})
			link := simlink.Conditions{RTT: 150 * ms, Jitter: 30 * ms}
			p, viewer := g.join(link, c.fps), g.watch(link, 90)
			p.input().Stick = forward
			g.run(3 * second)
			steps, late := hops(viewer, func() mgl64.Vec3 { return seen[components.Shown](viewer, p.OnServer()).Position }), 0
			for range 500 {
				g.run(10 * ms)
				samples := viewer.Client.ProxySamples(viewer.Sees(p.OnServer()))
				if samples[len(samples)-1].Time < viewer.Client.ProxyTime() {
					late++
				}
			}
			assert.Less(t, ripple(*steps, 5.0/90), 0.05)
			assert.Less(t, largest(*steps), 1.15*5/90)
			assert.Less(t, late, 10, "times that it was a guess")
		})
	}
}

func TestAProxyRidesOutAJumpInLatency(t *testing.T) {
	g := newGame(t, nil)
	link := simlink.Conditions{RTT: 40 * ms, Jitter: 10 * ms}
	p, viewer := g.join(link, 144), g.watch(link, 60)
	p.input().Stick = forward
	g.run(4 * second)
	steps := hops(viewer, func() mgl64.Vec3 { return seen[components.Shown](viewer, p.OnServer()).Position })
	link.RTT = 300 * ms
	require.NoError(t, p.Link.SetConditions(link))
	require.NoError(t, viewer.Link.SetConditions(link))
	g.run(3 * second)
	assert.Less(t, largest(*steps), 2*5.0/60)
}

func TestAProxyDoesNotSnapRoundAfterLostSnapshots(t *testing.T) {
	g := newGame(t, nil)
	p, viewer := g.join(lagged, 144), g.watch(lagged, 100)
	p.BeforeFrame = func(dt time.Duration) { p.input().Yaw += 100 * dt.Seconds() }
	g.run(second)
	last, fastest := seen[components.Shown](viewer, p.OnServer()).Yaw, 0.0
	viewer.AfterFrame = func(time.Duration) {
		yaw := seen[components.Shown](viewer, p.OnServer()).Yaw
		last, fastest = yaw, max(fastest, math.Abs(exact.Turn(last, yaw)))
	}
	viewer.Link.Outage(200 * ms)
	g.run(second)
	assert.Less(t, fastest, 4.0, "degrees in a frame: 1 of turning, and an eighth of the 20 that it missed")
}

func TestAProxyHasTheViewAndProxyFieldsOnly(t *testing.T) {
	g := newGame(t, nil, gears)
	p, viewer := g.join(rough, 144), g.watch(rough, 50)
	p.input().Yaw, p.input().Pitch, *own[gearInput](p) = 170, -30, gearInput{Boost: true, Shift: true, Lean: 1}
	g.run(second)
	viewer.AfterFrame = func(time.Duration) {
		assert.GreaterOrEqual(t, math.Abs(seen[components.Movement](viewer, p.OnServer()).ViewYaw), 169.99, "the short way round")
	}
	p.input().Yaw = -170
	g.run(second)
	state := seen[components.Movement](viewer, p.OnServer())
	assert.Equal(t, [2]float64{p.state().ViewYaw, p.state().ViewPitch}, [2]float64{state.ViewYaw, state.ViewPitch})
	assert.Equal(t, gearState{Gear: 1, Boost: true}, *seen[gearState](viewer, p.OnServer()))
	assert.NotEmpty(t, viewer.Client.ProxySamples(viewer.Sees(p.OnServer())))
}

func TestRestCostsAlmostNothingAndEndsOnTime(t *testing.T) {
	g := newGame(t, nil)
	p, viewer := g.join(lagged, 144), g.watch(lagged, 100)
	g.run(second)
	before, updates := viewer.Client.Stats().BytesIn, viewer.serverStats().ProxyUpdates
	g.run(10 * second)
	assert.LessOrEqual(t, (viewer.Client.Stats().BytesIn-before)/10, uint64(190))
	assert.Equal(t, updates, viewer.serverStats().ProxyUpdates)

	steps := hops(viewer, func() mgl64.Vec3 { return seen[components.Shown](viewer, p.OnServer()).Position })
	p.input().Stick = forward
	g.run(second)
	started := slices.IndexFunc(*steps, func(step float64) bool { return step > 0 })
	assert.InDelta(t, 27, started, 5, "frames until it starts")
	assert.Less(t, largest(*steps), 0.053)
}

func TestAProxyGoesOnBrieflyButNotThroughWalls(t *testing.T) {
	wall := collision.Box(mgl64.Vec3{-5, 0, -31}, mgl64.Vec3{5, 3, -30})
	g := newGame(t, nil, systems.Movement{Level: &collision.Level{Solid: mesh(t, floor(), wall)}})
	p, viewer := g.join(lagged, 144), g.watch(lagged, 100)
	proxy := func() mgl64.Vec3 { return seen[components.Shown](viewer, p.OnServer()).Position }
	p.input().Stick = forward
	g.run(2 * second)
	start, steps := proxy(), hops(viewer, proxy)
	viewer.Link.Outage(600 * ms)
	g.run(590 * ms)
	assert.InDelta(t, 5*0.2, exact.Distance(start, proxy()), 0.25, "the delay, and then 100 ms")
	g.run(second)
	assert.Less(t, largest(*steps), 0.4, "it catches up 2 m over many frames")

	g.until(func() bool { return proxy()[2] < -28.9 })
	viewer.Link.Outage(second)
	g.run(900 * ms)
	assert.GreaterOrEqual(t, proxy()[2], -30+0.34-0.002)
}

func TestABrakingProxyDoesNotOvershoot(t *testing.T) {
	for lost := 280 * ms; lost < 480*ms; lost += 13 * ms {
		g := newGame(t, nil)
		p, viewer := g.join(lagged, 144), g.watch(lagged, 100)
		p.input().Stick = forward
		g.run(second)
		furthest := 0.0
		viewer.AfterFrame = func(time.Duration) {
			furthest = min(furthest, seen[components.Shown](viewer, p.OnServer()).Position[2])
		}
		p.input().Stick = still
		g.run(lost)
		viewer.Link.Outage(400 * ms)
		p.restsInAgreement(0)
		assert.Less(t, p.state().Position[2]-furthest, 0.03, "snapshots lost after %v", lost)
	}
}

func TestRewindGivesWhatAViewerSaw(t *testing.T) {
	g := newGame(t, nil)
	p, viewer := g.join(rough, 144), g.watch(lagged, 100)
	p.brawl(4)
	viewer.AfterFrame = func(time.Duration) {
		pose, _, ok := g.Server.RewindFor(0, p.OnServer(), viewer.Client.ProxyTime(), viewer.Client.Time())
		require.True(t, ok)
		require.Less(t, exact.Distance(pose.Position, seen[components.Shown](viewer, p.OnServer()).Position), 0.03)
	}
	g.run(10 * second)
	_, _, ok := g.Server.RewindFor(0, g.spawn(mgl64.Vec3{}), 0, 0)
	assert.False(t, ok)
}

func TestATeleportIsOneCut(t *testing.T) {
	for name, cut := range map[string]func(*systems.Server, ecs.Entity) error{
		"teleport": func(s *systems.Server, e ecs.Entity) error { return s.Teleport(e, mgl64.Vec3{3, 0, 0}) },
		"respawn":  func(s *systems.Server, e ecs.Entity) error { return s.Respawn(e, mgl64.Vec3{3, 0, 0}, 90) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, nil, gears)
			link := simlink.Conditions{RTT: 200 * ms, Loss: 0.1}
			p, viewer := g.join(link, 144), g.watch(link, 100)
			e := p.OnServer()
			p.input().Stick, own[gearInput](p).Shift = forward, true
			g.run(second)
			p.AfterFrame = func(time.Duration) { require.Contains(t, []float64{0, 3}, own[components.Shown](p).Position[0]) }
			viewer.AfterFrame = func(time.Duration) {
				require.Contains(t, []float64{0, 3}, seen[components.Shown](viewer, e).Position[0])
			}
			events := []*[]systems.Teleported{heard[systems.Teleported](p.App), heard[systems.Teleported](g.App), heard[systems.Teleported](viewer.App)}
			require.NoError(t, cut(g.Server, e))
			p.restsInAgreement(1)
			assert.Equal(t, 3.0, seen[components.Shown](viewer, e).Position[0])
			for _, list := range events {
				assert.Equal(t, []systems.Teleported{{Respawn: name == "respawn"}}, *list)
			}
			if name == "respawn" {
				assert.Empty(t, p.Corrections)
				assert.Equal(t, 90.0, p.state().Yaw)
				assert.Zero(t, own[gearState](p).Gear)
			}
		})
	}
}

func TestAnEventOutlastsALongOutage(t *testing.T) {
	g := newGame(t, nil, gears)
	npc := g.spawn(mgl64.Vec3{})
	viewer := g.watch(lagged, 60)
	g.run(second)
	shifts := heard[shifted](viewer.App)
	viewer.Link.Outage(3 * second)
	for gear := range uint8(2) {
		g.run(200 * ms)
		require.NoError(t, systems.Apply(g.App, npc, setGear{gear}, systems.Immediate()))
	}
	g.run(4 * second)
	assert.Equal(t, []shifted{{0}, {1}}, *shifts)
}
