package systems_test

import (
	"errors"
	"fmt"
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
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/systems"
)

// watchAsHost calls watch with a client's drawn position in each of the server's frames, and the one before.
func watchAsHost(t *testing.T, p player, watch func(drawn, last mgl64.Vec3)) {
	last := onServer[components.Shown](p).Position
	require.NoError(t, p.game.App.AddSystem(ecs.Logic, "watch", func(time.Duration) error {
		drawn := onServer[components.Shown](p).Position
		watch(drawn, last)
		last = drawn
		return nil
	}))
}

// The delay is how far a runner is drawn behind its position on the server, over its speed.
func TestAHostSeesClientsSmoothlyAndAlmostAtOnce(t *testing.T) {
	for _, c := range []struct {
		link  simlink.Conditions
		fps   float64
		delay time.Duration
	}{{lagged, 60, 30 * ms}, {lagged, 144, 35 * ms}, {lagged, 30, 45 * ms}, {rough, 45, 50 * ms}, {rough, 144, 50 * ms}} {
		g := newGame(t, &systems.Server{Hosted: true, SnapshotRate: 10})
		host, p := g.spawn(mgl64.Vec3{}), g.join(c.link, c.fps)
		p.input().Stick, ecs.Get[components.Input](g.App, host).Stick = forward, east
		g.run(2 * second)
		var steps []float64
		var behind float64
		watchAsHost(t, p, func(drawn, last mgl64.Vec3) {
			steps, behind = append(steps, exact.Distance(last, drawn)), behind+drawn[2]-p.serverState().Position[2]
		})
		g.run(6 * second)
		delay := time.Duration(behind / float64(len(steps)) / 5 * float64(second))
		t.Logf("%v fps, %v of jitter: %v behind, ripple %.3f", c.fps, c.link.Jitter, delay.Round(ms), ripple(steps, 5.0/60))
		assert.Less(t, delay, c.delay)
		assert.Less(t, ripple(steps, 5.0/60), 0.05)
		assert.Equal(t, ecs.Get[components.Movement](g.App, host).Position, ecs.Get[components.Shown](g.App, host).Position)
	}
}

func TestAHostSeesAClientRunOnThroughAStall(t *testing.T) {
	g := newGame(t, &systems.Server{Hosted: true})
	p := g.join(lagged, 90)
	p.input().Stick = forward
	g.run(2 * second)
	watchAsHost(t, p, func(drawn, last mgl64.Vec3) { require.InDelta(t, 5.0/60, last[2]-drawn[2], 0.03) })
	p.Link.Outage(600 * ms)
	g.run(3 * second)
	assert.Empty(t, p.Corrections)
}

func TestAHostSeesARiderStandStillOnItsDeck(t *testing.T) {
	ferry := collision.Body{
		Name: "ferry",
		Mesh: mesh(t, collision.Box(mgl64.Vec3{-5, -1, -5}, mgl64.Vec3{5, 0, 5})),
		Path: collision.Shuttle{To: mgl64.Vec3{20, 0, 0}, Period: 10 * second, Spin: 20},
	}
	level := &collision.Level{Bodies: []collision.Body{ferry}}
	g := newGame(t, &systems.Server{Hosted: true}, systems.Movement{Level: level})
	p := g.join(rough, 90)
	p.input().Stick = east
	g.run(400 * ms)
	p.input().Stick = still
	g.run(2 * second)
	require.NotZero(t, p.state().Deck)
	place := level.Pose(0, own[components.Clock](p).World).ToLocal(p.state().Position)
	watchAsHost(t, p, func(drawn, _ mgl64.Vec3) {
		require.Less(t, exact.Distance(place, level.Pose(0, g.Server.Time()).ToLocal(drawn)), 0.005)
	})
	g.run(3 * second)
}

func TestAHostSeesATeleportInItsFrame(t *testing.T) {
	g := newGame(t, &systems.Server{Hosted: true})
	p := g.join(rough, 30)
	g.run(second)
	require.NoError(t, g.Server.Teleport(p.OnServer(), mgl64.Vec3{30, 0, 0}))
	watchAsHost(t, p, func(drawn, _ mgl64.Vec3) { require.InDelta(t, 30, drawn[0], 0.002) })
	g.run(second)
}

// A frame runs every client too, so the figure that counts is the time in ServerInterpolate.
func BenchmarkAHostsFrame(b *testing.B) {
	for _, guests := range []int{2, 20} {
		b.Run(fmt.Sprint(guests), func(b *testing.B) {
			g := harness.Start(b, harness.Config{Server: &systems.Server{Hosted: true}})
			for range guests {
				harness.Own[components.Input](g.Enter(harness.PlayerConfig{FPS: 60})).Stick = mgl64.Vec2{0.01, 0}
			}
			g.Play(2 * second)
			var began time.Time
			var spent time.Duration
			require.NoError(b, errors.Join(
				g.App.AddSystem(ecs.Simulate, "start", func(time.Duration) error {
					began = time.Now()
					return nil
				}, ecs.After(systems.ServerCheck), ecs.Before(systems.ServerInterpolate)),
				g.App.AddSystem(ecs.Simulate, "stop", func(time.Duration) error {
					spent += time.Since(began)
					return nil
				}, ecs.After(systems.ServerInterpolate)),
			))
			for b.Loop() {
				g.Play(second / 60)
			}
			b.ReportMetric(float64(spent)/float64(b.N*guests), "ns/guest")
		})
	}
}
