package navigate

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/ecs"
	"github.com/surefoot-go/surefoot/plugins/debugdraw"
)

// lift keeps lines clear of the floor, in metres.
var lift = mgl64.Vec3{0, 0.03, 0}

// draw is a debugdraw.Source. It draws the meshes that followers are on, or with no follower every mesh, and the paths.
func (n *navigator) draw(dst []debugdraw.Line, around mgl64.Vec3, metres float64) []debugdraw.Line {
	line := func(kind debugdraw.Kind, from, to mgl64.Vec3) {
		if flatOf(around).toSegment(flatOf(from), flatOf(to)) <= metres && min(from[1], to[1]) <= around[1]+metres && max(from[1], to[1]) >= around[1]-metres {
			dst = append(dst, debugdraw.Line{From: from.Add(lift), To: to.Add(lift), Kind: kind})
		}
	}
	for _, m := range n.meshes.all {
		used := slices.ContainsFunc(n.followers, func(f *follower) bool { return f.mesh == m })
		if m.err != nil || !used && len(n.followers) > 0 {
			continue
		}
		for polygon := range m.Polygons() {
			for i, corner := range polygon.Corners {
				line(debugdraw.MeshLine, corner, polygon.Corners[(i+1)%len(polygon.Corners)])
			}
		}
		for link := range m.Links() {
			line(debugdraw.LinkLine, link.From, link.To)
		}
	}
	for _, f := range n.followers {
		state := ecs.Get[components.Movement](n.app, f.entity)
		if state == nil || f.status == Idle || f.resting {
			continue
		}
		from := state.Position
		for _, corner := range f.ahead() {
			line(debugdraw.PathLine, from, corner.Position)
			from = corner.Position
		}
	}
	return dst
}
