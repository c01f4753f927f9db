package collision

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/exact"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Surface says how a material acts on a character that stands on it.
type Surface struct {
	// Material is matched with Triangle.Material in any letter case.
	Material string
	// Friction scales a walker's acceleration, braking and steering. Plain
	// ground has 1, and ice about 0.1. For a conveyor the default is 1.
	Friction float64
	// Conveyor is the horizontal velocity at which the surface carries a walker, in m/s. On a
	// body it is in the body's own space, and so turns with the body. A jump keeps it.
	Conveyor mgl64.Vec3
}

// ConveyorOn returns Conveyor along the world's axes, for a body with a pose.
func (s Surface) ConveyorOn(body Pose) mgl64.Vec3 { return exact.RotateY(s.Conveyor, body.Yaw) }

// SurfaceOf returns the entry in Surfaces for a material, or else plain ground.
func (l *Level) SurfaceOf(material string) Surface {
	if l != nil {
		for i := range l.Surfaces {
			if s := &l.Surfaces[i]; strings.EqualFold(s.Material, material) {
				return Surface{s.Material, cmp.Or(s.Friction, 1), s.Conveyor}
			}
		}
	}
	return Surface{Material: material, Friction: 1}
}

// Friction returns the friction of a material, which is 1 unless Surfaces has it.
func (l *Level) Friction(material string) float64 { return l.SurfaceOf(material).Friction }

// ConveyorUnder returns the velocity of the conveyor that a character stands on, relative to the
// conveyor's body. It is zero on any other floor, and costs no query in a level that has no conveyor.
func (m Moment) ConveyorUnder(feet mgl64.Vec3, radius float64) mgl64.Vec3 {
	// margin allows for a drawn position, which is a little above or below the floor.
	const margin = 0.1
	if !m.level.hasConveyor() {
		return mgl64.Vec3{}
	}
	foot := Capsule{Position: feet.Add(mgl64.Vec3{0, margin, 0}), Radius: radius}
	hit, found := m.Sweep(foot, mgl64.Vec3{0, -2 * margin, 0})
	if !found {
		return mgl64.Vec3{}
	}
	return m.level.SurfaceOf(hit.Material).ConveyorOn(m.level.Pose(int(hit.Deck)-1, m.time))
}

func (l *Level) hasConveyor() bool {
	for i := 0; l != nil && i < len(l.Surfaces); i++ {
		if l.Surfaces[i].Conveyor != (mgl64.Vec3{}) {
			return true
		}
	}
	return false
}

func (l *Level) validateSurfaces() error {
	const fastestConveyor = 1000
	for i, s := range l.Surfaces {
		if s.Conveyor[1] != 0 || !geom.From(s.Conveyor).Within(fastestConveyor) {
			return fmt.Errorf("level: Surfaces[%d] %q has Conveyor %v, want a Y of 0 and at most %d m/s", i, s.Material, s.Conveyor, fastestConveyor)
		}
		if hasDefault := s.Friction == 0 && s.Conveyor != (mgl64.Vec3{}); !hasDefault && !(s.Friction > 0 && s.Friction <= 100) {
			return fmt.Errorf("level: Surfaces[%d] %q has Friction %g, want above 0 and at most 100", i, s.Material, s.Friction)
		}
		for j, earlier := range l.Surfaces[:i] {
			if strings.EqualFold(earlier.Material, s.Material) {
				return fmt.Errorf("level: Surfaces[%d] and Surfaces[%d] are both for %q", j, i, s.Material)
			}
		}
	}
	return nil
}
