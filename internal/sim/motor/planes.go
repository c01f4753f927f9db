package motor

import (
	"math"
	"slices"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// maxSlides bounds the sweeps of one slide. A capsule that needs more is in a
// pocket, and stays where the last sweep left it.
const maxSlides = 8

// planes are the unit normals of the surfaces hit during one slide.
type planes struct {
	normals [maxSlides + 4]vec
	count   int
}

func (p *planes) add(normal vec) {
	if p.count < len(p.normals) && !slices.Contains(p.all(), normal) {
		p.normals[p.count] = normal
		p.count++
	}
}

func (p *planes) all() []vec { return p.normals[:p.count] }

// project returns the motion nearest to wish that goes into no plane. It is
// never longer than wish. Projecting the first wish, and not what the last
// plane left of it, is what keeps a capsule still in a corner.
func (p *planes) project(wish vec) vec {
	if p.count == 0 {
		return wish
	}
	rounding := -1e-12 * (math.Abs(wish.X) + math.Abs(wish.Y) + math.Abs(wish.Z))
	if p.allow(wish, rounding) {
		return wish
	}
	for _, n := range p.all() {
		if into := wish.Dot(n); into < 0 {
			if along := wish.AddScaled(n, -into); p.allow(along, rounding) {
				return withoutNoise(along, wish)
			}
		}
	}
	var best vec
	for i, a := range p.all() {
		for _, b := range p.normals[:i] {
			crease := a.Cross(b)
			if length2 := crease.Len2(); length2 > 1e-16 {
				along := crease.Scale(wish.Dot(crease) / length2)
				if along.Len2() > best.Len2() && p.allow(along, rounding) {
					best = along
				}
			}
		}
	}
	return withoutNoise(best, wish)
}

// withoutNoise makes the rounding error of a head-on projection an exact stop.
func withoutNoise(v, wish vec) vec {
	if v.Len2() < 1e-18*wish.Len2() {
		return vec{}
	}
	return v
}

func (p *planes) allow(v vec, least float64) bool {
	for _, n := range p.all() {
		if v.Dot(n) < least {
			return false
		}
	}
	return true
}

// projectWithoutLift is project, except that a face too steep to walk on never
// turns horizontal motion into height.
func (p *planes) projectWithoutLift(wish vec, walkable float64) vec {
	const upright = 1e-6 // a wall that leans less than this lifts nothing
	rise, steep := geom.Max(wish.Y, 0), false
	for _, n := range p.all() {
		if n.Y > upright && n.Y < walkable {
			steep = true
			if into := wish.FlatDot(n) + float64(rise*n.Y); into < 0 {
				wish = wish.AddScaled(n.Flat(), -into/n.FlatDot(n))
			}
		}
	}
	v := p.project(wish)
	if steep && v.Y > rise+float64(1e-9*v.Len()) {
		return v.Scale(rise / v.Y)
	}
	return v
}

// support returns the normal of the one floor that would carry a weight as the
// planes do together, and the direction in which the weight would slip. It is
// how two steep faces make a groove that can be walked along.
func (p *planes) support() (normal, slip vec) {
	slip = p.project(vec{Y: -1})
	if normal = slip.Raised(1); math.Abs(normal.Y) < 1e-9 {
		return vec{}, slip
	}
	return normal.Unit(), slip
}

// onFloor gives a horizontal motion the rise that keeps it on a floor.
func onFloor(d, floor vec) vec {
	d.Y = -d.FlatDot(floor) / floor.Y
	return d
}
