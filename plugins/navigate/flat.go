package navigate

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// flat is a vector seen from above. Its arithmetic gives the same bits on every processor, so that recordings replay.
type flat struct{ x, z float64 }

func flatOf(v mgl64.Vec3) flat { return flat{v[0], v[2]} }

func (a flat) add(b flat) flat      { return flat{a.x + b.x, a.z + b.z} }
func (a flat) sub(b flat) flat      { return flat{a.x - b.x, a.z - b.z} }
func (a flat) scale(s float64) flat { return flat{float64(a.x * s), float64(a.z * s)} }
func (a flat) dot(b flat) float64   { return float64(a.x*b.x) + float64(a.z*b.z) }
func (a flat) length() float64      { return math.Sqrt(a.dot(a)) }

// right returns the vector turned a quarter to the right.
func (a flat) right() flat { return flat{-a.z, a.x} }

// turned returns the vector turned to the right by an angle.
func (a flat) turned(sin, cos float64) flat { return a.scale(cos).add(a.right().scale(sin)) }

// split returns the direction and the length. A vector of no length has the direction zero.
func (a flat) split() (flat, float64) {
	length := a.length()
	if length < 1e-9 {
		return flat{}, 0
	}
	return a.scale(1 / length), length
}

func (a flat) unit() flat {
	unit, _ := a.split()
	return unit
}

// atHeight returns the point in space.
func (a flat) atHeight(y float64) mgl64.Vec3 { return mgl64.Vec3{a.x, y, a.z} }

// apart returns the distance between two points, seen from above.
func apart(a, b mgl64.Vec3) float64 { return flatOf(a).sub(flatOf(b)).length() }

// toSegment returns the distance from the point to a line segment.
func (a flat) toSegment(from, to flat) float64 {
	way, length := to.sub(from).split()
	along := min(max(a.sub(from).dot(way), 0), length)
	return a.sub(from.add(way.scale(along))).length()
}
