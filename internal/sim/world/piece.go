package world

import (
	"math"
	"time"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// shape is a form, ready for queries. Pieces of one form share it.
type shape struct {
	form components.Form
	mesh *collision.Mesh
	// local holds it in its own space, and swept holds it at any yaw.
	local, swept geom.Box
}

// shapeOf returns the shape of a form that Check has passed.
func (s *Scenery) shapeOf(form *components.Form) *shape {
	// A game whose pieces all differ gains nothing by the table.
	const mostShapes = 4096
	if known := s.shapes[*form]; known != nil {
		return known
	}
	if s.shapes == nil || len(s.shapes) == mostShapes {
		s.shapes = map[components.Form]*shape{}
	}
	h, half := &shape{form: *form}, geom.From(form.Size).Scale(0.5)
	s.shapes[*form] = h
	switch {
	case !form.Solid:
		if form.Shape == components.SphereShape {
			half.Y = half.X
		}
		if form.Shape != components.BoxShape {
			half.Z = half.X
		}
		arm := half.Flat().Len()
		h.local = geom.Box{Lo: half.Neg(), Hi: half}
		h.swept = geom.Box{Lo: geom.Vec{X: -arm, Y: -half.Y, Z: -arm}, Hi: geom.Vec{X: arm, Y: half.Y, Z: arm}}
		return h
	case form.Mesh != 0:
		h.mesh = s.Meshes[form.Mesh-1]
	default:
		box := collision.Box(half.Neg().Vec3(), half.Vec3())
		if form.Material != 0 {
			box = box.WithMaterial(s.Materials[form.Material-1])
		}
		h.mesh, _ = collision.NewMesh(box) // Check has bounded its size
	}
	h.local = *(*geom.Tree)(h.mesh).Bounds()
	h.swept = (*geom.Tree)(h.mesh).Swept()
	return h
}

// at returns a box that holds the shape at a pose.
func (h *shape) at(pose collision.Pose) geom.Box {
	sin, cos := exact.SinCos(pose.Yaw)
	half := h.local.Hi.Sub(h.local.Lo).Scale(0.5)
	centre := h.local.Lo.Add(half).Turned(sin, cos).Add(geom.From(pose.Position))
	sin, cos = math.Abs(sin), math.Abs(cos)
	half.X, half.Z = float64(half.X*cos)+float64(half.Z*sin), float64(half.X*sin)+float64(half.Z*cos)
	box := geom.Box{Lo: centre.Sub(half), Hi: centre.Add(half)}
	box.Grow(geom.Slack)
	return box
}

// object is a shape on a path, as a level's queries take it. It has a body or a zone.
type object struct {
	*shape
	body *collision.Body
	zone *collision.Zone
}

func (h *shape) on(path collision.Path, id components.NetID) object {
	f := &h.form
	if f.Solid {
		return object{shape: h, body: &collision.Body{ID: id, Mesh: h.mesh, OneWay: f.OneWay, Path: path}}
	}
	return object{shape: h, zone: &collision.Zone{ID: id, Shape: f.Shape, Size: f.Size, Water: f.Water, Tag: f.Tag, Data: f.Data, Path: path}}
}

// Piece is a body or a zone as one snapshot had it. It never changes, and is the same on server and client.
type Piece struct {
	object
	ID     components.NetID
	Motion Motion
	Places uint8
	// box holds a piece that does not move.
	box   geom.Box
	moves bool
}

func newPiece(h *shape, id components.NetID, motion Motion, places uint8) *Piece {
	p := &Piece{ID: id, Motion: motion, Places: places, moves: motion.Moves(), box: h.at(motion.At(motion.Since))}
	p.object = h.on(&p.Motion, id)
	return p
}

// Form returns all of the piece that does not move.
func (p *Piece) Form() *components.Form { return &p.form }

// Bounds returns a box that holds the piece between two world times.
func (p *Piece) Bounds(from, to time.Duration) geom.Box {
	if !p.moves {
		return p.box
	}
	return p.swept.Plus(p.Motion.places(from, to))
}

// Around returns a box that holds the piece for as long as any move may collide with it, given the world time now.
// The box of a nil piece is empty.
func (p *Piece) Around(now time.Duration) geom.Box {
	if p == nil {
		return geom.Nowhere()
	}
	return p.Bounds(now-filedFor, now+filedFor)
}

func boxOf(v collision.Volume) geom.Box { return geom.Box{Lo: geom.From(v.Min), Hi: geom.From(v.Max)} }

// Signature stands for a body's shape and tag, which outlast a restart of the server.
func (h *shape) Signature() uint64 {
	d := geom.NewDigest()
	d.Word(h.mesh.Hash())
	d.Word(uint64(h.form.Tag))
	return d.Sum()
}
