package scenery_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/world"
	"github.com/surefoot-go/surefoot/internal/state/books"
	"github.com/surefoot-go/surefoot/net/simlink"
	"github.com/surefoot-go/surefoot/plugins/plugintest/harness"
	"github.com/surefoot-go/surefoot/plugins/scenery"
	"github.com/surefoot-go/surefoot/systems"
)

// orbit is a path of a game's own, which states its bounds.
type orbit struct{ centre vec }

func (o orbit) At(t time.Duration) collision.Pose {
	return collision.Pose{Position: o.centre.Add(exact.Forward(10 * t.Seconds()))}
}

func (o orbit) Bounds() collision.Volume {
	return collision.Volume{Min: o.centre.Sub(vec{1, 0, 1}), Max: o.centre.Add(vec{1, 0, 1})}
}

// BenchmarkDistant has 1,000 characters run in circles on hills, ringed by no bodies or by 1,000.
func BenchmarkDistant(b *testing.B) {
	const characters, bodies = 1000, 1000
	heights := make([][]float64, 101)
	for row := range heights {
		for column := range heights {
			heights[row] = append(heights[row], float64((row*7+column*13)%5)/10)
		}
	}
	hills, err := collision.NewMesh(collision.Must(collision.Heightfield(heights, 1)).Moved(vec{-50, 0, -50}))
	require.NoError(b, err)
	box, err := collision.NewMesh(collision.Box(vec{}, vec{1, 1, 1}))
	require.NoError(b, err)
	placeOf := func(i int) vec { return exact.Scale(exact.Forward(float64(i)*360/bodies), 200) }
	for _, kind := range []string{"none", "level's", "made"} {
		level := &collision.Level{Solid: hills}
		plugins := []ecs.Plugin{systems.Movement{Level: level}, &systems.Server{}}
		for i := 0; kind == "level's" && i < bodies; i++ {
			level.Bodies = append(level.Bodies, collision.Body{Name: string(rune('a' + i)), Mesh: box, Path: orbit{placeOf(i)}})
		}
		if kind == "made" {
			plugins = append(plugins, scenery.Plugin{})
		}
		app, err := ecs.New(plugins...)
		require.NoError(b, err)
		server := systems.ServerOf(app)
		for i := 0; kind == "made" && i < bodies; i++ {
			require.NoError(b, scenery.Steer(app, build(b, app, vec{1, 1, 1}, placeOf(i)), vec{0, 0.01, 0}, 10))
		}
		for i := range characters {
			_, err := server.Spawn(vec{float64(i%32*2 - 32), 1, float64(i/32*2 - 32)}, 0)
			require.NoError(b, err)
		}
		order := []ecs.Order{ecs.Before(systems.ServerMove)}
		if kind == "made" {
			order = append(order, ecs.After(scenery.AdvanceSystem))
		}
		var start time.Time
		var moving time.Duration
		require.NoError(b, app.AddSystem(ecs.Simulate, "start", func(time.Duration) error { start = time.Now(); return nil }, order...))
		require.NoError(b, app.AddSystem(ecs.Simulate, "stop", func(time.Duration) error { moving += time.Since(start); return nil }, ecs.RightAfter(systems.ServerMove)))
		b.Run(kind+"/move", func(b *testing.B) {
			moving = 0
			for b.Loop() {
				way := exact.Forward(90 * server.Time().Seconds())
				ecs.Each(app, func(_ ecs.Entity, input *components.Input) { input.Stick = [2]float64{way[0], way[2]} })
				require.NoError(b, app.Update(time.Second/60))
			}
			b.ReportMetric(float64(moving)/float64(b.N*characters), "ns/move")
		})
		b.Run(kind+"/ray", func(b *testing.B) {
			for yaw := 0.0; b.Loop(); yaw++ {
				server.Level().Ray(vec{0, 2, 0}, exact.AddScaled(vec{0, -2, 0}, exact.Forward(yaw), 30))
			}
		})
	}
}

// BenchmarkFort has a floor of so many tiles, all within a newcomer's reach, on which it stands while nine bodies are steered.
func BenchmarkFort(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, count := range []int{500, 5000, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			h, side := newHarbour(b), int(math.Sqrt(float64(count)))
			h.spawn = func() vec { return vec{0, 3.1, 0} }
			empty, began := heap(), time.Now()
			var steered []ecs.Entity
			for i := range count {
				e := build(b, h.App, vec{0.5, 0.2, 0.5}, vec{float64(i%side-side/2) / 2, 3, float64(i/side-side/2) / 2})
				if i < 9 {
					steered = append(steered, e)
				}
			}
			building := time.Since(began)
			h.Play(6 * time.Second)
			served := heap()

			p, err := h.Dial(harness.PlayerConfig{FPS: 60, Link: simlink.Conditions{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.02}})
			require.NoError(b, err)
			dialled := h.Now()
			require.NoError(b, h.RunUntil(time.Minute, func() bool {
				own := harness.Own[books.Books](p)
				return own != nil && !own.Arrival.Pending
			}))
			moves := h.Now() - dialled
			require.NoError(b, h.RunUntil(time.Minute, func() bool { return ecs.Resource[world.Scenery](p.App).Len() == count }))
			loaded := h.Now() - dialled
			stats, _ := p.ServerStats()
			h.Play(6 * time.Second)
			both := heap()

			var frames time.Duration
			p.BeforeFrame, p.AfterFrame = func(time.Duration) { began = time.Now() }, func(time.Duration) { frames += time.Since(began) }
			for b.Loop() {
				h.steerAll(steered, exact.Forward(180*h.Now().Seconds()))
				h.Play(time.Second / 60)
			}
			for unit, value := range map[string]float64{
				"us/tick": (b.Elapsed() - frames).Seconds() * 1e6 / float64(b.N), "us/frame": frames.Seconds() * 1e6 / float64(b.N),
				"us/build": building.Seconds() * 1e6 / float64(count), "server-MB": (served - empty) / 1e6, "client-MB": (both - served) / 1e6,
				"s-to-move": moves.Seconds(), "s-to-load": loaded.Seconds(), "B/piece": float64(stats.BytesOut) / float64(count),
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
