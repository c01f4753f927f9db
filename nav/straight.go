package nav

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// Straight reports whether a character can walk in a straight line between two points, and where the
// walk stops: at the goal, or at the mesh's boundary. It takes no link, and ignores costs.
func (q *Query) Straight(from, to mgl64.Vec3) (stop mgl64.Vec3, clear bool) {
	q.begin()
	return q.straight(from, to, false)
}

// Shortcut reports whether a straight walk is clear, and enters no ground that costs more than the ground at its
// start. A follower can use it to skip corners, and still keep off the costly ground that its path avoids.
func (q *Query) Shortcut(from, to mgl64.Vec3) bool {
	q.begin()
	_, clear := q.straight(from, to, true)
	return clear
}

func (q *Query) straight(from, to mgl64.Vec3, mindCost bool) (mgl64.Vec3, bool) {
	start, ok := q.locate(q.point(from))
	target := q.point(to)
	if !ok || !target.Within(math.MaxFloat32) {
		return from, false
	}
	// A character that hugs a wall or a ledge is off the mesh by up to two radii.
	end, ok := q.locate(target)
	if ok = ok && end.Sub(target).Flat().Len() <= 2*q.walker.Radius; ok {
		target = end.Vec
	}
	stop, clear := q.walk(start, target, mindCost)
	return stop.Vec3(), ok && clear
}

// Valid reports whether the corners of a path, or the corners that remain of it, can still be followed. Call it
// when Mesh.Version differs from Path.Version. It does not tell whether a better path has opened.
func (q *Query) Valid(corners []Corner) bool {
	q.begin()
	for i, c := range corners {
		at, ok := q.under(geom.From(c.Position), q.climb)
		if !ok {
			// A rebake may shift the boundary a little, even where nothing has changed.
			at, ok = q.nearest(geom.From(c.Position), q.walker.Radius)
		}
		switch {
		case !ok:
			return false
		case c.Link != nil:
			ok = q.node(at.ref).hasLink(c.Link)
		case i+1 < len(corners):
			_, ok = q.straight(c.Position, corners[i+1].Position, false)
		}
		if !ok {
			return false
		}
	}
	return true
}

func (n *node) hasLink(link *Link) bool {
	for i := n.walks; i < len(n.portals); i++ {
		if *n.portals[i].link == *link {
			return true
		}
	}
	return false
}

// graze is how far a straight walk may pass outside the mesh, in radii. Paths run exactly along edges and through vertices.
const graze = 0.003

// walk follows a line in plan across the mesh. It returns where it stops, and whether that is the target.
func (g *graph) walk(start place, target geom.Vec, mindCost bool) (geom.Vec, bool) {
	way := target.Sub(start.Vec).Flat()
	length, slack := way.Len(), float64(graze*g.walker.Radius)
	if length <= 10*slack {
		return start.Vec, math.Abs(target.Y-start.Y) <= 2*g.climb
	}
	way = way.Scale(1 / length)
	at, limit := start.ref, math.Inf(1)
	if mindCost {
		limit = g.node(at).cost
	}
	// A line crosses no polygon twice, unless the ground winds over itself.
	for range 2*g.nodeCount + 1 {
		n := g.node(at)
		reach, edge := length, &n.Vertices[0]
		for i := range n.Vertices {
			v := &n.Vertices[i]
			if closing, depth := float64(-way.X*v.InX)-float64(way.Z*v.InZ), v.Depth(start.X, start.Z)+slack; closing > 1e-9 && depth < reach*closing {
				reach, edge = depth/closing, v
			}
		}
		stop, arrived := start.AddScaled(way, geom.Max(reach, 0)), reach >= length-float64(10*slack)
		if !arrived {
			next, found := n.exit(edge, start.Vec, way, slack)
			if !found {
				next, found = g.pastVertex(at, stop, way)
			}
			if found && g.node(next).cost <= limit {
				at = next
				continue
			}
		}
		stop.X, stop.Z = n.Nearest(stop.X, stop.Z)
		stop.Y = g.sheet(at).Height(stop.X, stop.Z)
		return stop, arrived && math.Abs(stop.Y-target.Y) <= 2*g.climb
	}
	return start.Vec, false
}

// pastVertex returns the polygon in which a line goes on, if it has left another exactly at a vertex.
func (g *graph) pastVertex(from ref, stop, way geom.Vec) (ref, bool) {
	slack := graze * g.walker.Radius
	for _, v := range g.node(from).Vertices {
		if v.Sub(stop).Flat().Len2() > 400*slack*slack {
			continue
		}
		// The line may run along an edge, with the mesh on either side.
		for _, aside := range [2]float64{slack / 20, -slack / 20} {
			for next := range g.floorsAt(stop.AddScaled(way, 5*slack).AddScaled(geom.Vec{X: -way.Z, Z: way.X}, aside)) {
				if next.ref != from && math.Abs(next.Y-v.Y) <= 2*g.climb {
					return next.ref, true
				}
			}
		}
	}
	return from, false
}

// exit returns the polygon into which a line leaves this one by an edge, unless a wall is there.
func (n *node) exit(edge *tile.Vertex, origin, way geom.Vec, slack float64) (next ref, found bool) {
	best := -slack
	for i := range n.walks {
		p := &n.portals[i]
		if along := p.left.Sub(p.right); math.Abs(float64(along.X*edge.InX)+float64(along.Z*edge.InZ)) > slack/20 {
			continue
		}
		left, right := cross(way, p.left.Sub(origin)), -cross(way, p.right.Sub(origin))
		if margin := geom.Min(left, right); margin > best && left+right > 1e-9 {
			next, found, best = p.to, true, margin
		}
	}
	return next, found
}
