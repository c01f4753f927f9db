package scene

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/exact"
)

// Footing is a component that remembers the triangle under a character, so that most frames cast no ray.
type Footing struct {
	known bool
	// point is on the triangle, and gap is how far the character's feet were over it.
	point, normal mgl64.Vec3
	gap           float64
	// corners are seen from above, relative to point, and run counter-clockwise.
	corners [3][2]float32
}

// Ground returns the surface under a point, if it is within reach and not too steep to walk on.
func (s *Scene) Ground(from mgl64.Vec3, reach float64, settings *components.Settings) (collision.Hit, bool) {
	hit, found := s.Level.Ray(from, mgl64.Vec3{0, -reach, 0})
	return hit, found && isWalkable(hit.Normal, settings)
}

func isWalkable(normal mgl64.Vec3, settings *components.Settings) bool {
	// A slope that is modelled at the limit may be stored a little over it.
	const rounding = 1e-3
	_, steepest := exact.SinCos(settings.SlopeLimit)
	return normal[1] > max(steepest-rounding, rounding)
}

// Floor returns the normal of the walkable ground under the middle of a character that is drawn with its feet at a place.
func (s *Scene) Floor(c *Character, feet mgl64.Vec3) (normal mgl64.Vec3, found bool) {
	f, state, settings := c.Footing, c.State, c.Settings
	if state.Deck == 0 && f.isUnder(feet) {
		return f.normal, true
	}
	radius := state.Capsule.Radius
	hit, face, found := s.Level.RayFace(feet.Add(mgl64.Vec3{0, radius, 0}), mgl64.Vec3{0, -radius - radius - settings.StepHeight, 0})
	found = found && isWalkable(hit.Normal, settings)
	// A body can move or go, so only the level's still ground is remembered.
	*f = Footing{known: found && hit.Body == nil, point: hit.Point, normal: hit.Normal, gap: feet[1] - hit.Point[1]}
	for i, corner := range [...]mgl64.Vec3{face.A, face.B, face.C} {
		f.corners[i] = [2]float32{float32(corner[0] - hit.Point[0]), float32(corner[2] - hit.Point[2])}
	}
	if side(f.corners[0], f.corners[1], float64(f.corners[2][0]), float64(f.corners[2][1])) < 0 {
		f.corners[0], f.corners[1] = f.corners[1], f.corners[0]
	}
	return hit.Normal, found
}

// isUnder reports whether some feet are over the triangle, and have not stepped onto anything that lies on it.
func (f *Footing) isUnder(feet mgl64.Vec3) bool {
	const leastStep = 0.02
	way := feet.Sub(f.point)
	return f.known && math.Abs(exact.Dot(way, f.normal)/f.normal[1]-f.gap) < leastStep &&
		side(f.corners[0], f.corners[1], way[0], way[2]) >= 0 &&
		side(f.corners[1], f.corners[2], way[0], way[2]) >= 0 &&
		side(f.corners[2], f.corners[0], way[0], way[2]) >= 0
}

// side is positive for a point on the left of an edge.
func side(from, to [2]float32, x, z float64) float64 {
	return exact.Mul(float64(to[0]-from[0]), z-float64(from[1])) - exact.Mul(float64(to[1]-from[1]), x-float64(from[0]))
}
