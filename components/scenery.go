package components

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"
)

// Shape is a zone's shape. Each shape is upright, and lies about its centre.
type Shape uint8

// The shapes, and what each takes from a Size.
const (
	// BoxShape has X, Y and Z as its sides.
	BoxShape Shape = iota
	// SphereShape has X as its diameter.
	SphereShape
	// CylinderShape has X as its diameter and Y as its height.
	CylinderShape
)

// Scenery is a body or a zone that has been made during play. Package scenery writes it, and says where
// it is drawn. A client has the newest value that it was sent.
type Scenery struct {
	Form   Form
	Motion Motion
	// Number is the Movement.Deck of the characters that ride the piece.
	Number uint16
	// Places counts the piece's teleports by scenery.Place, which are not smoothed.
	Places uint8
}

// Form is all of a piece of scenery that does not move.
type Form struct {
	Solid, Water, OneWay bool
	Shape                Shape
	// Loose is zero unless the piece is a loose object. It then numbers the object's scenery.Flight, from 1.
	Loose uint8
	// Mesh and Material count from 1 in scenery.Plugin's lists, and are zero for none.
	Mesh, Material uint16
	Tag            uint16
	Size           mgl64.Vec3
	Data           [4]float32
}

// Motion is a pose at one world time, and how it goes on from there. A loose object
// goes on by its flight function while For is not zero, and any other piece in a straight line.
type Motion struct {
	Since time.Duration
	// For is how long the motion lasts after the world time Since. Zero means for ever.
	For      time.Duration
	Position mgl64.Vec3
	Yaw      float64
	Velocity mgl64.Vec3
	Spin     float64
	// Holder is the character that carries a loose object, or zero. Grip is then the object's
	// place in the holder's own space, and Position is only near the holder.
	Grip   mgl64.Vec3
	Holder NetID
	// Choices counts the times that the piece has been steered, placed or kicked, in a game whose steps can edit
	// scenery. It wraps from 255 to 1. The server uses it to detect a step that acted on an outdated motion.
	Choices uint8
}

// Riding is where a character's last move had the piece of scenery that it stands on. Only the framework writes it.
type Riding struct {
	// Deck is zero unless the character stands on a piece, whose entity is ID.
	Deck     uint16
	ID       NetID
	Position mgl64.Vec3
	Yaw      float64
	Velocity mgl64.Vec3
	Spin     float64
}
