package collision

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/components"
	"github.com/surefoot-go/surefoot/internal/sim/geom"
)

// Zone is a part of space that steps can ask about. It stops nothing.
type Zone struct {
	// Name is unique among the level's zones.
	Name string
	// ID is the entity's network id, for a zone that was made during play. Such a zone has no Name.
	ID    components.NetID
	Shape components.Shape
	// Size is in metres, up to MaxSize.
	Size mgl64.Vec3
	// Position is its centre. With a Path, it and Yaw are in the path's space.
	Position mgl64.Vec3
	Yaw      float64
	Path     Path
	// Water makes characters swim in the zone, which must be a box. If the zone moves with a deck under
	// it, swimmers move with the deck.
	Water bool
	// Tag and Data are the game's own.
	Tag  uint16
	Data [4]float32
}

// MaxSize is the longest side of a zone, or of a box that is made during play, in metres.
const MaxSize = 10_000

// Validate reports the first thing wrong with the zone.
func (z *Zone) Validate() error {
	half := z.half()
	switch {
	case z.Shape > components.CylinderShape:
		return fmt.Errorf("its Shape is %d, which is none", z.Shape)
	case !(min(half.X, half.Y, half.Z) >= 0.0005 && geom.From(z.Size).Within(MaxSize)):
		return fmt.Errorf("its Size is %v, want 0.001 to %d m", z.Size, MaxSize)
	case !geom.From(z.Position).Within(maxReach) || !(geom.Vec{X: z.Yaw}).Within(maxReach):
		return fmt.Errorf("its Position and Yaw are %v and %v, want numbers within %g of zero", z.Position, z.Yaw, maxReach)
	case z.Water && z.Shape != components.BoxShape:
		return errors.New("it is Water, which must be a box")
	}
	for _, v := range z.Data {
		if v-v != 0 {
			return fmt.Errorf("its Data is %v, want finite numbers", z.Data)
		}
	}
	return validatePath(z.Path)
}

func (l *Level) validateZones() error {
	named := make(map[string]int, len(l.Zones))
	for i := range l.Zones {
		z := &l.Zones[i]
		if first, taken := named[z.Name]; taken {
			return fmt.Errorf("level: Zones[%d] and Zones[%d] are both named %q", first, i, z.Name)
		}
		named[z.Name] = i
		err := z.Validate()
		if z.Name == "" || z.ID != 0 {
			err = errors.New("it needs a Name, and no ID")
		}
		if err != nil {
			return fmt.Errorf("level: Zones[%d] %q: %w", i, z.Name, err)
		}
	}
	return nil
}

func (z *Zone) hash(d *geom.Digest) {
	d.String("zone " + z.Name)
	d.Word(uint64(z.Shape)<<16 | uint64(z.Tag))
	d.Vec(geom.From(z.Size))
	d.Vec(geom.From(z.Position))
	d.Float(z.Yaw)
	for _, v := range z.Data {
		d.Float(float64(v))
	}
	if z.Water {
		d.String("water")
	}
	hashPath(d, z.Path)
}

// half returns half of the zone's extent along each of its own axes.
func (z *Zone) half() geom.Vec {
	half := geom.From(z.Size).Scale(0.5)
	switch z.Shape {
	case components.SphereShape:
		return geom.Vec{X: half.X, Y: half.X, Z: half.X}
	case components.CylinderShape:
		return geom.Vec{X: half.X, Y: half.Y, Z: half.X}
	}
	return half
}

func (z *Zone) bounds() geom.Box {
	half, centre := z.half(), geom.From(z.Position)
	arm, height := half.Flat().Len(), half.Y
	if z.Path == nil {
		reach := geom.Vec{X: arm, Y: height, Z: arm}
		return geom.Box{Lo: centre.Sub(reach), Hi: centre.Add(reach)}
	}
	arm += centre.Flat().Len()
	return along(z.Path, geom.Box{Lo: geom.Vec{X: -arm, Y: centre.Y - height, Z: -arm}, Hi: geom.Vec{X: arm, Y: centre.Y + height, Z: arm}})
}

// At returns the zone's centre and yaw at a world time, and how it is moving.
func (z *Zone) At(t time.Duration) Pose {
	if z.Path == nil {
		return Pose{Position: z.Position, Yaw: z.Yaw}
	}
	pose := z.Path.At(t)
	if z.Position != (mgl64.Vec3{}) {
		centre := pose.ToWorld(z.Position)
		pose.Velocity = pose.VelocityAt(centre)
		pose.Position = centre
	}
	pose.Yaw += z.Yaw
	return pose
}
