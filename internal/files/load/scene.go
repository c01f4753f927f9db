package load

import (
	"fmt"
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/surefoot-go/surefoot/collision"
	"github.com/surefoot-go/surefoot/collision/scene"
	"github.com/surefoot-go/surefoot/exact"
)

// Bounds is the least box around the points that it has been given.
type Bounds struct {
	collision.Volume
	begun bool
}

// Add grows the box to hold a point.
func (b *Bounds) Add(p mgl64.Vec3) {
	if !b.begun {
		*b = Bounds{collision.Volume{Min: p, Max: p}, true}
	}
	for i := range p {
		b.Min[i] = min(b.Min[i], p[i])
		b.Max[i] = max(b.Max[i], p[i])
	}
}

// AddGeometry adds the corners of triangles, as they are after a turn by yaw.
func (b *Bounds) AddGeometry(g collision.Geometry, yaw float64) {
	for _, t := range g {
		for _, p := range [...]mgl64.Vec3{t.A, t.B, t.C} {
			if yaw != 0 {
				p = exact.RotateY(p, yaw)
			}
			b.Add(p)
		}
	}
}

// Fit gives an object the place and size of the box, which is in the object's turned space.
func (b *Bounds) Fit(o *scene.Object) {
	o.Size = b.Max.Sub(b.Min)
	o.Centre = exact.RotateY(exact.Lerp(b.Min, b.Max, 0.5), o.Yaw).Add(mgl64.Vec3{})
	o.Position = mgl64.Vec3{o.Centre[0], b.Min[1], o.Centre[2]}
}

// CheckPoints reports a place in the game's space that no level can have.
func CheckPoints(points ...mgl64.Vec3) error {
	for _, p := range points {
		if !(max(math.Abs(p[0]), math.Abs(p[1]), math.Abs(p[2])) <= maxCoordinate) {
			return fmt.Errorf("it reaches %v, want a place within %.0f km of the origin", p, maxCoordinate/1000)
		}
	}
	return nil
}

// Value converts what encoding/json has decoded.
func Value(decoded any) scene.Value {
	var v scene.Value
	switch d := decoded.(type) {
	case string:
		v.Text = d
	case bool:
		v.Text, v.Bool = strconv.FormatBool(d), d
	case float64:
		v.Text, v.Number = strconv.FormatFloat(d, 'f', -1, 64), d
	case []any:
		for _, item := range d {
			v.Items = append(v.Items, Value(item))
		}
	case map[string]any:
		v.Fields = scene.Properties{}
		for name, field := range d {
			v.Fields[name] = Value(field)
		}
	}
	return v
}
