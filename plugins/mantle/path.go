package mantle

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
)

// point is in the upright plane that is square to a ledge, measured from the feet at the start.
type point struct{ ahead, above float64 }

func (p point) minus(q point) point { return point{p.ahead - q.ahead, p.above - q.above} }

func (p point) length() float64 { return exact.Len(mgl64.Vec3{p.ahead, p.above, 0}) }

func (p point) towards(q point, share float64) point {
	return point{exact.Mix(p.ahead, q.ahead, share), exact.Mix(p.above, q.above, share)}
}

// path is the shortest way for the feet past an edge: a straight line, an arc on which the
// capsule's round foot rolls over the edge, and a straight line to the end. It has no corner.
type path struct {
	// The arc is about centre. Its angles are 0 in front of the edge, and 90° over it.
	centre                 point
	radius, arcFrom, arcTo float64
	end                    point
	// top is a point on the ledge.
	top point
	// drift is the distance to the right for each metre ahead.
	drift float64
	// entry and exit are the speeds at the two ends, as multiples of the average speed.
	entry, exit float64
}

// clearance returns the gap that a capsule with a radius keeps from an edge.
func clearance(radius float64) float64 { return float64(0.03 * radius) }

// pathOver returns the path past an edge to an end, for a capsule with a radius.
func pathOver(edge, end point, radius float64) path {
	p := path{centre: point{edge.ahead, edge.above - radius}, radius: radius + clearance(radius), end: end}
	bearing, spread := p.tangents(point{})
	p.arcFrom = bearing + spread
	bearing, spread = p.tangents(p.end)
	p.arcTo = bearing - spread
	if p.arcTo < p.arcFrom { // a straight line clears the edge
		p.arcFrom = float64(0.5 * (p.arcFrom + p.arcTo))
		p.arcTo = p.arcFrom
	}
	return p
}

// tangents returns a point's angle about the centre, and the angle from there to where its tangents touch the circle.
func (p *path) tangents(from point) (bearing, spread float64) {
	d := from.minus(p.centre)
	distance := d.length()
	tangent := math.Sqrt(max(0, float64(distance*distance)-float64(p.radius*p.radius)))
	if bearing = exact.Atan2(d.above, -d.ahead); bearing < -90 {
		bearing += 360
	}
	return bearing, exact.Atan2(tangent, p.radius)
}

func (p *path) onArc(angle float64) point {
	sin, cos := exact.SinCos(angle)
	return point{p.centre.ahead - float64(p.radius*cos), p.centre.above + float64(p.radius*sin)}
}

// lengths returns the lengths of the first line, of the arc and of the whole path.
func (p *path) lengths() (line, arc, whole float64) {
	line = p.onArc(p.arcFrom).length()
	arc = float64(p.radius * (p.arcTo - p.arcFrom) * (math.Pi / 180))
	return line, arc, line + arc + p.end.minus(p.onArc(p.arcTo)).length()
}

// at returns the point at a distance along the path.
func (p *path) at(distance float64) point {
	switch line, arc, whole := p.lengths(); {
	case distance >= whole:
		return p.end
	case distance < line:
		return point{}.towards(p.onArc(p.arcFrom), distance/line)
	case distance < line+arc:
		return p.onArc(exact.Mix(p.arcFrom, p.arcTo, (distance-line)/arc))
	default:
		return p.onArc(p.arcTo).towards(p.end, (distance-line-arc)/(whole-line-arc))
	}
}

// stride is the longest straight piece that keeps clear of the edge.
func (p *path) stride() float64 { return p.radius / 3 }

// distanceAt returns how far along the path a character is after a share of the time. It is
// the cubic that joins the speeds at the two ends.
func (p *path) distanceAt(progress float64) float64 {
	_, _, whole := p.lengths()
	square, cube := 3-float64(2*p.entry)-p.exit, p.entry+p.exit-2
	return float64(whole * progress * (p.entry + float64(progress*(square+float64(progress*cube)))))
}

// inWorld returns an offset in the path's plane along the world's axes, for a ledge that lies towards a yaw.
func (p *path) inWorld(offset point, yaw float64) mgl64.Vec3 {
	return exact.RotateY(mgl64.Vec3{float64(p.drift * offset.ahead), offset.above, -offset.ahead}, yaw)
}
