package motor

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
)

func hills(cells int) collision.Geometry {
	heights := make([][]float64, cells+1)
	for z := range heights {
		heights[z] = make([]float64, cells+1)
		for x := range heights[z] {
			heights[z][x] = 4*math.Sin(float64(x)/20)*math.Cos(float64(z)/17) + math.Sin(float64(x+2*z)/6)
		}
	}
	return collision.Must(collision.Heightfield(heights, 1))
}

func town() collision.Geometry {
	g, d := box(0, -1, 0, 100, 0, 100), newDice(1)
	for i := range 400 {
		piece := box(-0.8, 0, -0.8, 0.8, d.between(0.1, 3), 0.8)
		if i%10 == 0 {
			piece = collision.Must(collision.Stairs(v3{}, v3{2.4, 1.6, 0}, 2, 8))
		}
		g = append(g, piece.Turned(d.between(0, 360)).Moved(d.point(48, 0).Add(v3{50, 0, 50}))...)
	}
	return g
}

// BenchmarkMove times one move of 1/60 s, taking turns among 1,000 characters
// who run in circles and jump every two seconds.
func BenchmarkMove(b *testing.B) {
	for _, c := range []struct {
		name     string
		geometry func() collision.Geometry
		bodies   int
	}{
		{"town", town, 0},
		{"town with 10 platforms", town, 10},
		{"hills of 131072 triangles", func() collision.Geometry { return hills(256) }, 0},
		{"hills of 1002528 triangles", func() collision.Geometry { return hills(708) }, 0},
	} {
		b.Run(c.name, func(b *testing.B) {
			mesh, d := meshOf(b, c.geometry()), newDice(2)
			lo, hi := mesh.Bounds()
			spot := func() v3 { return v3{d.between(lo[0]+15, hi[0]-15), 10, d.between(lo[2]+15, hi[2]-15)} }
			level := &collision.Level{Solid: mesh}
			for i := range c.bodies {
				at := spot()
				path := collision.Shuttle{From: v3{at[0], 0, at[2]}, To: at, Period: 9 * time.Second}
				level.Bodies = append(level.Bodies, collision.Body{Name: string(rune('a' + i)), Mesh: meshOf(b, box(-2, -0.5, -2, 2, 0, 2)), Path: path})
			}
			crowd, caches := make([]*actor, 1000), make([]Cache, 1000)
			for i := range crowd {
				from := spot()
				hit, _ := mesh.Ray(from, v3{0, -20, 0})
				crowd[i] = plain.enter(b, hit.Point.Add(v3{0, 0.2, 0}), level)
			}
			var sticks [512]mgl64.Vec2
			for i := range sticks {
				sticks[i][0], sticks[i][1] = math.Sincos(2 * math.Pi * float64(i) / float64(len(sticks)))
			}
			m := &crowd[0].Motor
			m.Seconds = 1.0 / 60
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				tick, i := n/len(crowd), n%len(crowd)
				a := crowd[i]
				a.input.Stick, a.input.Jump = sticks[(tick+7*i)%len(sticks)], (tick+i)%120 == 0
				m.State, m.Settings, m.Input, m.Cache = &a.state, &a.settings, &a.input, &caches[i]
				m.From, m.To = time.Duration(tick)*time.Second/60, time.Duration(tick+1)*time.Second/60
				m.Propose(m.Settings, m.Proposal)
				m.Begin()
				m.Step()
				m.Face()
			}
		})
	}
}

func BenchmarkNewMeshOfAMillionTriangles(b *testing.B) {
	g := hills(708)
	for b.Loop() {
		if _, err := collision.NewMesh(g); err != nil {
			b.Fatal(err)
		}
	}
}
