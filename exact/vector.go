package exact

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// The float64 conversions in this package force a rounding. Arguments get one
// too where they feed a sum, since the caller may have passed a product.

// Dot returns the dot product of a and b.
func Dot(a, b mgl64.Vec3) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Cross returns the right-handed cross product of a and b.
func Cross(a, b mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// Len returns the length of v.
func Len(v mgl64.Vec3) float64 {
	return math.Sqrt(Dot(v, v))
}

// Distance returns the distance between the points a and b.
func Distance(a, b mgl64.Vec3) float64 {
	x, y, z := float64(a[0])-float64(b[0]), float64(a[1])-float64(b[1]), float64(a[2])-float64(b[2])
	return math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z))
}

// Normalize returns v with length 1, or the zero vector if Len(v) is zero.
func Normalize(v mgl64.Vec3) mgl64.Vec3 {
	length := math.Sqrt(Dot(v, v))
	if length == 0 {
		return mgl64.Vec3{}
	}
	return mgl64.Vec3{v[0] / length, v[1] / length, v[2] / length}
}

// Scale returns v*s.
func Scale(v mgl64.Vec3, s float64) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0] * s), float64(v[1] * s), float64(v[2] * s)}
}

// AddScaled returns a + b*s.
func AddScaled(a, b mgl64.Vec3, s float64) mgl64.Vec3 {
	return mgl64.Vec3{
		float64(a[0]) + float64(b[0]*s),
		float64(a[1]) + float64(b[1]*s),
		float64(a[2]) + float64(b[2]*s),
	}
}

// Lerp applies Mix to each coordinate: it returns a at t = 0 and b at t = 1.
func Lerp(a, b mgl64.Vec3, t float64) mgl64.Vec3 {
	for i := range a {
		a[i] = Mix(a[i], b[i], t)
	}
	return a
}
