package exact

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// WrapAngle returns the same direction as deg in (-180, 180], never -0.
// It adds no rounding error. An infinite angle gives NaN.
func WrapAngle(deg float64) float64 {
	if deg > -180 && deg <= 180 {
		return float64(deg) + 0 // -0 + 0 is +0
	}
	return wrapFar(deg)
}

func wrapFar(deg float64) float64 {
	if math.Abs(deg) >= 540 {
		deg = math.Mod(deg, 360)
	}
	switch {
	case deg > 180:
		deg -= 360
	case deg <= -180:
		deg += 360
	}
	return deg + 0
}

// Turn returns the shortest signed turn from one angle to another, in
// (-180, 180]. Half a turn is positive.
func Turn(from, to float64) float64 {
	return WrapAngle(float64(to) - float64(from))
}

// SinCos returns the sine and cosine of an angle in degrees. At multiples of 90
// they are exactly 0, 1 or -1, and never -0.
func SinCos(deg float64) (sin, cos float64) {
	deg = WrapAngle(deg)
	switch size := math.Abs(deg); {
	case size <= 45:
		sin, cos = sinCosOctant(size)
	case size <= 90:
		cos, sin = sinCosOctant(90 - size)
	case size <= 135:
		cos, sin = sinCosOctant(size - 90)
		cos = -cos
	default:
		sin, cos = sinCosOctant(180 - size)
		cos = -cos
	}
	if deg < 0 {
		sin = 0 - sin
	}
	return sin, cos
}

// sinCosOctant sums the Taylor series for an angle from 0 to 45 degrees.
func sinCosOctant(deg float64) (sin, cos float64) {
	if deg == 45 {
		return math.Sqrt2 / 2, math.Sqrt2 / 2 // keeps diagonals symmetric
	}
	x := float64(deg * (math.Pi / 180))
	x2 := x * x
	x4 := x2 * x2
	x8 := x4 * x4
	sin = cubic(x2, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880) +
		float64(x8*cubic(x2, -1.0/39916800, 1.0/6227020800, -1.0/1307674368000, 1.0/355687428096000))
	cos = cubic(x2, -1.0/2, 1.0/24, -1.0/720, 1.0/40320) +
		float64(x8*cubic(x2, -1.0/3628800, 1.0/479001600, -1.0/87178291200, 1.0/20922789888000))
	return x + float64(x*x2*sin), 1 + float64(x2*cos)
}

// Atan2 returns the angle of the point (x, y) from the +X axis in degrees, in
// (-180, 180]. It is exact on the axes and diagonals, and 0 at the origin. The
// sign of a zero is ignored.
func Atan2(y, x float64) float64 {
	var deg float64
	switch rise, run := math.Abs(y), math.Abs(x); {
	case rise < run:
		deg = atanOctant(rise / run)
	case rise > run:
		deg = 90 - atanOctant(run/rise)
	case rise != run:
		return math.NaN()
	case rise != 0:
		deg = 45
	}
	if x < 0 {
		deg = 180 - deg
	}
	if y < 0 && deg != 180 {
		deg = 0 - deg
	}
	return deg
}

// atanEighths holds the arctangent of i/8 in degrees.
var atanEighths = [9]float64{
	0, 7.125016348901797562, 14.036243467926478583, 20.556045219583464308, 26.565051177077989352,
	32.005383208083495561, 36.869897645844021297, 41.185925165709645805, 45,
}

// atanOctant takes a slope from 0 to 1. It starts from the nearest eighth, so
// that a short series covers the rest.
func atanOctant(slope float64) float64 {
	i := int(float64(slope*8) + 0.5)
	near := float64(float64(i) / 8)
	x := (slope - near) / (1 + float64(slope*near))
	x2 := x * x
	x4 := x2 * x2
	tail := cubic(x2, -1.0/3, 1.0/5, -1.0/7, 1.0/9) + float64(x4*x4*(float64(x2*(1.0/13))-1.0/11))
	return atanEighths[i] + float64((x+float64(x*x2*tail))*(180/math.Pi))
}

// Forward returns the level unit vector that a yaw faces: -Z at 0, -X at 90.
func Forward(yaw float64) mgl64.Vec3 {
	sin, cos := SinCos(yaw)
	return mgl64.Vec3{0 - sin, 0, 0 - cos}
}

// YawOf returns the yaw that faces along direction, whatever its length and
// height. A zero or vertical direction gives 0.
func YawOf(direction mgl64.Vec3) float64 {
	return Atan2(-direction[0], -direction[2])
}

// RotateY turns v about the Y axis by yaw, to the left as seen from above.
func RotateY(v mgl64.Vec3, yaw float64) mgl64.Vec3 {
	sin, cos := SinCos(yaw)
	return mgl64.Vec3{
		float64(v[0]*cos) + float64(v[2]*sin),
		v[1],
		float64(v[2]*cos) - float64(v[0]*sin),
	}
}
