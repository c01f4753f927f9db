package collision

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
)

// MaxContacts is the most contacts that one move reports. Asking for the contacts
// of a move that had more makes Update return an error.
const MaxContacts = 256

// Contact is something that a character touched during a move.
type Contact struct {
	// Point is where the character first touched it, and Normal points from there to the character.
	Point, Normal mgl64.Vec3
	// Material is the surface's material, or empty.
	Material string
	// Body is the body that was touched, or nil.
	Body *Body
	// Character is the character that was touched, or zero.
	Character components.NetID
	// Floor says that it is level enough to stand on. Otherwise it is a wall or a ceiling.
	Floor bool
}
