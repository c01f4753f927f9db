package exact

import "math"

// Mul returns a*b, rounded, so that it cannot fuse with a sum that follows.
func Mul(a, b float64) float64 {
	return float64(a * b)
}

// Mix returns a + (b-a)*t: exactly a at t = 0, and exactly b at t = 1.
// It does not clamp t.
func Mix(a, b, t float64) float64 {
	if t == 1 {
		return float64(b)
	}
	return float64(a) + float64((float64(b)-float64(a))*t)
}

// Exp returns e to the power x, to about one unit in the last place.
func Exp(x float64) float64 {
	const (
		overflow  = 710
		underflow = -746
		// ln2High is short enough that its product with any exponent is exact.
		ln2High = 0x1.62e42fp-1
		ln2Low  = math.Ln2 - ln2High
	)
	switch {
	case -math.Ln2/2 <= x && x <= math.Ln2/2:
		return expNearZero(x)
	case math.IsNaN(x):
		return x
	case x > overflow:
		return math.Inf(1)
	case x < underflow:
		return 0
	}
	doublings := math.Floor(float64(x*math.Log2E) + 0.5)
	rest := x - float64(doublings*ln2High) - float64(doublings*ln2Low)
	return math.Ldexp(expNearZero(rest), int(doublings))
}

// expNearZero sums the Taylor series, which is complete to the last bit for
// |x| <= ln(2)/2.
func expNearZero(x float64) float64 {
	x2 := x * x
	x4 := x2 * x2
	tail := cubic(x, 1.0/3628800, 1.0/39916800, 1.0/479001600, 1.0/6227020800)
	tail = cubic(x, 1.0/720, 1.0/5040, 1.0/40320, 1.0/362880) + float64(x4*tail)
	tail = cubic(x, 1.0/2, 1.0/6, 1.0/24, 1.0/120) + float64(x4*tail)
	return 1 + (x + float64(x2*tail))
}

// cubic returns c0 + c1*x + c2*x² + c3*x³.
func cubic(x, c0, c1, c2, c3 float64) float64 {
	return c0 + float64(x*(c1+float64(x*(c2+float64(x*c3)))))
}
