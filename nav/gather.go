package nav

import (
	"math"
	"strings"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
	"github.com/surefoot-go/surefoot/nav/internal/tile"
)

// gatherer collects what one tile is baked from. It is the scratch space of one goroutine.
type gatherer struct {
	scene   geom.Scene
	foreign collision.Geometry
	faces   []tile.Face
	areas   []tile.Area
}

func (g *gatherer) gather(w *world, index int32) {
	box := w.box(index, w.halo())
	level := w.near(box)
	g.fillScene(w, level, box)
	g.faces = g.faces[:0]
	var like tile.Face
	var material string
	var passed bool
	for i, t := range g.scene.Tris {
		if name := g.scene.Material(t); i == 0 || name != material {
			material, passed = name, level.LayersOf(name)&w.options.Settings.Passes != 0
			like.OneWay = level.IsOneWay(name)
			like.Cost = float32(w.costOf(func(c *Cost) bool { return c.Material != "" && strings.EqualFold(c.Material, name) }))
		}
		if !passed {
			g.faces = append(g.faces, tile.Face{Tri: *t, Cost: like.Cost, OneWay: like.OneWay || t.Body != 0 && level.Bodies[t.Body-1].OneWay})
		}
	}
	g.areas = g.areas[:0]
	for i := range level.Zones {
		z := &level.Zones[i]
		if z.Water {
			// A character swims once its chest is under water.
			const chest = 0.6
			g.areas = append(g.areas, areaOf(z, math.Inf(1), chest*w.walker.Height, chest*w.walker.Height))
		}
		dry := *z
		dry.Water = false
		if cost := w.costOfZone(&dry); cost > 1 {
			g.areas = append(g.areas, areaOf(z, cost, 0, w.walker.Height))
		}
	}
}

func (g *gatherer) fillScene(w *world, level *collision.Level, box geom.Box) {
	mesh, isMesh := level.Solid.(*collision.Mesh)
	g.scene.Reset((*geom.Tree)(mesh), &box)
	if !isMesh && level.Solid != nil {
		lo, hi := box.Lo.Vec3(), box.Hi.Vec3()
		lo[1], hi[1] = w.bounds.Lo.Y, w.bounds.Hi.Y+w.walker.Height
		g.foreign = level.Solid.AppendTriangles(g.foreign[:0], lo, hi)
		for _, t := range g.foreign {
			g.scene.Add(geom.From(t.A), geom.From(t.B), geom.From(t.C), t.Material, 0)
		}
	}
	for i := range min(len(level.Bodies), math.MaxUint16) {
		pose := level.Pose(i, 0)
		place := geom.Placement{Position: geom.From(pose.Position)}
		place.Sin, place.Cos = exact.SinCos(pose.Yaw)
		g.scene.AddPlaced((*geom.Tree)(level.Bodies[i].Mesh), &place, &box, uint16(i+1))
	}
	if w.floorless {
		// The floor is everywhere.
		floor := box
		a, c := geom.Vec{X: floor.Lo.X, Y: w.options.PlaneAt, Z: floor.Lo.Z}, geom.Vec{X: floor.Hi.X, Y: w.options.PlaneAt, Z: floor.Hi.Z}
		g.scene.Add(a, geom.Vec{X: a.X, Y: a.Y, Z: c.Z}, c, "", 0)
		g.scene.Add(a, c, geom.Vec{X: c.X, Y: a.Y, Z: a.Z}, "", 0)
	}
}

// areaOf returns the ground where a zone touches the capsule's axis between two heights above the feet.
func areaOf(z *collision.Zone, cost, low, high float64) tile.Area {
	half, place := halfOf(z), geom.Placement{Position: geom.From(z.Position)}
	place.Sin, place.Cos = exact.SinCos(z.Yaw)
	return tile.Area{Box: (&piece{zone: *z}).box(), Cost: float32(cost), Holds: func(feet geom.Vec) bool {
		const rounding = 1e-3
		p := place.ToLocal(feet)
		p.Y = geom.Clamp(0, p.Y+low-rounding, p.Y+high)
		switch z.Shape {
		case components.SphereShape:
			return p.Len() <= half.X
		case components.CylinderShape:
			return p.Flat().Len() <= half.X && math.Abs(p.Y) <= half.Y
		}
		return math.Abs(p.X) <= half.X && math.Abs(p.Y) <= half.Y && math.Abs(p.Z) <= half.Z
	}}
}
