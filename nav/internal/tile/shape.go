package tile

import (
	"math"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// shape is what is left of a triangle after up to four cuts.
type shape struct {
	points [8]geom.Vec
	count  int
}

func shapeOf(f *Face, origin geom.Vec) shape {
	return shape{points: [8]geom.Vec{f.A.Sub(origin), f.B.Sub(origin), f.C.Sub(origin)}, count: 3}
}

// clip keeps the part that is from low to high along an axis.
func (s *shape) clip(axis geom.Vec, low, high float64) {
	s.cut(axis, low)
	s.cut(axis.Neg(), -high)
}

func (s *shape) cut(axis geom.Vec, low float64) {
	if s.count == 0 {
		return
	}
	var kept shape
	a := s.points[s.count-1]
	overA := a.Dot(axis) - low
	for _, b := range s.points[:s.count] {
		overB := b.Dot(axis) - low
		if (overA < 0) != (overB < 0) {
			kept.add(a.AddScaled(b.Sub(a), overA/(overA-overB)))
		}
		if overB >= 0 {
			kept.add(b)
		}
		a, overA = b, overB
	}
	*s = kept
}

func (s *shape) add(p geom.Vec) {
	if s.count < len(s.points) {
		s.points[s.count] = p
		s.count++
	}
}

// area returns the area in plan.
func (s *shape) area() float64 {
	twice := 0.0
	for i := 2; i < s.count; i++ {
		twice += s.points[i-1].Sub(s.points[0]).Cross(s.points[i].Sub(s.points[0])).Y
	}
	return math.Abs(twice) / 2
}

// extent returns the least and greatest X of the part that is from low to high in Z. If there is none, from exceeds to.
func (s *shape) extent(low, high float64) (from, to float64) {
	from, to = math.Inf(1), math.Inf(-1)
	a := &s.points[s.count-1]
	for i := range s.count {
		p, q := a, &s.points[i]
		a = q
		if p.Z > q.Z {
			p, q = q, p
		}
		if q.Z < low || p.Z > high {
			continue
		}
		x0, x1 := p.X, q.X
		if p.Z < low || q.Z > high {
			slope := (q.X - p.X) / (q.Z - p.Z)
			x0, x1 = p.X+float64(slope*geom.Max(low-p.Z, 0)), q.X-float64(slope*geom.Max(q.Z-high, 0))
		}
		from, to = geom.Min(from, geom.Min(x0, x1)), geom.Max(to, geom.Max(x0, x1))
	}
	return from, to
}

// gap returns the shortest way in plan from a point to the rim. It is infinite if the shape is empty.
func (s *shape) gap(x, z float64) (dx, dz float64) {
	least := math.Inf(1)
	dx, dz = least, least
	for i, last := 0, s.count-1; i < s.count; i, last = i+1, i {
		a, b := &s.points[last], &s.points[i]
		px, pz, ex, ez := a.X-x, a.Z-z, b.X-a.X, b.Z-a.Z
		if along := -(float64(px*ex) + float64(pz*ez)); along > 0 {
			share := geom.Min(along/(float64(ex*ex)+float64(ez*ez)), 1)
			px, pz = px+float64(share*ex), pz+float64(share*ez)
		}
		if d := float64(px*px) + float64(pz*pz); d < least {
			least, dx, dz = d, px, pz
		}
	}
	return dx, dz
}
