package exact_test

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/surefoot-go/surefoot/exact"
)

const samples = 20000

var negativeZero = math.Copysign(0, -1)

type source struct{ *rand.Rand }

func newSource() source { return source{rand.New(rand.NewPCG(1, 2))} }

func (s source) within(limit float64) float64 { return exact.Mix(-limit, limit, s.Float64()) }

func (s source) vector() mgl64.Vec3 { return mgl64.Vec3{s.within(10), s.within(10), s.within(10)} }

func assertBits(t *testing.T, want, got float64) {
	t.Helper()
	assert.Equal(t, math.Float64bits(want), math.Float64bits(got), "want %v, got %v", want, got)
}

func TestVectorsAgreeWithMathgl(t *testing.T) {
	random := newSource()
	for range 1000 {
		a, b, s := random.vector(), random.vector(), random.within(2)
		require.InDelta(t, a.Dot(b), exact.Dot(a, b), 1e-12)
		require.InDelta(t, a.Len(), exact.Len(a), 1e-12)
		require.InDelta(t, a.Sub(b).Len(), exact.Distance(a, b), 1e-12)
		for name, pair := range map[string][2]mgl64.Vec3{
			"Cross":     {a.Cross(b), exact.Cross(a, b)},
			"Normalize": {a.Normalize(), exact.Normalize(a)},
			"Scale":     {a.Mul(s), exact.Scale(a, s)},
			"AddScaled": {a.Add(b.Mul(s)), exact.AddScaled(a, b, s)},
			"Lerp":      {a.Mul(1 - s).Add(b.Mul(s)), exact.Lerp(a, b, s)},
			"RotateY":   {mgl64.Rotate3DY(s).Mul3x1(a), exact.RotateY(a, mgl64.RadToDeg(s))},
		} {
			require.InDelta(t, 0, pair[0].Sub(pair[1]).Len(), 1e-12, name)
		}
		require.Equal(t, a, exact.Lerp(a, b, 0))
		require.Equal(t, b, exact.Lerp(a, b, 1))
		require.Equal(t, a, exact.Lerp(a, a, s))
	}
	assert.Zero(t, exact.Normalize(mgl64.Vec3{}))
	assert.Equal(t, mgl64.Vec3{0, 1, 0}, exact.Normalize(mgl64.Vec3{0, 49, 0}))
}

func TestFunctionsAgreeWithMath(t *testing.T) {
	random := newSource()
	for range samples {
		deg := random.within(180)
		sin, cos := exact.SinCos(deg)
		require.InDelta(t, math.Sin(deg*(math.Pi/180)), sin, 6e-16, "sin %v", deg)
		require.InDelta(t, math.Cos(deg*(math.Pi/180)), cos, 6e-16, "cos %v", deg)
		require.InDelta(t, deg, exact.YawOf(exact.Forward(deg)), 6e-14)

		y, x := random.within(10), random.within(10)
		require.InEpsilon(t, math.Atan2(y, x)*(180/math.Pi), exact.Atan2(y, x), 1e-15, "atan2 %v %v", y, x)
		for _, power := range []float64{random.within(1), random.within(700)} {
			require.InEpsilon(t, math.Exp(power), exact.Exp(power), 5e-16, "exp %v", power)
		}
	}
}

func TestRightAnglesAreExact(t *testing.T) {
	sines := [4]float64{0, 1, 0, -1}
	for quarter := -12; quarter <= 12; quarter++ {
		sin, cos := exact.SinCos(float64(90 * quarter))
		assertBits(t, sines[quarter&3], sin)
		assertBits(t, sines[(quarter+1)&3], cos)
	}
	for yaw := -135.0; yaw <= 180; yaw += 45 {
		assertBits(t, yaw, exact.YawOf(exact.Forward(yaw)))
	}
	assert.Equal(t, "[0 0 -1] [-1 0 0]", fmt.Sprint(exact.Forward(0), exact.Forward(90)))
	assertBits(t, 0, exact.YawOf(mgl64.Vec3{0, 1, 0}))
}

func TestWrapAngle(t *testing.T) {
	for _, c := range [][2]float64{
		{negativeZero, 0}, {180, 180}, {-180, 180}, {181, -179}, {-181, 179}, {360, 0}, {-360, 0},
		{-720, 0}, {540, 180}, {-540, 180}, {36000.25, 0.25}, {1e-300, 1e-300},
	} {
		assertBits(t, c[1], exact.WrapAngle(c[0]))
	}
	assertBits(t, -20, exact.Turn(-170, 170))
	assertBits(t, 180, exact.Turn(90, -90))
}

func TestExtremes(t *testing.T) {
	inf, nan := math.Inf(1), math.NaN()
	for _, c := range [][2]float64{{0, 1}, {-inf, 0}, {-800, 0}, {-745, 5e-324}, {709.9, inf}, {inf, inf}} {
		assertBits(t, c[1], exact.Exp(c[0]))
	}
	for _, c := range [][3]float64{{inf, inf, 45}, {inf, 1, 90}, {-1, inf, 0}, {-1e-300, -1, 180}, {negativeZero, -1, 180}} {
		assertBits(t, c[2], exact.Atan2(c[0], c[1]))
	}
	sin, cos := exact.SinCos(inf)
	for _, got := range []float64{sin, cos, exact.Exp(nan), exact.Atan2(nan, 1), exact.Atan2(0, nan), exact.WrapAngle(nan)} {
		assert.True(t, math.IsNaN(got))
	}
}

// Run this with GOAMD64=v3, on arm64 and under GOOS=js too. Products go in and
// sums come out, to tempt the compiler to fuse across the inlined calls.
func TestSameBitsOnEveryTarget(t *testing.T) {
	random, hash := newSource(), fnv.New64a()
	for range samples {
		a, b, s, u := random.vector(), random.vector(), random.within(2), random.within(400)
		sin, cos := exact.SinCos(s * u)
		require.NoError(t, binary.Write(hash, binary.LittleEndian, []float64{
			sin, cos, exact.Dot(a, b) + s, exact.Len(a), exact.Distance(a.Mul(s), b.Mul(u)), exact.Mul(s, u) + s,
			exact.Mix(s*u, u*u, s), exact.Exp(s * u), exact.Exp(s * s), exact.Atan2(s*u, u), exact.WrapAngle(s * u),
			exact.Turn(s*u, u*u), exact.YawOf(a),
		}))
		for _, v := range []mgl64.Vec3{
			exact.Cross(a, b), exact.Normalize(a), exact.Scale(a, s).Add(b), exact.AddScaled(a.Mul(u), b, s),
			exact.Lerp(a, b, s), exact.Forward(u), exact.RotateY(a, u),
		} {
			require.NoError(t, binary.Write(hash, binary.LittleEndian, v[:]))
		}
	}
	assert.Equal(t, "4025f3c237aa59da", fmt.Sprintf("%016x", hash.Sum64()))
}

func BenchmarkSinCos(b *testing.B) {
	for deg := 0.0; b.Loop(); deg = exact.WrapAngle(deg + 1.7) {
		exact.SinCos(deg)
	}
}

func BenchmarkAtan2(b *testing.B) {
	for b.Loop() {
		exact.Atan2(0.3, -0.7)
	}
}

func BenchmarkExp(b *testing.B) {
	for b.Loop() {
		exact.Exp(-0.2)
	}
}
