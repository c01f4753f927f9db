package world

import (
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/exact"
)

// This file frees a loose object round which a body has been built, placed or switched on.

// waysOut are in a body's own space. The first is up.
var waysOut = [...]mgl64.Vec3{{0, 1, 0}, {0, 0, -1}, {0, 0, 1}, {-1, 0, 0}, {1, 0, 0}}

var bodyLists = sync.Pool{New: func() any { return new([]int) }}

// enclosure is a body that has a point inside it.
type enclosure struct {
	yaw float64
	// exits are the distances from the point to the body's surface, along waysOut.
	exits [len(waysOut)]float64
}

// enclosureOf returns the first body that has a point inside it.
func enclosureOf(level collision.Moment, point mgl64.Vec3) (e enclosure, found bool) {
	near := bodyLists.Get().(*[]int)
	defer bodyLists.Put(near)
	*near = level.Level().BodiesNear((*near)[:0], collision.Volume{Min: point, Max: point}, level.Time(), level.Time())
	for _, index := range *near {
		if body := level.Body(index); body.Mesh != nil && !body.OneWay && level.IsOn(index) {
			pose := level.Level().Pose(index, level.Time())
			if exits, inside := exitsOf(body.Mesh, pose.ToLocal(point)); inside {
				return enclosure{pose.Yaw, exits}, true
			}
		}
	}
	return e, false
}

// exitsOf reports whether every way out of a mesh begins with the back of a face, and how far off those faces are.
func exitsOf(mesh *collision.Mesh, point mgl64.Vec3) (exits [len(waysOut)]float64, inside bool) {
	lo, hi := mesh.Bounds()
	if !(collision.Volume{Min: lo, Max: hi}).Contains(point) {
		return exits, false
	}
	sight := exact.Distance(lo, hi)
	for i, way := range waysOut {
		hit, face, found := mesh.RayFace(point, exact.Scale(way, sight))
		if !found || exact.Dot(exact.Cross(face.B.Sub(face.A), face.C.Sub(face.A)), way) <= 0 {
			return exits, false
		}
		exits[i] = float64(hit.Fraction * sight)
	}
	return exits, true
}

// freed returns the centre of a ball, moved out of any body that encloses it by the nearest side that is free. It
// never crosses the level's static geometry. With no side free it goes up, and the next step goes on from there.
func freed(level collision.Moment, centre mgl64.Vec3, radius float64) mgl64.Vec3 {
	e, found := enclosureOf(level, centre)
	if !found {
		return centre
	}
	static := (&collision.Level{Solid: level.Level().Solid}).At(0, nil)
	best, nearest := centre, math.Inf(1)
	for i, exit := range e.exits {
		way := exact.Scale(exact.RotateY(waysOut[i], e.yaw), exit+radius)
		if _, crosses := static.Ray(centre, way); crosses || exit >= nearest {
			continue
		}
		if _, taken := enclosureOf(level, centre.Add(way)); !taken {
			best, nearest = centre.Add(way), exit
		} else if i == 0 {
			best = centre.Add(way)
		}
	}
	return best
}
