package polygon

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// Extrude calls add with each triangle of the solid that a flat ring sweeps between
// two offsets, wound outwards. end is the ring's triangulation.
func Extrude(ring []mgl64.Vec3, end [][3]int, from, to mgl64.Vec3, add func(a, b, c mgl64.Vec3)) {
	if exact.Dot(Normal(ring), to.Sub(from)) < 0 {
		from, to = to, from
	}
	near, far := make([]mgl64.Vec3, len(ring)), make([]mgl64.Vec3, len(ring))
	for i, p := range ring {
		near[i], far[i] = p.Add(from), p.Add(to)
	}
	for _, t := range end {
		add(far[t[0]], far[t[1]], far[t[2]])
		add(near[t[2]], near[t[1]], near[t[0]])
	}
	Join(near, far, add)
}

// Join calls add with the walls between two rings, which wind counter-clockwise seen from beyond far.
func Join(near, far []mgl64.Vec3, add func(a, b, c mgl64.Vec3)) {
	for i := range near {
		next := (i + 1) % len(near)
		if near[i] != near[next] && near[next] != far[next] {
			add(near[i], near[next], far[next])
		}
		if far[next] != far[i] && far[i] != near[i] {
			add(near[i], far[next], far[i])
		}
	}
}
