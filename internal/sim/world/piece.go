package world

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Shape is a form, ready for queries. Pieces of one form share it.
type Shape struct {
	form components.Form
	mesh *collision.Mesh
	// local holds it in its own space, and swept holds it at any yaw.
	local, swept geom.Box
}

// shapeCache keeps the shapes of recent forms. Each goroutine needs its own.
type shapeCache map[components.Form]*Shape

// of returns the shape of a form that the scenery's Check has passed.
func (c *shapeCache) of(s *Scenery, form *components.Form) *Shape {
	// A game whose pieces all differ gains nothing by the table.
	const mostShapes = 4096
	if known := (*c)[*form]; known != nil {
		return known
	}
	if *c == nil || len(*c) == mostShapes {
		*c = shapeCache{}
	}
	h, half := &Shape{form: *form}, geom.From(form.Size).Scale(0.5)
	(*c)[*form] = h
	// Forms that differ only in the sign of a zero share a shape, and each end may have seen either first.
	h.form.Size = h.form.Size.Add(mgl64.Vec3{})
	for i := range h.form.Data {
		h.form.Data[i] += 0
	}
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
func (h *Shape) at(pose collision.Pose) geom.Box {
	sin, cos := exact.SinCos(pose.Yaw)
	half := h.local.Hi.Sub(h.local.Lo).Scale(0.5)
	centre := h.local.Lo.Add(half).Turned(sin, cos).Add(geom.From(pose.Position))
	sin, cos = math.Abs(sin), math.Abs(cos)
	half.X, half.Z = float64(half.X*cos)+float64(half.Z*sin), float64(half.X*sin)+float64(half.Z*cos)
	box := geom.Box{Lo: centre.Sub(half), Hi: centre.Add(half)}
	box.Grow(geom.Slack)
	return box
}

// object is a shape on a path, as a level's queries take it. It has a body or a zone, unless it is a loose ball.
type object struct {
	*Shape
	body *collision.Body
	zone *collision.Zone
}

func (h *Shape) on(path collision.Path, id components.NetID) object {
	switch {
	case h.form.Solid:
		return h.in(new(collision.Body), nil, path, id)
	case h.form.Loose == 0:
		return h.in(nil, new(collision.Zone), path, id)
	}
	return object{Shape: h}
}

// in is on, in the caller's memory.
func (h *Shape) in(body *collision.Body, zone *collision.Zone, path collision.Path, id components.NetID) object {
	switch f := &h.form; {
	case f.Solid:
		*body = collision.Body{ID: id, Mesh: h.mesh, OneWay: f.OneWay, Path: path}
		return object{Shape: h, body: body}
	case f.Loose == 0:
		*zone = collision.Zone{ID: id, Shape: f.Shape, Size: f.Size, Water: f.Water, Tag: f.Tag, Data: f.Data, Path: path}
		return object{Shape: h, zone: zone}
	}
	return object{Shape: h}
}

// Form returns all of a piece that does not move.
func (h *Shape) Form() *components.Form { return &h.form }

// Piece is a body or a zone as one snapshot had it. It never changes, and is the same on server and client.
type Piece struct {
	object
	ID     components.NetID
	Places uint8
	// box holds a piece that does not move. off says that nothing collides with the piece.
	moves, off bool
	box        geom.Box
	Motion     Motion
}

func newPiece(h *Shape, id components.NetID, motion Motion, places uint8) *Piece {
	// A move that reads a piece reads its body or zone too, so the two are allocated together.
	var p *Piece
	var body *collision.Body
	var zone *collision.Zone
	if h.form.Solid {
		both := new(struct {
			Piece
			collision.Body
		})
		p, body = &both.Piece, &both.Body
	} else {
		both := new(struct {
			Piece
			collision.Zone
		})
		p, zone = &both.Piece, &both.Zone
	}
	p.Places = places
	p.set(h, id, &motion)
	p.object = h.in(body, zone, &p.Motion, id)
	return p
}

// set fills in all but the piece's object.
func (p *Piece) set(h *Shape, id components.NetID, motion *Motion) {
	p.ID, p.Motion, p.box = id, *motion, h.at(motion.At(motion.Since))
	p.moves, p.off = motion.Moves() || h.form.Loose != 0 && motion.For > 0, isOff(&h.form, motion)
}

// Sample is a piece as a move has it, whether or not anything collides with it.
type Sample struct {
	*Shape
	ID     components.NetID
	Motion *Motion
	index  int
}

func (p *Piece) asSample(index int) Sample { return Sample{p.Shape, p.ID, &p.Motion, index} }

// Number returns what Movement.Deck holds for those who ride the piece.
func (p *Sample) Number() uint16 { return uint16(p.index + 1) }

// Bounds returns a box that holds the piece between two world times.
func (p *Piece) Bounds(from, to time.Duration) geom.Box {
	switch {
	case !p.moves:
		return p.box
	case p.form.Loose != 0:
		return p.swept.Plus(p.Motion.flightRange(to))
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

func volumeOf(b geom.Box) collision.Volume {
	return collision.Volume{Min: b.Lo.Vec3(), Max: b.Hi.Vec3()}
}

// Signature stands for a body's shape and tag, which outlast a restart of the server.
func (h *Shape) Signature() uint64 {
	d := geom.NewDigest()
	d.Word(h.mesh.Hash())
	d.Word(uint64(h.form.Tag))
	return d.Sum()
}
