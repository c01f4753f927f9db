// Package geom is the geometry under package collision and the motor: upright
// capsules against triangles, and a tree that finds the triangles near a box.
// Every product that feeds a sum is rounded first, so all targets agree to the bit.
package geom

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Vec is a vector that Go keeps in registers, which it does not do for mgl64.Vec3.
type Vec struct{ X, Y, Z float64 }

// Up is the unit vector against gravity.
var Up = Vec{Y: 1}

// From converts from the public vector type.
func From(v mgl64.Vec3) Vec { return Vec{v[0], v[1], v[2]} }

// Vec3 converts to the public vector type.
func (a Vec) Vec3() mgl64.Vec3 { return mgl64.Vec3{a.X, a.Y, a.Z} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Neg returns -a.
func (a Vec) Neg() Vec { return Vec{-a.X, -a.Y, -a.Z} }

// Scale returns a * s.
func (a Vec) Scale(s float64) Vec { return Vec{float64(a.X * s), float64(a.Y * s), float64(a.Z * s)} }

// AddScaled returns a + b * s.
func (a Vec) AddScaled(b Vec, s float64) Vec {
	return Vec{a.X + float64(b.X*s), a.Y + float64(b.Y*s), a.Z + float64(b.Z*s)}
}

// Dot returns the dot product.
func (a Vec) Dot(b Vec) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// FlatDot returns the dot product of the horizontal parts.
func (a Vec) FlatDot(b Vec) float64 { return float64(a.X*b.X) + float64(a.Z*b.Z) }

// Cross returns the cross product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Len2 returns the squared length.
func (a Vec) Len2() float64 { return float64(a.X*a.X) + float64(a.Y*a.Y) + float64(a.Z*a.Z) }

// Len returns the length.
func (a Vec) Len() float64 { return math.Sqrt(a.Len2()) }

// Unit returns a at length 1, or zero if it has no direction.
func (a Vec) Unit() Vec {
	length := a.Len()
	if length < 1e-100 {
		return Vec{}
	}
	return Vec{a.X / length, a.Y / length, a.Z / length}
}

// Flat returns the horizontal part.
func (a Vec) Flat() Vec { return Vec{a.X, 0, a.Z} }

// Raised returns a moved up by dy.
func (a Vec) Raised(dy float64) Vec { return Vec{a.X, a.Y + dy, a.Z} }

// Turned returns a turned left by the yaw with this sine and cosine.
func (a Vec) Turned(sin, cos float64) Vec {
	return Vec{float64(a.X*cos) + float64(a.Z*sin), a.Y, float64(a.Z*cos) - float64(a.X*sin)}
}

// Within reports whether every coordinate is a number no further than limit from zero.
func (a Vec) Within(limit float64) bool {
	return -limit <= a.X && a.X <= limit && -limit <= a.Y && a.Y <= limit && -limit <= a.Z && a.Z <= limit
}

// Box is an axis-aligned box.
type Box struct{ Lo, Hi Vec }

// Contains reports whether c lies wholly in b.
func (b *Box) Contains(c *Box) bool {
	return c.Lo.X >= b.Lo.X && c.Hi.X <= b.Hi.X && c.Lo.Z >= b.Lo.Z && c.Hi.Z <= b.Hi.Z &&
		c.Lo.Y >= b.Lo.Y && c.Hi.Y <= b.Hi.Y
}

// Meets reports whether the boxes share a point.
func (b *Box) Meets(c *Box) bool {
	return c.Lo.X <= b.Hi.X && c.Hi.X >= b.Lo.X && c.Lo.Z <= b.Hi.Z && c.Hi.Z >= b.Lo.Z &&
		c.Lo.Y <= b.Hi.Y && c.Hi.Y >= b.Lo.Y
}

// Clip returns the shares of d between which the way from p along d is in the
// box or on its boundary, and whether any of it is.
func (b *Box) Clip(p, d Vec) (in, out float64, meets bool) {
	in, out = clipAxis(0, 1, b.Lo.X-p.X, b.Hi.X-p.X, d.X)
	in, out = clipAxis(in, out, b.Lo.Y-p.Y, b.Hi.Y-p.Y, d.Y)
	in, out = clipAxis(in, out, b.Lo.Z-p.Z, b.Hi.Z-p.Z, d.Z)
	return in, out, in <= out
}

// clipAxis narrows the shares of d to those from low to high. With none left, in is past out.
func clipAxis(in, out, low, high, d float64) (float64, float64) {
	if d < 0 {
		low, high, d = -high, -low, -d
	}
	switch {
	case !(low <= d && high >= 0 && low <= high):
		return 1, 0
	case d == 0:
		return in, out
	}
	return Max(in, low/d), Min(out, high/d)
}

// Stretch extends the box to cover its own journey along d.
func (b *Box) Stretch(d Vec) {
	// Halving d ± |d| picks the side without a branch.
	size := Vec{math.Abs(d.X), math.Abs(d.Y), math.Abs(d.Z)}
	b.Lo, b.Hi = b.Lo.AddScaled(d.Sub(size), 0.5), b.Hi.AddScaled(d.Add(size), 0.5)
}

// Grow extends the box by margin on every side.
func (b *Box) Grow(margin float64) {
	by := Vec{margin, margin, margin}
	b.Lo, b.Hi = b.Lo.Sub(by), b.Hi.Add(by)
}

// Include extends the box to hold p.
func (b *Box) Include(p Vec) {
	b.Lo = Vec{Min(b.Lo.X, p.X), Min(b.Lo.Y, p.Y), Min(b.Lo.Z, p.Z)}
	b.Hi = Vec{Max(b.Hi.X, p.X), Max(b.Hi.Y, p.Y), Max(b.Hi.Z, p.Z)}
}

// Min is the built-in min without its costly care for NaN and signed zero.
func Min(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

// Max is the built-in max without its costly care for NaN and signed zero.
func Max(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

// Clamp returns x held between low and high.
func Clamp(x, low, high float64) float64 { return Min(Max(x, low), high) }
