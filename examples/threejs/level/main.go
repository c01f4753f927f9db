// Level writes game/level.glb. Delete this folder once you edit that file in Blender, or replace it.
package main

import (
	"log"
	"slices"

	"github.com/surefoot-go/surefoot/collision"
)

func main() {
	f := newFile()
	f.mesh("Garden", slices.Concat(island(vec{}, 17, 12), plaza(), temple(), grove()), nil)
	f.mesh("Islets", slices.Concat(
		island(vec{33, 0, 2}, 6, 6), tree(vec{35, 0, 0}, 1.3, "blossom"),
		island(vec{-15, 5, -17}, 4.5, 4), tree(vec{-16.5, 5, -18}, 1, "blossom"),
		island(vec{-2, 7, -31}, 5, 6), arch(vec{-2, 7, -33}, 1.6, 3.2),
		island(vec{16, 4, -23}, 3.5, 4), tree(vec{16.5, 4, -24}, 0.9, "leaves"),
	), nil)
	f.mesh("Platform", collision.Box(vec{17.2, -0.4, 0.5}, vec{20.2, 0, 3.5}).WithMaterial("wood"), map[string]float64{"dx": 6.6, "period": 7})
	for _, at := range []vec{{0, 0, 0}, {-14, 5, -15.5}, {31.5, 0, 4}} {
		f.mesh("Plinth", slices.Concat(disc(at, 1.5, 0.12, "stone"), disc(at, 1.15, 0.14, "glow")), nil)
		f.mesh("Decor", sparks(at), nil)
		f.empty("Spring", at.Add(vec{0, 0.5, 0}), vec{0.7, 0.5, 0.7})
	}
	for _, x := range []float64{0, -2.5, 2.5, -5, 5} {
		f.empty("Spawn", vec{x, 0.1, 10}, vec{1, 1, 1})
	}
	f.mesh("Decor", slices.Concat(clouds(), flowers()), nil)
	if err := f.save("game/level.glb"); err != nil {
		log.Fatal(err)
	}
}

func plaza() (g collision.Geometry) {
	g = disc(vec{}, 4.2, 0.04, "sand")
	for z := 5.0; z < 13; z += 1.5 {
		g = append(g, collision.Box(vec{-0.75, 0, -0.55}, vec{0.75, 0.04, 0.55}).Turned(8*random()).Moved(vec{0.2 * random(), 0, z}).WithMaterial("sand")...)
	}
	for _, at := range []vec{{8, 0, 3}, {9.2, 0, 2.6}, {8.6, 1, 2.8}} {
		g = append(g, collision.Box(vec{-0.5, 0, -0.5}, vec{0.5, 1, 0.5}).Turned(12*random()).Moved(at).WithMaterial("wood")...)
	}
	return g
}

func temple() collision.Geometry {
	return slices.Concat(
		collision.Box(vec{-6, 0, -13.5}, vec{6, 1.8, -8}).WithMaterial("stone"),
		collision.Box(vec{-6.15, 1.8, -13.65}, vec{6.15, 2, -8}).WithMaterial("sand"),
		collision.Must(collision.Stairs(vec{0, 0, -4.6}, vec{0, 2, -8}, 4, 8)).WithMaterial("sand"),
		collision.Must(collision.Ramp(vec{12, 0, -9.5}, vec{6.15, 2, -9.5}, 2.4)).WithMaterial("wood"),
		arch(vec{0, 2, -11.5}, 2.2, 4),
	)
}

func grove() (g collision.Geometry) {
	for i, at := range []vec{{-9, 0, -3}, {-12.5, 0, 1}, {-9.5, 0, -9.5}, {-11, 0, 8}, {9.5, 0, -3.5}, {13, 0, -5.5}, {11, 0, 9}, {-13.5, 0, -5}} {
		g = append(g, tree(at, 1.1+0.25*random(), []string{"leaves", "leaves", "blossom"}[i%3])...)
	}
	for _, at := range []vec{{-6.5, 0, 3}, {-7.4, 0, 3.9}, {6, 0, -3.2}, {7, 0, 12}} {
		g = append(g, lump(at, vec{0.8, 0.55, 0.7}.Mul(1+0.3*random()), "rock")...)
	}
	return g
}

func clouds() (g collision.Geometry) {
	for i := range 22 {
		at := around(vec{0, 6 + 16*random(), 0}, 72+14*random(), float64(i)/22)
		for puff := -1.0; puff <= 1; puff++ {
			g = append(g, lump(at.Add(vec{4.5 * puff, 0, 3 * random()}), vec{5, 2.2, 4}.Mul(1.2-0.45*puff*puff), "cloud")...)
		}
	}
	return g
}

// sparks spiral up from a spring.
func sparks(at vec) (g collision.Geometry) {
	for i := 0.0; i < 12; i++ {
		g = append(g, lump(around(at.Add(vec{0, 0.4 + 0.22*i, 0}), 0.9, i/5.3), vec{0.09, 0.16, 0.09}.Mul(1-i/20), "glow")...)
	}
	return g
}

func flowers() (g collision.Geometry) {
	for i := range 60 {
		if at := around(vec{0, 0.05, 0}, 10+4.5*random(), random()); at[0] < -1.5 || at[0] > 1.5 {
			g = append(g, lump(at, vec{0.1, 0.1, 0.1}, []string{"blossom", "cloud", "gold"}[i%3])...)
		}
	}
	return g
}
