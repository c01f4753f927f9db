package nav

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/surefoot-go/surefoot/collision"
)

// onLevels runs a benchmark on each kind of level, small and with ten times the area.
func onLevels(b *testing.B, run func(*testing.B, *collision.Level)) {
	for _, kind := range []struct {
		name  string
		level func(testing.TB, *rand.Rand, float64) *collision.Level
	}{{"yard", yard}, {"hills", hills}, {"maze", maze}} {
		for _, half := range []float64{20, 63} {
			b.Run(fmt.Sprintf("%s/%gm", kind.name, 2*half), func(b *testing.B) { run(b, kind.level(b, seeded(1), half)) })
		}
	}
}

func benchmarkBake(b *testing.B, o Options) {
	onLevels(b, func(b *testing.B, level *collision.Level) {
		for b.Loop() {
			baked(b, level, o)
		}
	})
}

func BenchmarkBake(b *testing.B) { benchmarkBake(b, walkOnly) }

func BenchmarkBakeWithLinks(b *testing.B) { benchmarkBake(b, Options{}) }

func BenchmarkBakePlain(b *testing.B) {
	level := levelOf(b, box(-1000, 0, -1000, 1000, 0, 1000))
	for b.Loop() {
		baked(b, level, Options{})
	}
}

func BenchmarkPath(b *testing.B) {
	onLevels(b, func(b *testing.B, level *collision.Level) {
		mesh, rng := baked(b, level, walkOnly), seeded(1)
		q, start := mesh.NewQuery(), startOfLargestIsland(mesh)
		var points [1024]v3
		for i := range points {
			points[i], _ = q.Random(rng, start, 0)
		}
		var path Path
		for i := 0; b.Loop(); i++ {
			q.Path(&path, points[i%len(points)], points[(i+1)%len(points)])
		}
	})
}

// BenchmarkRebake moves a wall, and counts the ticks that the mesh takes to follow with a budget of 1 ms.
func BenchmarkRebake(b *testing.B) {
	onLevels(b, func(b *testing.B, level *collision.Level) {
		mesh, wall := baked(b, level, Options{}), &collision.Body{Mesh: meshOf(b, box(0, -5, 0, 4, 5, 0.3))}
		ticks := 0
		for i := 0; b.Loop(); i++ {
			mesh.SetBody(1, wall, collision.Pose{Position: v3{10, 0, 10 + float64(i%2)}})
			for ticks++; !mesh.Update(1e6); {
				ticks++
			}
		}
		b.ReportMetric(float64(ticks)/float64(b.N), "ticks/op")
	})
}
