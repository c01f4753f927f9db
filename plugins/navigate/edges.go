package navigate

import (
	"slices"

	"github.com/surefoot-go/surefoot/nav"
)

const (
	// wallSight is how far ahead a follower minds the mesh's edges, in metres.
	wallSight = 0.8
	// overhang lengthens each edge, in metres, so that no direction slips between two.
	overhang = 0.05
)

func (n *navigator) edgesNear(f *follower) []nav.Edge {
	if n.edges = n.edges[:0]; f.mesh != nil && !f.offMesh {
		n.edges = f.mesh.Edges(n.edges, f.state.Position, wallSight)
	}
	// A follower is never further off the mesh than its nearest edge is. An edge that it is further
	// behind is round a corner, as at the end of a thin wall, and would turn the follower back.
	nearest := wallSight
	for i := range n.edges {
		nearest = min(nearest, f.at.toSegment(flatOf(n.edges[i].A), flatOf(n.edges[i].B)))
	}
	n.edges = slices.DeleteFunc(n.edges, func(e nav.Edge) bool {
		return -f.at.sub(flatOf(e.A)).dot(flat{e.Inward[0], e.Inward[1]}) > nearest+overhang
	})
	return n.edges
}

// isBehind reports whether an edge is on the other side of a wall, given how far the follower is on
// the edge's walkable side. At a ledge a character can stand nearly twice its radius off the mesh.
func (f *follower) isBehind(inside float64) bool { return inside < -1.9*f.state.Capsule.Radius }

// clearance returns the share of wallSight that the follower can walk in a direction and stay on the
// mesh. A direction that runs into an edge at once, at a shallow angle, is first turned along that edge.
func (s *sampler) clearance(way flat) (flat, float64) {
	const atOnce, shallow = 0.1, 0.45
	free, inward := s.toEdge(way)
	if closing := -way.dot(inward); free < atOnce && closing < shallow {
		way = way.add(inward.scale(closing)).unit()
		free, _ = s.toEdge(way)
	}
	return way, free / wallSight
}

// toEdge returns the distance to the first edge in a direction, up to wallSight, and that edge's normal.
func (s *sampler) toEdge(way flat) (free float64, normal flat) {
	free = wallSight
	for i := range s.edges {
		e := &s.edges[i]
		inward, from := flat{e.Inward[0], e.Inward[1]}, s.follower.at.sub(flatOf(e.A))
		closing, inside := -way.dot(inward), from.dot(inward)
		if closing < 0.01 || s.follower.isBehind(inside) || max(inside, 0) >= free*closing {
			continue
		}
		distance := max(inside, 0) / closing
		along, length := flatOf(e.B).sub(flatOf(e.A)).split()
		if at := from.add(way.scale(distance)).dot(along); at > -overhang && at < length+overhang {
			free, normal = distance, inward
		}
	}
	return free, normal
}

// keepOnMesh turns a choice inwards if the follower is being carried over an edge, by its own speed or by sliding off a neighbour.
func (s *sampler) keepOnMesh(c choice) choice {
	// The follower reckons lead seconds ahead, and bears going so many radii over an edge, which a wall would prevent anyway.
	const lead, borne, firmness = 0.15, 0.3, 2
	f, push := s.follower, flat{}
	// A follower that stands is carried nowhere, and one that is wedged against a wall must be free to back out along it.
	const standing = 0.3 // m/s
	if flatOf(f.state.Velocity).length() < standing {
		return c
	}
	for i := range s.edges {
		e := &s.edges[i]
		inward, from := flat{e.Inward[0], e.Inward[1]}, f.at.sub(flatOf(e.A))
		inside := from.dot(inward)
		over := -(inside+float64(lead*flatOf(f.state.Velocity).dot(inward)))/f.state.Capsule.Radius - borne
		if over <= 0 || f.isBehind(inside) {
			continue
		}
		along, length := flatOf(e.B).sub(flatOf(e.A)).split()
		if at := from.dot(along); at > -overhang && at < length+overhang {
			push = push.add(inward.scale(firmness * over))
		}
	}
	if push == (flat{}) {
		return c
	}
	return choice{c.way.add(push).unit(), max(c.safe/(1+push.length()), squeeze)}
}
